"""What did the computing: a card, a rig of several, a chip or a CPU."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from enum import Enum
from functools import lru_cache
from typing import Any

import regex

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_candidates.roles import did_not_run
from benchsift.extract.linking.features.of_candidates.row_labels import unread_candidates
from benchsift.extract.linking.features.of_numbers.card_counts import add_card_counts
from benchsift.extract.linking.features.of_numbers.device_signs import add_makers, has_sign_of_a_gpu, makers_of
from benchsift.extract.linking.features.sizes import fit_features
from benchsift.extract.linking.fields.field import REMEMBERED_PAIRS, Field, NameField, Situation
from benchsift.extract.linking.fields.rigs import Joint, Rig, find_clusters, find_rigs, rig_of
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.telling import Telling
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.flags.placing import flag_placements
from benchsift.extract.mentions.index import START
from benchsift.extract.reading import Reading
from benchsift.normalize.canonical import Device
from benchsift.normalize.hardware.names import ANY_CPU
from benchsift.normalize.names import Names
from benchsift.normalize.physics import count_of

MOST_CARDS_JOINED = 6
FLAG_REACH, OWNED_REACH, MOST_LOOKED_AT = 160, 24, 40
ALONE = regex.compile(r"[ -](?:only|alone|by itself|on its own)\b(?! \p{L})")
RUNS_ON = regex.compile(r"(?r)\b(?:runs?|ran|running|it) on (?:just |only )?(?:an?|the|my|its) (?:bare )?")
YOURS = regex.compile(r"(?r)\b(?:your|is (?:that|it|this) an?) (?:new |old )?")


class Computer(Enum):
    NOT_TOLD = "not told"
    CPU = "a CPU"
    UNIFIED = "a chip with unified memory"
    GPU = "a GPU"


def computer_of(hardware: Candidate | None) -> Computer:
    if hardware is None or hardware.is_unread:
        return Computer.NOT_TOLD
    traits = hardware.sources[-1][1].traits
    if "unified" in traits:
        return Computer.UNIFIED
    is_cpu = hardware.value and ("cpu" in traits or hardware.value[0].name == ANY_CPU)
    return Computer.CPU if is_cpu else Computer.GPU


def has_traces_of_a_gpu(reading: Reading) -> bool:
    """Whether a post speaks of a GPU that it does not name, of a GPU's backend, or of layers on one."""
    mentions = reading.mentions
    return (
        any("machines" not in gpu.traits for gpu in mentions.of("unnamed_gpu")[:MOST_LOOKED_AT])
        or any(backend.value != "CPU" for backend in mentions.of("backend")[:MOST_LOOKED_AT])
        or any(flag.value[1] for flag in reading.flags.get("gpu_layers", ())[:MOST_LOOKED_AT])
    )


def cpu_backends(reading: Reading) -> Iterator[Mention]:
    """The cells of a table that give the CPU as the backend."""
    for cue in reading.mentions.of("backend_word"):
        cell = reading.place(cue.start).cell
        if cell and cell.column and cell.header and len(cell.text) == cue.end - cue.start:
            yield cue


