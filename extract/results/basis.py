"""Judges each figure: whether it is a speed at all, and whether it is a result, a guess or hearsay."""

from collections.abc import Iterator, Sequence

from benchsift.extract.figures.prose.amounts import before
from benchsift.extract.layout.lines import Line
from benchsift.extract.layout.tables import Table
from benchsift.extract.linking.features.words import bucket, is_question, word_after, word_before
from benchsift.extract.linking.ranking import yes_or_no
from benchsift.extract.linking.telling import BASIS, CITED, Telling
from benchsift.extract.linking.weights import Weights
from benchsift.extract.reading import Reading
from benchsift.extract.results import patterns
from benchsift.extract.results.unitless import digits_of, is_kept, judge_bare_numbers
from benchsift.extract.results.verbs import verb_before

REACH = 200
LONGEST_LIST = 20
QUOTED_LENGTH = 40
MOST_COMPARED = 200
POST_WIDE = ("calculation", "result", "bandwidth", "you", "modal", "other_media")
# What a heading says of all that stands under it.
TOPICS = frozenset({"expectation", "wish", "guess", "calculation", "other_media"})


def judge_figures(reading: Reading, ancestors: Sequence[Reading], weights: Weights) -> list[Telling]:
    """A telling for each of the post's own figures, with the decisions on what kind of number it is."""
    describe = BasisFeatures(reading, ancestors)
    tellings = [Telling(figure, reading.place(figure.start)) for figure in reading.figures]
    tellings = [telling for telling in tellings if not describe.is_quoted_from_above(telling)]
    judge_bare_numbers(tellings, reading, weights)
    previous = None
    for telling in filter(is_kept, tellings):
        stance = describe.stance(telling, previous)
        for decision in (BASIS, CITED):
            telling.choices[decision] = yes_or_no(stance, weights.of((decision,)))
        previous = telling
    return tellings


