"""Runs users' SQL, which may read the warehouse and nothing else."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from benchsift.warehouse.connection import DAMAGED, reading
from benchsift.warehouse.errors import QueryError

# The sandbox is the guard; this list gives the clearer message. MULTI is a SELECT with a PIVOT.
READING_STATEMENTS = ("SELECT", "MULTI", "PRAGMA")
# EXPLAIN ANALYZE runs its statement, so it is what follows that must only read.
EXPLAIN = re.compile(r"\A\s*explain\s+(?:analy[sz]e\s+)?", re.IGNORECASE)


class Result(NamedTuple):
    columns: list[str]
    rows: Iterator[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def select(connection: DuckDBPyConnection, sql: str, parameters: Sequence[Any] | dict[str, Any] = ()) -> Result:
    """Streams a result, with JSON columns parsed and each column under a name of its own."""
    description = connection.execute(sql, parameters).description
    json_columns = {index for index, column in enumerate(description) if str(column[1]) == "JSON"}

    def rows() -> Iterator[tuple[Any, ...]]:
        while page := connection.fetchmany(2048):
            if not json_columns:
                yield from page
                continue
            for row in page:
                yield tuple(json.loads(cell) if cell and i in json_columns else cell for i, cell in enumerate(row))

    return Result(_distinct([column[0] for column in description]), rows())


@contextmanager
def users_query(db: Path, sql: str, parameters: Sequence[Any] | dict[str, Any] = ()) -> Iterator[Result]:
    with reading(db, sandboxed=True) as connection:
        try:
            _check_statements(connection, sql)
            yield select(connection, sql, parameters)
        except duckdb.PermissionException as error:
            raise QueryError("A query can read the warehouse only, and no other file.") from error
        except duckdb.Error as error:
            if DAMAGED.search(str(error)):
                raise
            raise QueryError(str(error)) from error


def _check_statements(connection: DuckDBPyConnection, sql: str) -> None:
    statements = connection.extract_statements(EXPLAIN.sub("", sql))
    if not statements:
        raise QueryError("The query is empty.")
    # Before DuckDB 2, a PIVOT is parsed as several statements, and those that are added have no text.
    written = [statement for statement in statements if statement.query.strip()]
    if any(statement.type.name not in READING_STATEMENTS for statement in written):
        raise QueryError("A query is read-only: it can SELECT, DESCRIBE, SUMMARIZE and EXPLAIN, but change nothing.")
    if len(written) > 1:
        raise QueryError("Give one statement at a time.")


def _distinct(names: list[str]) -> list[str]:
    """A join often gives two columns called `id`, and a JSON object would keep only one."""
    taken: dict[str, None] = {}
    for name in names:
        free, copy = name, 0
        while free in taken:
            copy += 1
            free = f"{name}_{copy}"
        taken[free] = None
    return list(taken)
