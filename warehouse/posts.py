"""Reads posts back."""

from collections.abc import Iterable, Sequence
from datetime import UTC
from typing import Any

from duckdb import DuckDBPyConnection

from benchsift.corpus.post import Post
from benchsift.warehouse.bulk import LISTED, json_list

POSTS = "posts LEFT JOIN (SELECT post_id AS id, former_id FROM former_post_ids) USING (id)"
POST_COLUMNS = "id, text, parent_id, author, url, former_id, created, edited"
DIGEST_DIGITS = 16
TEXT_DIGEST = f"left(sha256(text), {DIGEST_DIGITS})"


def use_given_ids(connection: DuckDBPyConnection) -> None:
    """Takes the prefix off each id that is unique without it, for a run that keeps nothing."""
    connection.execute("""
        CREATE TEMP TABLE renamed AS
        SELECT id, given_id FROM posts QUALIFY count(*) OVER (PARTITION BY given_id) = 1 AND id <> given_id;
        UPDATE posts SET parent_id = renamed.given_id FROM renamed WHERE posts.parent_id = renamed.id;
        UPDATE posts SET id = renamed.given_id FROM renamed WHERE posts.id = renamed.id;
        DROP TABLE renamed
    """)


def posts_with_ancestors(connection: DuckDBPyConnection, post_ids: Iterable[str]) -> list[Post]:
    """These posts and all above them, which is what extraction needs to give their rows again."""
    wanted = list(post_ids)
    threads = f"thread_id IN (SELECT thread_id FROM posts WHERE id IN {LISTED})"
    records = connection.execute(
        f"SELECT {POST_COLUMNS} FROM {POSTS} WHERE {threads} OR id IN {LISTED}", [json_list(wanted)] * 2
    ).fetchall()
    unvisited = {record[0]: as_post(record) for record in records}
    found = []
    while wanted:
        if post := unvisited.pop(wanted.pop(), None):
            found.append(post)
            wanted.append(post.parent_id or post.id)
    return found


def as_post(record: Sequence[Any]) -> Post:
    """From the values of `POST_COLUMNS`."""
    post_id, text, parent_id, author, url, former_id, *times = record
    created, edited = (time and time.replace(tzinfo=UTC) for time in times)
    return Post(post_id, text, parent_id, author, url, created, edited, former_id=former_id)
