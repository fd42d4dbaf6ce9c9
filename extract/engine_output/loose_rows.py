"""Rows of llama.cpp's benchmarks that are in no table: cut from their header, or with log lines around them."""

import math

import regex

from benchsift.extract.engine_output.records.keys import Keys, key_of
from benchsift.extract.engine_output.records.rows import Span, run_of
from benchsift.extract.engine_output.run import Run

BAR = r" {0,12}+\| {0,12}+"
COUNT, SECONDS, SPEED = r"(\d{1,7})", r"(\d{1,5}\.\d{3})", r"(\d{1,6}\.\d\d)"
TIMED = f"{SECONDS}{BAR}{SPEED}"
TIMED_TWICE = regex.compile(rf"\.\d{{3}}{BAR}\d{{1,6}}\.\d\d{BAR}\d{{1,5}}\.\d{{3}}")
ROW = regex.compile(
    rf"(?<![\d.])(?:{COUNT}{BAR}{COUNT}{BAR}{COUNT}{BAR}{COUNT}{BAR}{TIMED}{BAR}{TIMED}{BAR}{TIMED}"
    rf"|{COUNT}{BAR}{COUNT}{BAR}{COUNT}{BAR}{TIMED}{BAR}{TIMED})(?!\d)"
)
BATCHED = ("PP", "TG", "B", "N_KV", "T_PP s", "S_PP t/s", "T_TG s", "S_TG t/s", "T s", "S t/s")
SWEEP = ("PP", "TG", "N_KV", "T_PP s", "S_PP t/s", "T_TG s", "S_TG t/s")
ROUNDING = 0.02


def read_loose_rows(text: str, keys: Keys) -> tuple[list[Run], list[Span]]:
    """The runs, and the spans of their rows. A row counts if its tokens and seconds give its speed."""
    runs: list[Run] = []
    spans: list[Span] = []
    for row in ROW.finditer(text) if "|" in text and TIMED_TWICE.search(text) else ():
        groups = [group for group in range(1, ROW.groups + 1) if row[group]]
        headers = BATCHED if len(groups) == len(BATCHED) else SWEEP
        numbers = {header: float(row[group]) for header, group in zip(headers, groups, strict=True)}
        written = numbers["TG"] * numbers.get("B", 1)
        listed = keys.format_of(map(key_of, headers))
        if listed and math.isclose(written, numbers["T_TG s"] * numbers["S_TG t/s"], rel_tol=ROUNDING):
            runs.append(run_of(text, listed, zip(map(key_of, headers), map(row.span, groups), strict=True)))
            spans.append(row.span())
    return runs, spans
