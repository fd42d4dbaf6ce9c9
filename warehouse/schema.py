"""The schema: a folder of .sql files in `migrations/` for each format version, and the views in `views/`.

Views hold no data, so they need no migration: all are built again, in file-name order, when any file changes.
"""

import hashlib
import re
from pathlib import Path

from duckdb import CatalogException, DuckDBPyConnection

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.warehouse.errors import WarehouseError

MIGRATIONS = Path(__file__).parent / "migrations"
VIEWS = Path(__file__).parent / "views"
META_TABLE = "benchsift_meta"
# Tells our views from those that users add, which are left alone.
VIEW_NAMES_KEY = "view_names"
NAME_TAKEN = re.compile(r'with name ("[^"]+") already exists')


def read_meta(connection: DuckDBPyConnection) -> dict[str, str]:
    """Empty for a database that is no warehouse yet."""
    try:
        return dict(connection.execute(f"SELECT key, value FROM {META_TABLE}").fetchall())
    except CatalogException:
        return {}


def write_meta(connection: DuckDBPyConnection, key: str, value: str) -> None:
    connection.execute(f"DELETE FROM {META_TABLE} WHERE key = ?", [key])
    connection.execute(f"INSERT INTO {META_TABLE} VALUES (?, ?)", [key, value])


def table_names(connection: DuckDBPyConnection) -> set[str]:
    return {
        name
        for (name,) in connection.execute(
            "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'"
        ).fetchall()
    }


def latest_version() -> int:
    return max(_migrations())


def stored_version(meta: dict[str, str]) -> int:
    return int(meta.get("format_version", 0))


def is_current(meta: dict[str, str]) -> bool:
    return stored_version(meta) == latest_version() and meta.get("views") == _views_digest()


def upgrade(connection: DuckDBPyConnection) -> None:
    """Brings an empty or older database up to date. The caller makes it one transaction."""
    # A failed statement would end the transaction.
    meta = read_meta(connection) if META_TABLE in table_names(connection) else {}
    for view in meta.get(VIEW_NAMES_KEY, "").split():
        connection.execute(f'DROP VIEW IF EXISTS "{view}"')
    migrate(connection, stored_version(meta))
    users_views = _view_names(connection)
    _run(connection, VIEWS)
    views = _view_names(connection) - users_views
    _inherit_comments(connection, views)
    write_meta(connection, VIEW_NAMES_KEY, " ".join(sorted(views)))
    write_meta(connection, "views", _views_digest())


def migrate(connection: DuckDBPyConnection, from_version: int = 0) -> None:
    """Brings the tables up to date, and leaves the views out."""
    for version, folder in sorted(_migrations().items()):
        if version > from_version:
            _run(connection, folder)
    if from_version == 1:
        from benchsift.warehouse.format_1 import upgrade_posts

        upgrade_posts(connection)
    write_meta(connection, "format_version", str(latest_version()))


def _run(connection: DuckDBPyConnection, folder: Path) -> None:
    try:
        connection.execute(_script(folder))
    except CatalogException as error:
        if not (taken := NAME_TAKEN.search(str(error))):
            raise
        raise WarehouseError(
            f"This benchsift needs the name {taken[1]} in the warehouse, and a table or view of your own has it. "
            "Rename yours with DuckDB. The file was left as it is."
        ) from error


def _migrations() -> dict[int, Path]:
    return {int(folder.name): folder for folder in MIGRATIONS.glob("[0-9]*")}


def _script(folder: Path) -> str:
    script = "\n".join(file.read_text("utf-8") for file in sorted(folder.glob("*.sql")))
    return script.replace("$TRUSTED_CONFIDENCE", str(TRUSTED_CONFIDENCE))


def _views_digest() -> str:
    return hashlib.sha256(_script(VIEWS).encode()).hexdigest()[:16]


def _view_names(connection: DuckDBPyConnection) -> set[str]:
    return {
        name for (name,) in connection.execute("SELECT view_name FROM duckdb_views() WHERE NOT internal").fetchall()
    }


def _inherit_comments(connection: DuckDBPyConnection, views: set[str]) -> None:
    """A view's column that has no comment takes that of its namesake: in `extracted`, `posts`, or anywhere."""
    columns = connection.execute("""
        SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal
        ORDER BY table_name = 'extracted', table_name = 'posts', table_name = 'measurements', table_oid DESC
    """).fetchall()
    comments = {column: comment.replace("'", "''") for _, column, comment in columns if comment}
    for view, column, comment in columns:
        if view in views and not comment and column in comments:
            connection.execute(f"""COMMENT ON COLUMN "{view}"."{column}" IS '{comments[column]}'""")
