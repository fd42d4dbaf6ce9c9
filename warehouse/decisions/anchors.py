"""Finds a number again after its post was edited, or says that it cannot. It never guesses."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple, Self

Span = tuple[int, int]
Words = tuple[str, ...]

CONTEXT_CHARS = 100
ENOUGH_WORDS = 3
WORD = re.compile(r"\w+(?:[./]\w+)*")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
IDLE_ZEROS = re.compile(r"(?<=\d)\.0{1,2}$|(?<=\.\d)0$")
# With more places than this that fit, a number cannot be told from its equals.
MOST_PLACES = 50


class Sides(NamedTuple):
    """How many words agree before a number and after it, counted outwards up to the first that differs."""

    before: int = 0
    after: int = 0


class Fit(NamedTuple):
    in_line: Sides
    across_lines: Sides


@dataclass(frozen=True, slots=True)
class Anchor:
    """A number with the words around it. `twins` is how well the post's equal numbers fitted these words."""

    start: int
    text: str
    before: str
    after: str
    twins: Fit | None = None

    @classmethod
    def at(cls, post: str, span: Span) -> Self:
        alone = Place.at(post, span)
        return cls(span[0], alone.text, alone.before, alone.after, numbers_in(post).best_twins(alone))

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)

    @property
    def place(self) -> "Place":
        return Place(self.span, self.text, self.before, self.after)

    def follow(self, edited: str) -> Span | None:
        """The one place in the edited text that is still this number."""
        numbers, own = numbers_in(edited), self.place
        equal = list(islice(self._unlike_twins(own, numbers.equal_to(self.text)), MOST_PLACES))
        likely = [other for other in equal if _resembles(own, other)]
        untouched = [other for other in likely if (other.before, other.after) == (self.before, self.after)]
        found = untouched or [other for other in likely if not _is_rivalled(own, other, numbers.all)]
        return found[0].span if len(found) == 1 and len(equal) < MOST_PLACES else None

    def successor(self, edited: str) -> Span | None:
        """The one other number that stands among this one's words, as when the writer has changed the figure."""
        own, everyone = self.place, numbers_in(edited).all
        before, after = (everyone.beginning(side, own.words[0][side][:ENOUGH_WORDS]) for side in (0, 1))
        near = {*islice(before, MOST_PLACES), *islice(after, MOST_PLACES)}
        scores = {each: sum(map(sum, own.fit(each))) for each in near if _resembles(own, each)}
        best = [each for each, score in scores.items() if score == max(scores.values())]
        return best[0].span if len(best) == 1 and _plain(best[0].text) != _plain(self.text) else None

    def _unlike_twins(self, own: "Place", equal: "Places") -> Iterable["Place"]:
        """Those for which, on each side where the words told this number from its equals, they still do."""
        if self.twins is None:
            return equal.places
        for reach, (words, twins) in enumerate(zip(own.words, self.twins, strict=True)):
            if telling := [side for side in (0, 1) if twins[side] < len(words[side])]:
                starts = {side: words[side][: twins[side] + 1] for side in telling}
                rarest = min(telling, key=lambda side: equal.count(side, starts[side], reach))
                return (
                    each
                    for each in equal.beginning(rarest, starts[rarest], reach)
                    if all(each.words[reach][side][: len(start)] == start for side, start in starts.items())
                )
        return ()


@dataclass(frozen=True)
class Place:
    """Where a number stands in a text."""

    span: Span
    text: str
    before: str
    after: str

    @classmethod
    def at(cls, post: str, span: Span) -> Self:
        start, end = span
        return cls(span, post[start:end], post[max(start - CONTEXT_CHARS, 0) : start], post[end : end + CONTEXT_CHARS])

    @cached_property
    def line(self) -> tuple[str, str]:
        return self.before.rpartition("\n")[2], self.after.partition("\n")[0]

    @cached_property
    def words(self) -> list[tuple[Words, Words]]:
        """Outwards from the number, before it and after it: first within its line, then across lines."""
        return [
            (tuple(WORD.findall(before.lower())[::-1]), tuple(WORD.findall(after.lower())))
            for before, after in (self.line, (self.before, self.after))
        ]

    def fit(self, other: "Place") -> Fit:
        return Fit(*(Sides(*map(_agreeing, *pair)) for pair in zip(self.words, other.words, strict=True)))


