"""The parts of which a model's name is made, and how each is written."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import regex

Kind = Literal["family", "version", "variant", "size", "active", "tag"]

NUMBER = r"\d{1,4}(?:\.\d{1,2})?"
SIZE = rf"(?:\d{{1,3}}x|e)?{NUMBER}b|\d{{2,3}}m|\d(?:\.\d{{1,2}})?t"
ACTIVE = rf"a{NUMBER}b|a\d00m"
# A month and day, or a year and month: 0528, 2507.
DATE_TAG = r"(?:0[1-9]|1[0-2])[0-3]\d|2[3-9](?:0[1-9]|1[0-2])"
VERSION = r"\p{L}?\d{1,2}(?:\.\d{1,2}){0,2}\p{L}?"
PIECE = regex.compile(rf"(?i)(?P<size>{SIZE})|(?P<active>{ACTIVE})|(?P<tag>{DATE_TAG})|(?P<version>{VERSION})")
ORDER = get_args(Kind)
BILLIONS = {"M": 0.001, "B": 1, "T": 1000}


class Piece(NamedTuple):
    """One part of a name in its canonical spelling, with what stands between it and the piece before."""

    kind: Kind
    text: str
    joint: str = "-"


class Parts(NamedTuple):
    """What a name states, whatever its order and case. Any part may be missing."""

    family: str | None = None
    version: str | None = None
    variants: frozenset[str] = frozenset()
    size: str | None = None
    active: str | None = None
    tag: str | None = None

    @staticmethod
    def of(pieces: Iterable[Piece]) -> "Parts":
        return _parts_of(tuple(pieces))

    @property
    def is_bare_size(self) -> bool:
        return not (self.family or self.version or self.variants)

    def states(self, piece: Piece) -> bool:
        key = key_of(piece)
        return key in self.variants if piece.kind == "variant" else key == getattr(self, piece.kind)

    def contradicts(self, other: "Parts") -> bool:
        pairs = zip(self._replace(variants=frozenset()), other, strict=True)
        return any(mine and theirs and mine != theirs for mine, theirs in pairs)


@dataclass(frozen=True, slots=True)
class ModelName:
    """A model's name, which may be partial: `Qwen3-30B-A3B`, `Gemma-3`, `70B`.

    `pieces` and `parts` hold what is certain. `name` says more where only one listed model fits: "Qwen 235B" is named
    `Qwen3-235B-A22B`, yet a thread may still show that a newer version was meant.
    """

    name: str
    pieces: tuple[Piece, ...]
    parts: Parts
    family: str | None = None
    total_params_b: float | None = None
    active_params_b: float | None = None
    hosted: bool = False
    widest_bits: float | None = None

    @property
    def specificity(self) -> int:
        """How many parts the name states."""
        return len(self.pieces)

    def pieces_of(self, *kinds: Kind) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.pieces if piece.kind in kinds)

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name


def key_of(piece: Piece) -> str:
    """A piece as it is compared: "V3" is "3", and "4.0" is "4"."""
    key = piece.text.lower()
    return key.removeprefix("v").removesuffix(".0") if piece.kind == "version" else key


def spelled(pieces: Iterable[Piece]) -> str:
    return "".join(piece.joint + piece.text for piece in pieces).lstrip("-")


def merged(first: Iterable[Piece], second: Iterable[Piece]) -> tuple[Piece, ...]:
    """The first pieces, with each of the second that they lack put in its usual place."""
    pieces = list(first)
    for piece in second:
        parts = Parts.of(pieces)
        if parts.states(piece) or (piece.kind != "variant" and getattr(parts, piece.kind)):
            continue
        later = (index for index, each in enumerate(pieces) if ORDER.index(each.kind) > ORDER.index(piece.kind))
        pieces.insert(next(later, len(pieces)), piece)
    return tuple(pieces)


@lru_cache(maxsize=1024)
def billions(size: str) -> float:
    """The number in a size: 30 for "30B", 3 for "A3B", 0.27 for "270M", 56 for "8x7B"."""
    experts, _, each = size[:-1].lower().lstrip("ae").rpartition("x")
    return round(float(experts or 1) * float(each) * BILLIONS[size[-1].upper()], 3)


def pieces_of(name: str, family: str) -> tuple[Piece, ...]:
    """The pieces of a canonical name. A name that does not begin with its family is headed by its first word."""
    first_word = regex.match(r"\p{L}*", name)
    starts_with_family = regex.match(rf"(?i){regex.escape(family)}(?!\p{{L}})", name)
    head = (starts_with_family or first_word or [""])[0] or name
    pieces = [Piece("family", head)]
    for joint, text in regex.findall(r"([-_ :]*)([^-_ :]+)", name[len(head) :]):
        pieces.append(Piece(_kind(text, {piece.kind for piece in pieces}), text, "-" if joint else ""))
    return tuple(pieces)


def _kind(text: str, taken: set[Kind]) -> Kind:
    form = PIECE.fullmatch(text)
    kind: Kind = form.lastgroup if form else "variant"  # type: ignore[assignment]
    if kind == "version" and "size" in taken:
        kind = "tag"
    return "variant" if kind in taken else kind


@lru_cache(maxsize=16384)
def _parts_of(pieces: tuple[Piece, ...]) -> Parts:
    keys = [(piece.kind, key_of(piece)) for piece in pieces]
    one = dict(keys)
    variants = frozenset(key for kind, key in keys if kind == "variant")
    return Parts(one.get("family"), one.get("version"), variants, one.get("size"), one.get("active"), one.get("tag"))
