"""Opens a warehouse. A writer locks out every other process and a reader locks out writers, so keep it short."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from benchsift.warehouse import schema
from benchsift.warehouse.errors import NoWarehouseError, WarehouseError, WarehouseLockedError
from benchsift.warehouse.interrupts import interruptible

Settings = dict[str, str | bool | int | float | list[str]]

# Long enough for another command's short connection to close.
LOCK_PATIENCE_SECONDS = 1.0
MEMORY_BYTES, BYTES_TO_POOL_A_ROW = 600_000_000, 4_000
SETTINGS: Settings = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "storage_compatibility_version": "v1.4.0",
}
# A read-only connection can still read any file, COPY to one, and spill to disk.
SANDBOX: Settings = SETTINGS | {"enable_external_access": False, "temp_directory": "", "lock_configuration": True}
LOCK_HOLDER = re.compile(r"(?:held|open) in\s+(.+?\(PID \d+\))")
DISK_FULL = re.compile(r"No space left on device|File too large|quota exceeded|not enough space on the disk")
DAMAGED = re.compile(r"Corrupt database|read (all|enough) bytes|not a valid DuckDB|Failed to deserialize|replaying WAL")
SYSTEM_FAULTS = (duckdb.IOException, duckdb.FatalException, duckdb.OutOfMemoryException, duckdb.TransactionException)


@contextmanager
def reading(db: Path, *, sandboxed: bool = False) -> Iterator[DuckDBPyConnection]:
    """A read-only connection. An older warehouse is brought up to date first."""
    with _open(db, read_only=True, sandboxed=sandboxed) as connection:
        if schema.is_current(_checked_meta(connection, db)):
            yield connection
            return
    with writing(db):
        pass
    with _open(db, read_only=True, sandboxed=sandboxed) as connection:
        yield connection


@contextmanager
def writing(db: Path, *, create: bool = False, verify: bool = False) -> Iterator[DuckDBPyConnection]:
    """A connection that can write; put each change in a `transaction`. `verify` first reads the whole file."""
    if create and (not db.exists() or (db.is_file() and db.stat().st_size == 0)):
        _create(db)
    # Opening for writing can itself change a file, so first make sure that the file is ours.
    with _open(db, read_only=True) as connection:
        meta = _checked_meta(connection, db, may_be_empty=create)
        if verify:
            _read_every_block(connection)
    with _open(db, read_only=False) as connection:
        if not schema.is_current(meta):
            with transaction(connection):
                schema.upgrade(connection)
        yield connection
        # Closing does this too, but keeps quiet when it fails and leaves the changes in the .wal file alone.
        connection.execute("CHECKPOINT")


@contextmanager
def scratch() -> Iterator[DuckDBPyConnection]:
    """A warehouse's tables in memory, which spill to a temporary folder and are gone afterwards."""
    with (
        TemporaryDirectory(prefix="benchsift-") as folder,
        _plain_errors(Path(folder)),
        duckdb.connect(config=SETTINGS | {"temp_directory": folder}) as connection,
        interruptible(connection),
    ):
        connection.execute("SET enable_progress_bar = false")
        schema.migrate(connection)
        yield connection


def limit_memory(connection: DuckDBPyConnection, rows_to_pool: int = 0) -> None:
    """DuckDB would take most of the machine's memory for a big load. Past this limit it spills to disk.

    Medians cannot spill, so the limit leaves room for the rows that are to be pooled.
    """
    limit = max(MEMORY_BYTES, rows_to_pool * BYTES_TO_POOL_A_ROW)
    connection.execute(f"SET memory_limit = '{limit}B'; SET threads = least(current_setting('threads'), 4)")


@contextmanager
def transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    connection.begin()
    try:
        yield
    except BaseException:
        # After a fatal error there is nothing left to roll back, and the first error is the one to tell.
        with suppress(duckdb.Error):
            connection.rollback()
        raise
    connection.commit()


def write_empty(file: Path) -> None:
    with duckdb.connect(file, config=SETTINGS) as connection:
        with transaction(connection):
            schema.upgrade(connection)
        connection.execute("CHECKPOINT")