class Places:
    """Sorted by the words on each side, so that those with like words are found without trying all."""

    def __init__(self, places: Iterable[Place]) -> None:
        self.places = list(places)
        self._sorted: dict[tuple[int, int], tuple[list[Words], list[Place]]] = {}

    def beginning(self, side: int, words: Words, reach: int = 0) -> Iterator[Place]:
        places = self._by(side, reach)[1]
        return (places[index] for index in self._range(side, words, reach))

    def count(self, side: int, words: Words, reach: int) -> int:
        return len(self._range(side, words, reach))

    def most_agreeing(self, place: Place, side: int, reach: int) -> int:
        """Of the others. The one that agrees most is a neighbour in the sorted list."""
        (keys, places), words = self._by(side, reach), place.words[reach][side]
        at = bisect_left(keys, words)
        near = (each for each in places[max(at - 1, 0) : at + 2] if each.span != place.span)
        return max((_agreeing(words, each.words[reach][side]) for each in near), default=0)

    def _range(self, side: int, words: Words, reach: int) -> range:
        keys = self._by(side, reach)[0]
        return range(bisect_left(keys, words), bisect_left(keys, (*words, "\U0010ffff")))

    def _by(self, side: int, reach: int) -> tuple[list[Words], list[Place]]:
        if (side, reach) not in self._sorted:
            places = sorted(self.places, key=lambda place: place.words[reach][side])
            self._sorted[side, reach] = [place.words[reach][side] for place in places], places
        return self._sorted[side, reach]


class Numbers:
    """The numbers of one text, found once for all the decisions on it."""

    def __init__(self, post: str) -> None:
        self._post = post
        self._spans: dict[str, list[Span]] = defaultdict(list)
        self._equal: dict[str, Places] = {}
        for match in NUMBER.finditer(post):
            self._spans[_plain(match[0])].append(match.span())

    @cached_property
    def all(self) -> Places:
        return Places(Place.at(self._post, span) for spans in self._spans.values() for span in spans)

    def equal_to(self, number: str) -> Places:
        """35.0 equals 35. What is more than digits, such as a range, must be written as it was."""
        if number not in self._equal:
            self._equal[number] = Places(Place.at(self._post, span) for span in self._spans_of(number))
        return self._equal[number]

    def best_twins(self, place: Place) -> Fit | None:
        equal = self.equal_to(place.text)
        if all(each.span == place.span for each in equal.places[:2]):
            return None
        return Fit(*(Sides(*(equal.most_agreeing(place, side, reach) for side in (0, 1))) for reach in (0, 1)))

    def _spans_of(self, number: str) -> Iterable[Span]:
        digits = NUMBER.search(number)
        if not digits:
            return places_of(number, self._post)
        spans = self._spans.get(_plain(digits[0]), [])
        if digits[0] == number:
            return spans
        starts = (start - digits.start() for start, _ in spans if start >= digits.start())
        whole = _whole(number)
        return (match.span() for start in starts if (match := whole.match(self._post, start)))


@lru_cache(maxsize=4)
def numbers_in(post: str) -> Numbers:
    return Numbers(post)


def places_of(number: str, post: str) -> Iterator[Span]:
    """Where the number is written, but not as a part of a longer one."""
    return (match.span() for match in _whole(number).finditer(post))


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _whole(number: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\d)(?<!\d[.,]){re.escape(number)}(?![.,]?\d)")


def _plain(number: str) -> str:
    return IDLE_ZEROS.sub("", number)


def _agreeing(words: Words, others: Words) -> int:
    differing = (index for index, (word, other) in enumerate(zip(words, others, strict=False)) if word != other)
    return next(differing, min(len(words), len(others)))


def _resembles(own: Place, other: Place) -> bool:
    """Its nearest words are the same, or most of its line's are."""
    reach = 0 if any(own.words[0]) else 1
    words, others = ([*before, *after] for before, after in (own.words[reach], other.words[reach]))
    agreeing = sum(own.fit(other)[reach])
    return agreeing >= min(ENOUGH_WORDS, len(words)) or 2 * len(set(words) & set(others)) > len(set(words))


def _is_rivalled(own: Place, candidate: Place, everyone: Places) -> bool:
    """Whether another number fits the old words better, as when the writer has changed the figure."""
    in_line, across_lines = own.fit(candidate)
    return any(
        not overlap(other.span, candidate.span)
        and all(theirs >= ours for theirs, ours in zip(own.fit(other).in_line, in_line, strict=True))
        for side, words in enumerate(own.words[1])
        if across_lines[side] < len(words)
        for other in islice(everyone.beginning(side, words[: across_lines[side] + 1], reach=1), MOST_PLACES)
    )
