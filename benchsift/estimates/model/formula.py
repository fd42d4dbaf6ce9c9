"""Seconds for a token, from sizes and bandwidths. `priors.toml` says what each parameter is."""

from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchsift.estimates.model.case import Case, Inputs

Array = NDArray[np.float64]
# The fields of `Inputs` as arrays, or a formula's parameters, by attribute.
Named = Any
USUAL_BATCH, LARGEST_BATCH = 512, 4096


def columns_of(cases: Sequence[Case]) -> Named:
    table = np.array([case.inputs() for case in cases], dtype=float).reshape(-1, len(Inputs._fields))
    return SimpleNamespace(**dict(zip(Inputs._fields, np.ascontiguousarray(table.T), strict=True)))


def log_speed(metric: str, x: Named, parameters: Mapping[str, float]) -> Array:
    """Of each request. Parameters are fitted as logarithms, so all are positive."""
    p = SimpleNamespace(**{name: np.exp(value) for name, value in parameters.items()})
    result: Array = -np.log(SECONDS[metric](x, p)) - x.age * np.log(p.yearly_gain) * (1 + x.is_sparse) * (
        1 - x.host_share
    )
    return result


def _decode_seconds(x: Named, p: Named) -> Array:
    """Each token reads the active weights and the cache once, and pays a toll in each layer."""
    cards_at_once = x.cards ** np.where(x.is_serving, p.serving_split, p.plain_split)
    bandwidth = x.bandwidth * cards_at_once * p.efficiency * (x.bandwidth / 500) ** -p.wide_bus_loss
    read = x.active * x.bytes_per_weight * np.where(x.is_sparse, p.sparse_read, 1)
    # Experts leave the cards first, and they are the part that is read least.
    routed = x.routed_share * p.expert_part / (x.routed_share * p.expert_part + 1 - x.routed_share)
    host_part = x.host_share * np.where(x.is_sparse * (1 - x.is_cpu), routed, 1)
    host_bandwidth = p.host_bandwidth * (x.on_host / 48) ** p.host_growth
    toll = x.layers * p.layer_seconds * (x.bandwidth / 500) ** -p.toll_fall * x.cards**p.toll_growth
    toll *= np.where(x.is_sparse, p.sparse_toll, 1) * np.where(x.is_nvidia, 1, p.other_toll)
    toll *= np.where(x.is_apple, p.apple_toll, 1) * np.where(x.is_serving, p.serving_toll, 1)
    attention = x.depth * (x.cache_per_token * p.cache_read + x.layers * p.attention_gb) / bandwidth
    attention *= np.where(x.is_nvidia, 1, p.other_attention)
    unpacking = x.active * (1 - host_part) * p.unpacking_seconds * (x.tflops * cards_at_once / 30) ** -p.flops_power
    alone = unpacking + read * (1 - host_part) / bandwidth + read * host_part / host_bandwidth + toll
    crowding = np.where(x.is_serving, p.serving_crowding, p.plain_crowding) * np.where(
        x.is_sparse, p.sparse_crowding, 1
    )
    seconds: Array = alone * (1 + crowding * (x.concurrency - 1) ** p.crowding_power) + attention * x.concurrency
    return seconds


def _prefill_seconds(x: Named, p: Named) -> Array:
    """Arithmetic sets the pace. Weights on the host cross the bus for each batch, and a request has a fixed cost."""
    cards_at_once = x.cards ** np.where(x.is_serving, p.serving_split, p.plain_split)
    rate = p.rate * (x.tflops / 30) ** p.flops_power * (x.bandwidth / 500) ** p.bandwidth_power * cards_at_once
    rate *= np.where(x.is_nvidia, p.nvidia_rate, 1) * np.where(x.is_serving, p.serving_rate, 1)
    work = (x.active * (x.total / x.active) ** p.sparse_power) ** p.size_power
    attention = x.depth / 1000 * x.layers * p.attention_work
    crossing = x.host_share**p.share_power * (1 - x.is_cpu) * (x.total * x.bytes_per_weight) ** p.crossing_power
    crossing *= p.crossing_seconds * np.where(x.is_nvidia, 1, p.other_crossing)
    crossing *= (np.minimum(x.depth, LARGEST_BATCH) / USUAL_BATCH) ** -p.batch_power
    alone = (work + attention) / rate * np.where(x.is_cpu, p.cpu_slowness, 1) + crossing
    seconds: Array = alone * (1 + p.start_tokens / x.depth) * x.concurrency**p.crowding_power
    return seconds


SECONDS: dict[str, Callable[[Named, Named], Array]] = {"decode": _decode_seconds, "prefill": _prefill_seconds}
