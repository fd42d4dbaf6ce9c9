"""Finds a text's tables: with pipes, drawn, with tabs, as CSV, aligned by spaces, squeezed, or as lists."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from benchsift.extract.layout import cuts
from benchsift.extract.layout.cuts import Span
from benchsift.extract.layout.headers import header_height, is_later_header, mark_dittos, set_header
from benchsift.extract.layout.lines import RULE_ROW, Line
from benchsift.extract.layout.lists import list_tables
from benchsift.extract.layout.tables import Cell, Row, Table

LEAST_CELLS_ALONE = 5


@dataclass(slots=True)
class _Run:
    """Neighbouring lines with one kind of separator. `ruled` counts those above the first rule of dashes."""

    style: str
    lines: list[Line] = field(default_factory=list)
    ruled: int = 0
    # How many its first line has.
    separators: int = 0


def read_tables(lines: list[Line], text: str) -> list[Table]:
    contents = [text[line.start : line.end] for line in lines]
    tables: list[Table] = []
    for run in _runs(lines, contents):
        table = _table(run.style, run.lines, cuts.cut(run.lines, run.style, text), text)
        if run.ruled or _is_table(table):
            _add(tables, table, run.ruled)
    tables += _squeezed(lines, contents, text)
    for items, spans in list(list_tables(lines, text)):
        tables.append(_table("list", items, spans, text))
        for item in items:
            item.kind = "table"
    tables.sort(key=lambda table: table.rows[0].line.index)
    for table in tables:
        mark_dittos(table)
    return tables


def _table(style: str, lines: list[Line], spans: list[list[Span]], text: str) -> Table:
    table = Table(style)
    for line, cells in zip(lines, spans, strict=True):
        row = Row(line, table, len(table.rows))
        row.cells = [Cell(start, end, text[start:end], column, row) for column, (start, end) in enumerate(cells)]
        table.rows.append(row)
    return table


def _is_table(table: Table) -> bool:
    widths = [len(row.cells) for row in table.rows]
    if len(widths) == 1:
        return widths[0] >= LEAST_CELLS_ALONE and table.style != "spaces"
    return len(set(widths[1:])) == 1 and min(widths) >= 2 if table.style == "spaces" else sorted(widths)[-2] >= 2


def _add(tables: list[Table], found: Table, ruled: int) -> None:
    """Rows with no header go on with the table above: a remark does not end it. A header among rows opens a new one."""
    rows, found.rows = found.rows, []
    height = header_height(rows, ruled)
    goes_on = not height and tables and _is_like(rows[0], tables[-1])
    if not goes_on:
        tables.append(found)
    for index, row in enumerate(rows):
        is_later = index > height and is_later_header(rows[index - 1 : index + 2])
        if is_later:
            tables.append(Table(found.style))
        table = tables[-1]
        row.table, row.index, row.line.kind = table, len(table.rows), "table"
        table.rows.append(row)
        if is_later or index == height - 1:
            set_header(table, below=rows[index + 1 : index + 4])


def _is_like(row: Row, table: Table) -> bool:
    """As wide as its header, and with or without an opening pipe as its last row is."""
    have_pipes = {each.cells[0].start > each.line.start for each in (row, table.rows[-1])}
    return len(table.headers) == len(row.cells) and len(have_pipes) == 1


def _runs(lines: list[Line], contents: list[str]) -> Iterator[_Run]:
    run = _Run("")
    for line, content, below in zip(lines, contents, [*contents[1:], ""], strict=False):
        if RULE_ROW.fullmatch(content):
            if run.style == "pipes" and "|" in content and "-" in content and (run.ruled or len(run.lines) > 2):
                # A second rule in Markdown stands under the header of a second table, unless that was left out.
                header = run.lines[-1:] if run.lines and "±" not in contents[run.lines[-1].index] else []
                above = run.lines[: len(run.lines) - len(header)]
                yield from [_Run("pipes", above, run.ruled)] if above else ()
                run = _Run("pipes", header, len(header))
            elif not run.ruled and len(run.lines) <= 2 and content.strip("| "):
                run.ruled = len(run.lines)
            continue
        style = _style_within(run, line, content, below)
        is_apart = run.lines and style != "pipes" and line.paragraph != run.lines[-1].paragraph and not run.ruled
        if style != run.style or (is_apart and not _is_only_ruled_off(run, line)):
            yield from [run] if run.lines else ()
            run = _Run(style, separators=len(cuts.SEPARATORS[style].findall(content)) if style else 0)
        if style:
            run.lines.append(line)
    yield from [run] if run.lines else ()


def _is_only_ruled_off(run: _Run, line: Line) -> bool:
    """A ruler under a header, or between groups of rows in a block, counts as a paragraph's end but ends no table."""
    is_spaced_out = line.code or run.style == "tabs" or run.style in cuts.DELIMITERS
    return line.paragraph == run.lines[-1].paragraph + 1 and (len(run.lines) == 1 or is_spaced_out)


def _style_within(run: _Run, line: Line, content: str, below: str) -> str:
    is_next = bool(run.lines) and line.paragraph == run.lines[-1].paragraph
    # A rule of dashes and pipes makes a table even of lines with no spaces or outer pipes: "a|b".
    if "|" in content and (
        (run.style == "pipes" and ((run.ruled and is_next) or content.count("|") > 2))
        or ("|" in below and "-" in below and RULE_ROW.fullmatch(below))
        or (content.count("|") == below.count("|") > 1 and line.kind not in ("command", "log", "title"))
    ):
        return "pipes"
    # A row may look like a command, or like a key and its value.
    if is_next and (
        (run.style == "tabs" and "\t" in content)
        or (run.style == "spaces" and content.count("  ") > 1 and line.kind != "log")
    ):
        return run.style
    if run.style in cuts.DELIMITERS:
        separator = cuts.SEPARATORS[run.style]
        count = len(separator.findall(content))
        if count == run.separators or (count and is_next and run.style in ("commas", "semicolons")):
            return run.style
    return cuts.style_of(line, content) or cuts.delimiter_of(content, below)


def _squeezed(lines: list[Line], contents: list[str], text: str) -> Iterator[Table]:
    """A header that names a speed, over lines that end in values."""
    for header, above, content, below in zip(lines[:-2], ["", *contents], contents, contents[1:], strict=False):
        if header.kind in ("table", "title", "command", "log") or not cuts.heads_squeezed(above, content, below):
            continue
        if cuts.closing_values(header, text):
            continue
        body = _closed_by_values((lines[index] for index in range(header.index + 1, len(lines))), text)
        if len(body) > 1 and (spans := cuts.cut_squeezed(header, body, text, above)):
            found: list[Table] = []
            _add(found, _table("squeezed", [header, *(line for line, _ in body)], spans, text), 1)
            yield from found


def _closed_by_values(lines: Iterator[Line], text: str) -> list[tuple[Line, list[Span]]]:
    """The first lines, as far as they end in about as many values."""
    rows = ((line, cuts.closing_values(line, text)) for line in lines)
    body = list(takewhile(lambda row: row[1] and row[0].kind not in ("table", "log", "heading"), rows))
    widest = max((len(values) for _, values in body[:2]), default=0)
    return list(takewhile(lambda row: len(row[1]) >= widest - 1, body))
