"""The one mechanism: each option has named features, their weights are summed, and the sums become probabilities."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from benchsift.gazetteers.loader import read_data

if TYPE_CHECKING:
    from benchsift.extract.linking.candidates import Candidate

WeightTables = Mapping[str, Mapping[str, float]]


@dataclass(slots=True)
class Alternative:
    """One way to fill a field. The alternative "none" has no value and no candidate."""

    value: Any
    features: list[str]
    candidate: "Candidate | None" = None
    probability: float = 0.0
    # Alternatives with one gist pool their probability: a card is the same with or without its memory size.
    gist: Any = field(init=False)

    def __post_init__(self) -> None:
        self.gist = self.candidate.gist if self.candidate else self.value


@dataclass(slots=True)
class Choice:
    """The likeliest value. `probability` is summed over all the alternatives that give it."""

    best: Alternative
    probability: float
    alternatives: list[Alternative]

    @property
    def value(self) -> Any:
        return self.best.value


class FieldWeights(dict[str, float]):
    def __missing__(self, feature: str) -> float:
        return 0.0


class Weights:
    """A feature's weight for a field is the sum of its weights in the tables that the field draws on."""

    def __init__(self, tables: WeightTables) -> None:
        self.tables = tables
        self._summed: dict[tuple[str, ...], FieldWeights] = {}

    def of(self, table_names: tuple[str, ...]) -> FieldWeights:
        if table_names not in self._summed:
            summed = self._summed[table_names] = FieldWeights()
            for name in table_names:
                for feature, weight in self.tables.get(name, {}).items():
                    summed[feature] += weight
        return self._summed[table_names]


def overlay(*layers: WeightTables) -> dict[str, dict[str, float]]:
    tables: dict[str, dict[str, float]] = defaultdict(dict)
    for layer in layers:
        for name, table in layer.items():
            tables[name].update(table)
    return dict(tables)


def hand_set_weights() -> Weights:
    return Weights(overlay(read_data("hand_weights"), read_data("result_weights")))


def shipped_weights() -> Weights:
    """A feature that has not been fitted yet has its hand-set weight."""
    return Weights(overlay(hand_set_weights().tables, read_data("weights")))


def yes_or_no(features: list[str], weights: FieldWeights) -> Choice:
    """A ranking of two: the features speak for "yes", whose value is True."""
    return choose([Alternative(None, []), Alternative(True, features)], weights)


def choose(alternatives: Sequence[Alternative], weights: FieldWeights) -> Choice:
    if len(alternatives) == 1:
        alternatives[0].probability = 1.0
        return Choice(alternatives[0], 1.0, list(alternatives))
    weight_of = weights.__getitem__
    scores = [sum(map(weight_of, alternative.features)) for alternative in alternatives]
    top = max(scores)
    odds = [math.exp(score - top) for score in scores]
    total = sum(odds)
    by_value: dict[Any, float] = defaultdict(float)
    for alternative, odd in zip(alternatives, odds, strict=True):
        alternative.probability = odd / total
        by_value[alternative.gist] += alternative.probability
    best = max(alternatives, key=lambda alternative: (by_value[alternative.gist], alternative.probability))
    return Choice(best, by_value[best.gist], list(alternatives))
