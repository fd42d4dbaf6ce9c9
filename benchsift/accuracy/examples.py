"""Turns the linker's decisions on a labelled post into examples: the alternatives, and which of them are right."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from benchsift.accuracy.labels import Label
from benchsift.accuracy.matching import allows
from benchsift.accuracy.scoring import FLAGS, SCORED
from benchsift.extract.linking.fields.catalog import Fields
from benchsift.extract.linking.fields.flags import FLAG_PREFIX, SPECULATIVE
from benchsift.extract.linking.ranking import Choice
from benchsift.extract.linking.telling import BARE_NUMBER, BASIS, RETELLING, Telling
from benchsift.extract.pipeline import LinkedPost

LEARNED = frozenset({*SCORED, BARE_NUMBER, BASIS, RETELLING})
# The rows of a post share its weight, since the hundred cells of one table teach no more than a few of them.
POST_WEIGHT, FEWEST_SHARES = 6, 3
# The flags of one command are right or wrong together.
FLAG_SHARE = 0.3


@dataclass(frozen=True, slots=True)
class Example:
    """An alternative is its features, with their sizes if they have any. `thread` is what a fold leaves out."""

    tables: tuple[str, ...]
    alternatives: Sequence[Sequence[str] | Mapping[str, float]]
    right: Sequence[bool]
    weight: float
    thread: str


def weight_of(labels: list[Label]) -> float:
    return POST_WEIGHT / max(len(labels), FEWEST_SHARES)


def examples_of(linked: LinkedPost, labels: list[Label], thread: str, fields: Fields) -> Iterator[Example]:
    speeds = [telling for telling in linked.tellings if telling.figure.is_speed and telling.choices]
    if not speeds:
        return
    plain = linked.reading.plain
    spans = {telling: plain.source_span(telling.figure.start, telling.figure.end) for telling in speeds}
    label_of = {
        telling: next((label for label in labels if label.covers(*span)), None) for telling, span in spans.items()
    }
    # The rows of a table share choices, and one example stands for all that are labelled alike.
    alike: Counter[tuple[str, Choice, tuple[bool, ...]]] = Counter()
    for telling, label in label_of.items():
        for decision, choice in telling.choices.items():
            if decision not in LEARNED or len(choice.alternatives) == 1:
                continue
            right = [_is_right(decision, each.value, label, label_of) for each in choice.alternatives]
            if decision == RETELLING and label:
                right[0] = not any(right)
            # A label allows no placement where only the sizes give it, but a row is of more use with one.
            if decision == "placement" and not all(right):
                right[0] = not any(right[1:]) and right[0]
            if any(right) and not all(right):
                alike[decision, choice, tuple(right)] += 1
    for (decision, choice, rights), rows in alike.items():
        features = [each.features for each in choice.alternatives]
        share = FLAG_SHARE if decision in FLAGS and decision != FLAG_PREFIX + SPECULATIVE else 1
        yield Example(fields.tables_of(decision), features, rights, rows * share * weight_of(labels), thread)


def _is_right(decision: str, value: Any, label: Label | None, label_of: dict[Telling, Label | None]) -> bool:
    if decision in (BARE_NUMBER, BASIS):
        return bool(label and label.optional) or bool(value) == (label is not None)
    if label is None:
        return False
    if decision == RETELLING:
        return value is not None and label_of.get(value) is label
    return allows(label, decision, (value or "decode") if decision == "metric" else value)
