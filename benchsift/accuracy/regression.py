"""Fits weights to examples: a softmax over each example's alternatives, pulled towards the starting weights."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
from scipy import optimize, sparse

from benchsift.accuracy.examples import Example
from benchsift.extract.linking.weights import Weights, overlay

# A feature must turn up in this many threads to be fitted, so that no weight exists for one post.
LEAST_THREADS = 6
SMALLEST_WEIGHT = 0.02
# A weight that starts this far from 0 is a rule, which no labels move.
A_RULE = 20
MOST_WEIGHTS = 1000
# A looser fit stops at a different place after each small change, and flips close choices.
TOLERANCE = {"ftol": 1e-7}

Array = Any
# From the alternatives' scores to the loss, and its slope for each.
Loss = Callable[[Array], tuple[float, Array]]


class Regression:
    """The examples as matrices, built once for all the folds.

    `pull` is how hard a table's weights are held to their start, so that few examples move them little. With
    `label_noise`, an example that the weights find very unlikely is taken for a wrong label, and heeded less.
    """

    def __init__(
        self, examples: Sequence[Example], start: Weights, pull: Callable[[str], float], label_noise: float = 0.0
    ) -> None:
        self._examples, self._start, self._label_noise = examples, start, label_noise
        self._sizes = np.array([len(example.right) for example in examples], dtype=int)
        self._firsts = np.cumsum(self._sizes) - self._sizes
        self._right = np.fromiter(chain.from_iterable(example.right for example in examples), float)
        features, columns = _feature_matrix(examples)
        self._base = features @ np.array([start.of(tables).get(feature, 0.0) for tables, feature in columns])
        self._names, self._spread, self._pulls = _spread_over_tables(columns, start, pull)
        self._features = features
        self._is_held = np.array([feature in start.tables.get(table, ()) for table, feature in self._names], bool)
        started = [start.tables.get(table, {}).get(feature, 0) for table, feature in self._names]
        self._is_rule = np.abs(started) >= A_RULE

    def fit(self, is_used: Callable[[str], bool] = lambda thread: True, most: int = MOST_WEIGHTS) -> Weights:
        """Fits every feature, then lets those that count most imitate them all. `is_used` picks the threads."""
        importance = np.array([example.weight * is_used(example.thread) for example in self._examples])
        if not importance.any():
            return self._start
        curvature = self._curvature(importance)
        free = np.flatnonzero((self._threads_of_weights(importance) >= LEAST_THREADS) & ~self._is_rule)
        moves = self._minimize(self._label_loss(importance), free, np.zeros(len(free)), curvature)
        room = max(most - len(self._start), 0)
        imitation = self._imitation_loss(importance, self._base + self._features @ (self._spread[:, free] @ moves))
        while (new := int((~self._is_held[free]).sum())) > room:
            # Half at a time, since a feature shows its worth only once its near twins have gone.
            worth = np.where(self._is_held[free], np.inf, moves**2 * curvature[free])
            kept = np.sort(np.argsort(worth, kind="stable")[new - max(room, new // 2) :])
            free = free[kept]
            moves = self._minimize(imitation, free, moves[kept], curvature)
        fitted: dict[str, dict[str, float]] = defaultdict(dict)
        for index, move in zip(free, moves, strict=True):
            table, feature = self._names[index]
            if abs(move) >= SMALLEST_WEIGHT:
                fitted[table][feature] = round(self._start.tables.get(table, {}).get(feature, 0) + float(move), 2)
        return Weights(overlay(self._start.tables, fitted))

    def _label_loss(self, importance: Array) -> Loss:
        sizes, firsts, right, noise = self._sizes, self._firsts, self._right, self._label_noise

        def loss(scores: Array) -> tuple[float, Array]:
            odds = self._odds(scores)
            total, total_right = np.add.reduceat(odds, firsts), np.add.reduceat(odds * right, firsts)
            chance = total_right / total
            heed = importance * chance / (chance + noise)
            slopes = odds * (np.repeat(heed / total, sizes) - right * np.repeat(heed / total_right, sizes))
            return -importance @ np.log(chance + noise), slopes

        return loss

    def _imitation_loss(self, importance: Array, model_scores: Array) -> Loss:
        """Fitted to the labels again, the features that were kept for suiting them would suit them too well."""
        wanted, each = self._chances(model_scores), np.repeat(importance, self._sizes)

        def loss(scores: Array) -> tuple[float, Array]:
            chances = self._chances(scores)
            return (each * wanted) @ np.log(wanted / chances), each * (chances - wanted)

        return loss

    def _minimize(self, loss: Loss, free: Array, centre: Array, curvature: Array) -> Array:
        """The moves of the free weights, which are pulled towards the centre."""
        if not len(free):
            return centre
        spread, pulls, scale = self._spread[:, free], self._pulls[free], curvature[free] ** -0.5
        used = np.flatnonzero(spread.sum(axis=1))
        features, spread = self._features[:, used], spread[used]

        def pulled(scaled: Array) -> tuple[float, Array]:
            moves = scaled * scale
            value, slopes = loss(self._base + features @ (spread @ moves))
            pull = pulls * (moves - centre)
            return value + pull @ (moves - centre) / 2, (spread.T @ (features.T @ slopes) + pull) * scale

        return optimize.minimize(pulled, centre / scale, jac=True, method="L-BFGS-B", options=TOLERANCE).x * scale

    def _chances(self, scores: Array) -> Array:
        odds = self._odds(scores)
        return odds / np.repeat(np.add.reduceat(odds, self._firsts), self._sizes)

    def _odds(self, scores: Array) -> Array:
        return np.exp(scores - np.repeat(np.maximum.reduceat(scores, self._firsts), self._sizes)) + 1e-12

    def _summing(self, groups: Array, factors: Array) -> Array:
        """The matrix that sums the alternatives, each times its factor, by the group of their example."""
        return sparse.csr_array((factors, (np.repeat(groups, self._sizes), np.arange(len(factors)))))

    def _curvature(self, importance: Array) -> Array:
        """How sharply the loss bends along each weight at the start: the variance of its feature, and its pull."""
        chances = self._chances(self._base / 2)
        means = self._summing(np.arange(len(importance)), chances) @ self._features
        squares = self._features.power(2).T @ (chances * np.repeat(importance, self._sizes))
        return self._spread.T @ (squares - means.power(2).T @ importance) / 4 + self._pulls

    def _threads_of_weights(self, importance: Array) -> Array:
        _, threads = np.unique([example.thread for example in self._examples], return_inverse=True)
        by_thread = self._summing(threads, np.repeat(importance, self._sizes)) @ abs(self._features) @ self._spread
        return (by_thread > 0).sum(axis=0)


Column = tuple[tuple[str, ...], str]
# A table and a feature.
Name = tuple[str, str]


def _feature_matrix(examples: Sequence[Example]) -> tuple[Array, list[Column]]:
    """A row for each alternative, and a column for each feature of each kind of decision."""
    counter = count()
    numbers: dict[tuple[str, ...], dict[str, int]] = defaultdict(lambda: defaultdict(counter.__next__))
    indexes: list[int] = []
    values: list[float] = []
    ends = [0]
    for example in examples:
        number = numbers[example.tables].__getitem__
        for features in example.alternatives:
            indexes += map(number, features)
            values += features.values() if isinstance(features, Mapping) else [1.0] * len(features)
            ends.append(len(indexes))
    columns = {index: (tables, feature) for tables, table in numbers.items() for feature, index in table.items()}
    matrix = sparse.csr_array((values, indexes, ends), shape=(len(ends) - 1, len(columns)), dtype=float)
    return matrix, [columns[index] for index in range(len(columns))]


def _spread_over_tables(
    columns: list[Column], start: Weights, pull: Callable[[str], float]
) -> tuple[list[Name], Array, Array]:
    """The weights, the matrix that sums them into each column's, and their pulls.

    Where a feature serves the same decisions in several tables, one weight does the work of all, and is as free.
    """
    served: dict[Name, list[int]] = defaultdict(list)
    for column, (tables, feature) in enumerate(columns):
        for table in reversed(tables):
            served[table, feature].append(column)
    twins: dict[tuple[int, ...], list[Name]] = defaultdict(list)
    for name, its in served.items():
        twins[tuple(its)].append(name)
    names = [max(alike, key=lambda name: name[1] in start.tables.get(name[0], ())) for alike in twins.values()]
    pulls = [1 / sum(1 / pull(table) for table, _ in alike) for alike in twins.values()]
    where = list(chain.from_iterable(twins)), [index for index, its in enumerate(twins) for _ in its]
    spread = sparse.csr_array((np.ones(len(where[0])), where), shape=(len(columns), len(names)))
    return names, spread, np.array(pulls)