def _create(db: Path) -> None:
    """Builds the file under another name, so that a run which dies leaves no half-made warehouse."""
    target = db.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".benchsift-", dir=target.parent) as folder, _plain_errors(db):
            draft = Path(folder, "draft.duckdb")
            write_empty(draft)
            if not target.exists() or target.stat().st_size == 0:
                # A log that a deleted warehouse left behind must not be replayed into the new one.
                Path(f"{target}.wal").unlink(missing_ok=True)
                draft.replace(target)
    except OSError as error:
        raise WarehouseError(f"Cannot create {db}: {error.strerror}.") from error


@contextmanager
def _open(db: Path, *, read_only: bool, sandboxed: bool = False) -> Iterator[DuckDBPyConnection]:
    _check_header(db)
    settings = SANDBOX if sandboxed else SETTINGS
    with _plain_errors(db), _connect(db, read_only, settings) as connection, interruptible(connection):
        if not sandboxed:
            connection.execute("SET enable_progress_bar = false")
        yield connection


def _check_header(db: Path) -> None:
    """DuckDB itself would open a CSV or SQLite file as if it were a database."""
    try:
        with db.open("rb") as file:
            header = file.read(12)
    except FileNotFoundError:
        raise WarehouseError(f"There is no warehouse at {db}. Run `benchsift ingest`, or name one with --db.") from None
    except OSError as error:
        raise WarehouseError(f"Cannot open {db}: {error.strerror}.") from error
    if header[8:] != b"DUCK":
        raise WarehouseError(f"{db} is not a benchsift warehouse: it is no DuckDB file. It was left as it is.")


def _connect(db: Path, read_only: bool, settings: Settings) -> DuckDBPyConnection:
    deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
    while True:
        try:
            return duckdb.connect(db.resolve(), read_only=read_only, config=settings)
        except duckdb.ConnectionException as error:
            raise WarehouseLockedError(f"{db} is locked: this program has it open already. Close it first.") from error
        except duckdb.IOException as error:
            holder = LOCK_HOLDER.search(str(error))
            if not holder and "set lock" not in str(error):
                raise
            if time.monotonic() > deadline:
                name = holder[1] if holder else "another process"
                raise WarehouseLockedError(f"{db} is locked by {name}. Try again when that has closed it.") from error
            time.sleep(0.05)


def _checked_meta(connection: DuckDBPyConnection, db: Path, *, may_be_empty: bool = False) -> dict[str, str]:
    meta = schema.read_meta(connection)
    if not meta and (not may_be_empty or schema.table_names(connection)):
        raise NoWarehouseError(f"{db} is a DuckDB file but not a benchsift warehouse. It was left as it is.")
    if schema.stored_version(meta) > schema.latest_version():
        raise WarehouseError(
            f"{db} was written by a newer benchsift (format {schema.stored_version(meta)}; this one reads up to "
            f"{schema.latest_version()}). Upgrade benchsift. The file was left as it is."
        )
    return meta


def _read_every_block(connection: DuckDBPyConnection) -> None:
    """DuckDB checks a block only when it reads it, and damage must be found before anything is written."""
    limit_memory(connection)
    filled = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main' AND estimated_size > 0"
    for (table,) in connection.execute(filled).fetchall():
        name = table.replace('"', '""')
        connection.execute(f'SELECT max(hash(COLUMNS(*))) FROM "{name}"').fetchall()


@contextmanager
def _plain_errors(db: Path) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        cause = str(error).partition("\n")[0]
        if DISK_FULL.search(cause):
            message = f"The disk is full, so {db} holds only finished batches. Make room and run the command again."
            if (log := Path(f"{db.resolve()}.wal")).exists():
                message += f" Until then keep {log.name} with it: the latest changes are only in that file."
        elif DAMAGED.search(cause):
            message = f"{db} is damaged. Restore a copy, or ingest into a new file. ({cause})"
        elif isinstance(error, SYSTEM_FAULTS):
            message = f"Cannot use {db}: {cause}"
        else:
            raise
        raise WarehouseError(message) from error
