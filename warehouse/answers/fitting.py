"""What an estimate takes from the warehouse."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from benchsift.warehouse.answers.selection import Record
from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.query import select

# More reports than this would slow an answer, and hardly change it.
MOST_RECORDS = 20_000
OLDEST_YEARS = 3


def fitting_records(connection: DuckDBPyConnection, ids: Sequence[str] | None = None) -> list[Record]:
    """Each reporter's middle row for each setup, the newest first. Depths within a factor of two are one setup.

    `speed` is that of each request, and `age` is in years before the warehouse's recent posts.
    With `ids`, each of those rows that can be fitted on, and no other.
    """
    is_middle = "row_number() OVER (alike ORDER BY fitting_speeds.speed, id) = count(*) OVER alike // 2 + 1"
    return select(
        connection,
        f"""
        SELECT
            id, post_id, reporter, created, link, model, devices, quant, engine, placement, host_cpu, host_ram_gb, kv_k,
            metric, concurrency, speculative, depth, bound, is_range, basis, confidence, trusted, remarks, run_id,
            speed / if(scope = 'aggregate', concurrency, 1) AS speed,
            least(greatest(date_diff('day', created, quantile_disc(created, 0.75) OVER ()) / 365, 0), {OLDEST_YEARS})
                AS age
        FROM fitting_speeds
        WINDOW alike AS (
            PARTITION BY hash(
                reporter, model, devices, quant, engine, placement, kv_k, metric, scope, concurrency, speculative,
                trusted, floor(log2(greatest(depth, 2048)))
            )
        )
        QUALIFY {is_middle if ids is None else f"id IN {LISTED}"}
        ORDER BY created DESC NULLS LAST, id
        LIMIT {MOST_RECORDS if ids is None else "NULL"}
        """,
        [] if ids is None else [json_list(ids)],
    ).records()
