import sqlite3
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest

from benchsift.warehouse import connection as connections
from benchsift.warehouse.connection import transaction, writing

pytestmark = pytest.mark.own_duckdb


def as_text_file(db, store):
    db.write_text("model,speed\nQwen3-32B,35\n")


def as_sqlite_file(db, store):
    with closing(sqlite3.connect(db)) as connection:
        connection.execute("CREATE TABLE posts (id)")


def as_other_duckdb_file(db, store):
    with duckdb.connect(db) as connection:
        connection.execute("CREATE TABLE posts AS SELECT 1 AS id")


def as_newer_warehouse(db, store):
    with duckdb.connect(store()) as connection:
        connection.execute("UPDATE benchsift_meta SET value = '999' WHERE key = 'format_version'")


def as_truncated_warehouse(db, store):
    db.write_bytes(store().read_bytes()[:100_000])


def as_warehouse_with_a_bad_header(db, store):
    content = store().read_bytes()
    db.write_bytes(content[:100] + b"\xff" * 20_000 + content[20_100:])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (as_text_file, "not a benchsift warehouse"),
        (as_sqlite_file, "not a benchsift warehouse"),
        (as_other_duckdb_file, "not a benchsift warehouse"),
        (as_newer_warehouse, "newer benchsift"),
        (as_truncated_warehouse, "is damaged"),
        (as_warehouse_with_a_bad_header, "is damaged"),
    ],
)
def test_a_file_that_we_cannot_use_is_named_and_left_alone(make, cause, db, store, cli, write_posts):
    make(db, store)
    posts = write_posts({"id": "1", "text": "Hello"})
    before = {path: path.read_bytes() for path in db.parent.iterdir()}
    for command in (["ingest", posts], ["query", "FROM posts"]):
        result = cli(*command)
        assert result.exit_code == 1
        assert cause in result.stderr
        assert db.name in result.stderr
    assert {path: path.read_bytes() for path in db.parent.iterdir()} == before


def test_damage_deep_in_a_table_is_found_before_anything_is_written(store, cli, write_posts, db):
    with duckdb.connect(store()) as connection:
        connection.execute("SET force_compression = 'uncompressed'")
        connection.execute("INSERT INTO refusals SELECT 'a', range, 'in the hay, a needle' FROM range(50000)")
    damaged = db.read_bytes().replace(b"needlein the hay", b"noodlein the hay", 1)
    assert damaged != db.read_bytes()
    db.write_bytes(damaged)
    assert cli("query", "FROM posts").exit_code == 0
    assert "is damaged" in cli("query", "FROM refusals").stderr
    result = cli("ingest", write_posts({"id": "1", "text": "Hello"}))
    assert result.exit_code == 1
    assert "is damaged" in result.stderr
    assert db.read_bytes() == damaged


def test_a_lock_names_its_holder(store, cli, db, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_PATIENCE_SECONDS", 0.1)
    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, store()], **pipes) as holder:
        holder.stdout.readline()
        for result in (cli("ingest"), cli("query", "SELECT 1")):
            assert result.exit_code == 1
            assert "is locked by" in result.stderr
            assert f"PID {holder.pid}" in result.stderr
    assert cli("query", "SELECT 1").exit_code == 0


@pytest.mark.parametrize("command", [["query", "SELECT 1"], ["ingest"]])
def test_a_missing_warehouse_is_not_made_by_accident(command, cli, db):
    result = cli(*command)
    assert result.exit_code == 1
    assert "There is no warehouse" in result.stderr
    assert not db.exists()


def test_a_folder_is_no_warehouse(cli, db, write_posts):
    db.mkdir()
    result = cli("ingest", write_posts({"id": "1", "text": "Hello"}))
    assert (result.exit_code, "Cannot open" in result.stderr) == (1, True)


@pytest.mark.parametrize("name", ["empty.duckdb", "new/folder/it's.db", "posts.duckdb", "temp.duckdb", "rows.csv"])
def test_a_warehouse_can_have_any_name_or_replace_an_empty_file(name, tmp_path, cli, sql, write_posts):
    (tmp_path / "empty.duckdb").touch()
    assert cli("ingest", write_posts({"id": "1", "text": "Hello"}), "--db", tmp_path / name).exit_code == 0
    assert sql("SELECT text FROM posts", db=tmp_path / name) == [("Hello",)]


def test_an_interrupted_transaction_is_undone(store, make_row, sql, db):
    store([make_row()])
    with writing(db) as connection:
        with pytest.raises(KeyboardInterrupt), transaction(connection):
            connection.execute("DELETE FROM extracted")
            raise KeyboardInterrupt
        with transaction(connection):
            connection.execute("DELETE FROM mentions")
    assert sql("SELECT count(*) FROM extracted") == [(1,)]
