"""Numbers that belong together: a list with one unit, and a range whose ends both have theirs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from benchsift.extract.figure import Figure, make_figure
from benchsift.extract.figures.prose import patterns
from benchsift.extract.figures.prose.amounts import Amount, before, is_test_size
from benchsift.extract.text.spans import Taken

LONGEST_LIST = 8
# Numbers that share a unit are of one order: "4090, 35 t/s" is no list of speeds.
WIDEST_RATIO = 60
# Only a prefill speed is so far above the speed that follows its slash: "2900/35 t/s".
WIDEST_PAIR = 300
WIDEST_RANGE = 3
# Another slash this near names the halves: "25/28 t/s at Q5/Q4".
PAIR_REACH = 24


@dataclass(frozen=True, slots=True)
class Told:
    """How an amount's unit is told. `stop` is past that unit."""

    unit: str
    rule: str
    stop: int
    metric: str | None = None
    # The 46 of "1 minute 46 seconds".
    seconds_more: int = 0

    def complete(self, figure: Figure) -> None:
        figure.metric = self.metric
        if self.seconds_more:
            figure.value, figure.end, figure.precision = figure.value + self.seconds_more, self.stop, 1


def sharing_unit(earlier: list[Amount], figure: Figure, unit: str, names: Taken) -> Iterator[Figure]:
    """The numbers before a figure that take its unit, the nearest first."""
    following = figure
    for amount in reversed(earlier[-LONGEST_LIST:]):
        lower, start = amount.string, amount.start()
        join = patterns.SHARED_UNIT_JOIN.fullmatch(lower, amount.end(), following.start)
        shared = make_figure(amount, unit, "shared unit") if join and not names.overlaps(*amount.span()) else None
        if not join or not shared:
            return
        ratio = shared.value / following.value
        is_pair = join[0].strip(" ~") == "/" and shared.unit == "tok/s" and WIDEST_RATIO <= ratio < WIDEST_PAIR
        if not is_pair and not 1 / WIDEST_RATIO < ratio < WIDEST_RATIO:
            return
        is_length = amount[0].endswith("k") and lower.endswith(("at ", "@", "@ "), 0, start)
        is_length = is_length or bool(join[0].startswith(",") and before(patterns.AT_A_LENGTH, lower, start))
        is_length = is_length or (following.precision < 1 and shared.precision == 1 and is_test_size(shared.value))
        is_aside = join[0].startswith(",") and following is figure and " and " not in join[0]
        if is_length or is_aside or before(patterns.A_SETTING, lower, start):
            return
        shared.metric = "prefill" if is_pair else figure.metric
        yield shared
        following = shared


def join_ranges(figures: list[Figure], lower: str) -> list[Figure]:
    joined = figures[:1]
    for low, high in pairwise(figures):
        if joined[-1] is low and (_are_ends(low, high, lower) or _are_neighbours(low, high, lower)):
            low.end, low.stop, low.value_max = high.end, high.stop, high.value_max or high.value
        else:
            joined.append(high)
    return joined


def _are_ends(low: Figure, high: Figure, lower: str) -> bool:
    """A range may repeat its unit, as "10 t/s - 15 t/s" does. "From 10 t/s to 15 t/s" is a change."""
    if low.rule != high.rule or low.stop == low.end or low.value >= high.value:
        return False
    if high.value > WIDEST_RANGE * low.value:
        return lower[low.stop : high.start] == " to " and before(patterns.RANGES_BEFORE, lower, low.start) is not None
    if lower[low.stop : high.start] == " and ":
        return before(patterns.BETWEEN_BEFORE, lower, low.start) is not None
    if lower[low.stop : high.start] == " to " and low.precision < 0.05:
        return False
    is_joined = patterns.RANGE_JOIN.fullmatch(lower, low.stop, high.start) is not None
    return is_joined and not before(patterns.CHANGE_BEFORE, lower, low.start)


def _are_neighbours(low: Figure, high: Figure, lower: str) -> bool:
    """A slash between two near whole numbers means "or": "25/28 t/s". It parts others, and those of a series."""
    if (low.rule, high.rule) != ("shared unit", "number and unit") or lower[low.end : high.start] != "/":
        return False
    if not low.precision == high.precision == 1 or lower.endswith("/", 0, low.start):
        return False
    around = lower[max(low.start - PAIR_REACH, 0) : low.start] + lower[high.stop : high.stop + PAIR_REACH]
    return high.value - low.value == 1 or (0 < high.value - low.value <= low.value / 2 and "/" not in around)
