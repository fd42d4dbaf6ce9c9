"""Canonical names in, the numbers that set a speed out."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from benchsift.answers.figure_text import listed, rig_name
from benchsift.answers.question import device_names, model_names
from benchsift.estimates.assumptions import assumptions
from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.gazetteers.loader import Gazetteers
from benchsift.gazetteers.models import ModelEntry
from benchsift.normalize.canonical import Device
from benchsift.normalize.quants import KvTypeNames, QuantNames
from benchsift.warehouse.errors import BenchsiftError

# Two listed models that a name may mean count as one while their sizes lie this close.
ALIKE = 1.15
USUAL_FLOPS_PER_BYTE = 40


class NoEstimateError(BenchsiftError):
    """The setup cannot be estimated, and the message says why.

    `meant` gives the names to offer instead. It is called only for a message, as a fit passes over many such errors.
    """

    def __init__(self, reason: str, meant: Callable[[], Sequence[str]] = tuple, advice: str = "") -> None:
        super().__init__(reason)
        self._meant, self._advice = meant, advice

    def __str__(self) -> str:
        question = f"Did you mean {listed(names, 'or')}?" if (names := self._meant()) else ""
        return " ".join(filter(None, (super().__str__(), question, self._advice)))


class ModelSpec(NamedTuple):
    """Parameters are in billions. `base` is the listed model whose specs these are, if there is one.

    `routed_share` is the share of a mixture's active parameters that lies in the experts, which a host may hold.
    """

    name: str
    base: str | None
    family: str | None
    total: float
    active: float
    layers: float
    kv_bytes_per_token: float | None
    max_context: int | None
    native: str | None
    routed_share: float
    widest_bits: float | None = None

    @property
    def cache_gb_per_token(self) -> float:
        """Of a 16-bit KV cache."""
        return (self.kv_bytes_per_token or assumptions().kv_bytes_per_token) / 1e9

    @property
    def is_sparse(self) -> bool:
        return self.active < 0.7 * self.total

    def bits_in(self, quant_bits: float | None) -> float | None:
        """Its bits per weight in a quant that gives most models so many."""
        if self.native:
            return self.widest_bits or quant_bits
        return quant_bits and min(quant_bits, self.widest_bits or quant_bits)


class RigSpec(NamedTuple):
    """`bandwidth` and `tflops` are those of one average device. `sizes` are the totals that it may have, in GB."""

    name: str
    devices: tuple[Device, ...]
    kind: str
    vendor: str
    main: str
    cards: int
    bandwidth: float | None
    tflops: float | None
    usual_gb: float | None
    sizes: tuple[float, ...]
    cpu: str | None


class Specs:
    """Looks up, and remembers, what the gazetteers say of a name."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        self.gazetteers = gazetteers
        self.models, self.devices = model_names(gazetteers), device_names(gazetteers)
        self.quants, self.kv_types = QuantNames(gazetteers), KvTypeNames(gazetteers)
        self._listed = {entry.name: entry for entry in gazetteers.models}
        self.model = cache(self._model)
        self.rig = cache(self._rig)
        self.bits_per_weight = cache(self._bits_per_weight)
        self.kv_share = cache(self._kv_share)

    def _model(self, text: str) -> ModelSpec:
        if entry := self._listed.get(text):
            return _of_entry(entry.name, entry)
        if not (read := self.models.read(text)):
            raise self.unknown_model(text)
        name = read.value
        if entry := self._listed.get(name.name):
            return _of_entry(entry.name, entry)
        if name.hosted:
            raise NoEstimateError(f"{name.name} is only served through an API.")
        base = self.models.base(name)
        meant = [] if name.parts.is_bare_size else self.models.matching(base.name if base else text)
        if entry := _one_size(meant):
            return _of_entry(name.name, entry)
        if meant:
            raise NoEstimateError(f"{text[:100]!r} may mean {listed([each.name for each in meant], 'or')}. Name one.")
        if not (total := name.total_params_b):
            raise self.unknown_model(text)
        active = min(name.active_params_b or total, total)
        layers, routed = _usual_layers(active), assumptions().routed_share
        return ModelSpec(name.name, None, None, total, active, layers, None, None, None, routed)

    def unknown_model(self, text: str) -> NoEstimateError:
        advice = "A size alone will do: 32B, or 30B-A3B."
        return NoEstimateError(f"No model is known as {text[:100]!r}.", lambda: self.models.suggest(text), advice)

    def unknown_hardware(self, text: str) -> NoEstimateError:
        return NoEstimateError(f"No hardware is known as {text[:100]!r}.", lambda: self.devices.suggest(text))

    def _rig(self, devices: tuple[Device, ...], on_cpu: bool | None = None) -> RigSpec:
        """A CPU beside a card is its host, and is no part of its name or memory.

        `on_cpu` says whether a device that is not listed is a processor, where that is known.
        """
        entries = [(device, self._device(device, on_cpu)) for device in devices]
        cpu = next((entry.name for _, entry in entries if entry.kind == "cpu"), None)
        entries = [pair for pair in entries if pair[1].kind != "cpu"] or entries
        entries = [pair for pair in entries if not pair[1].integrated] or entries
        for device, entry in entries:
            self._check(device, entry)
        counts = [device.count or 1 for device, _ in entries]
        sizes = [device.memory_gb or entry.usual_gb or max(entry.memory_gb, default=0) for device, entry in entries]
        # Layers are spread by memory, and the cards work in turn.
        shares = [count * (size if all(sizes) else 1) for count, size in zip(counts, sizes, strict=True)]
        device, main = entries[shares.index(max(shares))]
        usual = sum(shares) if all(sizes) else None
        is_open = len(entries) == 1 and not device.memory_gb
        bandwidth = _harmonic([entry.bandwidth_gb_s for _, entry in entries], shares)
        tflops = _harmonic([entry.fp16_tflops for _, entry in entries], shares)
        return RigSpec(
            name=rig_name([device for device, _ in entries]),
            devices=tuple(device for device, _ in entries),
            kind="unified" if main.integrated else main.kind,
            vendor=main.vendor,
            main=main.name,
            cards=1 if main.kind == "cpu" else sum(counts),
            bandwidth=bandwidth,
            tflops=tflops or (bandwidth and bandwidth * USUAL_FLOPS_PER_BYTE / 1000),
            usual_gb=usual,
            sizes=tuple(sorted(size * counts[0] for size in main.memory_gb)) if is_open else (usual,) if usual else (),
            cpu=cpu,
        )

    def _device(self, device: Device, on_cpu: bool | None) -> DeviceEntry:
        """Processors are many, and are read by their form, which is slow. Any other device must be listed."""
        if entry := self.devices.entry(device.name):
            return entry
        if self.devices.refines("CPU", device.name) if on_cpu is None else on_cpu:
            return DeviceEntry(name=device.name, vendor="unknown", kind="cpu")
        raise self.unknown_hardware(device.name)

    def _check(self, device: Device, entry: DeviceEntry) -> None:
        if device.count is None:
            raise NoEstimateError(f"Say how many: 2x {entry.name}.")
        if entry.vague and entry.kind != "cpu" and not entry.bandwidth_gb_s:
            raise NoEstimateError(
                f"{entry.name} may mean several devices.",
                lambda: [each.name for each in self.devices.matching(entry.name)[1:]],
            )
        if entry.kind == "gpu" and not entry.integrated and not entry.bandwidth_gb_s:
            raise NoEstimateError(f"The bandwidth of {entry.name} is not known. Add it to your own names.")

    def _bits_per_weight(self, quant: str) -> float | None:
        entry = self.quants.entry(quant.removeprefix("UD-"))
        bits = self.quants.bits_per_weight(quant)
        if not bits or bits >= 16 or (entry and entry.bits_per_weight) or quant.endswith("bpw"):
            return bits
        return bits + assumptions().extra_bits

    def _kv_share(self, kv_type: str | None) -> float:
        """The cache's size against that of a 16-bit one."""
        entry = self.kv_types.entry(kv_type) if kv_type else None
        bits = entry.bits if entry and entry.bits else 16
        return (bits + 0.5 * (bits < 16)) / 16


