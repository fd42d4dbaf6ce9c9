"""The model that ran."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import regex

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_candidates.row_labels import counted_parameters, unread_candidates
from benchsift.extract.linking.features.words import Steps
from benchsift.extract.linking.fields.field import NameField, Situation
from benchsift.extract.linking.fields.flags import SPECULATIVE
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.telling import Telling
from benchsift.extract.reading import Reading
from benchsift.normalize.models.parts import ModelName

# A model's size is rounded, and a file may leave out a vision tower or a draft head.
SIZE_TOLERANCE = 0.12
GENERIC = regex.compile(r"(?: (?:dense|moe|param\w*|class|sized?))* (?:models?|llms?)\b")
GENERIC_REACH, BUILD_REACH, MOST_COMPARED = 24, 50, 20
# In billions of parameters, and as a factor.
LARGEST_DRAFT, DRAFT_RATIO = 6, 4
PARAMETERS_READ = Steps("over {} billion parameters read a second", 30, 100, 1000, 3000)


class Model(NameField):
    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        yield from unread_candidates(self, reading)
        for cue in reading.mentions.of("this_model"):
            yield self.candidate(reading, None, [cue], "only this model")
        for mention in reading.mentions.of("model"):
            found = self.candidate(reading, mention.value, [mention])
            if mention.value.hosted:
                found.features.append("a closed model")
            if _is_generic(found):
                found.features.append("called a model")
            yield found
            if not mention.known and (base := self.names.models.base(mention.value)):
                plain = self.candidate(reading, base, [mention], "the listed model inside an unlisted name")
                plain.is_item = False
                yield plain

    def gist(self, value: ModelName) -> Hashable:
        return value.name.removesuffix(f"-{value.parts.tag}") if value.parts.tag else value.name

    def agree(self, one: Any, other: Any) -> bool:
        if one is other or one is None or other is None:
            return one is other
        return one.name == other.name or self.names.models.compatible(one, other)

    def complete(self, short: Candidate, other: Candidate) -> Any:
        if short.value is None:
            return other.value if other.place.line.kind == "title" else None
        completed = self.names.models.complete(short.value, other.value)
        if "architecture" in short.mention.traits:
            return _of_counted_size(short, other, completed)
        return other.value if completed is None and self._is_slip_for(short, other) else completed

    def _is_slip_for(self, short: Candidate, other: Candidate) -> bool:
        """A name that no model has, and that is one part away from the name of one: "Qwen3-27B" for Qwen3.6-27B."""
        if short.mention.known or not other.mention.known:
            return False
        ours, theirs = short.value.parts, other.value.parts
        is_full = ours.size and theirs.size and ours.family and ours.family == theirs.family
        return bool(is_full) and ours.variants == theirs.variants and ours.size == theirs.size

    def features_as_written(self, found: Candidate) -> Iterator[str]:
        if found.value and _has_counted_size(found, found.value) is False:
            yield "not the size that its row counts"

    def completion_features(self, short: Candidate, other: Candidate, value: ModelName) -> Iterator[str]:
        if short.value is None:
            yield "this model, which the title names"
            return
        if not self.names.models.is_known(value):
            yield "filled in to a name in no gazetteer"
        if not self.agree(short.value, other.value):
            if "architecture" in short.mention.traits:
                is_whole = short.mention.known and _has_counted_size(short, short.value)
                yield f"{'a listed model' if is_whole else 'an architecture'}, taken for another of its size"
            else:
                yield "taken for a slip of the pen" if self._is_slip_for(short, other) else "filled in from a sibling"
        if _adds_words(value, short, other):
            yield "filled in with words that neither has"
        if short.value.parts.is_bare_size:
            yield f"a bare size, given {'the name that has it' if other.value.parts.size else 'a family'}"
        elif value.parts.size and not short.value.parts.size:
            yield "a family, given a size"
        if _is_generic(short):
            yield "filled in, though called a model"

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        builds = _builds_named(telling, situation.reading)
        for alternative in alternatives:
            if model := alternative.value:
                if len(builds) == 1 and model.active_params_b and model.total_params_b:
                    build = "dense" if model.active_params_b == model.total_params_b else "experts"
                    alternative.features.append(f"{'of' if build in builds else 'not of'} the build named")
                if not model.total_params_b:
                    alternative.features.append("a model of no known size")
                elif telling.metric == "decode":
                    alternative.features += PARAMETERS_READ(
                        telling.figure.value * (model.active_params_b or model.total_params_b)
                    )

    def features_of_value(self, value: ModelName, reading: Reading) -> Iterator[str]:
        if value.total_params_b and any(flag.value[1] for flag in reading.flags.get(SPECULATIVE, ())):
            others = (each.value for each in reading.mentions.of(self.name)[:MOST_COMPARED])
            sizes = (other.total_params_b or 0 for other in others if other.parts.family == value.parts.family)
            if value.total_params_b <= LARGEST_DRAFT and max(sizes, default=0) > DRAFT_RATIO * value.total_params_b:
                yield "small enough to draft for another of its family"

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        return _builds_named(telling, reading)

    def columns(self, value: ModelName | None) -> dict[str, Any]:
        return {self.name: value and value.name}

    def is_known(self, found: Candidate) -> bool:
        return self.names.models.is_known(found.value) if len(found.sources) > 1 else found.mention.known


def _builds_named(telling: Telling, reading: Reading) -> frozenset[str]:
    """As in "40 t/s dense and 80 t/s MoE"."""
    start, end = reading.layout.clause_span(telling.place.clause)
    start, end = max(start, telling.start - BUILD_REACH), min(end, telling.figure.stop + BUILD_REACH // 2)
    return frozenset(cue.value for cue in reading.mentions.within("build", start, end))


def _is_generic(found: Candidate) -> bool:
    return bool(GENERIC.match(found.reading.passage.lower, found.end, found.end + GENERIC_REACH))


def _adds_words(value: ModelName, short: Candidate, other: Candidate) -> bool:
    """As "DeepSeek" and "32B" make DeepSeek-R1-Distill-Qwen-32B."""
    return len(value.name) > len(short.value.name) + len(other.value.name) + 5


def _has_counted_size(found: Candidate, model: ModelName) -> bool | None:
    """Whether a model has the parameters that the candidate's row counts. None where either is not known."""
    counted = counted_parameters(found)
    if not counted or not model.total_params_b:
        return None
    return math.isclose(counted, model.total_params_b, rel_tol=SIZE_TOLERANCE)


def _of_counted_size(architecture: Candidate, other: Candidate, completed: ModelName | None) -> Any:
    """An architecture serves many families, so the size that its row counts says more than its name."""
    if "architecture" in other.mention.traits:
        return None
    if completed is None:
        return other.value if other.value.parts.family and _has_counted_size(architecture, other.value) else None
    return None if _has_counted_size(architecture, completed) is False else completed
