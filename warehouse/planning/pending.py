"""Finds the posts that must be read, and hands them out in batches of whole threads."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from benchsift.corpus.post import Post
from benchsift.warehouse.connection import transaction
from benchsift.warehouse.planning.reply_graph import roots, with_ancestors, with_context, with_descendants
from benchsift.warehouse.posts import POST_COLUMNS, POSTS, as_post
from benchsift.warehouse.rows import empty_posts

BATCH_BYTES = 100_000
BATCHES_A_FETCH = 40


@dataclass(frozen=True, slots=True)
class Batch:
    """`pending` names the posts to read. The other `posts` are ancestors whose rows are up to date."""

    posts: list[Post]
    pending: list[str]


@dataclass(frozen=True, slots=True)
class Pending:
    posts: int
    size: int
    last_batch: int


def has_read_with(connection: DuckDBPyConnection, rules: str) -> bool:
    return bool(connection.execute("FROM readings WHERE rules = ? LIMIT 1", [rules]).fetchall())


def find_pending(connection: DuckDBPyConnection, rules: str) -> Pending:
    """Places new posts in their threads, and lists in the temporary table `work` what `rules` have yet to read.

    A post is read if it or a nearby reply may hold a speed, and again when it, an ancestor or the rules change.
    """
    nodes = _number_posts(connection, rules)
    parents = nodes["parent"]
    tops = roots(parents)
    needed = with_context(parents, tops, nodes["may_hold_speed"])
    moved = with_descendants(parents, nodes["unplaced"])
    pending = needed & (moved | ~nodes["up_to_date"])
    marks = {
        "root": tops,
        "moved": moved,
        "pending": pending,
        "sent": with_ancestors(parents, pending),
        "obsolete": nodes["was_read"] & ~needed,
    }
    affected = np.flatnonzero(moved | marks["sent"] | marks["obsolete"])
    connection.register("marks", {"node": affected} | {name: values[affected] for name, values in marks.items()})
    with transaction(connection):
        _place_posts(connection)
    _list_work(connection)
    connection.unregister("marks")
    connection.execute("DROP TABLE temp.nodes")
    summary = "SELECT count(*) FILTER (pending), coalesce(sum(strlen(text)), 0), coalesce(max(batch), -1) FROM work"
    return Pending(*connection.execute(summary).fetchall()[0])


def pending_batches(connection: DuckDBPyConnection, pending: Pending) -> Iterator[Batch]:
    """The connection is free for writing between batches."""
    for first in range(0, pending.last_batch + 1, BATCHES_A_FETCH):
        batches: dict[int, Batch] = {}
        for number, is_pending, *record in connection.execute(
            f"SELECT batch, pending, {POST_COLUMNS} FROM work WHERE batch >= ? AND batch < ? ORDER BY batch, root, id",
            [first, first + BATCHES_A_FETCH],
        ).fetchall():
            batch = batches.setdefault(number, Batch([], []))
            batch.posts.append(as_post(record))
            if is_pending:
                batch.pending.append(record[0])
        yield from batches.values()


def _number_posts(connection: DuckDBPyConnection, rules: str) -> dict[str, Any]:
    connection.execute("""
        CREATE OR REPLACE TEMP TABLE nodes AS
        SELECT
            row_number() OVER (ORDER BY id) - 1 AS node, rowid AS position,
            id, parent_id, may_hold_speed, thread_id IS NULL AS unplaced
        FROM posts
    """)
    return connection.execute(
        """
        SELECT
            coalesce(parent.node, post.node) AS parent, post.may_hold_speed, post.unplaced,
            readings.rules IS NOT NULL AS was_read, readings.rules IS NOT DISTINCT FROM ? AS up_to_date
        FROM nodes AS post
        LEFT JOIN nodes AS parent ON parent.id = post.parent_id
        LEFT JOIN readings ON readings.post_id = post.id
        ORDER BY post.node
        """,
        [rules],
    ).fetchnumpy()


def _place_posts(connection: DuckDBPyConnection) -> None:
    # DuckDB updates rows many times faster in the order in which they are stored.
    connection.execute("""
        CREATE TEMP TABLE placed AS
        SELECT post.id, top.id AS thread_id
        FROM marks JOIN nodes AS post USING (node) JOIN nodes AS top ON top.node = marks.root
        WHERE moved ORDER BY post.position;
        UPDATE posts SET thread_id = placed.thread_id FROM placed WHERE posts.id = placed.id;
        UPDATE readings SET rules = '' WHERE post_id IN (SELECT id FROM placed);
        DROP TABLE temp.placed
    """)
    obsolete = connection.execute("SELECT id FROM marks JOIN nodes USING (node) WHERE obsolete").fetchall()
    empty_posts(connection, [post_id for (post_id,) in obsolete])


def _list_work(connection: DuckDBPyConnection) -> None:
    """The texts are never sorted as a whole: DuckDB runs out of memory on long ones."""
    connection.execute(f"""
        CREATE OR REPLACE TEMP TABLE planned AS
        WITH sent AS MATERIALIZED (
            SELECT id, root, pending, strlen(text) AS size
            FROM posts JOIN (SELECT id, root, pending FROM marks JOIN nodes USING (node) WHERE sent) USING (id)
            -- A post that was set aside would do its harm again as an ancestor.
            WHERE pending OR id NOT IN (SELECT source FROM refusals)
        ),
        threads AS (
            SELECT root, ((sum(size) OVER (ORDER BY root) - size) // {BATCH_BYTES})::BIGINT AS batch
            FROM (SELECT root, sum(size) AS size FROM sent GROUP BY root)
        )
        SELECT id, root, pending, batch FROM sent JOIN threads USING (root);

        CREATE OR REPLACE TEMP TABLE work AS
        SELECT batch, root, pending, {POST_COLUMNS} FROM {POSTS} JOIN planned USING (id);
        DROP TABLE temp.planned
    """)
