"""Reported speeds that the estimate does not expect: most are misread, or runs of a kind that the row does not tell."""

from collections.abc import Iterable
from typing import NamedTuple

from benchsift.estimates.estimator import Estimator
from benchsift.estimates.model.reports import reports_of
from benchsift.warehouse.answers.selection import Record

LEAST_FACTOR = 2


class Surprise(NamedTuple):
    """Speeds are those of each request. `factor` is the larger over the smaller."""

    id: str
    speed: float
    expected: float
    factor: float


def surprises(estimator: Estimator, records: Iterable[Record]) -> list[Surprise]:
    """The records that lie outside their estimate's range and are off by a factor of two, the furthest first."""
    reports, found = list(reports_of(records, estimator.specs)), []
    for metric, fitted in estimator.fits.items():
        own = [report for report in reports if report.metric == metric]
        expected = fitted.predict([report.case for report in own])
        for report, speed, low, high in zip(own, *(column.tolist() for column in expected[:3]), strict=True):
            factor = max(report.speed / speed, speed / report.speed)
            if factor >= LEAST_FACTOR and not low <= report.speed <= high:
                found.append(Surprise(report.record["id"], report.speed, speed, factor))
    return sorted(found, key=lambda surprise: -surprise.factor)
