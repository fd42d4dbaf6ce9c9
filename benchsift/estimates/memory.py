"""Whether a model fits: its weights and KV cache against a rig's memory."""

from typing import Literal, NamedTuple

from benchsift.estimates.assumptions import assumptions
from benchsift.estimates.specs import ModelSpec, RigSpec
from benchsift.normalize.physics import weights_gb

# Memory is sold in GiB, and parameters and bandwidths are counted in powers of ten.
GIB = 2**30 / 1e9

Verdict = Literal["fits", "tight", "offloaded", "no", "unknown"]


class Need(NamedTuple):
    """In GiB."""

    weights: float
    cache: float

    def on(self, cards: int) -> float:
        return self.weights + self.cache + cards * assumptions().buffers_gb


class Room(NamedTuple):
    """`memory` is the size that the verdict is about, and `on_host` what of the weights lies in the host's RAM."""

    verdict: Verdict
    memory: float | None
    on_host: float = 0


def need_of(model: ModelSpec, bits_per_weight: float, kv_share: float, tokens: float) -> Need:
    cache = model.cache_gb_per_token * kv_share * max(tokens, assumptions().context)
    return Need(weights_gb(model.total, bits_per_weight) / GIB, cache / GIB)


def room_in(need: Need, memory: float, ram: float | None, cards: int = 1) -> Room:
    """On cards, which leave the rest to the host. With no `ram` given, the host is taken to be a large server."""
    if (verdict := _verdict(need.on(cards), memory, "gpu")) != "no":
        return Room(verdict, memory)
    over = need.on(cards) - memory
    free = (ram or assumptions().largest_server_gb) - assumptions().system_gb
    return Room("no" if over > free else "offloaded", memory, over)


def room_for(need: Need, rig: RigSpec, ram: float | None) -> Room:
    """A chip that is sold with several sizes of memory is taken with the smallest that does."""
    if rig.kind == "gpu":
        return room_in(need, rig.usual_gb, ram, rig.cards) if rig.usual_gb else Room("unknown", None)
    sizes = (ram * rig.cards,) if ram and len(rig.sizes) != 1 else rig.sizes
    if not sizes:
        return Room("unknown", None)
    rooms = [Room(_shared_verdict(need, size, rig), size) for size in sizes]
    return next((room for room in rooms if room.verdict == "fits"), rooms[-1])


def _shared_verdict(need: Need, memory: float, rig: RigSpec) -> Verdict:
    """The system lives in the same memory, and keeps less of a small one."""
    kept = min(assumptions().system_gb * rig.cards, memory / 8)
    return "no" if need.on(rig.cards) > memory - kept else _verdict(need.on(rig.cards), memory, rig.kind)


def _verdict(needed: float, memory: float, kind: str) -> Verdict:
    fits, tight = assumptions().room[kind]
    return "fits" if needed <= fits * memory else "tight" if needed <= tight * memory else "no"
