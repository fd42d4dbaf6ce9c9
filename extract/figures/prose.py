"""Finds speeds and first-token times in running text."""

import heapq
from collections.abc import Iterator
from itertools import pairwise

import regex

from benchsift.extract.figure import Figure, make_figure
from benchsift.extract.text.spans import Taken
from benchsift.normalize.hardware.cues import starting_at
from benchsift.normalize.quantities import patterns

LOOK_BACK = 90
LONGEST_LIST = 8
# Numbers that share a unit are of one order: "4090, 35 t/s" is no list of speeds.
WIDEST_RATIO = 60


def amounts_in(lower: str, logs: Taken, names: Taken) -> Iterator[regex.Match[str]]:
    """Every number or range outside the logs. In "RTX 3090 - 35 t/s" the card is not the low end of a range."""
    for amount in heapq.merge(patterns.AMOUNT.finditer(lower), _unusual_amounts(lower, names), key=_start):
        if logs.overlaps(*amount.span()):
            continue
        if amount["high"] and not _is_range(amount, names):
            halves = (patterns.SINGLE_AMOUNT.match(lower, *amount.span(half)) for half in ("low", "high"))
            yield from (starting_at(patterns.SINGLE_AMOUNT, lower, half.start()) or half for half in halves if half)
        else:
            yield amount


def _unusual_amounts(lower: str, names: Taken) -> Iterator[regex.Match[str]]:
    for unit in patterns.UNIT_AHEAD.finditer(lower):
        amount = patterns.UNUSUAL_AMOUNT.search(lower, max(unit.start() - LOOK_BACK, 0), unit.start())
        if amount and not names.overlaps(*amount.span()):
            yield amount


def _start(amount: regex.Match[str]) -> int:
    return amount.start()


def _is_range(amount: regex.Match[str], names: Taken) -> bool:
    if names.overlaps(*amount.span("low")) or names.overlaps(*amount.span("high")):
        return False
    if amount["mark"].startswith(" to") and _follows(patterns.CHANGE_BEFORE, amount):
        return False
    figure = make_figure(amount, "token / s", "")
    return figure is not None and (figure.value_max or 0) <= figure.value * (10 if amount["mark"] != " or " else 2)


def find_speeds(amounts: list[regex.Match[str]], names: Taken) -> list[Figure]:
    """Numbers with a unit of their own, and those that share the next one's."""
    figures: list[Figure] = []
    unitless: list[regex.Match[str]] = []
    for amount in amounts:
        found = _with_unit(amount, names)
        if found is None:
            unitless.append(amount)
            continue
        figure, unit = found
        if figure and not _is_difference(amount, figure):
            figures += [*reversed(list(_sharing_unit(unitless, figure, unit, names))), figure]
        unitless = []
    return _join_ranges(figures, amounts[0].string) if figures else []


def _with_unit(amount: regex.Match[str], names: Taken) -> tuple[Figure | None, str] | None:
    lower, end = amount.string, amount.end()
    if unit := starting_at(patterns.RATE_AFTER, lower, end):
        is_name = names.overlaps(amount.start(), amount.start() + 1) and not unit[0].lstrip().startswith("t")
        if is_name or _follows(patterns.SETTING_IN_HEADER, amount):
            return None
        return make_figure(amount, "token / s", "number and unit", unit.end()), "token / s"
    if unit := starting_at(patterns.SLOW_RATE_AFTER, lower, end):
        return make_figure(
            amount, f"token / {unit.lastgroup}", "number and unit", unit.end()
        ), f"token / {unit.lastgroup}"
    if unit := starting_at(patterns.TIME_A_TOKEN_AFTER, lower, end):
        return make_figure(amount, f"{unit.lastgroup} / token", "time a token", unit.end()), f"{unit.lastgroup} / token"
    if found := _time_a_token(amount) or _first_token_time(amount):
        return found
    is_announced = _follows(patterns.RATE_BEFORE, amount) or (
        "." in amount["low"] and _follows(patterns.BENCH_TEST_BEFORE, amount)
    )
    if is_announced and not names.overlaps(*amount.span()) and not has_other_unit(amount):
        return make_figure(amount, "token / s", "unit and number"), "token / s"
    return None


