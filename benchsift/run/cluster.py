"""A Dask cluster as an executor."""

import logging
import socket
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from benchsift.run.job import BatchResult, WorkerError, read_batch
from benchsift.run.rules import Rules, code_digest
from benchsift.warehouse.planning.pending import Batch

PATIENCE_SECONDS = 10


@contextmanager
def cluster(address: str, code: str) -> Iterator[tuple[Executor, int]]:
    """The executor and its number of workers, all of which have the rules with this `code` digest."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError
    except ImportError:
        raise WorkerError("--scheduler needs Dask: install benchsift with its `cluster` extra.") from None
    try:
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with _dask_silenced(), client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise WorkerError(f"The scheduler at {address} has no workers. Start one with `dask worker`.") from None
        digests = client.run(code_digest, on_error="return")
        for worker, digest in digests.items():
            if digest != code:
                raise _other_rules(worker)
        try:
            yield client.get_executor(pure=False), len(digests)
        except (KilledWorker, CancelledError, ClosedClientError, CommClosedError) as error:
            message = "The cluster lost its workers or its scheduler. Finished batches are kept: run it again."
            raise WorkerError(message) from error


def read_batch_if_alike(code: str, rules: Rules, batch: Batch) -> BatchResult:
    """Runs on the cluster, where a worker may join after the others were checked."""
    if code != code_digest():
        raise _other_rules(socket.gethostname())
    return read_batch(rules, batch)


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Dask logs tracebacks for a lost connection, which we report in a line."""
    logger = logging.getLogger("distributed.client")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def _other_rules(worker: str) -> WorkerError:
    return WorkerError(f"The worker at {worker} has other rules. Install this same benchsift there and restart it.")
