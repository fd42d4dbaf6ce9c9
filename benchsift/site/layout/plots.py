"""Where a plot's dots and labels go.

x is a share of the width in percent and y is in pixels, so a plot stretches to any screen while its text and dots keep
their size. What does not touch at `NARROWEST` touches at no width.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

from benchsift.answers import figure_text
from benchsift.site.content.series import Column, Grid, Sweep, speed_of
from benchsift.warehouse.answers.selection import Record

NARROWEST = 260
MARGIN = 5
DOT_PITCH = 16
MOST_DOTS, LEAST_DOTS = 48, 12
# A plot's first rows should all be on the first page, so they share this many dots.
FIRST_ROWS, FIRST_DOTS = 12, 144
STRAY_SHARE = 0.02
TICK_DIGITS = ((1, 2, 5), (1, 3), (1,))
MOST_TICKS, TICK_PITCH = 7, 30
SWEEP_TOP, SWEEP_BASE = 24, 120
LABEL_PITCH = 44
MOST_POINTS = 64
SHADES = 5


class Tick(NamedTuple):
    x: float
    label: str


class Dot(NamedTuple):
    x: float
    y: int
    figure: Record


class Point(NamedTuple):
    x: float
    y: float
    speed: float
    figures: list[Record]
    has_dot: bool
    has_label: bool


@dataclass(frozen=True)
class SpeedAxis:
    """Logarithmic, and from one round speed to another. Stray speeds lie on its ends, and do not squeeze the rest."""

    low: float
    high: float
    has_slower: bool
    has_faster: bool

    @classmethod
    def over(cls, speeds: Sequence[float]) -> "SpeedAxis":
        ordered, strays = sorted(speeds), int(len(speeds) * STRAY_SHARE)
        least, most = ordered[strays], ordered[-strays - 1]
        steps = _round_speeds(least / 10, most * 10, TICK_DIGITS[0])
        low, high = max(step for step in steps if step <= least), min(step for step in steps if step > most)
        return cls(low, high, ordered[0] < low, ordered[-1] > high)

    def x(self, speed: float) -> float:
        return _within_margins(min(max(math.log(speed / self.low) / math.log(self.high / self.low), 0), 1))

    @cached_property
    def ticks(self) -> list[Tick]:
        choices = [_round_speeds(self.low, self.high, digits) for digits in TICK_DIGITS]
        speeds = next((choice for choice in choices if len(choice) <= MOST_TICKS), choices[-1])
        by_x = {self.x(speed): speed for speed in (self.low, *speeds, self.high)}
        signs = {self.low: "≤" * self.has_slower, self.high: "≥" * self.has_faster}
        shown = sorted(_thinned(list(by_x), TICK_PITCH))
        return [Tick(x, signs.get(by_x[x], "") + figure_text.number(by_x[x])) for x in shown]


def dots_in_a_row(counts: Sequence[int]) -> int:
    """The most that a row may show, given how many figures each row has."""
    first = sorted(counts)[-FIRST_ROWS:]
    limits = range(MOST_DOTS, LEAST_DOTS, -1)
    return next((most for most in limits if sum(min(each, most) for each in first) <= FIRST_DOTS), LEAST_DOTS)


def swarm(figures: Sequence[Record], axis: SpeedAxis) -> list[Dot]:
    """Each dot keeps its speed, and takes the first lane in which it touches no other."""
    ends: list[float] = []
    dots = []
    for figure in sorted(figures, key=lambda figure: figure["speed"]):
        x = axis.x(figure["speed"])
        lane = next(lane for lane in count() if lane == len(ends) or _pixels(x - ends[lane]) >= DOT_PITCH)
        ends[lane : lane + 1] = [x]
        dots.append(Dot(x, lane * DOT_PITCH + DOT_PITCH // 2 + 4, figure))
    return dots


def curve(sweep: Sweep) -> list[Point]:
    """The speed axis starts at zero. The line passes through every point; dots and labels go where there is room."""
    depths = list(sweep.points)
    depths = sorted({*depths[:: math.ceil(len(depths) / MOST_POINTS)], depths[-1]})
    xs = max((_spread(depths, scale) for scale in (float, math.sqrt, math.log1p)), key=_closest_gap)
    speeds = [speed_of(sweep.points[depth]) for depth in depths]
    dotted, labelled = _thinned(xs, DOT_PITCH), _thinned(xs, LABEL_PITCH)
    dotted = labelled | {x for x in dotted if all(_pixels(abs(x - other)) >= DOT_PITCH for other in labelled)}
    height = (SWEEP_BASE - SWEEP_TOP) / max(speeds)
    return [
        Point(x, round(SWEEP_BASE - speed * height, 1), speed, sweep.points[depth], x in dotted, x in labelled)
        for x, depth, speed in zip(xs, depths, speeds, strict=True)
    ]


def shades(grid: Grid) -> dict[tuple[int, Column], int]:
    """For each cell, from 0 for the slowest to `SHADES` - 1 for the fastest."""
    speeds = {cell: speed_of(figures) for cell, figures in grid.cells.items()}
    if grid.lead["unit"] == "s":
        speeds = {cell: -math.log(seconds) for cell, seconds in speeds.items()}
    low, high = min(speeds.values()), max(speeds.values())
    return {cell: round((speed - low) / (high - low or 1) * (SHADES - 1)) for cell, speed in speeds.items()}


def _round_speeds(low: float, high: float, digits: Sequence[int]) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [speed for power in powers for digit in digits if low <= (speed := float(f"{digit}e{power}")) <= high]


def _spread(depths: Sequence[int], scale: Callable[[int], float]) -> list[float]:
    first, last = scale(depths[0]), scale(depths[-1])
    return [_within_margins((scale(depth) - first) / (last - first), 2 * MARGIN) for depth in depths]


def _closest_gap(xs: Sequence[float]) -> float:
    return min(right - left for left, right in pairwise(xs))


def _thinned(xs: Sequence[float], pitch: int) -> set[float]:
    """The first and the last, and those between that are `pitch` pixels from the others."""
    kept = [xs[0]]
    for x in xs[1:-1]:
        if min(_pixels(x - kept[-1]), _pixels(xs[-1] - x)) >= pitch:
            kept.append(x)
    return {*kept, xs[-1]}


def _within_margins(share: float, margin: int = MARGIN) -> float:
    return round(margin + share * (100 - 2 * margin), 1)


def _pixels(percent: float) -> float:
    return percent / 100 * NARROWEST
