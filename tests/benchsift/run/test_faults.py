"""A run that dies leaves whole batches, and the same command finishes the job."""

import json
import os
import pickle
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import replayed_rows

from benchsift.corpus.post import Post
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.run.job import extract_posts
from benchsift.run.rules import Rules
from benchsift.warehouse.connection import writing

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# The real command line, with a commit for each thread and a fault in the middle of the third.
FAULTY_RUN = """
import multiprocessing, os, resource, signal, sys, time
import replayed_rows
from benchsift.cli import main
from benchsift.run import workers, writer
from benchsift.warehouse.planning import pending

replayed_rows.install()
pending.BATCH_BYTES = workers.BYTES_WORTH_A_WORKER = 50
writer.COMMIT_SECONDS = 0
replace_rows, calls = writer.replace_rows, []

def replace_rows_and_fail(connection, *arguments):
    replace_rows(connection, *arguments)
    calls.append(None)
    if len(calls) == 3:
{fault}

writer.replace_rows = replace_rows_and_fail
main()
"""
KILL = "os.kill(os.getpid(), signal.SIGKILL)"
CTRL_C = "os.killpg(0, signal.SIGINT); time.sleep(60)"
CTRL_C_IN_SQL = """
import threading
threading.Timer(0.2, os.killpg, (0, signal.SIGINT)).start()
connection.execute("SELECT sum(hash(range)) FROM range(100000000000)").fetchall()
"""
DEAD_WORKER = "os.kill(multiprocessing.active_children()[0].pid, signal.SIGKILL); time.sleep(0.5)"
FULL_DISK = "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"


@pytest.fixture
def prepared(db, scrape, tmp_path, monkeypatch):
    """The empty warehouse and the scrape's rows, on which the other processes would spend seconds each."""
    with writing(db, create=True):
        pass
    posts = [Post(**json.loads(line)) for line in scrape.read_text().splitlines()]
    rows = tmp_path / "rows.pickle"
    rows.write_bytes(pickle.dumps(extract_posts(Rules.of(shipped_gazetteers()), posts)))
    monkeypatch.setenv("REPLAYED_ROWS", str(rows))
    monkeypatch.setenv("PYTHONPATH", str(Path(replayed_rows.__file__).parent), prepend=os.pathsep)


@pytest.mark.usefixtures("prepared")
@pytest.mark.parametrize(
    ("fault", "workers", "status", "message"),
    [
        pytest.param(KILL, 2, -signal.SIGKILL, "", id="kill -9"),
        pytest.param(CTRL_C, 2, 130, "Interrupted", id="Ctrl-C"),
        pytest.param(CTRL_C_IN_SQL, 1, 130, "Interrupted", id="Ctrl-C in a statement"),
        pytest.param(FULL_DISK, 1, 1, "The disk is full", id="full disk"),
    ],
)
def test_a_run_that_dies_is_finished_by_the_next(
    fault, workers, status, message, scrape, expected, db, contents, faults, cli
):
    script = FAULTY_RUN.format(fault=textwrap.indent(fault, " " * 8))
    command = ["ingest", scrape, "--db", db, "--workers", str(workers)]
    # The pipe closes only when the workers have ended too, so this also shows that none is left behind.
    died = subprocess.run(
        [sys.executable, "-Bc", script, *command], capture_output=True, text=True, start_new_session=True, timeout=60
    )
    assert died.returncode == status, died.stderr
    assert message in died.stderr
    assert "Traceback" not in died.stderr

    assert faults() == []
    kept = contents()["extracted"]
    assert 0 < len(kept) < 80
    assert len(kept) % 2 == 0
    assert all(row in expected["extracted"] for row in kept)

    resumed = cli(*command)
    assert f"Extracted {80 - len(kept)} rows" in resumed.stderr
    assert contents() == expected


@pytest.mark.usefixtures("prepared")
def test_a_run_goes_on_after_a_workers_death(scrape, expected, db, contents):
    script = FAULTY_RUN.format(fault=textwrap.indent(DEAD_WORKER, " " * 8))
    command = [sys.executable, "-c", script, "ingest", scrape, "--db", db, "--workers", "2"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (run.returncode, "Traceback" in run.stderr, contents()) == (0, False, expected)


def test_a_disk_too_full_for_a_new_warehouse_is_left_clean(scrape, db):
    script = f"import resource; from benchsift.cli import main; {FULL_DISK}; main()"
    died = subprocess.run([sys.executable, "-Bc", script, "ingest", scrape, "--db", db], capture_output=True, text=True)
    assert died.returncode == 1
    assert "The disk is full" in died.stderr
    assert list(db.parent.iterdir()) == [scrape]
