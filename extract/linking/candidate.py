"""A value that a post offers for a field, with what is true of it whichever number asks."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from benchsift.extract.layout.page import Place
from benchsift.extract.mention import Mention
from benchsift.extract.reading import Reading


@dataclass(slots=True, eq=False)
class Candidate:
    """Its value is None where the words name nothing that could be read: "my card", or an unknown model."""

    value: Any
    # Candidates with one gist pool their probability: a card is the same with or without its memory size.
    gist: Hashable
    reading: Reading
    start: int
    end: int
    place: Place
    # The mentions that give its value: several for a rig, or for shorthand that was filled in.
    sources: list[tuple[Reading, Mention]]
    features: list[str] = field(default_factory=list)
    # Planned, compared with, removed or someone else's.
    is_spoken_of: bool = False
    is_compared: bool = False
    is_sold: bool = False
    is_owned: bool = False
    # In a list of specs: after "GPU:", or under "Setup".
    is_declared: bool = False
    # In a sentence on the setup, which holds for more numbers than those that it goes on to give.
    is_of_the_setup: bool = False
    # A card of a rig, or the CPU beside a GPU.
    is_part: bool = False
    # When names are paired off with numbers, "A + B" is one item and "A and B" two.
    is_item: bool = True
    is_unread: bool = False
    is_listed: bool = False
    is_filled_in: bool = False
    # "All the models are Q4", "I only run Q6".
    is_for_all: bool = False

    @property
    def mention(self) -> Mention:
        return self.sources[0][1]

    @property
    def in_use(self) -> bool:
        return not (self.is_spoken_of or self.is_part)

    def place_seen_from(self, offset: int) -> Place:
        """A rig is where its nearest card is."""
        return self.reading.place(self.end - 1) if offset > self.end and len(self.sources) > 1 else self.place

    def gap_to(self, start: int, end: int) -> int:
        return max(self.start - end, start - self.end, 0)
