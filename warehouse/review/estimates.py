"""Keeps the table `measurement_estimates` in step with the rows, so that `review` need not load the estimate."""

from collections.abc import Callable, Mapping, Sequence

from duckdb import DuckDBPyConnection

from benchsift.warehouse.answers.fitting import fitting_records
from benchsift.warehouse.answers.selection import Record
from benchsift.warehouse.bulk import LISTED, insert_json, json_list, to_json
from benchsift.warehouse.connection import transaction


def refresh_estimates(
    connection: DuckDBPyConnection, expect: Callable[[Sequence[Record]], Mapping[str, float]]
) -> None:
    """`expect` gives the estimates, by id, for those of some records that are far off. It sees only the new ones."""
    differences = connection.execute("""
        SELECT id, setup, now.id IS NOT NULL
        FROM digested_speeds() AS now FULL JOIN measurement_estimates AS stored USING (id, setup)
        WHERE now.id IS NULL OR stored.id IS NULL
    """).fetchall()
    if not differences:
        return
    new = {row_id: setup for row_id, setup, is_new in differences if is_new}
    expected = expect(fitting_records(connection, ids=list(new))) if new else {}
    with transaction(connection):
        gone = json_list(row_id for row_id, *_ in differences)
        connection.execute(f"DELETE FROM measurement_estimates WHERE id IN {LISTED}", [gone])
        records = [{"id": row_id, "setup": setup, "expected": expected.get(row_id)} for row_id, setup in new.items()]
        insert_json(connection, "measurement_estimates", list(map(to_json, records)))
