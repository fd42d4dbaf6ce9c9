"""The reasons to doubt a row, in words."""

from collections.abc import Iterator

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.finish.confidence.chances import table_of
from benchsift.extract.finish.confidence.signs import NAMES, NUMBER, NUMBER_DECISIONS, RowSigns, sureness
from benchsift.extract.finish.labels import label_of
from benchsift.extract.linking.ranking import Choice
from benchsift.extract.linking.telling import BARE_NUMBER, BASIS, RETELLING
from benchsift.extract.linking.weights import Weights
from benchsift.extract.results.result import Result
from benchsift.extract.row import Doubt

REASONS = {
    BARE_NUMBER: ("value", "the number has no unit"),
    BASIS: ("basis", "may be a guess, a wish or an echo"),
    RETELLING: ("value", "may retell another number of the post"),
}
# A sign that weighs less than this is no reason to give.
TELLING_WEIGHT = -0.5


def doubts_of(result: Result) -> Iterator[Doubt]:
    """One for each decision that the linker is unsure of."""
    if result.basis == "estimated":
        yield Doubt("basis", "reads as a guess, a wish or a calculation")
    for name in (*NUMBER_DECISIONS, *NAMES):
        choice = result.choices.get(name)
        if choice and sureness(result, name) < TRUSTED_CONFIDENCE and (name != BASIS or choice.value):
            yield _about_decision(result, name)


def weakest_link(result: Result, signs: RowSigns, chances: dict[str, float], weights: Weights) -> Doubt:
    """For a row that is doubtful although no single decision is."""
    if signs.missing:
        name, choice = signs.missing[0], result.choices.get(signs.missing[0])
        return _about_field(result, name, choice) if choice and choice.rivals else Doubt(name, "none is named")
    if signs.vague:
        return Doubt(signs.vague[0], "a vague name, or one in no gazetteer", label_of(result.value(signs.vague[0])))
    part = min((part for part in chances if part == NUMBER or part in result.choices), key=chances.__getitem__)
    weight = weights.of((table_of(part),))
    sign = min((sign for sign, size in signs.parts[part].items() if size == 1), key=weight.__getitem__)
    if weight[sign] <= TELLING_WEIGHT:
        return Doubt(part, sign.removeprefix(f"{part}: "))
    decisions = [name for name in NUMBER_DECISIONS if name in result.choices] if part == NUMBER else [part]
    return _about_decision(result, min(decisions, key=lambda name: sureness(result, name)))


def _about_decision(result: Result, name: str) -> Doubt:
    return Doubt(*REASONS[name]) if name in REASONS else _about_field(result, name, result.choices[name])


def _about_field(result: Result, field: str, choice: Choice) -> Doubt:
    runner_up = choice.runner_up and choice.runner_up.value
    if field == "metric":
        other = runner_up or "decode"
        return Doubt(field, "two readings are close", "" if other == result.metric else f"{result.metric} or {other}")
    if choice.value is None:
        return Doubt(field, "left empty, though one is named", label_of(runner_up) if runner_up else "")
    if runner_up is not None:
        return Doubt(field, "two readings are close", f"{label_of(choice.value)} or {label_of(runner_up)}")
    if choice.best.candidate and choice.best.candidate.reading is not result.reading:
        return Doubt(field, "taken from a post higher in the thread", label_of(choice.value))
    return Doubt(field, "may not belong to this number", label_of(choice.value))
