"""Whether a name is in use, or only spoken of: planned, compared with, removed, someone else's, or a draft model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import regex

from benchsift.extract.linking.features.words import gap_between, is_question

if TYPE_CHECKING:
    from benchsift.extract.linking.candidates import Candidate

NEAR, REACH = 12, 72
SPOKEN_OF = ("compared", "planned", "removed", "others", "draft", "ancestry")
MERE_PARTS = ("part of a rig", "a named CPU in a post with a", "all the post's")
DRAFT_JOINTS = ("nothing", "as", "for", "as my")
UNREAL = ("modal", "promise", "condition", "wish", "expectation")
LIST_JOINT = regex.compile(r"(?: [\w.]+)?,? ?(?:/|,|or|and|&) ?(?:an? |the )?")


def mark_roles(candidates: list["Candidate"]) -> None:
    """The role of the first name of a list holds for the rest: "faster than A or B"."""
    previous: Candidate | None = None
    shared: list[str] = []
    for found in candidates:
        is_listed = previous is not None and LIST_JOINT.fullmatch(
            found.reading.passage.lower, previous.end, max(found.start, previous.end)
        )
        if is_listed and previous:
            previous.facts += ["in a list of names"] if "in a list of names" not in previous.facts else []
            found.facts.append("in a list of names")
        else:
            shared = list(_roles(found))
        found.facts += shared
        found.spoken_of = any(fact.endswith(SPOKEN_OF) or fact.startswith("in a clause") for fact in shared)
        is_quoted = found.place.line.quoted and found.place.line.kind == "prose"
        found.in_use = not (found.spoken_of or is_quoted or any(fact.startswith(MERE_PARTS) for fact in found.facts))
        previous = found


def _roles(found: "Candidate") -> Iterator[str]:
    reading = found.reading
    start, end = reading.layout.clause_span(found.place.clause)
    # In "close to 5 t/s with Qwen", the word is about the number.
    figures_before = reading.figures_before(found.start)
    floor = max(start, found.start - REACH, reading.figures[figures_before - 1].start if figures_before else 0)
    if roles := reading.mentions.within("role", floor, found.start):
        yield f"{'right after' if found.start - roles[-1].end <= NEAR else 'after'} a word for {roles[-1].value}"
    for role in reading.mentions.within("role", found.end, min(end, found.end + NEAR * 2))[:1]:
        if role.value == "draft" and gap_between(reading, found.end, role.start) in DRAFT_JOINTS:
            yield "right before a word for draft"
    if found.place.line.kind in ("prose", "item", "label", "pair"):
        cues = {
            cue.value
            for cue in reading.mentions.within("stance", max(start, found.start - REACH), min(end, found.end + REACH))
        }
        if not cues.isdisjoint(UNREAL) and "result" not in cues:
            yield "in a clause that is not about what happened"
        elif is_question(reading, found.place.sentence) and cues.isdisjoint(("result", "me")):
            yield "in a clause of a question"
