"""Knows the files that benchsift itself wrote, by their content. They hold no posts, and only they may be replaced."""

import glob
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from enum import Enum
from pathlib import Path

from benchsift.corpus.formats.parquet import MAGIC
from benchsift.corpus.limits import MAX_RECORD_CHARS
from benchsift.corpus.post import InputError, Refusal
from benchsift.corpus.sources import Skipped, Source, find_sources
from benchsift.corpus.unpacking import byte_blocks


class OwnKind(Enum):
    EXPORT = "an export"
    SCHEMA = "the schema of an export"
    ROWS = "a list of rows"
    ANSWER = "an answer"
    REPORT = "a report"
    SITE = "part of a site"
    DECISIONS = "a log of decisions"
    LABELLED = "part of a labelled folder"
    WEIGHTS = "a file of fitted weights"
    REQUESTS = "a batch of requests"
    NAMES = "a file of names"

    @property
    def reason(self) -> str:
        advice = "; `benchsift decisions import` reads it" if self is OwnKind.DECISIONS else ""
        return f"this is {self.value} that benchsift wrote, not a source of posts{advice}"


# Enough for the first record of any output.
_START_BYTES = 1 << 18
_LONGEST_HEADER = 2000
_KIND_OF_COLUMNS = (
    ({"post_id", "report_id", "run_id", "start_char", "metric", "value"}, OwnKind.ROWS),
    ({"post_id", "metric", "value", "basis", "hardware", "confidence"}, OwnKind.ROWS),
    ({"metric", "median", "reporters", "depth_from"}, OwnKind.ANSWER),
    ({"compared", "baseline", "candidate", "ratio"}, OwnKind.ANSWER),
    ({"decode", "low", "high", "rests_on"}, OwnKind.ANSWER),
    ({"decided_at", "action", "changes"}, OwnKind.DECISIONS),
)
_METRIC = r"(?:\w+ )?(?:decode|prefill|end_to_end|ttft)"
_SPEEDS_START = rf"== {_METRIC} \((?:tok/)?s\) ==\s+quant +placement"
_COMPARISON_START = (
    rf"{_METRIC}(?:, estimated)?: [^(]*(?:\([^()]*\)\s+)*has\s[\sa-z]*[\d.-]+x\s+the\s+(?:speed|time)\s+of\s"
    r"[\s\S]{1,300}?\((?:[\d,]+\s+pair|likely)"
)
_NO_VERDICT_START = rf"{_METRIC}: the few reports are far from the estimate\s"
_ESTIMATE_START = r"Estimate for [\s\S]{1,300}?\n +(?:about +80% get|memory +no:)|== estimates: "
_PAGE_START = r"<!doctype html>\s*(?:<(?:html|head|meta)\b[^>]*>\s*)+"
_SITE_STARTS = (
    _PAGE_START + '<meta name="generator" content="benchsift site">',
    r"<\?xml [^>]*>\s*<\w+ [^>]*>\s*(?:<generator>|<!-- )benchsift site\b",
    r'\{\s*"benchsift_card":',
)
_KIND_OF_START = {
    OwnKind.SITE: re.compile("|".join(_SITE_STARTS)),
    OwnKind.REPORT: re.compile(_PAGE_START + "<title>Reported LLM speeds<"),
    OwnKind.SCHEMA: re.compile(r'\{\s*"\$schema": "[^"]*",\s*"title": "benchsift row"'),
    OwnKind.ANSWER: re.compile(f"{_SPEEDS_START}|{_COMPARISON_START}|{_NO_VERDICT_START}|{_ESTIMATE_START}"),
    OwnKind.REQUESTS: re.compile(r'\{"custom_id":"[0-9a-f]{16}-[0-9a-f]{12}[\d-]*","method":"POST"'),
    OwnKind.WEIGHTS: re.compile(r"# Fitted (?:weights|numbers), written by `python -m benchsift"),
}
_JSON_START = re.compile(r"(?:\[\s*)?(?=\{)")
_COLUMN_GAP = re.compile(r'[",;\s]+')
# `decisions labels` writes just these, in this order, which sets its folders apart from those labelled otherwise.
LABELLED_KEYS = ["id", "parent_id", "author", "url", "text"]


