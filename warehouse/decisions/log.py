"""Adds to the log. An undo is one more entry; only an import that is taken back leaves none."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from duckdb import DuckDBPyConnection

from benchsift.warehouse.bulk import LISTED, insert_json, json_list, to_json
from benchsift.warehouse.connection import transaction
from benchsift.warehouse.decisions.decision import Decision, new_id, now
from benchsift.warehouse.decisions.effects.applying import apply_decisions
from benchsift.warehouse.decisions.ids import DecisionError, full_ids
from benchsift.warehouse.decisions.stored import NOT_UNDONE, read_decisions

TICK = timedelta(microseconds=1)


def record(connection: DuckDBPyConnection, decisions: Sequence[Decision]) -> str:
    """Saves new decisions as one step, and gives the step's id."""
    step = new_id()
    start = next_moment(connection)
    entries = [
        each.model_copy(update={"step": step, "decided_at": start + n * TICK}) for n, each in enumerate(decisions)
    ]
    with transaction(connection):
        append(connection, entries, imported_at=None)
        apply_decisions(connection, list({decision.post_id for decision in decisions}))
    return step


def next_moment(connection: DuckDBPyConnection) -> datetime:
    """The latest entry wins, so a clock that was set back must not put a new one before the others."""
    [(last,)] = connection.execute("SELECT max(greatest(decided_at, imported_at)) FROM decisions").fetchall()
    return max(now(), (last or datetime.min) + TICK)


def append(connection: DuckDBPyConnection, decisions: Sequence[Decision], imported_at: datetime | None) -> None:
    """An imported entry waits until its post is found, and so does any later one on its number."""
    waiting = {each for (each,) in connection.execute("SELECT DISTINCT subject FROM decisions WHERE waits").fetchall()}
    records = [
        each.model_dump(mode="json")
        | {"imported_at": imported_at, "waits": bool(imported_at) or each.subject in waiting}
        for each in decisions
    ]
    insert_json(connection, "decisions", list(map(to_json, records)))


def undo(connection: DuckDBPyConnection, decisions: Sequence[Decision]) -> None:
    record(
        connection,
        [each.model_copy(update={"id": new_id(), "action": "undo", "undoes": each.id}) for each in decisions],
    )


def standing(connection: DuckDBPyConnection, column: str, keys: Sequence[str]) -> list[Decision]:
    """The entries with these ids or steps that can still be undone."""
    return read_decisions(connection, f"{column} IN {LISTED} AND {NOT_UNDONE}", [json_list(keys)])


def undo_last_command(connection: DuckDBPyConnection) -> list[Decision]:
    """Gives the decisions that were taken back: those of the last step, or all that the last import brought."""
    last = connection.execute(f"""
        SELECT step, imported_at FROM decisions WHERE imported_at IS NOT NULL OR {NOT_UNDONE}
        ORDER BY coalesce(imported_at, decided_at) DESC LIMIT 1
    """).fetchall()
    if not last:
        raise DecisionError("There is no decision to undo.")
    [(step, imported_at)] = last
    if not imported_at:
        decisions = standing(connection, "step", [step])
        undo(connection, decisions)
        return decisions
    imported = read_decisions(connection, "imported_at = ?", [imported_at])
    with transaction(connection):
        connection.execute("DELETE FROM decisions WHERE imported_at = ?", [imported_at])
        apply_decisions(connection, list({decision.post_id for decision in imported}))
    return imported


def latest_on(connection: DuckDBPyConnection, typed: Sequence[str]) -> list[Decision]:
    """The decisions with these ids, and the latest on the rows with these ids."""
    latest = """
        SELECT id AS entry, unnest([id, measurement_id]) AS id FROM decision_log
        WHERE state IN ('holds', 'stale', 'waiting')
    """
    ids = full_ids(connection, typed, latest, "decided row or standing decision")
    entries = connection.execute(f"SELECT entry FROM ({latest}) WHERE id IN {LISTED}", [json_list(ids)]).fetchall()
    return standing(connection, "id", [entry for (entry,) in entries])
