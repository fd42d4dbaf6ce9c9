"""The signs of where a model ran: words, flags, and names that only a cloud serves."""

from bisect import bisect_left
from collections.abc import Iterator

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.flags.offloading import find_offloading
from benchsift.extract.reading import Reading
from benchsift.extract.text.spans import Taken

# People pass 99 or 999 to mean every layer. A smaller count may or may not be all of them.
EVERY_LAYER = 90
MANY_LAYERS = 65
FEW_LAYERS = 28
OFFLOAD_FLAGS = ("cpu_moe_layers", "cpu_moe", "cpu_ffn_layers", "cpu_offload_gb")
COMMAND_REACH = 400

Sign = tuple[str, Mention, list[str]]


def placement_signs(reading: Reading) -> Iterator[Sign]:
    """Each with its placement, and the facts that say what kind of sign it is."""
    signs = [*_in_words(reading), *_in_flags(reading)]
    offloads = sorted(mention.start for value, mention, _ in signs if value == "hybrid")
    for value, mention, kind in signs:
        # With experts sent to the CPU, a command and its log still count every layer as the GPU's.
        is_count = value == "gpu" and (mention.kind == "flag" or mention.rule == "a share of the layers")
        is_undone = is_count and _has_offload_beside(reading, mention, offloads)
        yield value, mention, [kind, "tensors are offloaded beside it"] if is_undone else [kind]


def _in_words(reading: Reading) -> Iterator[tuple[str, Mention, str]]:
    mentions = reading.mentions
    phrases = Taken(len(reading.passage.text), ((cue.start, cue.end) for cue in mentions.of("placement")))
    wordings = (found for found in find_offloading(reading.passage) if not phrases.overlaps(found.start, found.end))
    for cue in mentions.of("placement"):
        is_override = "=" in reading.passage.lower[cue.start : cue.end]
        yield cue.value, cue, "an offloading flag" if is_override else "said in words"
    yield from ((found.value, found, found.rule) for found in wordings)
    yield from (("cpu", cpu, "said in words") for cpu in mentions.of("hardware") if "cpu_only" in cpu.traits)
    yield from (("cloud", engine, "a provider") for engine in mentions.of("engine") if "hosted" in engine.traits)


def _in_flags(reading: Reading) -> Iterator[tuple[str, Mention, str]]:
    yield from (("cpu", sign, "a setting for the CPU alone") for sign in cpu_run_signs(reading))
    for flag in reading.mentions.of("flag"):
        name, value = flag.value
        if name in OFFLOAD_FLAGS and value:
            yield "hybrid", flag, "an offloading flag"
        elif name == "gpu_layers" and isinstance(value, int):
            if value >= EVERY_LAYER or value < 0:
                yield "gpu", flag, "every layer on the GPU"
            elif value >= MANY_LAYERS:
                yield "gpu", flag, "many layers on the GPU"
            elif 0 < value < FEW_LAYERS:
                yield "hybrid", flag, "few layers on the GPU"


def _has_offload_beside(reading: Reading, count: Mention, offloads: list[int]) -> bool:
    """In the count's line, or in another line of its command."""
    index, line = bisect_left(offloads, count.start), reading.place(count.start).line
    for start in offloads[max(index - 1, 0) : index + 1]:
        other = reading.place(start).line
        is_continued = "table" not in (line.kind, other.kind) and line.paragraph == other.paragraph
        if other is line or (
            abs(start - count.start) <= COMMAND_REACH and (is_continued or line.kind == "command" == other.kind)
        ):
            return True
    return False


def cpu_run_signs(reading: Reading) -> Iterator[Mention]:
    yield from (flag for flag in reading.mentions.of("flag") if flag.value == ("gpu_layers", 0))
    for cue in reading.mentions.of("backend_word"):
        cell = reading.place(cue.start).cell
        if cell and cell.column and cell.header and len(cell.text) == cue.end - cue.start:
            yield cue
