"""Data to stdout and messages to stderr. Users' text is never taken for escape codes, markup or formulas."""

import io
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TextIO

from benchsift.formats import cell_text, write_csv, write_json, write_jsonl
from benchsift.terminal import counted as counted
from benchsift.terminal import harmless

if TYPE_CHECKING:
    from rich.console import Console

# Columns are as wide as these first rows need, so that a long result streams.
MEASURED_ROWS = 1000
GAP = "  "

SHOWN_NOTES = 20


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"


def prepare_streams() -> None:
    """A stream that the shell has closed gets a stand-in, or the next file to be opened would take its place."""
    for name, mode, access in (("stdin", "r", os.O_RDONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_WRONLY)):
        if getattr(sys, name) is None:
            # Stdout's cannot be written to: data that goes nowhere is a fault, and a message that does is none.
            stand_in = os.open(os.devnull, access)
            os.set_inheritable(stand_in, True)
            setattr(sys, name, os.fdopen(stand_in, mode))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 whatever the locale; a terminal gets what it can show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")


def say(message: str) -> None:
    """A message that nobody can read must not stop the work."""
    try:
        print(harmless(message), file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Python flushes a broken stream again on exit, so give it somewhere to write."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say_notes(notes: Sequence[object]) -> None:
    for note in notes[:SHOWN_NOTES]:
        say(f"Note on {note}")
    if len(notes) > SHOWN_NOTES:
        say(f"...and {counted(len(notes) - SHOWN_NOTES, 'more note')}.")


def console(*, stderr: bool = False) -> "Console":
    """A Rich console that takes no string for markup. Users' text must still pass through `harmless`."""
    from rich.console import Console

    class QuietPipeConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    return QuietPipeConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], output_format: Format) -> None:
    if output_format is Format.TABLE:
        _print_table(columns, rows)
    elif output_format is Format.CSV:
        write_csv(sys.stdout, columns, rows)
    elif output_format is Format.JSON:
        write_json(sys.stdout, columns, rows)
    else:
        write_jsonl(sys.stdout, columns, rows)


def _print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """One line for each row or, where that is too wide for the terminal, one line for each value."""
    from rich.cells import cell_len

    rows = iter(rows)
    first = list(islice(rows, MEASURED_ROWS))
    header = [_shown(name) for name in columns]
    widths = [max(cell_len(_shown(cell)) for cell in column) for column in zip(columns, *first, strict=True)]
    too_wide = sum(widths) + len(GAP) * (len(widths) - 1) > shutil.get_terminal_size().columns
    if first and too_wide and sys.stdout.isatty():
        _print_records(header, chain(first, rows))
        return
    is_number = [any(_is_number(row[index]) for row in first) for index in range(len(columns))]
    for row in chain([header, ["-" * width for width in widths]], first, rows):
        cells = []
        for cell, width, to_the_right in zip(map(_shown, row), widths, is_number, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(padding + cell if to_the_right else cell + padding)
        print(GAP.join(cells).rstrip())


def _print_records(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    width = max(map(len, header))
    for number, row in enumerate(rows, 1):
        print(f"-- row {number} --")
        for name, cell in zip(header, row, strict=True):
            if text := _shown(cell):
                print(f"{name:<{width}}{GAP}{text}")


def _is_number(cell: Any) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _shown(cell: Any) -> str:
    text = f"{cell:.10g}" if isinstance(cell, float) else cell_text(cell)
    return harmless(text).replace("\n", "↵").replace("\t", " ")
