"""Finds the numbers whose unit is written: after them, in their key, or after the next number of their list."""

import regex

from benchsift.extract.figure import Figure, make_figure
from benchsift.extract.figures.prose import patterns
from benchsift.extract.figures.prose.amounts import Amount, after, before, has_other_unit, is_difference
from benchsift.extract.figures.prose.first_tokens import find_first_token_times
from benchsift.extract.figures.prose.phases import find_labelled, name_phases
from benchsift.extract.figures.prose.separators import settle_separators
from benchsift.extract.figures.prose.series import Told, join_ranges, sharing_unit
from benchsift.extract.mentions.index import START
from benchsift.extract.text.spans import Taken
from benchsift.normalize.quantities.patterns import TIME_AFTER

RATE = "token / s"
# "At 4096" after a unit is a depth.
LEAST_DEPTH = 1000


def find_speeds(amounts: list[Amount], names: Taken) -> list[Figure]:
    """Speeds and first-token times, in the order of the text."""
    if not amounts:
        return []
    lower = amounts[0].string
    waits = find_first_token_times(amounts, names)
    figures: list[Figure] = []
    unitless: list[Amount] = []
    spent = 0
    for amount in amounts:
        told = _unit_after(amount, names) or waits.get(amount.start()) or _unit_before(amount, names, spent)
        if told is None:
            unitless += [amount] if amount.start() >= spent else []
            continue
        spent = told.stop
        figure = make_figure(amount, told.unit, told.rule, told.stop)
        if figure and not is_difference(lower, figure.start, figure.stop):
            told.complete(figure)
            figures += [*reversed(list(sharing_unit(unitless, figure, told.unit, names))), figure]
        unitless = []
    name_phases(figures, lower)
    figures = sorted((*figures, *find_labelled(amounts, figures, names)), key=START)
    settle_separators(figures, lower)
    return join_ranges(figures, lower)


def _unit_after(amount: Amount, names: Taken) -> Told | None:
    lower, start, end = amount.string, amount.start(), amount.end()
    if unit := after(patterns.RATE_AFTER, lower, end):
        is_name = names.overlaps(start, start + 1) and not unit[0].lstrip().startswith("t")
        if is_name or _is_next_key(amount, unit) or before(patterns.SETTING_IN_HEADER, lower, start):
            return None
        time = next((name for name in ("minute", "hour") if unit[name]), "s")
        return Told(f"token / {time}", "number and unit", unit.end())
    if unit := after(patterns.TIME_A_TOKEN_AFTER, lower, end):
        is_part = before(patterns.PART_BEFORE, lower, start) or after(patterns.PART_AFTER, lower, unit.end())
        if is_part or _is_next_key(amount, unit):
            return None
        return Told(f"{unit.lastgroup} / token", "time a token", unit.end())
    if unit := after(patterns.A_SECOND_AFTER, lower, end):
        is_named = after(patterns.PHASE_AFTER, lower, unit.end()) or before(patterns.PHASE_BEFORE, lower, start)
        return Told(RATE, "number and unit", unit.end()) if is_named else None
    if (tokens := after(patterns.ONLY_TOKENS_AFTER, lower, end)) and len(amount["low"].partition(".")[0]) <= 2:
        return Told(RATE, "number and unit", tokens.end()) if before(patterns.AT_A_SPEED, lower, start) else None
    if not lower.isascii() and (tokens := after(patterns.TOKENS_AFTER, lower, end)):
        return (
            Told(RATE, "number and unit", tokens.end()) if before(patterns.EACH_SECOND_BEFORE, lower, start) else None
        )
    return None


def _is_next_key(amount: Amount, unit: regex.Match[str]) -> bool:
    lower = amount.string
    assigned = unit[0].startswith(" ") and after(patterns.ASSIGNED_AFTER, lower, unit.end())
    if not assigned:
        return False
    if assigned["tight"] or "_" in unit[0]:
        return True
    return not assigned["spaced"] and before(patterns.ASSIGNED_BEFORE, lower, amount.start()) is not None


def _unit_before(amount: Amount, names: Taken, spent: int) -> Told | None:
    """`spent` is the end of the last unit that a number took."""
    lower, start, end = amount.string, amount.start(), amount.end()
    if names.overlaps(start, end):
        return None
    if (key := before(patterns.TIME_A_TOKEN_BEFORE, lower, start)) and key.start("unit") >= spent:
        time = after(TIME_AFTER, lower, end)
        unit = time.lastgroup if time else next((name for name in ("ms", "us", "s") if key[name]), None)
        return Told(f"{unit} / token", "time a token", (time or amount).end()) if unit else None
    if _has_rate_for_key(amount, spent) or _is_result_of_test(amount):
        return Told(RATE, "unit and number", end)
    return None


def _has_rate_for_key(amount: Amount, spent: int) -> bool:
    key = before(patterns.RATE_BEFORE, amount.string, amount.start())
    if not key or key.start("unit") < spent or has_other_unit(amount):
        return False
    is_long = amount[0].endswith("k") or (amount[0].isdigit() and int(amount[0]) >= LEAST_DEPTH)
    return not (is_long and key["link"].strip() in ("at", "@", ""))


def _is_result_of_test(amount: Amount) -> bool:
    """llama-bench's names stand for the unit: "pp512: 1504", "tg128 47.7"."""
    test = before(patterns.BENCH_TEST_BEFORE, amount.string, amount.start())
    return bool(test and (test["colon"] or "." in amount["low"]) and not has_other_unit(amount))
