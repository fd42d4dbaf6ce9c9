"""Sets a table that is too wide for its pane in columns. Those that find no room are listed under the number's row."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from benchsift.corpus.post import Post
from benchsift.extract.layout.lines import read_lines
from benchsift.extract.layout.table_reader import read_tables
from benchsift.extract.text.plain import PlainText
from benchsift.review.showing.excerpts import Mark
from benchsift.terminal import counted

Span = tuple[int, int]
Styler = Callable[[int, int], Text]

GUTTER = 2
# A longer cell is wrapped before another column is left out.
WIDEST_UNWRAPPED = 18
WORD = re.compile(r"\w")
CONSOLE = Console()


@dataclass(frozen=True, slots=True)
class SourceRow:
    """Spans count in the post's own text. `cells` has the filled ones, by column."""

    start: int
    end: int
    cells: dict[int, Span]
    is_header: bool

    def column_at(self, offset: int) -> int | None:
        return next((column for column, (start, end) in self.cells.items() if start <= offset < end), None)


@lru_cache(maxsize=8)
def tables_in(post: Post) -> list[list[SourceRow]]:
    plain = PlainText(post.text)
    return [
        [
            SourceRow(
                *plain.source_span(row.line.start, row.line.end),
                {cell.column: plain.source_span(cell.start, cell.end) for cell in row.cells if cell.start < cell.end},
                row.is_header,
            )
            for row in table.rows
        ]
        for table in read_tables(read_lines(plain, titled=post.parent_id is None), plain.text)
        if table.rows
    ]


def with_grids(post: Post, marks: Sequence[Mark], window: Span, width: int, styled: Styler) -> Text:
    """The post's text within the window, with a grid for each table that has a line over `width`."""
    text, (position, end) = Text(), window
    for table in tables_in(post):
        rows = [row for row in table if row.start < end and row.end > position]
        if rows and _is_too_wide(post.text, rows, width):
            above = [row for row in table if row.is_header and row.start < rows[0].start]
            text += styled(position, max(position, rows[0].start))
            text.rstrip()
            grid = _Grid(post.text, [*above, *rows], marks, styled)
            text += Text("\n").join([*[Text()] * bool(text), *grid.lines(rows[0].start, width)])
            position = rows[-1].end
            text.append("" if post.text[position : position + 1] in "\n" else "\n")
    return text + styled(position, max(position, end))


def _is_too_wide(text: str, rows: Sequence[SourceRow], width: int) -> bool:
    """A table whose lines were run together shares its line with the words around it."""
    start, end = text.rfind("\n", 0, rows[0].start) + 1, text.find("\n", rows[-1].end)
    return max(map(len, text[start : end if end >= 0 else None].expandtabs().split("\n"))) > width


class _Grid:
    def __init__(self, text: str, rows: Sequence[SourceRow], marks: Sequence[Mark], styled: Styler) -> None:
        self._text, self._rows, self._styled = text, rows, styled
        self._cells = [{column: _on_one_line(styled(*span)) for column, span in row.cells.items()} for row in rows]
        self._columns = sorted({column for row in rows for column in row.cells})
        # As rows and columns. The number comes first.
        self._marked = [
            (index, column)
            for mark in marks
            for index, row in enumerate(rows)
            if row.start <= mark.start < row.end and (column := row.column_at(mark.start)) is not None
        ]
        self._headings = {
            column: cell
            for row, cells in zip(rows, self._cells, strict=True)
            for column, cell in cells.items()
            if row.is_header
        }

    def lines(self, position: int, width: int) -> Iterator[Text]:
        widths = self._widths(width)
        for index, (row, cells) in enumerate(zip(self._rows, self._cells, strict=True)):
            if WORD.search(self._text, position, row.start):
                yield _on_one_line(self._styled(position, row.start))
            position = max(position, row.end)
            wrapped = (cells.get(column, Text()).wrap(CONSOLE, size, justify="left") for column, size in widths.items())
            for parts in zip_longest(*wrapped):
                padded = (part or Text(" " * size) for part, size in zip(parts, widths.values(), strict=True))
                line = Text(" " * GUTTER, "underline" * row.is_header).join(padded)
                line.rstrip()
                yield line
            if not row.is_header and any(index == marked for marked, _ in self._marked):
                yield from self._listed({column: cell for column, cell in cells.items() if column not in widths})
        if hidden := len(self._columns) - len(widths):
            yield Text(f"{counted(hidden, 'more column')}: w shows the text as written", "dim")

    def _listed(self, cells: dict[int, Text]) -> Iterator[Text]:
        pairs = [Text.assemble(self._headings.get(column, "?"), ": ", cell) for column, cell in cells.items()]
        if pairs:
            yield Text.assemble(("↳ ", "dim"), Text(" · ").join(pairs))

    def _widths(self, width: int) -> dict[int, int]:
        """The number's column is sure of room. Then come those that tell the rows apart, marked ones first."""
        body = [cells for row, cells in zip(self._rows, self._cells, strict=True) if not row.is_header] or self._cells
        marked = [column for _, column in self._marked]

        def rank(column: int) -> tuple[bool, bool, bool]:
            is_constant = len({cells[column].plain for cells in body if column in cells}) < 2
            return column not in marked[:1], is_constant, column not in (*marked, self._columns[0])

        room, widths = width + GUTTER, {}
        for column in sorted(self._columns, key=rank):
            heading = self._headings.get(column, Text()).plain.split()
            need = max([1, *map(len, heading), *(cells[column].cell_len for cells in body if column in cells)])
            if (need := min(need, WIDEST_UNWRAPPED, width)) + GUTTER <= room:
                widths[column], room = need, room - need - GUTTER
        for column in widths:
            more = min(max(cells[column].cell_len for cells in self._cells if column in cells) - widths[column], room)
            widths[column], room = widths[column] + max(more, 0), room - max(more, 0)
        return dict(sorted(widths.items()))


def _on_one_line(text: Text) -> Text:
    text.plain = text.plain.replace("\n", " ").replace("\t", " ")
    return text
