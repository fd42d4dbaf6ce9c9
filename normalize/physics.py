"""Sizes and ceilings: what a model weighs, and what a rig can hold and read."""

from collections.abc import Sequence

from benchsift.normalize.canonical import Device
from benchsift.normalize.models.parts import ModelName
from benchsift.normalize.names import Names


def count_of(rig: Sequence[Device]) -> int:
    return sum(device.count or 1 for device in rig)


def weights_gb(params_b: float, bits_per_weight: float) -> float:
    return params_b * bits_per_weight / 8


def bits_per_weight(model: ModelName | None, quant: str | None, names: Names) -> float | None:
    """A model that was published with narrow experts keeps them, whatever its file is called."""
    bits = names.quants.bits_per_weight(quant) if quant else None
    return min(bits, model.widest_bits) if bits and model and model.widest_bits else bits


def memory_gb(rig: Sequence[Device], names: Names) -> float | None:
    """A device that comes in several sizes has its largest, unless the rig says which."""
    total = 0.0
    for device in rig:
        entry = names.devices.entry(device.name)
        size = entry and (device.memory_gb or max(entry.memory_gb, default=0))
        if not size or device.count is None:
            return None
        total += device.count * size
    return total


def bandwidth_gb_s(rig: Sequence[Device], names: Names) -> float | None:
    """Summed, as tensor parallelism lets every card read its share at once."""
    total = 0.0
    for device in rig:
        entry = names.devices.entry(device.name)
        if not entry or not entry.bandwidth_gb_s or device.count is None:
            return None
        total += device.count * entry.bandwidth_gb_s
    return total
