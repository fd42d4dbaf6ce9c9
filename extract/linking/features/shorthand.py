"""Fills in shorthand from the thread: "the 30b" from a title, "my 3090s" from "4x 3090", "Q4" from a file name."""

from bisect import bisect_left
from collections.abc import Iterator

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.above import WHOSE, Inherited
from benchsift.extract.linking.fields.field import NameField
from benchsift.extract.linking.offer import Offer
from benchsift.extract.linking.relations import Relation
from benchsift.extract.reading import Reading

NEIGHBOURS, MOST_WAYS = 2, 3

Form = tuple[Candidate, list[str]]


class Shorthand:
    def __init__(self, field: NameField, reading: Reading, offer: Offer, inherited: list[Inherited]) -> None:
        self._field, self._reading, self._offer = field, reading, offer
        own = (next((each for each in alike if each.in_use), alike[0]) for alike in offer.main_values)
        # Each name that may complete another, with the features of taking from it, the likeliest first.
        self._pool: list[Form] = [(found, ["filled in from the post"]) for found in own]
        for each in sorted(inherited, key=lambda each: each.relation.rank):
            part = "title" if each.candidate.place.line.kind == "title" else "post above"
            borrowing = field.borrowing(reading) if each.relation is Relation.ANOTHERS_POST_ABOVE else ()
            self._pool.append((each.candidate, [f"filled in from {WHOSE[each.relation]} {part}", *borrowing]))
        self._pool.sort(key=lambda each: each[0].is_spoken_of)

    def forms_of(self, short: Candidate) -> list[Form]:
        """The candidate as it is written, and as each fuller name would complete it."""
        filled = [] if short.is_unread else list(self._filled(short))
        if not filled:
            return [(short, [])]
        ways = "one way" if len(filled) == 1 else "several ways"
        if len(filled) == 1:
            is_near = filled[0][0].sources[-1][0] is short.reading
            filled[0][1].append(f"the only way to fill it in, from {'its own' if is_near else 'another'} post")
        return [(short, [f"as written, with {ways} to fill it in"] if self._field.is_partial(short) else []), *filled]

    def _filled(self, short: Candidate) -> Iterator[Form]:
        field, seen = self._field, {short.gist}
        for other, origin in (*self._neighbours(short), *self._pool):
            value = None if other.gist == short.gist or other.value is None else field.complete(short, other)
            if value is None or (gist := field.gist(value)) in seen:
                continue
            features = [*origin, *field.completion_features(short, other, value)]
            features.append("first way to fill it in" if len(seen) == 1 else "another way to fill it in")
            features += [f"filled in a form: {trait}" for trait in sorted(short.mention.traits)]
            features += [f"filled in by a form: {trait}" for trait in sorted(other.mention.traits)]
            if gist != other.gist:
                features.append("filled in to a new name")
            if other.is_spoken_of:
                features.append("filled in by a name that is only spoken of")
            if short.is_owned and not (other.reading is self._reading or self._reading.has_writer_of(other.reading)):
                features.append("the writer's own, filled in from another's")
            sources = [*short.sources, *other.sources]
            yield Candidate(value, gist, short.reading, short.start, short.end, short.place, sources), features
            seen.add(gist)
            if len(seen) > MOST_WAYS:
                return

    def _neighbours(self, short: Candidate) -> list[Form]:
        if short.reading is not self._reading or len(self._offer.by_gist) < 2:
            return []
        middle, line = bisect_left(self._offer.starts, short.start), short.place.line
        around = self._offer.candidates[max(middle - NEIGHBOURS, 0) : middle + NEIGHBOURS + 1]
        around = [other for other in around if other.gist != short.gist]
        around.sort(
            key=lambda each: (each.place.line is not line, each.start > short.start, abs(each.start - short.start))
        )
        return [
            (other, ["filled in from its line" if other.place.line is line else "filled in from the post"])
            for other in around
        ]
