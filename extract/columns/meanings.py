"""What each column and each row of a table holds, from its label and its cells."""

import regex

from benchsift.extract.columns.headers import Meaning, meaning_of
from benchsift.extract.layout.tables import Cell, Row, Table
from benchsift.extract.mentions.index import MentionIndex

ROUND_COUNT = regex.compile(r"~?(?:(?P<whole>\d{1,7})|\d+ ?[kK])")


class TableMeanings:
    """What each column and each row of one table holds."""

    def __init__(self, table: Table, mentions: MentionIndex) -> None:
        self.table = table
        self._columns = {
            cell.column: _settled(meaning_of(cell, mentions), [row.cell(cell.column) for row in table.body])
            for cell in (table.header.cells if table.header else ())
        }
        self._rows = {row: _row_meaning(row, mentions) for row in table.rows}
        self._has_speed_column = any(meaning.role == "speed" and meaning.sure for meaning in self._columns.values())
        self.has_speeds = any(m.role in ("speed", "ttft") for m in (*self._columns.values(), *self._rows.values()))

    def column(self, cell: Cell) -> Meaning:
        return self._columns.get(cell.column, Meaning()) if cell.header else Meaning()

    def row(self, cell: Cell) -> Meaning:
        return self._rows[cell.row] if cell.column else Meaning()

    def has_column(self, role: str) -> bool:
        return any(meaning.role == role for meaning in self._columns.values())

    def of(self, cell: Cell) -> Meaning:
        column, row = self.column(cell), self.row(cell)
        if cell.row is self.table.header and row.role in ("speed", "ttft"):
            return Meaning()
        if row.sure and column.role == "speed" and (row.unit != "token / s" or not column.sure):
            return row
        if column.role or (row.role == "speed" and self._has_speed_column):
            return column
        # With no header, only the last of a benchmark line's numbers is its speed.
        is_setting = not self.table.header and len(cell.row.cells) > 4 and cell is not cell.row.cells[-1]
        return column if is_setting and not self._is_first_labelled(cell.row) else row

    def _is_first_labelled(self, row: Row) -> bool:
        return all(not cell.text[:1].isalpha() for cell in row.cells[1:])


def _row_meaning(row: Row, mentions: MentionIndex) -> Meaning:
    labels = [meaning_of(cell, mentions) for cell in row.cells[:-1] if cell.text[:1].isalpha()]
    sure = next((meaning for meaning in labels if meaning.sure), None)
    first = labels[0] if labels and row.cells[0].text[:1].isalpha() else Meaning()
    return sure or _settled(first, list(row.cells[1:]))


def _settled(meaning: Meaning, cells: list[Cell | None]) -> Meaning:
    """Under "PP" or "Output", nothing but round counts means lengths, not speeds."""
    if meaning.role != "speed" or meaning.sure:
        return meaning
    texts = [cell.text for cell in cells if cell and any(char.isdigit() for char in cell.text)]
    if texts and all(map(_is_round_count, texts)):
        return Meaning(meaning.otherwise)
    return meaning


def _is_round_count(text: str) -> bool:
    count = ROUND_COUNT.fullmatch(text.replace(",", ""))
    return "tokens" in text.split() or bool(
        count and (not count["whole"] or int(count["whole"]) % 32 == 0 or int(count["whole"]) % 500 == 0)
    )
