"""The row, and the other things that extraction gives. Nothing here imports spaCy."""

from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import BaseModel, Field

from benchsift.normalize.canonical import Device

Metric = Literal["decode", "prefill", "end_to_end", "ttft", "vram", "ram", "power", "draft_acceptance"]
FlagValue = bool | int | float | str
SPEED_METRICS = ("decode", "prefill", "end_to_end", "ttft")


class Evidence(BaseModel):
    """The words that give one field its value: `text` is that post's `text[start_char:end_char]`."""

    field: str
    post_id: str
    start_char: int
    end_char: int
    text: str
    rule: str
    confidence: float


class Measurement(BaseModel):
    """One reported number with its setup. A field that the text does not give is null."""

    id: str = Field(description="Hashed from the post's id, the number as written and its rank among equal numbers")
    report_id: str = Field(description="The report: a card, or else the post")
    run_id: str = Field(description="Shared by numbers measured together, such as a prefill and a decode speed")
    post_id: str = Field(description="The post that holds the number")
    start_char: int = Field(description="Where the number starts in the post's text, in code points from 0")
    end_char: int = Field(description="Where the number ends, exclusive")
    metric: Metric = Field(description="What was measured")
    value: float = Field(description="The number in `unit`; the low end of a range")
    value_max: float | None = Field(None, description="The high end of a range")
    unit: Literal["tok/s", "s", "GiB", "W", "ratio"] = Field(description="The unit of `value` and `value_max`")
    bound: Literal["about", "at_least", "at_most"] | None = Field(None, description="How the number is hedged")
    statistic: str | None = Field(None, description="mean, median, min, max, p95...")
    scope: Literal["stream", "aggregate"] | None = Field(None, description="One stream, or the sum over all streams")
    basis: Literal["measured", "cited", "estimated"] = Field(description="The writer's own, another's, or no result")
    headline: bool = Field(False, description="True for the report's main result of this metric")
    model: str | None = Field(None, description="The model's canonical name")
    quant: str | None = Field(None, description="The format of the weights")
    kv_k: str | None = Field(None, description="The type of the KV cache's keys")
    kv_v: str | None = Field(None, description="The type of the KV cache's values")
    hardware: list[Device] | None = Field(None, description="What did the computing")
    placement: Literal["gpu", "hybrid", "cpu", "cloud"] | None = Field(None, description="Where the model ran")
    host_cpu: str | None = Field(None, description="The host's CPU")
    host_ram_gb: float | None = Field(None, description="The host's RAM in GB")
    engine: str | None = Field(None, description="The program that ran the model")
    engine_version: str | None = Field(None, description="Its version or build")
    backend: str | None = Field(None, description="CUDA, Vulkan, Metal...")
    context: int | None = Field(None, description="The configured context window, in tokens")
    depth: int | None = Field(None, description="Tokens in the prompt or context when it was measured")
    concurrency: int | None = Field(None, description="Requests at once")
    prompt_cache: Literal["cold", "warm"] | None = Field(None, description="Whether the prompt had been read before")
    workload: str | None = Field(None, description="What was written: code, prose, chat...")
    flags: dict[str, FlagValue] | None = Field(None, description="Settings, by canonical name")
    unknown_fields: list[str] = Field([], description="The fields whose value is in no gazetteer")
    confidence: float = Field(description="The chance that value, metric, model, hardware and quant are all right")
    doubts: list[str] = Field([], description="The reasons for doubt, each as `field: reason (details)`")
    caveat: Literal["broken", "superseded", "typical"] | None = Field(
        None, description="A reviewer's word on the run: broken, superseded by a fix, or typical after all"
    )
    evidence: list[Evidence] = Field(description="The words behind `value` and each filled field")


@dataclass(frozen=True, slots=True)
class Doubt:
    """A reason for doubt. `reason` is one of a few fixed phrases, so that doubts can be counted by kind."""

    field: str
    reason: str
    details: str = ""

    def __str__(self) -> str:
        return f"{self.field}: {self.reason}" + (f" ({self.details})" if self.details else "")

    @classmethod
    def parse(cls, text: str) -> Self:
        about, _, rest = text.partition(": ")
        reason, _, details = rest.partition(" (")
        return cls(about, reason, details.removesuffix(")"))


@dataclass(slots=True)
class MentionRecord:
    """A name or setting that a post speaks of, whether or not a row uses it. `value` is its canonical form."""

    post_id: str
    kind: str
    start_char: int
    end_char: int
    text: str
    value: str
    rule: str
    known: bool
    fuzzy: bool


@dataclass(frozen=True, slots=True)
class Option:
    """One candidate for a field. "None of them" has no value and no span."""

    label: str
    # The row's columns as this candidate would fill them, such as {"kv_k": "q8_0", "kv_v": "q4_0"}.
    columns: dict[str, object]
    probability: float
    features: list[tuple[str, float]]
    post_id: str | None = None
    start_char: int | None = None
    end_char: int | None = None


@dataclass(slots=True)
class Extraction:
    """`options` is filled only on request: by row id and field, the candidates, the chosen one first."""

    rows: list[Measurement] = field(default_factory=list)
    mentions: list[MentionRecord] = field(default_factory=list)
    options: dict[str, dict[str, list[Option]]] = field(default_factory=dict)
