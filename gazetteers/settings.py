"""The entries of `quants.toml`, `kv_types.toml`, `engines.toml` and `flags.toml`."""

from typing import Literal

from pydantic import Field

from benchsift.gazetteers.entry import Entry

FlagType = Literal["integer", "number", "boolean", "text"]
FlagTarget = Literal["flags", "context", "kv", "kv_k", "kv_v", "depth", "concurrency", "nothing"]


class QuantEntry(Entry):
    """A format of the weights. `bits` is its nominal width, `bits_per_weight` what it really takes."""

    bits: int | None = None
    bits_per_weight: float | None = None
    method: bool = False


class KvTypeEntry(Entry):
    """A format of the KV cache."""

    bits: int | None = None


class EngineEntry(Entry):
    """A program or a service that runs models. The header of `engines.toml` explains the fields."""

    front_end: bool = False
    hosted: bool = False
    common_word: bool = False
    fork_of: str | None = None
    wraps: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    logs: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()


class FlagEntry(Entry):
    """A setting, under one name for all engines. The header of `flags.toml` explains the fields."""

    type: FlagType = "text"
    sets: FlagTarget = "flags"
    negations: tuple[str, ...] = ()
    implied_by: tuple[str, ...] = ()
    prose: tuple[str, ...] = ()
    least_in_prose: int = 0
    codes: dict[str, str] = Field(default_factory=dict)
    words: tuple[str, ...] = ()
    looks_like: tuple[str, ...] = ("*",)
    alone: dict[str, str] = Field(default_factory=dict)
    within: dict[str, tuple[str, ...]] = Field(default_factory=dict)

    def __hash__(self) -> int:
        # Frozen entries are hashed by their fields, which a dict would prevent.
        return hash(self.name)