class BasisFeatures:
    def __init__(self, reading: Reading, ancestors: Sequence[Reading]) -> None:
        self._reading, self._ancestors = reading, ancestors
        self._told_above = {
            (figure.value, figure.value_max): "own" if reading.has_writer_of(ancestor) else "another's"
            for ancestor in reversed(ancestors)
            for figure in ancestor.figures[:MOST_COMPARED]
            if figure.rule != "bare number"
        }
        stances = [cue.value for cue in reading.mentions.of("stance")]
        self._post_signs = [f"post with cues of {kind}: {bucket(stances.count(kind), 0, 1, 3)}" for kind in POST_WIDE]
        self._post_signs.append("in a reply" if reading.post.parent_id else "in a first post")
        if (lines := reading.layout.lines) and lines[0].kind == "title":
            self._post_signs += self._topics(lines[0], "the title")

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
        heading = place.line.section.heading
        topics = self._topics(reading.layout.lines[heading], "the heading above") if heading >= 0 else []
        if place.cell:
            topics += self._above_table(place.cell.row.table)
            labels = [cell for cell in (place.cell.header, place.cell.row.cells[0]) if cell]
            cues = (cue for cell in labels for cue in reading.mentions.within("stance", cell.start, cell.end))
            is_other_media = any(cue.value == "other_media" for cue in cues)
            return [*signs[:3], *topics, *["other_media in the table's labels"] * is_other_media]
        signs += topics
        signs += self._cues(telling)
        signs += self._wording(telling)
        signs += self._lead_in(telling)
        signs.append(f"digits: {digits_of(figure)}")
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

    def _topics(self, line: Line, where: str) -> list[str]:
        cues = self._reading.mentions.within("stance", line.start, min(line.end, line.start + REACH))
        return list(dict.fromkeys(f"{cue.value} in {where}" for cue in cues if cue.value in TOPICS))

    def _above_table(self, table: Table) -> list[str]:
        first = table.rows[0].line.index
        above = self._reading.layout.lines[first - 1]
        is_guessed = first and before(patterns.LEADS_TO_GUESSES, self._reading.passage.lower, above.end)
        return ["a table of guesses"] if is_guessed else []

    def _wording(self, telling: Telling) -> Iterator[str]:
        figure, passage = telling.figure, self._reading.passage
        start, end = self._sentence(telling)
        if verb := verb_before(passage, self._last_turn(telling), figure.start):
            yield f"verb: {verb.mood}"
            yield f"verb: {verb.mood}, of {verb.subject}"
            yield from ["verb: under a condition"] if verb.is_conditional else ()
        else:
            yield "verb: none"
        found = patterns.BEFORE.matching(passage.lower, start, figure.start)
        found += patterns.AFTER.matching(passage.lower, figure.stop, end)
        found += ["goes on with a question"] if self._goes_on_with_a_question(telling) else []
        features = dict.fromkeys(patterns.FEATURES.get(name, name) for name in found)
        # In "more than my current 20 t/s would be great", the wish is for more.
        yield from (name for name in features if name != patterns.WISHED or patterns.OWN not in features)

    def _lead_in(self, telling: Telling) -> list[str]:
        """The words that introduce a list hold for all its items."""
        line, reading = telling.place.line, self._reading
        label = self._introduction(line)
        if not label:
            return []
        cues = reading.mentions.within("stance", max(label.start, label.end - REACH // 2), label.end)
        signs = list(dict.fromkeys(f"{cue.value} in the label above" for cue in cues))
        is_guessed = before(patterns.LEADS_TO_GUESSES, reading.passage.lower, label.end)
        has_turned = patterns.TURN.search(reading.passage.lower, self._sentence(telling)[0], telling.start)
        return [] if has_turned else [*signs, "a list of guesses"] if is_guessed else signs

    def _introduction(self, line: Line) -> Line | None:
        """A title or a long sentence introduces a list too, if it ends in a colon."""
        lines = self._reading.layout.lines
        if line.kind in ("item", "pair"):
            above = (lines[index] for index in range(line.index - 1, max(line.index - LONGEST_LIST, -1), -1))
            first = next((each for each in above if each.kind not in ("item", "pair")), None)
            if first and self._reading.passage.text[first.end - 1] == ":":
                return first
        return None if line.label in (-1, line.index) or line.kind == "prose" else lines[line.label]

    def _circumstances(self, telling: Telling) -> Iterator[tuple[str, bool]]:
        figure, place, reading = telling.figure, telling.place, self._reading
        start, end = self._sentence(telling)
        yield "in a question", is_question(reading, place.sentence)
        is_specific = any(
            reading.mentions.within(kind, start, end) for kind in ("metric", "tokens", "depth", "context")
        )
        yield "a measure or a count in the sentence", is_specific
        yield "in a quotation", place.line.quoted
        # What is quoted may be a reply beside this one, which is not among its ancestors.
        if place.line.quoted and reading.post.parent_id:
            voices = {cue.value for cue in reading.mentions.within("stance", *self._sentence(telling))}
            yield "quoted in a reply", place.line.kind not in ("table", "log", "pair") and not place.line.code
            yield "quoted in a reply, in the first person", not voices.isdisjoint(("me", "result"))
        yield "a range", figure.value_max is not None
        yield f"hedged: {figure.bound}", figure.bound is not None
        yield "opens the sentence", figure.start - start <= 2
        yield "opens the post", figure.start <= 2

    def _goes_on_with_a_question(self, telling: Telling) -> bool:
        """As in "What should I buy? With like 50 t/s."."""
        reading, sentence = self._reading, telling.place.sentence
        if not sentence or not is_question(reading, sentence - 1):
            return False
        return bool(patterns.AFTERTHOUGHT.fullmatch(reading.passage.lower, self._sentence(telling)[0], telling.start))

    def _sentence(self, telling: Telling) -> tuple[int, int]:
        start, end = self._reading.layout.sentence_span(telling.place.sentence)
        return max(start, telling.start - REACH), min(end, telling.figure.stop + REACH)

    def _last_turn(self, telling: Telling) -> int:
        """What its sentence says before a "but" is of something else."""
        start, _ = self._sentence(telling)
        turn = patterns.TURN.search(self._reading.passage.lower, start, telling.start)
        return turn.end() if turn else start

    def _cues(self, telling: Telling) -> list[str]:
        reading, place = self._reading, telling.place
        start, end = self._sentence(telling)
        clause_start, clause_end = reading.layout.clause_span(place.clause)
        signs = []
        earlier = reading.mentions.within("stance", self._last_turn(telling), telling.start)
        for cue in earlier:
            signs.append(f"{cue.value} earlier in the {'clause' if cue.start >= clause_start else 'sentence'}")
        if earlier:
            signs.append(f"the last cue is {earlier[-1].value}")
            signs.append(f"the last cue is '{reading.passage.lower[earlier[-1].start : earlier[-1].end]}'")
        for cue in reading.mentions.within("stance", telling.figure.stop, end):
            signs.append(f"{cue.value} later in the {'clause' if cue.start < clause_end else 'sentence'}")
        signs += [
            f"{cue.value} shortly before the sentence"
            for cue in reading.mentions.within("stance", start - REACH // 2, start)
        ]
        return list(dict.fromkeys(signs))
