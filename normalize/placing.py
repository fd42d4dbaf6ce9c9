"""Where a model runs if nobody says: it follows from the kind of device, and from the weights against the memory."""

from collections.abc import Sequence
from typing import NamedTuple

from benchsift.normalize.canonical import Device
from benchsift.normalize.models.parts import ModelName
from benchsift.normalize.names import Names
from benchsift.normalize.physics import bandwidth_gb_s, bits_per_weight, memory_gb, weights_gb

# With no quant named, the sizes must settle it for every width in common use.
LEAST_BITS, MOST_BITS = 2.5, 8.5
# The weights' share of the memory. Between the two, the cache and the engine decide.
FITS, OUTGROWS = 0.9, 1.15
# On phones and small boards, the CPU works as often as the GPU.
LEAST_BANDWIDTH = 100
IMPLIED = "implied by"


class Fit(NamedTuple):
    """Neither holds if a size is not known, or if it is a close call."""

    fits: bool = False
    outgrows: bool = False


class Inference(NamedTuple):
    placement: str
    rule: str
    needs_model: bool = False


def fit_of(model: ModelName | None, rig: Sequence[Device] | None, quant: str | None, names: Names) -> Fit:
    if not (model and model.total_params_b and rig and (memory := memory_gb(rig, names))):
        return Fit()
    bits = bits_per_weight(model, quant, names)
    least, most = (weights_gb(model.total_params_b, bits or width) / memory for width in (LEAST_BITS, MOST_BITS))
    return Fit(most <= FITS, least >= OUTGROWS)


def inferred(kind: str, rig: Sequence[Device], fit: Fit, names: Names) -> Inference | None:
    """`kind` is that of the device that computes, as the gazetteer has it: gpu, unified or cpu."""
    if kind == "cpu":
        return Inference("cpu", f"{IMPLIED} a CPU that did the computing")
    if kind == "unified":
        is_computer = (bandwidth_gb_s(rig, names) or 0) >= LEAST_BANDWIDTH
        return Inference("gpu", f"{IMPLIED} unified memory") if is_computer and not fit.outgrows else None
    if fit.fits:
        return Inference("gpu", f"{IMPLIED} weights that fit the memory", needs_model=True)
    return Inference("hybrid", f"{IMPLIED} weights that outgrow the memory", needs_model=True) if fit.outgrows else None
