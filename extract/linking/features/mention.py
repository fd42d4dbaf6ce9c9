"""The features of a candidate that hold whichever number asks: its form, its role and its surroundings."""

from collections.abc import Iterator
from functools import cached_property

import regex

from benchsift.extract.layout.lines import Section
from benchsift.extract.layout.page import Place
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.roles import Role, role_of
from benchsift.extract.linking.features.words import LONGEST_SENTENCE, Steps, mood_of, word_after, word_before
from benchsift.extract.reading import Reading

LIST_JOINT = regex.compile(r"(?: [\w.]+)?,? ?(?:/|,|or|and|&|vs\.?|versus) ?(?:an? |the )?")
LONGEST_JOINT = 40
SETUP_KINDS = ("model", "hardware", "quant", "engine")
KINDS_OF_NAME = Steps("its sentence has over {} kinds of name", 1, 2)
PERSONAL_MOODS = ("I", "a result")
PASTED = ("table", "log", "command")


class MentionFeatures:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._by_sentence: dict[int, tuple[list[str], list[str]]] = {}

    def describe(self, candidates: list[Candidate]) -> None:
        """The role of the first name of a list holds for the rest: "faster than A or B"."""
        previous, role, is_listed = None, Role(), False
        for found in candidates:
            if found.is_unread:
                continue
            was_listed, is_listed = is_listed, previous is not None and self._is_listed(previous, found)
            if previous and is_listed:
                previous.features += () if was_listed else ("in a list of names",)
                found.features.append("in a list of names")
            else:
                role = role_of(found)
            self._describe(found, role)
            previous = found

    def _is_listed(self, previous: Candidate, found: Candidate) -> bool:
        lower = self._reading.passage.lower
        return 0 < found.start - previous.end < LONGEST_JOINT and bool(
            LIST_JOINT.fullmatch(lower, previous.end, found.start)
        )

    def _describe(self, found: Candidate, role: Role) -> None:
        place, mention, features = found.place, found.mention, found.features
        found.is_spoken_of = role.is_spoken_of or (place.line.quoted and place.line.kind == "prose")
        found.is_owned = role.is_owned
        if place.sentence not in self._by_sentence:
            self._by_sentence[place.sentence] = self._of_sentence(place)
        shared, personal = self._by_sentence[place.sentence]
        features += shared
        found.personal_features += personal
        (found.personal_features if role.is_owned else features).extend(role.features)
        features += [f"form: {trait}" for trait in sorted(mention.traits)]
        if not mention.known:
            features.append("in no gazetteer")
        if place.line.kind not in PASTED:
            if word := word_before(self._reading, found.start):
                features.append(f"after '{word}'")
            if word := word_after(self._reading, found.end):
                features.append(f"before '{word}'")

    def _of_sentence(self, place: Place) -> tuple[list[str], list[str]]:
        reading, line = self._reading, place.line
        within = reading.mentions.within
        features = [f"in a {'card header' if line.card_header else line.kind} line", *self._surroundings(place)]
        personal: list[str] = []
        if line.quoted:
            features.append("in a quotation")
        if line.kind not in PASTED:
            start, end = reading.layout.sentence_span(place.sentence)
            end = min(end, start + LONGEST_SENTENCE)
            features += KINDS_OF_NAME(sum(bool(within(kind, start, end)) for kind in SETUP_KINDS))
            if any(cue.value == "used" for cue in within("role", start, start + 2)):
                features.append("in a sentence that opens with a word for used")
            for mood in mood_of(reading, place.sentence):
                (personal if mood in PERSONAL_MOODS else features).append(f"in a sentence with {mood}")
        return features, personal

    def _surroundings(self, place: Place) -> Iterator[str]:
        """A part of the post that has no speeds of its own tends to speak for all of them."""
        line, within = place.line, self._reading.mentions.within
        sections, paragraphs = self._parts_with_speeds
        if sections and line.kind != "title" and line.paragraph not in paragraphs:
            yield f"in a {'paragraph' if line.section in sections else 'section'} with no speed"
        if line.label >= 0 and line.label != line.index:
            label = self._reading.layout.lines[line.label]
            roles = {cue.value for cue in within("role", label.start, label.end)}
            yield from (f"under a label with a word for {role}" for role in sorted(roles))
        if place.cell and (header := place.cell.header):
            cues = {cue.value for kind in ("heading", "role") for cue in within(kind, header.start, header.end)}
            yield from (f"under a header for {cue}" for cue in sorted(cues))

    @cached_property
    def _parts_with_speeds(self) -> tuple[set[Section], set[int]]:
        reading = self._reading
        lines = [reading.place(figure.start).line for figure in reading.figures if figure.rule != "bare number"]
        return {line.section for line in lines}, {line.paragraph for line in lines}
