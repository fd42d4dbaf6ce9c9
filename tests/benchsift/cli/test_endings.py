"""Ctrl-C is never lost, and status 0 means that everything was stored."""

import os
import signal
import subprocess
import sys

import duckdb
import pytest

from benchsift.run import pool
from benchsift.warehouse.connection import writing
from benchsift.warehouse.errors import WarehouseError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# The real start and end of the program, around a stand-in for the commands.
PROGRAM = """
import atexit, signal, sys, time, types
from benchsift.cli import main

def press():
    signal.raise_signal(signal.SIGINT)

class Finalized:
    def __del__(self):
        press()

def swallowed():
    Finalized()
    time.sleep(0.5)
    print("went on")

def disguised():
    try:
        press()
    except KeyboardInterrupt:
        pass
    raise ImportError

def twice():
    try:
        press()
    finally:
        press()
        print("tidied up")

def on_exit():
    atexit.register(press)

sys.modules["benchsift.cli.commands"] = types.SimpleNamespace(run=globals()[sys.argv[1]])
main()
"""


@pytest.mark.parametrize("moment", ["press", "swallowed", "disguised", "twice", "on_exit"])
def test_ctrl_c_always_ends_the_same_way(moment):
    ended = subprocess.run([sys.executable, "-c", PROGRAM, moment], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (130, "Interrupted.\n")
    assert ended.stdout == ("tidied up\n" if moment == "twice" else "")


def test_nothing_is_imported_before_ctrl_c_is_caught():
    script = "import sys; before = set(sys.modules); import benchsift.cli; print(*sorted(set(sys.modules) - before))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["benchsift", "benchsift.cli"]


def test_ctrl_c_while_workers_start_is_put_off_and_not_lost():
    steps = []
    with pytest.raises(KeyboardInterrupt), pool._ctrl_c_put_off():
        signal.raise_signal(signal.SIGINT)
        steps.append("started")
    assert steps == ["started"]


def test_an_ingest_goes_on_when_nobody_reads_its_messages(db, sql, tmp_path):
    posts = tmp_path / "posts.jsonl"
    posts.write_text('broken\n{"id": "1", "text": "Good morning"}\n')
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "benchsift", "ingest", posts, "--db", db]
    assert subprocess.run(command, stdout=writer, stderr=writer).returncode == 1
    os.close(writer)
    assert sql("SELECT text FROM posts") == [("Good morning",)]


@pytest.mark.parametrize(("command", "status"), [(["query", "SELECT 1"], 0), (["accept", "abc"], 1)])
def test_a_closed_pipe_is_no_success_for_a_command_that_stores(command, status, cli, monkeypatch):
    def broken(*_, **__):
        raise BrokenPipeError

    monkeypatch.setattr("benchsift.warehouse.connection._check_header", broken)
    assert cli(*command).exit_code == status


def test_changes_that_stay_in_the_log_are_a_fault(store, db):
    import resource

    store()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        with pytest.raises(WarehouseError, match=r"disk is full.*keep test\.duckdb\.wal"), writing(db) as connection:
            connection.execute("CREATE TABLE mine AS SELECT 7 AS n")
            resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, limits[1]))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    with duckdb.connect(db) as connection:
        assert connection.execute("FROM mine").fetchall() == [(7,)]
