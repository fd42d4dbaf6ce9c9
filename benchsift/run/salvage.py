"""After a worker's death: finds the post that kills one, so that all the others are still read."""

from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack

from benchsift.corpus.threads import Threads
from benchsift.run.job import BatchResult, WorkerError, read_batch, set_aside
from benchsift.run.pool import pool
from benchsift.run.rules import Rules
from benchsift.warehouse.planning.pending import Batch

KILLS = "reading it kills a worker, perhaps for lack of memory"
CANNOT_START = "A worker died as it started, perhaps for lack of memory. Finished batches are kept."


class LoneWorker(ExitStack):
    """One process with one job at a time, so that a death tells which job it was."""

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self._rules = rules
        self._executor: Executor | None = None

    def read(self, batch: Batch) -> BatchResult:
        return self._try(batch) or self._read_post_by_post(batch)

    def _read_post_by_post(self, batch: Batch) -> BatchResult:
        """Parents first, so that a reply is read without one that kills."""
        threads, pending = Threads(batch.posts), set(batch.pending)
        lineages = sorted(([post, *threads.ancestors(post)] for post in batch.posts), key=len)
        results, killers = [], set()
        for post, *above in lineages:
            alone = Batch([post, *(each for each in above if each.id not in killers)], [post.id])
            result = self._try(alone)
            if not result:
                killers.add(post.id)
            if post.id in pending:
                results.append(result or set_aside(post, KILLS))
        return BatchResult.joined(results)

    def _try(self, batch: Batch) -> BatchResult | None:
        executor = self._executor or self._start()
        try:
            return executor.submit(read_batch, self._rules, batch).result()
        except BrokenExecutor:
            self.close()
            self._executor = None
            return None

    def _start(self) -> Executor:
        """A worker that cannot even read nothing is no post's fault."""
        self._executor = self.enter_context(pool(1, self._rules))
        try:
            self._executor.submit(read_batch, self._rules, Batch([], [])).result()
        except BrokenExecutor as error:
            raise WorkerError(CANNOT_START) from error
        return self._executor
