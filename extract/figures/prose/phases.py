"""Numbers with the name of a phase right beside them, which gives their metric and may stand for their unit."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import regex

from benchsift.extract.figure import FASTEST_DECODE, Figure, make_figure
from benchsift.extract.figures.prose import patterns
from benchsift.extract.figures.prose import phase_patterns as labels
from benchsift.extract.figures.prose.amounts import Amount, after, before, has_other_unit, is_difference, is_test_size
from benchsift.extract.figures.prose.series import WIDEST_PAIR
from benchsift.extract.mention import Mention
from benchsift.extract.text.spans import Taken
from benchsift.normalize.quantities.numbers import read_number

RULE = "phase and number"
SIBLING_REACH = 60
FAR_SLOWER, NARROWEST_PAIR = 3, 5
# Alone, a smaller "pp" is a count of pipeline stages, or percentage points.
LEAST_LONE_PP = 30


@dataclass(frozen=True, slots=True)
class Labelled:
    amount: Amount
    label: regex.Match[str]

    @property
    def metric(self) -> str:
        return "prefill" if self.label["prefill"] else "decode"

    @property
    def names_a_test(self) -> bool:
        written, label = self.amount[0], self.label
        if label["speed"] or label["test"] or before(labels.HEDGED, self.amount.string, self.amount.start()):
            return False
        return (written.endswith("k") and "." not in written) or (written.isdigit() and is_test_size(int(written)))


def name_phases(figures: list[Figure], lower: str) -> None:
    """Gives the metric to those of the figures whose key states it."""
    in_the_unit = None
    for figure in reversed(figures):
        if figure.rule != "shared unit":
            in_the_unit = labels.IN_THE_UNIT.match(lower, figure.end, figure.stop) if figure.stop > figure.end else None
        keys = (before(key, lower, figure.start) for key in labels.KEYS)
        if figure.unit == "tok/s" and (
            key := next(filter(None, keys), None) or (None if figure.metric else in_the_unit)
        ):
            _give(figure, key, "prefill" if key["prefill"] else "decode")
    for first, second in pairwise(figures):
        if _are_both_phases(first, second, lower):
            first.metric = "prefill"
        if _is_rate_of_the_wait(first, second, lower):
            second.metric = "prefill"
        if (going_in := after(labels.IN, lower, first.stop)) and (coming_out := after(labels.OUT, lower, second.stop)):
            _give(first, going_in, "prefill")
            _give(second, coming_out, "decode")
    for first, second, third in zip(figures, figures[1:], figures[2:], strict=False):
        is_sum = abs(first.value + second.value - third.value) <= third.precision
        phases = {figure.given["metric"].value for figure in (first, second) if "metric" in figure.given}
        if is_sum and len(phases) == 2 and (total := before(labels.TOTAL_BEFORE, lower, third.start)):
            _give(third, total, "end_to_end")


def _are_both_phases(first: Figure, second: Figure, lower: str) -> bool:
    """With no word on either, "950/28 t/s" is a prefill and a decode speed."""
    if first.given or second.given or first.metric or not first.unit == second.unit == "tok/s":
        return False
    if first.value < NARROWEST_PAIR * second.value or not labels.SLASH.fullmatch(lower, first.stop, second.start):
        return False
    return not before(labels.SLASH_BEFORE, lower, first.start) and not after(
        labels.NAMES_THE_HALVES, lower, second.stop
    )


def _is_rate_of_the_wait(wait: Figure, rate: Figure, lower: str) -> bool:
    """In "first token after 19 s (3,700 t/s)", the speed is that at which the prompt was read meanwhile."""
    if wait.metric != "ttft" or rate.unit != "tok/s" or rate.given or wait.value < 1 or rate.value < FASTEST_DECODE:
        return False
    return labels.OPENS_A_BRACKET.fullmatch(lower, wait.stop, rate.start) is not None


def find_labelled(amounts: list[Amount], with_unit: list[Figure], names: Taken) -> list[Figure]:
    """The speeds of "900 pp, 35 tg", "decode speed is 35" and "pp/tg: 900/35"."""
    lower = amounts[0].string
    taken = Taken(len(lower), ((figure.start, figure.stop) for figure in with_unit))
    free = [each for each in amounts if not taken.overlaps(*each.span()) and not names.overlaps(*each.span())]
    figures = list(_pairs(free, taken))
    found = list(_labelled([amount for amount in free if not taken.overlaps(*amount.span())], with_unit))
    starts = [figure.start for figure in with_unit]
    for index, each in enumerate(found):
        start = each.amount.start()
        siblings = [
            other
            for other in found[max(index - 1, 0) : index + 2]
            if other.metric != each.metric and abs(other.amount.start() - start) <= SIBLING_REACH
        ]
        if any(other.names_a_test for other in (each, *siblings)):
            continue
        beside = with_unit[bisect_left(starts, start - SIBLING_REACH) : bisect_left(starts, start + SIBLING_REACH)]
        figure = make_figure(each.amount, "token / s", RULE)
        if figure and _is_speed(each, figure, siblings, beside):
            _give(figure, each.label, each.metric)
            figures.append(figure)
            _keep_label_from_next(each, figure, beside)
    return figures


def _keep_label_from_next(each: Labelled, figure: Figure, beside: list[Figure]) -> None:
    """The "pp" of "480 pp - 31 t/s" is not that of 31."""
    for other in beside:
        follows = each.amount.start() < each.label.start() and 0 < other.start - each.label.end() <= len(" and ~")
        if follows and other.value * FAR_SLOWER < figure.value and each.metric == "prefill" and not other.given:
            other.metric = "decode"


def _give(figure: Figure, label: regex.Match[str], metric: str) -> None:
    figure.given["metric"] = Mention("metric", *label.span(metric), metric, "the number's label")


def _pairs(amounts: list[Amount], taken: Taken) -> Iterator[Figure]:
    for first, second in pairwise(amounts):
        lower = first.string
        if not labels.SLASH.fullmatch(lower, first.end(), second.start()) or has_other_unit(second):
            continue
        key = before(labels.PAIR_BEFORE, lower, first.start()) or after(labels.PAIR_AFTER, lower, second.end())
        if not key:
            continue
        taken.add(first.start(), second.end())
        if any(half[0].isdigit() and is_test_size(int(half[0])) for half in (first, second)):
            continue
        for half, metric in zip((first, second), sorted(("prefill", "decode"), key=key.start), strict=True):
            if figure := make_figure(half, "token / s", RULE):
                _give(figure, key, metric)
                yield figure


def _labelled(amounts: list[Amount], with_unit: list[Figure]) -> Iterator[Labelled]:
    """A label serves one number: the "pp" of "30 pp 10 tg" is not that of 10."""
    stops = {figure.stop for figure in with_unit}
    spent = 0
    for amount in amounts:
        lower, (start, end) = amount.string, amount.span()
        label = before(labels.LABEL_BEFORE, lower, start)
        if label and (label.start() < spent or (label.start() - 1 in stops and after(labels.LABEL_AFTER, lower, end))):
            label = None
        if not label:
            label = after(labels.LABEL_AFTER, lower, end)
            if not label or (start > spent + 1 and before(patterns.NOT_A_QUANTITY, lower, start)):
                continue
            spent = label.end()
        elif before(labels.LIST_OF_SOMETHING_ELSE, lower, label.start()):
            continue
        if not has_other_unit(amount) and not is_difference(lower, start, end):
            yield Labelled(amount, label)


def _is_speed(each: Labelled, figure: Figure, siblings: list[Labelled], beside: list[Figure]) -> bool:
    """`siblings` are labelled with the other phase, and `beside` have a unit."""
    label, lower = each.label, each.amount.string
    if label.groupdict().get("preposition"):
        # "8 for decode" may count threads, so the other phase's speed must be near, and fit.
        others = [*(read_number(one.amount["low"]) or 0 for one in siblings), *(one.value for one in beside)]
        ratios = (
            figure.value / other if each.metric == "prefill" else other / figure.value for other in others if other
        )
        return any(FAR_SLOWER < ratio < WIDEST_PAIR for ratio in ratios)
    if label["speed"] or before(labels.LIST_OF_SPEEDS, lower, label.start()):
        return True
    if label["loose"]:
        has_decimals = any("." in other.amount["low"] and not other.amount[0].endswith("k") for other in siblings)
        return each.metric == "prefill" and (has_decimals or any(_is_its_decode(figure, one) for one in beside))
    if label[each.metric] in ("pp", "tg", "p/p", "t/g"):
        is_sure = figure.value >= LEAST_LONE_PP or (beside and figure.precision < 1)
        return bool(siblings or each.metric == "decode" or is_sure)
    looks_measured = figure.precision < 1 or figure.bound or figure.value_max or label.start() > figure.start
    return bool(siblings or (beside and (looks_measured or after(labels.CHANGES_TO, lower, figure.stop))))


def _is_its_decode(figure: Figure, other: Figure) -> bool:
    """The 16 of "Prompt: 98 - Gen: 16 t/s"."""
    metric = other.given.get("metric")
    return bool(metric and metric.value == "decode" and 0 < metric.start - figure.stop <= len(" - "))
