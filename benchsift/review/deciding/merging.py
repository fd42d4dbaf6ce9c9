"""Makes one row of several tellings of a measurement."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from benchsift.warehouse.decisions.cases import Case, load_cases
from benchsift.warehouse.decisions.decision import Decision
from benchsift.warehouse.decisions.ids import DecisionError

OFFERED = 9


def merged(kept: Case, retellings: Sequence[Case]) -> Decision:
    """The kept row's number and setup stay, and the others become further places where its post tells it."""
    if not retellings:
        raise DecisionError("A row cannot be merged with itself.")
    if kept.status == "rejected":
        raise DecisionError(f"{kept.row.id} is rejected. Name the row to keep first, or accept this one.")
    for other in retellings:
        if other.row.post_id != kept.row.post_id:
            raise DecisionError(
                f"{kept.row.id} and {other.row.id} are in different posts. Answers count an author once for a setup; "
                "for a figure that another person passes on, set basis=cited."
            )
        if other.row.unit != kept.row.unit:
            raise DecisionError(f"{kept.row.id} is in {kept.row.unit}, and {other.row.id} in {other.row.unit}.")
    return kept.take_in([other.row for other in retellings])


def maybe_retold(connection: DuckDBPyConnection, case: Case) -> list[Case]:
    """The other rows of the report that this one may retell, the nearest in value first."""
    row = case.row
    found = connection.execute(
        f"""
        SELECT id FROM measurements WHERE post_id = ? AND report_id = ? AND unit = ? AND id <> ?
        ORDER BY abs(value - ?), start_char LIMIT {OFFERED}
        """,
        [row.post_id, row.report_id, row.unit, row.id, row.value],
    )
    return load_cases(connection, [row_id for (row_id,) in found.fetchall()])
