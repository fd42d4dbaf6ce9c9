"""Keeps `decision_effects` and `evidence` in step with what the decisions on some posts do."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from duckdb import DuckDBPyConnection

from benchsift.extract.row import Measurement
from benchsift.warehouse.bulk import LISTED, insert_json, json_list, to_json
from benchsift.warehouse.decisions.decision import EDITABLE, REVIEW_RULE, Decision
from benchsift.warehouse.decisions.effects.grounds import taught_names_digest
from benchsift.warehouse.decisions.effects.outcome import quotes_of, tellings_of
from benchsift.warehouse.decisions.effects.verdicts import Effect, PostVerdicts
from benchsift.warehouse.decisions.stored import NOT_UNDONE, lineages_of, read_decisions, rows_in
from benchsift.warehouse.findings.layer import found_rows, lay_findings, lift_findings

DECIDED_IDS = f"(SELECT measurement.id FROM decision_effects WHERE post_id IN {LISTED})"


def reattach_decisions(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> None:
    """For posts whose extracted rows and evidence have just been replaced."""
    reread = json_list(post_ids)
    quoting = "SELECT post_id, unnest(quoted_posts) AS id FROM decision_effects WHERE state <> 'waiting'"
    affected = connection.execute(f"SELECT DISTINCT post_id FROM ({quoting}) WHERE id IN {LISTED}", [reread]).fetchall()
    if affected:
        connection.execute(f"DELETE FROM overruled_evidence WHERE measurement_id IN {DECIDED_IDS}", [reread])
        apply_decisions(connection, [post_id for (post_id,) in affected])


def apply_decisions(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> None:
    """Builds these posts' effects anew from the log, inside the caller's transaction. Findings fill in the rest."""
    found: dict[str, list[Measurement]] = defaultdict(list)
    for row in found_rows(connection, post_ids):
        found[row.post_id].append(row)
    if found:
        lift_findings(connection, post_ids)
    lift_decisions(connection, post_ids)
    effects = [Effect(decision, "waiting") for decision in _latest(connection, post_ids, "waits")]
    decisions: dict[str, list[Decision]] = defaultdict(list)
    for decision in _latest(connection, post_ids, "NOT waits"):
        decisions[decision.post_id].append(decision)
    extracted: dict[str, list[Measurement]] = defaultdict(list)
    for row in rows_in(connection, "extracted", "post_id", list(decisions)):
        extracted[row.post_id].append(row)
    names = taught_names_digest(connection)
    for post_id, lineage in lineages_of(connection, decisions).items():
        effects += PostVerdicts(lineage, extracted[post_id], names, found[post_id]).effects(decisions[post_id])
    _store(connection, effects)
    if any(found.values()):
        lay_findings(connection, post_ids)


def _latest(connection: DuckDBPyConnection, post_ids: Sequence[str], condition: str) -> Iterable[Decision]:
    """The entry that counts for each number."""
    entries = read_decisions(connection, f"post_id IN {LISTED} AND {condition} AND {NOT_UNDONE}", [json_list(post_ids)])
    return {decision.subject: decision for decision in entries}.values()


def lift_decisions(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> None:
    """Leaves the posts as the rules gave them."""
    for statement in (
        f"DELETE FROM evidence WHERE rule = '{REVIEW_RULE}' AND measurement_id IN {DECIDED_IDS}",
        f"INSERT INTO evidence FROM overruled_evidence WHERE measurement_id IN {DECIDED_IDS}",
        f"DELETE FROM overruled_evidence WHERE measurement_id IN {DECIDED_IDS}",
        f"DELETE FROM decision_effects WHERE post_id IN {LISTED}",
    ):
        connection.execute(statement, [json_list(post_ids)])


def _store(connection: DuckDBPyConnection, effects: Sequence[Effect]) -> None:
    overruled, quotes = [], []
    for effect in effects:
        if row := effect.row:
            original = next((each for each in effect.replaces if each.id == row.id), None)
            changed = [name for name in EDITABLE if not original or _differs(name, row, original)]
            overruled += [f"{row.id} {name}" for name in changed if original]
            mark = {"measurement_id": row.id, "rule": REVIEW_RULE}
            quotes += [to_json(vars(item) | mark) for item in row.evidence if item.field in changed]
    if overruled:
        chosen = f"evidence WHERE measurement_id || ' ' || field IN {LISTED}"
        connection.execute(f"INSERT INTO overruled_evidence FROM {chosen}", [json_list(overruled)])
        connection.execute(f"DELETE FROM {chosen}", [json_list(overruled)])
    insert_json(connection, "evidence", quotes)
    insert_json(connection, "decision_effects", [_record(effect) for effect in effects])


def _differs(name: str, row: Measurement, original: Measurement) -> bool:
    if name == "value":
        return tellings_of(row) != tellings_of(original)
    return getattr(row, name) != getattr(original, name) or bool(quotes_of(row, name) and not quotes_of(original, name))


def _record(effect: Effect) -> str:
    decision, row = effect.decision, effect.row
    quotes = (*decision.seen.evidence, *(row.evidence if row else ()))
    return to_json(
        {
            "decision_id": decision.id,
            "post_id": decision.post_id,
            "quoted_posts": sorted({decision.post_id, *(item.post_id for item in quotes)}),
            "state": effect.state,
            "status": effect.status,
            "replaces": [each.id for each in effect.replaces],
            "measurement": row and row.model_dump(exclude={"evidence"}),
        }
    )
