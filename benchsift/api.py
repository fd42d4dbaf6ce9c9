"""The Python API: what the commands `ingest`, `extract`, `query`, `estimate`, `speeds` and `compare` do."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple, overload

from benchsift.answers.comparison import PAIR_COLUMNS, RATIO_COLUMNS, find_comparison
from benchsift.answers.filters import asking, read_filters
from benchsift.answers.speeds import COLUMNS, find_speeds
from benchsift.corpus.options import ReadOptions
from benchsift.corpus.post import Refusal
from benchsift.estimates.estimator import Estimator
from benchsift.estimates.listing import answers_to
from benchsift.estimates.setups import Estimate, Setup, read_setup
from benchsift.extract.row import Measurement
from benchsift.frames import Rows
from benchsift.run.ingest import Run
from benchsift.run.job import extract_alone
from benchsift.run.progress import Summary
from benchsift.run.rules import Rules
from benchsift.user_gazetteers import file_gazetteers, given_file, load_gazetteers
from benchsift.warehouse import DEFAULT_DB
from benchsift.warehouse.errors import BenchsiftError as BenchsiftError
from benchsift.warehouse.query import users_query

PathLike = str | os.PathLike[str]


class Extracted(NamedTuple):
    """The rows in some files, and the first 1,000 files and records that could not be read."""

    rows: Rows[Measurement]
    refusals: list[Refusal]


def extract_text(text: str, *, gazetteer: PathLike | None = None) -> Rows[Measurement]:
    """The rows in one post. Spans count in the text with its line ends as `\\n`."""
    return _measurements(extract_alone(rules_with(gazetteer), text).rows)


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
        return Extracted(_measurements(rows), summary.refusals)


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
) -> Rows[dict[str, Any]]:
    """Runs one read-only statement. `parameters` fill its `?` or `$name` marks."""
    with users_query(_warehouse(db), sql, parameters) as result:
        return Rows(result.records(), result.columns)


@overload
def estimate(model: str, hardware: str, db: PathLike | None = None, **setup: Any) -> Estimate: ...
@overload
def estimate(model: str, hardware: None = None, db: PathLike | None = None, **setup: Any) -> Rows[Estimate]: ...
@overload
def estimate(
    model: None = None, hardware: str | None = None, db: PathLike | None = None, **setup: Any
) -> Rows[Estimate]: ...
def estimate(
    model: str | None = None,
    hardware: str | None = None,
    db: PathLike | None = None,
    *,
    at_least: float | None = None,
    gazetteer: PathLike | None = None,
    **setup: Any,
) -> Estimate | Rows[Estimate]:
    """What a model gets on a rig; a list where either is left open. An unknown name is an error.

    `setup` takes quant, engine, kv, depth, concurrency, ram and memory.
    """
    if unknown := setup.keys() - {*Setup.model_fields, "ram", "memory"}:
        raise TypeError(f"estimate() got an unexpected keyword argument {min(unknown)!r}")
    if at_least is not None and model and hardware:
        raise BenchsiftError("at_least is for lists: leave out the model or the hardware.")
    asked = read_setup(setup | {"model": model, "hardware": hardware})
    answers = answers_to(estimator(db, gazetteer=gazetteer), asked, at_least)
    return answers[0] if model and hardware else Rows(answers, [each.name for each in fields(Estimate)])


def estimator(db: PathLike | None = None, *, gazetteer: PathLike | None = None) -> Estimator:
    """One fit for many setups: `estimator().estimate_all([Setup(model="qwen3 32b", hardware="3090"), ...])`."""
    if db and not Path(db).exists():
        raise BenchsiftError(f"There is no warehouse at {db}. With no `db`, an estimate needs none.")
    return Estimator.of(_warehouse(db), _gazetteer(gazetteer))


def speeds(
    model: str | None = None,
    hardware: str | None = None,
    db: PathLike | None = None,
    *,
    at_least: float | None = None,
    by_bits: bool = False,
    doubtful: bool | None = None,
    gazetteer: PathLike | None = None,
    **filters: Any,
) -> Rows[dict[str, Any]]:
    """Every group of like runs, as in the view `speed_groups`. `filters` are the command's, such as `depth="32k"`."""
    asked = read_filters(model=model, hardware=hardware, **filters)
    with asking(_warehouse(db), _gazetteer(gazetteer)) as (connection, names):
        found = find_speeds(connection, names, asked, at_least=at_least, by_bits=by_bits, doubtful=doubtful)
    return _records(found.groups, COLUMNS)


def compare(
    *sides: str,
    db: PathLike | None = None,
    pairs: bool = False,
    by_bits: bool = False,
    doubtful: bool | None = None,
    any_engine: bool = False,
    gazetteer: PathLike | None = None,
    **filters: Any,
) -> Rows[dict[str, Any]]:
    """The ratios between rigs, engines, quants or settings; or with `pairs`, the pairs that they rest on."""
    asked = read_filters(**filters)
    with asking(_warehouse(db), _gazetteer(gazetteer)) as (connection, names):
        found = find_comparison(
            connection, names, list(map(str, sides)), asked, by_bits=by_bits, any_engine=any_engine, doubtful=doubtful
        )
    return _records(found.pairs, PAIR_COLUMNS) if pairs else _records(found.ratios, RATIO_COLUMNS)


def rules_with(gazetteer: PathLike | None) -> Rules:
    """For text outside a warehouse: the shipped names, and the user's own."""
    return Rules.of(file_gazetteers(_warehouse(None), _gazetteer(gazetteer)))


def _records(records: list[dict[str, Any]], main_columns: Sequence[str]) -> Rows[dict[str, Any]]:
    """With no record, a frame still has the columns that a script is likely to ask for."""
    return Rows(records, None if records else main_columns)


def _measurements(rows: Iterable[Measurement]) -> Rows[Measurement]:
    return Rows(rows, list(Measurement.model_fields))


def _warehouse(db: PathLike | None) -> Path:
    return Path(db or os.environ.get("BENCHSIFT_DB") or DEFAULT_DB)


def _gazetteer(file: PathLike | None) -> Path | None:
    file = file or os.environ.get("BENCHSIFT_GAZETTEER")
    return Path(file) if file else None


def _listed(paths: PathLike | Iterable[PathLike]) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]
