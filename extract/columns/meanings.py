"""Decides once what each column and each row of a table holds, seen beside the others."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from benchsift.extract.columns.captions import Caption
from benchsift.extract.columns.contents import Shape
from benchsift.extract.columns.labels import COUNTS, LENGTHS, RATE, Label, read_label
from benchsift.extract.columns.patterns import CORNER_MARK, HAS_A_RESULT, TRAINING
from benchsift.extract.columns.strips import MEASURED, MOST_BATCHED, NAMES, Strip, StripReader
from benchsift.extract.figure import Warrant
from benchsift.extract.layout.tables import Cell, Row, Table
from benchsift.extract.text.spans import Taken
from benchsift.gazetteers.columns import Holds
from benchsift.normalize.flags import FlagNames

LONGEST_ROW_LABEL = 80
WIDEST_UNLABELLED = 4
ENOUGH_ROWS = 12
FAR_APART = 30
# Under "Batch", smaller numbers count requests, and larger ones tokens.
LEAST_BATCH = 32


class TableMeanings:
    def __init__(self, table: Table, caption: Caption, flags: FlagNames, names: Taken) -> None:
        self.table, self.caption = table, caption
        self.strips = StripReader(caption.measure.label, flags, names)
        self.columns = [self.strips.read(table.headers.get(n, ()), cells) for n, cells in enumerate(_columns(table))]
        self._read_corner()
        self._label_columns = [n for n, column in enumerate(self.columns[:-1]) if _names_its_rows(column, n)]
        open_columns = (n for n, column in enumerate(self.columns) if column.holds in (Holds.UNKNOWN, *MEASURED))
        self._open_columns = set(open_columns).difference(self._label_columns)
        self.rows = {row: self._row(row) for row in table.body}
        _settle_hints(self.columns)
        _settle_hints(list(self.rows.values()))
        self._settle_requests()
        self.is_by_rows = self._is_by_rows()
        self._read_units_in_cells()

    def columns_and_rows(self) -> Iterator[Strip]:
        yield from self.columns
        yield from self.rows.values()

    def has_column(self, holds: Holds) -> bool:
        return any(column.holds is holds for column in self.columns)

    def has(self, holds: Holds) -> bool:
        return any(strip.holds is holds for strip in self.columns_and_rows())

    @property
    def is_of_other_work(self) -> bool:
        """Such as speech or training."""
        body = self.table.body
        is_training = len(body) > 1 and all(any(TRAINING.search(cell.text) for cell in row.cells) for row in body)
        return is_training or self.has(Holds.OTHER_MEDIA)

    def of(self, cell: Cell) -> Strip:
        """The column or the row that says what a cell of the body holds."""
        column, row = self.columns[cell.column], self.rows[cell.row]
        if row.holds is Holds.UNKNOWN or cell.column in self._label_columns:
            return column
        if column.holds is Holds.UNKNOWN:
            return row if self._reaches(row, cell) else column
        if column.holds not in MEASURED:
            return column
        if row.holds in MEASURED:
            is_other_unit = row.label.is_stated and (row.holds, row.unit) != (Holds.SPEED, RATE)
            return row if is_other_unit or (row.label.is_stated and not column.label.is_stated) else column
        if not column.label.is_stated and row.holds not in (*NAMES, *COUNTS) and (row.label.is_plain or row.flag):
            return row
        is_measure = row.holds is Holds.TIME or (row.holds is Holds.CHANGE and row.label.is_plain)
        return row if is_measure and column.holds is Holds.SPEED else column

    def _read_corner(self) -> None:
        """The first header may be the caption, as "Decode t/s" over names is, or name both axes: "Users \\ Depth"."""
        first, *others = self.columns
        if not first.labels:
            return
        corner = self.table.headers[0][0]
        if first.holds in MEASURED and not any(column.holds in MEASURED for column in others):
            is_axis = first.contents.are_settings and len(others) > 1 and all(map(self.strips.are_results, others))
            if is_axis or not first.contents.are(Shape.BARE, Shape.RATE, Shape.TIME):
                placed = first.labels[0]
                metric = placed if placed.label.metrics else self.caption.metric
                self.caption = replace(self.caption, measure=placed, metric=metric)
                self.columns[0] = Strip([], first.cells)
        elif len(axes := CORNER_MARK.split(corner.text)) == 2 and read_label(axes[1]).holds in COUNTS:
            first.holds = read_label(axes[0]).holds

    def _reaches(self, row: Strip, cell: Cell) -> bool:
        if row.holds not in MEASURED:
            return True
        if self.table.header:
            return self.is_by_rows
        # With no header, only the last of a benchmark line's numbers is its speed.
        cells = cell.row.cells
        return len(cells) <= WIDEST_UNLABELLED or cell is cells[-1] or self._label_columns == [0]

    def _row(self, row: Row) -> Strip:
        named = [cell for index in reversed(self._label_columns) if (cell := row.cell(index))]
        heads = [head for cell in named for head in (cell, cell.ditto) if head and _may_label(head)]
        return self.strips.read(heads, [cell for cell in row.cells if cell.column in self._open_columns])

    def _settle_requests(self) -> None:
        is_counted = self.has(Holds.CONCURRENCY)
        for strip in self.columns_and_rows():
            if strip.holds is Holds.REQUESTS:
                numbers = strip.contents.numbers
                is_sweep = len(set(numbers)) > 1 and numbers[0] == 1 and strip.contents.are_whole
                strip.holds = Holds.CONCURRENCY if is_sweep and not is_counted else Holds.REMARK
            elif strip.holds is Holds.BATCH:
                numbers = strip.contents.numbers or [0]
                is_flag = strip.flag and min(numbers) >= LEAST_BATCH and max(numbers) >= MOST_BATCHED
                strip.holds = Holds.CONCURRENCY if not is_flag and not is_counted else Holds.FLAG

    def _is_by_rows(self) -> bool:
        """Whether each row is a measure and each column a run, and not the other way round."""
        is_headed = any(column.holds in MEASURED and column.label.is_stated for column in self.columns)
        if is_headed or not any(row.holds in MEASURED for row in self.rows.values()):
            return False
        if all(row.holds in MEASURED for row in self.rows.values()):
            for column in self.columns:
                if column.holds is Holds.UNKNOWN and len(column.cells) > 2 and column.contents.are_settings:
                    column.holds = Holds.OTHER
        return True

    def _read_units_in_cells(self) -> None:
        strips = list(self.rows.values()) if self.is_by_rows else self.columns[1:]
        for strip in strips:
            if strip.holds is not Holds.CHANGE and strip.holds not in MEASURED and strip.contents.have(Shape.RATE):
                others = (Shape.TIME, Shape.TOKENS, Shape.OTHER_UNIT, Shape.TEXT)
                is_uniform = strip.holds is Holds.UNKNOWN and not any(map(strip.contents.have, others))
                if is_uniform and (self.is_by_rows or not self.has_named_rows):
                    strip.measures(Holds.SPEED, RATE, Warrant.STATED)

    @cached_property
    def has_named_rows(self) -> bool:
        """In "Metric | Value", one speed says nothing of the other rows."""
        named = sum(row.holds not in (Holds.UNKNOWN, *COUNTS) and row.label.is_plain for row in self.rows.values())
        return 3 * named >= len(self.rows)


def _columns(table: Table) -> list[list[Cell]]:
    columns: list[list[Cell]] = [[] for _ in range(max(len(row.cells) for row in table.rows))]
    for row in table.body:
        for cell in row.cells:
            if cell.text:
                columns[cell.column].append(cell)
    return columns


def _may_label(cell: Cell) -> bool:
    return 0 < len(cell.text) <= LONGEST_ROW_LABEL


def _names_its_rows(column: Strip, index: int) -> bool:
    """Whether its cells may say what their rows hold: the first's may, and those of any other that names tests."""
    if column.holds is Holds.TEST:
        return True
    if column.holds in MEASURED or (index and column.holds is not Holds.UNKNOWN) or not column.cells:
        return False
    contents = column.contents
    if contents.are(Shape.BARE, Shape.RATE, Shape.TIME) and 2 * len(contents.cells) > len(column.cells):
        # Among the sizes of prompts, one row may be "tg128".
        return column.holds is Holds.PROMPT and contents.have(Shape.TEXT)
    if not index:
        return True
    runs = sum(_names_a_run(read_label(cell.text)) for cell in column.cells[:ENOUGH_ROWS] if _may_label(cell))
    return 2 * runs > len(column.cells[:ENOUGH_ROWS]) and not HAS_A_RESULT.search(column.cells[0].text)


