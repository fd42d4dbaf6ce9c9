"""What warns of a wrong row, beyond the linker's own probabilities. A sign has a size, which is mostly 1."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from benchsift.extract.figure import Warrant
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.fields.catalog import Fields
from benchsift.extract.linking.fields.field import Field
from benchsift.extract.linking.fields.hardware import Computer, computer_of
from benchsift.extract.linking.ranking import Choice
from benchsift.extract.linking.relations import IN_ROW, Relation
from benchsift.extract.linking.telling import BARE_NUMBER, BASIS, RETELLING
from benchsift.extract.linking.weights import Weights
from benchsift.extract.physics import Load, Pace, doubts_about, pace_of, shows_offloading, streams_of
from benchsift.extract.reading import Reading
from benchsift.extract.results.result import Result
from benchsift.extract.row import Doubt
from benchsift.normalize.names import Names
from benchsift.normalize.physics import count_of

NUMBER = "value"
NUMBER_DECISIONS = (BARE_NUMBER, BASIS, RETELLING, "metric")
NAMES = ("model", "hardware", "quant")
LEAST_PROBABILITY, MOST_PROBABILITY = 0.02, 0.995
USUAL_PACE = 0.4, 1.8
FAST_STREAM = 300
USUAL_LENGTH = 1000
ACTIVE_SIZE = regex.compile(r"-A[\d.]+B")
DIGITS = regex.compile(r"\d+")

Signs = dict[str, float]


class RowSigns(NamedTuple):
    """`parts` has the signs for the number and for each name, and `forbidden` what physics has against the row.

    `missing` and `vague` are fields, of model and hardware.
    """

    parts: dict[str, Signs]
    forbidden: list[Doubt]
    missing: list[str]
    vague: list[str]


class SignReader:
    """For the results of one post."""

    def __init__(self, results: Sequence[Result], fields: Fields, weights: Weights) -> None:
        self._fields, self._weights = fields, weights
        speeds = [result for result in results if result.figure.is_speed]
        self._values = Counter((result.metric, result.figure.value) for result in speeds)
        chances = [result.choices[BASIS].alternatives[-1].probability for result in speeds]
        self._share_of_results = max(sum(chances) / len(chances), LEAST_PROBABILITY) if chances else 1
        self._loads = {result: load for result in speeds if (load := _load_of(result))}
        # A decode speed that shows offloading speaks for the prefill speed beside it.
        self._offloaded = {_setup(load) for load in self._loads.values() if shows_offloading(load, fields.names)}
        self._counts_of_devices = _counts_of_devices(results[0].reading) if results else set()
        self._of_choices: dict[tuple[str, Choice | None], Signs] = {}

    def read(self, result: Result) -> RowSigns:
        load, names = self._loads.get(result), self._fields.names
        if load and load.metric != "decode" and _setup(load) in self._offloaded:
            load = replace(load, is_offloaded=True)
        pace = list(_of_pace(pace_of(load, names))) if load else []
        parts = {NUMBER: self._of_number(result) | dict.fromkeys(pace, 1.0)}
        shared = {"log of the post's length": math.log(len(result.reading.post.text) / USUAL_LENGTH) / 2}
        if result.tellings[0].place.line.kind == "prose":
            shared["the number is in running text"] = 1.0
        for name in NAMES:
            parts[name] = self._of_name(name, result.choices.get(name)) | shared
            if _tellings_disagree(result, self._fields.named(name)):
                parts[name]["the places that tell the number disagree on it"] = 1.0
        parts["hardware"] |= dict.fromkeys(self._of_rig(result), 1.0)
        parts["hardware"] |= {f"hardware: {sign}": 1.0 for sign in pace}
        forbidden = list(doubts_about(load, names)) if load else []
        missing = [name for name in ("model", "hardware") if not result.value(name)]
        return RowSigns(parts, forbidden, missing, list(_vague_names(result, names)))

    def _of_number(self, result: Result) -> Signs:
        figure = result.figure
        chance = math.prod(sureness(result, name) for name in NUMBER_DECISIONS if name in result.choices)
        is_one_stream = result.metric == "decode" and result.value("scope") != "aggregate"
        holds = {
            "any number": True,
            "in an engine's log": "log" in figure.traits,
            "in running text": result.tellings[0].place.line.kind == "prose",
            "its column has no unit": figure.column is not None and figure.column.warrant is not Warrant.STATED,
            "the post has this number twice": self._values[result.metric, figure.value] > 1,
            "very fast for one stream": is_one_stream and figure.value > FAST_STREAM,
            "no model is named for it": result.value("model") is None,
            "no quant is named for it": result.value("quant") is None,
        }
        sized = {"log odds": _log_odds(chance), "log of the post's share of results": math.log(self._share_of_results)}
        return sized | {sign: 1.0 for sign, does_hold in holds.items() if does_hold}

    def _of_name(self, name: str, choice: Choice | None) -> Signs:
        """The rows of a table share a choice, and so its signs."""
        if (name, choice) not in self._of_choices:
            signs = {"any name": 1.0, "log odds": _log_odds(choice.probability if choice else 1)}
            field = self._fields.named(name)
            if choice and choice.runner_up:
                signs[f"{name}: weight that speaks for the runner-up"] = self._weight_against(field, choice)
            self._of_choices[name, choice] = signs | dict.fromkeys(_of_choice(field, choice), 1.0)
        return self._of_choices[name, choice]

    def _of_rig(self, result: Result) -> Iterator[str]:
        if not (rig := result.value("hardware")):
            return
        if self._counts_of_devices - {count_of(rig)}:
            yield "hardware: the post counts its devices otherwise too"
        if result.reading.mentions.of("teamwork"):
            yield "hardware: the post speaks of devices that work together"

    def _weight_against(self, field: Field, choice: Choice) -> float:
        """A choice that wins on balance is less safe than one that nothing speaks against."""
        weight = self._weights.of(field.tables)
        ours, theirs = choice.best.features, choice.runner_up.features if choice.runner_up else []
        shared = set(ours).intersection(theirs)
        against = sum(max(-weight[each], 0) for each in ours if each not in shared)
        return (against + sum(max(weight[each], 0) for each in theirs if each not in shared)) / 4


def _of_choice(field: Field, choice: Choice | None) -> Iterator[str]:
    if choice is None or choice.value is None or (found := choice.candidate) is None:
        if choice and choice.rivals:
            yield f"{field.name}: left empty, though one is named"
        return
    if choice.rivals > 1 and choice.relation and choice.relation.rank > IN_ROW:
        yield "one of several, and not beside the number"
    if field.name == "model" and _adds_digits(choice.value.name, found):
        yield "model: the name says more than the words"
    if field.name == "hardware" and choice.relation in (Relation.OWN_POST_ABOVE, Relation.ANOTHERS_POST_ABOVE):
        yield "hardware: taken from a post higher in the thread"
    if field.name == "hardware" and computer_of(found) is Computer.CPU:
        yield "hardware: a CPU, where a GPU may have worked"


def _tellings_disagree(result: Result, field: Field) -> bool:
    told = (telling.value(field.name) for telling in result.tellings if field.name in telling.choices)
    return len(result.tellings) > 1 and not all(field.agree(result.value(field.name), each) for each in told)


def _counts_of_devices(reading: Reading) -> set[int]:
    devices = (*reading.mentions.of("hardware"), *reading.mentions.of("unnamed_gpu"))
    return {each.value.count for each in devices if "counted" in each.traits and "cpu" not in each.traits}


def _vague_names(result: Result, names: Names) -> Iterator[str]:
    """Those that are only a family, a size or an architecture that many models share, or that no gazetteer has."""
    if (model := result.value("model")) and (found := result.choices["model"].candidate):
        is_listed = model.total_params_b and model.parts.family and names.models.is_known(model)
        if not is_listed or all("architecture" in mention.traits for _, mention in found.sources):
            yield "model"
    entries = (names.devices.entry(device.name) for device in result.value("hardware") or ())
    if any(entry is None or entry.vague for entry in entries):
        yield "hardware"


def _of_pace(pace: Pace | None) -> Iterator[str]:
    if pace and USUAL_PACE[0] <= pace.factor <= USUAL_PACE[1]:
        yield "a speed that is usual for its setup"
    elif pace and pace.denies_offloading:
        yield "fast for a rig that does not hold the model"


def _load_of(result: Result) -> Load | None:
    model, rig, placement = result.value("model"), result.value("hardware"), result.choices.get("placement")
    if not model or not rig:
        return None
    is_told = placement is not None and placement.relation is not Relation.IMPLIED
    return Load(
        model,
        rig,
        result.value("quant"),
        result.metric,
        result.figure.value,
        streams_of(result.value("scope"), result.value("concurrency")),
        is_speculative=bool(result.value("flags.speculative")),
        is_offloaded=is_told and result.value("placement") not in (None, "gpu"),
        host_ram_gb=result.value("host_ram_gb"),
    )


def _setup(load: Load) -> Hashable:
    return load.model.name, tuple(load.rig), load.quant


def sureness(result: Result, decision: str) -> float:
    """Of a guess, the chance that it is a result after all. A speed with no metric is decode, so the two add up."""
    choice = result.choices[decision]
    if decision == "metric" and choice.runner_up and {choice.value, choice.runner_up.value} == {None, "decode"}:
        return choice.probability + choice.runner_up_probability
    return 1 - choice.probability if decision == BASIS and not choice.value else choice.probability


def _adds_digits(name: str, found: Candidate) -> bool:
    words = " ".join(reading.passage.lower[each.start : each.end] for reading, each in found.sources)
    return not set(DIGITS.findall(ACTIVE_SIZE.sub("", name))) <= set(DIGITS.findall(words))


def _log_odds(probability: float) -> float:
    probability = min(max(probability, LEAST_PROBABILITY), MOST_PROBABILITY)
    return math.log(probability / (1 - probability))
