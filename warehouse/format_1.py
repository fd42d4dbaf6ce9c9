"""Takes the local paths out of what format 1 stored: a warehouse's ids, and those in a file of decisions."""

import re
from pathlib import PureWindowsPath

from duckdb import DuckDBPyConnection

from benchsift.corpus.ids import is_site_wide
from benchsift.warehouse.bulk import insert_json, to_json
from benchsift.warehouse.decisions.decision import Decision, digest
from benchsift.warehouse.decisions.effects.applying import apply_decisions
from benchsift.warehouse.decisions.effects.grounds import grounds_of, origin_of, taught_names_digest
from benchsift.warehouse.decisions.effects.outcome import tellings_of
from benchsift.warehouse.decisions.stored import lineages_of, read_decisions, rewrite_decisions, rows_in
from benchsift.warehouse.decisions.transfer.homes import with_post_ids
from benchsift.warehouse.intake.copies import MISSING
from benchsift.warehouse.posts import TEXT_DIGEST

ABSOLUTE = r"^(?:/|\\\\|[A-Za-z]:[\\/])"
# A file's path and an id in it; or a --source and the path of a file that is one post.
WITH_A_PATH = re.compile(rf"{ABSOLUTE}|:(?:/[^/]|.*[\\/][^\\/]*\.[A-Za-z][A-Za-z0-9]{{1,7}}$)", re.DOTALL)
POST_ID_COLUMNS = {
    "posts": ("id", "parent_id", "thread_id"),
    "readings": ("post_id",),
    "refusals": ("source",),
    "evidence": ("post_id",),
    "overruled_evidence": ("post_id",),
    "mentions": ("post_id",),
}


def pathless(post_id: str) -> str:
    """The same in every warehouse, so that a file of decisions still meets the warehouse that it came from."""
    if is_site_wide(post_id) or not WITH_A_PATH.search(post_id):
        return post_id
    given = post_id.rpartition(":")[2]
    return f"{digest(post_id)[:12]}:{PureWindowsPath(given).name if '.' in given else given}"


def without_paths(decision: Decision) -> Decision:
    ids = {decision.post_id, *(item.post_id for item in decision.seen.evidence)}
    return with_post_ids(decision, {each: pathless(each) for each in ids})


def upgrade_posts(connection: DuckDBPyConnection) -> None:
    """For a warehouse of format 1 that has been given the newer tables."""
    _list_copies(connection)
    ids = [each for (each,) in connection.execute("SELECT id FROM posts WHERE id <> given_id").fetchall()]
    renamed = {each: new for each in ids if (new := pathless(each)) != each}
    insert_json(connection, "former_post_ids", [to_json({"former_id": a, "post_id": b}) for a, b in renamed.items()])
    _rename(connection, POST_ID_COLUMNS | {"post_copies": ("post_id", "parent_id")})
    _upgrade_decisions(connection)


def _list_copies(connection: DuckDBPyConnection) -> None:
    """All that one source brought counts as one file, older than any to come."""
    connection.execute(
        rf"""
        CREATE TEMP TABLE old_files AS
        SELECT
            source AS old, left(sha256(source), 12) AS id, row_number() OVER (ORDER BY min(rowid)) AS turn,
            CASE WHEN regexp_matches(source, '{ABSOLUTE}') THEN source END AS path,
            path IS NULL AND NOT regexp_full_match(source, 'stdin-[0-9a-f]{{12}}') AS is_named,
            CASE WHEN is_named THEN source WHEN path IS NULL THEN 'stdin' ELSE parse_filename(path) END AS name
        FROM posts GROUP BY source;
        INSERT INTO ingested_files SELECT id, name, is_named, path, 'epoch', turn, make_timestamp(turn) FROM old_files;

        CREATE TEMP TABLE old_posts AS
        SELECT
            old_files.id AS file_id, posts.rowid AS position, posts.id AS post_id, name,
            CASE
                WHEN is_named AND posts.id <> given_id
                    AND regexp_matches(posts.id, ':.*[\\/][^\\/]*\.[A-Za-z]\w{{1,7}}$')
                THEN parse_filename(given_id) ELSE given_id
            END AS given_id,
            CASE WHEN parent_id ^@ (source || ':') THEN substr(parent_id, length(source) + 2) ELSE parent_id END
                AS given_parent_id,
            CASE
                WHEN parent_id IN (SELECT id FROM posts) OR parent_id = given_parent_id THEN parent_id
                ELSE '{MISSING}' || given_parent_id
            END AS new_parent_id,
            author, url, created, edited, false AS unedited, {TEXT_DIGEST} AS text_digest,
            is_stub OR trim(text) = '' AS is_stub
        FROM (SELECT rowid, * EXCLUDE (text_digest) FROM posts) AS posts JOIN old_files ON old = source;
        INSERT INTO post_copies BY NAME
        SELECT * EXCLUDE (name, new_parent_id), new_parent_id AS parent_id FROM old_posts;

        UPDATE posts
        SET source = name, given_id = old.given_id, parent_id = new_parent_id, text_digest = old.text_digest
        FROM old_posts AS old WHERE id = post_id;
        DROP TABLE old_files; DROP TABLE old_posts
        """
    )


def _rename(connection: DuckDBPyConnection, columns: dict[str, tuple[str, ...]]) -> None:
    for table, names in columns.items():
        for name in names:
            connection.execute(
                f"UPDATE {table} SET {name} = new.post_id FROM former_post_ids AS new WHERE {table}.{name} = former_id"
            )
    connection.execute("""
        UPDATE extracted SET post_id = new.post_id, report_id = new.post_id || substr(report_id, length(former_id) + 1)
        FROM former_post_ids AS new WHERE extracted.post_id = former_id
    """)


def _upgrade_decisions(connection: DuckDBPyConnection) -> None:
    """What a decision rests on can be filled in where its post is still as it saw it."""
    old = read_decisions(connection)
    decisions = [without_paths(each) for each in old]
    post_ids = list({each.post_id for each in decisions})
    lineages, names = lineages_of(connection, post_ids), taught_names_digest(connection)
    rows = {
        (row.post_id, start): row
        for row in rows_in(connection, "extracted", "post_id", post_ids)
        for start, _ in tellings_of(row)
    }
    digests = {post_id: digest(lineage[0].text) for post_id, lineage in lineages.items()}
    for decision in decisions:
        if digests.get(decision.post_id) == decision.text_sha256:
            lineage = lineages[decision.post_id]
            decision.origin = origin_of(lineage)
            decision.grounds = grounds_of(rows.get((decision.post_id, decision.seen.start_char)), lineage, names)
    rewrite_decisions(connection, decisions)
    connection.execute("UPDATE decisions SET waits = post_id NOT IN (SELECT id FROM posts)")
    apply_decisions(connection, list({*post_ids, *(each.post_id for each in old)}))
