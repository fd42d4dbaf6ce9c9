"""The Python API: what the commands `ingest`, `extract` and `query` do."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchsift.corpus.fields import make_post
from benchsift.corpus.limits import MAX_POST_CHARS, POST_TOO_LONG, TOO_MANY_NUMBERS, has_too_many_numbers
from benchsift.corpus.options import ReadOptions
from benchsift.corpus.post import Refusal
from benchsift.extract.row import Measurement
from benchsift.run.ingest import Run
from benchsift.run.job import extract_posts
from benchsift.run.progress import Summary
from benchsift.run.rules import Rules
from benchsift.user_gazetteers import file_gazetteers, given_file, load_gazetteers
from benchsift.warehouse import DEFAULT_DB
from benchsift.warehouse.errors import BenchsiftError
from benchsift.warehouse.query import users_query

PathLike = str | os.PathLike[str]


class Extracted(NamedTuple):
    """The rows in some files, and the first 1,000 files and records that could not be read."""

    rows: list[Measurement]
    refusals: list[Refusal]


def extract_text(text: str, *, gazetteer: PathLike | None = None) -> list[Measurement]:
    """The rows in one post. Spans count in the text with its line ends as `\\n`."""
    if len(text) > MAX_POST_CHARS:
        raise BenchsiftError(POST_TOO_LONG)
    if has_too_many_numbers(text):
        raise BenchsiftError(TOO_MANY_NUMBERS)
    rules = Rules.of(file_gazetteers(_warehouse(None), _gazetteer(gazetteer)))
    return extract_posts(rules, [make_post("text", text)]).rows


def extract_files(
    paths: PathLike | Iterable[PathLike],
    *,
    source: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    input_format: str | None = None,
    gazetteer: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Extracted:
    """The rows in files and folders, with posts' ids as the input gives them. Nothing is kept."""
    gazetteers = file_gazetteers(_warehouse(None), _gazetteer(gazetteer))
    run = Run(gazetteers, ReadOptions(columns or {}, encoding, input_format), source, workers, scheduler)
    with run.extract(_listed(paths)) as (rows, summary):
        return Extracted(list(rows), summary.refusals)


def ingest(
    paths: PathLike | Iterable[PathLike] = (),
    db: PathLike | None = None,
    *,
    source: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    input_format: str | None = None,
    gazetteer: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Summary:
    """Loads files and folders into the warehouse, and extracts what is pending. Bad input is in the summary."""
    gazetteers = load_gazetteers(_warehouse(db), _gazetteer(gazetteer))
    run = Run(gazetteers, ReadOptions(columns or {}, encoding, input_format), source, workers, scheduler)
    return run.ingest(_listed(paths), _warehouse(db), given_file(_warehouse(db), _gazetteer(gazetteer)))


def query(
    sql: str, db: PathLike | None = None, *, parameters: Sequence[Any] | dict[str, Any] = ()
) -> list[dict[str, Any]]:
    """Runs one read-only statement. `parameters` fill its `?` or `$name` marks."""
    with users_query(_warehouse(db), sql, parameters) as result:
        return result.records()


def _warehouse(db: PathLike | None) -> Path:
    return Path(db or os.environ.get("BENCHSIFT_DB") or DEFAULT_DB)


def _gazetteer(file: PathLike | None) -> Path | None:
    file = file or os.environ.get("BENCHSIFT_GAZETTEER")
    return Path(file) if file else None


def _listed(paths: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
