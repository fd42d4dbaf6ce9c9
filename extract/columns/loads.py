"""How many tokens and how many requests at once each cell of a table was measured with."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from benchsift.extract.columns import patterns
from benchsift.extract.columns.captions import Placed
from benchsift.extract.columns.contents import Contents, Shape, content_of
from benchsift.extract.columns.labels import COUNTS, LENGTHS, Count, count_of, read_label
from benchsift.extract.columns.meanings import TableMeanings
from benchsift.extract.columns.strips import MEASURED, Strip
from benchsift.extract.layout.tables import Cell, Row
from benchsift.gazetteers.columns import Holds

MOST_REQUESTS = 4096
LEAST_LENGTH = 128
ENOUGH_FOR_A_SLOPE = 200
# Slopes of a speed's logarithm over a count's. A window alone hardly slows a run.
FLAT, SLOWED, SUMMED = 0.01, 0.02, 0.1


@dataclass(slots=True)
class Load:
    """The counts of one row or one column, by what they count. Their spans are in the post."""

    counts: dict[Holds, Count]
    # Those that are all that their cells hold, so that no other rule reads them.
    bare: list[Count]


NO_LOAD = Load({}, [])


class Loads:
    def __init__(self, meanings: TableMeanings) -> None:
        self._meanings = meanings
        self._name_the_first_column()
        self.of_row = {row: _labelled(strip) for row, strip in meanings.rows.items()}
        self.of_column = [_labelled(strip) for strip in meanings.columns]
        self._read_cells()
        self._read_header()
        self.has_lengths = any(not LENGTHS.isdisjoint(load.counts) for load in (*self.of_column, *self.of_row.values()))
        self.tokens_are = self._what_tokens_are()

    def count(self, cell: Cell, holds: Holds) -> Count | None:
        return self.of_row[cell.row].counts.get(holds) or self.of_column[cell.column].counts.get(holds)

    def _name_the_first_column(self) -> None:
        """Lengths such as "4k" and "32k" need no header."""
        first = self._meanings.columns[0]
        if first.holds is Holds.LENGTH and not first.label.metrics and first.contents.are_round:
            first.holds = Holds.TOKENS
        elif first.holds is Holds.TEST and all(patterns.IN_AND_OUT.fullmatch(cell.text) for cell in first.cells):
            first.holds = Holds.PROMPT
        elif first.holds in (Holds.UNKNOWN, Holds.TEST) and len(first.cells) > 1 and not first.label.is_variant:
            first.holds = self._axis(first.cells, first.label.holds if first.labels else Holds.UNKNOWN) or first.holds

    def _axis(self, cells: list[Cell], named: Holds) -> Holds | None:
        """What cells that hold nothing but counts do count: by a label, by a title, or by their looks."""
        contents = [content_of(cell.text) for cell in cells]
        if not all(each.shape in (Shape.BARE, Shape.TOKENS) and each.number is not None for each in contents):
            return None
        if named in COUNTS:
            return Holds.CONCURRENCY if named is Holds.BATCH else named
        is_long = max(each.number or 0 for each in contents) >= LEAST_LENGTH
        for title in self._meanings.caption.titles[:1]:
            for holds in title.label.named:
                if (holds in LENGTHS and is_long) or (holds is Holds.CONCURRENCY and all(c.is_whole for c in contents)):
                    return Holds.TOKENS if holds is Holds.PROMPT else holds
        is_scaled = any(cell.text[-1] in "kK" for cell in cells) or contents[-1].shape is Shape.TOKENS
        are_lengths = is_long and (cells[0].row.is_header or not cells[0].header) and Contents(cells).are_lengths
        return Holds.TOKENS if is_scaled or are_lengths else None

    def _read_cells(self) -> None:
        meanings = self._meanings
        # Beside a prompt's length and a count of requests, the cache's fill is their sum, and no depth.
        is_summed = {Holds.PROMPT, Holds.CONCURRENCY} <= {column.holds for column in meanings.columns}
        for column in meanings.columns:
            cells = (
                [] if is_summed and column.holds is Holds.DEPTH and 0 not in column.contents.numbers else column.cells
            )
            for cell, count in _counts(cells, column.holds):
                for row in self._rows_under(cell):
                    self.of_row[row] = _with(self.of_row[row], count, is_bare=row is cell.row)
        for strip in meanings.rows.values():
            for cell, count in _counts((cell for cell in strip.cells if meanings.of(cell) is strip), strip.holds):
                self.of_column[cell.column] = _with(self.of_column[cell.column], count, is_bare=True)

    def _rows_under(self, cell: Cell) -> Iterator[Row]:
        """Its own, and those that repeat it."""
        yield cell.row
        rows = cell.row.table.rows
        for index in range(cell.row.index + 1, len(rows)):
            below = rows[index].cell(cell.column)
            if not below or below.ditto is not cell:
                return
            yield rows[index]

    def _read_header(self) -> None:
        """A header of bare counts: "Users | 1 | 4 | 16", or "Users \\ Depth | 0 | 4096"."""
        meanings, header = self._meanings, self._meanings.table.header
        heads = [cell for cell in header.cells[1:] if cell.text[:1].isdigit()] if header else []
        if not header or len(heads) < 2:
            return
        of_rows = any(load.bare for load in self.of_row.values())
        *_, corner = patterns.CORNER_MARK.split(header.cells[0].text)
        named = read_label(corner) if not of_rows or corner != header.cells[0].text else None
        uppers = [placed.label.holds for placed in meanings.columns[heads[0].column].labels[1:]]
        counted = (holds for holds in (*uppers, *((named.holds, named.otherwise) if named else ())) if holds in COUNTS)
        if holds := self._axis(heads, next(counted, Holds.UNKNOWN)):
            for cell, count in _counts(heads, holds):
                self.of_column[cell.column] = _with(self.of_column[cell.column], count, is_bare=True)

    def _what_tokens_are(self) -> Holds:
        """Under "Context", counts are depths if the speeds change with them, and windows if they do not."""
        loads = (*self.of_column, *self.of_row.values())
        counts = [count.number for load in loads if (count := load.counts.get(Holds.TOKENS))]
        if not counts:
            return Holds.TOKENS
        if any(Holds.DEPTH in load.counts or Holds.PROMPT in load.counts for load in loads if load.bare):
            return Holds.TOKENS
        slopes = [abs(slope) for slope in self.slopes(Holds.TOKENS).values()]
        is_header = not slopes and sum(Holds.TOKENS in load.counts and not load.bare for load in self.of_column) > 1
        if is_header or 0 in counts or any(slope > SLOWED for slope in slopes):
            return Holds.DEPTH
        # Where each model has one row, its count is what it was given.
        is_window = max(slopes) < FLAT if slopes else self._meanings.columns[0].holds is Holds.MODEL and len(counts) > 1
        return Holds.CONTEXT if is_window and any(load.bare for load in loads) else Holds.TOKENS

    def slopes(self, holds: Holds) -> dict[Strip, float]:
        """How each column's or row's figures go with a count, between neighbours that have the same name."""
        meanings = self._meanings
        slopes: dict[Strip, float] = {}
        if any(holds in load.counts for load in self.of_row.values()):
            counted = ((row, load.counts[holds]) for row, load in self.of_row.items() if holds in load.counts)
            is_named = all(count.start > row.cells[0].end for row, count in counted if count.start >= row.line.start)
            for strip in meanings.columns:
                slopes |= self._slope(strip, holds, _row_name if is_named else _no_name)
        else:
            for strip in meanings.rows.values():
                slopes |= self._slope(strip, holds, self._column_name)
        return slopes

    def _column_name(self, cell: Cell) -> object:
        label = self._meanings.columns[cell.column].label
        return label.holds is Holds.TTFT, [said.value for said in label.metrics] == ["prefill"]

    def _slope(self, strip: Strip, holds: Holds, name_of: Callable[[Cell], object]) -> dict[Strip, float]:
        series: dict[object, list[tuple[float, float]]] = defaultdict(list)
        for cell in strip.cells[:ENOUGH_FOR_A_SLOPE]:
            count = self._meanings.of(cell).holds in MEASURED and self.count(cell, holds)
            if count and (number := content_of(cell.text).number):
                series[name_of(cell)].append((math.log(max(count.number, 1)), math.log(number)))
        steps = [(x - x0, y - y0) for points in series.values() for (x0, y0), (x, y) in pairwise(points) if x != x0]
        run = sum(abs(step) for step, _ in steps)
        return {strip: sum(rise if step > 0 else -rise for step, rise in steps) / run} if run else {}


def _row_name(cell: Cell) -> object:
    first = cell.row.cells[0]
    return first.text or (first.ditto and first.ditto.text)


def _no_name(_: Cell) -> object:
    return None


def _labelled(strip: Strip) -> Load:
    counts = {count.holds: count for placed in reversed(strip.labels) for count in counts_in(placed)}
    return Load(counts, []) if counts else NO_LOAD


def counts_in(placed: Placed) -> Iterator[Count]:
    for count in (placed.label.size, placed.label.requests):
        if count:
            yield _moved(count, placed.start)


def _moved(count: Count, start: int) -> Count:
    return Count(count.holds, count.number, start + count.start, start + count.end)


def _with(load: Load, count: Count, *, is_bare: bool) -> Load:
    """A column's label outweighs the cell's own words. Of two such columns, the first counts."""
    if any(other.holds is count.holds for other in load.bare):
        return load
    kept = {holds: other for holds, other in load.counts.items() if other.start != count.start}
    return Load(kept | {count.holds: count}, [*load.bare, count] if is_bare else load.bare)


def _counts(cells: Iterable[Cell], holds: Holds) -> Iterator[tuple[Cell, Count]]:
    for cell in cells if holds in COUNTS else ():
        text = cell.text.lower()
        if holds is not Holds.PROMPT and patterns.SEVERAL_COUNTS.match(text):
            continue
        count = count_of(holds, patterns.LEADING_COUNT.match(text))
        if not count and holds in (Holds.DEPTH, Holds.TOKENS) and (empty := patterns.NO_TOKENS.match(text)):
            count = Count(holds, 0, *empty.span())
        if count and (holds is not Holds.CONCURRENCY or 0 < count.number <= MOST_REQUESTS):
            yield cell, _moved(count, cell.start)
