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
from benchsift.warehouse.decisions.decision import Decision
from benchsift.warehouse.decisions.ids import DecisionError
from benchsift.warehouse.decisions.log import append
from benchsift.warehouse.decisions.stored import read_decisions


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
    sources = _moved_sources(connection, new)
    append(connection, [_rehomed(decision, sources) for decision in new])
    return len(new)


def _moved_sources(connection: DuckDBPyConnection, decisions: Sequence[Decision]) -> dict[str, str]:
    """Most ids begin with their file's path. A post with the same text and given id shows where the file is now."""
    pairs = {(decision.post_id, decision.text_sha256) for decision in decisions}
    found = connection.execute(
        """
        WITH missing AS (
            FROM (SELECT unnest(?::VARCHAR[]) AS old, unnest(?::VARCHAR[]) AS digest) ANTI JOIN posts ON old = id
        )
        SELECT left(old, -length(given_id)) AS old_source, any_value(left(id, -length(given_id)))
        FROM missing JOIN posts ON sha256(text) = digest
        WHERE id <> given_id AND ends_with(old, ':' || given_id)
        GROUP BY old_source HAVING count(DISTINCT source) = 1
        """,
        [[post_id for post_id, _ in pairs], [digest for _, digest in pairs]],
    )
    return dict(found.fetchall())


def _rehomed(decision: Decision, sources: dict[str, str]) -> Decision:
    old = next((source for source in sources if decision.post_id.startswith(source)), None)
    if old is None:
        return decision

    def moved(post_id: str) -> str:
        return sources[old] + post_id.removeprefix(old) if post_id.startswith(old) else post_id

    decision = decision.model_copy(deep=True)
    decision.post_id = decision.seen.post_id = moved(decision.post_id)
    decision.seen.report_id = moved(decision.seen.report_id)
    for item in decision.seen.evidence:
        item.post_id = moved(item.post_id)
    return decision
