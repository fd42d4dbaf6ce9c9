"""How well the fit foretells the speeds of reporters whom it has not seen."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from benchsift.estimates.model.coefficients import NORMAL_RANGE
from benchsift.estimates.model.fitting import fit
from benchsift.estimates.model.reports import Report

FOLDS = 5
SETUPS_A_REPORTER = 3
DEEP = 8000
# Trusted rows alone would flatter the fit, since a row gains confidence by agreeing with physics.
LEAST_CONFIDENCE = 0.6
# With fewer reporters than this, percentiles say little.
FEWEST_FOR_A_RANGE = 15


class Miss(NamedTuple):
    """`log_ratio` is that of the report to its estimate."""

    report: Report
    log_ratio: float
    deviation: float


def _is_plain(report: Report) -> bool:
    return report.case.depth < DEEP and report.case.concurrency == 1


PARTS: dict[str, Callable[[Report], bool]] = {
    "on the GPU": lambda report: _is_plain(report) and report.case.regime == "gpu",
    "offloaded": lambda report: _is_plain(report) and report.case.regime == "offloaded",
    "on a CPU": lambda report: _is_plain(report) and report.case.regime == "cpu",
    "at depth": lambda report: report.case.depth >= DEEP and report.case.concurrency == 1,
    "concurrent": lambda report: report.case.concurrency > 1,
}


def fold_of(reporter: str) -> int:
    return zlib.crc32(reporter.encode()) % FOLDS


def misses(metric: str, reports: Sequence[Report]) -> list[Miss]:
    """For each likely report of a stated setup, by a fit from the priors that leaves its reporter out."""
    found = []
    for fold in range(FOLDS):
        fitted = fit(metric, [report for report in reports if fold_of(report.reporter) != fold])
        unseen = [
            report
            for report in reports
            if report.metric == metric and fold_of(report.reporter) == fold and _is_scored(report)
        ]
        # A question has no date, and need not describe the host.
        predicted = fitted.predict([report.case._replace(host_cpu=None, host_ram_gb=None, age=0) for report in unseen])
        log_ratios = np.log([report.speed for report in unseen] / predicted.speed)
        found += list(map(Miss, unseen, log_ratios.tolist(), predicted.deviation.tolist()))
    return found


def ranges(found: Sequence[Miss]) -> dict[str, tuple[float, float]]:
    """By range class, the 10th and 90th percentiles of the misses, in deviations. A small class takes the widest."""
    spans: dict[str, tuple[float, float]] = {}
    for kind in sorted({miss.report.case.range_class for miss in found}):
        own = [miss for miss in found if miss.report.case.range_class == kind]
        if len({miss.report.reporter for miss in own}) >= FEWEST_FOR_A_RANGE:
            scaled = [miss.log_ratio / miss.deviation for miss in own]
            spans[kind] = (min(_percentile(scaled, own, 0.1), 0), max(_percentile(scaled, own, 0.9), 0))
    widest = (min(low for low, _ in spans.values()), max(high for _, high in spans.values())) if spans else NORMAL_RANGE
    return {miss.report.case.range_class: widest for miss in found} | spans


def summary(found: Sequence[Miss], spans: dict[str, tuple[float, float]]) -> list[tuple[str, int, float, float]]:
    """For each part: its reporters, the median factor between estimate and report, and the share in range."""
    rows = []
    for name, belongs in PARTS.items():
        if own := [miss for miss in found if belongs(miss.report)]:
            error = np.exp(_percentile([abs(miss.log_ratio) for miss in own], own, 0.5))
            limits = [spans[miss.report.case.range_class] for miss in own]
            inside = [
                low <= miss.log_ratio / miss.deviation <= high for miss, (low, high) in zip(own, limits, strict=True)
            ]
            people = len({miss.report.reporter for miss in own})
            rows.append((name, people, float(error), float(np.average(inside, weights=_weights(own)))))
    return rows


def _is_scored(report: Report) -> bool:
    is_stated = report.case.quant and not report.facts()["unknown_prompt"]
    return bool(report.record["confidence"] >= LEAST_CONFIDENCE and is_stated and not report.case.speculative)


def _weights(found: Sequence[Miss]) -> list[float]:
    counts = Counter(miss.report.reporter for miss in found)
    return [min(1, SETUPS_A_REPORTER / counts[miss.report.reporter]) for miss in found]


def _percentile(values: Sequence[float], found: Sequence[Miss], share: float) -> float:
    order = np.argsort(values)
    reached = np.cumsum(np.array(_weights(found))[order])
    return values[int(order[np.searchsorted(reached, share * reached[-1])])]
