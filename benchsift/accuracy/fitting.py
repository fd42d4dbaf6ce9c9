"""Fits the linker's weights, and then those of the signs, on rows of threads that the former have not seen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from benchsift.accuracy.examples import Example, examples_of
from benchsift.accuracy.labels import Label, LabelledSet
from benchsift.accuracy.outcomes import FOLDS, Outcome, Scored, fold_of, root_of, score
from benchsift.accuracy.regression import MOST_WEIGHTS, Regression
from benchsift.accuracy.scoring import SPEED, Pair
from benchsift.extract.finish.confidence.chances import NAME_CHANCE, NUMBER_CHANCE, table_of
from benchsift.extract.finish.confidence.signs import NUMBER
from benchsift.extract.linking.fields.flags import SPECULATIVE
from benchsift.extract.linking.survey import Thread
from benchsift.extract.linking.telling import BARE_NUMBER, BASIS, RETELLING
from benchsift.extract.linking.weights import Weights
from benchsift.extract.pipeline import Pipeline
from benchsift.gazetteers.calibration import shipped_calibration

LABEL_NOISE = 0.05
# How hard a weight is held to its start. What all fields share is best learnt; what one field learns alone, least.
PULLS = {
    "setup": 12.0,
    "wording": 3.0,
    SPECULATIVE: 6.0,
    BASIS: 8.0,
    BARE_NUMBER: 8.0,
    RETELLING: 6.0,
    NUMBER_CHANCE: 5.0,
    NAME_CHANCE: 8.0,
}
FIELD_PULL = 16.0
# The rest is left for the signs.
LINKING_WEIGHTS = MOST_WEIGHTS - 35


def pull_of(table: str) -> float:
    return PULLS.get(table, FIELD_PULL)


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


class Fitter:
    def __init__(self, pipeline: Pipeline, sets: Sequence[LabelledSet], start: Weights) -> None:
        self._pipeline, self._sets, self._start = pipeline, sets, start
        self._cases = [
            Case(labelled, thread, labelled.labels[post_id], root_of(thread))
            for labelled in sets
            for thread in pipeline.read(labelled.posts)
            if (post_id := thread.post.reading.post.id) in labelled.labels
        ]

    def fit(self) -> Fit:
        # Twice, because some features look at earlier decisions, which the first fit improves.
        linking = self._regression(self._regression(self._start).fit())
        by_fold = [linking.fit(_without(fold), LINKING_WEIGHTS) for fold in range(FOLDS)]
        scored = [self._held_out(labelled, by_fold) for labelled in self._sets]
        outcomes = [outcome for each in scored for outcome in each.outcomes]
        examples = [example for outcome in outcomes for example in _sign_examples(outcome)]
        signs = Regression(examples, linking.fit(most=LINKING_WEIGHTS), pull_of)
        by_fold = [signs.fit(_without(fold)) for fold in range(FOLDS)]
        for outcome in outcomes:
            outcome.reassess(by_fold[fold_of(outcome.root)], shipped_calibration())
        return Fit(signs.fit(), [(labelled, each.pairs) for labelled, each in zip(self._sets, scored, strict=True)])

    def _regression(self, weights: Weights) -> Regression:
        link, fields = self._pipeline.link, self._pipeline.fields
        examples = [
            example
            for case in self._cases
            for example in examples_of(link(case.thread, weights, keeps_rankings=True), case.labels, case.root, fields)
        ]
        return Regression(examples, self._start, pull_of, LABEL_NOISE)

    def _held_out(self, labelled: LabelledSet, by_fold: list[Weights]) -> Scored:
        threads = (case.thread for case in self._cases if case.labelled is labelled)
        return score(self._pipeline, labelled, threads, lambda root: by_fold[fold_of(root)])


def _without(fold: int) -> Callable[[str], bool]:
    return lambda thread: fold_of(thread) != fold


def _sign_examples(outcome: Outcome) -> Iterator[Example]:
    """A false row says nothing of its names."""
    pair = outcome.pair
    for part, signs in outcome.signs.parts.items():
        if pair.label or part == NUMBER:
            is_right = pair.is_right(SPEED if part == NUMBER else [part])
            yield Example((table_of(part),), [{}, signs], [not is_right, is_right], pair.weight, outcome.root)
