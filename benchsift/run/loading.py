"""The first half of a run: files into the `posts` table."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from benchsift.corpus.fields import without_surrogates
from benchsift.corpus.post import Note, Post, Refusal
from benchsift.corpus.reading import ReadOptions, Skipped, Source, read_source
from benchsift.run.progress import Progress, Summary
from benchsift.warehouse.incoming import Incoming
from benchsift.warehouse.posts import store_incoming

Found = Source | Skipped | Refusal
UNNAMED_PIPE = "stdin"


@dataclass
class Loader:
    """`source_name` stands in for the files' paths as the prefix of ids."""

    connection: DuckDBPyConnection
    options: ReadOptions
    source_name: str | None
    progress: Progress
    summary: Summary

    def __post_init__(self) -> None:
        self._incoming = Incoming(self.connection)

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
        self.summary.new_posts, self.summary.changed_posts = store_incoming(self.connection, places)

    def _load_source(self, source: Source, place: str) -> None:
        if source.size is None and not self.source_name:
            self._load_pipe(source, place)
            return
        file_name = source.file_name
        for post in self._posts(source, place):
            # A whole file is one post, named after the file. Under a shared source, only its path sets it apart.
            is_ambiguous = self.source_name and post.id == file_name
            self._incoming.add(replace(post, id=source.name) if is_ambiguous else post, self.source_name or place)

    def _load_pipe(self, source: Source, place: str) -> None:
        """A pipe is named after its content: the same input adds nothing, and another overwrites nothing."""
        digest = hashlib.sha256()
        for post in self._posts(source, place):
            digest.update(f"{post.id}\0{post.text}\0".encode())
            self._incoming.add(post, UNNAMED_PIPE)
        self._incoming.rename_source(UNNAMED_PIPE, f"{UNNAMED_PIPE}-{digest.hexdigest()[:12]}")

    def _posts(self, source: Source, place: str) -> Iterator[Post]:
        for item in read_source(source, self.options, self.progress.advance):
            if isinstance(item, Post):
                self.summary.posts += 1
                yield item
            elif isinstance(item, Note):
                self.summary.notes.append(item)
            else:
                self._refuse(item, place)

    def _refuse(self, refusal: Refusal, place: str) -> None:
        self.summary.add_refusal(refusal)
        self.progress.refused(refusal)
        self._incoming.refuse(replace(refusal, source=place))


def input_size(found: Sequence[Found]) -> int:
    return sum(item.size or 0 for item in found if isinstance(item, Source))


def _place(source: Source) -> str:
    return source.name if source.path is None or source.size is None else _full_path(source.path)


def _full_path(path: str | os.PathLike[str]) -> str:
    """The same from any working directory and through any link."""
    return without_surrogates(os.path.realpath(path))
