"""The mentions of a post that could fill a field, with what is true of each whichever number asks."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import regex

from benchsift.extract.layout.page import Place
from benchsift.extract.linking.features.words import mood_of, word_after, word_before
from benchsift.extract.linking.fields import Field
from benchsift.extract.linking.placement import cpu_run_signs, placement_signs
from benchsift.extract.linking.rigs import find_rigs, rig_of
from benchsift.extract.linking.roles import mark_roles
from benchsift.extract.linking.row_labels import counted_parameters, unread_labels
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import START
from benchsift.extract.reading import Reading
from benchsift.normalize.models.parts import ModelName
from benchsift.normalize.values import Device

UNREAD = "a label that names something unread"
# A model's size is rounded, and a file may leave out a vision tower or a draft head.
SIZE_TOLERANCE = 0.12
ROLE_REACH = 24
MOST_CARDS_JOINED = 4
GENERIC = regex.compile(r"(?: (?:dense|moe|param\w*|class|sized?))* (?:models?|llms?)\b")
OWN_VALUE = regex.compile(r"(?: time)? ?[:=]? ?~?[\d.,]+ ?m?s\b(?! ?/| per)")


@dataclass(slots=True, eq=False)
class Candidate:
    """`sources` are the mentions that give its value: several for a rig, or for shorthand that was filled in."""

    value: Any
    reading: Reading
    start: int
    end: int
    place: Place
    sources: list[tuple[Reading, Mention]]
    facts: list[str] = field(default_factory=list)
    spoken_of: bool = False
    # Neither only spoken of, nor a mere part of the machine.
    in_use: bool = True
    gist: Any = field(init=False)

    def __post_init__(self) -> None:
        self.gist = gist_of(self.value)

    def place_seen_from(self, offset: int) -> Place:
        """A rig is where its nearest card is."""
        return self.reading.place(self.end - 1) if offset > self.end and len(self.sources) > 1 else self.place


def gist_of(value: Any) -> Any:
    if isinstance(value, ModelName):
        return value.name.removesuffix(f"-{value.parts.tag}")
    if isinstance(value, tuple) and isinstance(value[0], Device):
        return tuple(sorted((device.name, device.count or 1) for device in value))
    return value


def candidates_of(reading: Reading, target: Field) -> list[Candidate]:
    """In the order of the text."""
    key = ("candidates", target.name)
    if key not in reading.memo:
        found = sorted(_build(reading, target), key=START)
        is_setup = found and target.reach != "near"
        if is_setup:
            mark_roles(found)
        for candidate in found:
            candidate.facts += _facts(candidate, target)
        if is_setup:
            for _, in_card in groupby(found, key=lambda candidate: candidate.place.line.card):
                _mark_standing([candidate for candidate in in_card if candidate.value is not None])
        reading.memo[key] = found
    found_before: list[Candidate] = reading.memo[key]
    return found_before


def has_counted_size(found: Candidate, model: ModelName) -> bool | None:
    """Whether a model has the parameters that the candidate's row counts. None where either is not known."""
    counted = counted_parameters(*found.sources[0])
    return (
        math.isclose(counted, model.total_params_b, rel_tol=SIZE_TOLERANCE)
        if counted and model.total_params_b
        else None
    )


def flag_names(reading: Reading) -> dict[str, list[Mention]]:
    if "flags" not in reading.memo:
        reading.memo["flags"] = {}
        for mention in reading.mentions.of("flag"):
            reading.memo["flags"].setdefault(mention.value[0], []).append(mention)
    by_name: dict[str, list[Mention]] = reading.memo["flags"]
    return by_name


def candidate(reading: Reading, value: Any, mentions: Sequence[Mention], *facts: str) -> Candidate:
    start, end = mentions[0].start, mentions[-1].end
    sources = [(reading, mention) for mention in mentions]
    return Candidate(value, reading, start, end, reading.place(start), sources, list(facts))


def _build(reading: Reading, target: Field) -> Iterator[Candidate]:
    if target.name in ("model", "hardware"):
        yield from (candidate(reading, None, [label], UNREAD) for label in unread_labels(reading, target.name))
    if target.name == "hardware":
        yield from _rigs(reading)
    elif target.name == "host_cpu":
        cpus = (m for m in reading.mentions.of("hardware") if "cpu" in m.traits and m.value.name != "CPU")
        yield from (candidate(reading, cpu.value.name, [cpu]) for cpu in cpus)
    elif target.name == "placement":
        yield from (candidate(reading, value, [mention], *sign) for value, mention, sign in placement_signs(reading))
    elif target.name == "engine":
        yield from _engines(reading)
    elif target.kinds == ("flag",):
        mentions = flag_names(reading).get(target.name.removeprefix("flags."), ())
        yield from (candidate(reading, mention.value[1], [mention]) for mention in mentions)
    else:
        for kind in target.kinds:
            yield from (candidate(reading, mention.value, [mention]) for mention in reading.mentions.of(kind))


def _engines(reading: Reading) -> Iterator[Candidate]:
    """A command that a fork shares with its parent is the fork's only on other evidence, which goes with it."""
    engines = reading.mentions.of("engine")
    proofs = {engine.value: engine for engine in reversed(engines) if "shared" not in engine.traits}
    for engine in engines:
        found = candidate(reading, engine.value, [engine])
        found.sources += [(reading, proofs[engine.value])] if "shared" in engine.traits else []
        yield found


