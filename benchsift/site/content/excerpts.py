"""Cuts a short quote from a post, as pieces that a page can mark without counting characters."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

# How much is quoted on each side of a field's words. Other fields are marked only where these quote them.
REACH = {"value": 110, "model": 24, "hardware": 24, "quant": 24}
LONGEST_MARK = 80
MOST_STRETCHES = 4
GAP = "…"


class Span(NamedTuple):
    start: int
    end: int
    field: str


class Piece(NamedTuple):
    """Some text and, for a mark, the field that it is evidence for."""

    text: str
    field: str | None = None


def excerpt(text: str, quoted: Iterable[Span], marked: Iterable[Span] = ()) -> list[Piece]:
    """The words around the first few `quoted` spans. The `marked` ones are marked too, if they lie in those words."""
    quoted = list(quoted)
    marks = _apart([*quoted, *marked])
    pieces: list[Piece] = []
    position = 0
    for start, end in _stretches(text, quoted):
        if start > position:
            pieces.append(Piece(f" {GAP} " if pieces else f"{GAP} "))
        pieces += _marked(text, start, end, marks)
        position = end
    if pieces and position < len(text.rstrip()):
        pieces.append(Piece(f" {GAP}"))
    # Markdown's bold would stand around the very words that are marked.
    return [Piece(words.replace("\r", "").replace("**", ""), field) for words, field in pieces if words]


def clauses(text: str, numbers: Sequence[Span]) -> Iterator[list[Piece]]:
    """A quote for each of these numbers, in order. Those that stand close together share one."""
    start = 0
    while start < len(numbers):
        end, reach = start + 1, _around(text, numbers[start])[1]
        while end < len(numbers) and numbers[end].end <= reach:
            end += 1
        yield excerpt(text, numbers[start : start + 1], numbers[start:end])
        start = end


def _stretches(text: str, spans: Sequence[Span]) -> list[tuple[int, int]]:
    around = [_around(text, span) for span in spans if span.field in REACH][:MOST_STRETCHES]
    joined: list[tuple[int, int]] = []
    for start, end in sorted(around):
        # A gap's sign would take as much room as a word or two.
        if joined and start <= joined[-1][1] + 12:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _around(text: str, span: Span) -> tuple[int, int]:
    """Whole words of the span's own line."""
    reach, last = REACH[span.field], min(span.end, span.start + LONGEST_MARK)
    before, after = text[max(span.start - reach, 0) : span.start], text[last : last + reach]
    if "\n" in before or span.start > reach:
        before = before.rpartition("\n")[2] if "\n" in before else before.partition(" ")[2]
    if "\n" in after or last + reach < len(text):
        after = after.partition("\n")[0] if "\n" in after else after.rpartition(" ")[0]
    return span.start - len(before), last + len(after)


def _marked(text: str, start: int, end: int, marks: Iterable[Span]) -> Iterator[Piece]:
    for mark in marks:
        if start < mark.end and mark.start < end:
            yield Piece(text[start : mark.start])
            yield Piece(text[max(start, mark.start) : min(mark.end, end)], mark.field)
            start = min(mark.end, end)
    yield Piece(text[start:end])


def _apart(spans: Iterable[Span]) -> list[Span]:
    """Where spans overlap, the earlier one keeps what they share, but a number is always marked as a value."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, span.field != "value", -span.end, span.field)):
        if kept and span.start < kept[-1].end:
            if span.field == "value" and kept[-1].field != "value" and span.end > kept[-1].start:
                span = span._replace(start=max(span.start, kept[-1].start))
                kept[-1] = kept[-1]._replace(end=span.start)
            else:
                span = span._replace(start=kept[-1].end)
        if span.start < span.end:
            kept.append(span)
    return kept
