"""Whether a name is in use, or only spoken of: planned, compared with, removed, someone else's, or a draft model."""

from dataclasses import dataclass, field

import regex

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.words import gap_between, is_question
from benchsift.extract.reading import Reading

NEAR, REACH = 12, 72
TO_ITS_FATE = regex.compile(r"(?: \p{L}{2,12})?[ (,-]*(?:(?:but|which|that|is|was|just|it|i) )*")
SPOKEN_OF = frozenset({"compared", "planned", "removed", "sold", "others", "draft", "ancestry"})
DRAFT_JOINTS = ("nothing", "as", "for", "as my")
UNREAL = frozenset({"modal", "promise", "condition", "wish", "expectation"})
WORDED_LINES = ("prose", "item", "label", "pair", "title")


@dataclass(slots=True)
class Role:
    features: list[str] = field(default_factory=list)
    is_spoken_of: bool = False
    is_compared: bool = False
    is_sold: bool = False
    is_owned: bool = False

    def speak_of(self, feature: str) -> None:
        self.features.append(feature)
        self.is_spoken_of = True


def role_of(found: Candidate) -> Role:
    reading, role = found.reading, Role()
    within = reading.mentions.within
    start, end = reading.layout.clause_span(found.place.clause)
    start = max(start, found.start - REACH)
    # The words before an option are other options.
    if "command" not in found.mention.traits and (cues := within("role", start, found.start)):
        cue = cues[-1]
        # In "I sold my 3090", the "my" is of no account.
        if cue.value == "owned" and len(cues) > 1 and cues[-2].value in SPOKEN_OF and cue.start - cues[-2].end <= 1:
            cue = cues[-2]
        # In "close to 5 t/s with Qwen", the word is about the number.
        if reading.figures_before(cue.start) == reading.figures_before(found.start):
            role.is_spoken_of, role.is_owned = cue.value in SPOKEN_OF, cue.value == "owned"
            role.is_compared, role.is_sold = cue.value == "compared", cue.value == "sold"
            if found.start - cue.end <= NEAR:
                role.features.append(f"right after a word for {cue.value}")
    for cue in within("role", found.end, min(end, found.end + 2 * NEAR))[:1]:
        if cue.value == "draft" and gap_between(reading, found.end, cue.start) in DRAFT_JOINTS:
            role.speak_of("right before a word for draft")
    if found.place.line.kind in (*WORDED_LINES, "command") and did_not_run(reading, found.end):
        role.speak_of("said not to have run")
    if found.place.line.kind in WORDED_LINES:
        stances = {cue.value for cue in within("stance", start, min(end, found.end + REACH))}
        is_right_after = any(
            cue.value in UNREAL for cue in within("stance", max(start, found.start - NEAR), found.start)
        )
        if is_right_after or (not stances.isdisjoint(UNREAL) and "result" not in stances):
            role.speak_of("in a clause that is not about what happened")
        elif is_question(reading, found.place.sentence) and stances.isdisjoint(("result", "me")):
            role.speak_of("in a clause of a question")
    return role


def did_not_run(reading: Reading, end: int) -> bool:
    """Of the name that ends there, as in "a 3060 (not used)" and "Q8 crashes"."""
    cues = reading.mentions.within("fate", end, end + REACH)[:1]
    return any(TO_ITS_FATE.fullmatch(reading.passage.lower, end, cue.start) for cue in cues)
