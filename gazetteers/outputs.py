"""The entries of `logs.toml` and `records.toml`: what engines print, and what each value in it means."""

import re
from functools import cache
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from benchsift.gazetteers.loader import read_data

Result = Literal["prefill", "decode", "end_to_end", "speed", "ttft", "draft_acceptance"]
Duration = Literal["prefill_time", "decode_time"]
Count = Literal[
    "prompt", "cached", "depth", "generated", "filled", "all_prompts", "requests", "concurrency", "context",
    "full_context",
]  # fmt: skip
Name = Literal["model", "quant", "gpus", "cpu", "kv_k", "kv_v", "build", "backend", "test", "flag", "text"]
Unit = Literal["s", "ms", "us", "ns", "percent"]
Statistic = Literal["mean", "median", "min", "max", "p90", "p95", "p99"]


class Checked(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Slot(Checked):
    """What one value means. The header of `logs.toml` explains the words."""

    role: Result | Duration | Count | Name | Literal["run", "statistic", "n"]
    unit: Unit | None = None
    statistic: Statistic | None = None
    summed: bool = False
    batched: bool = False
    rough: bool = False
    lasting: bool = False
    flag: str | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """From words such as "ttft ms median" or "flag gpu_layers"."""
        role, *words = text.split()
        fields: dict[str, object] = {"role": role, "flag": words.pop() if role == "flag" else None}
        for word in words:
            field = "unit" if word in get_args(Unit) else "statistic" if word in get_args(Statistic) else None
            fields[field or word] = word if field else True
        return cls.model_validate(fields)


WrittenSlot = Annotated[Slot, BeforeValidator(Slot.parse)]
Sign = Annotated[tuple[str, ...], BeforeValidator(lambda text: text.split(" + "))]


def _in_lower_case(pattern: str) -> str:
    """Posts are read in lower case, so a capital that is no part of an escape could never match."""
    if re.search(r"(?<!\\)[A-Z]", pattern):
        raise ValueError("write the line in lower case")
    return pattern


class Format(Checked):
    name: str
    checked: str
    engine: str | None = None


class LogFormat(Format):
    lines: tuple[Annotated[str, AfterValidator(_in_lower_case)], ...]
    signs: tuple[str, ...] = ()
    reach: int = 400
    windows: bool = False


class RecordFormat(Format):
    signs: tuple[Sign, ...]
    keys: dict[str, WrittenSlot]


class KeyWords(Checked):
    """The words from which a key that no format lists is understood."""

    rates: tuple[str, ...]
    first_token: tuple[str, ...]
    time_a_token: tuple[str, ...]
    no_result: tuple[str, ...]
    summed: tuple[str, ...]
    metrics: dict[Result, tuple[str, ...]]
    units: dict[Unit, tuple[str, ...]]
    statistics: dict[Statistic, tuple[str, ...]]


class OutputFormats(Checked):
    log: tuple[LogFormat, ...]
    record: tuple[RecordFormat, ...]
    common_keys: dict[str, WrittenSlot]
    words: KeyWords

    @property
    def log_signs(self) -> list[str]:
        return [sign for each in self.log for sign in each.signs]

    @property
    def telling_keys(self) -> list[str]:
        """A key of each sign that is spelt as one word, and so can be searched for."""
        return sorted({sign[-1] for each in self.record for sign in each.signs if sign[-1].isidentifier()})


@cache
def output_formats() -> OutputFormats:
    return OutputFormats.model_validate(read_data("logs") | read_data("records"))
