"""Makes each post from all its copies, so that the order in which files came does not count."""

from duckdb import DuckDBPyConnection

from benchsift.extract.gate import GATE_PATTERN
from benchsift.warehouse.intake.copies import MISSING
from benchsift.warehouse.rows import empty_posts

DETAILS = "parent_id, author, url, created, edited, text_digest"


def settle_posts(connection: DuckDBPyConnection) -> int:
    """For the posts in the temporary table `unsettled`, whose new texts are in `texts`. Counts those that changed.

    A post with no copy left goes, and so does a text that no copy has.
    """
    _list_versions(connection)
    _choose(connection)
    _keep_earlier_texts(connection)
    connection.execute(f"""
        CREATE TEMP TABLE outdated AS
        SELECT id, old.text_digest IS DISTINCT FROM settled.text_digest AS has_lost_its_text
        FROM (SELECT * EXCLUDE (text) FROM posts SEMI JOIN unsettled USING (id)) AS old LEFT JOIN settled USING (id)
        WHERE id NOT IN (
            SELECT id FROM (SELECT id, {DETAILS} FROM posts INTERSECT SELECT id, {DETAILS} FROM settled)
        );
        UPDATE posts SET source = settled.source, given_id = settled.given_id FROM settled
        WHERE posts.id = settled.id AND (posts.source <> settled.source OR posts.given_id <> settled.given_id)
            AND posts.id NOT IN (SELECT id FROM outdated)
    """)
    [(changed,)] = connection.execute("DELETE FROM posts WHERE id IN (SELECT id FROM outdated)").fetchall()
    connection.execute(
        """
        INSERT INTO posts BY NAME
        SELECT * EXCLUDE (first_seen), regexp_matches(text, ?) AS may_hold_speed
        FROM (FROM settled ANTI JOIN posts USING (id)) JOIN texts USING (id, text_digest) ORDER BY first_seen
        """,
        [GATE_PATTERN],
    )
    _empty_edited(connection)
    for table in ("unsettled", "texts", "their_copies", "versions", "settled", "outdated"):
        connection.execute(f"DROP TABLE temp.{table}")
    return int(changed)


def _list_versions(connection: DuckDBPyConnection) -> None:
    """A post's versions are its distinct texts. A bare title is a stub beside a version that has a body under it."""
    connection.execute("""
        CREATE TEMP TABLE their_copies AS
        SELECT post_id AS id, post_copies.* EXCLUDE (post_id), source,
            struct_pack(written, turn, position) AS seen, struct_pack(first_turn, position) AS first_seen
        FROM post_copies
        JOIN (
            SELECT
                id AS file_id, arg_min(source, ingested) AS source, max(written) AS written, max(turn) AS turn,
                min(turn) AS first_turn
            FROM ingested_files GROUP BY id
        ) USING (file_id)
        WHERE post_id IN (FROM unsettled);

        CREATE OR REPLACE TEMP TABLE texts AS
        SELECT DISTINCT ON (id, text_digest) * FROM (
            FROM texts
            UNION ALL SELECT id, text_digest, text FROM posts SEMI JOIN unsettled USING (id)
            UNION ALL SELECT post_id, text_digest, text FROM earlier_texts WHERE post_id IN (FROM unsettled)
        ) SEMI JOIN their_copies USING (id, text_digest);

        CREATE TEMP TABLE versions AS
        WITH titles AS (
            SELECT DISTINCT id, title.text_digest FROM texts AS title JOIN texts AS whole USING (id)
            WHERE NOT contains(title.text, chr(10)) AND whole.text ^@ (title.text || chr(10) || chr(10))
        )
        SELECT
            id, text_digest, max(edited) AS edited, max(created) AS created, max(seen) AS seen,
            bool_or(edited IS NOT NULL OR unedited) AS is_dated, arg_min(source, first_seen) AS source,
            bool_or(is_stub) AS is_stub, bool_and(titles.id IS NOT NULL AND parent_id IS NULL) AS is_bare_title,
            bool_and(max(created) IS NOT NULL) OVER (PARTITION BY id) AS are_all_timed
        FROM their_copies LEFT JOIN titles USING (id, text_digest) GROUP BY id, text_digest
    """)


def _choose(connection: DuckDBPyConnection) -> None:
    """Text beats a stub. Dates of edits decide among the versions that have them, and the files' times the rest."""
    connection.execute(f"""
        CREATE TEMP TABLE settled AS
        WITH fullest AS (
            FROM versions QUALIFY rank() OVER (PARTITION BY id ORDER BY is_stub, is_bare_title) = 1
        ),
        latest AS (
            SELECT *, CASE WHEN are_all_timed THEN created END AS timed FROM fullest
            QUALIFY row_number() OVER (
                PARTITION BY id, is_dated ORDER BY edited DESC NULLS LAST, timed DESC, seen DESC
            ) = 1
        ),
        chosen AS (FROM latest QUALIFY row_number() OVER (PARTITION BY id ORDER BY timed DESC, seen DESC) = 1),
        parents AS (
            SELECT post_id AS parent_id, bool_or(NOT is_stub) AS has_text FROM post_copies
            WHERE post_id IN (SELECT parent_id FROM their_copies) GROUP BY post_id
        ),
        ranked AS (
            SELECT
                copy.*, coalesce(has_text, NOT parent_id ^@ '{MISSING}') AS has_a_parent,
                (copy.text_digest = chosen.text_digest, coalesce(copy.edited, 'epoch'), copy.seen) AS newness
            FROM their_copies AS copy JOIN chosen USING (id) LEFT JOIN parents USING (parent_id)
        ),
        details AS (
            SELECT
                id, arg_min(given_id, first_seen) AS given_id, min(first_seen) AS first_seen,
                arg_max(author, newness) AS author, arg_max(url, newness) AS url,
                arg_max(parent_id, (has_a_parent, newness)) AS parent_id,
                arg_min(created, (created = created::DATE, second(created) = 0, created)) AS created
            FROM ranked GROUP BY id
        )
        SELECT details.*, text_digest, edited, source, is_stub FROM details JOIN chosen USING (id)
    """)


def _keep_earlier_texts(connection: DuckDBPyConnection) -> None:
    connection.execute("""
        DELETE FROM earlier_texts WHERE post_id IN (FROM unsettled);
        INSERT INTO earlier_texts
        SELECT id, text_digest, edited, source, text
        FROM (FROM versions ANTI JOIN settled USING (id, text_digest)) JOIN texts USING (id, text_digest)
        ORDER BY id, seen
    """)


def _empty_edited(connection: DuckDBPyConnection) -> None:
    """Rows that quote a replaced text go at once, so that spans are exact even if the run dies before rereading."""
    affected = connection.execute("""
        WITH edited AS (SELECT id FROM outdated WHERE has_lost_its_text)
        FROM edited
        UNION
        SELECT post_id FROM extracted WHERE id IN (SELECT measurement_id FROM evidence WHERE post_id IN (FROM edited))
    """).fetchall()
    empty_posts(connection, [post_id for (post_id,) in affected])
