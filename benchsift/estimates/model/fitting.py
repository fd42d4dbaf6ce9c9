"""Fits one metric: log speed = formula + an effect for each trait + one for the reporter + noise.

The formula's parameters move by Gauss-Newton steps and the effects by backfitting, each held to its prior.
Residuals are weighed as by Student's t, since some rows are wrong.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchsift.estimates.model.case import UNSTATED, Case
from benchsift.estimates.model.coefficients import NORMAL_RANGE, Coefficients, priors
from benchsift.estimates.model.formula import Array, Named, columns_of, log_speed
from benchsift.estimates.model.reports import Report

REPORTER = "reporter"
DEGREES_OF_FREEDOM = 2
# Beyond this many setups, a reporter's further ones count for less and less.
SETUPS_IN_FULL = 3
SWEEPS = 8
STEP = 1e-4
# The shipped parameters rest on many reports already.
SHIPPED_WIDTH = 0.25
# How much less is known of a speed at a depth of 100,000 tokens, and with e times as many requests.
DEPTH_DEVIATION = 0.25
CROWD_DEVIATION = 0.15


class Predictions(NamedTuple):
    speed: Array
    low: Array
    high: Array
    deviation: Array


@dataclass(frozen=True)
class Fit:
    """`misses` has, for each report of the metric that it was fitted on, the logarithm of its speed over the fit's."""

    metric: str
    coefficients: Coefficients
    misses: Sequence[float] = ()

    def predict(self, cases: Sequence[Case]) -> Predictions:
        x, own = columns_of(cases), self.coefficients
        shift, variance = np.array([self._effects(case) for case in cases]).reshape(-1, 2).T
        variance = variance + DEPTH_DEVIATION**2 * x.depth / 1e5 + (CROWD_DEVIATION * np.log(x.concurrency)) ** 2
        middle, deviation = log_speed(self.metric, x, own.parameters) + shift, np.sqrt(variance)
        below, above = np.array([own.ranges.get(case.range_class, NORMAL_RANGE) for case in cases]).reshape(-1, 2).T
        low, high = np.exp(middle + below * deviation), np.exp(middle + above * deviation)
        return Predictions(np.exp(middle), low, high, deviation)

    def ratio_deviation(self, one: Case, other: Case) -> float:
        """How unsure the fit is of the logarithm of one case's speed over another's."""
        pairs = zip(one.traits().items(), other.traits().values(), strict=True)
        unshared = [(kind, trait) for (kind, a), b in pairs if a != b for trait in (a, b) if trait]
        return float(np.sqrt(sum(self._variance(kind, trait) for kind, trait in unshared)))

    def reporters(self, kind: str, trait: str | None) -> float:
        """On how many reporters an effect rests. A doubtful or outlying one counts for less than 1."""
        return self.coefficients.effects.get(kind, {}).get(trait or "", (0, 0))[1]

    @cached_property
    def _averages(self) -> dict[str, float]:
        """A question that leaves the host open is about everyone's, not about that of those who leave it out."""
        return {
            kind: sum(size * count for size, count in found.values()) / sum(count for _, count in found.values())
            for kind, found in self.coefficients.effects.items()
            if any(count for _, count in found.values())
        }

    def _effects(self, case: Case) -> tuple[float, float]:
        """Their sum, and the variance of a new reporter's log speed around it."""
        prior = priors()[self.metric]
        shift, variance = 0.0, _between_reporters(self.metric)
        for kind, trait in case.traits().items():
            if trait == UNSTATED:
                shift += self._averages.get(kind, 0)
                variance += prior.effects[kind] ** 2
            elif trait is not None:
                shift += self.coefficients.effects.get(kind, {}).get(trait, (0, 0))[0]
                variance += self._variance(kind, trait)
        return shift, variance

    def _variance(self, kind: str, trait: str) -> float:
        width = priors()[self.metric].effects[kind]
        return 1 / (width**-2 + self.reporters(kind, trait) / _between_reporters(self.metric))


class _Effects:
    """The effects of one kind, such as `device`. Index 0 is for the rows that have none."""

    def __init__(self, traits: Sequence[str | None], reporters: NDArray[np.intp], width: float) -> None:
        self.traits = list(dict.fromkeys((None, *traits)))
        places = {trait: place for place, trait in enumerate(self.traits)}
        self.index = np.fromiter(map(places.__getitem__, traits), np.intp)
        self._pairs, self._pair_index = np.unique(self.index * (reporters.max() + 1) + reporters, return_inverse=True)
        self._pairs //= reporters.max() + 1
        self.sizes, self.pull, self.inherited = (np.zeros(len(places)) for _ in range(3))
        self.precision = np.full(len(places), width**-2)

    def reporters(self, weights: Array) -> Array:
        return np.bincount(self._pairs, np.minimum(np.bincount(self._pair_index, weights), 1)).astype(float)

    def inherit(self, earlier: Mapping[str, tuple[float, float]], weights: Array, variance: float) -> None:
        """The warehouse may hold the very reports behind the shipped effects, so its own take the place of as many."""
        sizes, before = np.array([earlier.get(trait or "", (0, 0)) for trait in self.traits], dtype=float).T
        self.inherited = np.maximum(before - self.reporters(weights), 0)
        self.pull = sizes * (self.precision + before / variance) * self.inherited / np.maximum(before, 1e-9)
        self.precision = self.precision + self.inherited / variance
        self.sizes = sizes

    def refit(self, residuals: Array, weights: Array, totals: Array) -> None:
        """Moves what it can of the residuals into the effects. `totals` are the weights, summed by effect."""
        sizes = (np.bincount(self.index, weights * residuals) + totals * self.sizes + self.pull) / (
            totals + self.precision
        )
        sizes[0] = 0
        residuals -= (sizes - self.sizes)[self.index]
        self.sizes = sizes


