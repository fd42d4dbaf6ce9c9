"""The rows that wait for review. Plain SQL and plain records, so that the report starts quickly."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from duckdb import DuckDBPyConnection

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.warehouse.answers.selection import Record, Selection
from benchsift.warehouse.bulk import LISTED, count, json_list
from benchsift.warehouse.query import select

DOUBT_FIELD = "split_part(doubt, ': ', 1)"
FILES_WITH_TEXT = "SELECT id FROM ingested_files WHERE contains(lower(concat_ws(' ', source, path)), lower(?))"
# Where a proofreading model went against a trusted row, a person should look, however sure the model is.
OVERRULED = "id IN (SELECT id FROM findings WHERE in_force AND overrules)"
# Numbers that stand no further apart than this, in characters, are taken to be of one table.
TABLE_GAP = 150
# The work of opening a post, and of holding one row against it, in decisions.
OPENING, CHECKING = 0.5, 1
# Of the rows `queued`. A table takes one decision if all its setups are right, and else one for each row.
IN_ORDER = f"""
    spaced AS (
        SELECT *, start_char - lag(start_char) OVER (PARTITION BY part ORDER BY start_char) > {TABLE_GAP} AS is_first
        FROM queued
    ),
    tabled AS (SELECT *, count(*) FILTER (is_first) OVER (PARTITION BY part ORDER BY start_char) AS tab FROM spaced),
    shared AS (
        SELECT *, confidence ** (1 / count(*) OVER (PARTITION BY part, tab, model, hardware, quant)) AS share
        FROM tabled
    ),
    costed AS (
        SELECT *, 1 - product(share) OVER own * (1 - 1 / count(*) OVER own) AS decisions
        FROM shared WINDOW own AS (PARTITION BY part, tab)
    )
    SELECT id, post_id, report_id, effect, why, disagrees_with, doubts
    FROM costed
    ORDER BY
        NOT overruled,
        round(
            sum(effect) OVER (PARTITION BY part) / ({OPENING} + sum({CHECKING} + decisions) OVER (PARTITION BY part)), 6
        ) DESC,
        min(confidence) OVER (PARTITION BY part), report_id, start_char, id
"""
ODDS = {"peers": "like runs", "estimate": "the estimate", "hardware": "the hardware's limits"}


class Entry(NamedTuple):
    """The comments on the view `review_effects` explain the fields."""

    id: str
    post_id: str
    report_id: str
    effect: float
    why: str
    disagrees_with: str | None
    doubts: list[str]


@dataclass(frozen=True, slots=True)
class Queue:
    """Unreviewed speeds that are under a threshold or at odds with the answers; or else all those with these `ids`.

    `models` and `devices` are canonical names, and None lets all through.
    """

    threshold: float = TRUSTED_CONFIDENCE
    models: Sequence[str] | None = None
    devices: Sequence[str] | None = None
    field: str | None = None
    source: str | None = None
    estimated: bool = False
    reports: Sequence[str] | None = None
    ids: Sequence[str] | None = None

    def entries(self, connection: DuckDBPyConnection) -> list[Entry]:
        """Report by report, those first that do most to the answers for the work that they take."""
        wanted, waiting = self._wanted(), self._waiting()
        found = connection.execute(
            f"""
            WITH wanted AS (SELECT *, {OVERRULED} AS overruled FROM measurements WHERE {_all_of(wanted)}),
            kin AS (FROM measurements AS own SEMI JOIN wanted ON own.model IS NOT DISTINCT FROM wanted.model),
            queued AS (
                SELECT
                    * REPLACE (if(overruled, 'a proofreading model overrules a trusted row', why) AS why),
                    hash(report_id, overruled) AS part
                FROM wanted JOIN effects_of('kin') USING (id, post_id, report_id)
                WHERE {_all_of(waiting)}
            ),
            {IN_ORDER}
            """,
            [*wanted.values(), *waiting.values()],
        )
        return list(map(Entry._make, found.fetchall()))

    def _wanted(self) -> dict[str, object]:
        conditions: dict[str, object] = {
            f"id IN {LISTED}": None if self.ids is None else json_list(self.ids),
            f"report_id IN {LISTED}": None if self.reports is None else json_list(self.reports),
            "list_contains(?::VARCHAR[], model)": self.models,
            "list_has_any(?::VARCHAR[], [device.name FOR device IN hardware])": self.devices,
            f"list_contains([{DOUBT_FIELD} FOR doubt IN doubts], ?)": self.field,
            f"post_id IN (SELECT post_id FROM post_copies WHERE file_id IN ({FILES_WITH_TEXT}))": self.source,
        }
        return {sql: value for sql, value in conditions.items() if value is not None}

    def _waiting(self) -> dict[str, object]:
        if self.ids is not None:
            return {}
        return {
            "status = ?": "unreviewed",
            # A threshold of 1 means every row, the surest too.
            "(confidence < ? OR overruled OR disagrees_with IS NOT NULL)": self.threshold if self.threshold < 1 else 2,
            "(basis = 'estimated' AND NOT overruled) = ?": self.estimated,
        }

    def post_by_post(self, connection: DuckDBPyConnection) -> dict[str, str]:
        """Each row's post, by the row's id, in the order in which a person or a proofreading model takes them."""
        return {entry.id: entry.post_id for entry in self.entries(connection)}


def _all_of(conditions: Iterable[str]) -> str:
    return " AND ".join(conditions) or "true"


def doubts_by_kind(entries: Sequence[Entry]) -> list[tuple[str, int]]:
    kinds = Counter(kind for entry in entries for kind in {doubt.partition(" (")[0] for doubt in entry.doubts})
    kinds.update(f"trusted, but at odds with {ODDS[each.disagrees_with]}" for each in entries if each.disagrees_with)
    return sorted(kinds.items(), key=lambda kind: (-kind[1], kind[0]))


def records_of(connection: DuckDBPyConnection, entries: Sequence[Entry]) -> list[Record]:
    """Their rows, each with its `effect`, its `why` and its `evidence`."""
    rows = {entry.id: {"effect": round(entry.effect, 3), "why": entry.why} for entry in entries}
    ids = [json_list(rows)]
    records: dict[str, Record] = {
        row["id"]: row | rows[row["id"]] | {"evidence": []}
        for row in select(connection, f"FROM measurements WHERE id IN {LISTED}", ids).records()
    }
    for quote in select(connection, f"FROM evidence WHERE measurement_id IN {LISTED}", ids).records():
        records[quote["measurement_id"]]["evidence"].append(quote)
    return [records[row_id] for row_id in rows]


def rows_behind(connection: DuckDBPyConnection, groups: Sequence[Record], selection: Selection) -> list[str]:
    """The ids of an answer's rows, and of those that its question lets through and that only a review keeps out."""
    condition = selection.condition()
    waiting = connection.execute(
        f"SELECT id FROM left_out_speeds WHERE reason IN ('doubtful', 'impossible', 'too_large') AND {condition.sql}",
        condition.parameters,
    ).fetchall()
    return [*(row_id for group in groups for row_id in group["measurement_ids"]), *(row_id for (row_id,) in waiting)]


def quoted_posts(connection: DuckDBPyConnection, page: Sequence[Record]) -> dict[str, Record]:
    ids = {each["post_id"] for row in page for each in (row, *row["evidence"])}
    columns = "id, author, coalesce(url, reddit_link(id, thread_id)) AS url, text"
    posts = select(connection, f"SELECT {columns} FROM posts WHERE id IN {LISTED}", [json_list(ids)])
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
