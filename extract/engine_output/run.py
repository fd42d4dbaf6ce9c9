"""What an engine's output says of one run, whether it came as lines, JSON, CSV or a table."""

from dataclasses import dataclass, field
from typing import get_args

import regex

from benchsift.gazetteers.outputs import Duration, Result, Slot

RESULTS = frozenset(get_args(Result))
TELLS_A_RESULT = RESULTS | frozenset(get_args(Duration))
GROUPED = r"[1-9]\d{0,2}(?:,\d{3}){1,4}(?!\d)(?:\.\d{1,20})?"
# Programs print a decimal comma where the computer's language has one.
PLAIN = r"\d{1,20}(?:[.,]\d{1,20})?(?:e[+-]\d\d?)?"
NUMBER = rf"(?:{GROUPED}|{PLAIN})(?!\d)"
WHOLE_NUMBER = regex.compile(rf"(?P<grouped>{GROUPED})|{PLAIN}")


@dataclass(frozen=True, slots=True)
class Value:
    """`label` is the span of the words that say what it is: its line's, its key or its header."""

    slot: Slot
    start: int
    end: int
    text: str
    label: tuple[int, int] | None = None

    @property
    def digits(self) -> str:
        """The number as Python writes it, or nothing if it is no number."""
        found = WHOLE_NUMBER.fullmatch(self.text)
        return self.text.replace(",", "" if found["grouped"] else ".") if found else ""

    @property
    def number(self) -> float | None:
        digits = self.digits
        return float(digits) if digits else None


@dataclass(slots=True, eq=False)
class Run:
    """`results` are the values that may become rows, and `setup` has the others by their role or flag."""

    format: str
    results: list[Value] = field(default_factory=list)
    setup: dict[str, Value] = field(default_factory=dict)
    # False for a program whose keys were only guessed from their words.
    is_listed: bool = True
    engine: str | None = None
    # The span of the header that it stands under.
    header: tuple[int, int] | None = None

    def add(self, value: Value) -> None:
        slot = value.slot
        if slot.role in TELLS_A_RESULT:
            if slot.rough:
                self.results = [other for other in self.results if other.slot != slot]
            self.results.append(value)
        elif slot.role not in ("n", "text") and value.text:
            known = self.setup.get(slot.flag or slot.role)
            if known is None or known.slot.rough or not slot.rough:
                self.setup[slot.flag or slot.role] = value

    def count(self, role: str) -> int | None:
        number = self.setup[role].number if role in self.setup else None
        return None if number is None else round(number)

    def rate(self, role: str) -> float:
        return next((value.number or 0 for value in self.results if value.slot.role == role), 0)
