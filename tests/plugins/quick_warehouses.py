"""Spares each test the work that is the same for all: building the schema, starting DuckDB and opening the file.

A test of how files are opened and closed turns the last two off with `@pytest.mark.own_duckdb`.
"""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from benchsift.warehouse import connection as connections
from benchsift.warehouse import schema
from benchsift.warehouse.errors import BenchsiftError

CONNECT, USUAL_SETTINGS = connections._connect, dict(connections.SETTINGS)
IDLE = []


@pytest.fixture(scope="session", autouse=True)
def new_warehouses_are_copies(tmp_path_factory):
    write_empty, built = connections.write_empty, {}

    def copy_empty(file):
        which = schema.MIGRATIONS, schema.VIEWS, schema.latest_version()
        if which not in built:
            write_empty(file)
            built[which] = shutil.copy(file, tmp_path_factory.mktemp("empty"))
        shutil.copy(built[which], file)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(connections, "write_empty", copy_empty)
        yield


def stamp(db):
    """Changes with any write to the warehouse."""
    status = db.stat()
    return db.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, Path(f"{db.resolve()}.wal").exists()


class Engine:
    """A DuckDB instance. Its warehouse stays attached for the next connection, unless the file changes meanwhile.

    Attaching takes a fifth of the time of `duckdb.connect`, which registers every SQL function anew. On a few rows, a
    second thread only adds the work of waking it.
    """

    def __init__(self):
        self.instance = duckdb.connect(config=USUAL_SETTINGS | {"threads": 1})
        self.name = self.stamp = None

    def attach(self, db):
        if self.stamp != stamp(db):
            self.detach()
            name, path = db.stem.replace('"', '""'), str(db.resolve()).replace("'", "''")
            self.instance.execute(f"""ATTACH '{path}' AS "{name}" (READ_ONLY false)""")
            self.name, self.stamp = name, stamp(db)

    def detach(self):
        if self.name:
            self.instance.execute(f'DETACH "{self.name}"')
            self.name = self.stamp = None

    @contextmanager
    def connection(self, db, read_only):
        try:
            with self.instance.cursor() as connection:
                yield connection.execute(f'USE "{self.name}".main')
            assert not read_only or self.stamp == stamp(db), "a read-only connection has written"
            self.instance.execute("RESET memory_limit")
        except BaseException as error:
            if isinstance(error, BenchsiftError) and self.stamp == stamp(db):
                self.instance.execute("RESET memory_limit")
                IDLE.append(self)
            else:
                self.instance.close()
            raise
        self.stamp = stamp(db)
        IDLE.append(self)


def let_go():
    for engine in IDLE:
        engine.detach()


def after_letting_go(function):
    """For what may open the warehouse by itself."""
    return lambda *arguments, **options: let_go() or function(*arguments, **options)


@contextmanager
def attach_or_connect(db, read_only, settings):
    if settings == USUAL_SETTINGS and not stamp(db)[-1]:
        engine = IDLE.pop() if IDLE else Engine()
        let_go()
        try:
            engine.attach(db)
        except duckdb.Error:
            engine.instance.close()
        else:
            with engine.connection(db, read_only) as connection:
                yield connection
            return
    # What a locked, damaged or half-written file leads to is for the product's own code to decide.
    with CONNECT(db, read_only, settings) as connection:
        yield connection


@pytest.fixture(autouse=True)
def duckdb_is_reused(request):
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("own_duckdb"):
            patch.setattr(connections, "_connect", attach_or_connect)
            patch.setattr(duckdb, "connect", after_letting_go(duckdb.connect))
            patch.setattr(subprocess.Popen, "__init__", after_letting_go(subprocess.Popen.__init__))
        yield
    let_go()
