"""All the normalizers of names, built from one set of gazetteers."""

from dataclasses import dataclass

from benchsift.normalize.engines import EngineNames
from benchsift.normalize.flags import FlagNames
from benchsift.normalize.hardware.names import DeviceNames
from benchsift.normalize.models.names import ModelNames
from benchsift.normalize.quants import KvTypeNames, QuantNames


@dataclass(frozen=True, slots=True)
class Names:
    models: ModelNames
    devices: DeviceNames
    quants: QuantNames
    kv_types: KvTypeNames
    engines: EngineNames
    flags: FlagNames
