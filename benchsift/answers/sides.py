"""Reads the things that a comparison sets against each other."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from benchsift.answers.figure_text import listed
from benchsift.answers.question import NameReader, UnknownNameError
from benchsift.warehouse.answers.figures import Side
from benchsift.warehouse.answers.selection import Selection
from benchsift.warehouse.errors import BenchsiftError

# What can be compared, and the field of a selection that lists its names.
COMPARABLE = {"hardware": "rigs", "quant": "quants", "engine": "engines"}
VERSUS = re.compile(r"(?i)(?:^|\s)(?:vs\.?|versus)(?:\s|$)")
SPACES_ADVICE = 'Put a name that has spaces in quotes, or "vs" between the names.'


def split_sides(texts: Sequence[str]) -> Sequence[str]:
    """People type `rtx 3090 vs rtx 4090` and `3090,4090` as well."""
    parts = VERSUS.split(" ".join(texts))
    if len(parts) == 1:
        parts = texts[0].split(",") if len(texts) == 1 else list(texts)
    return [part.strip() for part in parts if part.strip()]


def kind_of(names: NameReader, texts: Sequence[str]) -> str:
    """Whether the texts are all hardware, all quants or all engines."""
    faults = {kind: [fault for text in texts if (fault := _fault(names, kind, text))] for kind in COMPARABLE}
    names.notes.clear()
    kind = min(faults, key=lambda kind: len(faults[kind]))
    if len(faults[kind]) == len(texts):
        raise BenchsiftError(
            f"{listed([repr(text) for text in texts])} are not known as hardware, quants or engines, nor as settings. "
            "Give each with --hardware, --quant or --engine to see the nearest names. For models, see `estimate`."
        )
    if faults[kind]:
        raise faults[kind][0]
    return kind


def _fault(names: NameReader, kind: str, text: str) -> UnknownNameError | None:
    try:
        names.read(kind, text)
    except UnknownNameError as fault:
        return fault
    return None


def read_sides(names: NameReader, kind: str, texts: Sequence[str]) -> list[Side]:
    """Each row belongs to one side at most."""
    sides = [names.read(kind, text) for text in texts]
    labels = [side.label for side in sides]
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise BenchsiftError(f"{twice[0]} is named twice. {SPACES_ADVICE}")
    for text, side in zip(texts, sides, strict=True):
        if len(side.selection.rigs or ()) > 1:
            raise BenchsiftError(f"{text!r} may mean {listed(side.selection.rigs or (), 'or')}. Name one of them.")
    return [_without_narrower(side, sides) for side in sides] if kind == "quant" else _told_apart(sides)


def _without_narrower(side: Side, sides: Sequence[Side]) -> Side:
    """Against Q4_K_M, Q4 means the other Q4 quants."""
    own = side.selection.quants or ()

    def standing(each: Side) -> tuple[int, int, str]:
        return len(each.selection.quants or ()), -len(each.label), each.label

    taken = {name for other in sides if standing(other) < standing(side) for name in other.selection.quants or ()}
    return Side(side.label, Selection(quants=[name for name in own if name not in taken]))


def _told_apart(sides: Sequence[Side]) -> list[Side]:
    """Where two sides are one card in two sizes, a report that gives no size belongs to neither."""
    rigs = [rig for side in sides for rig in side.selection.rigs or ()]
    told = []
    for side in sides:
        is_shared = any(rigs.count(rig) > 1 for rig in side.selection.rigs or ())
        if is_shared and not side.selection.memory_gb:
            raise BenchsiftError(f"{side.label} takes in another of the rigs. Give the count and memory of each.")
        told.append(Side(side.label, replace(side.selection, memory_stated=is_shared or None)))
    return told


def rows_of(kind: str, sides: Sequence[Side]) -> Selection:
    """The rows of all the sides."""
    field = COMPARABLE[kind]
    names: dict[str, Any] = {field: [name for side in sides for name in getattr(side.selection, field)]}
    return Selection(**names)
