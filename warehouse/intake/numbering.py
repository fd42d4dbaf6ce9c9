"""Whether two files give the same ids to the same posts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

Label = tuple[str | None, str]

# Even steady ids seem to move now and then, as when one person says the same thing twice.
KEPT_FOR_EACH_MOVED = 10


class Entry(NamedTuple):
    thread: str | None
    given_id: str
    author: str | None
    digest: str
    is_stub: bool


class Roster:
    """The posts of one file, by their ids. An id that repeats names none."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        distinct = set(entries)
        uses = Counter((each.thread, each.given_id) for each in distinct)
        self.by_label: dict[Label, Entry] = {each[:2]: each for each in distinct if uses[each[:2]] == 1}
        self.has_repeats = len(self.by_label) < len(distinct)
        self.words = {(each.author, each.digest) for each in distinct if not each.is_stub}


@dataclass(frozen=True, slots=True)
class Numbering:
    """Counts of posts: with the same id and text; with the same id and another text; and with an id that moved."""

    kept: int
    changed: int
    moved: int
    # The different people who have the same id in both files, with another text.
    editors: int

    @classmethod
    def between(cls, one: Roster, other: Roster) -> Self:
        one, other = sorted((one, other), key=lambda roster: len(roster.by_label))
        kept = changed = moved = 0
        editors = set()
        for label, entry in one.by_label.items():
            twin = other.by_label.get(label)
            if twin and twin.author and entry.author and twin.author != entry.author:
                moved += 1
            elif twin and twin.digest == entry.digest:
                kept += 1
            elif (entry.author, entry.digest) in other.words:
                moved += 1
            elif twin:
                changed += 1
                editors.add(entry.author)
        return cls(kept, changed, moved, len(editors - {None}))

    @property
    def restarts(self) -> bool:
        return self.moved * KEPT_FOR_EACH_MOVED > self.kept

    @property
    def is_steady(self) -> bool:
        agreeing = self.kept + (self.editors if self.editors > 1 else 0)
        return not self.restarts and agreeing >= max(self.changed, 1)

    @property
    def allows_an_edit(self) -> bool:
        """A single changed post is an edit as likely as not. Many at once are other posts."""
        return self.is_steady or (not self.restarts and self.changed <= 1)
