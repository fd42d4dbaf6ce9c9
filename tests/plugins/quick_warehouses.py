"""Spares each test the work that is the same for all: building the schema, and starting DuckDB.

A test of how files are opened and closed turns the second off with `@pytest.mark.own_duckdb`.
"""

import shutil
from contextlib import contextmanager

import duckdb
import pytest

from benchsift.warehouse import connection as connections
from benchsift.warehouse import schema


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


@pytest.fixture(scope="session")
def idle_engines():
    """DuckDB instances that have no file attached."""
    return []


@pytest.fixture(autouse=True)
def duckdb_is_reused(idle_engines, request):
    """Attaching a file takes a fifth of the time of `duckdb.connect`, which registers every SQL function anew.

    On a few rows, a second thread only adds the work of waking it.
    """
    connect, usual_settings = connections._connect, dict(connections.SETTINGS)

    @contextmanager
    def attach(db, read_only, settings):
        engine = idle_engines.pop() if idle_engines else duckdb.connect(config=usual_settings | {"threads": 1})
        name, path = db.stem.replace('"', '""'), str(db.resolve()).replace("'", "''")
        try:
            engine.execute(f"""ATTACH '{path}' AS "{name}" (READ_ONLY {read_only})""")
        except duckdb.Error:
            # What a locked or damaged file leads to is for the product's own code to decide.
            engine.close()
            with connect(db, read_only, settings) as connection:
                yield connection
            return
        try:
            with engine.cursor() as connection:
                yield connection.execute(f'USE "{name}".main')
            engine.execute(f'DETACH "{name}"; RESET memory_limit')
        except BaseException:
            engine.close()
            raise
        idle_engines.append(engine)

    def attach_or_connect(db, read_only, settings):
        return (attach if settings == usual_settings else connect)(db, read_only, settings)

    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("own_duckdb"):
            patch.setattr(connections, "_connect", attach_or_connect)
        yield
