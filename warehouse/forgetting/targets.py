"""What a user names to be forgotten, and all that would go with it."""

import os
from dataclasses import dataclass
from typing import Any, Literal

from duckdb import DuckDBPyConnection

from benchsift.warehouse.bulk import count
from benchsift.warehouse.decisions.decision import short_digest
from benchsift.warehouse.decisions.ids import did_you_mean, full_post_id
from benchsift.warehouse.errors import BenchsiftError
from benchsift.warehouse.query import select

Kind = Literal["source", "post", "author"]

SHOWN_POSTS = 10
DOOMED_COPIES = "post_copies SEMI JOIN doomed_copies USING (file_id, position)"
DOOMED_DECISIONS = "decisions WHERE id IN (FROM doomed_decisions)"


class NothingToForgetError(BenchsiftError):
    """The warehouse has no such source or author."""


@dataclass(frozen=True, slots=True)
class Target:
    kind: Kind
    name: str


@dataclass(frozen=True, slots=True)
class Loss:
    """`kept_posts` are those that other files brought too, and `replies` are other posts, which stay."""

    files: list[dict[str, Any]]
    first_posts: list[dict[str, Any]]
    posts: int
    kept_posts: int
    rows: int
    decisions: int
    replies: int


def mark_doomed(connection: DuckDBPyConnection, target: Target) -> Loss:
    """Lists what would go in the temporary tables `doomed_*`, and changes nothing else."""
    files = _files_named(connection, target.name) if target.kind == "source" else []
    connection.execute("CREATE OR REPLACE TEMP TABLE doomed_files AS SELECT unnest(?::VARCHAR[]) AS id", [files])
    where, values = "file_id IN (FROM doomed_files)", []
    if target.kind == "post":
        where, values = "post_id = ?", [full_post_id(connection, target.name)]
    elif target.kind == "author":
        where, values = "post_id IN (SELECT post_id FROM post_copies WHERE lower(author) = lower(?))", [target.name]
    copies = f"SELECT file_id, position, post_id FROM post_copies WHERE {where}"
    connection.execute(f"CREATE OR REPLACE TEMP TABLE doomed_copies AS {copies}", values)
    if not files and not count(connection, "doomed_copies"):
        raise NothingToForgetError(f"The warehouse has no {target.kind} {target.name!r}.{_nearest(connection, target)}")
    connection.execute(
        """
        CREATE OR REPLACE TEMP TABLE doomed_posts AS
        SELECT post_id AS id FROM doomed_copies
        EXCEPT SELECT post_id FROM post_copies ANTI JOIN doomed_copies USING (file_id, position);

        CREATE OR REPLACE TEMP TABLE doomed_decisions AS
        SELECT id FROM decisions WHERE if(waits, (origin ->> 'author') = ?, post_id IN (FROM doomed_posts))
        """,
        [short_digest(target.name) if target.kind == "author" else None],
    )
    return _loss(connection)


def _files_named(connection: DuckDBPyConnection, name: str) -> list[str]:
    """By a file's id, by its name or --source, or by its path or a folder above it."""
    path = os.path.realpath(name) if name else ""
    for where, values in (
        ("id = ? OR source = ?", [name, name]),
        ("path = ? OR path ^@ ?", [path, path and path.rstrip(os.sep) + os.sep]),
    ):
        found = connection.execute(f"SELECT DISTINCT id FROM ingested_files WHERE {where}", values).fetchall()
        if found and name:
            return [file_id for (file_id,) in found]
    return []


def _nearest(connection: DuckDBPyConnection, target: Target) -> str:
    names = "SELECT source FROM ingested_files" if target.kind == "source" else "SELECT author FROM posts"
    near = connection.execute(
        f"""
        SELECT DISTINCT name, jaro_winkler_similarity(lower(name), lower(?)) AS likeness FROM ({names}) AS known(name)
        WHERE likeness > 0.8 OR contains(lower(?), lower(name)) ORDER BY likeness DESC, name LIMIT 5
        """,
        [target.name[:300]] * 2,
    )
    return did_you_mean([name for name, _ in near.fetchall()])


def _loss(connection: DuckDBPyConnection) -> Loss:
    files = """
        SELECT
            id, string_agg(DISTINCT source, ', ') AS source, date_trunc('second', max(ingested)) AS ingested,
            (SELECT count(*) FROM doomed_copies WHERE file_id = id) AS posts
        FROM ingested_files SEMI JOIN doomed_files USING (id) GROUP BY id ORDER BY max(ingested)
    """
    first_posts = f"""
        SELECT id, author, created, left(text, 60) AS text FROM posts SEMI JOIN doomed_posts USING (id)
        ORDER BY created, id LIMIT {SHOWN_POSTS}
    """
    return Loss(
        select(connection, files).records(),
        select(connection, first_posts).records(),
        posts=count(connection, "doomed_posts"),
        kept_posts=count(connection, "(SELECT post_id FROM doomed_copies EXCEPT FROM doomed_posts)"),
        rows=count(connection, "all_measurements WHERE post_id IN (FROM doomed_posts)"),
        decisions=count(connection, DOOMED_DECISIONS),
        replies=count(connection, "posts ANTI JOIN doomed_posts USING (id) WHERE parent_id IN (FROM doomed_posts)"),
    )
