"""A figure with the choices made for it so far."""

from dataclasses import dataclass, field
from typing import Any

from benchsift.extract.figure import Figure
from benchsift.extract.layout.page import Place
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.ranking import Choice

# The decisions that fill no field from mentions. Each has a table of weights of its own.
BARE_NUMBER, BASIS, CITED, RETELLING = "bare_number", "basis", "cited", "retelling"


@dataclass(slots=True, eq=False)
class Telling:
    """One place where a number is told. The rows of a table may share a choice."""

    figure: Figure
    place: Place
    choices: dict[str, Choice] = field(default_factory=dict)
    metric: str = ""

    @property
    def start(self) -> int:
        return self.figure.start

    def value(self, decision: str) -> Any:
        choice = self.choices.get(decision)
        return choice.best.value if choice else None

    def chosen(self, decision: str) -> Candidate | None:
        choice = self.choices.get(decision)
        return choice.best.candidate if choice else None
