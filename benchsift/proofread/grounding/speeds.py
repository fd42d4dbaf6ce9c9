"""Finds a reply's numbers in the post, and reads them there: a row's value never comes from the reply itself."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from benchsift.extract.row import Measurement
from benchsift.normalize.hardware.cues import starting_at
from benchsift.normalize.quantities import patterns
from benchsift.normalize.quantities.numbers import SPACED, read_number
from benchsift.normalize.quantities.units import convert
from benchsift.normalize.words import lowered
from benchsift.proofread.asking.reply import Part
from benchsift.proofread.grounding.words import ANY_NUMBER, Place, ThreadWords
from benchsift.proofread.subject import Subject
from benchsift.warehouse.decisions.anchors import Span
from benchsift.warehouse.decisions.effects.outcome import tellings_of

NEAR_LINES = 2
RANGE_REACH = 30
SPREAD = regex.compile(patterns.SPREAD)
SPACED_NUMBER = regex.compile(rf"(?<![\d.,]){SPACED}(?!\d)")
LEAD = rf"{patterns.NUMBER_TAIL}{patterns.SPREAD}?[ *`]{{0,3}}"
RATE = regex.compile(rf"{LEAD}{patterns.RATE_UNIT}")
TIME = regex.compile(rf"{LEAD}{patterns.TIME}(?:(?P<each>{patterns.A_TOKEN})|{patterns.TIME_END})")
SLOW_RATE = regex.compile(rf"{LEAD}{patterns.TOKENS_PER}{patterns.TIME}{patterns.TIME_END}")
TIME_UNITS = ("ms", "us", "minute", "hour", "s")
TOKENS_A_SECOND = "token / s"


@dataclass(frozen=True, slots=True)
class Speed:
    """`told` is the row that the rules made of this number, if they found it."""

    place: Place
    metric: str
    value: float
    value_max: float | None
    unit: str
    told: Measurement | None


class SpeedFinder:
    """Each place is given out once, so equal numbers in a line are taken in turn."""

    def __init__(self, subject: Subject, words: ThreadWords) -> None:
        self._text, self._lower, self._lines = subject.post.text, lowered(subject.post.text), subject.lines
        self._words = words
        self._tellings = [(span, row) for row in subject.rows for span in tellings_of(row)]
        self._rows_at = {at: row for span, row in self._tellings for at in range(*span)}
        self._time_units = {_time_unit(unit) for unit in patterns.TIME_UNIT_ANYWHERE.finditer(self._lower)}
        self._places: dict[float, list[Span]] | None = None
        self._taken: set[int] = set()

    def find(self, part: Part, line: int, metric: str, words: str) -> Speed | None:
        """None for a number that was listed already or lies in another part. Raises LookupError if it is nowhere."""
        lower = SPREAD.sub("", lowered(words))
        written = list(SPACED_NUMBER.finditer(lower)) or list(ANY_NUMBER.finditer(lower))[:2]
        if not written:
            raise LookupError(words)
        spans = [span for start in self._starts(written[0][0]) if (span := self._with_high(start, written[1:]))]
        if not spans and written[1:] and not regex.search(patterns.RANGE_MARK, lower):
            written = written[:1]
            spans = [[start] for start in self._starts(written[0][0])]
        spans = [each for each in spans if self._may_be_a_speed(each[0][0], each[-1][1])]
        if not spans:
            raise LookupError(words)
        near = self._nearest(spans, part, line)
        if not (free := [each for each in near if each[0][0] not in self._taken]):
            return None
        ends = max(free, key=self._likeness_to_a_result)
        speed = self._read(ends, metric, _unit_after(lower, written[-1].end()))
        self._taken.update(range(speed.place.start, speed.place.end))
        return speed

    def _likeness_to_a_result(self, ends: list[Span]) -> tuple[bool, bool, bool]:
        told = self._rows_at.get(ends[0][0])
        return bool(told and told.basis != "estimated"), bool(told), bool(_unit_after(self._lower, ends[-1][1]))

    def _starts(self, written: str) -> list[Span]:
        if self._places is None:
            self._places = {}
            for number, span in sorted(set(self._numbers()), key=lambda each: each[1]):
                if value := read_number(number):
                    self._places.setdefault(value, []).append(span)
        return self._places.get(read_number(written) or 0, [])

    def _numbers(self) -> Iterator[tuple[str, Span]]:
        for number in ANY_NUMBER.finditer(self._text):
            yield from ((each, number.span()) for each in (number[0], number["digits"]) if each)
        yield from ((number[0], number.span()) for number in SPACED_NUMBER.finditer(self._text))
        # The rules know where a line of CSV parts two numbers.
        yield from ((self._text[start:end], (start, end)) for (start, end), _ in self._tellings)

    def _with_high(self, low: Span, high: list[regex.Match[str]]) -> list[Span]:
        if not high:
            return [low]
        after = (span for span in self._starts(high[0][0]) if low[1] <= span[0] <= low[1] + RANGE_REACH)
        return next(([low, span] for span in after), [])

    def _may_be_a_speed(self, start: int, end: int) -> bool:
        """The 3090 of a card is none."""
        is_named = self._words.is_in_a_name(Place(0, start, end))
        return not is_named or start in self._rows_at or bool(starting_at(RATE, self._lower, end))

    def _nearest(self, spans: list[list[Span]], part: Part, line: int) -> list[list[Span]]:
        """In the line that was named, or else beside it, or else anywhere in the part."""
        for first, last in ((line, line), (line - NEAR_LINES, line + NEAR_LINES), (part.first, part.last)):
            first, last = max(first, part.first), min(last, part.last, len(self._lines))
            if first <= last:
                start, end = self._lines[first - 1][0], self._lines[last - 1][1]
                if within := [each for each in spans if start <= each[0][0] < end]:
                    return within
        return []

    def _read(self, ends: list[Span], metric: str, claimed: str | None) -> Speed:
        place = Place(0, ends[0][0], ends[-1][1])
        told = self._rows_at.get(place.start)
        row_unit = "s" if metric == "ttft" else "tok/s"
        numbers = [read_number(self._text[start:end]) or 0 for start, end in ends]
        if self._lower[place.end - 1] == "k" and numbers[0] * 1000 < numbers[-1]:
            numbers[0] *= 1000
        unit = _unit_after(self._lower, place.end)
        is_told = told is not None and (told.start_char, told.end_char, told.unit) == (place.start, place.end, row_unit)
        if told and is_told and (unit or not claimed):
            return Speed(place, metric, told.value, told.value_max, row_unit, told)
        if not unit and claimed:
            # A table has its unit in the header.
            unit = claimed if self._time_units.union(["s"]).intersection(claimed.split()) else None
            if not unit:
                raise LookupError(claimed)
        unit = unit or ("s" if metric == "ttft" else TOKENS_A_SECOND)
        converted = sorted(convert(number, unit) for number in numbers)
        (low, found_unit), (high, _) = converted[0], converted[-1]
        if found_unit != row_unit:
            raise LookupError(unit)
        return Speed(place, metric, low, high if high > low else None, row_unit, told)


def _time_unit(match: regex.Match[str]) -> str:
    return next(unit for unit in TIME_UNITS if match[unit])


def _unit_after(lower: str, end: int) -> str | None:
    """As `convert` names it."""
    if starting_at(RATE, lower, end):
        return TOKENS_A_SECOND
    if slow := starting_at(SLOW_RATE, lower, end):
        return f"token / {_time_unit(slow)}"
    if time := starting_at(TIME, lower, end):
        return _time_unit(time) + (" / token" if time["each"] else "")
    return None
