"""Gives a `post_id` to the incoming records whose own id does not settle it. Only they pass through Python."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from duckdb import DuckDBPyConnection

from benchsift.corpus.ids import SITE_ID
from benchsift.warehouse.bulk import count, insert_json, to_json
from benchsift.warehouse.intake.copies import Copy, KnownPost, Parent, Sighting
from benchsift.warehouse.intake.files import Files
from benchsift.warehouse.intake.matching import Matcher
from benchsift.warehouse.intake.numbering import Entry, Roster

# Texts are compared by this much of their start.
COMPARED_CHARS = 20_000
COPY_COLUMNS = "given_id, given_parent_id, given_thread, nesting, author, url, created, text_digest, is_stub"


def identify(connection: DuckDBPyConnection, files: Files) -> None:
    _follow_site_ids(connection)
    if not count(connection, "incoming WHERE post_id IS NULL"):
        return
    _gather(connection)
    matcher = Matcher(files, _named_ids(connection), partial(_roster, connection))
    texts = _texts(connection)
    matcher.remember(_candidates(connection, texts))
    copies: dict[str, list[Copy]] = defaultdict(list)
    for row in connection.execute(f"SELECT file_id, number, {COPY_COLUMNS} FROM unmatched ORDER BY number").fetchall():
        copy = Copy(*row)
        copy.text = texts.get(copy.digest, "")
        copies[copy.file_id].append(copy)
    connection.execute("CREATE TEMP TABLE matched (number BIGINT, post_id VARCHAR, parent_id VARCHAR)")
    records = []
    for new in (new for new in files.new if new.file.id in copies):
        sightings = matcher.match(new, copies.pop(new.file.id))
        if copies:
            matcher.remember(sightings)
        records += [
            to_json({"number": copy.number, "post_id": post.id, "parent_id": copy.parent and copy.parent.id})
            for copy, post in sightings
        ]
    insert_json(connection, "matched", records)
    connection.execute("""
        UPDATE incoming SET post_id = matched.post_id, parent_id = matched.parent_id
        FROM matched WHERE incoming.number = matched.number;
        DROP TABLE matched; DROP TABLE unmatched; DROP TABLE candidates; DROP VIEW all_copies
    """)


def _follow_site_ids(connection: DuckDBPyConnection) -> None:
    """A post that first came with no site's id keeps the id that it got then."""
    connection.execute(
        """
        UPDATE incoming SET post_id = CASE WHEN post_id IN (SELECT given_id FROM post_copies) THEN post_id END
        WHERE post_id IS NOT NULL AND text_digest IN (
            SELECT text_digest FROM post_copies WHERE NOT regexp_full_match(post_id, ?) AND NOT is_stub
        )
        """,
        [SITE_ID],
    )
    connection.execute("""
        UPDATE incoming SET post_id = known.post_id
        FROM (SELECT DISTINCT given_id, post_id FROM post_copies WHERE given_id <> post_id) AS known
        WHERE incoming.post_id = known.given_id
    """)


def _gather(connection: DuckDBPyConnection) -> None:
    """`candidates` are the copies of each post that shares a text, id, time, author or address with a record."""
    connection.execute(f"""
        CREATE TEMP TABLE unmatched AS
        SELECT file_id, number, {COPY_COLUMNS} FROM incoming JOIN new_files USING (arrival) WHERE post_id IS NULL;

        CREATE TEMP VIEW all_copies AS
        SELECT *, 0 AS nesting FROM post_copies
        UNION ALL BY NAME
        SELECT file_id, number AS position, post_id, parent_id, {COPY_COLUMNS}
        FROM incoming JOIN new_files USING (arrival) WHERE post_id IS NOT NULL;

        CREATE TEMP TABLE candidates AS
        WITH undated AS (FROM unmatched WHERE created IS NULL),
        unsigned AS (FROM undated WHERE author IS NULL),
        near AS (
            SELECT post_id FROM all_copies
            WHERE text_digest IN (SELECT text_digest FROM unmatched)
                OR url IN (SELECT url FROM unmatched)
                OR date_trunc('minute', created) IN (SELECT date_trunc('minute', created) FROM unmatched)
                OR author IN (SELECT author FROM undated)
                OR given_id IN (SELECT given_id FROM unsigned)
                OR post_id IN (SELECT given_id FROM unmatched)
                OR (author IS NULL AND given_id IN (SELECT given_id FROM undated))
                OR (created IS NULL AND author IN (SELECT author FROM unmatched))
                OR (created IS NULL AND given_id IN (SELECT given_id FROM unmatched))
                OR hash(author, created::DATE) IN (SELECT hash(author, created::DATE) FROM unmatched WHERE author <> '')
                OR hash(given_id, created::DATE) IN (SELECT hash(given_id, created::DATE) FROM unmatched)
        )
        SELECT all_copies.*, ingested FROM all_copies SEMI JOIN near USING (post_id)
        JOIN (SELECT id AS file_id, max(ingested) AS ingested FROM ingested_files GROUP BY id) USING (file_id)
    """)


