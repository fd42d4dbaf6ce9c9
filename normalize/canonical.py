"""The canonical values that spellings become."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Device:
    """One kind of device in a rig. `count` is None for a bare plural, and `memory_gb` is that of each."""

    name: str
    count: int | None = 1
    memory_gb: float | None = None


@dataclass(frozen=True, slots=True)
class Normalized(Generic[Value]):
    """A canonical value. It is not `known` when no gazetteer has it, and `fuzzy` when a typo was mended."""

    value: Value
    known: bool = True
    fuzzy: bool = False