def _of_entry(name: str, entry: ModelEntry) -> ModelSpec:
    if entry.hosted:
        raise NoEstimateError(f"{name} is only served through an API.")
    if any(word in entry.name for word in assumptions().diffusion_models):
        raise NoEstimateError(f"{name} writes by diffusion, which no estimate covers. `benchsift speeds` has reports.")
    if not entry.total_params_b or not entry.active_params_b:
        raise NoEstimateError(f"The size of {name} is not known. Add it to your own names.")
    return ModelSpec(
        name=name,
        base=entry.name,
        family=entry.family,
        total=entry.total_params_b,
        active=entry.active_params_b,
        layers=entry.layers or _usual_layers(entry.active_params_b),
        kv_bytes_per_token=entry.kv_bytes_per_token,
        max_context=entry.max_context,
        native=next((native for start, native in assumptions().native.items() if entry.name.startswith(start)), None),
        routed_share=_routed_share(entry.total_params_b, entry.active_params_b, entry.experts),
        widest_bits=entry.widest_bits,
    )


def _routed_share(total: float, active: float, experts: tuple[int, int] | None) -> float:
    """The parameters that a token leaves idle are those of the experts that it does not take."""
    taken, present = experts or (0, 0)
    share = (total - active) / (present - taken) * taken / active if present > taken else 0
    return share if 0 < share < 1 else assumptions().routed_share


def _one_size(entries: Sequence[ModelEntry]) -> ModelEntry | None:
    """The last listed of some models, if all are of much the same size."""
    sized = [entry for entry in entries if not entry.hosted]
    for sizes in ([entry.total_params_b or 0 for entry in sized], [entry.active_params_b or 0 for entry in sized]):
        if not sizes or max(sizes) > ALIKE * min(sizes):
            return None
    return sized[-1]


def _usual_layers(active: float) -> float:
    return float(22 * active**0.28)


def _harmonic(values: Sequence[float | None], shares: Sequence[float]) -> float | None:
    times = [share / value for value, share in zip(values, shares, strict=True) if value]
    return sum(shares) / sum(times) if len(times) == len(values) else None
