"""The lists of `units.toml` as parts of patterns, in the syntax that `regex` and RE2 share."""

from collections.abc import Iterable
from itertools import groupby

from benchsift.gazetteers.loader import read_data
from benchsift.gazetteers.units import UnitWords

WORDS = UnitWords.model_validate(read_data("units"))
SPECIAL = frozenset(r"\.^$*+?()[]{}|")


def one_of(spellings: Iterable[str], space: str = "[ _-]") -> str:
    """The longest spelling that fits. Those that begin alike share their beginning, so a long list is no slower."""
    ordered = sorted(set(spellings))
    branches = [
        (space if first == " " else f"\\{first}" if first in SPECIAL else first)
        + one_of((spelling[1:] for spelling in alike), space)
        for first, alike in groupby(filter(None, ordered), key=lambda spelling: spelling[0])
    ]
    if not branches:
        return ""
    if "" in ordered:
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def _group(spellings: Iterable[str]) -> str:
    return f"(?:{one_of(spellings)})"


TOKEN, PHASE_TOKEN = _group(WORDS.token), _group(WORDS.phase_token)
PER_WORD, PER_MARK = _group(WORDS.per), _group(WORDS.per_mark)
MICROSECOND, MILLISECOND = _group(WORDS.microsecond), _group(WORDS.millisecond)
SECOND, MINUTE, HOUR = _group(WORDS.second), _group(WORDS.minute), _group(WORDS.hour)
SHORT_RATE, RATE_AFTER_A_NUMBER = _group(WORDS.rate), _group(WORDS.rate_after_a_number)
EACH_SECOND = _group(WORDS.each_second)
PHASE = _group((*WORDS.prefill, *WORDS.decode, *WORDS.prefill_loosely, *WORDS.decode_loosely))
QUALIFIER = _group(WORDS.qualifier)
TOKEN_TIME = _group(WORDS.token_time)
FIRST_TOKEN, FIRST_OUTPUT = _group(WORDS.first_token), _group(WORDS.first_output)
