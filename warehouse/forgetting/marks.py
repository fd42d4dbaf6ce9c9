"""Digests by which a later scrape's copy of a forgotten post is known, without keeping its words or its author."""

from duckdb import DuckDBPyConnection

from benchsift.corpus.ids import ADDRESS, SITE_ID
from benchsift.warehouse.bulk import count
from benchsift.warehouse.decisions.decision import digest

AUTHOR_MARK = "sha256('author ' || lower(author))"
# Each is null where a copy lacks a part. A stub's text is many posts' text.
POST_MARKS = (
    f"CASE WHEN regexp_full_match(given_id, '{SITE_ID}') THEN sha256('id ' || given_id) END",
    f"CASE WHEN regexp_full_match(given_id, '{ADDRESS}') THEN sha256('id ' || given_id || author) END",
    "CASE WHEN NOT is_stub THEN sha256('signed ' || text_digest || author) END",
    "CASE WHEN NOT is_stub THEN sha256('dated ' || text_digest || created) END",
    "CASE WHEN NOT is_stub AND author IS NULL AND created IS NULL THEN sha256('bare ' || text_digest) END",
    "CASE WHEN second(created) > 0 THEN sha256('moment ' || author || created) END",
)


def subject_of(kind: str, typed: str) -> str:
    return digest(f"{kind} {typed.lower()}")


def keep_out(connection: DuckDBPyConnection, subject: str, copies: str, *, by_author: bool) -> None:
    """`copies` is SQL of our own: the rows of `post_copies` that are about to go."""
    marks = ", ".join((*POST_MARKS, AUTHOR_MARK) if by_author else POST_MARKS)
    connection.execute(
        f"""
        INSERT INTO forgotten_marks
        SELECT DISTINCT ?, mark FROM (SELECT unnest([{marks}]) AS mark FROM {copies}) WHERE mark IS NOT NULL
        """,
        [subject],
    )


def let_in(connection: DuckDBPyConnection, subject: str) -> bool:
    """False if it was not being kept out."""
    return bool(connection.execute("DELETE FROM forgotten_marks WHERE subject = ?", [subject]).fetchall()[0][0])


def drop_forgotten(connection: DuckDBPyConnection) -> int:
    """Takes the forgotten out of `incoming`, and counts them."""
    if not count(connection, "forgotten_marks"):
        return 0
    is_marked = " OR ".join(f"{mark} IN (SELECT mark FROM forgotten_marks)" for mark in (*POST_MARKS, AUTHOR_MARK))
    return int(connection.execute(f"DELETE FROM incoming WHERE {is_marked}").fetchall()[0][0])
