"""What the cells of a column or a row look like, taken together."""

from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from statistics import median
from typing import NamedTuple

from benchsift.extract.columns import patterns
from benchsift.extract.layout.cuts import DIGIT
from benchsift.extract.layout.tables import Cell
from benchsift.normalize.quantities import patterns as units
from benchsift.normalize.quantities.numbers import precision_of, read_number

# With no unit anywhere, a number that opens a longer cell is the start of a remark.
LONGEST_BARE = 40
LONGEST_CELL = 200
HIGHEST_RATING = 10


class Shape(Enum):
    TEXT = auto()
    BARE = auto()
    RATE = auto()
    TIME = auto()
    TOKENS = auto()
    OTHER_UNIT = auto()


class Content(NamedTuple):
    """`number` is the one that opens the cell."""

    shape: Shape
    number: float | None = None
    is_whole: bool = False
    is_round: bool = False


def content_of(written: str) -> Content:
    if not patterns.PLAIN_NUMBER.fullmatch(written):
        return _content_of_more(written)
    number, is_whole = float(written), "." not in written
    return Content(Shape.BARE, number, is_whole, is_whole and (number % 32 == 0 or number % 500 == 0))


@lru_cache(maxsize=4096)
def _content_of_more(written: str) -> Content:
    text = written[:LONGEST_CELL].lower()
    lead = patterns.CELL_LEAD.match(text)
    amount = patterns.IN_THOUSANDS.fullmatch(text) or (lead and units.AMOUNT.match(text, lead.end()))
    number = read_number(amount["low"]) if amount else None
    if not amount or number is None:
        has_rate = any(map(str.isdigit, text)) and len(text) <= LONGEST_BARE and units.RATE_UNIT_ANYWHERE.search(text)
        return Content(Shape.RATE if has_rate else Shape.TEXT)
    precision = precision_of(amount["low"])
    is_whole = precision >= 1 and "±" not in amount[0]
    is_round = is_whole and (precision >= 1000 or number % 32 == 0 or number % 500 == 0)
    return Content(_shape(text, amount.end()), number, is_whole, is_round)


def _shape(text: str, end: int) -> Shape:
    if end == len(text):
        return Shape.OTHER_UNIT if patterns.OUT_OF.match(text) else Shape.BARE
    if units.RATE_UNIT_ANYWHERE.search(text, end, end + LONGEST_BARE):
        return Shape.RATE
    if units.TIME_AFTER.match(text, end):
        return Shape.TIME
    if patterns.TOKENS_AFTER.match(text, end):
        return Shape.TOKENS
    if patterns.REMARK_AFTER.match(text, end):
        return Shape.BARE
    is_bare = len(text) <= LONGEST_BARE and patterns.AFTER_BARE.match(text, end) and not patterns.OUT_OF.match(text)
    return Shape.BARE if is_bare else Shape.OTHER_UNIT


class Contents:
    """Cells with no digit, such as "OOM" and "-", count only where all are such."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self.cells = [cell for cell in cells if DIGIT.search(cell.text)]
        self._contents = [content_of(cell.text) for cell in self.cells]
        self._shapes = Counter(content.shape for content in self._contents)
        self.numbers = [content.number for content in self._contents if content.number is not None]

    def are(self, *shapes: Shape) -> bool:
        """Whether most have one of the shapes."""
        return 2 * sum(self._shapes[shape] for shape in shapes) > len(self.cells)

    def have(self, shape: Shape) -> bool:
        return shape in self._shapes

    @property
    def are_whole(self) -> bool:
        return all(content.is_whole for content in self._contents if content.number is not None)

    @property
    def are_round(self) -> bool:
        return bool(self.numbers) and all(content.is_round for content in self._contents if content.number is not None)

    @property
    def are_lengths(self) -> bool:
        """As benchmarks set them. A rounded speed is seldom a multiple of 128, and often has a tilde."""
        return self.are_round and all(
            cell.text[0] != "~" and (number % 128 == 0 or cell.text[-1] in "kK")
            for cell, number in zip(self.cells, self.numbers, strict=False)
        )

    @property
    def are_ratings(self) -> bool:
        return self.are_whole and max(self.numbers, default=0) <= HIGHEST_RATING

    @property
    def are_settings(self) -> bool:
        """Nobody measures the same whole number each time, nor only powers of two."""
        numbers = self.numbers
        if not self.are_whole or len(numbers) < 2:
            return False
        is_constant = len(numbers) > 2 and len(set(numbers)) == 1
        return is_constant or self.are_round or self.are_ratings or all(int(n).bit_count() < 2 for n in numbers)

    def are_near(self, other: "Contents", factor: float) -> bool:
        ours, theirs = median(self.numbers or [0]), median(other.numbers or [0])
        return 0 < max(ours, theirs) <= factor * min(ours, theirs)
