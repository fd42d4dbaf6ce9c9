"""Finds the tellings that give one measurement again: in the title, rounded in prose, and in the log."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from benchsift.extract.linking.features.words import bucket
from benchsift.extract.linking.fields import BASIS, RETELLING
from benchsift.extract.linking.ranking import Alternative, Weights, choose
from benchsift.extract.linking.relations import relation_of
from benchsift.extract.linking.shorthand import Shorthand
from benchsift.extract.linking.telling import Telling

COMPARED = ("model", "hardware", "engine", "quant", "depth", "context", "concurrency")
NEAREST = 4
WINDOW = 40
ROUGHLY = 0.05


def group_retellings(tellings: list[Telling], shorthand: Shorthand, weights: Weights) -> list[list[Telling]]:
    """Groups in the order of the text, each with its fullest telling first."""
    groups: dict[Telling, list[Telling]] = {}
    seen: list[tuple[float, int, Telling]] = []
    for telling in sorted(tellings, key=_fullness):
        figure = telling.figure
        slack = max(figure.precision, ROUGHLY * figure.value)
        low, high = bisect_left(seen, (figure.value - slack,)), bisect_right(seen, (figure.value + slack, math.inf))
        middle = bisect_left(seen, (figure.value, telling.start))
        alike = [
            other
            for _, _, other in seen[max(low, middle - WINDOW) : min(high, middle + WINDOW)]
            if _may_retell(telling, other)
        ]
        alike.sort(key=lambda other: (abs(other.figure.value - figure.value), abs(other.start - telling.start)))
        alternatives = [Alternative(None, ["none"])]
        alternatives += [Alternative(other, list(_features(telling, other, shorthand))) for other in alike[:NEAREST]]
        choice = telling.choices[RETELLING] = choose(alternatives, weights.of((RETELLING,)))
        if choice.value:
            groups[choice.value].append(telling)
        else:
            groups[telling] = [telling]
            seen.insert(middle, (figure.value, telling.start, telling))
    return sorted(groups.values(), key=lambda group: group[0].start)


def _fullness(telling: Telling) -> tuple[bool, float, bool, bool, int]:
    line = telling.place.line
    is_exact = "log" in telling.figure.traits or line.kind == "table"
    return (
        line.card_header,
        telling.figure.precision,
        not is_exact,
        line.kind == "title" or not telling.value(BASIS),
        telling.start,
    )


def _may_retell(telling: Telling, other: Telling) -> bool:
    return (
        telling.figure.unit == other.figure.unit
        and telling.place.line.card == other.place.line.card
        and (telling.figure.value_max is None) == (other.figure.value_max is None)
        and math.isclose(telling.figure.value_max or 1, other.figure.value_max or 1, rel_tol=ROUGHLY)
    )


def _features(telling: Telling, other: Telling, shorthand: Shorthand) -> Iterator[str]:
    figure, here, there = telling.figure, telling.place, other.place
    gap = abs(figure.value - other.figure.value)
    match = (
        "equal"
        if gap == 0
        else "rounded"
        if gap <= figure.precision * 0.51
        else "cut short"
        if gap < figure.precision
        else "near"
    )
    kinds = [
        "card header" if line.card_header else line.kind if line.kind in ("title", "table", "log") else "text"
        for line in (here.line, there.line)
    ]
    yield f"the number is {match}"
    yield f"{match}, {kinds[0]} against {kinds[1]}"
    yield f"{kinds[0]} against {kinds[1]}"
    yield f"significant digits: {bucket(round(math.log10(figure.value / figure.precision) + 0.5), 1, 2, 3)}"
    yield relation_of(here, there).label
    if figure.precision == other.figure.precision and gap:
        yield "differs at the same precision"
    if telling.metric != other.metric:
        yield (
            "another metric" if figure.metric or telling.value("metric") else "another metric, but this one names none"
        )
    if figure.bound:
        yield f"hedged, and {match}"
    if bool(telling.value(BASIS)) != bool(other.value(BASIS)):
        yield "one is a guess"
    for field in COMPARED:
        ours, theirs = telling.value(field), other.value(field)
        if ours and theirs and not shorthand.agree(field, ours, theirs):
            yield f"another {field}"
            if all("same clause" in each.choices[field].best.features for each in (telling, other)):
                yield "each has its own setup in its clause"
