"""A reported number, before anything is known of its setup."""

from dataclasses import dataclass, field
from enum import Enum

import regex

from benchsift.extract.mention import Mention
from benchsift.normalize.hardware.cues import starting_at
from benchsift.normalize.quantities.numbers import completed_low_end, precision_of, read_number
from benchsift.normalize.quantities.patterns import BOUND_AFTER, BOUND_BEFORE
from benchsift.normalize.quantities.units import convert

LOOK_BACK = 40
# Few rigs write so many tokens a second for one request.
FASTEST_DECODE = 300


class Warrant(Enum):
    """Why a table's column, or its row, is taken to hold such figures. The surest comes first."""

    STATED = "its unit"
    LABELLED = "a word with no unit"
    CAPTIONED = "its caption"
    GUESSED = "its numbers"


@dataclass(frozen=True, slots=True)
class Column:
    warrant: Warrant
    is_estimate: bool = False


@dataclass(slots=True, eq=False)
class Figure:
    """`start` and `end` hold the number; `stop` is past its unit."""

    start: int
    end: int
    stop: int
    value: float
    value_max: float | None
    unit: str
    rule: str
    # The size of its last written digit, in `unit`: retellings agree within it.
    precision: float
    bound: str | None = None
    bound_span: tuple[int, int] = (0, 0)
    # Known from its unit or its log format; otherwise the linker decides.
    metric: str | None = None
    given: dict[str, Mention] = field(default_factory=dict)
    traits: frozenset[str] = frozenset()
    # Other spans that tell the same number, such as ms/token beside tokens a second.
    echoes: list[tuple[int, int]] = field(default_factory=list)
    # What was decided of its column, for a figure in a table.
    column: Column | None = None

    @property
    def is_speed(self) -> bool:
        return self.unit in ("tok/s", "s")


def make_figure(amount: regex.Match[str], unit: str, rule: str, stop: int | None = None) -> Figure | None:
    """From a match with the groups `low` and, for a range, `high`."""
    high = amount.groupdict().get("high")
    end = amount.end("high" if high else "low")
    return figure_at(amount.string, amount.start("low"), end, stop or amount.end(), (amount["low"], high), unit, rule)


def figure_at(
    lower: str, start: int, end: int, stop: int, written: tuple[str, str | None], unit: str, rule: str
) -> Figure | None:
    """None for a zero, which is an idle log line and no result."""
    low, high = written
    low = completed_low_end(low, high) if high else low
    numbers = [read_number(number) for number in (low, high) if number]
    if not all(numbers):
        return None
    converted = sorted(convert(number, unit) for number in numbers if number)
    (value, row_unit), value_max = converted[0], converted[-1][0]
    precision = precision_of(low) * value / (numbers[0] or 1)
    figure = Figure(start, end, stop, value, value_max if value_max > value else None, row_unit, rule, precision)
    if (hedge := _hedge(lower, start, end, stop)) and hedge.lastgroup:
        figure.bound, figure.bound_span = hedge.lastgroup, hedge.span(hedge.lastgroup)
    return figure


def _hedge(lower: str, start: int, end: int, stop: int) -> regex.Match[str] | None:
    return (
        starting_at(BOUND_AFTER, lower, end)
        or BOUND_BEFORE.match(lower, max(start - LOOK_BACK, 0), start)
        or starting_at(BOUND_AFTER, lower, stop)
    )
