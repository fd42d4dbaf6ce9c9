"""Decisions out of one warehouse and into another, as JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection
from pydantic import ValidationError

from benchsift.corpus.content import Content
from benchsift.corpus.formats.json_lines import json_lines
from benchsift.corpus.post import InputError
from benchsift.corpus.sources import Source
from benchsift.corpus.unpacking import byte_blocks
from benchsift.warehouse.connection import transaction
from benchsift.warehouse.decisions.decision import Decision
from benchsift.warehouse.decisions.effects.applying import apply_decisions
from benchsift.warehouse.decisions.ids import DecisionError
from benchsift.warehouse.decisions.log import append, next_moment
from benchsift.warehouse.decisions.stored import read_decisions
from benchsift.warehouse.decisions.transfer.homes import home_waiting
from benchsift.warehouse.format_1 import without_paths


def export_lines(connection: DuckDBPyConnection) -> list[str]:
    # Escaping all but ASCII keeps the text exact, and harmless in a terminal.
    return [json.dumps(decision.model_dump(mode="json")) + "\n" for decision in read_decisions(connection)]


def check_covers(file: Path, lines: Sequence[str]) -> None:
    """An earlier export may be replaced only if its decisions are all in this one."""
    if file.is_file() and file.stat().st_size:
        ids = {json.loads(line)["id"] for line in lines}
        try:
            is_covered = all(decision.id in ids for decision in _decisions_in(str(file)))
        except InputError:
            is_covered = False
        if not is_covered:
            raise DecisionError(
                f"{file} holds other things than this log's decisions. Import it, or name another file."
            )


def read_export(file: str) -> list[Decision]:
    """`-` is stdin."""
    try:
        return list(_decisions_in(file))
    except InputError as error:
        raise DecisionError(f"{file}:{error.line or 1}: {error.cause}. Nothing was imported.") from None


def _decisions_in(file: str) -> Iterator[Decision]:
    source = Source(file, None if file == "-" else Path(file))
    for line, record in json_lines(Content(byte_blocks(source, lambda _: None), None)):
        if isinstance(record, InputError):
            raise InputError(record.cause, line)
        try:
            yield Decision.model_validate_json(json.dumps(record))
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
            raise InputError(f"not a decision ({cause})", line) from None


def import_decisions(connection: DuckDBPyConnection, decisions: Sequence[Decision]) -> int:
    """Adds those that the log lacks, and gives their number."""
    present = {each for (each,) in connection.execute("SELECT id FROM decisions").fetchall()}
    new = list({decision.id: decision for decision in decisions if decision.id not in present}.values())
    pathless = [each if each.origin else without_paths(each) for each in new]
    with transaction(connection):
        append(connection, pathless, imported_at=next_moment(connection))
        home_waiting(connection)
        waiting = connection.execute("SELECT DISTINCT post_id FROM decisions WHERE waits").fetchall()
        apply_decisions(connection, [post_id for (post_id,) in waiting])
    return len(new)
