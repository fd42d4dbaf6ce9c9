"""Finds the memory and power that a run used, and its draft acceptance."""

from collections.abc import Iterator
from typing import Literal

import regex
from pydantic import BaseModel, ConfigDict

from benchsift.extract.figure import Figure, make_figure
from benchsift.extract.text.spans import Taken
from benchsift.gazetteers.loader import read_data
from benchsift.normalize.hardware.cues import ending_at, starting_at


class ResourceRule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    units: frozenset[str]
    metric: Literal["vram", "ram", "power", "draft_acceptance"] | None = None
    before: str = ""
    after: str = ""


class ResourcesFile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    units: dict[str, str]
    keys: dict[str, str]
    parts: dict[str, str]
    rule: tuple[ResourceRule, ...]


class ResourceReader:
    """Tries the rules of `cues/resources.toml` on each number that has one of their units."""

    def __init__(self) -> None:
        data = ResourcesFile.model_validate(read_data("cues/resources"))
        self._units = data.units
        self._unit = regex.compile(r"\+? ?(\L<units>)(?:(?![\p{L}\d/])|(?=machine\b))", units=list(self._units))
        self._keys = {unit: regex.compile(f"(?r){key}") for unit, key in data.keys.items()}
        self._rules = [
            (
                rule,
                regex.compile(f"(?r){rule.before.format(**data.parts)}"),
                regex.compile(rule.after.format(**data.parts)),
            )
            for rule in data.rule
        ]

    def unit_in(self, header: str) -> str | None:
        return next((self._units[word] for word in regex.findall(r"\w+|%", header) if word in self._units), None)

    def find(self, amounts: list[regex.Match[str]], taken: Taken) -> Iterator[Figure]:
        for amount in amounts:
            if taken.overlaps(*amount.span()):
                continue
            written = starting_at(self._unit, amount.string, amount.end())
            unit, stop = (self._units[written[1]], written.end()) if written else (self._implied(amount), amount.end())
            if unit and (figure := self._read(amount, unit, stop)):
                yield figure

    def _implied(self, amount: regex.Match[str]) -> str | None:
        keyed = (unit for unit, key in self._keys.items() if ending_at(key, amount.string, amount.start()))
        return next(keyed, "ratio" if amount[0].startswith("0.") else None)

    def _read(self, amount: regex.Match[str], unit: str, stop: int) -> Figure | None:
        lower, start = amount.string, amount.start()
        for rule, before, after in self._rules:
            if unit in rule.units and starting_at(after, lower, stop) and ending_at(before, lower, start):
                figure = make_figure(amount, unit, rule.name, stop) if rule.metric else None
                if figure:
                    figure.metric = rule.metric
                return figure
        return None
