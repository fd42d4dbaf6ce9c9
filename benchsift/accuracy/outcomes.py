"""Rows beside their labels, with the signs from which their confidence came."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from benchsift.accuracy.labels import LabelledSet
from benchsift.accuracy.scoring import Pair, pair_up
from benchsift.extract.finish.confidence.chances import confidence_of, part_chances
from benchsift.extract.finish.confidence.signs import RowSigns, SignReader
from benchsift.extract.finish.rows import rows_of
from benchsift.extract.linking.survey import Thread
from benchsift.extract.linking.weights import Weights
from benchsift.extract.pipeline import Pipeline
from benchsift.extract.row import Extraction, Measurement
from benchsift.gazetteers.calibration import Calibration

FOLDS = 5


@dataclass(frozen=True, slots=True)
class Outcome:
    """`root` is the id of the first post of the row's thread."""

    pair: Pair
    row: Measurement
    signs: RowSigns
    root: str

    def reassess(self, weights: Weights, calibration: Calibration) -> None:
        self.row.confidence = confidence_of(self.signs, part_chances(self.signs, weights), calibration)


@dataclass(frozen=True, slots=True)
class Scored:
    """`pairs` has the missed labels too."""

    pairs: list[Pair]
    outcomes: list[Outcome]


def root_of(thread: Thread) -> str:
    return (thread.above or [thread.post])[-1].reading.post.id


def fold_of(root: str) -> int:
    return zlib.crc32(root.encode()) % FOLDS


def score(
    pipeline: Pipeline, labelled: LabelledSet, threads: Iterable[Thread], weights_for: Callable[[str], Weights]
) -> Scored:
    """`weights_for` gives the weights for a thread's root."""
    extraction, grounds = Extraction(), {}
    for thread in threads:
        root = root_of(thread)
        weights = weights_for(root)
        results = pipeline.link(thread, weights).results
        signs = SignReader(results, pipeline.fields, weights)
        for result, row in zip(results, rows_of(results, pipeline.fields, weights), strict=True):
            extraction.rows.append(row)
            grounds[row.id] = signs.read(result), root
    pairs = pair_up(labelled, extraction)
    return Scored(pairs, [Outcome(pair, pair.row, *grounds[pair.row.id]) for pair in pairs if pair.row])
