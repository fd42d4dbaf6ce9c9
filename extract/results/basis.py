"""Features that tell a result from a guess or hearsay, and a bare number that is a speed from one that is not."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import regex

from benchsift.extract.figure import Figure
from benchsift.extract.linking.features.words import bucket, gap_between, is_question, word_after, word_before
from benchsift.extract.linking.fields import BARE_NUMBER, BASIS, CITED
from benchsift.extract.linking.ranking import Weights, yes_or_no
from benchsift.extract.linking.relations import relation_of
from benchsift.extract.linking.telling import Telling
from benchsift.extract.mentions.index import START
from benchsift.extract.reading import Reading
from benchsift.normalize.quantities.patterns import RATE_UNIT_ANYWHERE

REACH = 200
NAME_REACH = 40
SAID_OF_A_NAME = regex.compile(
    r" (?:only |still )?(?:does|gets|gives(?: me)?|hits|manages|runs at|is at) (?:about |~)?"
)
QUOTED_LENGTH = 40
MOST_COMPARED = 200
POST_WIDE = ("calculation", "result", "bandwidth", "you", "modal")


def judge_figures(reading: Reading, ancestors: Sequence[Reading], weights: Weights) -> list[Telling]:
    """A telling for each of the post's own figures, with the decisions on what kind of number it is."""
    describe = BasisFeatures(reading, ancestors)
    tellings: list[Telling] = []
    previous = None
    for figure in reading.figures:
        telling = Telling(figure, reading.place(figure.start))
        if describe.is_quoted_from_above(telling):
            continue
        tellings.append(telling)
        if figure.rule == "bare number":
            telling.choices[BARE_NUMBER] = yes_or_no(describe.bare_number(telling), weights.of((BARE_NUMBER,)))
            if not telling.value(BARE_NUMBER):
                continue
        stance = describe.stance(telling, previous)
        for decision in (BASIS, CITED):
            telling.choices[decision] = yes_or_no(stance, weights.of((decision,)))
        previous = telling
    return tellings


def is_kept(telling: Telling) -> bool:
    """False for a bare number that is no speed."""
    return BASIS in telling.choices


