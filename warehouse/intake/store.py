"""Stores what an ingest has read: each post once, however often and under whatever id it comes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from benchsift.corpus.post import Refusal
from benchsift.extract.gate import GATE_PATTERN
from benchsift.warehouse.bulk import LISTED, count, json_list
from benchsift.warehouse.connection import transaction
from benchsift.warehouse.decisions.transfer.homes import home_waiting
from benchsift.warehouse.forgetting.marks import drop_forgotten
from benchsift.warehouse.intake.files import Files, register_files
from benchsift.warehouse.intake.identities import identify
from benchsift.warehouse.intake.incoming import Arrival
from benchsift.warehouse.intake.orphans import adopt_orphans
from benchsift.warehouse.intake.versions import settle_posts
from benchsift.warehouse.schema import read_meta, write_meta


class StoredPosts(NamedTuple):
    new: int
    changed: int
    forgotten: int


def stored_refusals(connection: DuckDBPyConnection) -> set[Refusal]:
    return {Refusal(*row) for row in connection.execute("SELECT source, line, cause FROM refusals").fetchall()}


def store_incoming(connection: DuckDBPyConnection, arrivals: Sequence[Arrival], places: Iterable[str]) -> StoredPosts:
    """Merges `incoming` into `posts`, and replaces the refusals of these places, in one transaction."""
    with transaction(connection):
        _refresh_gate(connection)
        before = count(connection, "posts")
        forgotten = drop_forgotten(connection)
        files = register_files(connection, arrivals)
        changed = _store_posts(connection, files) if files.new or files.returned else 0
        connection.execute(f"DELETE FROM refusals WHERE source IN {LISTED}", [json_list(places)])
        connection.execute("INSERT INTO refusals FROM incoming_refusals")
        new = count(connection, "posts") - before
    for table in ("incoming", "incoming_refusals", "new_files"):
        connection.execute(f"DROP TABLE temp.{table}")
    return StoredPosts(new, changed, forgotten)


def _store_posts(connection: DuckDBPyConnection, files: Files) -> int:
    identify(connection, files)
    connection.execute("""
        DELETE FROM post_copies WHERE file_id IN (SELECT file_id FROM new_files);
        INSERT INTO post_copies BY NAME
        SELECT
            * EXCLUDE (arrival, number, nesting, text, source, start, unedited, dates_edits),
            number - start AS position, unedited OR (dates_edits AND edited IS NULL) AS unedited
        FROM incoming JOIN new_files USING (arrival)
        JOIN (
            SELECT arrival, min(number) AS start, count(edited) > 0 AS dates_edits FROM incoming GROUP BY arrival
        ) USING (arrival)
    """)
    _set_aside_unsettled(connection, files.returned, adopt_orphans(connection))
    # Compiling the gate takes longer than all else on a small file, so it is not done for nothing.
    if count(connection, "incoming"):
        _insert_settled(connection)
    changed = settle_posts(connection) if count(connection, "unsettled") else 0
    connection.execute("DROP TABLE IF EXISTS temp.unsettled; DROP TABLE IF EXISTS temp.texts")
    home_waiting(connection)
    return changed


def _set_aside_unsettled(connection: DuckDBPyConnection, returned_files: list[str], adopted: list[str]) -> None:
    connection.execute(
        f"""
        CREATE TEMP TABLE unsettled AS
        SELECT post_id AS id FROM incoming GROUP BY post_id HAVING count(*) > 1
        UNION SELECT id FROM posts WHERE id IN (SELECT post_id FROM incoming)
        UNION SELECT post_id FROM post_copies WHERE file_id IN {LISTED}
        UNION FROM {LISTED}
        """,
        [json_list(returned_files), json_list(adopted)],
    )
    connection.execute("""
        CREATE TEMP TABLE texts AS
        SELECT post_id AS id, text_digest, text FROM incoming WHERE post_id IN (FROM unsettled);
        DELETE FROM incoming WHERE post_id IN (FROM unsettled)
    """)


def _insert_settled(connection: DuckDBPyConnection) -> None:
    """What is left in `incoming` has one copy, and is new: it goes in as it is, in the order of the input."""
    connection.execute(
        """
        INSERT INTO posts BY NAME
        SELECT
            post_id AS id, parent_id, source, given_id, author, url, created, edited, text, is_stub, text_digest,
            regexp_matches(text, ?) AS may_hold_speed
        FROM incoming JOIN new_files USING (arrival)
        """,
        [GATE_PATTERN],
    )


def _refresh_gate(connection: DuckDBPyConnection) -> None:
    if read_meta(connection).get("gate") == GATE_PATTERN:
        return
    if count(connection, "posts"):
        connection.execute(
            "UPDATE posts SET may_hold_speed = NOT may_hold_speed WHERE may_hold_speed <> regexp_matches(text, ?)",
            [GATE_PATTERN],
        )
    write_meta(connection, "gate", GATE_PATTERN)
