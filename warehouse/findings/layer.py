"""Lays findings over the rules' rows, and lifts them off. The table `evidence` follows the rows that are in force."""

from collections.abc import Sequence

import orjson
from duckdb import DuckDBPyConnection

from benchsift.extract.row import Measurement
from benchsift.warehouse.bulk import LISTED, insert_json, json_list, to_json
from benchsift.warehouse.findings.finding import Finding

IN_FORCE = f"(SELECT id FROM findings WHERE in_force AND post_id IN {LISTED})"


def insert_findings(connection: DuckDBPyConnection, findings: Sequence[tuple[str, Finding]]) -> None:
    """Each with its model's name. They are not in force until they are laid."""
    records = [
        {
            "id": each.row.id,
            "post_id": each.row.post_id,
            "proofreader": name,
            "verdict": each.verdict,
            "overrules": each.overrules,
            "in_force": False,
            "measurement": each.row.model_dump(exclude={"evidence"}),
            "evidence": [{"measurement_id": each.row.id, **vars(item)} for item in each.row.evidence],
        }
        for name, each in findings
    ]
    insert_json(connection, "findings", list(map(to_json, records)))


def found_rows(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> list[Measurement]:
    """In force or not."""
    query = f"SELECT to_json(measurement), to_json(evidence) FROM findings WHERE post_id IN {LISTED}"
    return [
        Measurement.model_validate(orjson.loads(row) | {"evidence": orjson.loads(quotes)})
        for row, quotes in connection.execute(query, [json_list(post_ids)]).fetchall()
    ]


def lift_findings(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> None:
    for statement in (
        f"DELETE FROM evidence WHERE measurement_id IN {IN_FORCE}",
        f"INSERT INTO evidence FROM overruled_evidence WHERE measurement_id IN {IN_FORCE}",
        f"DELETE FROM overruled_evidence WHERE measurement_id IN {IN_FORCE}",
        f"UPDATE findings SET in_force = false WHERE post_id IN {LISTED}",
    ):
        connection.execute(statement, [json_list(post_ids)])


def lay_findings(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> None:
    """Puts those in force whose number no person has decided."""
    for statement in (
        f"""
        UPDATE findings SET in_force = true
        WHERE post_id IN {LISTED}
            AND id NOT IN (SELECT unnest([measurement.id] || replaces) FROM decision_effects WHERE status IS NOT NULL)
            AND NOT EXISTS (
                FROM decision_effects AS effect JOIN evidence AS told ON told.measurement_id = effect.measurement.id
                WHERE told.field = 'value' AND effect.post_id = findings.post_id
                    AND told.start_char < findings.measurement.end_char
                    AND findings.measurement.start_char < told.end_char
            )
        """,
        f"INSERT INTO overruled_evidence FROM evidence WHERE measurement_id IN {IN_FORCE}",
        f"DELETE FROM evidence WHERE measurement_id IN {IN_FORCE}",
        f"INSERT INTO evidence SELECT unnest(evidence, max_depth := 2) FROM findings WHERE id IN {IN_FORCE}",
    ):
        connection.execute(statement, [json_list(post_ids)])


def withdraw_findings(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> None:
    """Of these posts and of those whose thread has them. The replies stay, to be checked against the thread again."""
    asked = "SELECT post_id, unnest(texts).post_id AS shown FROM proofreader_replies WHERE state <> 'unchecked'"
    query = f"SELECT DISTINCT post_id FROM ({asked}) WHERE shown IN {LISTED}"
    if affected := [post_id for (post_id,) in connection.execute(query, [json_list(post_ids)]).fetchall()]:
        remove_findings(connection, affected)


def remove_findings(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> None:
    lift_findings(connection, post_ids)
    for statement in ("DELETE FROM findings", "UPDATE proofreader_replies SET state = 'unchecked'"):
        connection.execute(f"{statement} WHERE post_id IN {LISTED}", [json_list(post_ids)])


def adopt_findings(connection: DuckDBPyConnection) -> None:
    """Makes the findings the extracted rows, for a run that keeps nothing."""
    connection.execute("""
        DELETE FROM extracted WHERE id IN (SELECT id FROM findings WHERE in_force);
        INSERT INTO extracted SELECT measurement.* FROM findings WHERE in_force
    """)
