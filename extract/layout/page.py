"""The layout of one post, and the place of any offset in it."""

from bisect import bisect_right
from dataclasses import dataclass, fields
from itertools import pairwise

import regex

from benchsift.extract.layout.lines import Line, mark_labels, read_lines
from benchsift.extract.layout.table_reader import read_tables
from benchsift.extract.layout.tables import Cell, Row
from benchsift.extract.text.passage import Passage
from benchsift.extract.text.plain import PlainText
from benchsift.gazetteers.cues.phrases import clause_words

CLAUSE_WORDS = frozenset(clause_words().joins)
CONTRAST_WORDS = frozenset(clause_words().contrasts)
CLAUSE_MARKS = frozenset(",;()|•·—→\t")
BREAKS = CLAUSE_WORDS | CONTRAST_WORDS | CLAUSE_MARKS
ABBREVIATION = r"\b(?:vs|e\.g|i\.e|approx|ca|avg|incl|est|resp)\."
SENTENCE_END = regex.compile(rf"[.!?…](?<!{ABBREVIATION})[\"')\]]? +")
WRAPPED_LENGTH = 60


@dataclass(slots=True)
class Place:
    """Sentences and clauses are numbered through the post. `contrasts` counts the "but"s and "vs"s before it."""

    line: Line
    sentence: int
    clause: int
    contrasts: int
    cell: Cell | None


class Layout:
    def __init__(self, plain: PlainText, passage: Passage, *, titled: bool) -> None:
        self._passage = passage
        self.lines = read_lines(plain, titled=titled)
        self.tables = read_tables(self.lines, plain.text)
        mark_labels(self.lines)
        self._line_starts = [line.start for line in self.lines]
        self._rows: dict[int, Row] = {row.line.index: row for table in self.tables for row in table.rows}
        self._sentence_starts = self._find_sentences()
        self._clause_starts, self._contrasts = self._find_clauses()

    def place(self, offset: int) -> Place:
        line = self.lines[max(bisect_right(self._line_starts, offset) - 1, 0)]
        row = self._rows.get(line.index)
        cell = next((cell for cell in row.cells if offset <= cell.end), None) if row else None
        sentence = bisect_right(self._sentence_starts, offset) - 1
        clause = bisect_right(self._clause_starts, offset) - 1
        return Place(line, sentence, clause, bisect_right(self._contrasts, offset), cell)

    def sentence_span(self, sentence: int) -> tuple[int, int]:
        return self._span(self._sentence_starts, sentence)

    def clause_span(self, clause: int) -> tuple[int, int]:
        return self._span(self._clause_starts, clause)

    def _span(self, starts: list[int], index: int) -> tuple[int, int]:
        return starts[index], starts[index + 1] if index + 1 < len(starts) else len(self._passage.text)

    def _find_sentences(self) -> list[int]:
        starts = {0, *(match.end() for match in SENTENCE_END.finditer(self._passage.lower))}
        starts.update(line.start for above, line in pairwise(self.lines) if not self._continues(above, line))
        starts.update(cell.start for row in self._rows.values() for cell in row.cells[1:])
        return sorted(starts)

    def _continues(self, above: Line, line: Line) -> bool:
        """Whether a line carries on the sentence above: wrapped prose, a long command, or a card's value."""
        text = self._passage.text
        if above.card_header:
            return text[above.end - 1] == ":"
        if above.kind == line.kind == "command":
            return text[above.end - 1] in "\\^" or text[line.start] == "-"
        return (
            above.paragraph == line.paragraph
            and above.kind in ("prose", "item", "pair")
            and line.kind in ("prose", "label")
            and not above.code
            and WRAPPED_LENGTH <= above.end - above.start <= 2 * WRAPPED_LENGTH
            and text[above.end - 1] not in ".!?:"
            and text[above.end : above.end + 2] != "  "
        )

    def _find_clauses(self) -> tuple[list[int], list[int]]:
        passage = self._passage
        starts, contrasts = set(self._sentence_starts), []
        for index in passage.indexes_of(BREAKS):
            word, start = passage.words[index], passage.starts[index]
            if not (word == "," and passage.text[start + 1 : start + 2].isdigit()):
                starts.add(start)
                if word in CONTRAST_WORDS:
                    contrasts.append(start)
        return sorted(starts), contrasts


@dataclass(slots=True)
class Page(Passage):
    """A passage with its layout, which is what extractors are given."""

    layout: Layout


def lay_out(plain: PlainText, passage: Passage, *, titled: bool) -> Page:
    parts = {part.name: getattr(passage, part.name) for part in fields(passage)}
    return Page(**parts, layout=Layout(plain, passage, titled=titled))