def _time_a_token(amount: regex.Match[str]) -> tuple[Figure | None, str] | None:
    """A time whose label comes first: "TPOT (ms): 25", "one token every 3 seconds"."""
    label = _follows(patterns.TIME_A_TOKEN_BEFORE, amount)
    if not label:
        return None
    time = starting_at(patterns.TIME_AFTER, amount.string, amount.end())
    if not (time_unit := (time or label).lastgroup):
        return None
    unit = f"{time_unit} / token"
    return make_figure(amount, unit, "time a token", (time or amount).end()), unit


def _first_token_time(amount: regex.Match[str]) -> tuple[Figure | None, str] | None:
    lower = amount.string
    time = starting_at(patterns.TIME_AFTER_LIST, lower, amount.end())
    label = _follows(patterns.FIRST_TOKEN_BEFORE, amount)
    if time and not (label or starting_at(patterns.FIRST_TOKEN_AFTER, lower, time.end())):
        return None
    if not time and label and not has_other_unit(amount):
        time = patterns.TIME_UNIT_ANYWHERE.search(label["between"])
        stop = amount.end()
    else:
        stop = amount.end() if not time or "/" in time[0] else time.end()
    if not time or not time.lastgroup:
        return None
    if figure := make_figure(amount, time.lastgroup, "first-token time", stop):
        figure.metric = "ttft"
    return figure, time.lastgroup


def has_other_unit(amount: regex.Match[str]) -> bool:
    return starting_at(patterns.OTHER_UNIT, amount.string, amount.end()) is not None


def _follows(pattern: regex.Pattern[str], amount: regex.Match[str]) -> regex.Match[str] | None:
    return pattern.match(amount.string, max(amount.start() - LOOK_BACK, 0), amount.start())


def _is_difference(amount: regex.Match[str], figure: Figure) -> bool:
    after = starting_at(patterns.DIFFERENCE_AFTER, amount.string, figure.stop)
    return figure.unit == "tok/s" and bool(after or _follows(patterns.DIFFERENCE_BEFORE, amount))


def _sharing_unit(earlier: list[regex.Match[str]], figure: Figure, unit: str, names: Taken) -> Iterator[Figure]:
    following = figure
    for amount in reversed(earlier[-LONGEST_LIST:]):
        join = patterns.SHARED_UNIT_JOIN.fullmatch(amount.string, amount.end(), following.start)
        shared = make_figure(amount, unit, "shared unit") if join and not names.overlaps(*amount.span()) else None
        if not join or not shared or not 1 / WIDEST_RATIO < shared.value / following.value < WIDEST_RATIO:
            return
        is_length = amount[0].endswith("k") and amount.string.endswith(("at ", "@", "@ "), 0, amount.start())
        if is_length or (join[0].startswith(",") and following is figure and " and " not in join[0]):
            return
        shared.metric = figure.metric
        yield shared
        following = shared


def _join_ranges(figures: list[Figure], lower: str) -> list[Figure]:
    joined = figures[:1]
    for low, high in pairwise(figures):
        if joined[-1] is low and (_are_ends(low, high, lower) or _are_neighbours(low, high, lower)):
            low.end, low.stop, low.value_max = high.end, high.stop, high.value_max or high.value
        else:
            joined.append(high)
    return joined


def _are_ends(low: Figure, high: Figure, lower: str) -> bool:
    """A range may repeat its unit, as "10 t/s - 15 t/s" does. "From 10 t/s to 15 t/s" is a change."""
    return (
        low.rule == high.rule == "number and unit"
        and low.value < high.value <= 3 * low.value
        and patterns.RANGE_JOIN.fullmatch(lower, low.stop, high.start) is not None
        and not patterns.CHANGE_BEFORE.match(lower, max(low.start - LOOK_BACK, 0), low.start)
    )


def _are_neighbours(low: Figure, high: Figure, lower: str) -> bool:
    """A slash between two whole numbers in a row means "or": "7/8 t/s". Between others it parts two results."""
    return (
        (low.rule, high.rule) == ("shared unit", "number and unit")
        and low.precision == high.precision == high.value - low.value == 1
        and high.start == low.end + 1
        and lower[low.end] == "/"
        and not lower.endswith("/", 0, low.start)
    )


def find_bare_numbers(amounts: list[regex.Match[str]], taken: Taken) -> Iterator[Figure]:
    """Numbers with no unit that nothing else claims. Most are no speeds: the weights pick those that are."""
    for amount in amounts:
        if taken.overlaps(*amount.span()) or has_other_unit(amount) or _follows(patterns.NOT_A_QUANTITY, amount):
            continue
        if figure := make_figure(amount, "token / s", "bare number"):
            yield figure
