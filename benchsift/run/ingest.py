"""A run: load the files, find what is pending, extract it, and sum up."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from benchsift.changes.watching import watching
from benchsift.corpus.own_files import find_foreign_sources
from benchsift.corpus.reading import ReadOptions
from benchsift.extract.engine_output.records.files import is_engine_output
from benchsift.extract.row import Measurement
from benchsift.gazetteers.loader import Gazetteers
from benchsift.run.collector import rare_collections
from benchsift.run.loading import Found, Loader, input_size
from benchsift.run.progress import Progress, Summary
from benchsift.run.rules import Rules
from benchsift.run.workers import Workers
from benchsift.run.writer import write_results
from benchsift.warehouse.answers.quotes import refresh_quotes
from benchsift.warehouse.bulk import count
from benchsift.warehouse.connection import limit_memory, scratch, transaction, writing
from benchsift.warehouse.findings.replies import unchecked_posts
from benchsift.warehouse.intake.orphans import orphan_count
from benchsift.warehouse.names.known import refresh_known
from benchsift.warehouse.names.taught import TaughtFile, teach
from benchsift.warehouse.planning.pending import find_pending, has_read_with, pending_batches
from benchsift.warehouse.posts import use_given_ids
from benchsift.warehouse.review.queue import stale_decisions
from benchsift.warehouse.rows import read_rows_as_given, totals

# About a sixth of a scrape's bytes are text that has to be read.
SHARE_TO_READ = 1 / 6


@dataclass(frozen=True)
class Run:
    """How to run. `workers` is one for each core if None, and `source` gives the files one set of ids."""

    gazetteers: Gazetteers
    read_options: ReadOptions = field(default_factory=ReadOptions)
    source: str | None = None
    workers: int | None = None
    scheduler: str | None = None
    progress: Progress = field(default_factory=Progress)

    def ingest(self, paths: Iterable[str | Path], db: Path, names: TaughtFile | None = None) -> Summary:
        """With no paths, reads only what an existing warehouse has pending. The warehouse keeps the `names`."""
        paths = list(paths)
        found = list(find_foreign_sources(paths, named_labels=False))
        with (
            self._workers(found if not db.exists() else ()) as workers,
            writing(db, create=bool(paths), verify=True) as connection,
        ):
            refresh_known(connection, self.gazetteers)
            if names:
                teach(connection, names)
            stale = stale_decisions(connection)
            with watching(connection, self.gazetteers) as changes:
                summary = self._fill(connection, found, workers, given_ids=False)
                limit_memory(connection, rows_to_pool=count(connection, "extracted"))
                _refresh_findings(connection, self.gazetteers)
                refresh_quotes(connection)
            summary.changes, summary.newly_stale_decisions = changes, len(stale_decisions(connection) - stale)
            summary.total_posts, summary.total_rows, summary.total_doubtful_rows = totals(connection)
        return summary

    @contextmanager
    def extract(self, paths: Iterable[str | Path]) -> Iterator[tuple[Iterator[Measurement], Summary]]:
        """The rows, in the input's order and with its ids. They pass through a scratch warehouse to bound memory."""
        with self.in_scratch(paths) as (connection, summary):
            yield read_rows_as_given(connection), summary

    @contextmanager
    def in_scratch(self, paths: Iterable[str | Path]) -> Iterator[tuple[DuckDBPyConnection, Summary]]:
        found = list(find_foreign_sources(paths, named_labels=True))
        with self._workers(found) as workers, scratch() as connection:
            yield connection, self._fill(connection, found, workers, given_ids=True)

    @contextmanager
    def _workers(self, unread: Sequence[Found]) -> Iterator[Workers]:
        """For files that are sure to be read, they start while the warehouse is being made."""
        with Workers(Rules.of(self.gazetteers), self.workers, self.scheduler) as workers:
            workers.expect(input_size(unread) * SHARE_TO_READ)
            yield workers

    def _fill(
        self, connection: DuckDBPyConnection, found: Sequence[Found], workers: Workers, *, given_ids: bool
    ) -> Summary:
        """Stops the workers when it is done."""
        limit_memory(connection)
        summary, rules = Summary(), workers.rules
        with rare_collections(), closing(workers):
            if not has_read_with(connection, rules.fingerprint):
                workers.expect(input_size(found) * SHARE_TO_READ)
            options = replace(self.read_options, is_one_post=is_engine_output)
            Loader(connection, options, self.source, self.progress, summary).load(found)
            if given_ids:
                use_given_ids(connection)
            summary.total_orphans = orphan_count(connection)
            pending = find_pending(connection, rules.fingerprint)
            self.progress.begin("Extracting", pending.posts)
            results = workers.read(pending_batches(connection, pending), pending.size)
            write_results(connection, results, rules.fingerprint, self.progress, summary)
        return summary


def _refresh_findings(connection: DuckDBPyConnection, gazetteers: Gazetteers) -> None:
    """From the replies that are stored: no model is asked."""
    if unchecked_posts(connection):
        from benchsift.proofread.stored import refresh_findings
        from benchsift.user_gazetteers import names_of

        with transaction(connection):
            refresh_findings(connection, names_of(gazetteers))
