"""Paths in, the files to read out."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from benchsift.corpus.fields import without_surrogates
from benchsift.corpus.post import Refusal

_ARCHIVE_SUFFIXES = (".gz", ".zst", ".zstd", ".bz2", ".xz")
_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".log"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".mhtml", ".mht"), "html"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".rss", ".atom"), "feed"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    ".xml": "xml",
    ".zip": "zip",
    ".json": "json",
    ".csv": "csv",
}
# Reddit's dumps have no suffix once they are unpacked.
_DUMP_NAME = re.compile(r"R[CS]_\d{4}-\d\d|\w+_(?:comments|submissions)")


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or stdin when `path` is None. `size` is in bytes on disk, and None for a pipe."""

    name: str
    path: Path | None = None
    size: int | None = None
    in_folder: bool = field(default=False, compare=False)

    @property
    def file_name(self) -> str:
        """The name without folders and without an archive's suffix."""
        name = PurePath(self.name)
        return name.stem if name.suffix.lower() in _ARCHIVE_SUFFIXES else name.name

    @property
    def format(self) -> str | None:
        """The format that the name promises."""
        if _DUMP_NAME.fullmatch(self.file_name):
            return "jsonl"
        return _FORMAT_OF_SUFFIX.get(PurePath(self.file_name).suffix.lower())


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something in a folder that holds no posts."""

    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


def find_sources(paths: Iterable[str | Path]) -> Iterator[Source | Skipped | Refusal]:
    """Expand folders, in the order of their names. A file that is reached twice comes once; `-` is stdin."""
    seen: set[str] = set()
    for given in paths:
        if str(given) == "-":
            yield Source("stdin")
        elif not str(given):
            yield Refusal("''", None, "the path is empty")
        else:
            yield from _walk(Path(given), seen)


def _walk(root: Path, seen: set[str]) -> Iterator[Source | Skipped | Refusal]:
    pending = [root]
    while pending:
        path = pending.pop()
        name = without_surrogates(str(path))
        try:
            real_path = os.path.realpath(path)
            if real_path in seen:
                continue
            if path is not root and (reason := _reason_to_skip(path)):
                yield Skipped(name, reason)
                continue
            seen.add(real_path)
            if path.is_dir():
                pending += sorted((entry for entry in path.iterdir() if not entry.name.startswith(".")), reverse=True)
            else:
                size = path.stat().st_size
                yield Source(name, path, size if path.is_file() else None, in_folder=path is not root)
        except OSError as error:
            yield Refusal(name, None, describe_os_error(error))


def _reason_to_skip(path: Path) -> str | None:
    if path.is_dir():
        page = path.name.removesuffix("_files")
        is_beside_page = page != path.name and any((path.parent / (page + end)).exists() for end in (".html", ".htm"))
        return "the scripts and pictures of a saved page" if is_beside_page else None
    if not path.is_file():
        return "not a regular file"
    if path.name == "labels.jsonl" and path.with_name("posts.jsonl").exists():
        return "the labels of posts.jsonl"
    return None if may_hold_posts(path.name) else "not a kind of file that holds posts"


def may_hold_posts(name: str) -> bool:
    source = Source(name)
    is_bare_archive = source.file_name != name and "." not in source.file_name
    # Excel keeps a lock under such a name beside an open workbook.
    return bool(source.format or is_bare_archive) and not name.startswith("~$")


def describe_os_error(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
