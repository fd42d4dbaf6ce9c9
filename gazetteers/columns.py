"""The words that label a table's columns and rows, as `cues/columns.toml` lists them."""

from enum import StrEnum, auto
from typing import Literal

from pydantic import BaseModel, ConfigDict

Phrases = tuple[str, ...]


class Holds(StrEnum):
    """What a column or a row holds."""

    UNKNOWN = auto()
    SPEED = auto()
    TTFT = auto()
    TIME = auto()
    DEPTH = auto()
    CACHED = auto()
    PROMPT = auto()
    TOKENS = auto()
    LENGTH = auto()
    CONTEXT = auto()
    CONCURRENCY = auto()
    BATCH = auto()
    REQUESTS = auto()
    BITS = auto()
    BPW = auto()
    SIZE = auto()
    MODEL = auto()
    DEVICE = auto()
    DEVICES = auto()
    TEST = auto()
    VERDICT = auto()
    KV = auto()
    KV_K = auto()
    KV_V = auto()
    FLAG = auto()
    VRAM = auto()
    RAM = auto()
    POWER = auto()
    CHANGE = auto()
    OTHER = auto()
    REMARK = auto()
    OTHER_MEDIA = auto()


class ColumnWords(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    estimate: Phrases
    variant: Phrases
    training: tuple[str, ...]
    asking: Phrases
    ignore: Phrases
    holds: dict[Holds, Phrases]
    metric: dict[Literal["prefill", "decode", "end_to_end"], Phrases]
    hint: dict[Literal["prefill", "decode"], Phrases]
    scope: dict[Literal["aggregate", "stream"], Phrases]
