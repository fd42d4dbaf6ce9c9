"""How a value stands with the whole post and thread, wherever the candidate for it is."""

from collections.abc import Hashable, Iterator
from typing import Any

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.above import WHOSE, Inherited
from benchsift.extract.linking.features.words import Steps
from benchsift.extract.linking.fields.field import Field
from benchsift.extract.linking.offer import Offer
from benchsift.extract.linking.relations import Relation

MOST_LOOKED_AT = 12
MANY_VALUES = 3
TIMES = Steps("the post names it over {} times", 0, 1, 3)
POSTS = Steps("over {} posts above name it", 0, 1)


class Support:
    def __init__(self, field: Field, offer: Offer, inherited: list[Inherited]) -> None:
        self._field, self._offer, self._inherited = field, offer, inherited
        self._titles = [("own", alike[0]) for alike in offer.main_values if alike[0].place.line.kind == "title"]
        self._titles += [
            (WHOSE[each.relation], each.candidate) for each in inherited if each.candidate.place.line.kind == "title"
        ]
        self._known: dict[Hashable, list[str]] = {None: []}

    def features(self, found: Candidate) -> list[str]:
        if found.gist not in self._known:
            self._known[found.gist] = [*self._in_post(found), *self._in_thread(found.value)]
        return self._known[found.gist]

    def _in_post(self, found: Candidate) -> Iterator[str]:
        values, agree = self._offer.main_values, self._field.agree
        exact = self._offer.by_gist.get(found.gist, [])
        akin = [alike for alike in values if alike is exact or agree(found.value, alike[0].value)]
        if not exact and not akin:
            yield from ("the post names only others",) if values else ()
            return
        mentions = [each for alike in akin or [exact] for each in alike[:MOST_LOOKED_AT]]
        yield from TIMES(len(exact))
        if len(akin) == len(values):
            yield "the post's only value"
        else:
            if agree(found.value, self._offer.named[0].value):
                yield "the post's first value"
            if 2 * len(mentions) > len(self._offer.named):
                yield "most of the post's mentions"
            if len(values) - len(akin) >= MANY_VALUES:
                yield "one of many values in the post"
        if all(each.is_spoken_of for each in mentions):
            yield "the post only speaks of it"
        if any(each.is_owned for each in mentions):
            yield "the post owns it"
        if any(each.place.line.kind in ("command", "log") for each in exact[:MOST_LOOKED_AT]):
            yield "the post has it in a command or log"

    def _in_thread(self, value: Any) -> Iterator[str]:
        agree = self._field.agree
        if self._titles:
            agrees = any(agree(value, title.value) for _, title in self._titles)
            yield f"{'agrees' if agrees else 'disagrees'} with {self._titles[0][0]} title"
        if self._inherited:
            agreeing = [each for each in self._inherited if agree(value, each.candidate.value)]
            yield from POSTS(len({each.source for each in agreeing}))
            if any(each.relation is Relation.OWN_POST_ABOVE for each in agreeing):
                yield "the writer has named it above"