def _names_a_run(label: Label) -> bool:
    return label.holds in (*MEASURED, Holds.TIME) or label.has_sure_metric or bool(label.size or label.requests)


def _settle_hints(strips: list[Strip]) -> None:
    """Beside speeds that have their unit, whole numbers under "Prompt" or "Output" are lengths."""
    stated = [strip for strip in strips if strip.holds is Holds.SPEED and strip.warrant is Warrant.STATED]
    metrics = {metric for strip in stated for metric in strip.metrics or [""]}
    for strip in strips if stated else ():
        if strip.holds is not Holds.SPEED or strip.warrant is Warrant.STATED:
            continue
        is_named = strip.label.is_plain or strip.label.is_variant
        is_alike = any(strip.contents.are_near(other.contents, FAR_APART) for other in stated)
        if not strip.label.metrics and not (is_named and (is_alike or strip.label.scope)):
            # "Perf per core" is worked out from the speed, and a "Rate" of another size is one of requests.
            strip.holds = Holds.UNKNOWN
        elif strip.contents.are_whole:
            label, is_named_again = strip.label, not metrics.isdisjoint(strip.metrics)
            if label.is_hinted:
                is_length = is_named_again or "" in metrics or label.otherwise in LENGTHS
            else:
                is_length = is_named_again and (label.otherwise in LENGTHS or strip.contents.are_round)
            strip.holds = label.otherwise if is_length else strip.holds
