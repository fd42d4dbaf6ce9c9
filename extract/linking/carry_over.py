"""A number tends to keep the setup of the one before it, and with it any doubt about that setup."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from benchsift.extract.linking.ranking import Alternative, Choice, FieldWeights
from benchsift.extract.linking.relations import RANKS, relation
from benchsift.extract.linking.telling import Lane, Telling


class Precedent(NamedTuple):
    """An earlier number's choice, and the feature of choosing the same."""

    choice: Choice
    feature: str


def precedents_of(telling: Telling, field: str, lane: Lane, everything: Lane) -> Iterator[Precedent]:
    """A rival is the number before with the same metric, and a companion the one before with another."""
    rival, previous = lane.previous(telling), everything.previous(telling)
    for earlier, kind in ((rival, "rival"), (previous if previous is not rival else None, "companion")):
        if earlier and (choice := earlier.choices.get(field)):
            kept = "none" if choice.value is None else "the same"
            yield Precedent(choice, f"{kept}, as for the {kind} {_closeness(telling, earlier, field)}")


def _closeness(telling: Telling, earlier: Telling, field: str) -> str:
    if field != "model" and telling.value("model") != earlier.value("model"):
        return "with another model"
    if RANKS[relation(telling.place, earlier.place)] <= RANKS["same line"]:
        return "in its line"
    return "a line above" if telling.place.line.index - earlier.place.line.index == 1 else "further up"


def add_carry_over(precedents: list[Precedent], alternatives: list[Alternative]) -> None:
    for choice, feature in precedents:
        for alternative in alternatives:
            if alternative.gist == choice.best.gist:
                alternative.features.append(feature)


def with_inherited_doubt(choice: Choice, precedents: list[Precedent], weights: FieldWeights) -> Choice:
    """Had the earlier choice gone the other way, its weight would count against this one.

    Without this, the twentieth row of a table would be sure of what the first only guessed.
    """
    followed = [each for each in precedents if each.choice.best.gist == choice.best.gist]
    weight = sum(weights[each.feature] for each in followed)
    if weight > 0:
        earlier, given_it = min(each.choice.probability for each in followed), choice.probability
        otherwise = given_it / (given_it + (1 - given_it) * math.exp(2 * weight))
        choice.probability = earlier * given_it + (1 - earlier) * otherwise
    return choice
