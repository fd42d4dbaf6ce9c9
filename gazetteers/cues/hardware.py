"""The keys of `hardware.toml` and `hardware_forms.toml`."""

from functools import cache
from typing import Literal

from benchsift.gazetteers.cues.checked import Checked, Words
from benchsift.gazetteers.loader import read_data


class ChineseCounts(Checked):
    words: dict[str, int]
    units: Words


class NamesCues(Checked):
    series: Words
    brands: Words
    doubtful: Words
    unsought: Words
    ending_in_s: Words
    typos: dict[str, str]


class CountsCues(Checked):
    owning: Words
    rigs: Words
    hosts: Words
    units: Words
    not_between: Words
    lanes: Words
    ratio_after: Words
    words: dict[str, int]
    systems: dict[str, int]
    chinese: ChineseCounts


class AroundCues(Checked):
    makers: Words
    adjectives: Words
    editions: Words
    coprocessors: Words
    laptops: Words
    laptop_lines: Words
    nouns: Words
    joining: Words


class LogsCues(Checked):
    numbering: Words


class NotADeviceCues(Checked):
    before: Words
    after: Words
    ending: Words
    rivals: Words
    slot: Words
    owner: Words


class UnnamedCues(Checked):
    gpus: Words
    machines: Words
    pronouns: Words
    single: Words
    spanning: Words
    groups: Words
    ordinals: dict[str, int]
    integrated: Words
    discrete_chips: Words
    in_use: Words
    parts: Words


class CpuOnlyCues(Checked):
    sure: Words
    weak: Words
    part_before: Words
    not_denied: Words
    part_after: Words
    spec_units: Words


class MemoryCues(Checked):
    host: Words
    host_adjectives: Words
    used_before: Words
    hedges: Words
    used_after: Words
    one_stick: Words
    other: Words
    anchors: Words


class HardwareCues(Checked):
    names: NamesCues
    counts: CountsCues
    around: AroundCues
    logs: LogsCues
    not_a_device: NotADeviceCues
    unnamed: UnnamedCues
    cpu_only: CpuOnlyCues
    memory: MemoryCues


class FormEntry(Checked):
    starts: Words
    pattern: str
    name: str
    vendor: str
    kind: Literal["gpu", "unified", "cpu"] = "gpu"
    integrated: bool = False
    vague: bool = False
    covers: Words = ()


class HardwareForms(Checked):
    spelling: dict[str, str]
    form: tuple[FormEntry, ...]


@cache
def hardware_cues() -> HardwareCues:
    return HardwareCues.model_validate(read_data("cues/hardware"))


@cache
def hardware_forms() -> HardwareForms:
    return HardwareForms.model_validate(read_data("cues/hardware_forms"))
