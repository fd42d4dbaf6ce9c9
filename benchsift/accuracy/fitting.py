"""Fits the linker's weights, and then the confidence on rows of threads that those weights have not seen."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from benchsift.accuracy.examples import Example, examples_of, weight_of
from benchsift.accuracy.labels import Label, LabelledSet
from benchsift.accuracy.regression import MOST_WEIGHTS, Regression
from benchsift.accuracy.scoring import CORE, Pair, pair_up
from benchsift.extract.finish.confidence import CONFIDENCE, confidence_features, confidence_of
from benchsift.extract.finish.physics import physical_doubts
from benchsift.extract.finish.rows import rows_of
from benchsift.extract.linking.survey import Thread
from benchsift.extract.linking.telling import BARE_NUMBER, BASIS, RETELLING
from benchsift.extract.linking.weights import Weights
from benchsift.extract.pipeline import Pipeline
from benchsift.extract.row import Extraction

FOLDS = 5
LABEL_NOISE = 0.05
# How hard a weight is held to its start. What all fields share is best learnt; what one field learns alone, least.
PULLS = {"setup": 12.0, "wording": 3.0, BASIS: 8.0, BARE_NUMBER: 8.0, RETELLING: 6.0, CONFIDENCE: 10.0}
FIELD_PULL = 16.0
# The rest is left for the confidence.
LINKING_WEIGHTS = MOST_WEIGHTS - 10


def pull_of(table: str) -> float:
    return PULLS.get(table, FIELD_PULL)


def fold_of(thread: str) -> int:
    return zlib.crc32(thread.encode()) % FOLDS


@dataclass(frozen=True, slots=True)
class Case:
    """A labelled post that passed the gate. `root` is the id of its thread's first post."""

    labelled: LabelledSet
    thread: Thread
    labels: list[Label]
    root: str


@dataclass(frozen=True, slots=True)
class Fit:
    weights: Weights
    # For each set, its rows as weights that never saw their thread gave them.
    held_out: list[tuple[LabelledSet, list[Pair]]]


# A held-out row, with its post and the features of its confidence.
Outcome = tuple[Pair, Case, dict[str, float]]


class Fitter:
    def __init__(self, pipeline: Pipeline, sets: Sequence[LabelledSet], start: Weights) -> None:
        self._pipeline, self._sets, self._start = pipeline, sets, start
        self._cases = [
            Case(labelled, thread, labelled.labels[post_id], (thread.above or [thread.post])[-1].reading.post.id)
            for labelled in sets
            for thread in pipeline.read(labelled.posts)
            if (post_id := thread.post.reading.post.id) in labelled.labels
        ]

    def fit(self) -> Fit:
        # Twice, because some features look at earlier decisions, which the first fit improves.
        linking = self._regression(self._regression(self._start).fit())
        by_fold = [linking.fit(_without(fold), LINKING_WEIGHTS) for fold in range(FOLDS)]
        scored = [self._held_out(labelled, by_fold) for labelled in self._sets]
        outcomes = [outcome for _, its in scored for outcome in its]
        weights = linking.fit(most=LINKING_WEIGHTS)
        confidence = Regression([_confidence_example(*outcome) for outcome in outcomes], weights, pull_of)
        for fold in range(FOLDS):
            others = confidence.fit(_without(fold))
            for pair, case, features in outcomes:
                if pair.row and fold_of(case.root) == fold:
                    pair.row.confidence = confidence_of(features, others)
        return Fit(
            confidence.fit(), [(labelled, pairs) for labelled, (pairs, _) in zip(self._sets, scored, strict=True)]
        )

    def _regression(self, weights: Weights) -> Regression:
        link, fields = self._pipeline.link, self._pipeline.fields
        examples = [
            example
            for case in self._cases
            for example in examples_of(link(case.thread, weights, keeps_rankings=True), case.labels, case.root, fields)
        ]
        return Regression(examples, self._start, pull_of, LABEL_NOISE)

    def _held_out(self, labelled: LabelledSet, by_fold: list[Weights]) -> tuple[list[Pair], list[Outcome]]:
        pipeline, extraction, features = self._pipeline, Extraction(), {}
        for case in (case for case in self._cases if case.labelled is labelled):
            weights = by_fold[fold_of(case.root)]
            results = pipeline.link(case.thread, weights).results
            for result, row in zip(results, rows_of(results, pipeline.fields, weights), strict=True):
                extraction.rows.append(row)
                features[row.id] = case, confidence_features(result, list(physical_doubts(result, pipeline.names)))
        pairs = pair_up(labelled, extraction)
        return pairs, [(pair, *features[pair.row.id]) for pair in pairs if pair.row]


def _without(fold: int) -> Callable[[str], bool]:
    return lambda thread: fold_of(thread) != fold


def _confidence_example(pair: Pair, case: Case, features: dict[str, float]) -> Example:
    is_right = pair.is_right(CORE)
    return Example((CONFIDENCE,), [{}, features], [not is_right, is_right], weight_of(case.labels), case.root)
