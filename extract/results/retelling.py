"""Finds the tellings that give one measurement again: in the title, rounded in prose, and in the log."""

import math
from bisect import bisect_left, bisect_right, insort
from operator import itemgetter

from benchsift.extract.engine_output.speeds import are_two_runs
from benchsift.extract.linking.fields.catalog import Fields
from benchsift.extract.linking.ranking import Alternative, choose
from benchsift.extract.linking.telling import BASIS, RETELLING, Telling
from benchsift.extract.linking.weights import Weights
from benchsift.extract.results.likeness import ROUGHLY, TIME_A_TOKEN, Likeness, gap_of, names_its_metric

NEAREST = 4
WINDOW = 40
# A title's "50+ t/s" may stand for 58.
LOOSEST_BOUND = 0.2
VALUE_AND_START = itemgetter(0, 1)


def group_retellings(tellings: list[Telling], fields: Fields, weights: Weights) -> list[list[Telling]]:
    """Groups in the order of the text, each with its fullest telling first."""
    groups: dict[Telling, list[Telling]] = {}
    seen: list[tuple[float, int, Telling]] = []
    likeness = Likeness(tellings, fields)
    for telling in sorted(tellings, key=_fullness):
        figure = telling.figure
        alike = _alike(telling, seen)
        alternatives = [Alternative(None, ["none"])]
        alternatives += [Alternative(other, list(likeness.features(telling, other))) for other in alike]
        choice = telling.choices[RETELLING] = choose(alternatives, weights.of((RETELLING,)))
        if choice.value:
            groups[choice.value].append(telling)
            _lend_metric(telling, choice.value)
        else:
            groups[telling] = [telling]
            for end in {figure.value, figure.value_max or figure.value}:
                insort(seen, (end, telling.start, telling), key=VALUE_AND_START)
    return sorted(groups.values(), key=lambda group: group[0].start)


def _lend_metric(telling: Telling, fuller: Telling) -> None:
    """The row has the fullest telling's metric, which another telling may be the only one to name."""
    if "metric" in telling.choices and names_its_metric(telling) and not names_its_metric(fuller):
        fuller.metric, fuller.choices["metric"] = telling.metric, telling.choices["metric"]


def _fullness(telling: Telling) -> tuple[bool, bool, bool, float, bool, bool, int]:
    line, figure = telling.place.line, telling.figure
    is_exact = "log" in figure.traits or line.kind == "table"
    return (
        line.card_header,
        line.kind == "title" and figure.precision >= 1,
        figure.rule == TIME_A_TOKEN,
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
    return sorted(alike, key=lambda other: (gap_of(figure, other.figure), abs(other.start - telling.start)))[:NEAREST]


def _are_two_cells(telling: Telling, other: Telling) -> bool:
    """Whether one table gives them different metrics or loads."""
    ours, theirs = telling.place.cell, other.place.cell
    if not ours or not theirs or ours.row.table is not theirs.row.table:
        return False
    given, others = telling.figure.given, other.figure.given
    shared = (field for field in ("metric", "depth", "concurrency") if field in given and field in others)
    return any(given[field].value != others[field].value for field in shared)


def _may_retell(telling: Telling, other: Telling) -> bool:
    figure, fuller = telling.figure, other.figure
    if figure.unit != fuller.unit or telling.place.line.card != other.place.line.card:
        return False
    if are_two_runs(figure, fuller) or _are_two_cells(telling, other):
        return False
    if figure.value_max is None:
        return fuller.value_max is None or fuller.value <= figure.value <= fuller.value_max
    return math.isclose(figure.value_max, fuller.value_max or 0, rel_tol=ROUGHLY) and math.isclose(
        figure.value, fuller.value, rel_tol=2 * ROUGHLY
    )
