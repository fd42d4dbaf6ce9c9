"""Finds Markdown, tab-separated and space-aligned tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

import regex

from benchsift.extract.layout.lines import Line

SEPARATORS = {"pipes": regex.compile(r"\|"), "tabs": regex.compile(r"\t"), "spaces": regex.compile(r" {2,}")}
RULE_ROW = regex.compile(r"[-:|+= \t─-╿]++")
NUMERIC_CELL = regex.compile(r"[~≈<>]? ?\d[\d.,]*+(?: ?± ?[\d.]++| ?(?:t|tok|tokens)/s\w*+)?")
WIDEST = 64


@dataclass(slots=True, eq=False)
class Cell:
    start: int
    end: int
    text: str
    column: int
    row: "Row"
    # For an empty cell, the last filled one above it, which it repeats.
    ditto: "Cell | None" = None

    @property
    def header(self) -> "Cell | None":
        header = self.row.table.header
        return header.cell(self.column) if header and header is not self.row else None


@dataclass(slots=True, eq=False)
class Row:
    line: Line
    table: "Table"
    index: int
    cells: list[Cell] = field(default_factory=list)

    def cell(self, column: int) -> Cell | None:
        return self.cells[column] if column < len(self.cells) else None


@dataclass(slots=True, eq=False)
class Table:
    style: str
    rows: list[Row] = field(default_factory=list)
    header: Row | None = None

    @property
    def body(self) -> list[Row]:
        return self.rows[1:] if self.header else self.rows


def read_tables(lines: list[Line], text: str) -> list[Table]:
    tables: list[Table] = []
    for style, run, ruled in _runs(lines, text):
        table = Table(style)
        for line in run:
            row = Row(line, table, len(table.rows))
            row.cells = [
                Cell(start, end, text[start:end], column, row)
                for column, (start, end) in enumerate(_cell_spans(line, style, text))
            ]
            table.rows.append(row)
        if not ruled and not _is_table(table):
            continue
        if ruled or _looks_like_header(table.rows[0]):
            table.header = table.rows[0]
            _add_corner(table.rows)
        elif tables and (earlier := tables[-1]).header and len(earlier.header.cells) == len(table.rows[0].cells):
            # A remark in the middle of a table does not end it.
            for row in table.rows:
                row.table, row.index = earlier, len(earlier.rows)
                earlier.rows.append(row)
                row.line.kind = "table"
            continue
        for row in table.rows:
            row.line.kind = "table"
        tables.append(table)
    for table in tables:
        _mark_dittos(table)
    return tables


def _mark_dittos(table: Table) -> None:
    """Only the empty cells that open a row repeat: further right, an empty cell is a missing result."""
    for above, row in pairwise(table.body):
        for cell, upper in zip(takewhile(lambda cell: not cell.text, row.cells), above.cells, strict=False):
            cell.ditto = upper.ditto or upper


def _runs(lines: list[Line], text: str) -> Iterator[tuple[str, list[Line], bool]]:
    """Neighbouring lines with one kind of separator, and whether a rule of dashes follows the first."""
    run: list[Line] = []
    style, ruled = "", False
    contents = [text[line.start : line.end] for line in lines]
    for line, (content, below) in zip(lines, pairwise([*contents, ""]), strict=True):
        if RULE_ROW.fullmatch(content):
            if len(run) > 1 and style == "pipes" and "|" in content:
                yield style, run[:-1], ruled
                run = run[-1:]
            ruled = ruled or len(run) == 1
            continue
        # A rule of dashes and pipes makes a table even of lines with no spaces or outer pipes: "a|b".
        heads = "|" in below and "-" in below and RULE_ROW.fullmatch(below)
        follows = ruled and style == "pipes" and line.paragraph == run[-1].paragraph
        line_style = "pipes" if "|" in content and (heads or follows) else _style_of(line, content)
        apart = bool(run) and style != "pipes" and line.paragraph != run[-1].paragraph and not ruled
        if line_style != style or apart:
            if run:
                yield style, run, ruled
            run, style, ruled = [], line_style, False
        if line_style:
            run.append(line)
    if run:
        yield style, run, ruled


def _style_of(line: Line, content: str) -> str:
    if line.kind == "heading":
        return ""
    if "|" in content and (content[0] == "|" or (line.kind not in ("command", "log", "title") and " | " in content)):
        return "pipes"
    if line.kind in ("command", "log"):
        return ""
    if "\t" in content:
        return "tabs"
    # Outside code, two spaces are only a typist's habit.
    return "spaces" if line.kind != "pair" and ("  " if line.code else "   ") in content else ""


def _cell_spans(line: Line, style: str, text: str) -> Iterator[tuple[int, int]]:
    start, end = line.start, line.end
    if style == "pipes":
        start += text[start] == "|"
        end -= text[end - 1] == "|" and end > start
    elif style == "tabs" and not line.code and text[start - 1 : start] == "\t":
        yield start, start
    cuts = [match.span() for match in SEPARATORS[style].finditer(text, start, end)][: WIDEST - 1]
    for stop, next_start in [*cuts, (end, end)]:
        content = text[start:stop]
        first = start + len(content) - len(content.lstrip())
        yield first, first + len(content.strip())
        start = next_start


def _is_table(table: Table) -> bool:
    widths = [len(row.cells) for row in table.rows]
    if len(widths) == 1:
        return widths[0] >= 5 and table.style != "spaces"
    return min(widths) >= 2 and (table.style != "spaces" or len(set(widths[1:])) == 1)


def _looks_like_header(row: Row) -> bool:
    numeric = [NUMERIC_CELL.fullmatch(cell.text) is not None for cell in row.cells]
    counts = all(cell.text.isdigit() for cell in row.cells[1:]) and len(row.cells) > 3
    return (
        len(row.table.rows) > 1 and "±" not in row.cells[-1].text and (not any(numeric) or (counts and not numeric[0]))
    )


def _add_corner(rows: list[Row]) -> None:
    """A header whose empty first cell was lost in pasting stands one column too far left."""
    header = rows[0]
    if (
        len(rows) > 1
        and header.table.style != "pipes"
        and all(len(row.cells) == len(header.cells) + 1 for row in rows[1:])
    ):
        for cell in header.cells:
            cell.column += 1
        header.cells.insert(0, Cell(header.line.start - 1, header.line.start - 1, "", 0, header))
