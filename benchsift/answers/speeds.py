"""The answer to `speeds`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import median

from duckdb import DuckDBPyConnection

from benchsift.answers.filters import Filters, QuestionError
from benchsift.answers.nearest import nearest_groups
from benchsift.answers.question import NameReader
from benchsift.warehouse.answers.figures import Figures, answered_setups
from benchsift.warehouse.answers.selection import Record

COLUMNS = (
    "model", "hardware", "quant", "placement", "metric", "median", "low", "high", "q1", "q3", "unit", "reports",
    "reporters", "bound", "cited", "memory_gb", "scope", "concurrency", "speculative", "prompt_cache", "depth_from",
    "offloaded", "engine", "variant", "caveat", "doubtful",
)  # fmt: skip
NEAREST_TOO_SLOW = 3


@dataclass(frozen=True)
class Speeds:
    """`behind` has the groups' figures by id, if they were asked for. `nearest` is for when there is no group."""

    groups: list[Record]
    behind: dict[str, Record] | None
    too_slow: int
    nearest: list[Record]
    other_rigs: list[str]
    left_out: dict[str, int]


def find_speeds(
    connection: DuckDBPyConnection,
    names: NameReader,
    filters: Filters,
    *,
    at_least: float | None = None,
    by_bits: bool = False,
    doubtful: bool | None = None,
    reports: bool = False,
) -> Speeds:
    """With `doubtful` left open, doubtful rows only stand in where no trusted one answers."""
    selection = for_speeds_of(filters, at_least).selection(names)
    figures = Figures(connection, selection, detailed=reports, doubtful=bool(doubtful))
    if doubtful is None:
        figures.with_stand_ins()
    found = figures.groups(by_bits=by_bits, largest_first=at_least is not None)
    expected = figures.expected()
    for group in found:
        group["expected"] = _expected_instead(group, expected)
    groups = [group for group in found if group["median"] >= (at_least or 0)]
    behind, left_out = figures.behind(groups) if reports else None, figures.left_out()
    hardware = filters.hardware if selection.rigs is not None else None
    nearest = sorted(found, key=lambda group: -group["median"])[:NEAREST_TOO_SLOW]
    if not found:
        nearest = nearest_groups(connection, names, selection, filters.model, hardware)
    others = set(names.rigs_with_the_cards_of(hardware)) - set(selection.rigs or ()) if hardware and groups else ()
    larger = answered_setups(connection, replace(selection, rigs=sorted(others), memory_gb=None)) if others else []
    other_rigs = list(dict.fromkeys(setup["hardware"] for setup in larger))
    return Speeds(groups, behind, len(found) - len(groups), nearest, other_rigs, left_out)


def _expected_instead(group: Record, expected: Mapping[str, float]) -> float | None:
    """The estimate, where all of one person's figures lie far off it. Two people who agree outweigh it."""
    ids = group["measurement_ids"]
    is_alone = group["reporters"] == 1 and group["scope"] == "stream" and not group["caveat"]
    return median(expected[each] for each in ids) if is_alone and expected.keys() >= set(ids) else None


def for_speeds_of(filters: Filters, at_least: float | None) -> Filters:
    """A least speed is one of decode, unless a metric is given."""
    if at_least is None:
        return filters
    if math.isnan(at_least):
        raise QuestionError("The least speed is not a number.")
    if filters.metric == "ttft":
        raise QuestionError("A least speed does not go with ttft, which is a time.")
    return replace(filters, metric=filters.metric or "decode")
