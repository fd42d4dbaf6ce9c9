"""A table, its rows and their cells."""

from dataclasses import dataclass, field

from benchsift.extract.layout.lines import Line


@dataclass(slots=True, eq=False)
class Cell:
    start: int
    end: int
    text: str
    column: int
    row: "Row"
    # A cell above that holds for this one too: the last filled one, if this is empty, or its group's title.
    ditto: "Cell | None" = None

    @property
    def headers(self) -> "tuple[Cell, ...]":
        """The header cells that stand over it, the lowest first."""
        return () if self.row.is_header else self.row.table.headers.get(self.column, ())

    @property
    def header(self) -> "Cell | None":
        return next(iter(self.headers), None)


@dataclass(slots=True, eq=False)
class Row:
    line: Line
    table: "Table"
    index: int
    cells: list[Cell] = field(default_factory=list)
    is_header: bool = False

    def cell(self, column: int) -> Cell | None:
        return self.cells[column] if column < len(self.cells) else None


@dataclass(slots=True, eq=False)
class Table:
    """`header` is the lowest row of the header, and `headers` has all its cells by the columns that they stand over."""

    style: str
    rows: list[Row] = field(default_factory=list)
    header: Row | None = None
    headers: dict[int, tuple[Cell, ...]] = field(default_factory=dict)
    # False for a list of parts or settings, which speaks for the text around it.
    has_speeds: bool = True

    @property
    def body(self) -> list[Row]:
        return self.rows[self.header.index + 1 :] if self.header else self.rows
