"""Decides once what each column and each row of a table holds, from its label, its cells and the caption."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise

from benchsift.extract.columns.captions import Caption, Placed
from benchsift.extract.columns.contents import Contents, Shape, content_of
from benchsift.extract.columns.labels import COUNTS, LENGTHS, NO_LABEL, RATE, Label, read_label
from benchsift.extract.columns.patterns import CORNER_MARK, HAS_A_RESULT
from benchsift.extract.figure import Warrant
from benchsift.extract.layout.tables import Cell, Row, Table
from benchsift.extract.text.spans import Taken
from benchsift.gazetteers.columns import Holds
from benchsift.normalize.flags import FlagNames

MEASURED = (Holds.SPEED, Holds.TTFT)
# These head names. Over numbers, they are part of a run's name: "XL model", "CPU", "Cache on".
NAMES = (Holds.MODEL, Holds.DEVICE, Holds.TEST, Holds.VERDICT)
CACHES = (Holds.KV, Holds.KV_K, Holds.KV_V)
LONGEST_ROW_LABEL = 80
# Under "Batch", smaller numbers count requests, and larger ones tokens.
LEAST_BATCH, MOST_BATCHED = 32, 256
LIKE_ITS_NEIGHBOUR = 3
WIDEST_UNLABELLED = 4
LEAST_MILLISECONDS, MOST_SECONDS = 100, 10
MOST_COMPARED = 20
MOST_AT_FIRST = 1


@dataclass(eq=False)
class Strip:
    """A column or a row. `labels` are its header cells, the lowest first, or the cells that name the row."""

    labels: list[Placed] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    # The label that says most.
    label: Label = NO_LABEL
    holds: Holds = Holds.UNKNOWN
    unit: str | None = None
    warrant: Warrant = Warrant.GUESSED
    # Its label, if that names a flag.
    flag: str | None = None

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.cells)

    def measures(self, holds: Holds, unit: str | None, warrant: Warrant) -> None:
        self.holds, self.unit, self.warrant = holds, unit, warrant


NO_STRIP = Strip()


class TableMeanings:
    """`told` are the speeds that the post gives with a unit, and `like` is an earlier table with the same header."""

    def __init__(
        self,
        table: Table,
        caption: Caption,
        flags: FlagNames,
        names: Taken,
        told: Collection[float],
        like: "TableMeanings | None",
    ) -> None:
        self.table, self.caption, self._flags, self._names = table, caption, flags, names
        self._flag_of = cache(flags.column)
        self.columns = [self._strip(list(table.headers.get(n, ())), cells) for n, cells in enumerate(_columns(table))]
        self._read_corner()
        self._label_columns = list(self._naming_columns())
        open_columns = (n for n, column in enumerate(self.columns) if column.holds in (Holds.UNKNOWN, *MEASURED))
        self._open_columns = set(open_columns).difference(self._label_columns)
        self.rows = {row: self._row(row) for row in table.body}
        self._settle_hints(self.columns)
        self._settle_hints(list(self.rows.values()))
        self._settle_batches()
        self.is_by_rows = self._is_by_rows()
        self._read_units_in_cells()
        if self.is_by_rows:
            self._follow_neighbours(list(self.rows.values()))
        else:
            self._guess_columns(told, like)
        strips = (*self.columns, *self.rows.values())
        self.is_of_other_media = any(strip.holds is Holds.OTHER_MEDIA for strip in strips)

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
            is_axis = first.contents.are_settings and len(others) > 1 and all(map(self.are_results, others))
            if is_axis or not first.contents.are(Shape.BARE, Shape.RATE, Shape.TIME):
                placed = first.labels[0]
                self.caption = Caption(
                    placed, placed if placed.label.metrics else self.caption.metric, self.caption.titles
                )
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

    def _strip(self, heads: list[Cell], cells: list[Cell]) -> Strip:
        strip = Strip([Placed(read_label(head.text), head.start) for head in heads], cells)
        if not heads:
            return strip
        label = strip.label = max((placed.label for placed in strip.labels), key=_weight)
        strip.measures(label.holds, label.unit, Warrant.STATED if label.is_stated else Warrant.LABELLED)
        if label.is_stated:
            # "TTFT" may stand over "(ms)".
            times = (placed.label.unit for placed in strip.labels if placed.label.holds is Holds.TIME)
            strip.unit = label.unit or next(times, None) or self._unit_of_waits(strip)
            return strip
        strip.flag = heads[0].text if self._flag_of(heads[0].text) else None
        strip.holds = self._settled(strip)
        return strip

    def _unit_of_waits(self, strip: Strip) -> str | None:
        """With no unit, a few and a fraction are seconds, and hundreds are milliseconds."""
        contents, caption = strip.contents, self.caption.measure.label
        if not contents.are(Shape.BARE) or contents.have(Shape.TIME):
            return None
        if caption.holds is Holds.TTFT and caption.unit:
            return caption.unit
        strip.warrant, shortest = Warrant.GUESSED, min(contents.numbers)
        return "ms" if shortest >= LEAST_MILLISECONDS else "s" if shortest < MOST_SECONDS else None

    def _settled(self, strip: Strip) -> Holds:
        """What a label with no unit leaves open, the cells decide."""
        label = strip.label
        if label.holds is Holds.SPEED:
            contents = strip.contents
            if contents.have(Shape.RATE):
                strip.warrant = Warrant.STATED
            elif contents.are(Shape.TIME):
                return Holds.TIME
            elif contents.have(Shape.TOKENS) or (contents.are_round if label.is_hinted else contents.are_lengths):
                return label.otherwise
            elif not contents.are(Shape.BARE):
                return Holds.UNKNOWN
            elif contents.are_ratings and (not label.metrics or min(contents.numbers) == 1):
                return label.holds if self.caption.measure.label.is_stated and not label.metrics else Holds.OTHER
        elif label.holds in NAMES or (label.is_variant and (label.holds in CACHES or strip.flag)):
            is_run = self.are_results(strip) and not strip.contents.are_ratings
            return Holds.UNKNOWN if is_run else Holds.FLAG if strip.flag else label.holds
        elif label.holds in COUNTS and strip.contents.are(Shape.BARE) and not _may_count(strip):
            return Holds.UNKNOWN
        elif strip.flag and label.holds in (Holds.UNKNOWN, Holds.OTHER, Holds.REMARK):
            is_set = any(self._flags.read(strip.flag, cell.text) for cell in strip.cells[:MOST_COMPARED])
            return Holds.FLAG if is_set or not self.are_results(strip) else label.holds
        return label.holds

    def are_results(self, strip: Strip) -> bool:
        """Whether its cells are numbers that may have been measured."""
        contents = strip.contents
        if not contents.are(Shape.BARE, Shape.RATE) or (contents.are_settings and not contents.have(Shape.RATE)):
            return False
        return 2 * sum(self._names.overlaps(cell.start, cell.start + 1) for cell in contents.cells) <= len(
            contents.cells
        )

    def _naming_columns(self) -> Iterator[int]:
        """Those whose cells may say what their rows hold: the first, and any other that names tests."""
        for index, column in enumerate(self.columns[:-1]):
            are_numbers = column.contents.are(Shape.BARE, Shape.RATE, Shape.TIME) and 2 * len(
                column.contents.cells
            ) > len(column.cells)
            has_tests = column.holds is Holds.TEST or (
                column.holds is Holds.PROMPT and column.contents.have(Shape.TEXT)
            )
            if column.holds in MEASURED or (are_numbers and not has_tests):
                continue
            if index == 0 or column.holds is Holds.TEST:
                yield index
            elif column.holds is Holds.UNKNOWN:
                labels = [read_label(cell.text) for cell in column.cells if len(cell.text) <= LONGEST_ROW_LABEL]
                if 2 * sum(map(_names_a_run, labels)) > len(column.cells) and not HAS_A_RESULT.search(
                    column.cells[0].text
                ):
                    yield index

    def _row(self, row: Row) -> Strip:
        named = [cell for index in reversed(self._label_columns) if (cell := row.cell(index))]
        heads = [
            head for cell in named for head in (cell, cell.ditto) if head and 0 < len(head.text) <= LONGEST_ROW_LABEL
        ]
        return self._strip(heads, [cell for cell in row.cells if cell.column in self._open_columns])

    def _settle_hints(self, strips: list[Strip]) -> None:
        """Beside speeds that have their unit, whole numbers under "Prompt" or "Output" are lengths."""
        stated = [strip for strip in strips if strip.holds is Holds.SPEED and strip.warrant is Warrant.STATED]
        metrics = {metric for strip in stated for metric in _metric(strip) or [""]}
        for strip in strips if stated else ():
            if strip.holds is not Holds.SPEED or strip.warrant is Warrant.STATED:
                continue
            if not strip.label.metrics and not strip.label.is_plain and not strip.label.is_variant:
                # "Perf per core" is worked out from the speed.
                strip.holds = Holds.UNKNOWN
            elif strip.contents.are_whole:
                label, is_named_again = strip.label, not metrics.isdisjoint(_metric(strip))
                if label.is_hinted:
                    is_length = is_named_again or "" in metrics or label.otherwise in LENGTHS
                else:
                    is_length = is_named_again and (label.otherwise in LENGTHS or strip.contents.are_round)
                strip.holds = label.otherwise if is_length else strip.holds

    def _settle_batches(self) -> None:
        strips = (*self.columns, *self.rows.values())
        is_counted = any(strip.holds is Holds.CONCURRENCY for strip in strips)
        for strip in strips:
            if strip.holds is Holds.REQUESTS:
                numbers = strip.contents.numbers
                rise = (
                    len(set(numbers)) > 1 and numbers[0] == min(numbers) <= MOST_AT_FIRST and strip.contents.are_whole
                )
                strip.holds = Holds.CONCURRENCY if rise and not is_counted else Holds.REMARK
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
                if is_uniform and (self.is_by_rows or not self._has_named_rows):
                    strip.measures(Holds.SPEED, RATE, Warrant.STATED)

    @cached_property
    def _has_named_rows(self) -> bool:
        """In "Metric | Value", one speed says nothing of the other rows."""
        named = sum(row.holds not in (Holds.UNKNOWN, *COUNTS) and row.label.is_plain for row in self.rows.values())
        return 3 * named >= len(self.rows)

    def _guess_columns(self, told: Collection[float], like: "TableMeanings | None") -> None:
        unknown = [column for column in self.columns[1:] if column.holds is Holds.UNKNOWN]
        measure = self.caption.measure.label
        if measure.holds is Holds.TTFT and not any(column.holds is Holds.TTFT for column in self.columns):
            for column in unknown:
                if column.contents.are(Shape.TIME) or (measure.unit and self.are_results(column)):
                    column.measures(Holds.TTFT, measure.unit, Warrant.CAPTIONED)
            return
        unknown = [column for column in unknown if self.are_results(column)]
        has_speeds = any(column.holds is Holds.SPEED for column in self.columns)
        if not unknown or (not has_speeds and self._has_named_rows):
            return
        if has_speeds:
            self._follow_neighbours(self.columns[1:])
            self._follow_neighbours(self.columns[:0:-1])
        elif measure.holds is Holds.SPEED:
            for column in unknown:
                column.measures(Holds.SPEED, measure.unit, Warrant.CAPTIONED)
        elif measure.holds is Holds.UNKNOWN:
            was_of_speeds = like and any(column.holds is Holds.SPEED for column in like.columns)
            retold = [column for column in unknown if was_of_speeds or _is_retold(column, told)]
            for column in unknown:
                if any(column.contents.are_near(other.contents, LIKE_ITS_NEIGHBOUR) for other in retold):
                    column.measures(Holds.SPEED, RATE, Warrant.GUESSED)

    def _follow_neighbours(self, strips: list[Strip]) -> None:
        """After "t/s", both "With MTP" and "at 32k" hold speeds too, if their numbers are of that size."""
        for known, strip in pairwise(strips):
            if known.holds is Holds.SPEED and strip.holds is Holds.UNKNOWN and self._is_another_run(strip, known):
                strip.measures(Holds.SPEED, known.unit, Warrant.GUESSED)
                strip.labels += [_only_metric(placed) for placed in known.labels if placed.label.metrics][:1]

    def _is_another_run(self, strip: Strip, known: Strip) -> bool:
        label = strip.label
        if label.scope and label.is_plain and known.label.scope:
            return self.are_results(strip)
        if not self.are_results(strip) or not strip.contents.are_near(known.contents, LIKE_ITS_NEIGHBOUR):
            return False
        if (label.is_variant and label.is_plain) or label.size or label.requests or label.is_estimate:
            return True
        have_spreads = all("±" in each.contents.cells[0].text for each in (strip, known))
        is_compared = any(before is strip and after.holds is Holds.CHANGE for before, after in pairwise(self.columns))
        return (
            have_spreads
            or is_compared
            or any(self._names.overlaps(each.start, each.start + 1) for each in strip.labels)
        )


def _columns(table: Table) -> list[list[Cell]]:
    columns: list[list[Cell]] = [[] for _ in range(max(len(row.cells) for row in table.rows))]
    for row in table.body:
        for cell in row.cells:
            if cell.text:
                columns[cell.column].append(cell)
    return columns


def _weight(label: Label) -> tuple[bool, bool, bool, bool]:
    return label.holds is Holds.CHANGE, label.is_stated, label.holds is Holds.TIME, label.holds is not Holds.UNKNOWN


def _may_count(strip: Strip) -> bool:
    contents = strip.contents
    is_too_large = strip.label.holds is Holds.BATCH and max(contents.numbers) > MOST_BATCHED and not contents.are_round
    return contents.are_whole and not is_too_large


def _names_a_run(label: Label) -> bool:
    return label.holds in (*MEASURED, Holds.TIME) or label.has_sure_metric or bool(label.size or label.requests)


def _metric(strip: Strip) -> list[str]:
    return [said.value for said in strip.label.metrics]


def _only_metric(placed: Placed) -> Placed:
    return replace(placed, label=Label(metrics=placed.label.metrics, has_sure_metric=placed.label.has_sure_metric))


def _is_retold(column: Strip, told: Collection[float]) -> bool:
    """One number with decimals is no coincidence, nor are two without."""
    retold = {content for cell in column.cells if (content := content_of(cell.text)).number in told}
    return len(retold) > 1 or any(not content.is_whole and (content.number or 0) > 10 for content in retold)
