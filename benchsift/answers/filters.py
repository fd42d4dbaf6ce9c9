"""The filters of a question, as people give them to a command or to the API."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any

from duckdb import DuckDBPyConnection
from pydantic import BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError, with_config

from benchsift.answers.counts import memory_size, token_count, without_gigabytes
from benchsift.answers.figure_text import DEPTH_BANDS, listed
from benchsift.answers.question import NameReader
from benchsift.user_gazetteers import gazetteers_with
from benchsift.warehouse.answers.reported import reported_names
from benchsift.warehouse.answers.selection import Selection
from benchsift.warehouse.connection import reading
from benchsift.warehouse.errors import BenchsiftError
from benchsift.warehouse.names.taught import taught_files

DEEPEST = 10**9
NAMED_DEPTHS = {"shallow": (0, 0), "deep": (min(DEPTH_BANDS), DEEPEST)}
CHOICES = {
    "placement": ("gpu", "hybrid", "cpu", "cloud", "unstated"),
    "metric": ("decode", "prefill", "end_to_end", "ttft"),
}
Gigabytes = Annotated[float, BeforeValidator(without_gigabytes), Field(ge=0)]
Day = Annotated[date, BeforeValidator(lambda day: day.date() if isinstance(day, datetime) else day)]


class QuestionError(BenchsiftError):
    """The question is put wrongly, whatever the warehouse holds."""


@with_config(ConfigDict(coerce_numbers_to_str=True))
@dataclass(frozen=True, kw_only=True)
class Filters:
    """`memory` and `ram` are upper limits in GB, of the rig's devices and of the host."""

    model: str | None = None
    hardware: str | None = None
    quant: str | None = None
    engine: str | None = None
    placement: str | None = None
    metric: str | None = None
    depth: str | int | None = None
    concurrency: int | None = None
    speculative: bool | None = None
    memory: Gigabytes | None = None
    cards: int | None = None
    host: str | None = None
    ram: Gigabytes | None = None
    since: Day | None = None
    until: Day | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise QuestionError(f"The {name} is {listed(choices, 'or')}.")
        if self.since and self.until and self.since > self.until:
            raise QuestionError("The day of `since` is later than that of `until`.")
        self.depths()

    def depths(self) -> tuple[int, int] | None:
        if self.depth is None:
            return None
        if named := NAMED_DEPTHS.get(str(self.depth).strip().lower()):
            return named
        if (tokens := token_count(str(self.depth))) is None:
            raise QuestionError(f"A depth is shallow, deep or a count such as 32k, not {self.depth!r}.")
        return tokens, tokens

    def selection(self, names: NameReader) -> Selection:
        size = memory_size(self.hardware)
        selection = Selection(
            placement=self.placement,
            metric=self.metric,
            depths=self.depths(),
            concurrency=self.concurrency,
            speculative=self.speculative,
            most_memory_gb=size or self.memory,
            cards=self.cards,
            host=self.host,
            most_ram_gb=self.ram,
            since=self.since,
            until=self.until,
        )
        hardware = None if size else self.hardware
        selection = names.narrowed(selection, model=self.model, hardware=hardware, quant=self.quant, engine=self.engine)
        if hardware and self.cards and (rigs := names.rigs_with_the_cards_of(hardware, alone=True)):
            return replace(selection, rigs=rigs)
        return selection


def read_filters(**given: Any) -> Filters:
    """Takes values as people give them: `hardware=3090`, `memory="24 GB"`, `since="2026-01-01"`."""
    if unknown := given.keys() - {each.name for each in fields(Filters)}:
        raise TypeError(f"There is no filter {min(unknown)!r}.")
    try:
        return TypeAdapter(Filters).validate_python(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise QuestionError(f"{fault['loc'][0]}: {fault['msg']}.") from None


@contextmanager
def asking(db: Path, gazetteer: Path | None) -> Iterator[tuple[DuckDBPyConnection, NameReader]]:
    """Leave it before printing: a pager must not hold the warehouse locked."""
    with reading(db) as connection:
        gazetteers = gazetteers_with(taught_files(connection), db, gazetteer)
        yield connection, NameReader(gazetteers, reported_names(connection))
