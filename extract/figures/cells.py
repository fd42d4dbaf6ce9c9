"""Reads the numbers in a table's cells, in the unit that was decided for their column or row."""

import math
from collections.abc import Iterator

import regex

from benchsift.extract.columns.contents import LONGEST_BARE
from benchsift.extract.columns.labels import RATE
from benchsift.extract.columns.patterns import AFTER_BARE, CELL_LEAD, IN_THOUSANDS, OUT_OF
from benchsift.extract.columns.strips import Strip
from benchsift.extract.figure import Figure, Warrant, make_figure
from benchsift.extract.figures.resources import ResourceReader
from benchsift.extract.layout.tables import Cell
from benchsift.gazetteers.columns import Holds
from benchsift.normalize.quantities import patterns

NEXT_IN_CELL = regex.compile(r"\*? ?(?:/|→|➔|->|=>|vs\.?|,|;|<br ?/?>) ?~?")
NEXT_OF_A_PAIR = regex.compile(rf"{NEXT_IN_CELL.pattern}| ?\(~?")
KEY = regex.compile(r"\p{L}[\p{L}\d .]{0,15}(?:: |(?<!\d):)~?")
USAGE = regex.compile(r"use|usage|peak|draw|max")
THREE_AFTER_A_COMMA = regex.compile(r"\d{1,3},\d{3}")
RESOURCES = (Holds.VRAM, Holds.RAM, Holds.POWER)
RULES = {
    Warrant.STATED: "table cell",
    Warrant.LABELLED: "table cell with no unit",
    Warrant.CAPTIONED: "table cell under a caption",
    Warrant.GUESSED: "table cell like the post's speeds",
}
FASTEST_STREAM = 5000
MOST_IN_A_RUN = 24
SAME_SPEED = 0.02


def cell_figures(cell: Cell, strip: Strip, lower: str, resources: ResourceReader) -> Iterator[Figure]:
    if strip.warrant is not Warrant.STATED and (len(cell.text) > LONGEST_BARE or OUT_OF.match(cell.text)):
        return
    for amount in _amounts(cell, strip, lower):
        is_resource = strip.holds in RESOURCES
        if figure := _resource(amount, cell, strip, resources) if is_resource else _speed(amount, cell, strip):
            yield figure


def _amounts(cell: Cell, strip: Strip, lower: str) -> Iterator[regex.Match[str]]:
    """The cell's number, or each of "981/692" and of "Vulkan: 41, ROCm: 39"."""
    if spaced := IN_THOUSANDS.fullmatch(lower, cell.start, cell.end):
        yield spaced
        return
    joint = NEXT_OF_A_PAIR if len(strip.label.metrics) > 1 else NEXT_IN_CELL
    gap = CELL_LEAD.match(lower, cell.start, cell.end)
    while gap:
        key = KEY.match(lower, gap.end(), cell.end) if strip.label.is_stated else None
        if not (amount := patterns.AMOUNT.match(lower, (key or gap).end(), cell.end)):
            return
        yield amount
        gap = joint.match(lower, amount.end(), cell.end)


def _speed(amount: regex.Match[str], cell: Cell, strip: Strip) -> Figure | None:
    rule, end = RULES[strip.warrant], amount.end()
    time = patterns.TIME_AFTER.match(amount.string, end, cell.end) if end < cell.end and strip.unit != RATE else None
    if time:
        unit = str(time.lastgroup) if strip.holds is Holds.TTFT else f"{time.lastgroup} / token"
        figure = make_figure(amount, unit, rule, time.end())
    elif strip.unit and (end == cell.end or AFTER_BARE.match(amount.string, end, cell.end)):
        figure = make_figure(amount, strip.unit, rule)
    else:
        return None
    if figure and strip.holds is Holds.TTFT:
        figure.metric = "ttft"
    return figure


def _resource(amount: regex.Match[str], cell: Cell, strip: Strip, resources: ResourceReader) -> Figure | None:
    header = cell.header.text.lower() if cell.header else ""
    # Beside a column of cards, a whole number under "VRAM" is what the card has, not what the run took.
    if "." not in amount[0] and not USAGE.search(header):
        return None
    unit = resources.unit_in(f"{amount.string[amount.end() : cell.end]} {header}")
    if not unit or unit == "percent" or unit.endswith("W") != (strip.holds is Holds.POWER):
        return None
    if figure := make_figure(amount, unit, RULES[Warrant.STATED]):
        figure.metric = strip.holds.value
    return figure


def settle_commas(figures: list[Figure], lower: str) -> None:
    """No stream is that fast, so in a column of "48,938" and "61,329" the comma parts decimals."""
    if (
        figures
        and all(
            figure.value > FASTEST_STREAM
            and THREE_AFTER_A_COMMA.fullmatch(lower, figure.start, figure.end)
            and not any(field in figure.given for field in ("concurrency", "depth"))
            and getattr(figure.given.get("metric"), "value", "decode") == "decode"
            for figure in figures
        )
        and max(figure.value for figure in figures) > 8 * FASTEST_STREAM
    ):
        for figure in figures:
            figure.value, figure.precision = figure.value / 1000, figure.precision / 1000


def echoes(run: list[tuple[Figure, Strip]]) -> Iterator[Figure]:
    """Those of one run's speeds that tell another again: as a time for each token, or as the sum of one stream."""
    speeds = [(figure, strip) for figure, strip in run[:MOST_IN_A_RUN] if figure.unit == "tok/s"]
    told: list[tuple[Figure, Strip]] = []
    for figure, strip in sorted(speeds, key=lambda each: each[1].unit != RATE):
        if first := next((other for other, its in told if _is_echo(figure, strip, other, its)), None):
            first.echoes.append((figure.start, figure.end))
            yield figure
        else:
            told.append((figure, strip))


def _is_echo(figure: Figure, strip: Strip, other: Figure, others: Strip) -> bool:
    if strip.unit != RATE:
        return others.unit == RATE and math.isclose(figure.value, other.value, rel_tol=SAME_SPEED)
    scopes = {each.label.scope and each.label.scope.value for each in (strip, others)}
    return figure.value == other.value and len(scopes) > 1
