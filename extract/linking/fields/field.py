"""What a field is. The linker asks each the same questions, and knows none by name."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.scopes import Lane
from benchsift.extract.linking.telling import Telling
from benchsift.extract.mention import Mention
from benchsift.extract.reading import Reading
from benchsift.normalize.names import Names

REMEMBERED_PAIRS = 65536


class Reach(Enum):
    """How far from a number its candidates may be."""

    NEAR = auto()
    POST = auto()
    WRITER = auto()
    THREAD = auto()


@dataclass(frozen=True, slots=True)
class Situation:
    """The post that a number is in, and all its numbers."""

    reading: Reading
    numbers: Lane


class Field:
    """As it stands, a setting: its candidates are the mentions of its name, and it fills the column of that name.

    `anchors` are the fields, decided earlier, with which it must agree.
    """

    reach = Reach.WRITER
    shared_tables: tuple[str, ...] = ("setup", "setting")
    may_be_implied = False
    # Whether it is a matter of one's own machine, and so is seldom known for a provider's speed.
    is_local = False

    def __init__(self, name: str, names: Names, anchors: Sequence["Field"] = ()) -> None:
        self.name, self.names, self.anchors = name, names, anchors
        self.tables = (*self.shared_tables, name)

    def candidates(self, reading: Reading) -> Iterable[Candidate]:
        return [self.candidate(reading, mention.value, [mention]) for mention in reading.mentions.of(self.name)]

    def candidate(self, reading: Reading, value: Any, mentions: Sequence[Mention], *features: str) -> Candidate:
        start, end = mentions[0].start, mentions[-1].end
        sources, gist = [(reading, mention) for mention in mentions], None if value is None else self.gist(value)
        return Candidate(value, gist, reading, start, end, reading.place(start), sources, list(features))

    def implied(self, telling: Telling, situation: Situation) -> list[Alternative]:
        """The values that follow from the number's other fields."""
        return []

    def gist(self, value: Any) -> Hashable:
        hashable: Hashable = value
        return hashable

    def agree(self, one: Any, other: Any) -> bool:
        """Whether two values may speak of the same thing."""
        return bool(one == other)

    def difference(self, value: Any, other: Any) -> str | None:
        """How a value goes beyond one that it agrees with, as the start of a feature."""
        return None

    def may_be_the_subject(self, telling: Telling, found: Candidate) -> bool:
        if found.is_unread or found.value is None:
            return found.is_unread
        # What heads a number's row, or is compared right beside it, is what ran.
        heads_its_row = found.place.cell and found.place.line is telling.place.line and not found.place.cell.column
        is_beside = found.place.clause == telling.place.clause or 0 < telling.start - found.end <= len(" (~")
        is_compared = found.is_compared and is_beside
        return found.in_use or bool(heads_its_row and found.is_item) or (is_compared and not found.is_part)

    def borrowing(self, reply: Reading, theirs: Reading) -> Sequence[str]:
        """The features of taking a value from another person's post."""
        return ()

    def features_of_value(self, value: Any, reading: Reading) -> Iterable[str]:
        """What the rest of the post says for or against a value, whichever number asks."""
        return ()

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        """Those of each value beside the number and its other fields."""

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        """All that the features ask of a number. Rows of one table that are alike in it share a choice."""
        return tuple(choice.best.gist if (choice := telling.choices.get(each.name)) else None for each in self.anchors)

    def columns(self, value: Any) -> dict[str, Any]:
        return {self.name: value}

    def is_known(self, found: Candidate) -> bool:
        return all(mention.known for _, mention in found.sources)


class NameField(Field):
    """A field whose values may be vague, so that a fuller name elsewhere in the thread may complete them."""

    reach = Reach.THREAD
    shared_tables: tuple[str, ...] = ("setup", "name")

    def __init__(self, name: str, names: Names, anchors: Sequence[Field] = ()) -> None:
        super().__init__(name, names, anchors)
        self._refines = lru_cache(maxsize=REMEMBERED_PAIRS)(self.refines)

    def refines(self, vague: Any, exact: Any) -> bool:
        """Whether a writer who says one may mean the other."""
        return False

    def agree(self, one: Any, other: Any) -> bool:
        if one is None or other is None or one == other:
            return bool(one == other)
        return self._refines(one, other) or self._refines(other, one)

    def complete(self, short: Candidate, other: Candidate) -> Any:
        """The value that `short` has if it speaks of `other`, or None if it cannot."""
        return other.value if self._refines(short.value, other.value) else None

    def completion_features(self, short: Candidate, other: Candidate, value: Any) -> Iterable[str]:
        return ()

    def features_as_written(self, found: Candidate) -> Iterable[str]:
        """Those that do not hold once it is filled in."""
        return ()

    def is_partial(self, found: Candidate) -> bool:
        """Whether a name that could be filled in is the less likely for that."""
        return True
