"""The rules of `cues/counts.toml`, checked and compiled."""

from dataclasses import dataclass
from typing import Literal

import regex
from pydantic import BaseModel, ConfigDict

from benchsift.gazetteers.loader import read_data
from benchsift.normalize.sieve import BACKWARDS, Sieve

Kind = Literal["context", "depth", "tokens", "concurrency", "nothing"]


class RuleEntry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    kind: Kind
    before: str | None = None
    after: str | None = None
    least: int = 1
    most: int = 20_000_000
    scaled: bool = False
    but: frozenset[int] = frozenset()
    series: bool = False


class CountsFile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    parts: dict[str, str]
    words: dict[str, int]
    phrases: dict[Kind, dict[int, tuple[str, ...]]]
    rule: tuple[RuleEntry, ...]


@dataclass(frozen=True, slots=True)
class CountRule:
    entry: RuleEntry
    before: regex.Pattern[str] | None
    after: regex.Pattern[str] | None

    def allows(self, count: int) -> bool:
        return self.entry.least <= count <= self.entry.most and count not in self.entry.but


class CountRules:
    def __init__(self) -> None:
        self.data = data = CountsFile.model_validate(read_data("cues/counts"))
        self.all = [
            CountRule(entry, self._compiled(entry.before, BACKWARDS), self._compiled(entry.after))
            for entry in data.rule
        ]
        self._before = Sieve([BACKWARDS + (entry.before or "").format(**data.parts) for entry in data.rule])
        self._after = Sieve([(entry.after or "").format(**data.parts) for entry in data.rule])

    def worth_trying(self, lower: str, floor: int, start: int, end: int, ceiling: int) -> list[CountRule]:
        """In their order, the few rules that may fit the words around the number at `lower[start:end]`."""
        passing = set(self._after.passing(lower, end, ceiling)).intersection(self._before.passing(lower, floor, start))
        return [self.all[index] for index in sorted(passing)]

    def _compiled(self, pattern: str | None, flags: str = "") -> regex.Pattern[str] | None:
        return regex.compile(flags + pattern.format(**self.data.parts)) if pattern else None
