"""How far two texts, times or ids speak for one post."""

import re
from datetime import datetime, time

from rapidfuzz.distance import LCSseq

from benchsift.corpus.ids import is_address

# The share of the shorter text's words that stand in the other, in order.
SHARED_WORDS = 0.8
# Fewer words than this are the same in many posts.
TELLING_WORDS = 4
# A correction changes a number or two. The next run of a benchmark changes all its results.
CHANGED_NUMBERS, CHANGED_SHARE = 2, 0.15

_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NAME_WITH_DIGITS = re.compile(r"\b(?:[a-z]+\d\w*|\d+b\b)")
_ID_PART = re.compile(r"[0-9A-Za-z]{6,}")
_COUNTER = re.compile(r"[A-Za-z]*0*[0-9]{0,5}")
_MADE_FROM_TEXT = re.compile(r"[0-9a-f]{16}")


def are_alike(text: str, other: str) -> bool:
    words, others = _WORD.findall(text.lower()), _WORD.findall(other.lower())
    shorter = min(len(words), len(others))
    if shorter < TELLING_WORDS and max(len(words), len(others)) > 2 * TELLING_WORDS:
        return False
    return shorter > 0 and LCSseq.similarity(words, others) >= SHARED_WORDS * shorter


def is_commonplace(text: str) -> bool:
    return len(_WORD.findall(text)) < TELLING_WORDS


def keeps_numbers(text: str, other: str) -> bool:
    """Whether one has all the other's numbers, so that neither reports a run that the other lacks."""
    return _lost_numbers(text, other)[0] == 0


def keeps_most_numbers(text: str, other: str) -> bool:
    lost, among = _lost_numbers(text, other)
    return lost <= max(CHANGED_NUMBERS, CHANGED_SHARE * among)


def swaps_a_name(text: str, other: str) -> bool:
    """Whether each has a word such as `32B` or `Q8_0` that the other lacks."""
    names, others = (set(_NAME_WITH_DIGITS.findall(each.lower())) for each in (text, other))
    return bool(names - others and others - names)


def _lost_numbers(text: str, other: str) -> tuple[int, int]:
    fewer, more = sorted((set(_NUMBER.findall(each)) for each in (text, other)), key=len)
    return len(fewer - more), len(fewer)


def may_be_one_time(one: datetime | None, other: datetime | None) -> bool:
    """An export may drop the seconds, or the time of day."""
    if one is None or other is None:
        return True
    early, late = sorted((one, other))
    cuts = (late, late.replace(microsecond=0), late.replace(second=0, microsecond=0), datetime.combine(late, time()))
    return early in cuts


def is_one_minute(one: datetime | None, other: datetime | None) -> bool:
    return bool(one and other and one.time() != time() != other.time() and may_be_one_time(one, other))


def is_one_second(one: datetime | None, other: datetime | None) -> bool:
    return bool(one and other and one.second and other.second and may_be_one_time(one, other))


def is_telling(given_id: str) -> bool:
    """Whether the id is unlikely to come by counting from 1, as `17` and `post-000017` do."""
    if is_address(given_id):
        return True
    is_file_name = "." in given_id
    return not is_file_name and any(not _COUNTER.fullmatch(part) for part in _ID_PART.findall(given_id))


def changes_with_text(given_id: str) -> bool:
    """Whether it may be the digest that a reader gives to a record with no id."""
    return _MADE_FROM_TEXT.fullmatch(given_id) is not None
