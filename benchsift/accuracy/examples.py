"""Turns the linker's decisions on a labelled post into examples: the alternatives, and which of them are right."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from benchsift.accuracy.labels import Label
from benchsift.accuracy.matching import allows
from benchsift.accuracy.scoring import FLAGS, FULL
from benchsift.extract.linking.fields import BARE_NUMBER, BASIS, RETELLING, tables_of
from benchsift.extract.linking.telling import Telling
from benchsift.extract.pipeline import LinkedPost

LEARNED = frozenset({*FULL, *FLAGS, BARE_NUMBER, BASIS, RETELLING})
# The hundred cells of one table teach little more than ten of them.
FULL_WEIGHT_ROWS = 6


@dataclass(frozen=True, slots=True)
class Example:
    """`alternatives` map each feature to its size. `thread` keeps a post's quirks from becoming features."""

    tables: tuple[str, ...]
    alternatives: Sequence[Mapping[str, float]]
    right: list[bool]
    weight: float
    thread: str


def weight_of(labels: list[Label]) -> float:
    return math.sqrt(FULL_WEIGHT_ROWS / max(len(labels), FULL_WEIGHT_ROWS))


def examples_of(linked: LinkedPost, labels: list[Label], thread: str) -> Iterator[Example]:
    speeds = [telling for telling in linked.tellings if telling.figure.is_speed and telling.choices]
    if not speeds:
        return
    plain = linked.reading.plain
    spans = {telling: plain.source_span(telling.figure.start, telling.figure.end) for telling in speeds}
    label_of = {
        telling: next((label for label in labels if label.covers(*span)), None) for telling, span in spans.items()
    }
    weight = weight_of(labels)
    for telling, label in label_of.items():
        for decision, choice in telling.choices.items():
            if decision not in LEARNED:
                continue
            right = [_is_right(decision, each.value, label, label_of) for each in choice.alternatives]
            if decision == RETELLING and label:
                right[0] = not any(right)
            if any(right) and not all(right):
                features = [Counter(each.features) for each in choice.alternatives]
                yield Example(tables_of(decision), features, right, weight, thread)


def _is_right(decision: str, value: Any, label: Label | None, label_of: dict[Telling, Label | None]) -> bool:
    if decision in (BARE_NUMBER, BASIS):
        return bool(label and label.optional) or bool(value) == (label is not None)
    if label is None:
        return False
    if decision == RETELLING:
        return value is not None and label_of.get(value) is label
    return allows(label, decision, (value or "decode") if decision == "metric" else value)
