"""The rows that `export` writes."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection, IOException

from benchsift.warehouse.answers.selection import Condition, Selection
from benchsift.warehouse.query import Result, select


def exported_rows(connection: DuckDBPyConnection, columns: Sequence[str], wanted: Selection, trusted: bool) -> Result:
    return select(connection, *_query(columns, wanted, trusted))


def write_parquet(
    connection: DuckDBPyConnection, columns: Sequence[str], wanted: Selection, trusted: bool, file: Path
) -> None:
    sql, parameters = _query(columns, wanted, trusted)
    path = str(file.absolute()).replace("'", "''")
    copy = f"COPY ({sql}) TO '{path}' (FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false)"
    try:
        connection.execute(copy, parameters)
    except IOException as error:
        # The fault lies with the file, and must not pass for one of the warehouse.
        raise OSError(None, str(error).partition("\n")[0].rpartition(": ")[2]) from error


def _query(columns: Sequence[str], wanted: Selection, trusted: bool) -> Condition:
    condition = wanted.condition()
    source = "trusted_speeds" if trusted else "measurements"
    sql = f"""
        SELECT {", ".join(f'"{column}"' for column in columns)} FROM quoted_measurements
        WHERE id IN (SELECT id FROM with_setups('{source}') WHERE {condition.sql})
        ORDER BY post_id, start_char, id
    """
    return Condition(sql, condition.parameters)
