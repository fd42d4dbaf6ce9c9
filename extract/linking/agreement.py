"""Features that keep a row's fields together: a quant written beside another model is not this row's."""

from bisect import bisect_left

from benchsift.extract.linking.candidates import Candidate, candidates_of
from benchsift.extract.linking.fields import SETUP_FIELDS, Field
from benchsift.extract.linking.relations import RANKS, relation
from benchsift.extract.linking.shorthand import Shorthand
from benchsift.extract.linking.telling import Lane, Telling
from benchsift.extract.mentions.index import START
from benchsift.extract.reading import Reading

ANCHORS = SETUP_FIELDS[:4]
SAME_LINE = RANKS["same line"]
FEW_VALUES = 8
ATTACHED = 16


class Agreement:
    def __init__(self, reading: Reading, shorthand: Shorthand) -> None:
        self._reading, self._shorthand = reading, shorthand

    def features(self, telling: Telling, field: str, found: Candidate, lane: Lane) -> list[str]:
        signs = []
        owner = None
        is_own = found.reading is self._reading
        if is_own:
            owner, tie = lane.owner(found)
            owner = owner if owner is not telling and RANKS[tie] <= RANKS["under the same label"] else None
        for anchor in ANCHORS:
            name = anchor.name
            if name == field:
                break
            choice = telling.choices.get(name)
            chosen = choice.best.candidate if choice else None
            if chosen is None or chosen.value is None:
                continue
            beside, how = _beside(found, anchor)
            if beside:
                signs.append(f"{how} {self._sameness(name, chosen, [beside])} {name}")
            if not is_own and (named := _named(found.reading, anchor)[:FEW_VALUES]):
                signs.append(f"in a post about {self._sameness(name, chosen, named)} {name}")
            elif found.place.line is chosen.place.line:
                signs.append(f"in the line that gives the {name}")
            if owner and (theirs := owner.value(name)) and not self._shorthand.agree(name, theirs, chosen.value):
                signs.append(f"its rival has another {name}")
            if not is_own:
                signs.append(f"from above, when the {name} is from {self._origin(chosen, found)}")
        return signs

    def _sameness(self, field: str, chosen: Candidate, others: list[Candidate]) -> str:
        for other in others:
            if other.gist == chosen.gist or self._shorthand.agree(field, chosen.value, other.value):
                return "the same"
        return "another"

    def _origin(self, chosen: Candidate, found: Candidate) -> str:
        if chosen.reading is found.reading:
            return "the same post"
        return "this post" if chosen.reading is self._reading else "elsewhere"

    def departures(self, telling: Telling) -> list[str]:
        """For "none": the number has a model or a rig of its own, so the post's other settings may not hold for it."""
        signs = []
        for anchor in ANCHORS[:2]:
            choice = telling.choices.get(anchor.name)
            if choice is None or choice.best.candidate is None:
                continue
            first = next(iter(_named(self._reading, anchor)), None)
            if first and not self._shorthand.agree(anchor.name, choice.value, first.value):
                signs.append(f"none, when the {anchor.name} is not the post's first")
        return signs


def _named(reading: Reading, anchor: Field) -> list[Candidate]:
    key = ("named", anchor.name)
    if key not in reading.memo:
        reading.memo[key] = [found for found in candidates_of(reading, anchor) if found.value is not None]
    named: list[Candidate] = reading.memo[key]
    return named


def _beside(found: Candidate, anchor: Field) -> tuple[Candidate | None, str]:
    """The name of another field that a candidate goes with: the nearest in its line, or else the last before."""
    key = ("beside", anchor.name, found.start)
    if key not in found.reading.memo:
        others = _named(found.reading, anchor)
        index = bisect_left(others, found.start, key=START)
        neighbours = others[max(index - 1, 0) : index + 1]
        nearest = min(neighbours, key=lambda other: _closeness(found, other), default=None)
        rank, gap = _closeness(found, nearest) if nearest else (SAME_LINE + 1, 0)
        if rank <= SAME_LINE:
            found.reading.memo[key] = nearest, _how_near(rank, gap)
        else:
            found.reading.memo[key] = others[index - 1] if index else None, "somewhere after"
    beside: tuple[Candidate | None, str] = found.reading.memo[key]
    return beside


def _how_near(rank: int, gap: int) -> str:
    return "in a line with" if rank == SAME_LINE else "attached to" if gap <= ATTACHED else "beside"


def _closeness(found: Candidate, other: Candidate) -> tuple[int, int]:
    return RANKS[relation(found.place, other.place)], max(other.start - found.end, found.start - other.end)
