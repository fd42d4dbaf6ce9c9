"""What the site takes from the warehouse, beside the figures of an answer."""

from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.warehouse.answers.selection import Record, Selection
from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.query import select

FILTERED_COLUMNS = "model, hardware, devices, cards, placement, quant"


def unconfirmed_speeds(connection: DuckDBPyConnection, selection: Selection) -> list[Record]:
    """The doubtful speeds that are more likely right than wrong."""
    condition = selection.condition()
    sql = f"FROM likely_figures WHERE NOT trusted AND duplicate IS NULL AND {condition.sql}"
    return select(connection, sql, condition.parameters).records()


def resources(connection: DuckDBPyConnection, selection: Selection) -> list[Record]:
    """Memory, power and the like, held to the same thresholds as a speed."""
    condition = selection.condition()
    return select(
        connection,
        f"""
        WITH wanted AS (
            SELECT *, status <> 'unreviewed' OR confidence >= {TRUSTED_CONFIDENCE} AS trusted
            FROM with_setups('measurements')
            WHERE unit NOT IN ('tok/s', 's') AND basis <> 'estimated' AND (trusted OR confidence >= 0.5)
                AND model IS NOT NULL AND hardware IS NOT NULL AND {condition.sql}
        )
        FROM with_sources('wanted')
        """,
        condition.parameters,
    ).records()


def left_out_by_setup(connection: DuckDBPyConnection, selection: Selection) -> list[Record]:
    """How many speeds are in no answer, by reason and by all that a page can filter on."""
    condition = selection.condition()
    return select(
        connection,
        f"""
        SELECT reason, {FILTERED_COLUMNS}, count(*) AS speeds
        FROM (
            SELECT reason, {FILTERED_COLUMNS} FROM left_out_speeds WHERE {condition.sql}
            UNION ALL
            SELECT duplicate, {FILTERED_COLUMNS} FROM speed_figures WHERE duplicate IS NOT NULL AND {condition.sql}
        )
        GROUP BY ALL ORDER BY ALL
        """,
        condition.parameters * 2,
    ).records()


def evidence_of(connection: DuckDBPyConnection, ids: Iterable[str]) -> list[Record]:
    """The spans behind these rows' fields. Words that a correction has overruled are no evidence any more."""
    return select(
        connection,
        f"""
        WITH overruled AS (
            SELECT id AS measurement_id, unnest(list_filter(
                json_keys(to_json(before)),
                lambda name: (to_json(before) -> name) IS DISTINCT FROM (to_json(after) -> name)
            )) AS field
            FROM measurements AS after JOIN extracted AS before USING (id)
            WHERE after.status = 'corrected'
        )
        SELECT measurement_id, field, post_id, start_char, end_char
        FROM evidence ANTI JOIN overruled USING (measurement_id, field)
        WHERE measurement_id IN {LISTED}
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
