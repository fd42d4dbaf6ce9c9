"""Fills in shorthand from the thread: "the 30b" from a title, "my 3090s" from "4x 3090", "Q4" from a file name."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_candidates.above import WHOSE, Inherited
from benchsift.extract.linking.fields.field import NameField
from benchsift.extract.linking.offer import Offer
from benchsift.extract.linking.relations import IN_LINE, UNRELATED, Relation, relation_of
from benchsift.extract.mentions.index import START
from benchsift.extract.reading import Reading

NEIGHBOURS, MOST_WAYS, MOST_COMPARED = 2, 3, 6
HEADING = "its heading"
ORIGINS = {
    Relation.LABEL_ABOVE: HEADING,
    Relation.HEADING_ABOVE: HEADING,
    Relation.TABLE_CORNER: HEADING,
    Relation.SAME_COLUMN: "another row",
    Relation.OTHER_ROW: "another row",
    Relation.OTHER_COLUMN: "another row",
    Relation.OTHER_TABLE: "another part of the post",
    Relation.OTHER_SECTION: "another part of the post",
}

Form = tuple[Candidate, list[str]]


class Shorthand:
    def __init__(self, field: NameField, reading: Reading, offer: Offer, inherited: list[Inherited]) -> None:
        self._field, self._reading, self._offer = field, reading, offer
        # Each name above that may complete another, with the features of taking from it, the likeliest first.
        self._above: list[Form] = []
        for each in sorted(inherited, key=lambda each: (each.candidate.is_spoken_of, each.relation.rank)):
            part = "title" if each.candidate.place.line.kind == "title" else "post above"
            is_borrowed = each.relation is Relation.ANOTHERS_POST_ABOVE
            borrowing = field.borrowing(reading, each.source.reading) if is_borrowed else ()
            features = [f"filled in from {WHOSE[each.relation]} {part}", *borrowing]
            if each.source.reading.post.parent_id is None:
                features.append("filled in from the thread's first post")
            self._above.append((each.candidate, features))

    def forms_of(self, short: Candidate) -> list[Form]:
        """The candidate as it is written, and as each fuller name would complete it."""
        filled = [] if short.is_unread else list(self._filled(short))
        as_written = list(self._field.features_as_written(short))
        if filled and self._field.is_partial(short):
            as_written.append(f"as written, with {'one way' if len(filled) == 1 else 'several ways'} to fill it in")
        if len(filled) == 1:
            is_near = filled[0][0].sources[-1][0] is short.reading
            filled[0][1].append(f"the only way to fill it in, from {'its own' if is_near else 'another'} post")
        return [(short, as_written), *filled]

    def _filled(self, short: Candidate) -> Iterator[Form]:
        field, seen = self._field, {short.gist}
        for value, other, origin in self._completions(short):
            if (gist := field.gist(value)) in seen:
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
            if other.is_part:
                features.append("filled in by a part")
            filled = Candidate(value, gist, short.reading, short.start, short.end, short.place, sources)
            filled.is_filled_in = True
            yield filled, features
            seen.add(gist)
            if len(seen) > MOST_WAYS:
                return

    def _completions(self, short: Candidate) -> Iterator[tuple[Any, Candidate, list[str]]]:
        """Each value that it may have, with the name that gives it: the post's, the nearest first, then those above."""
        complete = self._field.complete
        own = [(value, other) for other in self._others(short) if (value := complete(short, other)) is not None]
        if short.reading is self._reading:
            ties = {other: relation_of(short.place, other.place) for _, other in own}
            own.sort(key=lambda each: (each[1].is_spoken_of, *_remoteness(short, each[1], ties[each[1]])))
            headed = [value for value, other in own if ORIGINS.get(ties[other]) == HEADING]
            is_named_beside = any(ties[other].rank <= IN_LINE for _, other in own)
            for value, other in own:
                origin = "its line" if ties[other].rank <= IN_LINE else ORIGINS.get(ties[other], "the post")
                features = [f"filled in from {'its title' if other.place.line.kind == 'title' else origin}"]
                if other.start > short.start:
                    features.append(
                        f"{'a title' if short.place.line.kind == 'title' else 'a name'} filled in from below"
                    )
                if headed and not any(self._field.agree(value, each) for each in headed):
                    features.append("filled in against its heading")
                if is_named_beside and ties[other].rank > IN_LINE:
                    features.append("filled in from elsewhere, though its line has a way")
                if self._are_set_apart(short, other):
                    features.append("filled in by a name that the post sets beside it")
                yield value, other, features
        else:
            yield from ((value, other, ["filled in from the reply"]) for value, other in own)
        for other, origin_features in self._above:
            if other.gist != short.gist and (value := complete(short, other)) is not None:
                yield value, other, origin_features

    def _are_set_apart(self, short: Candidate, other: Candidate) -> bool:
        """Two names of one list or column, or at the heads of two lines, are of two things."""
        theirs = self._offer.by_gist.get(other.gist, [])[:MOST_COMPARED]
        return any(
            (one.is_listed and two.is_listed and one.place.sentence == two.place.sentence)
            or (one.place.cell and relation_of(one.place, two.place) is Relation.SAME_COLUMN)
            or (_heads_its_line(one) and _heads_its_line(two) and one.place.line is not two.place.line)
            for one in self._offer.by_gist.get(short.gist, [])[:MOST_COMPARED]
            for two in theirs
        )

    def _others(self, short: Candidate) -> list[Candidate]:
        """Its neighbours, the last names before its table, and the nearest mention of each main value."""
        offer = self._offer
        others = [alike[max(bisect_left(alike, short.start, key=START) - 1, 0)] for alike in offer.main_values]
        if short.reading is self._reading and len(offer.by_gist) > 1:
            middle = bisect_left(offer.starts, short.start)
            others += offer.candidates[max(middle - NEIGHBOURS, 0) : middle + NEIGHBOURS + 1]
            others += offer.before_tables(middle, NEIGHBOURS) if short.place.cell else ()
        return [other for other in dict.fromkeys(others) if other.gist not in (short.gist, None)]


def _heads_its_line(found: Candidate) -> bool:
    line = found.place.line
    return line.kind == "heading" or (line.kind == "pair" and found.reading.passage.text.startswith(":", found.end))


def _remoteness(short: Candidate, other: Candidate, tie: Relation) -> tuple[int, bool, int]:
    zone = 0 if tie.rank <= IN_LINE else 2 if tie.rank >= UNRELATED or tie is Relation.SAME_COLUMN else 1
    return zone, other.start > short.start, abs(other.start - short.start)
