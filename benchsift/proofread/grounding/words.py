"""Finds a reply's words in the thread, whatever it did to their case, spacing and Markdown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from benchsift.extract.row import Evidence, MentionRecord
from benchsift.normalize.quantities.number_words import NUMBER_IN_WORDS
from benchsift.normalize.quantities.numbers import NUMBER
from benchsift.proofread.subject import Subject
from benchsift.warehouse.findings.finding import PROOFREAD_RULE

LONGEST_QUOTE = 300
MOST_PIECES = 3
# Other scripts may put no space between words, so each of their letters stands alone.
WORD = regex.compile(r"\d+(?:\.\d+)*|\p{Latin}+|\p{L}")
DIGITS = rf"(?<!\d)(?!(?<=[\p{{L}}.])\.)(?P<digits>{NUMBER})(?P<scale> ?k(?![a-z])|k(?=t)|m\b)?"
ANY_NUMBER = regex.compile(rf"(?i){DIGITS}|\b(?=[a-z])(?:{NUMBER_IN_WORDS})\b")
NAME_KINDS = frozenset({"model", "hardware", "quant", "kv"})


@dataclass(frozen=True, slots=True)
class Place:
    """`step` is 0 in the post itself, 1 in its parent, and so on."""

    step: int
    start: int
    end: int

    def overlaps(self, other: "Place") -> bool:
        return self.step == other.step and self.start < other.end and other.start < self.end

    def distance(self, number: "Place") -> tuple[int, int]:
        """A setup is more often told before its number than after it."""
        if self.step != number.step:
            return abs(self.step - number.step), self.start
        return 0, max(number.start - self.end, 2 * (self.start - number.end), 0)


# The places that a value's words may have: one list for each piece of it.
Pieces = list[list[Place]]


class ThreadWords:
    def __init__(self, subject: Subject) -> None:
        self._posts = subject.posts
        self._steps = steps = {post.id: step for step, post in enumerate(subject.posts)}
        self._mentions: dict[str, list[tuple[MentionRecord, Place]]] = defaultdict(list)
        self._in_names: set[tuple[int, int]] = set()
        for each in subject.mentions:
            place = Place(steps[each.post_id], each.start_char, min(each.end_char, each.start_char + LONGEST_QUOTE))
            self._mentions[each.kind].append((each, place))
            if each.kind in NAME_KINDS:
                self._in_names.update((place.step, at) for at in range(place.start, place.end))

    def places(self, words: str) -> list[Place]:
        wanted = [word.lower() for word in WORD.findall(words)]
        keys, places, starts = self._index
        runs = (at for at in starts.get(wanted[0], ()) if keys[at : at + len(wanted)] == wanted) if wanted else ()
        ends = ((places[at], places[at + len(wanted) - 1]) for at in runs)
        return [Place(a.step, a.start, b.end) for a, b in ends if a.step == b.step and b.end - a.start <= LONGEST_QUOTE]

    def pieces(self, words: str) -> Pieces:
        """For a name whose parts stand apart. Empty unless every word is found, and no piece is a bare number."""
        rest: list[str] = WORD.findall(words)
        pieces: Pieces = []
        while rest and len(pieces) < MOST_PIECES:
            length = 0
            while length < len(rest) and self.places(" ".join(rest[: length + 1])):
                length += 1
            # "3 27" may stand somewhere by chance, and would leave the "b" alone.
            if 1 < length < len(rest) and len(rest[length]) == 1 and rest[length].isalpha():
                length -= 1
            piece, rest = " ".join(rest[:length]), rest[length:]
            if len(piece) < 3:
                return []
            pieces.append(self.places(piece))
        return [] if rest else pieces

    def mentions(self, *kinds: str) -> list[tuple[MentionRecord, Place]]:
        return [each for kind in kinds for each in self._mentions[kind]]

    def mentions_at(self, kind: str, places: Sequence[Place]) -> list[tuple[MentionRecord, Place]]:
        covered = {(place.step, at) for place in places for at in range(place.start, place.end)}
        return [
            (mention, place)
            for mention, place in self._mentions[kind]
            if any((place.step, at) in covered for at in range(place.start, place.end))
        ]

    def is_in_a_name(self, place: Place) -> bool:
        return (place.step, place.start) in self._in_names

    @cached_property
    def numbers(self) -> list[tuple[str, Place]]:
        """Every number as it is written, but for those in names."""
        found = (
            (number[0], Place(step, *number.span()))
            for step, post in enumerate(self._posts)
            for number in ANY_NUMBER.finditer(post.text)
        )
        return [(number, place) for number, place in found if not self.is_in_a_name(place)]

    def place_of(self, quote: Evidence) -> Place:
        return Place(self._steps.get(quote.post_id, -1), quote.start_char, quote.end_char)

    def text_at(self, place: Place) -> str:
        return self._posts[place.step].text[place.start : place.end]

    def quotes(self, field: str, places: Iterable[Place]) -> Iterator[Evidence]:
        for place in dict.fromkeys(places):
            yield Evidence(
                field=field,
                post_id=self._posts[place.step].id,
                start_char=place.start,
                end_char=place.end,
                text=self.text_at(place),
                rule=PROOFREAD_RULE,
                confidence=1,
            )

    @cached_property
    def _index(self) -> tuple[list[str], list[Place], dict[str, list[int]]]:
        keys: list[str] = []
        places: list[Place] = []
        starts: dict[str, list[int]] = defaultdict(list)
        for step, post in enumerate(self._posts):
            for word in WORD.finditer(post.text):
                starts[key := word[0].lower()].append(len(keys))
                keys.append(key)
                places.append(Place(step, *word.span()))
        return keys, places, starts


def nearest(pieces: Pieces, number: Place) -> list[Place]:
    return [min(places, key=lambda place: place.distance(number)) for places in pieces]
