"""The rows that one decision can reach: those of a row's run, its table or its post."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby

from duckdb import DuckDBPyConnection

from benchsift.corpus.post import Post
from benchsift.extract.layout.lines import Line, read_lines
from benchsift.extract.layout.table_reader import read_tables
from benchsift.extract.row import SPEED_METRICS
from benchsift.extract.text.plain import PlainText
from benchsift.warehouse.decisions.anchors import Span
from benchsift.warehouse.decisions.cases import Case, load_cases


class Reach(StrEnum):
    ROW = "row"
    RUN = "run"
    TABLE = "table"
    # On a page of cards, the card: each is another person's post.
    POST = "post"


def cases_within(connection: DuckDBPyConnection, case: Case, reach: Reach) -> list[Case]:
    """The row itself, and then the others in the post's order. Rejected ones are left out."""
    if reach is Reach.ROW:
        return [case]
    row = case.row
    found = connection.execute(
        "SELECT id, start_char, run_id FROM measurements WHERE post_id = ? AND report_id = ? ORDER BY start_char",
        [row.post_id, row.report_id],
    ).fetchall()
    if reach is Reach.RUN:
        found = [each for each in found if each[2] == row.run_id]
    elif reach is Reach.TABLE:
        start, end = table_around(case.posts[0], row.start_char)
        found = [each for each in found if start <= each[1] < end]
    return [case, *load_cases(connection, [row_id for row_id, *_ in found if row_id != row.id])]


def table_around(post: Post, offset: int) -> Span:
    """A number that stands in no table has its paragraph, list or log for one."""
    return next(((start, end) for start, end in _blocks(post) if start <= offset < end), (offset, offset + 1))


def _blocks(post: Post) -> Iterator[Span]:
    plain = PlainText(post.text)
    lines = read_lines(plain, titled=post.parent_id is None)
    tables = read_tables(lines, plain.text)
    table_of = {row.line.index: table for table in tables for row in table.rows}

    def block_of(line: Line) -> object:
        return table_of.get(line.index) or (line.paragraph, line.section)

    for _, block in groupby(lines, block_of):
        own = list(block)
        yield plain.source_span(own[0].start, own[-1].end)


def open_speeds(cases: Sequence[Case]) -> list[Case]:
    """Those that a verdict on many rows is about: no one has decided them, and they are read as results."""
    return [
        each
        for each in cases
        if each.status == "unreviewed" and each.row.metric in SPEED_METRICS and each.row.basis != "estimated"
    ]
