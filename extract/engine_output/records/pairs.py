"""Reads a record whose keys have no quotes, as Python, JavaScript and YAML print it: `eval_count=252, ...`."""

import regex

from benchsift.extract.engine_output.records.keys import Keys, key_of
from benchsift.extract.engine_output.records.rows import Span, run_of
from benchsift.extract.engine_output.run import Run
from benchsift.extract.text.passage import Passage

KEY = r"(?<![\w/])(?P<key>[A-Za-z][\w/]{1,40}+) ?[=:] {0,40}+"
VALUE = r""""(?P<value>[^"\n]{0,200}+)"|'(?P<value>[^'\n]{0,200}+)'|(?P<value>[\w.+-]{1,40}+)"""
PAIR = regex.compile(rf"{KEY}(?:{VALUE})")
BETWEEN = regex.compile(r"[\s,]{0,80}+")


def read_pairs(passage: Passage, keys: Keys) -> tuple[list[Run], list[Span]]:
    """The runs, and the spans of their numbers."""
    text, runs = passage.text, []
    spans: list[Span] = []
    if not any(text.startswith((":", "="), hit.end) for hit in passage.hits("header key")):
        return [], []
    for record in _records(text):
        if (listed := keys.format_of(record)) and (run := run_of(text, listed, record.items())).results:
            runs.append(run)
            spans += (span for span in record.values() if text[span[0] : span[0] + 1].isdigit())
    return runs, spans


def _records(text: str) -> list[dict[str, Span]]:
    records: list[dict[str, Span]] = []
    reached = 0
    for pair in PAIR.finditer(text):
        key = key_of(pair["key"])
        if not records or key in records[-1] or not BETWEEN.fullmatch(text, reached, pair.start()):
            records.append({})
        records[-1][key] = pair.span("value")
        reached = pair.end()
    return records
