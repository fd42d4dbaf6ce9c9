"""The chance that a row's value, metric, model, hardware and quant are all right, and the reasons to doubt it."""

import math
from collections.abc import Iterator

from benchsift.extract.finish.labels import label_of
from benchsift.extract.linking.ranking import Choice
from benchsift.extract.linking.telling import BARE_NUMBER, BASIS, RETELLING
from benchsift.extract.linking.weights import Weights
from benchsift.extract.results.result import Result
from benchsift.extract.row import TRUSTED_CONFIDENCE, Doubt

CONFIDENCE = "confidence"
CORE_FIELDS = ("model", "hardware", "quant")
DECISIONS = (BARE_NUMBER, BASIS, RETELLING, "metric", *CORE_FIELDS)
LEAST_PROBABILITY = 0.02
REASONS = {
    BARE_NUMBER: ("value", "the number has no unit"),
    BASIS: ("basis", "may be a guess, a wish or an echo"),
    RETELLING: ("value", "may retell another number of the post"),
}


def confidence_features(result: Result, physical: list[Doubt]) -> dict[str, float]:
    """Unlike the linker's features, these have sizes: the logarithms of the decisions' probabilities."""
    features = {"any row": 1.0}
    joint = 1.0
    for name in DECISIONS:
        if choice := result.choices.get(name):
            probability = choice.probability if choice.value or name != BASIS else 1 - choice.probability
            features[f"log probability of {name}"] = math.log(max(probability, LEAST_PROBABILITY))
            joint *= probability
    joint = min(max(joint, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
    features["log odds of all decisions"] = math.log(joint / (1 - joint))
    if result.figure.column:
        features[f"a column that is {result.figure.column.warrant.name.lower()}"] = 1.0
    features.update({doubt.reason: 1.0 for doubt in physical})
    return features


def confidence_of(features: dict[str, float], weights: Weights) -> float:
    weight = weights.of((CONFIDENCE,))
    return 1 / (1 + math.exp(-sum(weight[name] * size for name, size in features.items())))


def doubts_of(result: Result) -> Iterator[Doubt]:
    if result.basis == "estimated":
        yield Doubt("basis", "reads as a guess, a wish or a calculation")
    for name in DECISIONS:
        choice = result.choices.get(name)
        if choice is None or choice.probability >= TRUSTED_CONFIDENCE or (name == BASIS and not choice.value):
            continue
        yield Doubt(*REASONS[name]) if name in REASONS else _field_doubt(result, name, choice)


def weakest_link(result: Result) -> Doubt:
    """For a row that is doubtful although no single decision is."""
    name = min(
        (name for name in DECISIONS if name in result.choices), key=lambda name: result.choices[name].probability
    )
    return Doubt(*REASONS[name]) if name in REASONS else _field_doubt(result, name, result.choices[name])


def _field_doubt(result: Result, field: str, choice: Choice) -> Doubt:
    runner_up = choice.runner_up and choice.runner_up.value
    if field == "metric":
        readings = dict.fromkeys([result.metric, runner_up or "decode"])
        return Doubt(field, "two readings are close", " or ".join(readings))
    if choice.value is None:
        return Doubt(field, "left empty, though one is named", label_of(runner_up) if runner_up else "")
    if runner_up is not None:
        return Doubt(field, "two readings are close", f"{label_of(choice.value)} or {label_of(runner_up)}")
    if choice.best.candidate and choice.best.candidate.reading is not result.reading:
        return Doubt(field, "taken from a post higher in the thread", label_of(choice.value))
    return Doubt(field, "may not belong to this number", label_of(choice.value))
