"""Removes a target with all that came of it."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from benchsift.warehouse.connection import transaction, writing
from benchsift.warehouse.decisions.effects.applying import apply_decisions
from benchsift.warehouse.decisions.stored import read_decisions, rewrite_decisions
from benchsift.warehouse.errors import WarehouseError
from benchsift.warehouse.findings.replies import remove_replies_to_lost_texts
from benchsift.warehouse.forgetting.marks import keep_out, subject_of
from benchsift.warehouse.forgetting.targets import DOOMED_COPIES, DOOMED_DECISIONS, Loss, Target, mark_doomed
from benchsift.warehouse.intake.versions import settle_posts


def remove(connection: DuckDBPyConnection, target: Target) -> Loss:
    """The replies to what went are left pending, as their rows may have drawn on it."""
    with transaction(connection):
        loss = mark_doomed(connection, target)
        if target.kind != "source":
            keep_out(connection, subject_of(target.kind, target.name), DOOMED_COPIES, by_author=target.kind == "author")
        _remove_decisions(connection)
        connection.execute("""
            DELETE FROM post_copies USING doomed_copies AS doomed
            WHERE post_copies.file_id = doomed.file_id AND post_copies.position = doomed.position;
            DELETE FROM refusals WHERE source IN (
                FROM doomed_posts UNION ALL SELECT path FROM ingested_files SEMI JOIN doomed_files USING (id)
            );
            DELETE FROM ingested_files WHERE id NOT IN (SELECT file_id FROM post_copies);
            DELETE FROM former_post_ids WHERE post_id IN (FROM doomed_posts);
            DELETE FROM measurement_estimates WHERE id IN (
                SELECT id FROM measurement_quotes SEMI JOIN doomed_copies USING (post_id)
            );
            DELETE FROM measurement_quotes WHERE post_id IN (SELECT post_id FROM doomed_copies);
            UPDATE posts SET thread_id = NULL WHERE parent_id IN (FROM doomed_posts);
            CREATE TEMP TABLE unsettled AS SELECT DISTINCT post_id AS id FROM doomed_copies;
            CREATE TEMP TABLE texts AS SELECT id, text_digest, text FROM posts LIMIT 0
        """)
        remove_replies_to_lost_texts(connection)
        settle_posts(connection)
    return loss


def _remove_decisions(connection: DuckDBPyConnection) -> None:
    """Decisions on replies stay, without the words that they quoted from what goes."""
    gone = {post_id for (post_id,) in connection.execute("FROM doomed_posts").fetchall()}
    decided = [post_id for (post_id,) in connection.execute(f"SELECT post_id FROM {DOOMED_DECISIONS}").fetchall()]
    connection.execute(f"DELETE FROM {DOOMED_DECISIONS}")
    apply_decisions(connection, list(set(decided)))
    quoted = "SELECT id, unnest(seen ->> '$.evidence[*].post_id') AS quoted FROM decisions"
    quoting = read_decisions(connection, f"id IN (SELECT id FROM ({quoted}) WHERE quoted IN (FROM doomed_posts))")
    for item in (item for decision in quoting for item in decision.seen.evidence if item.post_id in gone):
        item.text, item.end_char = "", item.start_char
    rewrite_decisions(connection, quoting)


def write_anew(db: Path) -> None:
    """DuckDB leaves deleted text in a file's free blocks, so the file is replaced by a copy of what it still holds."""
    target = db.resolve()
    with TemporaryDirectory(prefix=".benchsift-", dir=target.parent) as folder:
        draft = Path(folder, "draft.duckdb")
        with writing(db) as connection:
            _copy(connection, draft, db)
            shutil.copymode(target, draft)
            # Under the lock, nobody can write to the old file in between. Windows cannot replace an open one.
            if os.name != "nt":
                draft.replace(target)
        if draft.exists():
            draft.replace(target)


def _copy(connection: DuckDBPyConnection, draft: Path, db: Path) -> None:
    [(name,)] = connection.execute("SELECT replace(current_database(), '\"', '\"\"')").fetchall()
    path = str(draft).replace("'", "''")
    try:
        connection.execute(f"""
            CHECKPOINT; ATTACH '{path}' AS benchsift_draft;
            COPY FROM DATABASE "{name}" TO benchsift_draft; DETACH benchsift_draft
        """)
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        cause = str(error).partition("\n")[0]
        raise WarehouseError(
            f"It is gone from every table, but its bytes may still lie in {db}, which could not be copied: {cause}"
        ) from error
