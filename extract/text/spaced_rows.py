"""Finds where the rows of a table with no separators end, on a line that holds them all."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from benchsift.extract.text.values import RUN, SPEED_HEAD, VALUES, headings

LONGEST_NAME = 70
LONGEST_HEADER = 160
RULE = regex.compile(r"(?<!\S)[-=─━]{2,}+(?: [-=─━]++)*+ ")
LAST_HEADING = regex.compile(
    r"(?i)(?:\)|\b(?:vram|ram|mem|memory|time|speedup|accept\w*|latency|ppl|size|delta|gain|power|total|m?s|[gm]i?b))$"
)
UNIT_LAST = regex.compile(r"(?i)/s\w*(?: \([^()]*\))?$|tps$")
ENDS_A_NAME = regex.compile(r"[.!?,;] |\|| (?:and|to|vs|at|with|for|on) ")


def spaced_row_breaks(line: str) -> Iterator[int]:
    """Each row is a name and then values, or values alone."""
    if not SPEED_HEAD.search(line) and "/s" not in line:
        return
    runs = [[value.span() for value in VALUES.finditer(line, *run.span())] for run in RUN.finditer(line)]
    # After a lone value, a dash is a list's bullet and no missing result.
    runs = [run[:1] if len(run) == 2 and line[slice(*run[1])] in "-–—" else run for run in runs]
    ends = [run for run in runs if len(run) > 1 or UNIT_LAST.search(line, *run[0])]
    start = 0
    for rows in _neighbours(line, ends):
        first = rows[0][0][0]
        header = max(start, first - LONGEST_HEADER - LONGEST_NAME)
        if len(rows) > 1:
            yield from _header_end(line, header, first)
            yield from (row[-1][1] for row in rows)
        elif len(rows[0]) > 3 and SPEED_HEAD.search(line, header, first):
            yield from _of_values_alone(line, header, rows[0])
        start = rows[-1][-1][1]


def _neighbours(line: str, runs: list[list[tuple[int, int]]]) -> list[list[list[tuple[int, int]]]]:
    """Runs of about as many values, with only a name between them. A name may end in a number."""
    groups = [runs[:1]] if runs else []
    for above, run in pairwise(runs):
        start, end = above[-1][1], run[0][0]
        is_name = end - start <= LONGEST_NAME and not ENDS_A_NAME.search(line, start, end)
        # In "40 t/s prefill 9 t/s decode" a word tells of the value before it.
        if is_name and abs(len(run) - len(above)) <= 1 and (len(run) > 1 or not SPEED_HEAD.search(line, start, end)):
            groups[-1].append(run)
        else:
            groups.append([run])
    return groups


def _header_end(line: str, start: int, first_value: int) -> Iterator[int]:
    """Before the first row's name: at a rule, or after the last word that plainly is a heading."""
    if rules := list(RULE.finditer(line, start, first_value)):
        yield from (rules[-1].start() - 1, rules[-1].end() - 1)
        return
    text = line[start:first_value]
    heads = [(text[first:end], end) for first, end in headings(text, len(text))]
    ends = [end for head, end in heads if SPEED_HEAD.search(head) or LAST_HEADING.search(head)]
    # The first row's name may end in a remark or a size, as a heading does.
    if ends := [end for end in ends if end < len(text) - 1]:
        yield start + ends[-1]


def _of_values_alone(line: str, start: int, values: list[tuple[int, int]]) -> Iterator[int]:
    """A row is as wide as the rule, or else as the shortest stretch after which the values' forms repeat."""
    header = line[start : values[0][0]]
    rule = RULE.search(header)
    forms = [regex.sub(r"^\d+|k$|(?<=[.,])\d+", "", line[first:end].lower()) for first, end in values]
    heads = len(headings(header[: rule.start()] if rule else header, len(header)))
    widths = [rule[0].count(" ")] if rule and rule[0].count(" ") > 1 else range(min(heads, len(values) // 2), 1, -1)
    fitting = [width for width in widths if len(values) % width == 0]
    if fitting:
        width = max(fitting, key=lambda width: sum(map(str.__eq__, forms, forms[width:])) / (len(values) - width or 1))
        yield from (first - 1 for first, _ in values[::width])
        yield values[-1][1]
