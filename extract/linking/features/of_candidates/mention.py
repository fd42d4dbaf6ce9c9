"""The features of a candidate that hold whichever number asks: its form, its role and its surroundings."""

from collections.abc import Iterator

import regex

from benchsift.extract.layout.page import Place
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_candidates.roles import Role, role_of
from benchsift.extract.linking.features.words import LONGEST_SENTENCE, Steps, word_before
from benchsift.extract.reading import Reading

LIST_JOINT = regex.compile(r"(?: [\w.]+)?,? ?(?:/|,|or|and|&|vs\.?|versus) ?(?:an? |the )?")
LONGEST_JOINT = 40
SETUP_KINDS = ("model", "hardware", "quant", "engine")
KINDS_OF_NAME = Steps("its sentence has over {} kinds of name", 1, 2)
HELPERS = ("draft", "ancestry")
KEY = regex.compile(r"[-*•| ]{0,4}[^:|=]{2,30}[:|=]")
COMMENT = regex.compile(r"(?:#|rem |//|;|::) ?(?:set |export )?(?:--?\w|[\w-]+ ?=)")
SETUP_LINES, LONGEST_LABEL = 12, 60
CUE_REACH = 60
TELLING_STANCES = frozenset({"condition", "denial", "guess", "hearsay", "modal", "outcome", "result", "wish"})
PASTED = ("table", "log", "command")


class MentionFeatures:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._by_sentence: dict[int, list[str]] = {}
        self._of_setups: set[int] = set()

    def describe(self, candidates: list[Candidate]) -> None:
        """The role of the first name of a list holds for the rest: "faster than A or B"."""
        previous: Candidate | None = None
        role, is_listed = Role(), False
        for found in candidates:
            if found.is_unread:
                continue
            was_listed, is_listed = is_listed, previous is not None and self._is_listed(previous, found)
            if previous and is_listed:
                previous.features += () if was_listed else ("in a list of names",)
                found.features.append("in a list of names")
                previous.is_listed = found.is_listed = True
            else:
                role = role_of(found)
            self._describe(found, role)
            previous = found

    def describe_windows(self, candidates: list[Candidate]) -> None:
        for found in candidates:
            is_window = found.mention.kind == "context" or "context key" in found.mention.traits
            if is_window and any(self._declarations(found, "context")):
                found.features.append("a window that the setup states")

    def describe_names(self, candidates: list[Candidate], field: str) -> None:
        """The features that pay for names, but not for settings."""
        for found in candidates:
            declared = list(self._declarations(found, field))
            found.is_declared = bool(declared)
            found.features += declared
            if found.place.line.kind not in PASTED and (opener := word_before(self._reading, found.start)):
                found.features.append(f"a name after '{opener}'")

    def _declarations(self, found: Candidate, field: str) -> Iterator[str]:
        reading, line = self._reading, found.place.line
        key = KEY.match(reading.passage.lower, line.start, found.start) if line.kind != "title" else None
        if key and any(cue.value == field for cue in reading.mentions.within("field_key", *key.span())):
            yield "after a key for its field"
        labels = (reading.layout.lines[index] for index in (line.label, line.section.heading) if index > 0)
        if any(
            line.index - label.index < SETUP_LINES
            and label.end - label.start < LONGEST_LABEL
            and reading.mentions.within("setup_label", label.start, label.end)
            for label in labels
        ):
            yield "under a label for the setup"

    def _is_listed(self, previous: Candidate, found: Candidate) -> bool:
        lower = self._reading.passage.lower
        return 0 < found.start - previous.end < LONGEST_JOINT and bool(
            LIST_JOINT.fullmatch(lower, previous.end, found.start)
        )

    def _describe(self, found: Candidate, role: Role) -> None:
        place, mention, features = found.place, found.mention, found.features
        found.is_spoken_of = role.is_spoken_of or (place.line.quoted and place.line.kind == "prose")
        found.is_item = found.is_item and "draft" not in mention.traits
        found.is_owned, found.is_compared, found.is_sold = role.is_owned, role.is_compared, role.is_sold
        if place.sentence not in self._by_sentence:
            self._by_sentence[place.sentence] = list(self._of_sentence(place))
            if place.line.kind == "prose" and self._opens_with_use(place):
                self._of_setups.add(place.sentence)
        found.is_of_the_setup = place.sentence in self._of_setups
        features += self._by_sentence[place.sentence]
        features += role.features
        if place.line.kind not in PASTED:
            features += self._reach(found)
        features += [f"form: {trait}" for trait in sorted(mention.traits)]
        if not mention.known:
            features.append("in no gazetteer")

    def _reach(self, found: Candidate) -> Iterator[str]:
        reading = self._reading
        start, end = reading.layout.sentence_span(found.place.sentence)
        before = reading.mentions.within("reach", max(start, found.start - CUE_REACH), found.start)
        after = reading.mentions.within("reach", found.end, min(end, found.end + CUE_REACH))
        if before and before[-1].value == "exception":
            yield "an exception"
        elif any(cue.value == "all" for cue in (*before, *after)):
            found.is_for_all = True
            yield "said of all runs"

    def _of_sentence(self, place: Place) -> Iterator[str]:
        line, within = place.line, self._reading.mentions.within
        yield f"in a {'card header' if line.card_header else line.kind} line"
        if line.quoted:
            yield "in a quotation"
        if line.code and COMMENT.match(self._reading.passage.lower, line.start, line.end):
            yield "commented out"
        if place.cell and (header := place.cell.header):
            roles = {cue.value for cue in within("role", header.start, header.end)}
            yield from ("under a header for a draft or a base",) if not roles.isdisjoint(HELPERS) else ()
        if line.kind not in PASTED:
            start, end = self._reading.layout.sentence_span(place.sentence)
            end = min(end, start + LONGEST_SENTENCE)
            yield from KINDS_OF_NAME(sum(bool(within(kind, start, end)) for kind in SETUP_KINDS))
            stances = TELLING_STANCES.intersection(cue.value for cue in within("stance", start, end))
            yield from (f"in a sentence with a cue of {stance}" for stance in sorted(stances))
            if self._opens_with_use(place):
                yield "in a sentence that opens with a word for used"

    def _opens_with_use(self, place: Place) -> bool:
        """As "Setup is" and "Running" do."""
        start, _ = self._reading.layout.sentence_span(place.sentence)
        return any(cue.value == "used" for cue in self._reading.mentions.within("role", start, start + 2))
