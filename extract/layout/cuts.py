"""Says by what a line's cells are parted, and cuts lines into cells."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from benchsift.extract.layout.lines import Line
from benchsift.extract.text.cell_shapes import RUN, SPEED, SPEED_HEAD, TEXT_HEAD, VALUES, announces_speeds, headings

Span = tuple[int, int]

WIDEST = 64
LONGEST_SQUEEZED = 200
SEPARATORS = {
    # The pipes of a pattern part nothing: "ffn_(up|down)_exps".
    "pipes": regex.compile(r"(?<=[_.\\])\([\w|\[\]-]{3,80}+\)(*SKIP)(*FAIL)|\|"),
    "tabs": regex.compile(r"\t"),
    "spaces": regex.compile(r"(?<![±\s]) {2,}+(?!±)"),
    "commas": regex.compile(r'"[^"]*+"(*SKIP)(*FAIL)|,'),
    "semicolons": regex.compile(r'"[^"]*+"(*SKIP)(*FAIL)|;'),
    "dashes": regex.compile(r"(?<=\S) [-–—](?= )"),
    "slashes": regex.compile(r" /(?= )"),
    "dots": regex.compile(r" [·•](?= )"),
}
# Only a header that names a speed makes these part cells.
DELIMITERS = {"semicolons": ";", "commas": ",", "dashes": " ", "slashes": " / ", "dots": " "}
LONGEST_HEADING = 40
TWO_SPACED_NUMBERS = regex.compile(r"  ~?\d\S*+(?: \S++)?  ++~?\d")
DIGIT = re.compile(r"\d")
HAS_A_VALUE = regex.compile(r"\p{L}: ~?\d")
KEYED = regex.compile(r": ~?\d[\d.,]*$")
WORD = regex.compile(r"\S++")
REMARK = regex.compile(r"(?: +(?:[^\s\d.!?]+|(?=\d*[a-f])[\da-f]{7,10})){1,5}")
PUNCTUATION = regex.compile(r"[.!?,;] |[.!?:]$")


def style_of(line: Line, content: str) -> str:
    if line.kind == "heading":
        return ""
    if "|" in content and (content[0] == "|" or (line.kind not in ("command", "log", "title") and " |" in content)):
        return "pipes"
    # A log may stamp each line of a table.
    if content[-1] == "|" and content.count("|") > 4:
        return "pipes"
    if "\t" in content and line.kind not in ("command", "log"):
        return "tabs"
    if "  " not in content or line.kind == "log":
        return ""
    if TWO_SPACED_NUMBERS.search(content):
        return "spaces"
    # Outside code, two spaces are only a typist's habit.
    return "spaces" if line.kind not in ("pair", "command") and (line.code or "   " in content) else ""


def delimiter_of(header: str, below: str) -> str:
    """The style of CSV, or of a list with separators, whose header and first row these lines are, if they are."""
    if len(header) > WIDEST * LONGEST_HEADING or header[-1] in ".?!" or not DIGIT.search(below):
        return ""
    for style, mark in DELIMITERS.items():
        heads = SEPARATORS[style].split(header) if mark in header and mark in below else [header]
        is_typed = len(heads) == 2 and (f"{mark} " in header or header[-1] == ":")
        if (
            len(heads) < 2
            or is_typed
            or max(map(len, heads)) > LONGEST_HEADING
            or RUN.search(header)
            or SPEED.search(header)
        ):
            continue
        cells = SEPARATORS[style].split(below)
        # "Phi-4: 41.2 / 900" is a key and its value.
        if (
            len(heads) == len(cells)
            and not KEYED.search(cells[0])
            and any(
                SPEED_HEAD.search(head) and VALUES.match(cell.strip(' "'))
                for head, cell in zip(heads, cells, strict=True)
            )
        ):
            return style
    return ""


def cut(lines: list[Line], style: str, text: str) -> list[list[Span]]:
    rows = [list(_cells(line, style, text)) for line in lines]
    return _aligned(rows, text) if style == "spaces" else rows


def _cells(line: Line, style: str, text: str) -> Iterator[Span]:
    start, end = line.start, line.end
    if style == "pipes":
        start += text[start] == "|"
        end -= text[end - 1] == "|" and end > start
    elif style == "tabs" and not line.code and text[start - 1 : start] == "\t":
        yield start, start
    padding = ' "' if style in ("commas", "semicolons") else None
    cuts = [match.span() for match in SEPARATORS[style].finditer(text, start, end)][: WIDEST - 1]
    for stop, next_start in [*cuts, (end, end)]:
        content = text[start:stop]
        first = min(start + len(content) - len(content.lstrip(padding)), stop)
        yield first, first + len(content.strip(padding))
        start = next_start


def _aligned(rows: list[list[Span]], text: str) -> list[list[Span]]:
    """Rows with an empty cell, or with cells that one space parts, are cut where the others' columns stand."""
    widths = Counter(map(len, rows[1:] or rows))
    width = max(widths, key=lambda each: (widths[each] > 1 or each == len(rows[0]), each))
    if all(len(row) == width for row in rows):
        return rows
    margins = [text.rfind("\n", 0, row[0][0]) + 1 for row in rows]
    full = [(row, margin) for row, margin in zip(rows, margins, strict=True) if len(row) == width]
    columns = [
        (min(row[n][0] - margin for row, margin in full), max(row[n][1] - margin for row, margin in full))
        for n in range(width)
    ]
    if any(left[1] > right[0] for left, right in pairwise(columns)):
        return rows
    return [
        row if len(row) == width else _under(columns, row, margin, text)
        for row, margin in zip(rows, margins, strict=True)
    ]


