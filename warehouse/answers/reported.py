"""The names that occur in the rows, known to the gazetteers or not."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from benchsift.normalize.canonical import Device


@dataclass(frozen=True, slots=True)
class Reported:
    """`rigs` maps the label of each rig to its devices."""

    models: list[str]
    quants: list[str]
    engines: list[str]
    rigs: dict[str, list[Device]]


def reported_names(connection: DuckDBPyConnection) -> Reported:
    """Untrusted and rejected rows count too, so that an answer can say what it left out."""
    rows = connection.execute("""
        SELECT model, quant, engine, rig_label(hardware), hardware
        FROM all_measurements
        GROUP BY GROUPING SETS (model, quant, engine, hardware)
        ORDER BY ALL
    """).fetchall()
    models, quants, engines = ([row[column] for row in rows if row[column] is not None] for column in range(3))
    rigs = {label: [Device(each["name"], each["count"]) for each in devices] for *_, label, devices in rows if label}
    return Reported(models, quants, engines, rigs)
