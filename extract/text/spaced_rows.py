"""Finds where the rows of a table with no pipes end, on a line that holds them all."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from benchsift.extract.text.cell_shapes import RUN, SPEED_HEAD, VALUES, form_of, headings

Run = list[tuple[int, int]]

LONGEST_NAME = 70
LONGEST_HEADER = 160
MOST_RUNS_IN_A_ROW = 5
WORD = regex.compile(r"\S+")
CSV_HEADER = regex.compile(r"(?<!\S)\p{L}[^\s,]*+(?:,\p{L}[^\s,]*+){2,63}+(?= )")
SMALL_COUNTS = regex.compile(r"\d\d?(?: \d\d?)*")
SIZE_AFTER = regex.compile(r" \d+(?:\.\d)?[bB]\b")
RULE = regex.compile(r"(?<!\S)[-=─━]{2,}+(?: [-=─━]++)*+ ")
LAST_HEADING = regex.compile(
    r"(?i)(?:\)|\b(?:vram|ram|mem|memory|time|speedup|accept\w*|latency|ppl|duration|difference|notes?|size|delta|gain|power|total|m?s|[gm]i?b))$"
)
UNIT_LAST = regex.compile(r"(?i)/s\w*(?: \([^()]*\))?$|tps$")
ENDS_A_NAME = regex.compile(r"[.!?,;] |\|| (?:and|to|vs|at|with|for|on) ")


def csv_row_breaks(line: str) -> Iterator[int]:
    """A row ends at the first space after as many commas as the header has."""
    header = CSV_HEADER.search(line) if "," in line else None
    if not header or not SPEED_HEAD.search(header[0]):
        return
    yield from (header.start() - 1, header.end())
    row, end = regex.compile(rf"(?:[^,]*+,){{{header[0].count(',')}}}\S*+"), header.end()
    while found := row.match(line, end):
        yield (end := found.end())


def spaced_row_breaks(line: str, *, is_announced: bool = False) -> Iterator[int]:
    """Each row ends in values, or is values alone. The caption of a block that `is_announced` names a speed."""
    if not is_announced and not SPEED_HEAD.search(line) and "/s" not in line:
        return
    runs = [[value.span() for value in VALUES.finditer(line, *run.span())] for run in RUN.finditer(line)]
    # After a lone value, a dash is a list's bullet and no missing result.
    runs = [run[:1] if len(run) == 2 and line[slice(*run[1])] in "-–—" else run for run in runs]
    start = 0
    for chain in _chains(line, runs):
        for rows in _tables(line, chain):
            first = rows[0][0][0]
            header = max(start, first - LONGEST_HEADER - LONGEST_NAME)
            if len(rows) > 1 and (len(rows[-1]) > 1 or _has_unit(line, rows) or SPEED_HEAD.search(line, header, first)):
                yield from _header_end(line, header, rows)
                yield from (row[-1][1] for row in rows)
            elif len(rows[0]) > 3 and (is_announced or SPEED_HEAD.search(line, header, first)):
                yield from _of_values_alone(line, header, rows[0])
            else:
                continue
            start = rows[-1][-1][1]


def _chains(line: str, runs: list[Run]) -> list[list[Run]]:
    """Runs with only a name between them."""
    chains = [runs[:1]] if runs else []
    for above, run in pairwise(runs):
        start, end = above[-1][1], run[0][0]
        if end - start <= LONGEST_NAME and not ENDS_A_NAME.search(line, start, end):
            chains[-1].append(run)
        else:
            chains.append([run])
    return chains


def _tables(line: str, chain: list[Run]) -> list[list[Run]]:
    """The runs that end rows. They look like the last one, and a name or a row's first cells may have other numbers."""
    tables: list[list[Run]] = []
    last = len(chain) - 1
    while last >= 0:
        alike = [last]
        for index in range(last - 1, -1, -1):
            if alike[-1] - index > MOST_RUNS_IN_A_ROW or (len(chain[index]) > len(chain[last]) + 2 > 3):
                break
            if _end_alike(line, chain[index], chain[last]) and not _tells_of_it(line, chain[index], chain[index + 1]):
                alike.append(index)
        tables.append([chain[index] for index in reversed(alike)])
        last = alike[-1] - 1
    return tables[::-1]


def _end_alike(line: str, run: Run, last: Run) -> bool:
    ours, theirs = (form_of(line[slice(*each[-1])]) for each in (run, last))
    if len(last) == 1:
        return ours == theirs != "" and not SIZE_AFTER.match(line, run[-1][1])
    is_missing = not line[slice(*run[-1])].strip("-–—nN/aAOM") or not line[slice(*last[-1])].strip("-–—nN/aAOM")
    if len(run) == len(last) and not SMALL_COUNTS.fullmatch(line, run[0][0], run[-1][1]):
        return True
    return len(run) > 1 and abs(len(run) - len(last)) <= 2 and (is_missing or ours.strip(".") == theirs.strip("."))


def _tells_of_it(line: str, run: Run, following: Run) -> bool:
    """In "40 t/s prefill 9 t/s decode" a word tells of the value before it."""
    between = (run[-1][1], following[0][0])
    return len(run) == 1 and _has_unit(line, [run]) and SPEED_HEAD.search(line, *between) is not None


def _has_unit(line: str, rows: list[Run]) -> bool:
    return UNIT_LAST.search(line, *rows[-1][-1]) is not None


def _header_end(line: str, start: int, rows: list[Run]) -> Iterator[int]:
    """Before the first row's name: at a rule, or after the last word that plainly is a heading."""
    first_value = rows[0][0][0]
    if rules := list(RULE.finditer(line, start, first_value)):
        yield from (rules[-1].start() - 1, rules[-1].end() - 1)
        return
    text, second = line[start:first_value], line[rows[0][-1][1] : rows[1][0][0]].split()
    words = [word.start() for word in WORD.finditer(text)]
    if second and len(second[0]) > 2 and (again := text.find(f" {second[0]} ")) > 0:
        yield start + again
        return
    if second and SPEED_HEAD.search(" ".join(second)) and len(words) > len(second):
        # Where the names have speeds' words too, the first is as long as the second.
        yield start + words[-len(second)] - 1
        return
    heads = [(text[first:end], end) for first, end in headings(text, len(text))]
    ends = [end for head, end in heads if SPEED_HEAD.search(head) or LAST_HEADING.search(head)]
    # The first row's name may end in a remark or a size, as a heading does.
    fitting = [end for end in ends if end < len(text) - 1 and 2 * len(text[end:].split()) >= len(second) - 1]
    if fitting := fitting or ends[:1] if second else ends:
        yield start + fitting[-1]
    elif len(words) > len(second) > 0:
        yield start + words[-len(second)] - 1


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
        last = headings(header, width)[-width:]
        if last and not rule and not SPEED_HEAD.search(header, last[0][0]):
            # What stands before the headings is their caption.
            yield start + last[0][0] - 1
        yield from (first - 1 for first, _ in values[::width])
        yield values[-1][1]
