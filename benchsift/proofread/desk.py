"""A warehouse as a proofreading uses it: open only for moments, so that other commands can run beside it."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Self

from duckdb import DuckDBPyConnection

from benchsift.proofread.stored import load_subjects, portions
from benchsift.proofread.subject import Subject
from benchsift.warehouse.connection import reading, transaction, writing
from benchsift.warehouse.errors import WarehouseLockedError

# Long enough for a large ingest. Answers that cost an hour must not be lost to one.
PATIENCE_SECONDS = 3600.0

Opener = Callable[[], AbstractContextManager[DuckDBPyConnection]]


class Desk:
    def __init__(self, read: Opener, write: Opener, tell: Callable[[str], None]) -> None:
        self._read, self._write, self._tell = read, write, tell
        self.patience = PATIENCE_SECONDS

    @classmethod
    def at(cls, db: Path, tell: Callable[[str], None]) -> Self:
        return cls(partial(reading, db), partial(writing, db), tell)

    @classmethod
    def over(cls, connection: DuckDBPyConnection) -> Self:
        return cls(lambda: nullcontext(connection), lambda: nullcontext(connection), lambda _: None)

    def reading(self) -> AbstractContextManager[DuckDBPyConnection]:
        return self._patiently(self._read)

    def writing(self) -> AbstractContextManager[DuckDBPyConnection]:
        return self._patiently(self._write)

    @contextmanager
    def changing(self) -> Iterator[DuckDBPyConnection]:
        """In one transaction."""
        with self.writing() as connection, transaction(connection):
            yield connection

    def subjects(self, post_ids: Sequence[str]) -> Iterator[Subject]:
        for portion in portions(post_ids):
            with self.reading() as connection:
                subjects = load_subjects(connection, portion)
            yield from subjects

    @contextmanager
    def _patiently(self, opened: Opener) -> Iterator[DuckDBPyConnection]:
        started, connection, is_told = time.monotonic(), None, False
        with ExitStack() as stack:
            while connection is None:
                try:
                    connection = stack.enter_context(opened())
                except WarehouseLockedError:
                    if time.monotonic() - started > self.patience:
                        raise
                    if not is_told:
                        self._tell("Waiting for another program to close the warehouse.")
                    is_told = True
                    time.sleep(1)
            yield connection
