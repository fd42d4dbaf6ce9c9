"""The names in the posts that no gazetteer has, or has only once a typo is mended."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from benchsift.review.deciding.typed import ValueReader
from benchsift.review.showing.printing import Printer

COLUMNS = ("kind", "name", "match", "posts", "rows", "nearest", "example", "post_id")
EXAMPLE_MARGIN = 30
# A mended name is listed as it was written, since that is the spelling that an alias would teach.
QUERY = f"""
    WITH found AS (
        SELECT *, if(known, lower(text), value) AS spelling FROM mentions
        WHERE (NOT known OR fuzzy) AND list_contains($kinds, kind)
    ),
    used AS (
        SELECT kind, spelling, count(DISTINCT measurement_id) AS rows
        FROM found JOIN evidence USING (post_id, start_char) SEMI JOIN measurements ON id = measurement_id
        GROUP BY ALL
    ),
    counted AS (
        SELECT kind, spelling, count(DISTINCT post_id) AS posts, arg_min(found, (post_id, start_char)) AS first
        FROM found GROUP BY ALL
    )
    SELECT
        kind, first.known, first.text, first.value, counted.posts, coalesce(rows, 0) AS rows, first.post_id,
        text_before(posts.text, first.start_char, {EXAMPLE_MARGIN}),
        substr(posts.text, first.end_char + 1, {EXAMPLE_MARGIN})
    FROM counted LEFT JOIN used USING (kind, spelling) JOIN posts ON posts.id = first.post_id
    ORDER BY counted.posts DESC, rows DESC, kind, spelling
"""


def unknown_names(connection: DuckDBPyConnection, kinds: Sequence[str]) -> list[tuple[Any, ...]]:
    """The most frequent first."""
    return connection.execute(QUERY, {"kinds": list(kinds)}).fetchall()


def with_nearest(found: Sequence[tuple[Any, ...]], reader: ValueReader) -> Iterator[tuple[Any, ...]]:
    """The values of `COLUMNS`."""
    for kind, is_mended, text, value, posts, rows, post_id, before, after in found:
        nearest = value if is_mended else next(iter(reader.nearest(kind, value)), None)
        name, match = (text, "fuzzy") if is_mended else (value, "unknown")
        yield kind, name, match, posts, rows, nearest, _example(before, text, after), post_id


def _example(before: str, name: str, after: str) -> str:
    """Without the words that the margin may have cut in two."""
    before = re.sub(r"^\S*\s", "", before) if len(before) == EXAMPLE_MARGIN else before
    after = re.sub(r"\s\S*$", "", after) if len(after) == EXAMPLE_MARGIN else after
    return " ".join(f"{before}{name}{after}".split())


def print_names(printer: Printer, names: Iterable[tuple[Any, ...]]) -> None:
    """Two lines for each, as a table with the examples would not fit a terminal."""
    for kind, name, match, posts, rows, nearest, example, _ in names:
        meaning = f"read as {nearest}" if match == "fuzzy" else f"unknown; nearest: {nearest}" if nearest else "unknown"
        printer.line(f"{kind} {name}  ({meaning})", bold=True)
        printer.line(f"posts: {posts:,}, rows: {rows:,}  …{example}…", "    ", "")
