"""The user's files of names, kept so that a later ingest needs none of them."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from benchsift.warehouse.connection import transaction


class TaughtFile(NamedTuple):
    name: str
    text: str


def taught_files(connection: DuckDBPyConnection) -> list[TaughtFile]:
    """The one that changed last comes last."""
    return [TaughtFile(*row) for row in connection.execute("FROM taught_names ORDER BY rowid").fetchall()]


def after_teaching(stored: list[TaughtFile], file: TaughtFile) -> list[TaughtFile]:
    """A file replaces the one of its name, and any that it holds whole."""
    return [*(each for each in stored if each.name != file.name and each.text not in file.text), file]


def teach(connection: DuckDBPyConnection, file: TaughtFile) -> None:
    stored = taught_files(connection)
    if (files := after_teaching(stored, file)) != stored:
        with transaction(connection):
            connection.execute("DELETE FROM taught_names")
            connection.executemany("INSERT INTO taught_names VALUES (?, ?)", files)
