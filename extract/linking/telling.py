"""A figure with the choices made for it so far, and the rivals that compete with it for mentions."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Any

from benchsift.extract.figure import Figure
from benchsift.extract.layout.page import Place
from benchsift.extract.linking.candidates import Candidate
from benchsift.extract.linking.ranking import Choice
from benchsift.extract.linking.relations import RANKS, relation


@dataclass(slots=True, eq=False)
class Telling:
    """One place where a number is told."""

    figure: Figure
    place: Place
    choices: dict[str, Choice] = field(default_factory=dict)
    metric: str = ""

    @property
    def start(self) -> int:
        return self.figure.start

    def value(self, decision: str) -> Any:
        choice = self.choices.get(decision)
        return choice.value if choice else None


class Lane:
    """Tellings of one metric. A prefill and a decode speed share a setup, but two decode speeds seldom do."""

    def __init__(self, tellings: list[Telling]) -> None:
        self.tellings = tellings
        self.starts = [telling.start for telling in tellings]
        self.index = {telling: index for index, telling in enumerate(tellings)}
        self.by_sentence: dict[int, list[Telling]] = {}
        for telling in tellings:
            self.by_sentence.setdefault(telling.place.sentence, []).append(telling)
        self._owners: dict[int, tuple[Telling, str]] = {}

    def between(self, telling: Telling, offset: int) -> int:
        """How many others stand between a telling and an offset."""
        steps = bisect_left(self.starts, offset) - self.index[telling]
        return steps - 1 if steps > 0 else -steps

    def previous(self, telling: Telling) -> Telling | None:
        index = self.index[telling]
        return self.tellings[index - 1] if index else None

    def owner(self, candidate: Candidate) -> tuple[Telling, str]:
        """The neighbouring telling to which a mention is tied most tightly, and that tie."""
        if candidate.start not in self._owners:
            index = bisect_left(self.starts, candidate.start)
            ties = [
                (other, relation(other.place, candidate.place))
                for other in self.tellings[max(index - 1, 0) : index + 1]
            ]
            self._owners[candidate.start] = min(
                ties, key=lambda tie: (RANKS[tie[1]], distance(tie[0].figure, candidate))
            )
        return self._owners[candidate.start]


def distance(figure: Figure, candidate: Candidate) -> int:
    return max(candidate.start - figure.stop, figure.start - candidate.end, 0)
