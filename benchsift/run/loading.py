"""The first half of a run: files into the `posts` table."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import PurePath

from duckdb import DuckDBPyConnection

from benchsift.corpus.fields import without_surrogates
from benchsift.corpus.post import Note, Post, Refusal
from benchsift.corpus.reading import ReadOptions, Skipped, Source, read_source
from benchsift.run.progress import Progress, Summary
from benchsift.warehouse.intake.incoming import Arrival, Incoming
from benchsift.warehouse.intake.store import store_incoming, stored_refusals

Found = Source | Skipped | Refusal


@dataclass
class Loader:
    """`source_name` says that the files share one set of ids."""

    connection: DuckDBPyConnection
    options: ReadOptions
    source_name: str | None
    progress: Progress
    summary: Summary

    def __post_init__(self) -> None:
        self._incoming = Incoming(self.connection)
        self._earlier_refusals = stored_refusals(self.connection)

    def load(self, found: Sequence[Found]) -> None:
        sources = [item for item in found if isinstance(item, Source)]
        self.summary.files = len(sources)
        self.summary.skipped_files = sum(isinstance(item, Skipped) for item in found)
        self.progress.begin("Loading", None if any(source.size is None for source in sources) else input_size(found))
        places = []
        for item in found:
            if isinstance(item, Refusal):
                places.append(_full_path(item.source))
                self._refuse(item, places[-1])
            elif isinstance(item, Source):
                places.append(_place(item))
                self._load_source(item, places[-1])
        self._incoming.flush()
        stored = store_incoming(self.connection, self._incoming.arrivals, places)
        self.summary.new_posts, self.summary.changed_posts, self.summary.forgotten_posts = stored

    def _load_source(self, source: Source, place: str) -> None:
        name = self.source_name or PurePath(source.name).name
        path = None if source.size is None else place
        self._incoming.begin(Arrival(name, bool(self.source_name), path, _written(source)))
        for item in read_source(source, self.options, self.progress.advance):
            if isinstance(item, Post):
                self.summary.posts += 1
                self._incoming.add(item)
            elif isinstance(item, Note):
                self.summary.notes.append(item)
            else:
                self._refuse(item, place, only_if_new=source.in_folder)

    def _refuse(self, refusal: Refusal, place: str, *, only_if_new: bool = False) -> None:
        """A folder that is ingested each night keeps its old files, whose faults would hide a new one."""
        stored = replace(refusal, source=place)
        self._incoming.refuse(stored)
        if only_if_new and stored in self._earlier_refusals:
            self.summary.earlier_refusal_count += 1
        else:
            self.summary.add_refusal(refusal)
            self.progress.refused(refusal)


def input_size(found: Sequence[Found]) -> int:
    return sum(item.size or 0 for item in found if isinstance(item, Source))


def _written(source: Source) -> datetime:
    """In UTC. A pipe's content is as new as can be, and no file's is newer."""
    seconds = time.time()
    if source.path and source.size is not None:
        with suppress(OSError):
            seconds = min(seconds, max(source.path.stat().st_mtime, 0))
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)


def _place(source: Source) -> str:
    return source.name if source.path is None or source.size is None else _full_path(source.path)


def _full_path(path: str | os.PathLike[str]) -> str:
    """The same from any working directory and through any link."""
    return without_surrogates(os.path.realpath(path))
