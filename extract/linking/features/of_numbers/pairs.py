"""Speeds that are set against each other, as "41 vs 28" or in two columns, mostly have different names."""

from bisect import bisect_left
from itertools import pairwise

import regex

from benchsift.extract.layout.tables import Cell
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.fields.field import Field
from benchsift.extract.linking.offer import LOOKED_AT, Offer
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.scopes import Lane
from benchsift.extract.linking.telling import Telling
from benchsift.extract.reading import Reading

AGAINST = r"(?:vs\.?|versus|against|compared (?:to|with)|opposed to|instead of|than)"
BETWEEN_SPEEDS = regex.compile(rf"(?: \p{{L}}+)? \(?{AGAINST} (?:about |only |~)?")
BETWEEN_NAMES = regex.compile(r"[^\n.]{0,30} (?:vs\.?|versus) [^\n.]{0,20}")
LONGEST_GAP = 60


def add_sides(field: Field, telling: Telling, lane: Lane, offer: Offer, alternatives: list[Alternative]) -> None:
    if cell := telling.place.cell:
        _add_other_columns(field, cell, offer, alternatives)
    else:
        _add_order(telling, lane, offer, offer.candidates[0].reading, alternatives)


def _add_other_columns(field: Field, cell: Cell, offer: Offer, alternatives: list[Alternative]) -> None:
    """Beside "30B tok/s", a column whose header has no name that could be read is of something else."""
    header = cell.row.table.header
    if not header or not cell.header:
        return
    first = bisect_left(offer.starts, header.cells[0].end)
    heads = [found for found in offer.candidates[first : first + LOOKED_AT] if found.place.line is header.line]
    if any(found.place.cell is cell.header for found in heads):
        return
    for alternative in alternatives:
        if alternative.value is not None and any(field.agree(alternative.value, found.value) for found in heads):
            alternative.features.append("the name of another column, where its own has none")


def _add_order(telling: Telling, lane: Lane, offer: Offer, reading: Reading, alternatives: list[Alternative]) -> None:
    """Two speeds take two names in the order in which those are given."""
    previous, following = lane.neighbours(telling)
    if previous and _are_opposed(previous, telling, reading):
        first, side = previous, 1
    elif following and _are_opposed(telling, following, reading):
        first, side = telling, 0
    else:
        return
    names = _distinct(offer.items_by_sentence.get(telling.place.sentence, []))
    opposed = names or _opposed_above(offer, first, reading)
    if len(opposed) != 2:
        return
    ours, theirs, where = opposed[side], opposed[1 - side], "its sentence" if names else "the text above"
    for alternative in alternatives:
        if alternative.candidate is ours and ours.is_compared:
            alternative.features.append("compared with, and on its side")
        if alternative.gist == ours.gist:
            alternative.features.append(f"on its side of a comparison in {where}")
        elif alternative.gist == theirs.gist:
            alternative.features.append(f"on the other side of a comparison in {where}")


def _are_opposed(first: Telling, second: Telling, reading: Reading) -> bool:
    start, end = first.figure.stop, second.start
    return 0 < end - start < LONGEST_GAP and bool(BETWEEN_SPEEDS.fullmatch(reading.passage.lower, start, end))


def _distinct(names: list[Candidate]) -> list[Candidate]:
    return list({found.gist: found for found in names[:LOOKED_AT] if found.value is not None}.values())


def _opposed_above(offer: Offer, telling: Telling, reading: Reading) -> list[Candidate]:
    """The nearest two names with a "vs" between them, or else the title's."""
    middle = bisect_left(offer.starts, telling.start)
    nearest = offer.candidates[max(middle - LOOKED_AT, 0) : middle]
    for one, other in (*reversed(list(pairwise(nearest))), *pairwise(offer.candidates[: min(middle, 3)])):
        is_near = one.gist != other.gist and 0 < other.start - one.end < LONGEST_GAP
        if is_near and BETWEEN_NAMES.fullmatch(reading.passage.lower, one.end, other.start):
            return [one, other] if None not in (one.gist, other.gist) else []
    return []
