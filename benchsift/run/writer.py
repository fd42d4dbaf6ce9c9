"""The one writer: stores workers' results, several batches to a transaction."""

import time
from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from benchsift.run.job import BatchResult
from benchsift.run.progress import Progress, Summary
from benchsift.warehouse.connection import transaction
from benchsift.warehouse.rows import replace_failures, replace_rows

# A commit costs about the same for one batch as for twenty. This bounds the work that a crash can lose...
COMMIT_SECONDS = 5.0
# ...and this the memory that waiting results take.
COMMIT_ROWS = 20_000


def write_results(
    connection: DuckDBPyConnection, results: Iterable[BatchResult], rules: str, progress: Progress, summary: Summary
) -> None:
    waiting: list[BatchResult] = []
    due = time.monotonic() + COMMIT_SECONDS
    for result in results:
        waiting.append(result)
        progress.advance(len(result.rows.post_ids))
        summary.extracted_rows += len(result.rows.extracted)
        for failure in result.failures:
            summary.add_refusal(failure)
            progress.refused(failure)
        if time.monotonic() >= due or sum(len(each.rows.extracted) for each in waiting) >= COMMIT_ROWS:
            _commit(connection, waiting, rules)
            waiting, due = [], time.monotonic() + COMMIT_SECONDS
    if waiting:
        _commit(connection, waiting, rules)


def _commit(connection: DuckDBPyConnection, results: list[BatchResult], rules: str) -> None:
    whole = BatchResult.joined(results)
    with transaction(connection):
        replace_rows(connection, whole.rows, rules)
        replace_failures(connection, whole.rows.post_ids, whole.failures)
