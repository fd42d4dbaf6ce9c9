"""The weights of features, in tables that decisions share."""

from collections import defaultdict
from collections.abc import Mapping

from benchsift.gazetteers.weights import read_weights

WeightTables = Mapping[str, Mapping[str, float]]


class SummedWeights(dict[str, float]):
    def __missing__(self, feature: str) -> float:
        return 0.0


class Weights:
    """A feature's weight for a decision is the sum of its weights in the tables that the decision draws on."""

    def __init__(self, tables: WeightTables) -> None:
        self.tables = tables
        self._summed: dict[tuple[str, ...], SummedWeights] = {}

    def __len__(self) -> int:
        return sum(map(len, self.tables.values()))

    def of(self, table_names: tuple[str, ...]) -> SummedWeights:
        if table_names not in self._summed:
            summed = self._summed[table_names] = SummedWeights()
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
    return Weights(overlay(read_weights("hand_weights"), read_weights("result_weights")))


def shipped_weights() -> Weights:
    """A feature that has not been fitted has its hand-set weight."""
    return Weights(overlay(hand_set_weights().tables, read_weights("weights")))