def find_foreign_sources(
    paths: Iterable[str | Path], *, named_labels: bool = False
) -> Iterator[Source | Skipped | Refusal]:
    """`find_sources`, with benchsift's own files skipped in a folder and refused by name.

    With `named_labels`, the posts of a labelled folder are read if it is named itself.
    """
    paths = list(paths)
    named = set(map(Path, paths))
    for found in find_sources(paths):
        if not (isinstance(found, Source) and found.path and found.size):
            yield found
            continue
        kind = _kind(found.path, _unpacked_start(found))
        is_named = found.path in named or (kind is OwnKind.LABELLED and found.path.parent in named)
        if kind is None or (kind is OwnKind.LABELLED and is_named and named_labels):
            yield found
        else:
            yield Refusal(found.name, None, kind.reason) if is_named else Skipped(found.name, kind.reason)


def refuse_own(text: str) -> None:
    """For the start of what cannot be looked at beforehand: a pipe, or a member of an archive."""
    if kind := _kind_of_text(text[:_START_BYTES]):
        raise InputError(kind.reason)


def own_kind(path: Path) -> OwnKind | None:
    with path.open("rb") as file:
        return _kind(path, file.read(_START_BYTES))


def _kind(path: Path, start: bytes) -> OwnKind | None:
    if start.startswith(MAGIC):
        return _kind_of_columns(_parquet_columns(path))
    text = start.decode("utf-8-sig", "replace").lstrip()
    posts, labels = path.with_name("posts.jsonl"), path.with_name("labels.jsonl")
    if path == posts and labels.is_file() and _first_keys(posts) == LABELLED_KEYS:
        return OwnKind.LABELLED
    if path == labels and posts.is_file() and _columns(text) == ["post_id", "rows"]:
        return own_kind(posts)
    return _kind_of_text(text)


def _kind_of_text(text: str) -> OwnKind | None:
    found = (kind for kind, start in _KIND_OF_START.items() if start.match(text, endpos=_LONGEST_HEADER))
    return next(found, None) or _kind_of_columns(_columns(text))


def _kind_of_columns(columns: Sequence[str]) -> OwnKind | None:
    """Rows to which someone has added the posts' text are posts, and with other columns added they are no export."""
    if "text" in columns:
        return None
    kind = next((kind for telling, kind in _KIND_OF_COLUMNS if telling.issubset(columns)), None)
    return OwnKind.EXPORT if kind is OwnKind.ROWS and (columns[0], columns[-1]) == ("id", "quote") else kind


def _columns(text: str) -> list[str]:
    """The keys of the first JSON record, or the words of the first line."""
    if start := _JSON_START.match(text):
        with suppress(ValueError, RecursionError):
            return list(json.JSONDecoder().raw_decode(text, start.end())[0])
        return []
    words = list(filter(None, _COLUMN_GAP.split(text[:_LONGEST_HEADER].partition("\n")[0])))
    return words if all(word.isidentifier() for word in words) else []


def _first_keys(path: Path) -> list[str]:
    """A post may be longer than the start that tells the other kinds."""
    with suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
        return _columns(file.readline(MAX_RECORD_CHARS))
    return []


def _parquet_columns(path: Path) -> list[str]:
    import duckdb

    with suppress(duckdb.Error, UnicodeError), duckdb.connect(config={"threads": 1}) as connection:
        table = "read_parquet(?, hive_partitioning = false)"
        described = connection.execute(f"DESCRIBE FROM {table}", [glob.escape(str(path.absolute()))])
        return [name for name, *_ in described.fetchall()]
    return []


def _unpacked_start(source: Source) -> bytes:
    """Whatever is wrong with the file is for its reader to tell."""
    start = b""
    with suppress(OSError, InputError), closing(byte_blocks(source, lambda _: None)) as blocks:
        while len(start) < _START_BYTES and (block := next(blocks, None)):
            start += block
    return start
