"""What the lines around a table say of all its numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import regex

from benchsift.extract.columns.labels import NO_LABEL, NO_SPEEDS, Label, read_label
from benchsift.extract.columns.patterns import ASKING, METRICS
from benchsift.extract.layout.lines import Line
from benchsift.extract.layout.page import Page
from benchsift.extract.layout.tables import Table
from benchsift.extract.text.cell_shapes import SPEED, SPEED_HEAD
from benchsift.gazetteers.columns import Holds

LINES_ABOVE, LINES_BELOW, SENTENCES_A_LINE = 4, 2, 3
LONGEST_TITLE, LONGEST_SENTENCE = 90, 200
SENTENCE = regex.compile(r"\S(?:[^.!?]|[.!?](?! ))*+[.!?]?")


@dataclass(frozen=True, slots=True)
class Placed:
    """A label, and the offset from which its spans count."""

    label: Label = NO_LABEL
    start: int = 0
    is_title: bool = False


@dataclass(frozen=True, slots=True)
class Caption:
    """`measure` says what the numbers are, and `metric` what of. `titles` are short lines, the nearest first."""

    measure: Placed
    metric: Placed
    titles: tuple[Placed, ...]


def subject_of(page: Page) -> Placed:
    """The post's title, if it speaks of prompts and nothing in the post of generating."""
    title = page.layout.lines[0]
    label = read_label(page.text[title.start : title.end]) if title.kind == "title" else NO_LABEL
    if not label.has_sure_metric or [said.value for said in label.metrics] != ["prefill"]:
        return Placed()
    is_alone = all(metric != "decode" for (metric, _), _ in METRICS.find(page.text))
    return Placed(label, title.start) if is_alone and not SPEED.search(page.text, title.start, title.end) else Placed()


def caption_of(table: Table, page: Page, subject: Placed) -> Caption:
    measures: list[Placed] = []
    titles = []
    # The sentence that leads to the table needs no unit to say what its speeds are of.
    leads: list[Placed | None] = []
    for line, start, text, is_title in _sentences(table, page):
        if line.index == table.rows[0].line.index - 1 and not leads:
            leads.append(None if SPEED.search(text) else Placed(read_label(text), start))
        if not (is_title or SPEED_HEAD.search(text)) or ASKING.search(text) or SPEED.search(text):
            continue
        placed = Placed(read_label(text), start, is_title)
        if is_title and line.index < table.rows[0].line.index:
            titles.append(placed)
        if placed.label.is_stated or (is_title and _names_a_measure(placed.label)):
            # A unit right under the table outweighs a title such as "Runs".
            is_nearest = line.index == table.rows[-1].line.index + 1 and placed.label.is_stated
            measures.insert(0 if is_nearest and not any(m.label.is_stated for m in measures) else len(measures), placed)
    metrics = (placed for placed in (*measures, *filter(None, leads)) if _tells_the_metric(placed))
    return Caption(next(iter(measures), Placed()), next(metrics, subject), tuple(titles))


def _tells_the_metric(placed: Placed) -> bool:
    label = placed.label
    return bool(label.metrics) and (label.has_sure_metric or placed.is_title or len(label.metrics) > 1)


def _names_a_measure(label: Label) -> bool:
    """ "Performance" may as well be a score."""
    if label.holds is Holds.SPEED:
        return bool(label.metrics)
    return label.is_plain and (label.holds in NO_SPEEDS or label.holds in (Holds.TIME, Holds.CHANGE))


def _sentences(table: Table, page: Page) -> Iterator[tuple[Line, int, str, bool]]:
    """The nearest first, each with whether it is short and stands alone, as a title does."""
    first, last = table.rows[0].line, table.rows[-1].line
    for line in _lines(first, last, page.layout.lines, page.text):
        is_below = line.index > last.index
        reach = SENTENCES_A_LINE * LONGEST_SENTENCE
        start, end = (line.start, line.start + reach) if is_below else (line.end - reach, line.end)
        sentences = list(SENTENCE.finditer(page.text, max(start, line.start), min(end, line.end)))
        for sentence in (sentences if is_below else sentences[::-1])[:SENTENCES_A_LINE]:
            is_alone = len(sentences) == 1 and line.kind in ("heading", "label") and not is_below
            is_title = len(sentence[0]) <= LONGEST_TITLE and (is_alone or sentence[0].endswith(":"))
            yield line, sentence.start(), sentence[0], is_title


def _lines(first: Line, last: Line, lines: list[Line], text: str) -> Iterator[Line]:
    above = list(takewhile(_is_outside_tables, reversed(lines[max(first.index - LINES_ABOVE, 0) : first.index])))
    # What stands above the table's heading belongs to another section.
    within = [line for line in above if line.section is first.section]
    yield from (line for line in within[:1] if _is_prose(line))
    below = lines[last.index + 1 : last.index + LINES_BELOW + 2]
    # A line between two tables is the caption of the second, and a colon leads on to what follows.
    if all(map(_is_outside_tables, below[:2])):
        after = takewhile(lambda line: line.section is last.section and _is_outside_tables(line), below[:LINES_BELOW])
        yield from (line for line in after if _is_prose(line) and not text.endswith(":", 0, line.end))
    yield from filter(_is_prose, within[1:])
    section = first.section
    while section.parent is not None:
        yield lines[section.heading]
        section = section.parent
    yield from (line for line in above[len(within) :] if _is_prose(line) and line.kind == "prose")


def _is_outside_tables(line: Line) -> bool:
    return line.kind != "table"


def _is_prose(line: Line) -> bool:
    return line.kind not in ("log", "command")
