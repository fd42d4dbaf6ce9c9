"""The queue as a report: a summary by kind, and then each row with its words, its doubts and why it is there."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from benchsift.review import row_text
from benchsift.review.showing.excerpts import Piece, around, excerpt, marks_by_post
from benchsift.review.showing.printing import Printer

Record = Mapping[str, Any]

NUMBER_MARGIN = 110
NAME_MARGIN = 25
COLUMNS = (
    "id",
    "confidence",
    "metric",
    "value",
    "value_max",
    "unit",
    *row_text.CORE_FIELDS,
    "doubts",
    "post_id",
    "url",
)
LAST_COLUMNS = ("excerpt", "effect", "why")


def print_summary(printer: Printer, title: str, doubts: Sequence[tuple[str, int]]) -> None:
    printer.line(title, bold=True)
    width = max((len(f"{count:,}") for _, count in doubts), default=0) + 2
    for kind, count in doubts:
        printer.line(f"{count:>{width},}  {kind}", hanging=" " * (width + 2))


def print_row(printer: Printer, row: Record, posts: Mapping[str, Record]) -> None:
    printer.line()
    standing = f"confidence {row['confidence']:.2f}" if row["status"] == "unreviewed" else row["status"]
    printer.line(f"{row['id']}  {row_text.amount(row)} {row['metric']}  ({standing})", bold=True)
    printer.line(row_text.setup(row), "  ")
    for post_id, pieces in _excerpts(row, posts):
        printer.quotation(pieces, "  | " if post_id == row["post_id"] else "  ^ ", keep_lines=False)
    for doubt in row["doubts"]:
        printer.line(f"? {doubt}", "  ")
    printer.line(f"> {row['why']}", "  ")
    printer.line(posts[row["post_id"]]["url"] or row["post_id"], "  ")


def cells(row: Record, posts: Mapping[str, Record]) -> list[Any]:
    """The values of `COLUMNS`, and then those of `LAST_COLUMNS`."""
    record = {**row, "hardware": row_text.value_text(row, "hardware") or None, "url": posts[row["post_id"]]["url"]}
    words = "".join(piece.labelled for piece in dict(_excerpts(row, posts))[row["post_id"]])
    return [*(record[name] for name in COLUMNS), " ".join(words.split()), row["effect"], row["why"]]


def _excerpts(row: Record, posts: Mapping[str, Record]) -> Iterator[tuple[str, Iterator[Piece]]]:
    """The words around the number and around the names that it was given, those higher in the thread first."""
    for post_id, marks in reversed(marks_by_post(row).items()):
        windows = around((mark for mark in marks if mark.field in row_text.CORE_FIELDS), NAME_MARGIN)
        windows += around(marks[:1], NUMBER_MARGIN) if post_id == row["post_id"] else []
        if windows:
            yield post_id, excerpt(posts[post_id]["text"], marks, windows)
