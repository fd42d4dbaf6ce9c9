"""Features that speak for or against two tellings being of one measurement."""

import math
from collections.abc import Iterator, Sequence

from benchsift.extract.figure import Figure
from benchsift.extract.layout.lines import Line
from benchsift.extract.linking.features.words import bucket
from benchsift.extract.linking.fields.catalog import Fields
from benchsift.extract.linking.relations import Relation, relation_of
from benchsift.extract.linking.telling import BASIS, Telling

COMPARED = ("model", "hardware", "engine", "quant", "depth", "context", "concurrency")
ROUGHLY = 0.05
# Rounding 2.5 to 3 changes it by more than this share.
COARSE = 0.08
LIST_REACH, NEIGHBOURS = 3, 2
AGREEING = ("equal", "rounded", "cut short")
TIME_A_TOKEN = "time a token"


def gap_of(figure: Figure, fuller: Figure) -> float:
    return min(abs(figure.value - fuller.value), abs(figure.value - (fuller.value_max or math.inf)))


class Likeness:
    """`tellings` are those of one post, in the order of its text."""

    def __init__(self, tellings: Sequence[Telling], fields: Fields) -> None:
        self._tellings, self._fields = tellings, fields
        self._index = {telling: index for index, telling in enumerate(tellings)}

    def features(self, telling: Telling, other: Telling) -> Iterator[str]:
        figure, here, there = telling.figure, telling.place, other.place
        match = _match(figure, other.figure)
        digits = round(math.log10(figure.value / figure.precision) + 0.5)
        kinds = f"{_kind(here.line)} against {_kind(there.line)}"
        yield from (f"the number is {match}", f"{match}, {kinds}", kinds, relation_of(here, there).label)
        yield f"significant digits: {bucket(digits, 1, 2, 3)}"
        if figure.precision == other.figure.precision and match != "equal" and not _is_round(figure, match, digits):
            yield "differs at the same precision"
        if figure.bound:
            yield f"hedged, and {match}"
        if bool(telling.value(BASIS)) != bool(other.value(BASIS)):
            yield "one is a guess"
        if here.cell and here.cell is there.cell and TIME_A_TOKEN in (figure.rule, other.figure.rule):
            yield "a cell's speed in another unit"
        elif here.cell and there.cell and here.cell.row.table is there.cell.row.table:
            yield "two cells of one table"
        elif match in AGREEING:
            yield from ["two tables agree to three digits"] if here.cell and there.cell and digits >= 3 else ()
            yield from ["their neighbours agree too"] if self._neighbours_agree(telling, other) else ()
        yield from _places(telling, other, match)
        yield from self._setups(telling, other)

    def _neighbours_agree(self, telling: Telling, other: Telling) -> bool:
        """A summary retells pairs: "206 -> 150" beside a row with 206.8 and 150.9."""
        return not _are_of_one_list(telling.place.line, other.place.line) and any(
            ours is not theirs
            and ours.figure.value != telling.figure.value
            and _match(ours.figure, theirs.figure) in AGREEING
            for ours in self._beside(telling)
            for theirs in self._beside(other)
        )

    def _beside(self, telling: Telling) -> list[Telling]:
        index, line = self._index[telling], telling.place.line.index
        near = self._tellings[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
        return [each for each in near if each is not telling and abs(each.place.line.index - line) <= 1]

    def _names_another(self, telling: Telling, other: Telling) -> bool:
        """Whether the later of two tellings in one line has its model in its own clause."""
        later = max(telling, other, key=lambda each: each.start)
        return telling.place.line is other.place.line and _is_beside(later, "model", Relation.SAME_CLAUSE)

    def _setups(self, telling: Telling, other: Telling) -> Iterator[str]:
        """A setup that was linked from afar is often wrong, so a difference in it says little."""
        if telling.metric != other.metric:
            is_firm = names_its_metric(telling) and names_its_metric(other)
            yield "each names another metric" if is_firm else "another metric, loosely"
        for field in COMPARED:
            ours, theirs = telling.value(field), other.value(field)
            if ours and theirs and not self._fields.named(field).agree(ours, theirs):
                if _is_beside(telling, field) and _is_beside(other, field):
                    has_log = "log" in other.figure.traits and field in ("depth", "context")
                    yield f"a log has another {field}" if has_log else f"each has its own {field}"
                else:
                    yield f"another {field}, loosely"
                    if field == "model" and self._names_another(telling, other):
                        yield "a sentence turns to another model"


def names_its_metric(telling: Telling) -> bool:
    return bool(telling.figure.metric) or _is_beside(telling, "metric", Relation.SAME_CLAUSE)


def _is_beside(telling: Telling, field: str, furthest: Relation = Relation.LABEL_ABOVE) -> bool:
    choice = telling.choices.get(field)
    if not choice or choice.value is None:
        return False
    return field in telling.figure.given or bool(choice.relation and choice.relation.rank <= furthest.rank)


def _kind(line: Line) -> str:
    return "card header" if line.card_header else line.kind if line.kind in ("title", "table", "log") else "text"


def _match(figure: Figure, fuller: Figure) -> str:
    gap = abs(figure.value - fuller.value)
    if fuller.value_max and not figure.value_max:
        return "within the range"
    precision = max(figure.precision, fuller.precision if figure.rule == TIME_A_TOKEN else 0)
    if gap < precision and (figure.value < fuller.value or gap <= precision * 0.51):
        return "equal" if gap == 0 else "rounded" if gap <= precision * 0.51 else "cut short"
    step = next((step for step in (1000, 100, 10, 5) if figure.value % step == 0), 0)
    if gap <= min(step * 0.6, ROUGHLY * figure.value):
        return "rounded off"
    return "a bound just below" if figure.bound == "at_least" and figure.value < fuller.value else "near"


def _is_round(figure: Figure, match: str, digits: int) -> bool:
    """Whether it may stand for a number near it. Nobody rounds 1,677 to 1,675."""
    if match == "rounded off":
        return digits <= 3 or figure.value % 50 == 0
    return match not in ("near", "cut short")


def _are_of_one_list(one: Line, other: Line) -> bool:
    is_near = abs(one.index - other.index) <= LIST_REACH or one.paragraph == other.paragraph
    return one is not other and is_near and {one.kind, other.kind} <= {"item", "pair"}


def _places(telling: Telling, other: Telling, match: str) -> Iterator[str]:
    figure, here, there = telling.figure, telling.place, other.place
    if here.line.kind == "title" and there.line is not here.line:
        yield "the title tells it"
    if gap_of(figure, other.figure) > COARSE * figure.value and figure.bound != "at_least":
        yield "a rough telling of a small number"
    if (figure.rule == TIME_A_TOKEN) != (other.figure.rule == TIME_A_TOKEN):
        yield from ["the same in another unit"] if abs(here.line.index - there.line.index) <= LIST_REACH else ()
    elif here.sentence == there.sentence:
        yield from ["two speeds of one sentence"] if match != "equal" else ()
    elif _are_of_one_list(here.line, there.line):
        yield "two items of one list"