def _rigs(reading: Reading) -> Iterator[Candidate]:
    devices = reading.mentions.of("hardware")
    cards = [mention for mention in devices if "gpu" in mention.traits]
    chips = [mention for mention in devices if "unified" in mention.traits]
    joined: dict[Mention, str] = {}
    for run, joint in (*find_rigs(reading, cards), *(rig for rig in find_rigs(reading, chips) if rig[1] == "plus")):
        joined.update(dict.fromkeys(run, joint))
        yield candidate(reading, rig_of(run), run, "rig", f"rig joined by {joint}")
    distinct = list({card.value.name: card for card in reversed(cards)}.values())[::-1]
    if 2 <= len(distinct) <= MOST_CARDS_JOINED and not all(card in joined for card in distinct):
        distinct.sort(key=START)
        yield candidate(reading, rig_of(distinct), distinct, "all the post's cards together")
    company = "a named GPU" if cards else "an unnamed GPU" if reading.mentions.of("unnamed_gpu") else "no GPU"
    for mention in devices:
        facts = [f"part of a rig joined by {joined[mention]}"] if mention in joined else []
        if "cpu" in mention.traits and "cpu_only" not in mention.traits:
            facts.append(f"{'any' if mention.value.name == 'CPU' else 'a named'} CPU in a post with {company}")
        elif mention.value.count is None:
            facts.append("plural")
        yield candidate(reading, (mention.value,), [mention], *facts)
    # "My 16GB card" stands for no name, unless the thread has one for it.
    yield from (candidate(reading, None, [gpu], "an unnamed GPU") for gpu in reading.mentions.of("unnamed_gpu"))
    for flag in flag_names(reading).get("tensor_parallel", ()):
        if isinstance(count := flag.value[1], int) and count > 1:
            cards_used = Mention("unnamed_gpu", flag.start, flag.end, Device("GPU", count), flag.rule)
            yield candidate(reading, None, [cards_used], "an unnamed GPU", "cards counted by tensor parallelism")
    for sign in cpu_run_signs(reading):
        yield candidate(reading, (Device("CPU"),), [sign], "a setting for the CPU alone")


def _facts(found: Candidate, target: Field) -> Iterator[str]:
    reading, mention = found.sources[0]
    line = found.place.line
    yield from (f"form: {trait}" for trait in sorted(mention.traits) if not trait.startswith("of:"))
    if target.reach == "near":
        yield f"cue: {reading.passage.lower[found.start : found.end]}"
        if OWN_VALUE.match(reading.passage.lower, found.end, found.end + ROLE_REACH):
            yield "the cue has a time of its own"
        return
    if UNREAD in found.facts:
        return
    yield f"in a {'card header' if line.card_header else line.kind} line"
    if line.quoted:
        yield "in a quotation"
    yield from _surroundings(found)
    if not mention.known:
        yield "in no gazetteer"
    if target.name in ("engine", "placement"):
        yield f"is {found.value}"
    if word := word_before(reading, found.start):
        yield f"after '{word}'"
    if word := word_after(reading, found.end):
        yield f"before '{word}'"
    opening, _ = reading.layout.sentence_span(found.place.sentence)
    if any(cue.value == "used" for cue in reading.mentions.within("role", opening, opening + 2)):
        yield "in a sentence that opens with a word for used"
    if target.name == "model" and found.value.hosted:
        yield "a closed model"
    if target.name == "model" and GENERIC.match(reading.passage.lower, found.end, found.end + ROLE_REACH):
        yield "called a model"
    if target.name == "model" and has_counted_size(found, found.value) is False:
        yield "not the size that its row counts"
    if target.name == "quant" and found.value.endswith(("F16", "FP16", "F32", "FP32")):
        yield "a full precision"
    if line.kind in ("prose", "item", "label", "title"):
        yield from (f"in a sentence with {mood}" for mood in mood_of(reading, found.place.sentence))


def _surroundings(found: Candidate) -> Iterator[str]:
    """A part of the post that has no speeds of its own tends to speak for all of them."""
    reading, line, cell = found.reading, found.place.line, found.place.cell
    if "parts with speeds" not in reading.memo:
        lines = [reading.place(figure.start).line for figure in reading.figures if figure.rule != "bare number"]
        reading.memo["parts with speeds"] = {each.section for each in lines}, {each.paragraph for each in lines}
    sections, paragraphs = reading.memo["parts with speeds"]
    if sections and line.kind != "title" and line.paragraph not in paragraphs:
        yield f"in a {'paragraph' if line.section in sections else 'section'} with no speed"
    if line.label >= 0 and line.label != line.index:
        label = reading.layout.lines[line.label]
        roles = {cue.value for cue in reading.mentions.within("role", label.start, label.end)}
        yield from (f"under a label with a word for {role}" for role in sorted(roles))
    if cell and cell.header:
        cues = (
            cue
            for kind in ("column", "role")
            for cue in reading.mentions.within(kind, cell.header.start, cell.header.end)
        )
        yield from dict.fromkeys(f"under a header for {cue.value}" for cue in cues)


def _mark_standing(found: list[Candidate]) -> None:
    """On a page of cards, each card stands for a post."""
    counts = Counter(candidate.gist for candidate in found)
    most = max(counts.values(), default=0)
    for each in found:
        each.facts += _standing(each, found[0], counts, most)


def _standing(found: Candidate, first: Candidate, counts: Counter[Any], most: int) -> Iterator[str]:
    if len(counts) == 1:
        yield "the post's only value, but only spoken of" if found.spoken_of else "the post's only value"
        return
    if found.gist == first.gist:
        yield "the post's first value"
    if counts[found.gist] == most > 1:
        yield "the post's most frequent value"
    if len(counts) > 3:
        yield "one of many values in the post"
