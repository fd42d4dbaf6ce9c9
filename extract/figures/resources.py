"""Finds the memory and power that a run used, and its draft acceptance."""

from collections.abc import Iterator

import regex

from benchsift.extract.figure import Figure, make_figure
from benchsift.extract.text.spans import Taken
from benchsift.gazetteers.loader import read_data
from benchsift.normalize.hardware.cues import ending_at, starting_at


class ResourceReader:
    """Tries the rules of `cues/resources.toml` on each number that has one of their units."""

    def __init__(self) -> None:
        data = read_data("cues/resources")
        parts = data["parts"]
        self._units: dict[str, str] = data["units"]
        self._unit = regex.compile(r"\+? ?(\L<units>)(?:(?![\p{L}\d/])|(?=machine\b))", units=list(self._units))
        self._keys = {unit: regex.compile(f"(?r){key}") for unit, key in data["keys"].items()}
        self._rules = [
            (
                rule,
                regex.compile(f"(?r){rule.get('before', '').format(**parts)}"),
                regex.compile(rule.get("after", "").format(**parts)),
            )
            for rule in data["rule"]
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
            if unit in rule["units"] and starting_at(after, lower, stop) and ending_at(before, lower, start):
                figure = make_figure(amount, unit, rule["name"], stop) if "metric" in rule else None
                if figure:
                    figure.metric = rule["metric"]
                return figure
        return None
