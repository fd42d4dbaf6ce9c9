"""The one mechanism: each option has named features, their weights are summed, and the sums become probabilities."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.relations import Relation
from benchsift.extract.linking.weights import SummedWeights

NO_WEIGHT = repeat(0.0)


@dataclass(slots=True, eq=False)
class Alternative:
    """One way to decide. The alternative "none" has no value, no candidate and no relation."""

    value: Any
    features: list[str]
    candidate: Candidate | None = None
    relation: Relation | None = None
    probability: float = 0.0

    @property
    def gist(self) -> Hashable:
        return self.candidate.gist if self.candidate else self.value


@dataclass(slots=True, eq=False)
class Choice:
    """The likeliest value, and the next. A value's probability is summed over the alternatives that give it."""

    best: Alternative
    probability: float = 1.0
    runner_up: Alternative | None = None
    runner_up_probability: float = 0.0
    # How many other values were on offer, "none" apart.
    rivals: int = 0
    # The whole ranking. The linker keeps it only on request, as a table has thousands.
    alternatives: Sequence[Alternative] = ()

    @property
    def value(self) -> Any:
        return self.best.value

    @property
    def candidate(self) -> Candidate | None:
        return self.best.candidate

    @property
    def relation(self) -> Relation | None:
        return self.best.relation


def certain(alternative: Alternative) -> Choice:
    alternative.probability = 1.0
    return Choice(alternative, alternatives=(alternative,))


def yes_or_no(features: list[str], weights: SummedWeights) -> Choice:
    """A ranking of two: the features speak for "yes", whose value is True."""
    return choose([Alternative(None, []), Alternative(True, features)], weights)


def choose(alternatives: Sequence[Alternative], weights: SummedWeights) -> Choice:
    if len(alternatives) == 1:
        return certain(alternatives[0])
    scores = [sum(map(weights.get, alternative.features, NO_WEIGHT)) for alternative in alternatives]
    top = max(scores)
    odds = [math.exp(score - top) for score in scores]
    total = sum(odds)
    pooled: dict[Hashable, float] = {}
    likeliest: dict[Hashable, Alternative] = {}
    for alternative, odd in zip(alternatives, odds, strict=True):
        gist, alternative.probability = alternative.gist, odd / total
        pooled[gist] = pooled.get(gist, 0.0) + alternative.probability
        if likeliest.setdefault(gist, alternative).probability < alternative.probability:
            likeliest[gist] = alternative
    first, *others = sorted(pooled, key=pooled.__getitem__, reverse=True)
    choice = Choice(likeliest[first], pooled[first], rivals=len(others) - (None in others), alternatives=alternatives)
    if others:
        choice.runner_up, choice.runner_up_probability = likeliest[others[0]], pooled[others[0]]
    return choice


def settle_for(choice: Choice, alternative: Alternative) -> Choice:
    """The choice of a less likely value, whose runner-up is the likeliest."""
    probability = sum(each.probability for each in choice.alternatives if each.gist == alternative.gist)
    return Choice(alternative, probability, choice.best, choice.probability, choice.rivals, choice.alternatives)
