"""Groups a post's rows into runs."""

import hashlib

from benchsift.extract.results.result import Result
from benchsift.extract.row import Measurement

RUN_SETUP = ("report_id", "model", "hardware", "quant", "engine", "backend", "concurrency")
OPEN_RUNS = 12
RUN_LINES = 12


def short_hash(*parts: object) -> str:
    return hashlib.blake2b("\x1f".join(map(str, parts)).encode("utf-8", "replace"), digest_size=8).hexdigest()


def assign_runs(pairs: list[tuple[Result, Measurement]]) -> None:
    """A row joins a run just above it that has the same setup and lacks its metric."""
    runs: list[list[tuple[Result, Measurement]]] = []
    for result, row in pairs:
        fitting = [run for run in runs[-OPEN_RUNS:] if all(_together(result, row, *member) for member in run)]
        run = max(reversed(fitting), key=lambda run: _closeness(result, run[-1][0]), default=None)
        if run is None:
            runs.append(run := [])
        run.append((result, row))
        row.run_id = short_hash("run", run[0][1].id)


def _together(result: Result, row: Measurement, other_result: Result, other: Measurement) -> bool:
    here, there = result.tellings[0].place, other_result.tellings[0].place
    if here.cell and there.cell and here.cell.row is not there.cell.row and here.cell.column != there.cell.column:
        return False
    return (
        (row.metric, row.scope == "aggregate") != (other.metric, other.scope == "aggregate")
        and (row.basis == "estimated") == (other.basis == "estimated")
        and here.line.index - there.line.index <= RUN_LINES
        and here.line.section is there.line.section
        and all(getattr(row, column) == getattr(other, column) for column in RUN_SETUP)
    )


def _closeness(result: Result, other: Result) -> tuple[bool, bool, bool]:
    here, there = result.tellings[0].place, other.tellings[0].place
    same_column = bool(here.cell and there.cell and here.cell.column == there.cell.column)
    return (
        here.sentence == there.sentence,
        here.line is there.line or same_column,
        result.value("depth") == other.value("depth"),
    )
