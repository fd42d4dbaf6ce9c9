"""What a page can be filtered by. Each value has a number, and the script keeps what has all the chosen numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from benchsift.answers import figure_text
from benchsift.site import words
from benchsift.site.content.subjects import Subject, names_in
from benchsift.warehouse.answers.selection import Record

NAMES = ("family", "model", "device", "cards", "placement", "quant")
PLACEMENTS = {value or "unstated": label for value, label in words.PLACEMENTS.items()}


class Option(NamedTuple):
    value: str
    label: str
    number: int


class Filters:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        values = {value for card in subject.cards for figure in card.figures for value in _values(figure)}
        choices = Counter(name for name, _ in values)
        offered = [(name, value) for name, value in values if choices[name] > 1 and name != subject.kind]
        ordered = sorted(offered, key=lambda pair: (pair[0], pair[1].casefold(), pair[1]))
        self._numbers = {value: number for number, value in enumerate(ordered)}

    def numbers(self, *rows: Record) -> list[int]:
        values = {value for row in rows for value in _values(row)} if self._numbers else ()
        return sorted(self._numbers[value] for value in values if value in self._numbers)

    def of(self, *rows: Record) -> str:
        """For an element's `data-is`."""
        return " ".join(map(str, self.numbers(*rows)))

    def choice(self, row: Record) -> dict[str, str]:
        """The filters that come closest to this row."""
        return {name: value for name, value in _values(row) if (name, value) in self._numbers and name != "family"}

    def options(self) -> dict[str, list[Option]]:
        options: dict[str, list[Option]] = {name: [] for name in NAMES}
        for (name, value), number in self._numbers.items():
            options[name].append(Option(value, PLACEMENTS[value] if name == "placement" else value, number))
        return {name: each for name, each in options.items() if each}

    def tallies(self) -> Record:
        """What the script counts under a filter, also where it is on another page: `[count, *numbers]` for each."""
        left_out = {
            reason_words: self._tally((row["speeds"], [row]) for row in self._subject.left_out if row["reason"] == why)
            for why, reason_words in figure_text.LEFT_OUT.items()
        }
        return {
            "cards": self._tally((1, card.figures) for card in self._subject.cards if card.confirmed),
            "unconfirmed": self._tally((1, card.figures) for card in self._subject.cards if not card.confirmed),
            "leftOut": [[reason, tally] for reason, tally in left_out.items() if tally],
        }

    def _tally(self, counted: Iterable[tuple[int, list[Record]]]) -> list[list[int]]:
        counts: Counter[tuple[int, ...]] = Counter()
        for count, rows in counted:
            counts[tuple(self.numbers(*rows))] += count
        return [[count, *numbers] for numbers, count in counts.items()]


def _values(row: Record) -> Iterator[tuple[str, str]]:
    yield from ((kind.value, name) for kind, name in names_in(row))
    if row["devices"]:
        yield "cards", "one" if row["cards"] == 1 else "several"
    yield "placement", row["placement"] or "unstated"
    if row["quant"]:
        yield "quant", row["quant"]
