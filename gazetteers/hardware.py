"""The entries of `hardware.toml`."""

from typing import Literal

from benchsift.gazetteers.entry import Entry

DeviceKind = Literal["gpu", "unified", "cpu"]


class DeviceEntry(Entry):
    """A card, a chip with unified memory, or a CPU. Specs are empty where no source gives them."""

    vendor: str
    kind: DeviceKind = "gpu"
    memory_gb: tuple[float, ...] = ()
    usual_gb: float | None = None
    bandwidth_gb_s: float | None = None
    fp16_tflops: float | None = None
    integrated: bool = False
    vague: bool = False
    covers: tuple[str, ...] = ()
