"""Doubts that follow from a card's memory and bandwidth. They never alter a value."""

from collections.abc import Iterator

from benchsift.extract.linking.relations import Relation
from benchsift.extract.results.result import Result
from benchsift.extract.row import Doubt
from benchsift.normalize.names import Names
from benchsift.normalize.physics import bandwidth_gb_s, memory_gb, weights_gb

# With no quant named, the smallest in common use gives the model the benefit of the doubt.
LEAST_BITS = 2.5
SPECULATION_GAIN = 4
BANDWIDTH_MARGIN = 1.3
MEMORY_MARGIN = 1.1


def physical_doubts(result: Result, names: Names) -> Iterator[Doubt]:
    model, rig, quant = result.value("model"), result.value("hardware"), result.value("quant")
    if not model or not rig or not result.figure.is_speed:
        return
    bits = (quant and names.quants.bits_per_weight(quant)) or LEAST_BITS
    bandwidth, memory = bandwidth_gb_s(rig, names), memory_gb(rig, names)
    is_single = result.value("scope") != "aggregate" and (result.value("concurrency") or 1) == 1
    if result.metric == "decode" and is_single and model.active_params_b and bandwidth:
        read = weights_gb(model.active_params_b, bits)
        ceiling = bandwidth / read * (SPECULATION_GAIN if result.value("flags.speculative") else 1)
        if result.figure.value > ceiling * BANDWIDTH_MARGIN:
            details = f"{bandwidth:.0f} GB/s over {read:.1f} GB a token allows about {ceiling:.0f} tok/s"
            yield Doubt("value", "faster than the hardware's bandwidth allows", details)
    placement = result.choices.get("placement")
    is_told = placement and placement.relation is not Relation.IMPLIED and placement.value not in (None, "gpu")
    if model.total_params_b and memory and not is_told:
        weights = weights_gb(model.total_params_b, bits)
        if weights > memory * MEMORY_MARGIN:
            details = f"{weights:.0f} GB of weights or more, {memory:g} GB of memory"
            yield Doubt("hardware", "too small for the model, and no offloading is told", details)
