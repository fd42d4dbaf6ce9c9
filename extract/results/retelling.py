"""Finds the tellings that give one measurement again: in the title, rounded in prose, and in the log."""

import math
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from operator import itemgetter

from benchsift.extract.engine_output.speeds import are_two_runs
from benchsift.extract.figure import Figure
from benchsift.extract.layout.lines import Line
from benchsift.extract.linking.features.words import bucket
from benchsift.extract.linking.fields.catalog import Fields
from benchsift.extract.linking.ranking import Alternative, choose
from benchsift.extract.linking.relations import Relation, relation_of
from benchsift.extract.linking.telling import BASIS, RETELLING, Telling
from benchsift.extract.linking.weights import Weights

COMPARED = ("model", "hardware", "engine", "quant", "depth", "context", "concurrency")
NEAREST = 4
WINDOW = 40
ROUGHLY = 0.05
# A title's "50+ t/s" may stand for 58.
LOOSEST_BOUND = 0.2
# Rounding 2.5 to 3 changes it by more than this share.
COARSE = 0.08
LIST_REACH = 3
VALUE_AND_START = itemgetter(0, 1)


def group_retellings(tellings: list[Telling], fields: Fields, weights: Weights) -> list[list[Telling]]:
    """Groups in the order of the text, each with its fullest telling first."""
    groups: dict[Telling, list[Telling]] = {}
    seen: list[tuple[float, int, Telling]] = []
    for telling in sorted(tellings, key=_fullness):
        figure = telling.figure
        alike = _alike(telling, seen)
        alternatives = [Alternative(None, ["none"])]
        alternatives += [Alternative(other, list(_features(telling, other, fields))) for other in alike]
        choice = telling.choices[RETELLING] = choose(alternatives, weights.of((RETELLING,)))
        if choice.value:
            groups[choice.value].append(telling)
        else:
            groups[telling] = [telling]
            for end in {figure.value, figure.value_max or figure.value}:
                insort(seen, (end, telling.start, telling), key=VALUE_AND_START)
    return sorted(groups.values(), key=lambda group: group[0].start)


def _fullness(telling: Telling) -> tuple[bool, bool, float, bool, bool, int]:
    line, figure = telling.place.line, telling.figure
    is_exact = "log" in figure.traits or line.kind == "table"
    return (
        line.card_header,
        line.kind == "title" and figure.precision >= 1,
        figure.precision,
        not is_exact,
        line.kind == "title" or not telling.value(BASIS),
        telling.start,
    )


def _alike(telling: Telling, seen: list[tuple[float, int, Telling]]) -> list[Telling]:
    """The few fuller tellings that are nearest in value. `seen` has each under both ends of its range."""
    figure = telling.figure
    slack = max(figure.precision, ROUGHLY * figure.value)
    most = figure.value + max(slack, LOOSEST_BOUND * figure.value if figure.bound == "at_least" else 0)
    low, high = bisect_left(seen, (figure.value - slack,)), bisect_right(seen, (most, math.inf))
    middle = bisect_left(seen, (figure.value, telling.start))
    near = dict.fromkeys(other for _, _, other in seen[max(low, middle - WINDOW) : min(high, middle + WINDOW)])
    alike = [other for other in near if _may_retell(telling, other)]
    return sorted(alike, key=lambda other: (_gap(figure, other.figure), abs(other.start - telling.start)))[:NEAREST]


def _may_retell(telling: Telling, other: Telling) -> bool:
    figure, fuller = telling.figure, other.figure
    if figure.unit != fuller.unit or telling.place.line.card != other.place.line.card:
        return False
    if are_two_runs(figure, fuller):
        return False
    if figure.value_max is None:
        return fuller.value_max is None or fuller.value <= figure.value <= fuller.value_max
    return math.isclose(figure.value_max, fuller.value_max or 0, rel_tol=ROUGHLY) and math.isclose(
        figure.value, fuller.value, rel_tol=2 * ROUGHLY
    )


def _gap(figure: Figure, fuller: Figure) -> float:
    return min(abs(figure.value - fuller.value), abs(figure.value - (fuller.value_max or math.inf)))


def _match(figure: Figure, fuller: Figure) -> str:
    gap = abs(figure.value - fuller.value)
    if fuller.value_max and not figure.value_max:
        return "within the range"
    if gap < figure.precision:
        return "equal" if gap == 0 else "rounded" if gap <= figure.precision * 0.51 else "cut short"
    step = next((step for step in (1000, 100, 10) if figure.value % step == 0), 0)
    if gap <= min(step * 0.6, ROUGHLY * figure.value):
        return "rounded off"
    return "a bound just below" if figure.bound == "at_least" and figure.value < fuller.value else "near"


def _are_of_one_list(one: Line, other: Line) -> bool:
    is_near = abs(one.index - other.index) <= LIST_REACH or one.paragraph == other.paragraph
    return one is not other and is_near and {one.kind, other.kind} <= {"item", "pair"}


def _setting(telling: Telling, other: Telling) -> Iterator[str]:
    figure, here, there = telling.figure, telling.place, other.place
    if here.line.kind == "title" and there.line is not here.line:
        yield "the title tells it"
    if _gap(figure, other.figure) > COARSE * figure.value and figure.bound != "at_least":
        yield "a rough telling of a small number"
    if (figure.rule == "time a token") != (other.figure.rule == "time a token"):
        yield "the same in another unit"
    elif here.sentence == there.sentence:
        yield "two speeds of one sentence"
    elif _are_of_one_list(here.line, there.line):
        yield "two items of one list"


def _features(telling: Telling, other: Telling, fields: Fields) -> Iterator[str]:
    figure, here, there = telling.figure, telling.place, other.place
    match = _match(figure, other.figure)
    yield from _setting(telling, other)
    kinds = [
        "card header" if line.card_header else line.kind if line.kind in ("title", "table", "log") else "text"
        for line in (here.line, there.line)
    ]
    yield f"the number is {match}"
    yield f"{match}, {kinds[0]} against {kinds[1]}"
    yield f"{kinds[0]} against {kinds[1]}"
    yield f"significant digits: {bucket(round(math.log10(figure.value / figure.precision) + 0.5), 1, 2, 3)}"
    yield relation_of(here, there).label
    if figure.precision == other.figure.precision and match == "near":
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
        if ours and theirs and not fields.named(field).agree(ours, theirs):
            yield f"another {field}"
            if all(each.choices[field].relation is Relation.SAME_CLAUSE for each in (telling, other)):
                yield "each has its own setup in its clause"
