"""Holds a speed against the memory, bandwidth and compute of its rig. No value is altered, and spaCy is not used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from benchsift.extract.row import SPEED_METRICS, Doubt, Measurement
from benchsift.normalize.canonical import Device
from benchsift.normalize.models.parts import ModelName
from benchsift.normalize.names import Names
from benchsift.normalize.physics import bandwidth_gb_s, bits_per_weight, count_of, memory_gb, weights_gb

# With no quant named, the smallest in common use gives the model the benefit of the doubt.
LEAST_BITS = 2.5
SPECULATION_GAIN = 4
BANDWIDTH_MARGIN = 1.3
MEMORY_MARGIN = 1.1
# On four-bit weights, a card's matrix units do up to this many times the work of its shaders.
MATRIX_UNIT_GAIN = 16
# "My 3090s" are at most this many.
MOST_CARDS = 8

# A run that goes as most do.
USUAL_BITS = 4.8
USUAL_SHARE_OF_BANDWIDTH, USUAL_SHARE_OF_COMPUTE, USABLE_SHARE_OF_MEMORY = 0.72, 0.25, 0.9
USUAL_HOST_GB_S = 50
USUAL_OVERHEAD_S = 0.004
FAR_TOO_FAST = 2

TOO_FAST = "faster than the hardware's bandwidth allows"
TOO_MUCH_WORK = "faster than the hardware's compute allows"
TOO_SMALL = "too small for the model, and no offloading is told"


@dataclass(frozen=True, slots=True)
class Load:
    """A speed of a model on a rig. `streams` is how many streams it sums: None for a sum of an untold number."""

    model: ModelName
    rig: Sequence[Device]
    quant: str | None
    metric: str
    speed: float
    streams: int | None = 1
    is_speculative: bool = False
    is_offloaded: bool = False
    host_ram_gb: float | None = None


@dataclass(frozen=True, slots=True)
class Pace:
    """A speed as a multiple of what its setup usually gives."""

    factor: float
    fits: bool

    @property
    def denies_offloading(self) -> bool:
        return not self.fits and self.factor > FAR_TOO_FAST


def streams_of(scope: str | None, concurrency: int | None) -> int | None:
    """A speed at some concurrency may be the sum, unless it is said to be each stream's."""
    return concurrency if scope == "aggregate" else 1 if scope == "stream" else concurrency or 1


def doubts_about(load: Load, names: Names) -> Iterator[Doubt]:
    model = load.model
    bits = bits_per_weight(load.model, load.quant, names) or LEAST_BITS
    if model.active_params_b and load.metric in ("decode", "prefill"):
        most = [replace(device, count=device.count or MOST_CARDS) for device in load.rig]
        yield from _beyond_ceilings(replace(load, rig=most), model.active_params_b, bits, names)
    if model.total_params_b and not load.is_offloaded and (memory := memory_gb(load.rig, names)):
        weights = weights_gb(model.total_params_b, bits)
        if weights > memory * MEMORY_MARGIN and not shows_offloading(load, names):
            yield Doubt("hardware", TOO_SMALL, f"{weights:.0f} GB of weights or more, {memory:g} GB of memory")


def doubts_about_row(row: Measurement, names: Names) -> Iterator[Doubt]:
    """For a row that a person or a model has changed."""
    model = names.models.read(row.model) if row.model else None
    if model and row.hardware and row.metric in SPEED_METRICS:
        load = Load(
            model.value,
            row.hardware,
            row.quant,
            row.metric,
            row.value,
            streams_of(row.scope, row.concurrency),
            is_speculative=bool((row.flags or {}).get("speculative")),
            is_offloaded=row.placement not in (None, "gpu"),
            host_ram_gb=row.host_ram_gb,
        )
        yield from doubts_about(load, names)


def shows_offloading(load: Load, names: Names) -> bool:
    """Whether the weights outgrow the cards, and the host's RAM or the speed bears out that it took the rest."""
    total, memory = load.model.total_params_b, memory_gb(load.rig, names)
    entries = (names.devices.entry(device.name) for device in load.rig)
    if not (total and memory) or not all(entry and entry.kind == "gpu" for entry in entries):
        return False
    rest = weights_gb(total, bits_per_weight(load.model, load.quant, names) or LEAST_BITS) - memory
    if load.host_ram_gb:
        return 0 < rest <= load.host_ram_gb
    pace = pace_of(load, names) if rest > 0 and load.metric == "decode" else None
    return pace is not None and not pace.denies_offloading


def pace_of(load: Load, names: Names) -> Pace | None:
    """None for a sum of streams, and where a size or a spec is not known."""
    total, active, memory = load.model.total_params_b, load.model.active_params_b, memory_gb(load.rig, names)
    if not (total and active and memory) or load.streams != 1:
        return None
    bits = bits_per_weight(load.model, load.quant, names) or USUAL_BITS
    on_host = max(1 - USABLE_SHARE_OF_MEMORY * memory / weights_gb(total, bits), 0)
    if load.metric == "prefill" and (tflops := _tflops(load.rig, names)):
        return Pace(load.speed / _tokens_a_second(tflops * USUAL_SHARE_OF_COMPUTE, active), not on_host)
    if load.metric == "decode" and (bandwidth := bandwidth_gb_s(load.rig, names)):
        # Most engines let the cards take turns.
        one_card = USUAL_SHARE_OF_BANDWIDTH * bandwidth / count_of(load.rig)
        seconds = weights_gb(active, bits) * ((1 - on_host) / one_card + on_host / USUAL_HOST_GB_S)
        return Pace(load.speed * (seconds + USUAL_OVERHEAD_S), not on_host)
    return None


def _beyond_ceilings(load: Load, active: float, bits: float, names: Names) -> Iterator[Doubt]:
    if load.metric == "decode" and load.streams and (bandwidth := bandwidth_gb_s(load.rig, names)):
        read = weights_gb(active, bits)
        ceiling = bandwidth / read * load.streams * (SPECULATION_GAIN if load.is_speculative else 1)
        if load.speed > ceiling * BANDWIDTH_MARGIN:
            details = f"{bandwidth:.0f} GB/s over {read:.1f} GB a token allows about {ceiling:.0f} tok/s"
            yield Doubt("value", TOO_FAST, details)
    elif tflops := _tflops(load.rig, names):
        ceiling = _tokens_a_second(tflops * MATRIX_UNIT_GAIN, active)
        if load.speed > ceiling:
            yield Doubt("value", TOO_MUCH_WORK, f"{active:g} billion parameters allow at most {ceiling:.0f} tok/s")


def _tokens_a_second(tflops: float, active_params_b: float) -> float:
    """Each parameter is multiplied and added once for a token."""
    return 1000 * tflops / (2 * active_params_b)


def _tflops(rig: Sequence[Device], names: Names) -> float | None:
    total = 0.0
    for device in rig:
        entry = names.devices.entry(device.name)
        if not entry or not entry.fp16_tflops or device.count is None:
            return None
        total += device.count * entry.fp16_tflops
    return total
