"""Parquet, read by DuckDB a few rows at a time."""

import glob
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from benchsift.corpus.formats.json_document import DECODER
from benchsift.corpus.limits import MAX_PARQUET_MEMORY, MAX_RECORD_CHARS, check_expansion, too_long
from benchsift.corpus.post import InputError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MAGIC = b"PAR1"
_ROWS_AT_ONCE = 32
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "memory_limit": MAX_PARQUET_MEMORY,
    "temp_directory": "",
    "threads": 1,
}


def parquet_rows(path: Path, on_progress: Callable[[int], None]) -> Iterator[tuple[int, object]]:
    """Each row's number and its values by name."""
    import duckdb

    size, reported, characters = path.stat().st_size, 0, 0
    try:
        with duckdb.connect(config=_SETTINGS) as connection:
            count, rows = _rows_as_json(connection, path)
            for number, text in enumerate(rows, 1):
                record = DECODER.decode(text) if text else {}
                lengths = (len(value) for value in record.values() if isinstance(value, str))
                characters += sum(lengths) if record else MAX_RECORD_CHARS
                check_expansion(size, characters)
                yield number, record or InputError(too_long("row"))
                if number % 1000 == 0:
                    on_progress(size * number // count - reported)
                    reported = size * number // count
    except duckdb.OutOfMemoryException:
        raise InputError(f"a group of rows unpacks to more than the limit of {MAX_PARQUET_MEMORY}") from None
    except (duckdb.Error, UnicodeError) as error:
        detail = str(error).partition("\n")[0]
        raise InputError(f"not a whole, readable Parquet file ({detail})") from None
    on_progress(size - reported)


def _rows_as_json(connection: "DuckDBPyConnection", path: Path) -> tuple[int, Iterator[str | None]]:
    """The number of rows, and each as JSON, so that dates and structs come as they do from any other format."""
    connection.execute("SET enable_progress_bar = false")
    table, file = "read_parquet(?, hive_partitioning = false)", [glob.escape(str(path.absolute()))]
    [(count,)] = connection.execute(f"SELECT count(*) FROM {table}", file).fetchall()
    columns = connection.execute(f"DESCRIBE FROM {table}", file).fetchall()
    members = ", ".join(_member(name, kind) for name, kind, *_ in columns)
    rows = f"SELECT to_json(struct_pack({members})) AS json FROM {table}"
    connection.execute(f"SELECT CASE WHEN length(json) <= {MAX_RECORD_CHARS} THEN json END FROM ({rows})", file)
    return count, (text for batch in iter(lambda: connection.fetchmany(_ROWS_AT_ONCE), []) for (text,) in batch)


def _member(name: str, kind: str) -> str:
    column = '"' + name.replace('"', '""') + '"'
    # Older writers store strings as bytes.
    return f"{column} := try(decode({column}))" if kind == "BLOB" else f"{column} := {column}"
