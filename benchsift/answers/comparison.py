"""The answer to `compare`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from duckdb import DuckDBPyConnection

from benchsift.answers.counts import memory_size
from benchsift.answers.figure_text import ratio_key
from benchsift.answers.filters import Filters, QuestionError
from benchsift.answers.question import NameReader
from benchsift.answers.settings import Setting, SettingReader
from benchsift.answers.sides import kind_of, read_sides, rows_of, split_sides
from benchsift.warehouse.answers.figures import Figures
from benchsift.warehouse.answers.fitting import fitting_records
from benchsift.warehouse.answers.selection import Record

RATIO_COLUMNS = (
    "compared", "baseline", "candidate", "metric", "scope", "ratio", "low", "high", "pairs", "people", "bound", "cited",
    "doubtful", "mixed", "basis",
)  # fmt: skip
PAIR_COLUMNS = (
    "compared", "baseline", "candidate", "metric", "ratio", "baseline_median", "candidate_median", "unit",
    "baseline_reporters", "candidate_reporters", "model", "hardware", "quant", "engine", "placement", "memory_gb",
    "scope", "concurrency", "speculative", "prompt_cache", "depth_from", "offloaded", "variant", "also_differs",
    "bound", "baseline_bound", "candidate_bound", "baseline_cited", "candidate_cited", "doubtful",
)  # fmt: skip
# Sides with fewer pairs than this, or on which people disagree, are compared by the fit as well.
ENOUGH_PAIRS = 3
USAGE = "Name two or more cards, engines, quants or backends (3090 4090), or a setting (ubatch)."


@dataclass(frozen=True)
class Comparison:
    """`unpaired` has, for each side that is in no pair, how many reports it has.

    `doubtful_pairs` counts those that all doubtful rows would add: of a setting always, else where there is no pair.
    """

    compared: str
    ratios: list[Record]
    pairs: list[Record]
    behind: dict[str, Record] | None
    left_out: dict[str, int]
    doubtful_pairs: int
    unpaired: dict[str, int] = field(default_factory=dict)
    by_bits: bool = False


def find_comparison(
    connection: DuckDBPyConnection,
    names: NameReader,
    texts: Sequence[str],
    filters: Filters,
    *,
    kind: str | None = None,
    by_bits: bool = False,
    any_engine: bool = False,
    doubtful: bool | None = None,
    reports: bool = False,
) -> Comparison:
    """`kind` is hardware, quant or engine, where the asker has said what the texts are."""
    texts = texts if kind else split_sides(texts)
    if not kind and texts and (setting := SettingReader(names.gazetteers).read(texts)):
        figures = Figures(connection, filters.selection(names), detailed=True, doubtful=bool(doubtful))
        return _of_setting(figures, setting, doubtful, reports)
    if len(texts) < 2:
        raise QuestionError(USAGE)
    kind = kind or kind_of(names, texts)
    if kind == "engine" and any_engine:
        raise QuestionError("Runs on other engines cannot count as alike: engines are what is compared.")
    if also := getattr(filters, kind):
        texts, filters = [*texts, also], replace(filters, **dict.fromkeys([kind]))
    sides = read_sides(names, kind, texts)
    selection = filters.selection(names) | rows_of(kind, sides)
    figures = Figures(connection, selection, detailed=True, doubtful=bool(doubtful))
    likeness = {"by_bits": by_bits and kind != "quant", "by_engine": not any_engine}
    ratios, pairs = figures.compare(kind, sides, **likeness)
    if kind == "engine" and not by_bits and _most_pairs(ratios) < ENOUGH_PAIRS:
        # Most engines have formats of their own, and the few who run one in another's format are not typical.
        alike = figures.compare(kind, sides, by_bits=True)
        if by_bits := _most_pairs(alike[0]) >= ENOUGH_PAIRS:
            ratios, pairs = alike
    met = {ratio[role] for ratio in ratios for role in ("baseline", "candidate")}
    counts = figures.reports_by_side(kind)
    unpaired = {side.label: counts.get(side.label, 0) for side in sides if side.label not in met}
    ratios += _estimated(connection, names, kind, [side.label for side in sides], filters, ratios)
    behind, left_out = figures.behind(pairs) if reports else None, figures.left_out()
    more = 0 if pairs else len(figures.with_doubtful().compare(kind, sides, **likeness)[1])
    return Comparison(kind, ratios, pairs, behind, left_out, more, unpaired, by_bits)


def _of_setting(figures: Figures, setting: Setting, doubtful: bool | None, reports: bool) -> Comparison:
    """Unless `doubtful` is asked for, only the ratios of the best standing are given."""
    ratios, pairs = (figures.for_settings() if doubtful is None else figures).compare_settings(*setting)
    if ratios and not doubtful:
        best = max(map(_standing, ratios))
        kept = {ratio_key(ratio) for ratio in ratios if _standing(ratio) == best}
        ratios, pairs = ([row for row in rows if ratio_key(row) in kept] for rows in (ratios, pairs))
    behind = figures.behind(pairs) if reports else None
    more = len(figures.with_doubtful().compare_settings(*setting)[1]) - len(pairs)
    return Comparison(setting.name, ratios, pairs, behind, {}, max(more, 0))


def _standing(ratio: Record) -> int:
    """Trusted rows or several people rank above one person's doubtful pairs, and those above a lone such pair."""
    return 2 if ratio["people"] > 1 or not ratio["doubtful"] else int(ratio["pairs"] > 1)


def _most_pairs(ratios: Sequence[Record]) -> int:
    return max((ratio["pairs"] for ratio in ratios), default=0)


def _estimated(
    connection: DuckDBPyConnection,
    names: NameReader,
    kind: str,
    sides: Sequence[str],
    filters: Filters,
    ratios: Sequence[Record],
) -> list[Record]:
    """The fit knows nothing of dates, hosts or drafts, so a question about those, or about rigs by size, gets none."""
    from benchsift.estimates.estimator import Estimator
    from benchsift.estimates.ratios import estimated_ratio
    from benchsift.estimates.setups import read_setup

    paired: Mapping[tuple[str, str, str], int] = {
        (ratio["baseline"], ratio["candidate"], ratio["metric"]): ratio["pairs"]
        for ratio in ratios
        if ratio["scope"] == "stream" and not ratio["bound"] and not ratio["mixed"]
    }
    wanted = [
        (*pair, metric)
        for pair in combinations(sides, 2)
        for metric in ("decode", "prefill")
        if filters.metric in (None, metric) and paired.get((*pair, metric), 0) < ENOUGH_PAIRS
    ]
    is_beyond = filters.since or filters.until or filters.host or filters.speculative or filters.depth == "deep"
    is_vague = filters.cards or filters.memory or memory_size(filters.hardware)
    if not wanted or is_beyond or is_vague or filters.placement not in (None, "gpu"):
        return []
    depths = filters.depths()
    given = {name: getattr(filters, name) for name in ("model", "hardware", "quant", "engine", "concurrency", "ram")}
    setup = read_setup(given | {"depth": depths and depths[0]})
    estimator = Estimator(names.gazetteers, fitting_records(connection))
    return [ratio for each in wanted if (ratio := estimated_ratio(estimator, setup, kind, *each))]
