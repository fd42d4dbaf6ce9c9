"""Finds the times that a label such as "TTFT" or "to first token" speaks of: the one before it, or those after it."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import regex

from benchsift.extract.figures.prose import patterns
from benchsift.extract.figures.prose.amounts import Amount, after, has_other_unit
from benchsift.extract.figures.prose.series import Told
from benchsift.extract.text.spans import Taken
from benchsift.normalize.quantities.numbers import read_number

RULE = "first-token time"
LONGEST_GAP, LONGEST_LEAD = 80, 40
MOST_NUMBERS = 40
# With no unit anywhere, a small number with decimals is seconds.
LONGEST_UNITLESS = 30


def find_first_token_times(amounts: list[Amount], names: Taken) -> dict[int, Told]:
    """By the start of the amount."""
    lower = amounts[0].string
    labels = list(patterns.FIRST_TOKEN_LABEL.finditer(lower))
    if not labels:
        return {}
    free = [amount for amount in amounts if not names.overlaps(*amount.span())]
    starts = [amount.start() for amount in free]
    found: dict[int, Told] = {}
    for label, following in pairwise([*labels, None]):
        assert label
        index = bisect_left(starts, label.start())
        last = bisect_left(starts, following.start()) if following else len(starts)
        later = free[index : min(last, index + MOST_NUMBERS)]
        earlier = free[max(index - 2, 0) : index]
        if time := next(filter(None, (_time_before(amount, label) for amount in earlier)), None):
            found.setdefault(*time)
            found |= _times_beside(label, later)
        elif not label["output"]:
            found |= _times_after(label, later)
    return found


def _wait(amount: Amount) -> Told | None:
    lower = amount.string
    time = after(patterns.WAIT_AFTER, lower, amount.end())
    if not time or not time.lastgroup:
        return None
    if time.lastgroup == "minute" and (more := after(patterns.SECONDS_MORE, lower, time.end())):
        return Told("minute", RULE, more.end(), "ttft", int(more["seconds"]))
    return Told(time.lastgroup, RULE, time.end(), "ttft") if after(patterns.WAIT_END, lower, time.end()) else None


def _in_seconds(amount: Amount) -> Told | None:
    is_short = not amount["low"].isdigit() and (read_number(amount["low"]) or LONGEST_UNITLESS) < LONGEST_UNITLESS
    return Told("s", RULE, amount.end(), "ttft") if is_short and not has_other_unit(amount) else None


def _time_before(amount: Amount, label: regex.Match[str]) -> tuple[int, Told] | None:
    lower = amount.string
    wait = _wait(amount)
    told = wait or _in_seconds(amount)
    link = told and patterns.UNTIL_LABEL.fullmatch(lower, told.stop, label.start())
    if not told or not link or told.stop > label.start():
        return None
    has_its_own = after(patterns.HAS_ITS_OWN_VALUE, lower, label.end())
    if link["until"]:
        return None if has_its_own and "time" in link["until"] else (amount.start(), told)
    return None if has_its_own or label["output"] else (amount.start(), told)


def _times_beside(label: regex.Match[str], later: list[Amount]) -> Iterator[tuple[int, Told]]:
    """The other side of "0.4 s to first token vs 1.2 s"."""
    for amount in later[:1]:
        join = patterns.SHARED_UNIT_JOIN.fullmatch(label.string, label.end(), amount.start())
        if join and join[0].strip(" ~") not in (",", "/", "and", ", and", "&") and (told := _wait(amount)):
            yield amount.start(), told


def _times_after(label: regex.Match[str], later: list[Amount]) -> Iterator[tuple[int, Told]]:
    """The label reaches to the end of its sentence or, if that has no time, through the list under it."""
    lower, reached = label.string, label.end()
    unit = after(patterns.UNIT_OF_LABEL, lower, reached)
    is_first, in_list = True, False
    for amount in later:
        if amount.start() < reached:
            continue
        gap = lower[reached : min(amount.start(), reached + LONGEST_GAP + 1)]
        breaks = gap.count("\n")
        in_list = in_list or (is_first and breaks > 0 and _leads_a_list(gap))
        if len(gap) > LONGEST_GAP or breaks > (2 if in_list else 0) or patterns.ENDS_THE_LABELS_REACH.search(gap):
            return
        if not is_first and patterns.ANOTHER_KEY.search(gap):
            return
        told = _wait(amount) or _by_label(amount, unit, reached, is_first=is_first)
        if told:
            yield amount.start(), told
            reached, is_first = told.stop, False


def _leads_a_list(gap: str) -> bool:
    rest_of_line, _, below = gap.partition("\n")
    return rest_of_line.rstrip().endswith(":") or (
        len(rest_of_line) <= LONGEST_LEAD and below.lstrip()[:1] in "-*•~" and not rest_of_line.endswith(".")
    )


def _by_label(amount: Amount, unit: regex.Match[str] | None, reached: int, *, is_first: bool) -> Told | None:
    """A number with no unit of its own, as in "TTFT (ms): 250 / 310" and "TTFT 0.45"."""
    lower, start = amount.string, amount.start()
    if unit and unit.lastgroup:
        is_value = lower[max(reached, start - 40) : start].rstrip(" ~").endswith((":", "=", "/", "→", "->", " vs"))
        is_next = is_first and patterns.LABEL_TO_VALUE.fullmatch(lower, min(unit.end() + 1, start - 1), start)
        is_time = (is_value or is_next) and not amount[0].endswith("k") and not has_other_unit(amount)
        return Told(unit.lastgroup, RULE, amount.end(), "ttft") if is_time else None
    is_alone = not after(patterns.SHARES_A_UNIT, lower, amount.end())
    return (
        _in_seconds(amount)
        if is_first and is_alone and patterns.LABEL_TO_VALUE.fullmatch(lower, reached, start)
        else None
    )
