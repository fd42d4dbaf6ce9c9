"""The named features of a candidate in the number's own post."""

from bisect import bisect_left
from collections.abc import Iterator

import regex

from benchsift.extract.linking.candidates import Candidate
from benchsift.extract.linking.features.words import bucket, gap_between
from benchsift.extract.linking.nearby import Shortlist
from benchsift.extract.linking.relations import LOOSEST_CLAIM, RANKS, relation
from benchsift.extract.linking.telling import Lane, Telling, distance

SAME_SENTENCE = RANKS["same sentence"]
OTHER_NUMBER = regex.compile(r" \d[\d.,]* ")
LONGEST_GAP = 200
NEARNESS = ("nearest", "second nearest", "further")


def in_post(telling: Telling, lane: Lane, shortlist: Shortlist, index: int) -> list[str]:
    candidate = shortlist.candidates[index]
    figure, place, there = telling.figure, telling.place, candidate.place_seen_from(telling.start)
    tie = relation(place, there)
    rank = RANKS[tie]
    side = "before" if candidate.start < figure.start else "after"
    nearness = _nearness(shortlist, index, figure.start)
    features = [tie, f"{tie}, {side}", f"{tie}, {nearness} {side}", f"{nearness} {side}", *candidate.facts]
    if candidate.spoken_of and candidate.value is not None:
        features.append(f"only spoken of, {side}, in {'its' if rank == 0 else 'another'} clause")
    if not (place.cell and there.cell):
        gap = distance(figure, candidate)
        features.append(f"{side}, characters apart: {bucket(gap, 12, 40, 120, 400, 1200)}")
        features.append(f"{side}, rivals between: {bucket(lane.between(telling, candidate.start), 0, 1, 3)}")
    if rank <= SAME_SENTENCE:
        features += _in_sentence(telling, lane, shortlist, candidate, side)
    elif rank > RANKS["same line"] and not (place.cell and there.cell):
        features.append(f"{there.line.kind} line, {nearness} {side}, for a number in a {place.line.kind} line")
    if rank > RANKS["same line"] and side == "before" and candidate.reading.passage.text[there.line.end - 1] == ":":
        features.append(f"in a line that leads in with a colon, {nearness}")
    if there.cell and there.cell.header and rank <= RANKS["same row"]:
        features.append(f"in the table's {'first' if there.cell.column == 0 else 'later'} column")
    if rank > SAME_SENTENCE and side == "before":
        features.append(f"{'the same' if place.line.label == there.line.label else 'another'} label above both")
    owner, owner_tie = lane.owner(candidate)
    if owner is telling:
        features.append(f"no rival is closer, {side}")
    elif RANKS[owner_tie] <= LOOSEST_CLAIM and RANKS[owner_tie] <= rank:
        strength = "as tightly" if RANKS[owner_tie] == rank else "more tightly"
        features.append(f"a rival has it {strength}, {side}")
        features.append(f"a rival has it {strength}: {owner_tie}")
        if owner.value("basis") is None and "basis" in owner.choices:
            features.append("a guess has it")
    return features


def _nearness(shortlist: Shortlist, index: int, offset: int) -> str:
    """By how many other values stand between it and the number."""
    middle = bisect_left(shortlist.starts, offset)
    if abs(index - middle) > 12:
        return NEARNESS[-1]
    between = shortlist.candidates[index + 1 : middle] if index < middle else shortlist.candidates[middle:index]
    if not between:
        return NEARNESS[0]
    others = {other.gist for other in between if other.in_use} - {shortlist.candidates[index].gist, None}
    return NEARNESS[min(len(others), 2)]


def _in_sentence(telling: Telling, lane: Lane, shortlist: Shortlist, candidate: Candidate, side: str) -> Iterator[str]:
    figure, place = telling.figure, telling.place
    start, end = (candidate.end, figure.start) if side == "before" else (figure.stop, candidate.start)
    if start > end + 1:
        yield "inside the unit"
    elif gap := gap_between(candidate.reading, start, end):
        yield f"{side}, joined by '{gap}'"
        yield f"{side}, joined by small words"
    if start < end and OTHER_NUMBER.search(candidate.reading.passage.lower, start, min(end, start + LONGEST_GAP)):
        yield f"{side}, a number between"
    there = candidate.place_seen_from(telling.start)
    if place.contrasts != there.contrasts:
        yield f"{side}, across a contrast"
    yield f"{side}, clauses apart: {bucket(abs(place.clause - there.clause), 0, 1, 2, 4)}"
    rivals = lane.by_sentence[place.sentence]
    others = shortlist.by_sentence[place.sentence]
    if 1 < len(rivals) <= 8 and len(others) > 1:
        if len(others) == len(rivals):
            order = "in the same order as the numbers" if others[rivals.index(telling)] is candidate else "out of order"
            yield order
            if others[-1].start < rivals[0].start or others[0].start > rivals[-1].start:
                yield f"{order}, and all the names are on one side"
        leads, trails = others[0].start < rivals[0].start, others[-1].start > rivals[-1].start
        if leads != trails:
            yield f"{side}, where names {'lead' if leads else 'follow'} their numbers"