def _candidates(connection: DuckDBPyConnection, texts: dict[str, str]) -> Iterator[Sighting]:
    """The oldest first. Of the copies that say the same under one id, the latest will do."""
    details = connection.execute(
        """
        WITH known AS (
            SELECT
                post_id, arg_max(author, ingested) AS author, max(created) AS created,
                arg_max(parent_id, (parent_id IN (SELECT id FROM posts), ingested)) AS parent_id,
                bool_or(regexp_full_match(given_id, ?)) AS has_site_id
            FROM candidates GROUP BY post_id
        )
        SELECT
            post_id, known.author, known.created, known.parent_id, has_site_id,
            CASE WHEN parent.is_stub THEN NULL ELSE concat(parent.text_digest, parent.author) END
        FROM known LEFT JOIN posts AS parent ON parent.id = known.parent_id
        """,
        [SITE_ID],
    ).fetchall()
    posts = {
        post_id: KnownPost(post_id, author, created, parent_id and Parent(parent_id, words), has_site_id)
        for post_id, author, created, parent_id, has_site_id, words in details
    }
    for post_id, *row in connection.execute(f"""
        SELECT post_id, file_id, position, {COPY_COLUMNS} FROM candidates
        QUALIFY row_number() OVER (PARTITION BY post_id, given_id, text_digest, author ORDER BY ingested DESC) = 1
        ORDER BY ingested, position DESC
    """).fetchall():
        copy, post = Copy(*row), posts[post_id]
        copy.text, copy.parent = texts.get(copy.digest, ""), post.parent
        yield Sighting(copy, post)


def _texts(connection: DuckDBPyConnection) -> dict[str, str]:
    """A single file of distinct ids, with no post near it in the warehouse, can hold no edit."""
    [(may_hold_edits,)] = connection.execute("""
        SELECT count(DISTINCT file_id) > 1 OR count(DISTINCT given_id) < count(*) OR EXISTS (FROM candidates)
        FROM unmatched
    """).fetchall()
    if not may_hold_edits:
        return {}
    texts = " UNION ALL ".join(
        f"SELECT text_digest, text FROM {each}" for each in ("incoming", "posts", "earlier_texts")
    )
    return dict(
        connection.execute(f"""
            SELECT text_digest, left(text, {COMPARED_CHARS}) FROM ({texts})
            WHERE text_digest IN (SELECT text_digest FROM unmatched UNION ALL SELECT text_digest FROM candidates)
        """).fetchall()
    )


def _named_ids(connection: DuckDBPyConnection) -> set[str]:
    """The stored ids that a record with a --source would like to have."""
    wanted = "SELECT source || ':' || given_id FROM unmatched JOIN new_files USING (file_id)"
    return {each for (each,) in connection.execute(f"SELECT id FROM posts WHERE id IN ({wanted})").fetchall()}


def _roster(connection: DuckDBPyConnection, file_id: str) -> Roster:
    query = "SELECT given_thread, given_id, author, text_digest, is_stub FROM all_copies WHERE file_id = ?"
    return Roster(Entry(*row) for row in connection.execute(query, [file_id]).fetchall())
