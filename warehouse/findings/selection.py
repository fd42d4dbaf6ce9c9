"""Which posts to proofread, and what has come of it. Plain SQL and plain records."""

from collections.abc import Iterable
from typing import Any

from duckdb import DuckDBPyConnection

from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.query import select
from benchsift.warehouse.review.queue import FILES_WITH_TEXT, Queue

READ_POSTS = "posts SEMI JOIN readings ON post_id = id"
VERDICTS = ("confirms", "corrects", "dismisses", "adds")
STANDING_COLUMNS = ("proofreader", "exam", "rules", "posts", *VERDICTS, "overrules", "set_aside")


def posts_to_ask(connection: DuckDBPyConnection, queue: Queue, name: str | None) -> list[str]:
    """The queue's posts in its order, then those that gave no speed. Without those that this model, or any, has had."""
    wanted = [*queue.post_by_post(connection).values(), *_posts_without_speeds(connection, queue)]
    answered = connection.execute(
        """
        SELECT post_id FROM proofreader_replies
        WHERE state IN ('counts', 'outranked') AND proofreader = coalesce(?, proofreader)
        """,
        [name],
    )
    done = {post_id for (post_id,) in answered.fetchall()}
    return [post_id for post_id in dict.fromkeys(wanted) if post_id not in done]


def _posts_without_speeds(connection: DuckDBPyConnection, queue: Queue) -> list[str]:
    """A filter on rows leaves none, as they have no row to meet it."""
    if (queue.ids, queue.models, queue.devices) != (None, None, None) or queue.field or queue.estimated:
        return []
    in_source = f"AND id IN (SELECT post_id FROM post_copies WHERE file_id IN ({FILES_WITH_TEXT}))"
    found = connection.execute(
        f"""
        SELECT id FROM {READ_POSTS}
        WHERE may_hold_speed {in_source if queue.source is not None else ""} AND id NOT IN (
            SELECT post_id FROM all_measurements
            WHERE unit IN ('tok/s', 's') AND (basis <> 'estimated' OR status <> 'unreviewed')
        ) ORDER BY id
        """,
        [] if queue.source is None else [queue.source],
    )
    return [post_id for (post_id,) in found.fetchall()]


def posts_that_may_hold_speeds(connection: DuckDBPyConnection) -> list[str]:
    query = f"SELECT id FROM {READ_POSTS} WHERE may_hold_speed ORDER BY posts.rowid"
    return [post_id for (post_id,) in connection.execute(query).fetchall()]


def posts_with_texts(connection: DuckDBPyConnection, digests: Iterable[str]) -> list[str]:
    query = f"SELECT id FROM {READ_POSTS} WHERE text_digest IN {LISTED} ORDER BY id"
    return [post_id for (post_id,) in connection.execute(query, [json_list(digests)]).fetchall()]


def standings(connection: DuckDBPyConnection) -> list[dict[str, Any]]:
    """Each model with its exam, its posts and its findings."""
    verdicts = ", ".join(f"count(*) FILTER (verdict = '{each}') AS {each}" for each in VERDICTS)
    counts = ", ".join(f"coalesce({each}, 0) AS {each}" for each in STANDING_COLUMNS[3:])
    return select(
        connection,
        f"""
        SELECT name AS proofreader, score AS exam, rules_score AS rules, {counts}
        FROM proofreaders LEFT JOIN (
            FROM (
                SELECT proofreader AS name, count(*) FILTER (state = 'counts') AS posts,
                    count(*) FILTER (state = 'set aside') AS set_aside
                FROM proofreader_replies GROUP BY ALL
            ) LEFT JOIN (
                SELECT proofreader AS name, {verdicts}, count(*) FILTER (overrules) AS overrules
                FROM findings WHERE in_force GROUP BY ALL
            ) USING (name)
        ) AS tallies USING (name) ORDER BY score DESC, name
        """,
    ).records()


def opinions_of(connection: DuckDBPyConnection, row_id: str) -> list[dict[str, Any]]:
    """Who said what of a number, the rules first. Nothing unless a model is among them."""
    query = "FROM opinions WHERE id = $1 AND id IN (SELECT id FROM findings) ORDER BY who = 'person', who = 'model'"
    return select(connection, query, [row_id]).records()
