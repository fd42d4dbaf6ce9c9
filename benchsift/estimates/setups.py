"""A question to the estimator, and its answer."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from benchsift.answers.counts import memory_size, token_count, without_gigabytes
from benchsift.estimates.memory import Verdict
from benchsift.frames import Rows
from benchsift.warehouse.errors import BenchsiftError

if TYPE_CHECKING:
    import pandas

MOST_TOKENS = 20_000_000
MOST_REQUESTS = 4096
RAM_OF_A_RIG = re.compile(
    r"(?i) ?(?:\+|,|\band\b|\bwith\b) ?(\d{1,5}) ?gi?b? (?:of )?(?:system )?(?:ddr\d(?: ram)?|ram)$"
)


def _tokens(value: object) -> object:
    return count if isinstance(value, str) and (count := token_count(value)) is not None else value


Gigabytes = Annotated[float, BeforeValidator(without_gigabytes), Field(gt=0, le=100_000)]


class Setup(BaseModel):
    """Names are as people type them. `memory_gb` stands in for `hardware`, and `ram_gb` is the host's."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_max_length=500)

    model: str | None = None
    hardware: str | None = None
    quant: str | None = None
    engine: str | None = None
    kv: str | None = None
    depth: Annotated[int, BeforeValidator(_tokens), Field(ge=0, le=MOST_TOKENS)] | None = None
    concurrency: Annotated[int, Field(ge=1, le=MOST_REQUESTS)] | None = None
    ram_gb: Gigabytes | None = Field(default=None, validation_alias=AliasChoices("ram_gb", "ram", "host_ram_gb"))
    memory_gb: Gigabytes | None = Field(default=None, validation_alias=AliasChoices("memory_gb", "memory"))

    @model_validator(mode="before")
    @classmethod
    def _sizes_from_hardware(cls, given: Any) -> Any:
        """People give them as the rig, or with it: "16 GB", "4080 + 64 GB RAM"."""
        if not isinstance(given, dict):
            return given
        if ram := RAM_OF_A_RIG.search(str(given.get("hardware"))):
            given = given | {"hardware": ram.string[: ram.start()], "ram_gb": ram[1]}
        if size := memory_size(str(given.get("hardware"))):
            given = given | {"hardware": None, "memory_gb": size}
        return given


def read_setup(given: str | bytes | dict[str, Any]) -> Setup:
    """From a line of JSON, or from its keys. Keys that are no part of a setup are ignored."""
    try:
        return Setup.model_validate(given) if isinstance(given, dict) else Setup.model_validate_json(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise BenchsiftError(": ".join([*map(str, fault["loc"][:1]), fault["msg"]]) + ".") from None


@dataclass(frozen=True)
class NearReport:
    """A decode speed that someone reported, for each request, with the prefill of its run. `id` is its row's."""

    id: str
    decode: float
    prefill: float | None
    bound: str | None
    is_range: bool
    cited: bool
    trusted: bool
    model: str
    hardware: str
    quant: str | None
    engine: str | None
    offloaded: bool
    depth: int | None
    concurrency: int
    created: datetime | None
    post_id: str
    link: str | None


@dataclass(frozen=True)
class Estimate:
    """Speeds are tok/s for each request, `ttft` is in seconds and sizes are in GiB. A range holds 80% of reports.

    With no figure, `reason` says why. `reporters` counts the people with a trusted report of this very setup, and
    `doubtful_reporters` those with only a doubtful one.
    """

    model: str | None
    hardware: str | None
    quant: str | None = None
    engine: str | None = None
    depth: int | None = None
    concurrency: int | None = None
    decode: float | None = None
    low: float | None = None
    high: float | None = None
    prefill: float | None = None
    prefill_low: float | None = None
    prefill_high: float | None = None
    ttft: float | None = None
    ttft_low: float | None = None
    ttft_high: float | None = None
    fit: Verdict | None = None
    weights_gb: float | None = None
    kv_gb: float | None = None
    memory_gb: float | None = None
    host_gb: float | None = None
    basis: Literal["estimated"] = "estimated"
    rests_on: Literal["reports", "like setups", "physics"] | None = None
    reporters: int = 0
    doubtful_reporters: int = 0
    reason: str | None = None
    notes: list[str] = field(default_factory=list)
    nearest: list[NearReport] = field(default_factory=list)

    def to_pandas(self) -> "pandas.DataFrame":
        return Rows([self]).to_pandas()
