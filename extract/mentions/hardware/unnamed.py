"""Marks hardware that has no name: "a 24GB GPU", "both cards", "two nodes", "CPU only"."""

from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import chain

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.hardware.memory import is_usage
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.normalize.canonical import Device
from benchsift.normalize.hardware.amounts import NUMBER_START, SIZE, TIMES
from benchsift.normalize.hardware.cues import CUES, any_of, ending_at, starting_at
from benchsift.normalize.hardware.names import ANY_CPU

GPU = "hardware.gpu"
IGPU = "hardware.igpu"
IN_USE = "hardware.gpu_in_use"
MACHINES = "hardware.machines"
GROUP = "hardware.group"
SINGLE = "hardware.single"
ALL = "hardware.all"
VRAM = "hardware.vram"
CPU_ONLY = "hardware.cpu_only"
NO_NOUN = r"[,.:;!)]|\n|$| (?:i|it|it's|is|in|of them|gives?|gets?|does|runs?|and|but|with|at|enabled|together)\b"
MOST_GPUS = 16
CLAUSE_REACH = 40
PRONOUN_REACH = 300


class UnnamedDevices:
    """The part of `HardwareExtractor` that reads what is left once the named devices are marked."""

    def __init__(self) -> None:
        words = "|".join(CUES.counts.words)
        count = (
            rf"{NUMBER_START}(?P<number>[1-9]\d?)(?: ?{TIMES} ?|[ -])"
            rf"|\b(?P<word>{words})(?: of(?: the| my)?|(?<=both) (?:the|my))?[ -]"
        )
        size = rf"(?:{NUMBER_START}|(?<=\dx)){SIZE}"
        adjectives = rf"(?:(?:{any_of(CUES.around.makers, CUES.around.adjectives)}|graphics?|video|laptop) ){{0,3}}"
        self._before_gpu = regex.compile(rf"(?r)(?:{count})?{adjectives}(?:{size}(?: of)?(?: vram)? )?{adjectives}")
        self._before_machines = regex.compile(rf"(?r)(?<!numa )(?:{count})")
        self._after_group = regex.compile(rf" (?:(?P<number>[2-9]|1[0-6])|(?P<word>{words}))(?![\w-]|[.,]\d)")
        self._all = regex.compile(
            rf"(?:(?:all|the) (?:(?P<number>[2-8])|(?P<word>{words}))|(?P<word>both))(?={NO_NOUN})"
        )
        self._discrete = regex.compile(rf"[ ,(]{{1,2}}(?:radv )?{any_of(CUES.unnamed.discrete_chips)}")
        self._ordinal = regex.compile(rf"(?r)(?<![\w/])(?<!per )(?P<word>{'|'.join(CUES.unnamed.ordinals)}) ")
        self._gpu_part = regex.compile(rf"[ -]{any_of(CUES.unnamed.parts)}")
        self._before_vram = regex.compile(rf"(?r)(?:(?P<number>[1-9]\d?) ?{TIMES} ?)?{size}(?: of)?(?: total| gpu)? ?")
        self._after_vram = regex.compile(rf" ?[:=|] ?{SIZE}")
        self._part_before = regex.compile(rf"(?r){any_of(CUES.cpu_only.part_before)}[^.,;!?\n]{{0,{CLAUSE_REACH}}}")
        self._part_after = regex.compile(rf"[ -]?{any_of(CUES.cpu_only.part_after)}")
        self._not_denied = regex.compile(rf"(?<=gpu)[ -]{any_of(CUES.cpu_only.not_denied)}")
        self._figure = regex.compile(rf" *+~?\d[\d.]*+(?![ -]?{any_of(CUES.cpu_only.spec_units)})")

    def phrases(self) -> Iterator[Phrase]:
        yield from (Phrase(GPU, noun) for noun in CUES.unnamed.gpus)
        yield from (Phrase(IGPU, noun) for noun in CUES.unnamed.integrated)
        yield from (Phrase(IN_USE, phrase) for phrase in CUES.unnamed.in_use)
        yield from (Phrase(MACHINES, noun, True) for noun in CUES.unnamed.machines)
        yield from (Phrase(MACHINES, words, False) for words in CUES.unnamed.pronouns)
        yield from (Phrase(GROUP, words) for words in CUES.unnamed.groups)
        yield from (Phrase(SINGLE, words) for words in CUES.unnamed.single)
        yield from (Phrase(ALL, f"{word} {lead}") for word in CUES.unnamed.spanning for lead in ("all", "both", "the"))
        yield Phrase(VRAM, "vram")
        yield from (Phrase(CPU_ONLY, phrase, True) for phrase in CUES.cpu_only.sure)
        yield from (Phrase(CPU_ONLY, phrase, False) for phrase in CUES.cpu_only.weak)

    def find(self, passage: Passage, named: Sequence[Mention]) -> Iterator[Mention]:
        """Mentions that overlap neither each other nor the named ones."""
        taken = sorted((mention.start, mention.end) for mention in named)
        for mention in chain(
            self._cpu_runs(passage),
            self._gpus(passage),
            self._machines(passage, named),
            self._groups(passage),
            (_counted(hit.start, hit.end, 1, "machines") for hit in passage.longest_hits(SINGLE)),
            self._all_together(passage, named),
            self._ordinals(passage, named),
            self._video_memory(passage),
            self._plain_gpus(passage),
        ):
            place = bisect_right(taken, (mention.end, 0))
            if not place or taken[place - 1][1] <= mention.start:
                insort(taken, (mention.start, mention.end))
                yield mention

    def _cpu_runs(self, passage: Passage) -> Iterator[Mention]:
        lower = passage.lower
        for hit in sorted(passage.hits(CPU_ONLY), key=lambda hit: not hit.value):
            denies_gpu = "gpu" in lower[hit.start : hit.end]
            if denies_gpu and starting_at(self._not_denied, lower, hit.end):
                continue
            if not denies_gpu and (
                ending_at(self._part_before, lower, hit.start) or starting_at(self._part_after, lower, hit.end)
            ):
                continue
            if lower[hit.end - 1] in ":|" and not starting_at(self._figure, lower, hit.end):
                continue
            traits = frozenset({"cpu", "vague", "cpu_only"} if hit.value else {"cpu", "vague"})
            rule = "CPU only" if hit.value else "on the CPU"
            yield Mention("hardware", hit.start, hit.end, Device(ANY_CPU), rule, traits=traits)

    def _gpus(self, passage: Passage) -> Iterator[Mention]:
        for hit in passage.hits(GPU):
            before = ending_at(self._before_gpu, passage.lower, hit.start)
            if not before or not (before["number"] or before["word"] or before["size"]):
                continue
            if starting_at(self._gpu_part, passage.lower, hit.end):
                continue
            count = int(before["number"] or CUES.counts.words.get(before["word"], 0))
            plural = passage.words[hit.first].endswith("s")
            if count > MOST_GPUS and not plural:  # "M1 Max, 24 GPU" counts cores
                continue
            yield _gpu(before.start(), hit.end, count, before["size"], "GPU without a name", open_count=plural)

    def _machines(self, passage: Passage, named: Sequence[Mention]) -> Iterator[Mention]:
        """A pronoun counts only soon after a device's name, or where "these" points to the post above."""
        ends = [mention.end for mention in named]
        for hit in passage.hits(MACHINES):
            earlier = bisect_right(ends, hit.start)
            is_in_a_reply = not earlier and passage.words[hit.stop - 1] != "them" and hit.start <= PRONOUN_REACH
            if not (hit.value or is_in_a_reply or (earlier and hit.start - ends[earlier - 1] <= PRONOUN_REACH)):
                continue
            if before := ending_at(self._before_machines, passage.lower, hit.start):
                count = _count_in(before)
                if (0 if hit.value else 1) < count <= MOST_GPUS:
                    yield _counted(before.start(), hit.end, count, "machines" if hit.value else "pronoun")

    def _groups(self, passage: Passage) -> Iterator[Mention]:
        for hit in passage.hits(GROUP):
            if after := starting_at(self._after_group, passage.lower, hit.end):
                count = _count_in(after)
                yield _counted(hit.start, after.end(), count, "machines")

    def _all_together(self, passage: Passage, named: Sequence[Mention]) -> Iterator[Mention]:
        """In a post on several devices, "across all four" and "with both" count them."""
        if len({each.value.name for each in named}) < 2 and all(each.value.count == 1 for each in named):
            return
        for hit in passage.hits(ALL):
            if found := starting_at(self._all, passage.lower, passage.starts[hit.stop - 1]):
                yield _counted(*found.span(), _count_in(found), "pronoun")

    def _ordinals(self, passage: Passage, named: Sequence[Mention]) -> Iterator[Mention]:
        single = [mention.start for mention in named if not mention.traits & {"cpu", "counted"}]
        for start in chain(single, (hit.start for hit in passage.hits(GPU) if passage.lower[hit.end - 1] != "s")):
            if before := ending_at(self._ordinal, passage.lower, start):
                yield _counted(*before.span("word"), CUES.unnamed.ordinals[before["word"]], "ordinal")

    def _video_memory(self, passage: Passage) -> Iterator[Mention]:
        for hit in passage.hits(VRAM):
            if size := ending_at(self._before_vram, passage.lower, hit.start):
                start, end, count = size.start(), hit.end, int(size["number"] or 0)
            elif size := starting_at(self._after_vram, passage.lower, hit.end):
                start, end, count = hit.start, size.end(), 0
            else:
                continue
            if not is_usage(passage.lower, start, end):
                yield _gpu(start, end, count, size["size"], "amount of VRAM", open_count=True)

    def _plain_gpus(self, passage: Passage) -> Iterator[Mention]:
        hits = [(hit, not starting_at(self._discrete, passage.lower, hit.end)) for hit in passage.hits(IGPU)]
        for hit, is_integrated in (*hits, *((hit, False) for hit in passage.hits(IN_USE))):
            rule, trait = ("integrated GPU", "igpu") if is_integrated else ("GPU in use", "just a GPU")
            yield Mention("unnamed_gpu", hit.start, hit.end, Device("GPU"), rule, traits=frozenset({"gpu", trait}))


def _count_in(found: regex.Match[str]) -> int:
    return int(found["number"] or CUES.counts.words[found["word"]])


def _counted(start: int, end: int, count: int, form: str) -> Mention:
    traits = frozenset({"gpu", "counted", form})
    return Mention("unnamed_gpu", start, end, Device("GPU", count), "count of devices", traits=traits)


def _gpu(start: int, end: int, count: int, size: str | None, rule: str, *, open_count: bool) -> Mention:
    device = Device("GPU", count or (None if open_count else 1), float(size) if size else None)
    return Mention("unnamed_gpu", start, end, device, rule, traits=frozenset({"gpu", "counted"} if count else {"gpu"}))
