"""How a value stands with the whole post and its title, wherever the candidate for it is."""

from collections.abc import Hashable, Iterator
from typing import Any

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_candidates.above import WHOSE, Inherited
from benchsift.extract.linking.fields.field import Field
from benchsift.extract.linking.offer import Offer
from benchsift.extract.reading import Reading

MOST_LOOKED_AT = 12
MANY_VALUES = 3


class Support:
    def __init__(self, field: Field, reading: Reading, offer: Offer, inherited: list[Inherited]) -> None:
        self._field, self._reading, self._offer = field, reading, offer
        self._titles = [("own", alike[0]) for alike in offer.main_values if alike[0].place.line.kind == "title"]
        self._titles += [
            (WHOSE[each.relation], each.candidate) for each in inherited if each.candidate.place.line.kind == "title"
        ]
        self._known: dict[Hashable, list[str]] = {None: []}

    def features(self, found: Candidate) -> list[str]:
        if found.gist not in self._known:
            self._known[found.gist] = [
                *self._in_post(found),
                *self._in_title(found.value),
                *self._field.features_of_value(found.value, self._reading),
            ]
        return self._known[found.gist]

    def _in_post(self, found: Candidate) -> Iterator[str]:
        values, agree = self._offer.main_values, self._field.agree
        exact = self._offer.by_gist.get(found.gist, [])
        akin = [alike for alike in values if alike is exact or agree(found.value, alike[0].value)]
        if not exact and not akin:
            yield from ("the post names only others",) if values else ()
            return
        if len(akin) == len(values):
            yield "the post's only value"
        else:
            if agree(found.value, self._offer.named[0].value):
                yield "the post's first value"
            if 2 * sum(map(len, akin)) > len(self._offer.named):
                yield "most of the post's mentions"
            if len(values) - len(akin) >= MANY_VALUES:
                yield "one of many values in the post"
        yield from dict.fromkeys(feature for each in exact[:MOST_LOOKED_AT] for feature in _uses(each))

    def _in_title(self, value: Any) -> Iterator[str]:
        agree = self._field.agree
        if self._titles:
            agrees = any(agree(value, title.value) for _, title in self._titles)
            yield f"{'agrees' if agrees else 'disagrees'} with {self._titles[0][0]} title"


def _uses(found: Candidate) -> Iterator[str]:
    """What one mention says for all those of its value."""
    kind = found.place.line.kind
    if kind in ("command", "log"):
        yield "the post has it in a command or log"
    elif kind in ("heading", "label"):
        yield "the post has it in a heading"
    if "path" in found.mention.traits:
        yield "the post has it in a path"
    if found.is_declared:
        yield "the post has it in its setup"
    if found.is_sold:
        yield "the post says that it was sold"
    if found.is_for_all:
        yield "the post says it of all runs"
    if found.is_spoken_of:
        yield "the post speaks of it somewhere"
