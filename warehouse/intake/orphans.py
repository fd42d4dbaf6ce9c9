"""Joins replies to parents that came in another file. A wrong parent would lend its setup, so doubt joins nothing."""

import re
from collections import defaultdict

from duckdb import DuckDBPyConnection

from benchsift.corpus.ids import is_site_wide
from benchsift.warehouse.bulk import count, insert_json, to_json
from benchsift.warehouse.intake.likeness import is_telling

# A forum's TOPIC/NUMBER, which a topic's next page goes on with.
IN_A_TOPIC = re.compile(r"[0-9]+/[0-9]+")
ORPHANS = "post_copies WHERE parent_id NOT IN (SELECT post_id FROM post_copies)"


def adopt_orphans(connection: DuckDBPyConnection) -> list[str]:
    """Gives the replies that found their parent. Only pairs with a copy in a new file are looked at."""
    if not count(connection, ORPHANS):
        return []
    offers: dict[tuple[str, int, str], set[str]] = defaultdict(set)
    for file_id, position, reply_id, given_id, parent_id, is_one_series, agreeing, clashing in _offers(connection):
        is_steady = is_one_series or agreeing or is_telling(given_id) or IN_A_TOPIC.fullmatch(given_id)
        if is_site_wide(given_id) or (clashing <= agreeing and is_steady):
            offers[file_id, position, reply_id].add(parent_id)
    adopted = {copy: parents.pop() for copy, parents in offers.items() if len(parents) == 1}
    if adopted:
        connection.execute("CREATE TEMP TABLE adopted (file_id VARCHAR, position BIGINT, parent_id VARCHAR)")
        records = [{"file_id": key[0], "position": key[1], "parent_id": value} for key, value in adopted.items()]
        insert_json(connection, "adopted", list(map(to_json, records)))
        connection.execute("""
            UPDATE post_copies SET parent_id = adopted.parent_id FROM adopted
            WHERE post_copies.file_id = adopted.file_id AND post_copies.position = adopted.position;
            DROP TABLE adopted
        """)
    return [reply_id for _, _, reply_id in adopted]


def _offers(connection: DuckDBPyConnection) -> list[tuple[str, int, str, str, str, bool, int, int]]:
    """Each post that has the id of a missing parent, and how many ids the two files agree and clash on."""
    return connection.execute(f"""
        WITH named AS MATERIALIZED (
            SELECT
                reply.file_id, reply.position, reply.post_id AS reply_id, parent.given_id,
                parent.post_id AS parent_id, parent.file_id AS other_file
            FROM (FROM {ORPHANS}) AS reply
            JOIN post_copies AS parent ON parent.given_id = reply.given_parent_id AND parent.post_id <> reply.post_id
            WHERE coalesce(parent.given_thread = reply.given_thread, true)
                AND coalesce(parent.created::DATE <= reply.created::DATE, true)
            QUALIFY bool_or(
                reply.file_id IN (SELECT file_id FROM new_files) OR parent.file_id IN (SELECT file_id FROM new_files)
            ) OVER (PARTITION BY reply.file_id, reply.position)
        ),
        pairs AS MATERIALIZED (SELECT DISTINCT file_id, other_file FROM named),
        series AS (
            SELECT file_id, other_file, bool_or(
                file_id = other_file OR one.path = other.path
                OR (one.is_named AND other.is_named AND one.source = other.source)
            ) AS is_one_series
            FROM pairs
            JOIN ingested_files AS one ON one.id = file_id JOIN ingested_files AS other ON other.id = other_file
            GROUP BY ALL
        ),
        shared_ids AS (
            SELECT
                pairs.*, count(*) FILTER (one.post_id = other.post_id) AS agreeing,
                count(*) FILTER (one.post_id <> other.post_id) AS clashing
            FROM pairs
            JOIN post_copies AS one ON one.file_id = pairs.file_id
            JOIN post_copies AS other ON other.file_id = other_file AND other.given_id = one.given_id
                AND other.given_thread IS NOT DISTINCT FROM one.given_thread
            GROUP BY ALL
        )
        SELECT
            file_id, position, reply_id, given_id, parent_id, coalesce(is_one_series, false),
            coalesce(agreeing, 0), coalesce(clashing, 0)
        FROM named JOIN series USING (file_id, other_file) LEFT JOIN shared_ids USING (file_id, other_file)
    """).fetchall()


def orphan_count(connection: DuckDBPyConnection) -> int:
    """The replies in the whole warehouse whose parent has not come."""
    return count(connection, "posts WHERE parent_id NOT IN (SELECT id FROM posts)")