class Hardware(NameField):
    is_local = True

    def __init__(self, name: str, names: Names, anchors: Sequence[Field] = ()) -> None:
        super().__init__(name, names, anchors)
        self._completed = lru_cache(maxsize=REMEMBERED_PAIRS)(self._complete_rig)

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        yield from unread_candidates(self, reading)
        yield from self._named(reading)
        # "My 16GB card" stands for no name, unless the thread has one for it.
        for gpu in reading.mentions.of("unnamed_gpu"):
            yield self.candidate(reading, None, [gpu], "an unnamed GPU")
        for flag in reading.flags.get("tensor_parallel", ()):
            if isinstance(count := flag.value[1], int) and (count := count * _pipeline_stages(reading, flag)) > 1:
                cards = Mention("unnamed_gpu", flag.start, flag.end, Device("GPU", count), flag.rule)
                yield self.candidate(reading, None, [cards], "an unnamed GPU", "cards counted by tensor parallelism")
        flags = (flag for placement, flag, _ in flag_placements(reading.mentions.of("flag")) if placement == "cpu")
        for sign in (*flags, *cpu_backends(reading)):
            yield self.candidate(reading, (Device(ANY_CPU),), [sign], "a setting for the CPU alone")

    def _named(self, reading: Reading) -> Iterator[Candidate]:
        devices = reading.mentions.of("hardware")
        cards = [mention for mention in devices if "gpu" in mention.traits and not did_not_run(reading, mention.end)]
        chips = [mention for mention in devices if "unified" in mention.traits]
        joined: dict[Mention, Joint] = {}
        for run, joint in (*find_rigs(reading, cards), *find_clusters(reading, cards, chips)):
            joined.update(dict.fromkeys(run, joint))
            rig = self.candidate(reading, rig_of(run), run, "rig", f"rig joined by {joint.value}")
            rig.is_item = joint not in (Joint.AND, Joint.COMMA, Joint.SLASH)
            yield rig
        kinds_of_card = _most_of_each(cards)
        distinct = [card for card in kinds_of_card if card in joined or not self._is_short(card, kinds_of_card)]
        are_compared = _head_columns(reading, (*cards, *chips))
        if 2 <= len(distinct) <= MOST_CARDS_JOINED and not (are_compared or all(card in joined for card in distinct)):
            rig = self.candidate(reading, rig_of(distinct), distinct, "all the post's cards together")
            rig.is_item, rig.is_part = False, True
            yield rig
        kinds = {chip.value.name: chip for chip in reversed(chips)}
        is_a_pair = len(kinds) == len(distinct) == 1 and not are_compared
        if is_a_pair and distinct[0] not in joined and "igpu" not in distinct[0].traits:
            pair = sorted([*kinds.values(), *distinct], key=START)
            rig = self.candidate(reading, rig_of(pair), pair, "the post's chip and its card together")
            rig.is_item, rig.is_part = False, True
            yield rig
        company = "a named GPU" if cards else "an unnamed GPU" if has_traces_of_a_gpu(reading) else None
        for mention in devices:
            found = self.candidate(reading, (mention.value,), [mention])
            if mention in joined:
                found.features.append(f"part of a rig joined by {joined[mention].value}")
                found.is_part, found.is_item = True, joined[mention] is not Joint.PLUS
            if "cpu" in mention.traits and "cpu_only" not in mention.traits:
                is_named = mention.value.name != ANY_CPU
                if is_named and _ran_on_its_own(reading, mention):
                    found.features.append("a named CPU that is said to have run it")
                else:
                    found.features.append(
                        f"{'a named' if is_named else 'any'} CPU in a post with {company or 'no GPU'}"
                    )
                    found.is_part = is_named and company is not None
            elif mention.value.count is None:
                found.features.append("plural")
            if reading.post.parent_id and YOURS.match(
                reading.passage.lower, max(mention.start - OWNED_REACH, 0), mention.start
            ):
                found.features.append("the card of the person who is answered")
            if "gpu" in mention.traits and ALONE.match(reading.passage.lower, mention.end):
                found.features.append("said to run alone")
            yield found

    def _is_short(self, card: Mention, cards: Sequence[Mention]) -> bool:
        """The "3060" of a post on a 3060 Ti is no second card."""
        others = cards[: MOST_CARDS_JOINED + 1]
        return any(self.names.devices.is_short_for(card.value.name, other.value.name) for other in others)

    def gist(self, value: Rig) -> Hashable:
        return tuple(sorted([(device.name, device.count or 1) for device in value]))

    def refines(self, vague: Rig, exact: Rig) -> bool:
        refines = self.names.devices.refines
        return any(one.name == other.name or refines(one.name, other.name) for one in vague for other in exact)

    def difference(self, value: Rig, other: Rig) -> str | None:
        if len(value) == len(other):
            return None
        return f"has {'more' if len(value) > len(other) else 'fewer'} kinds of card"

    def borrowing(self, reply: Reading, theirs: Reading) -> Sequence[str]:
        """To answer a title that asks a machine's owners is to say that one has it too."""
        if not reply.mentions.of(self.name) and _asks_owners(theirs):
            return ["another's rig, whose owners the title asks"]
        has_the_same = any(cue.value == "same_machine" for cue in reply.mentions.of("sameness"))
        return [f"another's rig, {'and the reply has the same' if has_the_same else 'with no word of having the same'}"]

    def complete(self, short: Candidate, other: Candidate) -> Any:
        if not short.value:
            return _named_gpu(short, other)
        rig = self._completed(short.value, other.value)
        if rig and "counted" in short.mention.traits and short.value[0].count == 1:
            # "A single 3090" may be told which card it is, but not how many.
            return (replace(rig[0], count=1),) if len(rig) == 1 else None
        return rig

    def _complete_rig(self, short: Rig, other: Rig) -> Rig | None:
        if len(short) > 1:
            return None
        device, devices = short[0], self.names.devices
        entry = devices.entry(other[0].name)
        is_its_chip = device.name == ANY_CPU and entry is not None and entry.kind == "unified" and other[0].count == 1
        is_short = devices.refines(device.name, other[0].name) or devices.is_short_for(device.name, other[0].name)
        if len(other) == 1 and (is_its_chip or is_short):
            count = device.count if (device.count or 1) > 1 else other[0].count
            return (replace(other[0], count=count, memory_gb=device.memory_gb or other[0].memory_gb),)
        if len(other) > 1 and device.count == count_of(other):
            # "Two 3090s" for a 3090 and a 3090 Ti.
            return other if all(each.name.startswith(device.name) for each in other) else None
        has_more = len(other) > 1 or (other[0].count or 1) > 1 or (device.count is None and other[0].count)
        return other if has_more and device.count in (None, 1) and any(device.name == d.name for d in other) else None

    def completion_features(self, short: Candidate, other: Candidate, value: Rig) -> Iterator[str]:
        if short.value is None:
            count = short.mention.value.count or 1
            yield f"an unnamed GPU filled in by {'a rig' if count > 1 else 'a card'}"
            if computer_of(other) is Computer.UNIFIED and "machines" not in short.mention.traits:
                yield "an unnamed GPU filled in by a chip"
            if 1 < count == count_of(other.value):
                yield "filled in by a rig of just that many cards"
        elif self.names.devices.is_short_for(short.value[0].name, other.value[0].name):
            yield "given the suffix of another mention"
        elif short.value[0].name == ANY_CPU:
            kind = "a chip" if "unified" in other.mention.traits else "a name"
            yield f"the CPU, filled in by {'a family' if 'vague' in other.mention.traits else kind}"
            is_beside = short.reading is other.reading and short.place.line is other.place.line
            if "unified" in other.mention.traits and not (is_beside or other.is_owned or other.is_declared):
                yield "the CPU, filled in by a chip that is not said to be the writer's"
        elif any(short.value[0].name == device.name for device in other.value):
            yield f"count filled in for a {'singular' if short.value[0].count else 'plural'}"
            if len(other.value) > 1:
                yield "filled in to a mixed rig"

    def features_of_value(self, value: Rig, reading: Reading) -> Iterator[str]:
        unnamed = reading.mentions.of("unnamed_gpu")[:MOST_LOOKED_AT]
        if len(value) > 1 and any(gpus.value.count == count_of(value) for gpus in unnamed):
            yield "a mixed rig, with as many cards as the post counts"

    def is_partial(self, found: Candidate) -> bool:
        """One card of a rig is a whole name, and is often run alone."""
        device = found.value and found.value[0]
        return bool(device) and (device.count is None or device.name == ANY_CPU or "vague" in found.mention.traits)

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        add_card_counts(telling, alternatives)
        cpus = [each for each in alternatives if each.value and computer_of(each.candidate) is Computer.CPU]
        if cpus and has_sign_of_a_gpu(telling, situation.reading):
            for alternative in cpus:
                alternative.features.append("a CPU, beside a sign of a GPU")
        add_makers(makers_of(telling, situation.reading), alternatives, self.names)
        if model := telling.value("model"):
            fits = {each.gist: each.value for each in alternatives if each.value}
            features = {gist: fit_features(telling, model, rig, None, self.names) for gist, rig in fits.items()}
            for alternative in alternatives:
                alternative.features += features.get(alternative.gist, ())

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        return super().circumstances(telling, reading), makers_of(telling, reading)

    def columns(self, value: Rig | None) -> dict[str, Any]:
        return {self.name: value and list(value)}


