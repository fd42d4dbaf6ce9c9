"""The reports that lie nearest to a setup."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchsift.estimates.model.case import Case
from benchsift.estimates.model.fitting import Fit
from benchsift.estimates.model.reports import Report
from benchsift.estimates.setups import NearReport

SHOWN = 4
FURTHEST = 2.5
# A depth matters once it is well past this.
SHALLOW = 8000
# A report this many times off the fit is more likely misread or broken than a like setup's, and ranks lower.
ODD_FACTOR = 1.6
# A doubtful report is listed, as such, if it is this sure, names its quant and is not odd, and no trusted one is
# nearly as near.
LEAST_CONFIDENCE = 0.75
DOUBT_DISTANCE = 0.4


class Near(NamedTuple):
    """`reporters` counts those with this very model, rig, width of quant, load and depth."""

    reports: list[NearReport]
    reporters: int
    doubtful_reporters: int


class Neighbours:
    """`drafted` counts, by listed model, the people who report it with speculation."""

    def __init__(self, reports: Sequence[Report], decode: Fit) -> None:
        fitted = zip((report for report in reports if report.metric == "decode"), decode.misses, strict=True)
        listable = [(report, miss) for report, miss in fitted if _is_listable(report, miss)]
        self._reports = [report for report, _ in listable]
        self._prefills = {_run(each): each.speed for each in reports if each.metric == "prefill"}
        self.drafted = Counter(
            name for name, _ in {(r.case.model.base, r.reporter) for r in reports if r.case.speculative}
        )
        cases = [report.case for report in self._reports]
        self._sizes = np.log([_sizes(case) for case in cases]).reshape(-1, len(SIZE_WEIGHTS))
        self._names = np.array([_names(case) for case in cases]).reshape(-1, len(NAME_WEIGHTS))
        misses = np.abs([miss for _, miss in listable])
        self._is_trusted = np.array([report.record["trusted"] for report in self._reports], dtype=bool)
        self._oddness = 2 * np.maximum(misses - np.log(ODD_FACTOR), 0)

    def of(self, case: Case) -> Near:
        gaps, differs = np.abs(self._sizes - np.log(_sizes(case))), self._names != np.array(_names(case))
        distances = gaps @ SIZE_WEIGHTS + differs @ NAME_WEIGHTS + self._oddness + DOUBT_DISTANCE * ~self._is_trusted
        is_same = ~differs[:, SAME_NAMES].any(axis=1) & (gaps < SAME_WITHIN).all(axis=1) & (self._oddness < 1)
        shown: dict[str, Report] = {}
        for index in np.lexsort((distances, ~is_same)):
            if distances[index] > FURTHEST or len(shown) == SHOWN:
                break
            shown.setdefault(self._reports[index].reporter, self._reports[index])
        trusted, every = (
            {self._reports[index].reporter for index in np.flatnonzero(chosen)}
            for chosen in (is_same & self._is_trusted, is_same)
        )
        listed = [_near(report, self._prefills.get(_run(report))) for report in shown.values()]
        return Near(listed, len(trusted), len(every - trusted))


# What a difference in each of `_sizes` and `_names` adds to the distance.
SIZE_WEIGHTS = np.array([1, 0.5, 1, 1, 1.5, 0.7, 1, 1])
SAME_WITHIN = np.array([0.01, 0.01, 0.01, 0.01, 0.15, 0.6, 0.2, 0.3])
SAME_NAMES = [0, 1, 2, 5, 8]
NAME_WEIGHTS = np.array([0.4, 0.5, 1.5, 0.15, 0.1, 0.3, 0.4, 0.4, 0.1])


def _is_listable(report: Report, miss: float) -> bool:
    """Words of a draft, a fault or a fix beside the number leave it open whether the run is a plain one."""
    is_plain = not (report.case.speculative or report.remark)
    is_expected = (report.case.quant or report.case.model.native) and abs(miss) <= math.log(ODD_FACTOR)
    is_likely = report.record["confidence"] >= LEAST_CONFIDENCE and bool(is_expected)
    return is_plain and (report.record["trusted"] or is_likely)


def _run(report: Report) -> tuple[str, int]:
    """One run may have a prefill at each of several depths."""
    return report.record["run_id"], int(report.case.depth // SHALLOW)


def _sizes(case: Case) -> tuple[float, ...]:
    return (
        case.model.active, case.model.total, case.rig.bandwidth or 80, case.rig.cards, case.bits_per_weight,
        case.depth + SHALLOW, case.concurrency, 1 + case.host_share,
    )  # fmt: skip


def _names(case: Case) -> list[int]:
    model, rig = case.model, case.rig
    names = (
        model.base or model.name, rig.main, case.regime, case.is_serving, case.engine, not (case.quant or model.native),
        rig.vendor, rig.kind, model.name,
    )  # fmt: skip
    return [hash(name) for name in names]


def _near(report: Report, prefill: float | None) -> NearReport:
    record, case = report.record, report.case
    return NearReport(
        id=record["id"],
        decode=report.speed,
        prefill=prefill,
        bound=record["bound"],
        is_range=record["is_range"],
        cited=record["basis"] == "cited",
        trusted=record["trusted"],
        model=record["model"],
        hardware=case.rig.name,
        quant=case.quant,
        engine=case.engine,
        offloaded=case.regime == "offloaded",
        depth=record["depth"],
        concurrency=case.concurrency,
        created=record["created"],
        post_id=record["post_id"],
        link=record["link"],
    )
