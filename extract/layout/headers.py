"""Says which rows of a table are its header, what each header cell stands over, and which cells repeat others."""

from itertools import pairwise, takewhile

import regex

from benchsift.extract.layout.tables import Cell, Row, Table
from benchsift.extract.text.cell_shapes import SPEED, SPEED_HEAD, VALUE

NUMERIC = regex.compile(VALUE)
ROUND_COUNT = regex.compile(r"\d+ ?[kK]?")
UNIT_ALONE = regex.compile(r"(?i)[(\[]?(?:[a-z]+/s\w*|tps|m?s|[gm]i?b|%)[)\]]?")
DITTO_MARKS = frozenset({'"', "''", "〃", "↑", "^", "same", "ditto", "same as above", "↳"})


def header_height(rows: list[Row], ruled: int) -> int:
    """How many rows the header has, where `ruled` of them stand above a rule."""
    if len(rows) < 2:
        return ruled
    first = rows[0]
    if any(SPEED.fullmatch(cell.text) for cell in first.cells) and any(SPEED.fullmatch(c.text) for c in rows[1].cells):
        # Markdown makes a header of any first row.
        return 0
    if "±" in first.cells[-1].text and _numbers(first):
        return 0
    is_scale = len(first.cells) > 2 and all(ROUND_COUNT.fullmatch(cell.text) for cell in first.cells[1:])
    is_scale = is_scale and not NUMERIC.fullmatch(first.cells[0].text) and _rises(first.cells[1:])
    if ruled != 1 and _numbers(first) and not is_scale:
        return 0
    return 2 if len(rows) > 2 and _is_second_line(first, rows[1], rows[2], is_above_rule=ruled == 2) else 1


def _numbers(row: Row) -> int:
    return sum(NUMERIC.fullmatch(cell.text) is not None for cell in row.cells)


def _rises(cells: list[Cell]) -> bool:
    counts = [int(cell.text[:9].rstrip("kK ")) * (1000 if cell.text[-1] in "kK" else 1) for cell in cells]
    return counts == sorted(set(counts)) and (len(counts) > 2 or cells[-1].text[-1] in "kK")


def _is_second_line(first: Row, second: Row, below: Row, *, is_above_rule: bool) -> bool:
    filled = [cell.text for cell in second.cells[1:] if cell.text]
    if not filled or not _numbers(below) or any(NUMERIC.fullmatch(text) and text[-1] not in "kK" for text in filled):
        return False
    spans = len(first.cells) < len(second.cells) - 1 or not all(cell.text for cell in first.cells[1:])
    are_headings = all(SPEED_HEAD.search(text) or UNIT_ALONE.fullmatch(text) for text in filled)
    return is_above_rule or spans or are_headings or not second.cells[0].text


def is_later_header(rows: list[Row]) -> bool:
    """Whether the second of three rows names the speeds that stand above and below it as numbers."""
    if len(rows) < 3 or not any(cell.text[:1].isalpha() for cell in rows[1].cells[-1:]) or _numbers(rows[1]):
        return False
    return any(
        SPEED_HEAD.search(head.text) and NUMERIC.fullmatch(above.text) and NUMERIC.fullmatch(below.text)
        for above, head, below in zip(*(row.cells[1:] for row in rows), strict=False)
    )


def set_header(table: Table, below: list[Row]) -> None:
    """Makes the rows that the table has so far its header."""
    *uppers, lowest = table.rows
    table.header = lowest
    if below and all(len(row.cells) == len(lowest.cells) + 1 for row in below) and not _opens_with_pipe(lowest):
        _add_corner(lowest)
    over: dict[int, list[Cell]] = {cell.column: [cell] for cell in lowest.cells}
    for upper in uppers:
        for column, cell in _spanned(upper, lowest).items():
            over[column].append(cell)
    table.headers = {column: tuple(filter(_has_text, cells)) or (cells[0],) for column, cells in over.items()}
    for row in table.rows:
        row.is_header = True


def _has_text(cell: Cell) -> bool:
    return bool(cell.text)


def _opens_with_pipe(row: Row) -> bool:
    return row.table.style == "pipes" and row.cells[0].start > row.line.start


def _add_corner(header: Row) -> None:
    """A header whose empty first cell was lost in pasting stands one column too far left."""
    for cell in header.cells:
        cell.column += 1
    header.cells.insert(0, Cell(header.line.start - 1, header.line.start - 1, "", 0, header))


def _spanned(upper: Row, lower: Row) -> dict[int, Cell]:
    """The cell of a header's upper line over each column. It reaches on over the empty cells after it."""
    width = len(lower.cells)
    if len(upper.cells) >= width:
        spanned, last = {}, upper.cells[0]
        for cell, under in zip(upper.cells, lower.cells, strict=False):
            last = cell if cell.text or not under.text or not last.column else last
            spanned[cell.column] = last
        return spanned
    # With fewer cells than columns, the last ones share those whose headings repeat.
    texts = [cell.text for cell in lower.cells]
    starts = [column for column, text in enumerate(texts) if text and texts.count(text) > 1]
    starts = [column for column in starts if texts[column] == texts[starts[0]]]
    groups = [cell for cell in upper.cells if cell.text][-len(starts) :] if starts else []
    ends = [*starts[1:], width]
    return {column: cell for cell, *span in zip(groups, starts, ends, strict=False) for column in range(*span)}


def mark_dittos(table: Table) -> None:
    """Only the empty cells that open a row repeat: further right, an empty cell is a missing result."""
    filled: dict[int, Cell] = {}
    body = table.body
    is_grouped = len(body) > 2 and len(body[1].cells) > 1 and _is_title(body[0]) and _are_groups(body)
    title = None
    for row in body:
        if is_grouped and _is_title(row):
            title = row.cells[0]
        elif row.cells[0].text:
            row.cells[0].ditto = title
        opening = len(list(takewhile(lambda cell: not cell.text, row.cells)))
        for cell in row.cells:
            if cell.column < opening or (len(cell.text) < 14 and cell.text.lower() in DITTO_MARKS):
                cell.ditto = filled.get(cell.column)
            elif cell.text:
                filled[cell.column] = cell


def _is_title(row: Row) -> bool:
    return bool(row.cells[0].text) and not any(cell.text for cell in row.cells[1:])


def _are_groups(body: list[Row]) -> bool:
    """A run that failed has an empty row too, but titles are several, and each has rows under it."""
    titles = [row.index for row in body if _is_title(row)]
    return len(titles) > 1 and all(below - above > 1 for above, below in pairwise([*titles, body[-1].index + 1]))