def fit(metric: str, reports: Sequence[Report], start: Coefficients | None = None, rounds: int = 20) -> Fit:
    """From `start`, or else from the priors alone."""
    prior = priors()[metric]
    names = list(prior.parameters)
    centres, widths = np.array(list(prior.parameters.values())).T
    centres = np.array([start.parameters[name] for name in names]) if start else np.log(centres)
    hold = (widths * (SHIPPED_WIDTH if start else 1)) ** -2
    start = start or Coefficients(parameters=dict(zip(names, centres, strict=True)))
    if not (reports := [report for report in reports if report.metric == metric]):
        return Fit(metric, start)

    rows = [report.case.traits() | report.facts() for report in reports]
    traits = dict(zip(rows[0], zip(*(row.values() for row in rows), strict=True), strict=True))
    reporters = np.unique([report.reporter for report in reports], return_inverse=True)[1]
    effects = {kind: _Effects(traits[kind], reporters, width) for kind, width in prior.effects.items()}
    trust = _trust(reports, traits)
    for kind, of_kind in effects.items():
        of_kind.inherit(start.effects.get(kind, {}), trust, _between_reporters(metric))
    x, observed = columns_of([report.case for report in reports]), np.log([report.speed for report in reports])
    parameters, belief = centres.copy(), np.ones(len(reports))
    for turn in range(rounds):
        named = dict(zip(names, parameters, strict=True))
        expected = log_speed(metric, x, named)
        # From a fit that is near already, the slopes hardly change.
        if not turn or not start.effects:
            slopes = _slopes(metric, x, named, expected)
        residuals = observed - expected - sum(of_kind.sizes[of_kind.index] for of_kind in effects.values())
        # The reporter's own effect must not hide a row that is far off.
        own = effects[REPORTER].sizes[effects[REPORTER].index]
        belief = 1 / (1 + (residuals + own) ** 2 / (DEGREES_OF_FREEDOM * _between_reporters(metric)))
        weights = trust * belief / prior.noise**2
        inverse = np.linalg.inv((slopes * weights) @ slopes.T + np.diag(hold))
        totals = [np.bincount(of_kind.index, weights).astype(float) for of_kind in effects.values()]
        for _ in range(SWEEPS):
            step = inverse @ (slopes @ (weights * residuals) - hold * (parameters - centres))
            parameters += step
            residuals -= step @ slopes
            for of_kind, own_totals in zip(effects.values(), totals, strict=True):
                of_kind.refit(residuals, weights, own_totals)

    fitted = {}
    for kind in prior.effects.keys() - reports[0].facts().keys():
        of_kind = effects[kind]
        found = zip(of_kind.sizes.tolist(), (of_kind.reporters(trust) + of_kind.inherited).tolist(), strict=True)
        fitted[kind] = start.effects.get(kind, {}) | {
            trait: effect for trait, effect in zip(of_kind.traits, found, strict=True) if trait
        }
    moved = dict(zip(names, parameters.tolist(), strict=True))
    misses = residuals + sum(effects[kind].sizes[effects[kind].index] for kind in reports[0].facts())
    return Fit(metric, start.model_copy(update={"parameters": moved, "effects": fitted}), misses.tolist())


def _between_reporters(metric: str) -> float:
    """The variance of log speed among people with one setup."""
    prior = priors()[metric]
    return prior.noise**2 + prior.effects[REPORTER] ** 2


def _trust(reports: Sequence[Report], traits: Mapping[str, Sequence[str | None]]) -> Array:
    """A long table is still one person's word."""
    keys = list(zip(traits[REPORTER], traits["setup"], strict=True))
    rows = Counter(keys)
    setups = Counter(reporter for reporter, _ in rows)
    shares = [rows[key] ** -0.75 * min(1, SETUPS_IN_FULL / setups[key[0]]) ** 0.5 for key in keys]
    trust: Array = np.array(shares) * [report.weight for report in reports]
    return trust


def _slopes(metric: str, x: Named, parameters: dict[str, float], expected: Array) -> Array:
    nudged = [log_speed(metric, x, parameters | {name: value + STEP}) for name, value in parameters.items()]
    slopes: Array = (np.array(nudged) - expected) / STEP
    return slopes
