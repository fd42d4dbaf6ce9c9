"""Doubts that follow from a card's memory and bandwidth. They never alter a value. Nothing here imports spaCy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchsift.extract.row import Doubt
from benchsift.normalize.models.parts import ModelName
from benchsift.normalize.names import Names
from benchsift.normalize.physics import bandwidth_gb_s, memory_gb, weights_gb
from benchsift.normalize.values import Device

# With no quant named, the smallest in common use gives the model the benefit of the doubt.
LEAST_BITS = 2.5
SPECULATION_GAIN = 4
BANDWIDTH_MARGIN = 1.3
MEMORY_MARGIN = 1.1
TOO_FAST = "faster than the hardware's bandwidth allows"


@dataclass(frozen=True, slots=True)
class Load:
    """A model on a rig. `single_decode` is the speed, if it is that of one stream's decoding."""

    model: ModelName
    rig: Sequence[Device]
    quant: str | None
    single_decode: float | None
    is_speculative: bool
    is_offloaded: bool


def doubts_about(load: Load, names: Names) -> Iterator[Doubt]:
    model = load.model
    bits = (load.quant and names.quants.bits_per_weight(load.quant)) or LEAST_BITS
    bandwidth, memory = bandwidth_gb_s(load.rig, names), memory_gb(load.rig, names)
    if load.single_decode and model.active_params_b and bandwidth:
        read = weights_gb(model.active_params_b, bits)
        ceiling = bandwidth / read * (SPECULATION_GAIN if load.is_speculative else 1)
        if load.single_decode > ceiling * BANDWIDTH_MARGIN:
            details = f"{bandwidth:.0f} GB/s over {read:.1f} GB a token allows about {ceiling:.0f} tok/s"
            yield Doubt("value", TOO_FAST, details)
    if model.total_params_b and memory and not load.is_offloaded:
        weights = weights_gb(model.total_params_b, bits)
        if weights > memory * MEMORY_MARGIN:
            details = f"{weights:.0f} GB of weights or more, {memory:g} GB of memory"
            yield Doubt("hardware", "too small for the model, and no offloading is told", details)
