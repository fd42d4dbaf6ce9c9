"""A pool of local processes as an executor."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, nullcontext
from multiprocessing import resource_tracker
from multiprocessing.synchronize import Semaphore

import loky

from benchsift.run.collector import OBJECTS_BETWEEN_COLLECTIONS
from benchsift.run.job import prepare
from benchsift.run.rules import Rules

# In a worker. A semaphore can be handed to a process only as it starts.
_cores: Semaphore | None = None


def core_count() -> int:
    """The cores that we may use, which in a container can be fewer than the machine has."""
    return int(loky.cpu_count())


def free_cores(count: int) -> Semaphore:
    cores: Semaphore = loky.backend.get_context().Semaphore(count)
    return cores


@contextmanager
def pool(count: int, rules: Rules, cores: Semaphore | None = None) -> Iterator[Executor]:
    """Returns at once, while the workers build their pipelines. Each first waits for one of the `cores`, if given."""
    with ExitStack() as stack:
        with _ctrl_c_put_off():
            # Unlike multiprocessing, loky neither forks DuckDB's threads nor runs the caller's script again.
            executor = loky.ProcessPoolExecutor(
                count, initializer=_start_worker, initargs=(os.getpid(), cores), env={"OPENBLAS_NUM_THREADS": "1"}
            )
            stack.callback(executor.shutdown, kill_workers=True)
            with _children_deaf_to_ctrl_c():
                for _ in range(count):
                    executor.submit(_warm_up, rules)
        yield executor


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """A worker that is left half started prints a traceback."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    presses = []
    handler = signal.signal(signal.SIGINT, lambda *press: presses.append(press))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if presses:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _children_deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C reaches the whole process group, but it is for us to act on. A child inherits a blocked signal."""
    if sys.platform == "win32":
        yield
        return
    # Starting the tracker unblocks the signal, so it must not be left to the first worker's start.
    resource_tracker.ensure_running()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(parent: int, cores: Semaphore | None) -> None:
    global _cores
    _cores = cores
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _warm_up(rules: Rules) -> None:
    # All that is built here lives as long as the worker, so the collector need never look at it.
    gc.disable()
    with _cores or nullcontext():
        prepare(rules)
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
