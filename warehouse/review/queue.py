"""The rows that wait for review. Plain SQL and plain records, so that the report starts quickly."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from duckdb import DuckDBPyConnection

from benchsift.warehouse.bulk import LISTED, count, json_list
from benchsift.warehouse.query import select

Record = dict[str, Any]

# Rows from here up are in `trusted_speeds` without a review.
DEFAULT_THRESHOLD = 0.8
DOUBT_FIELD = "split_part(doubt, ': ', 1)"
FILES_WITH_TEXT = "SELECT id FROM ingested_files WHERE contains(lower(concat_ws(' ', source, path)), lower(?))"
# Where a proofreading model went against a trusted row, a person should look, however sure the model is.
OVERRULED = "id IN (SELECT id FROM findings WHERE in_force AND overrules)"
WORST_FIRST = f"NOT {OVERRULED}, confidence, post_id, start_char, id"
# A post is read once for all its rows.
POST_BY_POST = "min((NOT overruled, confidence)) OVER (PARTITION BY post_id), post_id, start_char, id"


@dataclass(frozen=True, slots=True)
class Queue:
    """Unreviewed speeds under a threshold, or else the rows with these `ids`, be they trusted or decided.

    `models` and `devices` are canonical names, and None lets all through.
    """

    threshold: float = DEFAULT_THRESHOLD
    models: Sequence[str] | None = None
    devices: Sequence[str] | None = None
    field: str | None = None
    source: str | None = None
    estimated: bool = False
    ids: Sequence[str] | None = None

    def _rows(self) -> tuple[str, list[object]]:
        waiting: dict[str, object] = {
            "status = ?": "unreviewed",
            # A threshold of 1 means every row, the surest too.
            f"(confidence < ? OR {OVERRULED})": self.threshold if self.threshold < 1 else 2,
            f"(basis = 'estimated' AND NOT {OVERRULED}) = ?": self.estimated,
        }
        conditions = (waiting if self.ids is None else {f"id IN {LISTED}": json_list(self.ids)}) | {
            "list_contains(?::VARCHAR[], model)": self.models,
            "list_has_any(?::VARCHAR[], [device.name FOR device IN hardware])": self.devices,
            f"list_contains([{DOUBT_FIELD} FOR doubt IN doubts], ?)": self.field,
            f"post_id IN (SELECT post_id FROM post_copies WHERE file_id IN ({FILES_WITH_TEXT}))": self.source,
        }
        used = {sql: value for sql, value in conditions.items() if value is not None}
        where = " AND ".join(["unit IN ('tok/s', 's')", *used])
        return f"measurements WHERE {where}", list(used.values())

    def size(self, connection: DuckDBPyConnection) -> tuple[int, int]:
        """The numbers of rows and of posts."""
        rows, parameters = self._rows()
        [(row_count, post_count)] = connection.execute(
            f"SELECT count(*), count(DISTINCT post_id) FROM {rows}", parameters
        ).fetchall()
        return row_count, post_count

    def doubts_by_kind(self, connection: DuckDBPyConnection) -> list[tuple[str, int]]:
        rows, parameters = self._rows()
        kinds = f"SELECT unnest(list_distinct([split_part(doubt, ' (', 1) FOR doubt IN doubts])) AS kind FROM {rows}"
        counts = f"SELECT kind, count(*) AS rows FROM ({kinds}) GROUP BY kind ORDER BY rows DESC, kind"
        return connection.execute(counts, parameters).fetchall()

    def post_by_post(self, connection: DuckDBPyConnection) -> dict[str, str]:
        """Each row's post, by the row's id, in the order in which a person or a proofreading model takes them."""
        rows, parameters = self._rows()
        marked = f"SELECT *, {OVERRULED} AS overruled FROM {rows}"
        ids = connection.execute(f"SELECT id, post_id FROM ({marked}) ORDER BY {POST_BY_POST}", parameters)
        return dict(ids.fetchall())

    def page(self, connection: DuckDBPyConnection, skipped: int, limit: int | None) -> list[Record]:
        """The worst first, each with its `evidence`."""
        rows, parameters = self._rows()
        query = f"FROM {rows} ORDER BY {WORST_FIRST} LIMIT ? OFFSET ?"
        page = select(connection, query, [*parameters, limit, skipped]).records()
        quotes: dict[str, list[Record]] = {row["id"]: row.setdefault("evidence", []) for row in page}
        for quote in select(
            connection, f"FROM evidence WHERE measurement_id IN {LISTED}", [json_list(quotes)]
        ).records():
            quotes[quote["measurement_id"]].append(quote)
        return page


def quoted_posts(connection: DuckDBPyConnection, page: Sequence[Record]) -> dict[str, Record]:
    ids = {each["post_id"] for row in page for each in (row, *row["evidence"])}
    posts = select(connection, f"SELECT id, author, url, text FROM posts WHERE id IN {LISTED}", [json_list(ids)])
    return {post["id"]: post for post in posts.records()}


def names_in_rows(connection: DuckDBPyConnection, column: str) -> list[str]:
    """The models, or the devices in `hardware`, that any row has."""
    name = "unnest(hardware).name" if column == "hardware" else column
    names = connection.execute(f"SELECT DISTINCT name FROM (SELECT {name} AS name FROM measurements)").fetchall()
    return [name for (name,) in names if name]


def unread_count(connection: DuckDBPyConnection) -> int:
    """The posts that may hold a speed and that no ingest has read, as when one was cut short."""
    return count(connection, "posts ANTI JOIN readings ON post_id = id WHERE may_hold_speed")


def state_count(connection: DuckDBPyConnection, state: Literal["stale", "waiting"]) -> int:
    return count(connection, f"decision_effects WHERE state = '{state}'")


def stale_decisions(connection: DuckDBPyConnection) -> set[str]:
    stale = connection.execute("SELECT decision_id FROM decision_effects WHERE state = 'stale'")
    return {decision_id for (decision_id,) in stale.fetchall()}
