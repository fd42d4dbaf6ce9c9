"""Gives back the line breaks that a feed or a paste took out. No length changes, so every offset holds."""

from collections.abc import Iterator

import regex

from benchsift.extract.text import line_starts
from benchsift.extract.text.cell_shapes import SPEED_HEAD, announces_speeds
from benchsift.extract.text.pipe_rows import pipe_row_breaks
from benchsift.extract.text.spaced_rows import csv_row_breaks, spaced_row_breaks

FENCE = "```"
RULE_MARKS = "|-:+= ─┼"
SHORTEST = 40
LONGEST_TYPED = 160
ROW_JOINT = regex.compile(r"\| \||\|\|:?-+:?\||[-─][|+┼][-─]|-- ?\| ?:?--")


def with_lines_restored(text: str, bold: set[int]) -> str:
    breaks = [offset for offset in _breaks(text, bold) if _is_spare(text, offset)]
    if not breaks:
        return text
    chars = list(text)
    for offset in breaks:
        chars[offset] = "\n"
    return "".join(chars)


def _is_spare(text: str, offset: int) -> bool:
    """Where rows were joined with no space, one of their two pipes gives way."""
    return text[offset : offset + 1] == " " or "||" in (text[offset : offset + 2], text[offset - 1 : offset + 1])


def _breaks(text: str, bold: set[int]) -> Iterator[int]:
    lines = text.split("\n")
    start, fenced = 0, False
    for index, line in enumerate(lines):
        fences = line.count(FENCE)
        if len(line) >= SHORTEST:
            is_block = fences > 1 or (fenced and _is_whole_block(lines, index))
            if is_block or "|" in line or len(line) > LONGEST_TYPED or ": - " in line:
                first = start + len(line) - len(line.lstrip())
                yield from (first + offset for offset in _line_breaks(line.strip(), first, bold, is_block=is_block))
                if is_block and "|" not in line and _is_announced(lines, index) and not SPEED_HEAD.search(line):
                    yield from (first + offset for offset in spaced_row_breaks(line.strip(), is_announced=True))
        fenced ^= fences == 1
        start += len(line) + 1


def _is_announced(lines: list[str], index: int) -> bool:
    above = [line for line in lines[max(index - 3, 0) : index] if line.strip() and FENCE not in line]
    return bool(above) and announces_speeds(above[-1])


def _is_whole_block(lines: list[str], index: int) -> bool:
    """Whatever runs a block's lines together leaves one line between the fences."""
    return FENCE in lines[index - 1] and (index + 1 == len(lines) or FENCE in lines[index + 1])


def _line_breaks(line: str, start: int, bold: set[int], *, is_block: bool) -> Iterator[int]:
    is_joined = "|" in line and (is_block or ROW_JOINT.search(line))
    found = pipe_row_breaks(line, is_block=is_block) if is_joined and line.strip(RULE_MARKS) else ()
    rows = sorted({offset for offset in found if 0 < offset < len(line)})
    yield from rows
    is_output = is_block or bool(rows)
    for first, stop in zip([0, *(offset + 1 for offset in rows)], [*rows, len(line)], strict=True):
        piece = line[first:stop]
        if piece.startswith("|") or (rows and _is_row(piece)) or (not is_block and piece.count("|") > 2):
            continue
        yield from (first + offset for offset in line_starts.in_markdown(piece, is_block=is_output))
        if is_block and "|" not in piece:
            yield from (first + offset for offset in list(csv_row_breaks(piece)) or spaced_row_breaks(piece))
        if is_output or line_starts.is_output(piece):
            yield from (first + offset for offset in line_starts.in_output(piece))
            yield from (first + key - 1 for key in line_starts.keys(piece) if start + first + key in bold)


def _is_row(piece: str) -> bool:
    return piece.endswith("|") or not piece.strip(RULE_MARKS)