class BasisFeatures:
    def __init__(self, reading: Reading, ancestors: Sequence[Reading]) -> None:
        self._reading, self._ancestors = reading, ancestors
        self._with_unit = [f for f in reading.figures if f.unit == "tok/s" and f.rule != "bare number"]
        self._told_above = {
            (figure.value, figure.value_max): "own" if reading.has_writer_of(ancestor) else "another's"
            for ancestor in reversed(ancestors)
            for figure in ancestor.figures[:MOST_COMPARED]
            if figure.rule != "bare number"
        }
        stances = [cue.value for cue in reading.mentions.of("stance")]
        self._post_signs = [f"post with cues of {kind}: {bucket(stances.count(kind), 0, 1, 3)}" for kind in POST_WIDE]
        self._post_signs.append("in a reply" if reading.post.parent_id else "in a first post")

    def is_quoted_from_above(self, telling: Telling) -> bool:
        line, figure = telling.place.line, telling.figure
        if not line.quoted:
            return False
        words = self._reading.passage.lower[
            max(line.start, figure.start - QUOTED_LENGTH // 2) : min(line.end, figure.stop + QUOTED_LENGTH // 2)
        ]
        return any(words in ancestor.passage.lower for ancestor in self._ancestors)

    def stance(self, telling: Telling, previous: Telling | None) -> list[str]:
        figure, place, reading = telling.figure, telling.place, self._reading
        form = "log" if "log" in figure.traits else figure.rule
        signs = ["any number", f"form: {form}", f"in a {place.line.kind} line", *self._post_signs]
        if form == "log":
            return signs
        if figure.column and figure.column.is_estimate:
            return [*signs[:3], "in a table's column or row of estimates"]
        if place.cell:
            labels = [cell for cell in (place.cell.header, place.cell.row.cells[0]) if cell]
            cues = (cue for cell in labels for cue in reading.mentions.within("stance", cell.start, cell.end))
            return [*signs[:3], *dict.fromkeys(f"{cue.value} in the table's labels" for cue in cues)]
        signs += self._cues(telling)
        signs += self._lead_in(telling)
        signs.append(f"digits: {_digits(figure)}")
        signs += [f"after '{word_before(reading, figure.start)}'", f"before '{word_after(reading, figure.stop)}'"]
        signs += [sign for sign, holds in self._circumstances(telling) if holds]
        if whose := self._told_above.get((figure.value, figure.value_max)):
            signs.append(f"repeats a number of {whose} post above")
        start, end = self._sentence(telling)
        named = sum(
            bool(reading.mentions.within(kind, start, end)) for kind in ("model", "hardware", "quant", "engine")
        )
        signs.append(f"kinds of name in the sentence: {named}")
        if previous:
            span = "line" if previous.place.line is place.line else "post"
            span = "sentence" if previous.place.sentence == place.sentence else span
            signs.append(f"follows a {'result' if previous.value('basis') else 'guess'} in the {span}")
        return signs

    def _lead_in(self, telling: Telling) -> list[str]:
        """The words that introduce a list hold for all its items."""
        line, reading = telling.place.line, self._reading
        if line.label in (-1, line.index) or line.kind == "prose":
            return []
        label = reading.layout.lines[line.label]
        cues = reading.mentions.within("stance", label.start, label.end)
        return list(dict.fromkeys(f"{cue.value} in the label above" for cue in cues))

    def _circumstances(self, telling: Telling) -> Iterator[tuple[str, bool]]:
        figure, place, reading = telling.figure, telling.place, self._reading
        start, _ = self._sentence(telling)
        yield "in a question", is_question(reading, place.sentence)
        yield "in a quotation", place.line.quoted
        text = reading.passage.text
        yield (
            "struck out",
            text.count("~~", start, figure.start) % 2 == 1 and "~~" in text[figure.end : figure.stop + 20],
        )
        yield "a range", figure.value_max is not None
        yield f"hedged: {figure.bound}", figure.bound is not None
        yield "opens the sentence", figure.start - start <= 2
        yield "opens the post", figure.start <= 2
        yield (
            "after a sum",
            any(sign in reading.passage.text[max(start, figure.start - 30) : figure.start] for sign in "=*÷"),
        )

    def _sentence(self, telling: Telling) -> tuple[int, int]:
        start, end = self._reading.layout.sentence_span(telling.place.sentence)
        return max(start, telling.start - REACH), min(end, telling.figure.stop + REACH)

    def _cues(self, telling: Telling) -> list[str]:
        reading, place = self._reading, telling.place
        start, end = self._sentence(telling)
        clause_start, clause_end = reading.layout.clause_span(place.clause)
        signs = []
        before = reading.mentions.within("stance", start, telling.start)
        for cue in before:
            signs.append(f"{cue.value} earlier in the {'clause' if cue.start >= clause_start else 'sentence'}")
        if before:
            signs.append(f"the last cue is {before[-1].value}")
            signs.append(f"the last cue is '{reading.passage.lower[before[-1].start : before[-1].end]}'")
        for cue in reading.mentions.within("stance", telling.figure.stop, end):
            signs.append(f"{cue.value} later in the {'clause' if cue.start < clause_end else 'sentence'}")
        signs += [
            f"{cue.value} shortly before the sentence"
            for cue in reading.mentions.within("stance", start - REACH // 2, start)
        ]
        return list(dict.fromkeys(signs))

    def bare_number(self, telling: Telling) -> list[str]:
        figure, reading = telling.figure, self._reading
        signs = [
            "any number",
            f"digits: {_digits(figure)}",
            f"size: {bucket(figure.value, 1, 4, 200, 1900)}",
            f"in a {telling.place.line.kind} line",
            f"after '{word_before(reading, figure.start)}'",
            f"before '{word_after(reading, figure.stop)}'",
            f"hedged: {figure.bound}",
        ]
        signs += self._beside_speeds(telling)
        label = reading.layout.lines[telling.place.line.label]
        if telling.place.line.label >= 0 and RATE_UNIT_ANYWHERE.search(reading.passage.lower, label.start, label.end):
            signs.append("under a label with the unit")
        if any(
            (figure.value, figure.value_max) == (other.value, other.value_max)
            for other in self._with_unit[:MOST_COMPARED]
        ):
            signs.append("told with its unit elsewhere")
        for kind in ("model", "hardware", "quant", "engine"):
            if reading.mentions.within(kind, figure.stop, figure.stop + 12) and word_after(reading, figure.stop) in (
                "on",
                "with",
                "for",
                "using",
            ):
                signs.append("right before a setup")
            names = reading.mentions.within(kind, figure.start - NAME_REACH, figure.start)
            if names and SAID_OF_A_NAME.fullmatch(
                reading.passage.lower, min(names[-1].end, figure.start), figure.start
            ):
                signs.append("said of the name before it")
        for kind in ("metric", "stance"):
            for cue in reading.mentions.within(kind, figure.start - 40, figure.start)[-1:]:
                if gap_between(reading, cue.end, figure.start):
                    signs.append(f"right after a cue of {cue.value if kind == 'stance' else kind}")
        for cue in reading.mentions.within("metric", figure.stop, figure.stop + 12)[:1]:
            signs += ["right before a cue of metric"] if gap_between(reading, figure.stop, cue.start) else []
        return signs

    def _beside_speeds(self, telling: Telling) -> Iterator[str]:
        figure = telling.figure
        index = bisect_left(self._with_unit, figure.start, key=START)
        neighbours = self._with_unit[max(index - 1, 0) : index + 1]
        if not neighbours:
            yield "no speed with a unit in the post"
            return
        ties = [(relation_of(telling.place, self._reading.place(other.start)), other) for other in neighbours]
        tie, nearest = min(ties, key=lambda each: each[0].rank)
        ratio = max(figure.value, nearest.value) / min(figure.value, nearest.value)
        yield f"a speed {'before' if nearest.start < figure.start else 'after'} it: {tie.label}"
        yield f"times that speed: {bucket(ratio, 1, 1.5, 3, 10)}"


def _digits(figure: Figure) -> str:
    if figure.precision < 1:
        return "two decimals or more" if figure.precision < 0.1 else "one decimal"
    return "round" if figure.value % 5 == 0 else "whole"
