"""Finds where the rows of a table with pipes end, on a line that holds them all."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from benchsift.extract.text.cell_shapes import NO_RESULT, VALUE, headings

WIDEST = 64
LEAST_WIDTH_AFTER_A_LOG = 5
DASHES = r" ?:?[-=]++:? ?"
RULE = regex.compile(rf"\|(?:{DASHES}[|+]){{2,{WIDEST}}}+")
OPEN_DASHES = r":?[-─]{2,}+:?"
OPEN_RULE = regex.compile(rf"(?<=[^|\s-] ){OPEN_DASHES}(?: ?[|+┼] ?{OPEN_DASHES}){{1,{WIDEST}}}+(?= [^|])")
BORDER = regex.compile(r"(?<!\S)(?:[┌├└┏┡┣┗╭╰╔╠╚╞╟╒╘][─-╿]{4,}+|\+(?:[-=:]{2,}+\+){2,}+)(?!\S)")
BORDER_JOINTS = frozenset("┬┼┴┳╇╋┻╦╬╩╪╫╤╧+")
PIPE = regex.compile(r"\|")
LAST_CELL = regex.compile(rf" ?(?:{VALUE}|[^\s|]++)")
ONE_CELL = regex.compile(rf" ?(?:{VALUE}|{NO_RESULT}) ?")
TWO_CELLS = regex.compile(rf" ?{VALUE}(?= [^|\s(][^|]*+\|)")
BEFORE_HEADER = regex.compile(r"(?r)[.:!?] ")


def pipe_row_breaks(line: str, *, is_block: bool) -> Iterator[int]:
    pipes = [pipe.start() for pipe in PIPE.finditer(line)]
    if borders := list(BORDER.finditer(line)):
        yield from _boxed(line, pipes, borders)
    elif rules := _rules(line):
        yield from _ruled(line, pipes, rules)
    elif rule := OPEN_RULE.search(line):
        yield from _without_outer_pipes(line, pipes, rule)
    elif "| |" in line:
        yield from _unruled(line, pipes, least_rows=2 if is_block or "±" in line else 3)
    elif is_block:
        yield from _with_inner_pipes_only(line, pipes)


def _rules(line: str) -> list[regex.Match[str]]:
    """Cells with a lone dash are missing results, unless they are a whole row and the line has no plainer rule."""
    rules = list(RULE.finditer(line))
    plain = [rule for rule in rules if rule[0].strip("| -") or " - " not in rule[0]]
    return plain or [rule for rule in rules if line.endswith("| ", 0, rule.start())][:1]


def _boxed(line: str, pipes: list[int], borders: list[regex.Match[str]]) -> Iterator[int]:
    for border, stop in zip(borders, [*(each.start() for each in borders[1:]), len(line)], strict=True):
        yield from (border.start() - 1, border.end())
        width = sum(char in BORDER_JOINTS for char in border[0][1:-1]) + 2
        yield from _rows(line, pipes[bisect_left(pipes, border.end()) : bisect_left(pipes, stop)], border.end(), width)


def _ruled(line: str, pipes: list[int], rules: list[regex.Match[str]]) -> Iterator[int]:
    """A rule of dashes says how many pipes a row has, and so where the header began."""
    widths = [rule[0].count("|") + rule[0].count("+") for rule in rules]
    headers = [_header_start(line, pipes, rule, width) for rule, width in zip(rules, widths, strict=True)]
    for rule, width, header, stop in zip(rules, widths, headers, [*headers[1:], len(pipes)], strict=True):
        yield from (pipes[header] - 1, rule.start() - 1, rule.end())
        yield from _rows(line, pipes[bisect_left(pipes, rule.end()) : stop], rule.end(), width)


def _header_start(line: str, pipes: list[int], rule: regex.Match[str], width: int) -> int:
    first_of_rule = bisect_left(pipes, rule.start())
    return max(first_of_rule - width, 0) if line.endswith(("| ", "|"), 0, rule.start()) else first_of_rule


def _rows(line: str, pipes: list[int], end: int, width: int) -> Iterator[int]:
    """The end of each row after `end`. One with a cell too many or too few ends where the next plainly begins."""
    first = 0
    while first < len(pipes) - 1:
        if pipes[first] - end > 1:
            # A program may log between its rows.
            if width < LEAST_WIDTH_AFTER_A_LOG or (len(pipes) - first) % width:
                return
            yield pipes[first] - 1
        last = min(first + width - 1, len(pipes) - 1)
        if last < len(pipes) - 1 and not _is_joint(line, pipes, last):
            near = (last + step for step in (-1, 1, -2, 2) if first < last + step < len(pipes) - 1)
            last = next((each for each in near if _is_joint(line, pipes, each)), last)
        end, first = pipes[last] + 1, last + 1
        yield end


def _is_joint(line: str, pipes: list[int], index: int) -> bool:
    return line.startswith("| |", pipes[index])


def _unruled(line: str, pipes: list[int], least_rows: int) -> Iterator[int]:
    """An empty cell looks like the joint of two rows, but only joints come after every so many pipes."""
    for width in range(3, min(len(pipes) // least_rows, WIDEST) + 1):
        ends = range(width - 1, len(pipes) - 1, width)
        if len(pipes) % width == 0 and all(_is_joint(line, pipes, end) for end in ends):
            yield from (pipes[0] - 1, *(pipes[end] + 1 for end in ends), pipes[-1] + 1)
            return


def _without_outer_pipes(line: str, pipes: list[int], rule: regex.Match[str]) -> Iterator[int]:
    """A row's last cell and the next row's first lie between the same two pipes: the last is one number or word."""
    inner = sum(map(rule[0].count, "|+┼"))
    header = bisect_left(pipes, rule.start()) - inner
    if header < 0:
        return
    if lead := BEFORE_HEADER.search(line, 0, pipes[header]):
        yield lead.end() - 1
    yield from (rule.start() - 1, rule.end())
    for pipe in pipes[bisect_left(pipes, rule.end()) + inner - 1 :: inner]:
        if last := LAST_CELL.match(line, pipe + 1):
            yield last.end()


def _with_inner_pipes_only(line: str, pipes: list[int]) -> Iterator[int]:
    """With no rule either, rows end after every so many pipes: where a value is followed by more, or forms repeat."""
    joined = {index for index, pipe in enumerate(pipes) if TWO_CELLS.match(line, pipe + 1)}
    are_values = [ONE_CELL.fullmatch(line, start + 1, end) is not None for start, end in pairwise(pipes)]
    for inner in range(1, min(len(pipes) // 2, WIDEST) + 1):
        joints = range(2 * inner - 1, len(pipes) - 1, inner)
        if joints and len(pipes) % inner == 0 and (joined.issuperset(joints) or _repeat(are_values, inner)):
            yield from (last.end() for index in joints if (last := LAST_CELL.match(line, pipes[index] + 1)))
            start, end = pipes[inner - 1] + 1, pipes[inner]
            heading = TWO_CELLS.match(line, start)
            yield from [heading.end()] if heading else (start + stop for _, stop in headings(line[start:end], 2)[:1])
            return


def _repeat(are_values: list[bool], inner: int) -> bool:
    """Whether the header has no values, and nearly all the rows have theirs in the same columns."""
    rows = Counter(tuple(are_values[start : start + inner - 1]) for start in range(inner, len(are_values), inner))
    form, count = rows.most_common(1)[0]
    return any(form) and not any(are_values[:inner]) and 3 * count > 2 * rows.total()
