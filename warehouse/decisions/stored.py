"""Reads rows and decisions back from their tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import orjson
from duckdb import DuckDBPyConnection

from benchsift.corpus.post import Post
from benchsift.corpus.threads import Threads
from benchsift.extract.row import Measurement
from benchsift.warehouse.bulk import LISTED, insert_json, json_list
from benchsift.warehouse.decisions.decision import Decision
from benchsift.warehouse.posts import posts_with_ancestors

NOT_UNDONE = "action <> 'undo' AND id NOT IN (SELECT undoes FROM decisions WHERE undoes IS NOT NULL)"


def read_decisions(
    connection: DuckDBPyConnection, where: str = "true", parameters: Sequence[object] = ()
) -> list[Decision]:
    """The oldest first. `where` is SQL of our own about `decisions`."""
    entries = connection.execute(
        f"SELECT to_json(decisions) FROM decisions WHERE {where} ORDER BY decided_at, id", parameters
    )
    return [Decision.model_validate_json(entry) for (entry,) in entries.fetchall()]


def rows_in(connection: DuckDBPyConnection, relation: str, column: str, keys: Sequence[str]) -> list[Measurement]:
    """The rows of a table or view whose `column` is one of the keys, with their evidence as it stands."""
    found = connection.execute(
        f"SELECT to_json(source) FROM {relation} AS source WHERE {column} IN {LISTED} ORDER BY post_id, start_char",
        [json_list(keys)],
    )
    rows = [orjson.loads(row) for (row,) in found.fetchall()]
    quotes = defaultdict(list)
    for row_id, quote in connection.execute(
        f"SELECT measurement_id, to_json(evidence) FROM evidence WHERE measurement_id IN {LISTED} ORDER BY rowid",
        [json_list(row["id"] for row in rows)],
    ).fetchall():
        quotes[row_id].append(orjson.loads(quote))
    return [Measurement.model_validate(row | {"evidence": quotes[row["id"]]}) for row in rows]


def lineages_of(connection: DuckDBPyConnection, post_ids: Iterable[str]) -> dict[str, list[Post]]:
    """Each of these posts that is stored, followed by the ancestors that its rows may draw on."""
    wanted = set(post_ids)
    threads = Threads(posts_with_ancestors(connection, wanted))
    return {key: [post, *threads.ancestors(post)] for key, post in threads.posts.items() if key in wanted}


def rewrite_decisions(connection: DuckDBPyConnection, decisions: Sequence[Decision]) -> None:
    """Stores what these entries now say of their posts. What was decided stays as it is."""
    connection.execute(
        "CREATE TEMP TABLE rewritten AS SELECT id, post_id, seen, origin, grounds FROM decisions LIMIT 0"
    )
    insert_json(connection, "rewritten", [decision.model_dump_json() for decision in decisions])
    connection.execute("""
        UPDATE decisions SET post_id = new.post_id, seen = new.seen, origin = new.origin, grounds = new.grounds
        FROM rewritten AS new WHERE decisions.id = new.id;
        DROP TABLE rewritten
    """)
