"""What a post offers each field, worked out once however many numbers and replies ask."""

from bisect import bisect_left
from dataclasses import dataclass

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_candidates.mention import MentionFeatures
from benchsift.extract.linking.fields.counts import Context
from benchsift.extract.linking.fields.field import Field, NameField, Reach
from benchsift.extract.linking.offer import Offer
from benchsift.extract.mentions.index import START
from benchsift.extract.reading import Reading

MOST_ABOVE_THE_CARDS = 8
NO_OFFER = Offer([])


class Survey:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self._features = MentionFeatures(reading)
        self._candidates: dict[str, list[Candidate]] = {}
        self._offers: dict[tuple[str, int], Offer] = {}

    def offer(self, field: Field, card: int = 0) -> Offer:
        """On a page of cards, each card stands for a post, which begins with the page's opening."""
        if (field.name, card) not in self._offers:
            found = self._all(field)
            opening, first, after = (bisect_left(found, each, key=_card) for each in (1, card, card + 1))
            found = found[: min(opening, MOST_ABOVE_THE_CARDS)] + found[first:after] if card else found[:opening]
            self._offers[field.name, card] = Offer(found) if found else NO_OFFER
        return self._offers[field.name, card]

    def _all(self, field: Field) -> list[Candidate]:
        if field.name not in self._candidates:
            found = self._candidates[field.name] = sorted(field.candidates(self.reading), key=START)
            if found and field.reach is not Reach.NEAR:
                self._features.describe(found)
            if isinstance(field, NameField):
                self._features.describe_names(found, field.name)
            elif isinstance(field, Context):
                self._features.describe_windows(found)
        return self._candidates[field.name]


@dataclass(frozen=True, slots=True)
class Thread:
    """A post, and the posts above it from the nearest to the thread's first."""

    post: Survey
    above: list[Survey]


def _card(candidate: Candidate) -> int:
    return candidate.place.line.card
