"""Cuts a post into pieces by the fields that its words fill. All text that leaves here is safe for a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from benchsift.terminal import harmless

GAP = " … "
COLOURS = {
    "value": "bright_yellow",
    "model": "bright_cyan",
    "hardware": "bright_green",
    "quant": "bright_magenta",
    "engine": "bright_red",
}
OTHER_COLOUR = "bright_blue"


class Mark(NamedTuple):
    start: int
    end: int
    field: str


class Piece(NamedTuple):
    """Words that fill these fields; plain text has none."""

    text: str
    fields: tuple[str, ...] = ()

    @property
    def labelled(self) -> str:
        """Readable without colour."""
        return f"«{', '.join(self.fields)}: {self.text}»" if self.fields else self.text


def colour_of(field: str) -> str:
    return COLOURS.get(field, OTHER_COLOUR)


def marks_by_post(row: Mapping[str, Any]) -> dict[str, list[Mark]]:
    """The row's own post comes first, and its number first in that."""
    marks = {row["post_id"]: [Mark(row["start_char"], row["end_char"], "value")]}
    for quote in row["evidence"]:
        if quote["text"]:
            field = "kv" if quote["field"] in ("kv_k", "kv_v") else quote["field"]
            marks.setdefault(quote["post_id"], []).append(Mark(quote["start_char"], quote["end_char"], field))
    return marks


def pieces(text: str, marks: Iterable[Mark], start: int = 0, end: int | None = None) -> Iterator[Piece]:
    """Marks that overlap become one piece."""
    end = len(text) if end is None else end
    joined: list[tuple[int, int, tuple[str, ...]]] = []
    for mark in sorted(mark for mark in marks if start <= mark.start < end):
        if joined and mark.start < joined[-1][1]:
            first, last, fields = joined[-1]
            joined[-1] = first, max(last, mark.end), tuple(dict.fromkeys((*fields, mark.field)))
        else:
            joined.append((mark.start, mark.end, (mark.field,)))
    for first, last, fields in joined:
        yield Piece(harmless(text[start:first]))
        yield Piece(harmless(text[first:last]), fields)
        start = last
    yield Piece(harmless(text[start:end]))


def excerpt(text: str, marks: Sequence[Mark], windows: Iterable[tuple[int, int]]) -> Iterator[Piece]:
    """The parts of the text within the windows, cut at spaces, with an ellipsis for what is left out."""
    joined = joined_windows(text, windows)
    for start, end in joined:
        yield Piece(GAP if start else "")
        yield from pieces(text, marks, start, end)
    yield Piece(GAP if joined and joined[-1][1] < len(text.rstrip()) else "")


def joined_windows(text: str, windows: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in sorted(_at_spaces(text, *window) for window in windows):
        if joined and start <= joined[-1][1] + 5 * len(GAP):
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined


def around(marks: Iterable[Mark], margin: int) -> list[tuple[int, int]]:
    return [(mark.start - margin, mark.end + margin) for mark in marks]


def _at_spaces(text: str, start: int, end: int, reach: int = 15) -> tuple[int, int]:
    start, end = max(start, 0), min(end, len(text))
    starts = (at for at in range(start, max(start - reach, -1), -1) if at == 0 or text[at - 1].isspace())
    ends = (at for at in range(end, min(end + reach, len(text) + 1)) if at == len(text) or text[at].isspace())
    return next(starts, start), next(ends, end)
