"""The keys of `quants.toml`, `flags.toml`, `engines.toml` and `offloading.toml`."""

from functools import cache
from typing import Literal

from benchsift.gazetteers.cues.checked import Checked, Words
from benchsift.gazetteers.loader import read_data


class CacheCues(Checked):
    kv: Words
    kv_k: Words
    kv_v: Words
    window: Words
    other: Words
    type_to_cache: Words
    cache_to_type: Words


class QuantCues(Checked):
    stems: Words
    width_units: Words
    bare: Words
    keys: Words
    not_before: Words
    not_after: Words
    quarter_after: Words
    weights: Words
    helpers: Words
    parts: Words
    part_to_type: Words
    formats_of_their_own: Words
    cache: CacheCues


class CountedFlag(Checked):
    flag: str
    words: Words
    before: str = ""
    after: str = ""


class FlagCues(Checked):
    on: Words
    off: Words
    only_as_values: Words
    on_before: Words
    off_before: Words
    with_before: Words
    places: Words
    launchers: Words
    other_programs: Words
    not_columns: Words
    counted: tuple[CountedFlag, ...]


class EngineCues(Checked):
    lookalikes: Words
    capitals_only: Words
    introducers: Words
    descriptions: Words
    endings: Words
    not_engines: Words
    usage: Words
    itself: Words
    other_mainlines: Words
    container: Words
    not_backend_before: Words
    common_backends: Words
    backends: dict[str, Words]


class OffloadingRule(Checked):
    name: str
    words: Words
    before: str = ""
    after: str = ""
    placement: Literal["gpu", "hybrid", "cpu"] | None = None


class OffloadingCues(Checked):
    flags: Words
    parts: dict[str, str]
    rule: tuple[OffloadingRule, ...]


@cache
def quant_cues() -> QuantCues:
    return QuantCues.model_validate(read_data("cues/quants"))


@cache
def flag_cues() -> FlagCues:
    return FlagCues.model_validate(read_data("cues/flags"))


@cache
def engine_cues() -> EngineCues:
    return EngineCues.model_validate(read_data("cues/engines"))


@cache
def offloading_cues() -> OffloadingCues:
    return OffloadingCues.model_validate(read_data("cues/offloading"))
