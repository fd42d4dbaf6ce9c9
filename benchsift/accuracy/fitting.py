"""Fits the linker's weights, and then the confidence on rows of threads that those weights have not seen."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchsift.accuracy.examples import Example, examples_of, weight_of
from benchsift.accuracy.labels import Label, LabelledSet
from benchsift.accuracy.regression import fit_weights
from benchsift.accuracy.scoring import CORE, Pair, pair_up
from benchsift.extract.finish.confidence import confidence_features, confidence_of
from benchsift.extract.finish.physics import physical_doubts
from benchsift.extract.finish.rows import rows_of
from benchsift.extract.linking.fields import BARE_NUMBER, BASIS, CONFIDENCE, RETELLING
from benchsift.extract.linking.ranking import Weights
from benchsift.extract.pipeline import Pipeline, ReadPost
from benchsift.extract.row import Extraction

FOLDS = 5
LABEL_NOISE = 0.05
# How hard a weight is held to its start. What all fields share is best learnt; what one field learns alone, least.
PULLS = {"setup": 3.0, "wording": 3.0, BASIS: 4.0, BARE_NUMBER: 4.0, RETELLING: 4.0, CONFIDENCE: 10.0}
FIELD_PULL = 9.0


def pull_of(table: str) -> float:
    return PULLS.get(table, FIELD_PULL)


@dataclass(frozen=True, slots=True)
class Case:
    """A labelled post that passed the gate."""

    labelled: LabelledSet
    read: ReadPost
    labels: list[Label]
    thread: str

    @property
    def fold(self) -> int:
        return zlib.crc32(self.thread.encode()) % FOLDS


@dataclass(frozen=True, slots=True)
class Fit:
    weights: Weights
    # For each set, its rows as weights that never saw their thread gave them.
    held_out: list[tuple[LabelledSet, list[Pair]]]


class Fitter:
    def __init__(self, pipeline: Pipeline, sets: Sequence[LabelledSet], start: Weights) -> None:
        self._pipeline, self._sets, self._start = pipeline, sets, start
        self._cases = [
            Case(labelled, read, labelled.labels[post_id], (read.ancestors or [read.reading])[-1].post.id)
            for labelled in sets
            for read in pipeline.read(labelled.posts)
            if (post_id := read.reading.post.id) in labelled.labels
        ]

    def fit(self) -> Fit:
        first = self._examples(self._cases, self._start)
        by_fold = [self._fit_linker(first, without=fold) for fold in range(FOLDS)]
        held_out, outcomes = [], []
        for labelled in self._sets:
            pairs, features = self._held_out(labelled, by_fold)
            held_out.append((labelled, pairs))
            outcomes += [(pair, *features[pair.row.id]) for pair in pairs if pair.row]
        for fold in range(FOLDS):
            others = self._fit_confidence([each for each in outcomes if each[1].fold != fold], self._start)
            for pair, case, signs in outcomes:
                if pair.row and case.fold == fold:
                    pair.row.confidence = confidence_of(signs, others)
        return Fit(self._fit_confidence(outcomes, self._fit_linker(first, without=None)), held_out)

    def _fit_linker(self, first: list[tuple[Case, Example]], without: int | None) -> Weights:
        """Twice, because some features look at earlier decisions, which the first fit improves."""
        rough = fit_weights(
            [example for case, example in first if case.fold != without], self._start, pull_of, LABEL_NOISE
        )
        second = self._examples([case for case in self._cases if case.fold != without], rough)
        return fit_weights([example for _, example in second], self._start, pull_of, LABEL_NOISE)

    def _examples(self, cases: list[Case], weights: Weights) -> list[tuple[Case, Example]]:
        return [
            (case, example)
            for case in cases
            for example in examples_of(self._pipeline.link(case.read, weights), case.labels, case.thread)
        ]

    def _held_out(
        self, labelled: LabelledSet, by_fold: list[Weights]
    ) -> tuple[list[Pair], dict[str, tuple[Case, dict[str, float]]]]:
        names = self._pipeline.names
        rows, features = [], {}
        for case in self._cases_of(labelled):
            results = self._pipeline.link(case.read, by_fold[case.fold]).results
            for result, row in zip(results, rows_of(results, names, self._start), strict=True):
                rows.append(row)
                features[row.id] = (case, confidence_features(result, list(physical_doubts(result, names))))
        return pair_up(labelled, Extraction(rows)), features

    def _cases_of(self, labelled: LabelledSet) -> Iterator[Case]:
        return (case for case in self._cases if case.labelled is labelled)

    def _fit_confidence(self, outcomes: list[tuple[Pair, Case, dict[str, float]]], start: Weights) -> Weights:
        examples = [
            Example(
                (CONFIDENCE,),
                [{}, signs],
                [not pair.is_right(CORE), pair.is_right(CORE)],
                weight_of(case.labels),
                case.thread,
            )
            for pair, case, signs in outcomes
        ]
        return fit_weights(examples, start, pull_of)
