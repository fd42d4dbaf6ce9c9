"""Every number or range in running text, and what stands beside one."""

import heapq
from collections.abc import Iterator

import regex

from benchsift.extract.figures.prose import patterns
from benchsift.extract.text.spans import Taken
from benchsift.normalize.quantities.numbers import completed_low_end, read_number
from benchsift.normalize.quantities.patterns import AMOUNT
from benchsift.normalize.sieve import RarePattern

# A match with the groups `low` and, for a range, `mark` and `high`.
Amount = regex.Match[str]
REACH = 90
WIDEST_RANGE, WIDEST_CHOICE = 10, 2
# "Pp 512" and "tg 128" name tests.
LEAST_TEST_SIZE = 128


def before(pattern: regex.Pattern[str] | RarePattern, text: str, start: int) -> regex.Match[str] | None:
    return pattern.match(text, max(start - REACH, 0), start)


def after(pattern: regex.Pattern[str], text: str, end: int) -> regex.Match[str] | None:
    return pattern.match(text, end, end + REACH)


def has_other_unit(amount: Amount) -> bool:
    return after(patterns.OTHER_UNIT, amount.string, amount.end()) is not None


def is_difference(lower: str, start: int, stop: int) -> bool:
    """As in "5 t/s faster" and "by 2 s"."""
    return bool(after(patterns.DIFFERENCE_AFTER, lower, stop) or before(patterns.DIFFERENCE_BEFORE, lower, start))


def is_test_size(count: float) -> bool:
    return count >= LEAST_TEST_SIZE and count % 1 == 0 and int(count).bit_count() == 1


def amounts_in(lower: str, logs: Taken, names: Taken) -> Iterator[Amount]:
    """Those outside the logs. In "RTX 3090 - 35 t/s" the card is not the low end of a range."""
    for amount in heapq.merge(AMOUNT.finditer(lower), _unusual_amounts(lower, names), key=_start):
        if logs.overlaps(*amount.span()):
            continue
        if amount["high"] and not _is_range(amount, names):
            yield from filter(None, (_half(amount, "low"), _half(amount, "high")))
        else:
            yield amount


def _half(amount: Amount, name: str) -> Amount | None:
    return patterns.SINGLE_AMOUNT.match(amount.string, *amount.span(name))


def _unusual_amounts(lower: str, names: Taken) -> Iterator[Amount]:
    for unit in patterns.UNIT_AHEAD.finditer(lower):
        amount = regex.search(patterns.UNUSUAL_AMOUNT, lower, pos=max(unit.start() - REACH, 0), endpos=unit.start())
        if amount and not names.overlaps(*amount.span()):
            yield amount


def _start(amount: Amount) -> int:
    return amount.start()


def _is_range(amount: Amount, names: Taken) -> bool:
    lower, mark = amount.string, amount["mark"].replace("  ", " ")
    if names.overlaps(*amount.span("low")) or names.overlaps(*amount.span("high")):
        return False
    if mark.startswith(" to") and before(patterns.CHANGE_BEFORE, lower, amount.start()):
        return False
    if after(patterns.THIRD_OF_A_SERIES, lower, amount.end()):
        return False
    low, high = read_number(completed_low_end(amount["low"], amount["high"])), read_number(amount["high"])
    if mark.startswith(" to") and low and high and low > high:
        return False
    # "4 - 35 t/s" at the start of a line is more often a label and its speed.
    is_narrow = mark == " or " or (mark in (" - ", " – ") and before(patterns.OPENS_ITS_LINE, lower, amount.start()))
    return bool(low and high and max(low / high, high / low) <= (WIDEST_CHOICE if is_narrow else WIDEST_RANGE))