def _head_columns(reading: Reading, devices: Sequence[Mention]) -> bool:
    """Whether different devices head the columns of a table, and so ran apart."""
    heads = {
        (cell, device.value.name)
        for device in (devices[:MOST_LOOKED_AT] if reading.layout.tables else ())
        if (cell := reading.place(device.start).cell) and cell.row.is_header
    }
    return len({cell for cell, _ in heads}) > 1 and len({name for _, name in heads}) > 1


def _ran_on_its_own(reading: Reading, cpu: Mention) -> bool:
    """As in "on the Epyc alone", "running on my 9950X" and "a 5950X, CPU only"."""
    lower = reading.passage.lower
    if ALONE.match(lower, cpu.end):
        return True
    if RUNS_ON.match(lower, max(cpu.start - 2 * OWNED_REACH, 0), cpu.start):
        start, end = reading.layout.sentence_span(reading.place(cpu.start).sentence)
        others = (
            *reading.mentions.within("hardware", cpu.end, end),
            *reading.mentions.within("unnamed_gpu", start, end),
        )
        return all("cpu" in other.traits for other in others)
    return False


def _asks_owners(post: Reading) -> bool:
    title, within = post.layout.lines[0], post.mentions.within
    cues = within("to_owners", title.start, title.end) if title.kind == "title" else ()
    return any(within("hardware", cue.start - OWNED_REACH, min(cue.end + OWNED_REACH, title.end)) for cue in cues)


