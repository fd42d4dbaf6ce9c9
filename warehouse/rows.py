"""Stores what extraction gave, and reads rows back."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from duckdb import DuckDBPyConnection

from benchsift.corpus.post import Refusal
from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.row import SPEED_METRICS, Extraction, Measurement
from benchsift.warehouse.bulk import LISTED, count, insert_json, json_list, to_json
from benchsift.warehouse.decisions.effects.applying import reattach_decisions
from benchsift.warehouse.findings.layer import withdraw_findings

IDS_A_STATEMENT = 100_000


@dataclass(frozen=True, slots=True)
class PackedRows:
    """All that some posts hold, as one JSON object for each table row: cheap to send between processes and to load."""

    post_ids: Sequence[str]
    extracted: Sequence[str] = ()
    evidence: Sequence[str] = ()
    mentions: Sequence[str] = ()

    @classmethod
    def of(cls, extraction: Extraction, post_ids: Sequence[str]) -> Self:
        """Keeps only what lies in these posts; the others were given as context."""
        wanted = set(post_ids)
        rows = [row for row in extraction.rows if row.post_id in wanted]
        return cls(
            post_ids,
            [row.model_dump_json(exclude={"evidence"}) for row in rows],
            [to_json({"measurement_id": row.id, **vars(item)}) for row in rows for item in row.evidence],
            [to_json(mention) for mention in extraction.mentions if mention.post_id in wanted],
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*([item for part in parts for item in getattr(part, each.name)] for each in fields(cls)))


def replace_rows(connection: DuckDBPyConnection, batch: PackedRows, rules: str | None) -> None:
    """Replaces all that these posts hold. With no `rules`, they are emptied and count as not read.

    Every change to `extracted` comes through here, inside the caller's transaction.
    """
    post_ids = [json_list(batch.post_ids)]
    withdraw_findings(connection, batch.post_ids)
    [(were_read,)] = connection.execute(f"DELETE FROM readings WHERE post_id IN {LISTED}", post_ids).fetchall()
    if were_read:
        old_rows = f"SELECT id FROM extracted WHERE post_id IN {LISTED}"
        connection.execute(f"DELETE FROM evidence WHERE measurement_id IN ({old_rows})", post_ids)
        connection.execute(f"DELETE FROM extracted WHERE post_id IN {LISTED}", post_ids)
        connection.execute(f"DELETE FROM mentions WHERE post_id IN {LISTED}", post_ids)
    insert_json(connection, "extracted", batch.extracted)
    insert_json(connection, "evidence", batch.evidence)
    insert_json(connection, "mentions", batch.mentions)
    reattach_decisions(connection, batch.post_ids)
    if rules is not None:
        connection.execute(f"INSERT INTO readings SELECT *, ? FROM {LISTED}", [rules, *post_ids])


def empty_posts(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> None:
    for start in range(0, len(post_ids), IDS_A_STATEMENT):
        replace_rows(connection, PackedRows(post_ids[start : start + IDS_A_STATEMENT]), rules=None)


def replace_failures(connection: DuckDBPyConnection, read: Sequence[str], failures: Sequence[Refusal]) -> None:
    """Records the threads that the rules failed on, and forgets earlier failures on posts that now were read."""
    tried = json_list([*read, *(failure.source for failure in failures)])
    connection.execute(f"DELETE FROM refusals WHERE source IN {LISTED}", [tried])
    insert_json(connection, "refusals", [to_json(failure) for failure in failures])


def totals(connection: DuckDBPyConnection) -> tuple[int, int, int]:
    """The numbers of posts, of rows, and of speed rows that wait for review."""
    doubtful = f"""
        measurements WHERE status = 'unreviewed' AND metric IN {SPEED_METRICS}
        AND basis <> 'estimated' AND confidence < {TRUSTED_CONFIDENCE}
    """
    return count(connection, "posts"), count(connection, "measurements"), count(connection, doubtful)


def read_rows(
    connection: DuckDBPyConnection, where: str = "true", parameters: Sequence[Any] = ()
) -> Iterator[Measurement]:
    """Rows as they were extracted, with their evidence, in the order of the input.

    `where` is SQL of our own about `extracted`. The connection is busy until the last row has been taken.
    """
    result = connection.execute(
        f"""
        WITH chosen AS (SELECT * FROM extracted WHERE {where}),
        quotes AS (
            SELECT measurement_id, to_json(list(evidence ORDER BY rowid)) AS evidence
            FROM evidence SEMI JOIN chosen ON chosen.id = measurement_id
            GROUP BY measurement_id
        )
        SELECT to_json(chosen), coalesce(quotes.evidence, '[]')
        FROM chosen
        JOIN posts ON posts.id = chosen.post_id
        LEFT JOIN quotes ON quotes.measurement_id = chosen.id
        ORDER BY posts.rowid, chosen.start_char, chosen.id
        """,
        parameters,
    )
    while page := result.fetchmany(1000):
        for row, evidence in page:
            yield Measurement.model_validate(json.loads(row) | {"evidence": json.loads(evidence)})


def read_rows_as_given(connection: DuckDBPyConnection) -> Iterator[Measurement]:
    """All rows, with posts' ids as the input gave them."""
    given = dict(connection.execute("SELECT id, given_id FROM posts JOIN readings ON id = post_id").fetchall())
    for row in read_rows(connection):
        row.post_id = given[row.post_id]
        for item in row.evidence:
            item.post_id = given.get(item.post_id, item.post_id)
        yield row
