"""Features that tell whether a number with no unit is a speed."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from benchsift.extract.figure import Figure
from benchsift.extract.figures.prose.amounts import after, before, is_test_size
from benchsift.extract.layout.lines import Line
from benchsift.extract.linking.features.words import bucket, gap_between, word_after, word_before
from benchsift.extract.linking.ranking import yes_or_no
from benchsift.extract.linking.relations import IN_LINE, IN_SENTENCE, Relation, relation_of
from benchsift.extract.linking.telling import BARE_NUMBER, Telling
from benchsift.extract.linking.weights import Weights
from benchsift.extract.mentions.index import START
from benchsift.extract.reading import Reading
from benchsift.extract.results import patterns
from benchsift.normalize.quantities.numbers import read_number
from benchsift.normalize.quantities.patterns import RATE_UNIT_ANYWHERE

NAME_KINDS = ("model", "hardware", "quant", "engine")
PREPOSITIONS = ("on", "with", "for", "using", "in", "at")
NAME_REACH, TOPIC_REACH = 40, 120
# Numbers further apart than this factor are not of one series.
ALIKE, VERY_ALIKE = 4, 2
LONGEST_LIST = 12


def judge_bare_numbers(tellings: list[Telling], reading: Reading, weights: Weights) -> None:
    """Each in the light of the speeds before it, and then again if it is set against one that follows."""
    describe, its_weights = UnitlessFeatures(reading), weights.of((BARE_NUMBER,))
    features: dict[Telling, list[str]] = {}
    previous = None
    for telling in tellings:
        if telling.figure.rule == "bare number":
            features[telling] = describe.features(telling, previous)
            telling.choices[BARE_NUMBER] = yes_or_no(features[telling], its_weights)
        previous = telling if is_kept(telling) else previous
    for following, telling in pairwise(reversed(tellings)) if features else ():
        is_open = not is_kept(telling) and following.value(BARE_NUMBER)
        if is_open and describe.is_set_against(telling.figure, following.figure):
            telling.choices[BARE_NUMBER] = yes_or_no(
                [*features[telling], "set against the speed after it"], its_weights
            )


def is_kept(telling: Telling) -> bool:
    """False for a bare number that is no speed."""
    return BARE_NUMBER not in telling.choices or bool(telling.value(BARE_NUMBER))


class UnitlessFeatures:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._lower = reading, reading.passage.lower
        self._with_unit = [f for f in reading.figures if f.unit == "tok/s" and f.rule != "bare number"]
        self._told = {(figure.value, figure.value_max) for figure in self._with_unit}

    def features(self, telling: Telling, previous: Telling | None) -> list[str]:
        """`previous` is the last figure that was kept, which may have had no unit either."""
        figure, reading = telling.figure, self._reading
        signs = [
            "any number",
            f"digits: {digits_of(figure)}",
            f"size: {bucket(figure.value, 1, 4, 200, 1900)}",
            f"in a {telling.place.line.kind} line",
            f"after '{word_before(reading, figure.start)}'",
            f"before '{word_after(reading, figure.stop)}'",
            f"hedged: {figure.bound}",
        ]
        signs += ["the size of a test"] if figure.bound is None and is_test_size(figure.value) else []
        signs += ["has a spread"] if "±" in self._lower[figure.end : figure.stop] else []
        signs += ["told with its unit elsewhere"] if (figure.value, figure.value_max) in self._told else []
        speed = previous if previous and previous.figure.unit == "tok/s" else None
        signs += self._beside_speeds(telling)
        signs += self._beside_words(figure)
        signs += self._topic(telling, speed)
        signs += self._in_a_list(telling, speed)
        signs += self._in_a_series(telling, speed) if speed else ()
        signs += self._standing(telling)
        return list(dict.fromkeys(signs))

    def is_set_against(self, figure: Figure, following: Figure) -> bool:
        """The 20.2 of "20.2 vs 14.0", once the 14.0 is known to be a speed."""
        is_near = following.start - figure.stop <= NAME_REACH and _factor(figure.value, following.value) <= ALIKE
        return is_near and patterns.JOINS_TWO_SPEEDS.fullmatch(self._lower, figure.stop, following.start) is not None

    def _beside_speeds(self, telling: Telling) -> Iterator[str]:
        figure = telling.figure
        if not self._with_unit:
            yield "no speed with a unit in the post"
            return
        tie, nearest = self._nearest(telling)
        yield f"a speed {'before' if nearest.start < figure.start else 'after'} it: {tie.label}"
        word = word_after(self._reading, figure.stop)
        is_alike = tie.rank <= IN_SENTENCE and _factor(figure.value, nearest.value) <= ALIKE
        if is_alike and nearest.start > figure.start:
            yield "like a speed later in its sentence"
        if is_alike and word in PREPOSITIONS and word == word_after(self._reading, nearest.stop):
            yield "worded as the speed beside it is"
        yield f"times that speed: {bucket(_factor(figure.value, nearest.value), 1, 1.5, 3, 10)}"

    def _nearest(self, telling: Telling) -> tuple[Relation, Figure]:
        index = bisect_left(self._with_unit, telling.start, key=START)
        neighbours = self._with_unit[max(index - 1, 0) : index + 1]
        ties = [(relation_of(telling.place, self._reading.place(other.start)), other) for other in neighbours]
        return min(ties, key=lambda each: each[0].rank)

    def _standing(self, telling: Telling) -> Iterator[str]:
        """Where no noun before or after it says what else it is, a like speed in its line speaks for it."""
        figure, lower = telling.figure, self._lower
        if not self._with_unit:
            return
        tie, nearest = self._nearest(telling)
        factor, distance = _factor(figure.value, nearest.value), abs(nearest.start - figure.start)
        if tie.rank > IN_LINE or factor > ALIKE or distance > TOPIC_REACH:
            return
        topics = self._reading.mentions.within("quantity", figure.start - NAME_REACH, figure.start)
        is_free = after(patterns.STANDS_FREE, lower, figure.stop) and before(patterns.IS_LED_TO, lower, figure.start)
        if is_free and not (topics and topics[-1].value == "other"):
            where = "sentence" if tie.rank <= IN_SENTENCE else "line"
            yield f"stands as a speed does, {'very ' * (factor <= VERY_ALIKE)}like one in its {where}"

    def _beside_words(self, figure: Figure) -> Iterator[str]:
        reading, mentions, lower = self._reading, self._reading.mentions, self._lower
        leads_to_a_setup = word_after(reading, figure.stop) in ("on", "with", "for", "using")
        for kind in NAME_KINDS:
            if leads_to_a_setup and mentions.within(kind, figure.stop, figure.stop + 12):
                yield "right before a setup"
            for name in mentions.within(kind, figure.start - NAME_REACH, figure.start)[-1:]:
                if patterns.SAID_OF_A_NAME.fullmatch(lower, min(name.end, figure.start), figure.start):
                    yield "said of the name before it"
                if patterns.AFTER_ITS_NAME.fullmatch(lower, min(name.end, figure.start), figure.start):
                    yield "the value of the name before it"
        for kind in ("metric", "stance", "statistic"):
            for cue in mentions.within(kind, figure.start - NAME_REACH, figure.start)[-1:]:
                if gap_between(reading, cue.end, figure.start):
                    yield f"right after a cue of {cue.value if kind == 'stance' else kind}"
        for cue in mentions.within("metric", figure.stop, figure.stop + 12)[:1]:
            yield from ["right before a cue of metric"] if gap_between(reading, figure.stop, cue.start) else []
        yield from (name for name, frame in patterns.UNITLESS_BEFORE.items() if before(frame, lower, figure.start))
        yield from (name for name, frame in patterns.UNITLESS_AFTER.items() if after(frame, lower, figure.stop))
        if (figure.value, figure.value_max) in self._told and after(patterns.CHANGES_TO, lower, figure.stop):
            yield "a speed told elsewhere, from which a change starts"
        is_setup = word_before(reading, figure.start) in ("on", "with", "using") and figure.bound is None
        if is_setup or (figure.precision == 1 and before(patterns.ASSIGNED, lower, figure.start)):
            yield "is itself a setup"

    def _topic(self, telling: Telling, speed: Telling | None) -> Iterator[str]:
        """What its sentence last spoke of."""
        figure = telling.figure
        start = max(self._reading.layout.sentence_span(telling.place.sentence)[0], figure.start - TOPIC_REACH)
        since = max(start, speed.figure.stop if speed else 0)
        is_continued = speed and speed.figure.rule == "bare number"
        for cue in self._reading.mentions.within("quantity", start if is_continued else since, figure.start)[-1:]:
            yield f"the last quantity named: {cue.value}"
            if cue.value == "other" and patterns.FROM_ITS_QUANTITY.fullmatch(self._lower, cue.end, figure.start):
                yield "the value of another quantity"
        other = patterns.AFTER_ANOTHER_UNIT.match(self._lower, min(since, figure.start), figure.start)
        if other and _factor(figure.value, read_number(other["number"]) or 0.001) <= ALIKE:
            yield "like the number with another unit before it"

    def _in_a_list(self, telling: Telling, speed: Telling | None) -> Iterator[str]:
        figure, line, lower = telling.figure, telling.place.line, self._lower
        label = self._label_with_unit(line)
        if label:
            yield "under a label with the unit"
        if not (before(patterns.AS_A_VALUE, lower, figure.start) and after(patterns.ENDS_ITS_LINE, lower, figure.stop)):
            return
        start = max(line.start, figure.start - TOPIC_REACH)
        is_named = any(self._reading.mentions.within(kind, start, figure.start) for kind in NAME_KINDS)
        if label and self._reading.figures_before(label.start) == self._reading.figures_before(label.end):
            yield "ends its line, under a label that gives only the unit"
        elif is_named and speed and speed.place.line.index == line.index - 1:
            yield "ends a name's line, under a line with a speed"
        elif (
            speed
            and speed.place.line.index == line.index - 1
            and _factor(figure.value, speed.figure.value) <= VERY_ALIKE
        ):
            yield "ends its line, under a line with a like speed"

    def _label_with_unit(self, line: Line) -> Line | None:
        """Past the short lines of the list itself, which look like labels too."""
        lines = self._reading.layout.lines
        for _ in range(LONGEST_LIST):
            if line.label < 0:
                return None
            label = lines[line.label]
            if not (label.index and before(patterns.ENDS_IN_A_VALUE, self._lower, label.end)):
                end = min(label.end, label.start + TOPIC_REACH)
                return label if RATE_UNIT_ANYWHERE.search(self._lower, label.start, end) else None
            line = lines[label.index - 1]
        return None

    def _ends_a_change(self, figure: Figure, speed: Figure) -> bool:
        lower = self._lower
        if figure.start - speed.stop > TOPIC_REACH or not before(patterns.CHANGE_BEGINS, lower, speed.start):
            return False
        is_free = figure.start - speed.stop <= len(" down to about ") or after(patterns.STANDS_FREE, lower, figure.stop)
        topics = self._reading.mentions.within("quantity", speed.stop, figure.start)
        is_of_speed = all(topic.value == "speed" for topic in topics)
        return bool(is_free and is_of_speed and before(patterns.CHANGE_ENDS, lower, figure.start))

    def _in_a_series(self, telling: Telling, speed: Telling) -> Iterator[str]:
        figure, other = telling.figure, speed.figure
        if speed.place.sentence != telling.place.sentence:
            return
        if self._ends_a_change(figure, other):
            yield "ends a change that began at a speed"
        if _factor(figure.value, other.value) > ALIKE:
            return
        if other.rule == "bare number":
            yield "like the speed with no unit before it"
        is_near = figure.start - other.stop <= NAME_REACH
        if is_near and patterns.JOINS_TWO_SPEEDS.fullmatch(self._lower, other.stop, figure.start):
            yield "set against the speed before it"
        if after(patterns.AT_A_DEPTH, self._lower, figure.stop):
            yield "at a depth, after a speed"


def digits_of(figure: Figure) -> str:
    if figure.precision < 0.5:
        return "two decimals or more" if figure.precision < 0.05 else "one decimal"
    return "round" if figure.value % 5 == 0 else "whole"


def _factor(one: float, other: float) -> float:
    return max(one / other, other / one)
