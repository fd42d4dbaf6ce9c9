"""A copy of the gazetteers' specs, so that SQL can join them to rows."""

import hashlib

from duckdb import DuckDBPyConnection

from benchsift.gazetteers.loader import Gazetteers
from benchsift.warehouse.bulk import insert_json
from benchsift.warehouse.connection import transaction
from benchsift.warehouse.schema import read_meta, write_meta


def refresh_known(connection: DuckDBPyConnection, gazetteers: Gazetteers) -> None:
    tables = {
        "known_models": [entry.model_dump_json() for entry in gazetteers.models],
        "known_devices": [entry.model_dump_json() for entry in gazetteers.devices],
        "known_quants": [entry.model_dump_json() for entry in gazetteers.quants],
    }
    digest = hashlib.sha256(repr(tables).encode()).hexdigest()[:16]
    if read_meta(connection).get("gazetteers") == digest:
        return
    with transaction(connection):
        for table, entries in tables.items():
            connection.execute(f"DELETE FROM {table}")
            insert_json(connection, table, entries)
        write_meta(connection, "gazetteers", digest)
