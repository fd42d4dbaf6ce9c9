"""Features that keep a row's fields together: a quant written beside another model is not this row's."""

from bisect import bisect_left

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.fields.field import Field
from benchsift.extract.linking.offer import Offer
from benchsift.extract.linking.relations import IN_LINE, relation_of
from benchsift.extract.linking.survey import Survey
from benchsift.extract.mentions.index import START

ATTACHED = 16


class Anchor:
    """A field that a number already has, seen from the fields that are decided after it."""

    def __init__(self, field: Field, chosen: Candidate, offer: Offer) -> None:
        self.field, self._chosen, self._offer = field, chosen, offer
        # Where a post names one value, everything in it goes with that value.
        self._is_contested = any(not self._is_chosen(alike[0]) for alike in offer.main_values)
        self.is_aside = self._is_contested and not self._is_chosen(offer.main_values[0][0])
        self._by_start: dict[int, list[str]] = {}

    def features_in_post(self, found: Candidate) -> list[str]:
        if found.start not in self._by_start:
            name = self.field.name
            features = [f"in the line that gives the {name}"] if found.place.line is self._chosen.place.line else []
            if self._is_contested and not found.is_for_all:
                features += self._beside(found, self._offer)
            if self.is_aside and found.is_of_the_setup and found.place.sentence != self._chosen.place.sentence:
                features += ["of the main setup, for a run aside"] * (found.start < self._chosen.start)
            self._by_start[found.start] = features
        return self._by_start[found.start]

    def features_above(self, found: Candidate, source: Survey) -> list[str]:
        name, offer = self.field.name, source.offer(self.field)
        features = self._beside(found, offer)
        if offer.main_values and not any(self._is_chosen(alike[0]) for alike in offer.main_values):
            features.append(f"in a post about another {name}")
        return features

    def _is_chosen(self, other: Candidate) -> bool:
        return other.gist == self._chosen.gist or self.field.agree(self._chosen.value, other.value)

    def _beside(self, found: Candidate, offer: Offer) -> list[str]:
        """The name that a candidate goes with is the nearest in its line, or else the last before it."""
        index = bisect_left(offer.named, found.start, key=START)
        nearest, closeness = None, (IN_LINE + 1, 0)
        for other in offer.named[max(index - 1, 0) : index + 1]:
            if other.place.line is found.place.line or other.place.sentence == found.place.sentence:
                its = relation_of(found.place, other.place).rank, other.gap_to(found.start, found.end)
                nearest, closeness = (other, its) if its < closeness else (nearest, closeness)
        if nearest:
            rank, gap = closeness
            how = "in a line with" if rank == IN_LINE else "attached to" if gap <= ATTACHED else "beside"
        elif index:
            nearest, how = offer.named[index - 1], "somewhere after"
        else:
            return []
        return [f"{how} {'the same' if self._is_chosen(nearest) else 'another'} {self.field.name}"]
