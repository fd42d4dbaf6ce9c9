"""One process, a pool and a Dask cluster give the same warehouse."""

import socket
import subprocess
import sys

import pytest

from benchsift import BenchsiftError, ingest
from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.run import cluster, job, workers
from benchsift.run.ingest import Run
from benchsift.run.rules import Rules
from benchsift.warehouse.planning import pending


@pytest.fixture
def elsewhere(expected, monkeypatch):
    """Makes the small scrape many batches, none of which may be read in this process."""
    monkeypatch.setattr(pending, "BATCH_BYTES", 100)
    monkeypatch.setattr(workers, "BYTES_WORTH_A_WORKER", 100)
    monkeypatch.setattr(job, "prepare", lambda _: pytest.fail("a batch was read in the main process"))


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    no_dashboard = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", **no_dashboard) as local:
        yield local.scheduler_address


def test_a_pool_gives_the_same_warehouse(elsewhere, scrape, expected, contents, db):
    ingest(scrape, db, workers=2)
    assert contents() == expected


def test_a_small_input_starts_no_pool(scrape, db, monkeypatch):
    monkeypatch.setattr(workers, "pool", lambda *_: pytest.fail("a pool was started"))
    assert ingest(scrape, db, workers=8).total_rows == 80


def test_a_cluster_gives_the_same_warehouse(elsewhere, scheduler, scrape, expected, contents, cli):
    assert cli("ingest", scrape, "--scheduler", scheduler).exit_code == 0
    assert contents() == expected


def test_a_clusters_workers_get_the_users_names(scheduler, db, sql, write_posts):
    shipped = shipped_gazetteers()
    devices = (*shipped.devices, DeviceEntry(name="Zorblax Z1", vendor="Zorb"))
    posts = write_posts({"id": 1, "text": "I get 35 t/s with Qwen3-32B on my Zorblax Z1"})
    Run(shipped.model_copy(update={"devices": devices}), scheduler=scheduler).ingest([posts], db)
    assert sql("SELECT name FROM measurement_hardware") == [("Zorblax Z1",)]


def test_a_worker_with_other_rules_is_refused(scheduler, scrape, db, monkeypatch):
    monkeypatch.setattr(workers, "code_digest", lambda: "a later release")
    with pytest.raises(BenchsiftError, match=r"worker at tcp://127\.0\.0\.1:\d+ has other rules"):
        ingest(scrape, db, scheduler=scheduler)
    assert not db.exists()


def test_a_worker_that_joins_later_is_checked_too():
    with pytest.raises(BenchsiftError, match="has other rules"):
        cluster.read_batch_if_alike("a later release", Rules.of(shipped_gazetteers()), pending.Batch([], []))


def test_a_scheduler_that_does_not_answer_is_named(scrape, cli, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        result = cli("ingest", scrape, "--scheduler", address)
    assert result.exit_code == 1
    assert f"Cannot reach a Dask scheduler at {address}" in result.stderr


def test_the_fingerprint_is_the_same_in_every_process():
    show = (
        "from benchsift.gazetteers.loader import shipped_gazetteers; from benchsift.run.rules import Rules;"
        "print(Rules.of(shipped_gazetteers()).fingerprint)"
    )
    elsewhere = subprocess.check_output([sys.executable, "-c", show], text=True)
    assert elsewhere.strip() == Rules.of(shipped_gazetteers()).fingerprint