def _most_of_each(cards: Sequence[Mention]) -> list[Mention]:
    """For each kind of card, the first mention with its highest count."""
    by_count = sorted(cards, key=lambda card: (card.value.count or 0, -card.start))
    return sorted({card.value.name: card for card in by_count}.values(), key=START)


def _pipeline_stages(reading: Reading, flag: Mention) -> int:
    """Each stage of a pipeline has as many cards as the tensor parallelism beside it."""
    beside = reading.mentions.within("flag", flag.start - FLAG_REACH, flag.end + FLAG_REACH)
    sentence = reading.place(flag.start).sentence
    stages = (each for each in beside if each.value[0] == "pipeline_parallel" and isinstance(each.value[1], int))
    return next((int(each.value[1]) for each in stages if reading.place(each.start).sentence == sentence), 1)


def _named_gpu(unnamed: Candidate, other: Candidate) -> Rig | None:
    """The rig that "both cards", "my iGPU" or "the 16GB card" may mean."""
    wanted, named = unnamed.mention, other.mention
    rig: Rig = other.value
    if computer_of(other) is Computer.CPU or ("igpu" in wanted.traits) != ("igpu" in named.traits):
        return None
    count = wanted.value.count or 1
    if count > 1 or "counted" in wanted.traits:
        return (replace(rig[0], count=count),) if len(rig) == 1 else rig if count == count_of(rig) else None
    sizes = {device.memory_gb for device in rig}
    is_other_size = wanted.value.count == 1 and wanted.value.memory_gb and not sizes & {None, wanted.value.memory_gb}
    return None if is_other_size else rig
