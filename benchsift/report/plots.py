"""The curves and grids that single reports hold. Like an answer, each keeps to one setup."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median

from benchsift.answers import wording
from benchsift.warehouse.answers.selection import Record

SETUP = (
    "report_id", "model", "hardware", "memory_gb", "quant", "engine", "backend", "kv_k", "kv_v", "placement", "metric",
    "scope", "speculative", "prompt_cache", "caveat",
)  # fmt: skip


def depth_curves(rows: Iterable[Record]) -> Iterator[Record]:
    """Speed at each stated depth, for one request at a time. A curve may be a single point."""
    single = (row for row in rows if row["scope"] == "stream" and row["concurrency"] == 1)
    # Runs with other flags differ in more than depth, and a line through them would zigzag.
    for alike in _by_setup(single, flags_apart=True):
        speeds = _medians(alike, "depth")
        yield _described(alike[0]) | {"depths": [depth for (depth,) in speeds], "speeds": list(speeds.values())}


def concurrency_grids(rows: Iterable[Record]) -> Iterator[Record]:
    """Where a report has at least two depths and two numbers of requests, and more than a diagonal of them."""
    for alike in _by_setup(row for row in rows if row["concurrency"]):
        cells = _medians(alike, "concurrency", "depth")
        requests, depths = (sorted(set(axis)) for axis in zip(*cells, strict=True))
        if min(len(requests), len(depths)) >= 2 and len(cells) > 2:
            listed = [[*cell, speed] for cell, speed in cells.items()]
            yield _described(alike[0]) | {"requests": requests, "depths": depths, "cells": listed}


def _by_setup(rows: Iterable[Record], *, flags_apart: bool = False) -> list[list[Record]]:
    setups = defaultdict(list)
    for row in rows:
        if row["depth"] is not None:
            flags = sorted(map(str, (row["flags"] or {}).items())) if flags_apart else []
            setups[*(row[column] for column in SETUP), *flags].append(row)
    return list(setups.values())


def _medians(rows: Sequence[Record], *axes: str) -> dict[tuple[int, ...], float]:
    cells = defaultdict(list)
    for row in rows:
        cells[tuple(row[axis] for axis in axes)].append(row)
    return {
        cell: median([row["speed"] for row in alike if row["typical"]] or [row["speed"] for row in alike])
        for cell, alike in sorted(cells.items())
    }


def _described(row: Record) -> Record:
    fixed = wording.conditions(row | {"concurrency": 1, "scope": "stream", "depth_from": 0})
    details = (row["quant"], row["engine"], row["backend"], row["placement"], *fixed)
    return {column: row[column] for column in ("model", "hardware", "metric", "scope", "unit")} | {
        "label": ", ".join([f"{row['model']} on {wording.rig(row)}", *filter(None, details)])
    }
