"""The features of where a candidate stands in the number's own post."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

import regex

from benchsift.extract.layout.page import Place
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_numbers.neighbours import rivalry_features
from benchsift.extract.linking.features.words import Steps, gap_between
from benchsift.extract.linking.offer import LOOKED_AT, Offer
from benchsift.extract.linking.relations import IN_LINE, IN_SENTENCE, Relation
from benchsift.extract.linking.scopes import Lane, Scope

OTHER_NUMBER = regex.compile(r" \d[\d.,]* ")
NEW_THOUGHT = regex.compile(r" [-–] (?:\p{L}+ )?(?:i|we|my)\b")
RELATIVE_CLAUSE = regex.compile(r"(?: \p{L}{1,20})?,? (?:which|that) (?:[\p{L}']{1,20} ){1,5}~?")
KEY = regex.compile(r".{2,80}?(?:: | [-–—=→] | -> )")
LONGEST_GAP = 200
MOST_PAIRED = 8
SIDES = ("before", "after")
NEARNESS = ("nearest", "second nearest", "further")
CHARACTERS = {side: Steps(f"over {{}} characters {side}", 12, 40, 120, 400, 1200) for side in SIDES}
FORMS = {"title": "a title", "table": "pasted output", "log": "pasted output", "prose": "prose"}


def position_features(scope: Scope, lane: Lane, offer: Offer, index: int, there: Place, tie: Relation) -> list[str]:
    found, place = offer.candidates[index], scope.lead.place
    is_before = found.start < scope.start
    side = "before" if is_before else "after"
    if place.cell and there.cell and place.cell.row.table is there.cell.row.table:
        if tie is not Relation.SAME_ROW:
            return [tie.label]
        return _in_its_row(_nearness(offer, index, scope.start), side, there.cell.column)
    start, end = (found.end, scope.start) if is_before else (scope.stop, found.start)
    nearness = _nearness(offer, index, scope.start if is_before or not scope.is_block else scope.stop)
    features = [
        *_standing(tie, side, nearness, FORMS.get(place.line.kind, "a list"), found.is_spoken_of),
        *CHARACTERS[side](end - start),
    ]
    if tie.rank <= IN_SENTENCE:
        features += _in_sentence(scope, found, there, side, start, end)
        features += _in_order(scope, lane, offer, found, side)
    elif is_before and tie.rank > IN_LINE and found.reading.passage.text[there.line.end - 1] == ":":
        features.append(f"in a line that leads in with a colon, {nearness}")
    if found.is_of_the_setup and there.sentence == place.sentence + 1:
        features.append("in a sentence on the setup, right after its own")
    if tie.rank > IN_LINE:
        features += _in_another_line(scope, found, there, tie, side)
        if is_before and nearness != NEARNESS[0] and there.line.kind != "title":
            features += _superseded(scope, lane, offer, found, there)
    elif is_before and not there.cell and _is_in_the_key(found, scope.start):
        features.append("in the key of its line")
    features += rivalry_features(scope, lane, found, tie, side)
    return features


def _in_another_line(scope: Scope, found: Candidate, there: Place, tie: Relation, side: str) -> Iterator[str]:
    """Lines are counted from the edge of a table or list."""
    edge = found.reading.place(scope.start if side == "before" else scope.stop - 1).line
    if abs(there.line.index - edge.index) == 1:
        yield f"in the line just {side}"
        yield f"in the line just {side} {FORMS.get(scope.lead.place.line.kind, 'a list')}"
    if side == "after" and there.line.kind == "command" and found.reading.passage.text[edge.end - 1] == ":":
        command, _ = found.reading.layout.sentence_span(there.sentence)
        if found.reading.place(command).line.index == edge.index + 1:
            yield "in the command that its line leads to"
    if tie is Relation.LABEL_ABOVE and edge.paragraph - there.line.paragraph > 1:
        yield "label above, paragraphs away"


def _superseded(scope: Scope, lane: Lane, offer: Offer, found: Candidate, there: Place) -> Iterator[str]:
    """In a series of runs, each has its name and then its numbers."""
    latest = offer.candidates[bisect_left(offer.starts, scope.start) - 1]
    is_next = latest.in_use and latest.gist != found.gist and not lane.has_between(latest.start, scope.start)
    if is_next and lane.has_between(found.start, latest.start):
        yield "had its number, and another name has come since"
        if latest.place.line.kind == there.line.kind != "prose":
            yield "had its number, and another name has come in a like line"


def _is_in_the_key(found: Candidate, number: int) -> bool:
    line = found.place.line
    key = KEY.match(found.reading.passage.lower, line.start, number) if line.kind in ("pair", "item") else None
    return key is not None and found.start < key.end()


def _in_its_row(nearness: str, side: str, column: int) -> list[str]:
    features = [Relation.SAME_ROW.label, f"in its row, {nearness} {side}"]
    return features if column else [*features, "in the table's first column"]


@cache
def _standing(tie: Relation, side: str, nearness: str, form: str, is_spoken_of: bool) -> list[str]:
    features = [tie.label, f"{nearness} {side}"]
    features.append(f"in its line, {nearness} {side}" if tie.rank <= IN_LINE else f"{side}, for a number in {form}")
    if tie is Relation.OTHER_SECTION and side == "after":
        features.append("in a later section")
    if is_spoken_of:
        features.append(f"only spoken of, {side}, in {'its' if tie is Relation.SAME_CLAUSE else 'another'} clause")
    return features


def _nearness(offer: Offer, index: int, offset: int) -> str:
    """By how many other values stand between it and the number."""
    middle = bisect_left(offer.starts, offset)
    if abs(index - middle) > LOOKED_AT:
        return NEARNESS[-1]
    between = offer.candidates[index + 1 : middle] if index < middle else offer.candidates[middle:index]
    if not between:
        return NEARNESS[0]
    others = {other.gist for other in between if other.in_use} - {offer.candidates[index].gist, None}
    return NEARNESS[min(len(others), 2)]


def _in_sentence(scope: Scope, found: Candidate, there: Place, side: str, start: int, end: int) -> list[str]:
    features = []
    if start > end + 1:
        features.append("inside the unit")
    elif gap := gap_between(found.reading, start, end):
        features += (f"{side}, joined by '{gap}'", f"{side}, joined by small words")
    elif start < end and OTHER_NUMBER.search(found.reading.passage.lower, start, min(end, start + LONGEST_GAP)):
        features.append(f"{side}, a number between")
    if found.start < start and RELATIVE_CLAUSE.fullmatch(found.reading.passage.lower, start, end):
        features.append("before, joined by a relative clause")
    if NEW_THOUGHT.search(found.reading.passage.lower, start, min(end, start + LONGEST_GAP)):
        features.append("across a dash and a new subject")
    if scope.lead.place.contrasts != there.contrasts:
        features.append(f"{side}, across a contrast")
    return features


def _in_order(scope: Scope, lane: Lane, offer: Offer, found: Candidate, side: str) -> list[str]:
    """A sentence with several numbers and several names tends to pair them off."""
    sentence = scope.lead.place.sentence
    rivals, names = lane.by_sentence[sentence], offer.items_by_sentence.get(sentence, ())
    if not 1 < len(rivals) <= MOST_PAIRED or len(names) < 2:
        return []
    features = []
    if len(names) == len(rivals):
        order = "in the same order as the numbers" if names[rivals.index(scope.lead)] is found else "out of order"
        features.append(order)
        if names[-1].start < rivals[0].start or names[0].start > rivals[-1].start:
            features.append(f"{order}, and all the names are on one side")
    leads, trails = names[0].start < rivals[0].start, names[-1].start > rivals[-1].start
    if leads != trails:
        features.append(f"{side}, where names {'lead' if leads else 'follow'} their numbers")
    return features
