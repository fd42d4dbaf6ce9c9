"""Where a flag puts the weights."""

from collections.abc import Iterable, Iterator

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import MentionIndex
from benchsift.gazetteers.cues.settings import offloading_cues
from benchsift.normalize.flags import FlagValue

# People pass 99 or 999 to mean every layer. A smaller count may or may not be all of them.
EVERY_LAYER = 90
MANY_LAYERS = 65
FEW_LAYERS = 28
AUTOMATIC = -1
NO_GPU = ("none", "cpu")
OFFLOADS = ("hybrid", "an offloading flag")
ALL_ON_THE_GPU = ("gpu", "every layer on the GPU")
NONE_ON_THE_GPU = ("cpu", "a setting for the CPU alone")
OFFLOADING = frozenset(offloading_cues().flags)


def flag_placements(flags: Iterable[Mention]) -> Iterator[tuple[str, Mention, str]]:
    """Each flag that tells a placement, with that placement and the kind of sign that it is."""
    for flag in flags:
        # As an option, -1 leaves the count to the engine. In Python's bindings and in llama-bench it is every layer.
        if flag.value == ("gpu_layers", AUTOMATIC) and flag.rule == "flag option":
            continue
        if sign := placement_by(*flag.value):
            yield sign[0], flag, sign[1]


def placement_by(name: str, value: FlagValue) -> tuple[str, str] | None:
    if (name, value) == ("gpu_layers", 0) or (name == "device" and str(value).lower() in NO_GPU):
        return NONE_ON_THE_GPU
    if name in OFFLOADING and value:
        return OFFLOADS
    if name == "gpu_share" and value != "auto":
        return ALL_ON_THE_GPU if value in ("max", 1) else NONE_ON_THE_GPU if value in ("off", 0) else OFFLOADS
    if name != "gpu_layers" or value == "auto":
        return None
    if isinstance(value, str) or value >= EVERY_LAYER or value < 0:
        return ALL_ON_THE_GPU
    if value >= MANY_LAYERS:
        return "gpu", "many layers on the GPU"
    return ("hybrid", "few layers on the GPU") if value < FEW_LAYERS else None


def false_offloads(mentions: MentionIndex) -> Iterator[Mention]:
    """The words inside `--n-cpu-moe 0`, or inside a flag for the draft model, that look like offloading."""
    for flag in mentions.of("flag"):
        name, value = flag.value
        if (name in OFFLOADING and not value) or name.startswith("draft_"):
            yield from mentions.within("placement", flag.start, flag.end)
