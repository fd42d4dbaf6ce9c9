import shutil

import duckdb
import pytest

from benchsift.extract.row import Measurement
from benchsift.warehouse import schema
from benchsift.warehouse.connection import writing


@pytest.fixture
def sql_files(tmp_path, monkeypatch):
    """Copies of the migrations and the first views, which a test may change as a later release would."""
    for name in ("MIGRATIONS", "VIEWS"):
        monkeypatch.setattr(schema, name, shutil.copytree(getattr(schema, name), tmp_path / name))
    for file in sorted(schema.VIEWS.iterdir())[3:]:
        file.unlink()


def add_migration(script):
    folder = schema.MIGRATIONS / f"{schema.latest_version() + 1:03}"
    folder.mkdir()
    (folder / "change.sql").write_text(script)


def test_every_table_view_and_column_has_a_comment(store, sql):
    store()
    assert sql("SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal AND comment IS NULL") == []
    assert sql("SELECT table_name FROM duckdb_tables() WHERE comment IS NULL") == []
    assert sql("SELECT view_name FROM duckdb_views() WHERE NOT internal AND comment IS NULL") == []


def test_the_table_of_rows_has_the_columns_of_the_row(store, sql):
    store()
    columns = [name for name, *_ in sql("DESCRIBE extracted")]
    assert [*columns, "evidence"] == list(Measurement.model_fields)


def test_an_older_warehouse_is_migrated_once_and_keeps_its_rows(sql_files, store, make_row, sql):
    store([make_row(35)])
    add_migration("ALTER TABLE extracted ADD COLUMN mood VARCHAR DEFAULT 'calm';")
    assert sql("SELECT value, mood FROM extracted") == [(35, "calm")]
    add_migration("UPDATE extracted SET mood = mood || '!';")
    for _ in range(2):
        assert sql("SELECT mood FROM extracted") == [("calm!",)]
    assert sql("SELECT value FROM benchsift_meta WHERE key = 'format_version'") == [(str(schema.latest_version()),)]


def test_a_migration_that_fails_changes_nothing(sql_files, store, make_row, db):
    store([make_row(35)])
    add_migration("DELETE FROM extracted; SELECT error('halfway');")
    with pytest.raises(duckdb.Error, match="halfway"), writing(db):
        pass
    with duckdb.connect(db) as connection:
        assert connection.execute("SELECT value FROM trusted_speeds").fetchall() == [(35,)]


def test_views_follow_their_files_and_the_users_own_stay(sql_files, store, make_row, sql, db):
    store([make_row(35)])
    with duckdb.connect(db) as connection:
        connection.execute("CREATE VIEW mine AS SELECT value FROM trusted_speeds")
    added = schema.VIEWS / "99_added.sql"
    added.write_text("CREATE VIEW added AS SELECT model FROM trusted_speeds;")
    assert sql("FROM added") == [("Qwen3-32B",)]
    added.unlink()
    assert ("added",) not in sql("SHOW TABLES")
    assert sql("FROM mine") == [(35,)]


@pytest.mark.own_duckdb
def test_the_file_has_a_format_that_duckdb_1_4_opens(store, sql):
    store()
    [(tags,)] = sql("SELECT tags FROM duckdb_databases() WHERE NOT internal")
    assert tags["storage_version"].startswith("v1.4")