def _under(columns: list[Span], row: list[Span], margin: int, text: str) -> list[Span]:
    filled: dict[int, Span] = {}
    for start, end in row:
        covered = sum(start - margin < right and left < end - margin for left, right in columns)
        for piece in [word.span() for word in WORD.finditer(text, start, end)] if covered > 1 else [(start, end)]:
            overlaps = [min(piece[1] - margin, right) - max(piece[0] - margin, left) for left, right in columns]
            column = max(overlaps.index(max(overlaps)), *filled, 0)
            filled[column] = (filled.get(column, piece)[0], piece[1])
    cells, position = [], row[0][0] - 1
    for column in range(len(columns)):
        cells.append(filled.get(column, (position, position)))
        position = cells[-1][1]
    return cells


def heads_squeezed(above: str, content: str, below: str) -> bool:
    """Whether a line may be the header of a table whose padding was squeezed to single spaces."""
    if len(content) > LONGEST_SQUEEZED or len(below) > LONGEST_SQUEEZED or not DIGIT.search(below):
        return False
    if PUNCTUATION.search(content) or HAS_A_VALUE.search(content):
        return False
    return bool(SPEED_HEAD.search(content) or SPEED_HEAD.search(below) or announces_speeds(above))


def closing_values(line: Line, text: str) -> list[Span]:
    """The values with which a row of such a table ends, or after which it has only a few words."""
    if line.end - line.start > LONGEST_SQUEEZED:
        return []
    runs = [
        [value.span() for value in VALUES.finditer(text, *run.span())]
        for run in RUN.finditer(text, line.start, line.end)
    ]
    if not runs or runs[-1][-1][1] == line.end:
        return runs[-1] if runs else []
    is_result = len(runs[-1]) > 1 or "." in text[slice(*runs[-1][0])]
    return runs[-1] if is_result and REMARK.fullmatch(text, runs[-1][-1][1], line.end) else []


def cut_squeezed(header: Line, body: list[tuple[Line, list[Span]]], text: str, above: str) -> list[list[Span]]:
    """The last headings stand over the closing values. All before them is one cell, and so is all after them."""
    width = min(len(values) for _, values in body)
    is_named = any(line.start < values[-width][0] for line, values in body)
    heads = headings(text[header.start : header.end], width + is_named)
    heads = [(header.start + start, header.start + end) for start, end in heads]
    while len(heads) > width and TEXT_HEAD.fullmatch(text, *heads[-1]):
        heads.pop()
    # What has too many words is the last heading, if the speeds' would otherwise stand over nothing.
    first_speed = next((index for index, head in enumerate(heads) if SPEED_HEAD.search(text, *head)), len(heads))
    last = first_speed + width - 1 if is_named else width - 1
    if (
        first_speed < len(heads) - width
        and first_speed <= last
        and not SPEED_HEAD.search(text, heads[last][1], header.end)
    ):
        heads[last:] = [(heads[last][0], heads[-1][1])]
    if is_named and len(heads) == width and not SPEED_HEAD.search(text, *heads[0]):
        # The names end in numbers.
        width -= 1
    if not 0 < width <= len(heads):
        return []
    is_by_rows = len(heads) <= width + 1 and any(
        SPEED_HEAD.search(text, line.start, values[0][0]) for line, values in body
    )
    is_announced = len(heads) == width + is_named > 1 and announces_speeds(above)
    if not is_by_rows and not is_announced and not SPEED_HEAD.search(text, heads[-width][0], heads[-1][1]):
        return []
    has_remarks = any(values[-1][1] < line.end for line, values in body)
    rows = []
    for line, cells in [(header, heads), *body]:
        name = text[line.start : cells[-width][0]].rstrip()
        first = (line.start, line.start + len(name)) if name else (line.start - 1, line.start - 1)
        remark = (min(cells[-1][1] + 1, line.end), line.end)
        rows.append([first] * is_named + cells[-width:] + [remark] * has_remarks)
    return rows
