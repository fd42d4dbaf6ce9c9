"""Wraps and colours the lines of the report and of `explain`. Rich would cost a tenth of their start-up."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field

import typer

from benchsift.review.showing.excerpts import Piece, colour_of
from benchsift.terminal import harmless

WIDEST = 120
NARROWEST = 40
# Stands for a space inside a mark while a line is wrapped. `harmless` leaves none in users' text.
GLUE = "\x00"
# Around each mark until it is coloured, in place of its « and », which a post may have too.
OPEN, CLOSE = "\x01", "\x02"
MARK = re.compile(rf"{OPEN}((\w+)[^{CLOSE}]*){CLOSE}")


def _width() -> int:
    return min(max(shutil.get_terminal_size().columns, NARROWEST), WIDEST)


def _wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@dataclass(frozen=True)
class Printer:
    width: int = field(default_factory=_width)
    colour: bool = field(default_factory=_wants_colour)

    def line(self, text: str = "", indent: str = "", hanging: str = "  ", *, bold: bool = False) -> None:
        for line in self._wrapped(harmless(text).replace("\n", " "), indent, " " * len(indent) + hanging):
            print(typer.style(line, bold=True) if bold and self.colour else line)

    def quotation(self, pieces: Iterable[Piece], indent: str, *, keep_lines: bool) -> None:
        text = "".join(map(_bracketed, pieces)).strip()
        lines = re.sub(r"\n\s*\n", "\n", text).split("\n") if keep_lines else [_on_one_line(text)]
        for line in lines:
            wrapped = "\n".join(self._wrapped(line, indent, indent))
            print(MARK.sub(self._styled, wrapped).replace(GLUE, " "))

    def _wrapped(self, text: str, first: str, others: str) -> list[str]:
        lines = textwrap.wrap(text, self.width, initial_indent=first, subsequent_indent=others, break_on_hyphens=False)
        return lines or [first.rstrip()]

    def _styled(self, mark: re.Match[str]) -> str:
        text = f"«{mark[1]}»"
        return typer.style(text, fg=colour_of(mark[2]), bold=mark[2] == "value") if self.colour else text


def _bracketed(piece: Piece) -> str:
    if not piece.fields:
        return piece.text
    words = piece.labelled[1:-1].split()
    return OPEN + (GLUE if len(piece.labelled) < NARROWEST - 6 else " ").join(words) + CLOSE


def _on_one_line(text: str) -> str:
    return re.sub(r"[ \t]+", " ", " ¶ ".join(line for line in text.split("\n") if line.strip()))
