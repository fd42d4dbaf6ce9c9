"""One measurement with its setup, gathered from all the places where it is told."""

from dataclasses import dataclass
from typing import Any

from benchsift.extract.figure import Figure
from benchsift.extract.linking.ranking import Choice
from benchsift.extract.linking.relations import IN_LINE
from benchsift.extract.linking.telling import BARE_NUMBER, BASIS, CITED, RETELLING, Telling
from benchsift.extract.reading import Reading

LIKELY, SURE = 0.5, 0.75


@dataclass(slots=True, eq=False)
class Result:
    reading: Reading
    tellings: list[Telling]
    choices: dict[str, Choice]

    @classmethod
    def of(cls, reading: Reading, tellings: list[Telling]) -> "Result":
        if len(tellings) == 1:
            return cls(reading, tellings, tellings[0].choices)
        choices = dict(tellings[0].choices)
        for name in dict.fromkeys(name for telling in tellings for name in telling.choices):
            if name not in (RETELLING, BARE_NUMBER, "metric"):
                told = (telling for telling in tellings if name in telling.choices)
                best = max(told, key=lambda telling: _standing(telling, name, is_fullest=telling is tellings[0]))
                choices[name] = best.choices[name]
        return cls(reading, tellings, choices)

    @property
    def figure(self) -> Figure:
        return self.tellings[0].figure

    @property
    def metric(self) -> str:
        return self.tellings[0].metric

    @property
    def basis(self) -> str:
        return "estimated" if not self.value(BASIS) else "cited" if self.tellings[0].value(CITED) else "measured"

    def value(self, field: str) -> Any:
        choice = self.choices.get(field)
        return choice.value if choice else None


def _standing(telling: Telling, field: str, *, is_fullest: bool) -> tuple[bool, bool, bool, float]:
    """A value written right beside a telling comes first, then a likely one, then the fullest telling's word."""
    choice = telling.choices[field]
    is_likely = choice.value is not None and choice.probability > LIKELY
    is_beside = is_likely and choice.relation is not None and choice.relation.rank <= IN_LINE
    return is_beside, is_likely and (is_fullest or choice.probability > SURE), is_fullest, choice.probability
