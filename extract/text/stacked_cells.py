"""Gives back the rows of a table that was pasted with each cell on a line of its own. Only line breaks change."""

from collections.abc import Iterator
from itertools import groupby

import regex

from benchsift.extract.text.cell_shapes import NO_RESULT, SPEED_HEAD, VALUE

LONGEST_CELL, WIDEST = 50, 12
LINE = regex.compile(r"\S[^\n]*+")
IS_VALUE = regex.compile(rf"(?:{VALUE}|{NO_RESULT})\s*+")
LONE_NUMBER = regex.compile(r"\n ?~?\d[\d.,]*+(?: ?[\w/%]{1,8})? *+(?=\n|$)")
NO_CELL = regex.compile(r"[|\t]|[:.?!]\s*$|^[-*#>`]\S* ")


def with_cells_in_rows(text: str) -> str:
    if len(LONE_NUMBER.findall(text)) < 2:
        return text
    joints = [joint for run in _short_lines(text) for joint in _joints(run)]
    if not joints:
        return text
    chars = list(text)
    for start, end in joints:
        chars[start:end] = "\t".ljust(end - start)
    return "".join(chars)


def _short_lines(text: str) -> Iterator[list[regex.Match[str]]]:
    runs = groupby(LINE.finditer(text), key=lambda line: len(line[0]) <= LONGEST_CELL and not NO_CELL.search(line[0]))
    return (list(run) for are_cells, run in runs if are_cells)


def _joints(lines: list[regex.Match[str]]) -> Iterator[tuple[int, int]]:
    """The gaps within rows. A row opens with a name or a count, and has its values where the next row has them."""
    values = [IS_VALUE.fullmatch(line[0]) is not None for line in lines]
    first = values.index(True) if True in values else 0
    for width in range(2, WIDEST + 1):
        for body in range(first, max(first - width, width - 1), -1):
            form = values[body : body + width]
            rows = 0
            while values[body + rows * width : body + (rows + 1) * width] == form and len(form) == width:
                rows += 1
            heads = lines[body - width : body]
            if rows > 1 and _fits(heads, form) and (body + (rows + 1) * width > len(lines) or not all(form)):
                for index in range(body - width, body + rows * width - 1):
                    if (index - body) % width != width - 1:
                        yield lines[index].end(), lines[index + 1].start()
                return


def _fits(heads: list[regex.Match[str]], form: list[bool]) -> bool:
    """Each heading of a speed stands over values, and the first over none of them."""
    speeds = [index for index, head in enumerate(heads) if SPEED_HEAD.search(head[0])]
    return bool(speeds) and speeds[0] > 0 and all(form[index] for index in speeds)
