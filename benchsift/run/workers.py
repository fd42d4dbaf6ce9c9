"""The ways of running. A pool and a Dask cluster are both executors, so one loop serves them."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack
from functools import partial
from itertools import islice
from multiprocessing.synchronize import Semaphore
from typing import Self

from benchsift.run.cluster import cluster, read_batch_if_alike
from benchsift.run.job import BatchResult, read_batch
from benchsift.run.pool import core_count, free_cores, pool
from benchsift.run.rules import Rules, code_digest
from benchsift.run.salvage import LoneWorker
from benchsift.warehouse.planning.pending import Batch

# With less text than this to read, a worker takes longer to start than it saves.
BYTES_WORTH_A_WORKER = 300_000
BATCHES_IN_FLIGHT_A_WORKER = 8


class Workers(ExitStack):
    """Reads batches on a cluster if one is named, else on a pool of at most `most` processes, or in this one."""

    def __init__(self, rules: Rules, most: int | None = None, scheduler: str | None = None) -> None:
        super().__init__()
        self.rules = rules
        self._job = partial(read_batch, rules)
        self._most = most or core_count()
        self._scheduler = scheduler
        self._executor: Executor | None = None
        self._cores: Semaphore | None = None
        self._count = 1

    def __enter__(self) -> Self:
        if self._scheduler:
            self._executor, self._count = self.enter_context(cluster(self._scheduler, code_digest()))
            self._job = partial(read_batch_if_alike, code_digest(), self.rules)
        return self

    def expect(self, size: float) -> None:
        """Starts the pool early if all of it will be needed, so that it loads the rules while we load the posts.

        All else waits for the posts, so one core is left to us until they are loaded.
        """
        if size >= self._most * BYTES_WORTH_A_WORKER and self._most > 1 and not self._executor:
            self._cores = free_cores(self._most - 1)
            self._start_pool(self._most)

    def read(self, batches: Iterable[Batch], size: int) -> Iterator[BatchResult]:
        """Results come in the order of the batches, so that a warehouse is the same however it was filled."""
        if self._cores:
            self._cores.release()
        self._start_pool(min(self._most, size // BYTES_WORTH_A_WORKER))
        if not self._executor:
            yield from map(self._job, batches)
            return
        batches = iter(batches)
        unanswered: deque[Batch] = deque()
        while True:
            try:
                yield from self._read_on(self._executor, batches, unanswered)
                return
            except BrokenExecutor:
                self.close()
            with LoneWorker(self.rules) as worker:
                while unanswered:
                    yield worker.read(unanswered.popleft())
            self._executor = self.enter_context(pool(self._count, self.rules))

    def _read_on(self, executor: Executor, batches: Iterator[Batch], unanswered: deque[Batch]) -> Iterator[BatchResult]:
        futures: deque[Future[BatchResult]] = deque()
        while True:
            for batch in islice(batches, BATCHES_IN_FLIGHT_A_WORKER * self._count - len(futures)):
                unanswered.append(batch)
                futures.append(executor.submit(self._job, batch))
            if not futures:
                return
            result = futures.popleft().result()
            unanswered.popleft()
            yield result

    def _start_pool(self, count: int) -> None:
        if count > 1 and not self._executor:
            self._executor, self._count = self.enter_context(pool(count, self.rules, self._cores)), count
