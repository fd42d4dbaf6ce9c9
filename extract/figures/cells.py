"""Reads the numbers of a table whose unit stands in a header, a row's label or the caption."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from benchsift.extract.columns.headers import Meaning
from benchsift.extract.columns.meanings import TableMeanings
from benchsift.extract.figure import Figure, make_figure
from benchsift.extract.figures.cell_metrics import paired_metrics
from benchsift.extract.figures.resources import ResourceReader
from benchsift.extract.layout.page import Layout
from benchsift.extract.layout.tables import Cell, Table
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import MentionIndex
from benchsift.extract.text.spans import Taken
from benchsift.normalize.quantities import patterns

CELL_LEAD = regex.compile(r"(?:[^\p{L}\d+(.-]|about |up to ){0,6}")
NEXT_IN_CELL = regex.compile(r" ?(?:/|→|->|vs\.?|,|<br>) ?~?")
AFTER_BARE = regex.compile(
    r"\+?\*?(?:$| ?[(/→,]| ?->| ?<br>| ?[^\p{L}\d\s%×°]| (?!(?:x|[kmg]?i?b|ms?|s|w|tokens?)\b)\p{L})"
)
NUMBERS_ONLY = regex.compile(r"[^\p{L}]++")
NAME_KINDS = ("model", "hardware", "quant", "engine", "backend", "concurrency", "depth", "tokens")
CAPTION_LINES = 4
LONGEST_LABEL = 400
# With no unit anywhere, a number that opens a longer cell is a score or the start of a remark.
LONGEST_UNITLESS = 40


class CellReader:
    def __init__(self, lower: str, layout: Layout, mentions: MentionIndex, resources: ResourceReader) -> None:
        self._lower, self._layout, self._mentions, self._resources = lower, layout, mentions, resources

    def figures(self, meanings: TableMeanings, taken: Taken) -> Iterator[Figure]:
        table = meanings.table
        cells = [cell for row in table.body for cell in row.cells if cell.text]
        with_unit = {cell.column for cell in cells if patterns.RATE_UNIT_ANYWHERE.search(cell.text.lower())}
        unlabelled = not meanings.has_speeds and not with_unit
        above, around = self._caption(table, lines_after=0), self._caption(table, lines_after=CAPTION_LINES)
        of_times = unlabelled and self._has(patterns.FIRST_TOKEN_ANYWHERE, above)
        captioned = unlabelled and self._has(patterns.RATE_UNIT_ANYWHERE, around)
        captions_pair = next(paired_metrics(self._lower, self._mentions, around), ())
        for cell in cells:
            meaning = meanings.of(cell)
            rule = "table cell" if meaning.sure else "table cell with no unit"
            if not meaning.role and cell.column and of_times and patterns.TIME_UNIT_ANYWHERE.search(cell.text):
                meaning = Meaning("ttft")
            elif not meaning.role and cell.column and captioned and NUMBERS_ONLY.fullmatch(cell.text):
                meaning, rule = Meaning("speed", "token / s"), self._caption_rule(cell)
            elif meaning.role == "speed" and not meaning.sure and len(cell.text) > LONGEST_UNITLESS:
                continue
            amounts = list(self._amounts(cell))
            pair = self._pair(cell, amounts, captions_pair) if meaning.role == "speed" else ()
            for index, amount in enumerate(amounts):
                if not taken.overlaps(*amount.span()) and (figure := self._figure(amount, cell, meaning, rule)):
                    figure.given = {"metric": pair[index]} if pair else {}
                    yield figure

    def _pair(
        self, cell: Cell, amounts: list[regex.Match[str]], captions_pair: tuple[Mention, ...]
    ) -> tuple[Mention, ...]:
        """The metrics of a cell's two halves. The caption speaks only where the cell's labels name no metric."""
        if len(amounts) != 2 or "/" not in self._lower[amounts[0].end() : amounts[1].start()]:
            return ()
        labels = [(label.start, label.end) for label in (cell.header, cell.row.cells[0]) if label]
        if any(self._mentions.within("metric", *label) for label in labels):
            return next(paired_metrics(self._lower, self._mentions, labels), ())
        return captions_pair

    def _amounts(self, cell: Cell) -> Iterator[regex.Match[str]]:
        """The cell's number, or each of "981/692"."""
        gap = CELL_LEAD.match(self._lower, cell.start, cell.end)
        while gap and (amount := patterns.AMOUNT.match(self._lower, gap.end(), cell.end)):
            yield amount
            gap = NEXT_IN_CELL.match(self._lower, amount.end(), cell.end)

    def _figure(self, amount: regex.Match[str], cell: Cell, meaning: Meaning, rule: str) -> Figure | None:
        is_bare = AFTER_BARE.match(self._lower, amount.end(), cell.end) is not None
        if meaning.role == "speed" and meaning.unit:
            time = patterns.TIME_AFTER.match(self._lower, amount.end(), cell.end)
            if time and meaning.unit != "token / s":
                return make_figure(amount, f"{time.lastgroup} / token", rule, time.end())
            return make_figure(amount, meaning.unit, rule) if is_bare else None
        if meaning.role == "ttft":
            time = patterns.TIME_AFTER.match(self._lower, amount.end(), cell.end)
            unit = time.lastgroup if time else meaning.unit if is_bare else None
        elif meaning.role in ("vram", "ram", "power") and cell.header and self._is_usage(cell.header, amount):
            unit = self._resources.unit_in(f"{self._lower[amount.end() : cell.end]} {cell.header.text.lower()}")
            unit = unit if unit and (unit.endswith("W") == (meaning.role == "power")) and unit != "percent" else None
        else:
            return None
        figure = make_figure(amount, unit, "table cell") if unit else None
        return figure and replace(figure, metric=meaning.role)

    def _is_usage(self, header: Cell, amount: regex.Match[str]) -> bool:
        """Beside a column of cards, a whole number under "VRAM" is what the card has, not what the run took."""
        return "." in amount[0] or any(word in header.text.lower() for word in ("use", "usage", "peak", "draw", "max"))

    def _caption(self, table: Table, lines_after: int) -> list[tuple[int, int]]:
        first, last = table.rows[0].line.index, table.rows[-1].line.index
        lines = self._layout.lines
        around = [*lines[max(first - CAPTION_LINES, 0) : first], *lines[last + 1 : last + 1 + lines_after]]
        labels = [lines[lines[first].label]] if lines[first].label >= 0 else []
        return [
            *((line.start, line.end) for line in around),
            *((line.start, min(line.end, line.start + LONGEST_LABEL)) for line in labels),
        ]

    def _has(self, pattern: regex.Pattern[str], spans: list[tuple[int, int]]) -> bool:
        return any(pattern.search(self._lower, start, end) for start, end in spans)

    def _caption_rule(self, cell: Cell) -> str:
        header = cell.header
        named = header and any(self._mentions.within(kind, header.start, header.end) for kind in NAME_KINDS)
        return "table cell under a name" if named else "table cell under a caption"
