"""What the site takes from the warehouse, beside the figures of an answer."""

from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.warehouse.answers.selection import Record, Selection
from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.query import select

FILTERED_COLUMNS = "model, hardware, devices, cards, placement, quant"
TRUSTED = f"(status <> 'unreviewed' OR confidence >= {TRUSTED_CONFIDENCE})"
LIKELY = f"({TRUSTED} OR confidence >= 0.5)"


def unconfirmed_speeds(connection: DuckDBPyConnection) -> list[Record]:
    """Of the connection's `Figures`, the doubtful speeds that are more likely right than wrong."""
    return select(connection, "FROM offered WHERE NOT trusted AND duplicate IS NULL").records()


def figures_beside_answers(connection: DuckDBPyConnection, selection: Selection) -> list[Record]:
    """Memory, power and the like, held to the same thresholds as a speed; and the likely speeds that name no model.

    They have those columns of `likely_figures` that a card needs.
    """
    condition = selection.condition()
    return select(
        connection,
        f"""
        WITH wanted AS (
            SELECT
                *, {TRUSTED} AND model IS NOT NULL AS trusted,
                (value + coalesce(value_max, value)) / 2 AS speed, bound IS NULL AS typical,
                settings_of(backend, engine_version, kv_k, kv_v, context, workload, flags) AS settings
            FROM with_setups('measurements')
            WHERE if(unit IN ('tok/s', 's'), model IS NULL AND value > 0 AND flaw IS NULL, model IS NOT NULL)
                AND {LIKELY} AND basis <> 'estimated' AND hardware IS NOT NULL AND {condition.sql}
        )
        FROM with_sources('wanted')
        """,
        condition.parameters,
    ).records()


def unplaced_speeds(connection: DuckDBPyConnection, selection: Selection) -> list[Record]:
    """The speeds that a source does report, but whose setup is unknown, unlikely or against physics."""
    condition = selection.condition()
    return select(
        connection,
        f"""
        SELECT id, report_id, post_id, start_char, end_char, model, hardware
        FROM with_setups('measurements')
        WHERE unit IN ('tok/s', 's') AND basis <> 'estimated' AND {condition.sql}
            AND NOT ({LIKELY} AND hardware IS NOT NULL AND flaw IS NULL)
        ORDER BY report_id, start_char, id
        """,
        condition.parameters,
    ).records()


def left_out_by_setup(connection: DuckDBPyConnection, selection: Selection) -> list[Record]:
    """How many speeds are in no answer, by reason and by all that a page can filter on. It needs the same `Figures`."""
    condition = selection.condition()
    return select(
        connection,
        f"""
        SELECT reason, {FILTERED_COLUMNS}, count(*) AS speeds
        FROM (
            SELECT reason, {FILTERED_COLUMNS} FROM left_out_speeds WHERE {condition.sql}
            UNION ALL
            SELECT duplicate, {FILTERED_COLUMNS} FROM offered WHERE trusted AND duplicate IS NOT NULL
        )
        GROUP BY ALL ORDER BY ALL
        """,
        condition.parameters,
    ).records()


def evidence_of(connection: DuckDBPyConnection, ids: Iterable[str]) -> list[Record]:
    """The spans behind these rows' fields, as findings and corrections have left them."""
    return select(
        connection,
        f"""
        SELECT measurement_id, field, post_id, start_char, end_char
        FROM evidence
        WHERE measurement_id IN {LISTED} AND start_char < end_char
        ORDER BY ALL
        """,
        [json_list(ids)],
    ).records()


def posts_by_id(connection: DuckDBPyConnection, ids: Iterable[str]) -> dict[str, Record]:
    """`appeared` is the post's date or, if it has none, that of the first file that brought it."""
    posts = select(
        connection,
        f"""
        WITH first_files AS (
            SELECT post_id AS id, min(written) AS written
            FROM post_copies JOIN ingested_files ON ingested_files.id = file_id GROUP BY ALL
        )
        SELECT id, text, source, coalesce(created, written, TIMESTAMP 'epoch') AS appeared
        FROM posts LEFT JOIN first_files USING (id) WHERE id IN {LISTED}
        """,
        [json_list(ids)],
    )
    return {post["id"]: post for post in posts.records()}
