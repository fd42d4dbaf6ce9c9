"""Loads the shipped gazetteers."""

from functools import cache
from importlib.resources import files
from typing import Any

import tomli
from pydantic import BaseModel, ConfigDict, Field

from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.gazetteers.models import ModelEntry
from benchsift.gazetteers.settings import EngineEntry, FlagEntry, KvTypeEntry, QuantEntry

NAME_FILES = ("models", "hardware", "quants", "kv_types", "engines", "flags")


class Gazetteers(BaseModel):
    """Every name that benchsift knows. A field's alias is the name of its array of tables in TOML."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)

    models: tuple[ModelEntry, ...] = Field((), alias="model")
    devices: tuple[DeviceEntry, ...] = Field((), alias="device")
    quants: tuple[QuantEntry, ...] = Field((), alias="quant")
    kv_types: tuple[KvTypeEntry, ...] = Field((), alias="kv_type")
    engines: tuple[EngineEntry, ...] = Field((), alias="engine")
    flags: tuple[FlagEntry, ...] = Field((), alias="flag")


@cache
def read_data(name: str) -> dict[str, Any]:
    """One TOML file of this folder, such as `models` or `cues/basis`."""
    return tomli.loads(files("benchsift.gazetteers").joinpath(f"{name}.toml").read_text("utf-8"))


@cache
def shipped_gazetteers() -> Gazetteers:
    return Gazetteers.model_validate({key: tables for name in NAME_FILES for key, tables in read_data(name).items()})
