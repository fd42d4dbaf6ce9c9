"""Decides every field of every figure in one post."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from benchsift.extract.linking.agreement import Agreement
from benchsift.extract.linking.candidates import Candidate, candidate, candidates_of, flag_names
from benchsift.extract.linking.carry_over import add_carry_over, precedents_of, with_inherited_doubt
from benchsift.extract.linking.expansion import Expansion
from benchsift.extract.linking.features import position as features
from benchsift.extract.linking.features.words import voice_of
from benchsift.extract.linking.fields import CITED, METRIC, SETUP_FIELDS, Field, flag_field
from benchsift.extract.linking.focus import add_focus
from benchsift.extract.linking.machine import add_processor_signs, implied_placement
from benchsift.extract.linking.nearby import Shortlist
from benchsift.extract.linking.ranking import Alternative, Choice, Weights, choose
from benchsift.extract.linking.shorthand import Shorthand
from benchsift.extract.linking.telling import Lane, Telling
from benchsift.extract.linking.thread import NAMED_FIELDS, Inherited, Lineage
from benchsift.extract.linking.values import VALUED_FIELDS, value_features
from benchsift.extract.reading import Reading

MOST_FLAGS = 80
MAY_BE_IMPLIED = ("metric", "scope", "placement")
NAME_FIELDS = tuple(field for field in SETUP_FIELDS if field.name in NAMED_FIELDS)


class PostLinker:
    def __init__(
        self,
        reading: Reading,
        ancestors: Sequence[Reading],
        shorthand: Shorthand,
        weights: Weights,
        judge: Callable[[Reading], list[Telling]],
    ) -> None:
        self._reading, self._shorthand, self._weights = reading, shorthand, weights
        self._lineage = Lineage(reading, ancestors, partial(_link_alone, shorthand, weights, judge))
        self._agreement = Agreement(reading, shorthand)
        self._voices: dict[tuple[Telling, str], list[str]] = {}

    def link(self, kept: list[Telling], fields: Sequence[Field] | None = None) -> list[Telling]:
        speeds = Lane([telling for telling in kept if telling.figure.is_speed])
        if not speeds.tellings:
            return []
        self._decide(
            METRIC, [telling for telling in speeds.tellings if not telling.figure.metric], {"": speeds}, speeds
        )
        by_metric: dict[str, list[Telling]] = {}
        for telling in kept:
            telling.metric = telling.figure.metric or telling.value("metric") or "decode"
            by_metric.setdefault(telling.metric, []).append(telling)
        lanes = {metric: Lane(tellings) for metric, tellings in by_metric.items()}
        everything = Lane(kept)
        for field in fields or (*SETUP_FIELDS, *map(flag_field, self._flags())):
            self._decide(field, kept, lanes, everything)
        return kept

    def _flags(self) -> list[str]:
        own = (reading for reading in self._lineage.ancestors if self._lineage.whose(reading) == "own")
        names = dict.fromkeys(name for reading in (self._reading, *own) for name in flag_names(reading))
        return list(names)[:MOST_FLAGS]

    def _decide(self, field: Field, tellings: list[Telling], lanes: dict[str, Lane], everything: Lane) -> None:
        candidates, inherited = candidates_of(self._reading, field), self._lineage.inherited(field)
        has_given = any(field.name in telling.figure.given for telling in tellings)
        if not tellings or not (candidates or inherited or has_given or field.name in MAY_BE_IMPLIED):
            return
        shortlist = Shortlist(candidates)
        expansion = Expansion(field.name, shortlist, inherited, self._shorthand)
        weights = self._weights.of(field.tables)
        for telling in tellings:
            if given := telling.figure.given.get(field.name):
                certain = Alternative(given.value, [], candidate(self._reading, given.value, [given]), 1.0)
                telling.choices[field.name] = Choice(certain, 1.0, [certain])
                continue
            lane = lanes[telling.metric]
            alternatives = [Alternative(None, [])]
            nearby = shortlist.around(telling.start, telling.place, near=field.reach == "near") if candidates else []
            described = [(candidates[index], features.in_post(telling, lane, shortlist, index)) for index in nearby]
            for found, signs in (*described, *self._from_above(telling, inherited)):
                if field.reach != "near":
                    signs += self._agreement.features(telling, field.name, found, lane)
                alternatives += expansion.alternatives(found, signs)
            alternatives += _implied_scope(telling) if field.name == "scope" else ()
            alternatives += implied_placement(telling, self._reading) if field.name == "placement" else ()
            if len(alternatives) == 1:
                telling.choices[field.name] = choose(alternatives, weights)
                continue
            alternatives[0].features = self._none_features(telling, field)
            if field.reach != "near":
                add_focus(telling, field.name, [each for each, _ in described], lane, alternatives, self._shorthand)
            if field.name == "hardware":
                add_processor_signs(telling, self._reading, alternatives)
            precedents = list(precedents_of(telling, field.name, lane, everything))
            add_carry_over(precedents, alternatives)
            if field.name in VALUED_FIELDS or field.kinds == ("flag",):
                for alternative in alternatives:
                    alternative.features += value_features(telling, field.name, alternative, everything)
            telling.choices[field.name] = with_inherited_doubt(choose(alternatives, weights), precedents, weights)

    def _from_above(self, telling: Telling, inherited: list[Inherited]) -> Iterator[tuple[Candidate, list[str]]]:
        for each in inherited:
            yield each.candidate, each.features + self._voice(telling, each.whose)

    def _voice(self, telling: Telling, whose: str) -> list[str]:
        if (telling, whose) not in self._voices:
            voice = voice_of(self._reading, telling.place)
            self._voices[telling, whose] = [f"{whose} post above, for a number {told}" for told in voice]
        return self._voices[telling, whose]

    def _none_features(self, telling: Telling, field: Field) -> list[str]:
        post = "a reply" if self._reading.post.parent_id else "a first post"
        signs = ["none", f"none, in {post}", f"none, in a {telling.place.line.kind} line"]
        if telling.value(CITED):
            signs.append("none, for hearsay")
        return signs if field.reach == "near" else signs + self._agreement.departures(telling)


def _link_alone(
    shorthand: Shorthand, weights: Weights, judge: Callable[[Reading], list[Telling]], ancestor: Reading
) -> list[Telling]:
    """No method, so that a linker and its lineage form no cycle for the garbage collector to find."""
    used, tellings = ancestor.memo.get("alone", (None, []))
    if used is not weights:
        tellings = PostLinker(ancestor, (), shorthand, weights, judge).link(judge(ancestor), NAME_FIELDS)
        ancestor.memo["alone"] = weights, tellings
    return list(tellings)


def _implied_scope(telling: Telling) -> list[Alternative]:
    """With several requests at once and no word on it, the count itself may say that the speed is their sum."""
    requests = telling.choices.get("concurrency")
    if not requests or not requests.best.candidate or requests.value <= 1:
        return []
    reading, count = requests.best.candidate.sources[0]
    return [Alternative("aggregate", ["implied by the count of requests"], candidate(reading, "aggregate", [count]))]
