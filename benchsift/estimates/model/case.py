"""One setup as the formula sees it, be it reported or asked about."""

from functools import cache
from typing import Literal, NamedTuple

from benchsift.estimates.assumptions import assumptions
from benchsift.estimates.specs import ModelSpec, RigSpec

Regime = Literal["gpu", "offloaded", "cpu"]
UNSTATED = "unstated"
VENDORS = ("NVIDIA", "AMD", "Apple", "Intel")


class Inputs(NamedTuple):
    """The formula's numbers. Sizes are in GB or in billions, and a yes is 1."""

    total: float
    active: float
    layers: float
    bytes_per_weight: float
    cache_per_token: float
    is_sparse: float
    routed_share: float
    bandwidth: float
    tflops: float
    cards: float
    is_apple: float
    is_nvidia: float
    is_serving: float
    is_cpu: float
    host_share: float
    on_host: float
    depth: float
    concurrency: float
    age: float


class Case(NamedTuple):
    """`host_share` is the share of the weights that cards leave to the host. `age` is the report's, in years."""

    model: ModelSpec
    rig: RigSpec
    quant: str | None
    bits_per_weight: float
    kv_share: float
    engine: str | None
    host_share: float
    host_ram_gb: float | None
    depth: float
    concurrency: int
    host_cpu: str | None = None
    speculative: bool = False
    age: float = 0

    @property
    def regime(self) -> Regime:
        return "cpu" if self.rig.kind == "cpu" else "offloaded" if self.host_share else "gpu"

    @property
    def range_class(self) -> str:
        """Cases whose reports scatter alike."""
        if self.regime != "gpu":
            return self.regime
        return "unified" if self.rig.kind == "unified" else f"cards, {'sparse' if self.model.is_sparse else 'dense'}"

    @property
    def is_serving(self) -> bool:
        assumed = assumptions()
        return self.engine in assumed.serving_engines if self.engine else self.quant in assumed.serving_quants

    def inputs(self) -> Inputs:
        model, rig = self.model, self.rig
        bandwidth = rig.bandwidth or assumptions().host_bandwidth_gb_s
        on_host = model.total * self.bits_per_weight / 8 * (1 if rig.kind == "cpu" else self.host_share)
        return Inputs(
            model.total,
            model.active,
            model.layers,
            self.bits_per_weight / 8,
            model.cache_gb_per_token * self.kv_share,
            model.is_sparse,
            model.routed_share,
            bandwidth,
            rig.tflops or bandwidth / 40,
            rig.cards,
            rig.vendor == "Apple",
            rig.vendor == "NVIDIA",
            self.is_serving,
            rig.kind == "cpu",
            1 if rig.kind == "cpu" else self.host_share,
            # Who keeps hundreds of GB in RAM has more memory channels too.
            max(on_host, 48),
            self.depth,
            self.concurrency,
            self.age,
        )

    def traits(self) -> dict[str, str | None]:
        """By kind of effect, the one that this case has."""
        model, rig, regime = self.model, self.rig, self.regime
        density = "sparse" if model.is_sparse else "dense"
        vendor = "CPU" if regime == "cpu" else rig.vendor if rig.vendor in VENDORS else "other"
        name, on_gpu = model.base or model.name, regime == "gpu"
        host = self.host_cpu or rig.cpu
        return {
            "regime": f"{regime}, {density}",
            "vendor": f"{vendor} {rig.kind}, {density}, {regime}",
            "device": rig.main if rig.bandwidth and on_gpu else None,
            "device_density": f"{rig.main}, {density}, {regime}",
            "unrated_device": None if rig.bandwidth else rig.main,
            "several": f"{vendor} {rig.kind}, {'serving' if self.is_serving else 'plain'}" if rig.cards > 1 else None,
            "host": None if on_gpu else _host_class(host),
            "host_ram": None if on_gpu else _ram_class(self.host_ram_gb),
            "family": model.family,
            "model": name if model.base else None,
            "sparse_model": f"{name}, {on_gpu}" if model.is_sparse else None,
            "model_vendor": f"{name}, {vendor}",
            "width": f"{min(int(self.bits_per_weight), 9)} bits, {density}, {vendor}",
            "unlisted_model": None if model.base else name,
            "quant": self.quant,
            "engine": self.engine and f"{self.engine}, {'gpu' if on_gpu else 'host'}",
            "engine_vendor": f"{self.engine or UNSTATED}, {vendor}, {density}",
            "speculative": density if self.speculative else None,
            "pair": f"{name}, {rig.main}, {rig.cards}, {regime}",
            "setup": f"{name}, {rig.main}, {rig.cards}, {regime}, {int(self.bits_per_weight)}, {self.is_serving}",
        }


@cache
def _host_class(cpu: str | None) -> str:
    if cpu is None or cpu == "CPU":
        return UNSTATED
    return next((word for word in assumptions().server_cpus if word in cpu), "desktop")


def _ram_class(ram_gb: float | None) -> str:
    if not ram_gb:
        return UNSTATED
    return "up to 32 GB" if ram_gb <= 32 else "up to 192 GB" if ram_gb <= 192 else "more"
