"""One field's candidates in a post, and the few of them that are worth ranking for a number."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property

from benchsift.extract.layout.tables import Cell, Table
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.scopes import Scope
from benchsift.extract.linking.telling import Telling

# How many values are taken from each side of a number, and how many mentions are looked through for them.
BEFORE, AFTER, LOOKED_AT = 5, 3, 12
FIRST, MAIN_VALUES, IN_A_LINE = 2, 8, 8


class Offer:
    """Candidates are in the order of the text, and are known by their indexes."""

    def __init__(self, candidates: list[Candidate]) -> None:
        self.candidates = candidates
        self.starts = [candidate.start for candidate in candidates]
        self.by_gist: dict[Hashable, list[Candidate]] = defaultdict(list)
        self.items_by_sentence: dict[int, list[Candidate]] = defaultdict(list)
        self._by_line: dict[int, list[int]] = defaultdict(list)
        self._by_column: dict[tuple[Table, int], list[int]] = defaultdict(list)
        self._outside_tables: list[int] = []
        for index, candidate in enumerate(candidates):
            place = candidate.place
            if candidate.value is not None:
                self.by_gist[candidate.gist].append(candidate)
            if candidate.is_item:
                self.items_by_sentence[place.sentence].append(candidate)
            self._by_line[place.line.index].append(index)
            cell = place.cell if place.cell and place.cell.row.table.has_speeds else None
            (self._by_column[cell.row.table, cell.column] if cell else self._outside_tables).append(index)

    @cached_property
    def named(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.value is not None]

    @cached_property
    def main_values(self) -> list[list[Candidate]]:
        """The mentions of each of the post's main values: the title's, then the most frequent."""
        alike = sorted(self.by_gist.values(), key=lambda each: (each[0].place.line.kind != "title", -len(each)))
        return alike[:MAIN_VALUES]

    def around(self, scope: Scope) -> list[int]:
        """Those outside a scope: its neighbours, those in its label and headings, and the post's first."""
        first = bisect_left(self.starts, scope.start)
        after = bisect_left(self.starts, scope.stop) if scope.is_block else first
        if first <= 1 and after >= len(self.starts) - 1:
            return [*range(first), *range(after, len(self.starts))]
        picked = {
            *self._distinct(range(first - 1, max(first - LOOKED_AT, 0) - 1, -1), scope, BEFORE),
            *self._distinct(range(after, min(after + LOOKED_AT, len(self.starts))), scope, AFTER),
            *self._outside_tables[:FIRST],
        }
        if self._by_column:
            middle = bisect_left(self._outside_tables, first)
            picked.update(self._distinct(self._outside_tables[max(middle - BEFORE, 0) : middle][::-1], scope, BEFORE))
            picked.update(self._distinct(self._outside_tables[middle : middle + AFTER], scope, AFTER))
        line = scope.lead.place.line
        picked.update(self._by_line.get(line.label, ())[:IN_A_LINE])
        section = line.section
        while section.parent is not None:
            picked.update(self._by_line.get(section.heading, ())[:IN_A_LINE])
            section = section.parent
        return sorted(index for index in picked if not first <= index < after)

    def before_tables(self, index: int, most: int) -> list[Candidate]:
        """The last ones before an index that are in no table."""
        middle = bisect_left(self._outside_tables, index)
        return [self.candidates[each] for each in self._outside_tables[max(middle - most, 0) : middle]]

    def inside(self, scope: Scope, telling: Telling) -> list[int]:
        """Those in a table, list or log that may make an exception of one number."""
        first, after = bisect_left(self.starts, scope.start), bisect_left(self.starts, scope.stop)
        if first == after:
            return []
        middle = bisect_left(self.starts, telling.start)
        line, cell = self._by_line.get(telling.place.line.index, []), telling.place.cell
        nearest = max(bisect_left(line, middle) - BEFORE, 0)
        picked = {*line[:1], *line[nearest : nearest + IN_A_LINE]}
        if cell:
            picked.update(self._in_headers(cell, middle))
        if not (cell and picked):
            picked.update(range(middle - (1 if cell else 2), middle + 1))
        return sorted(index for index in picked if first <= index < after)

    def _in_headers(self, cell: Cell, middle: int) -> Iterable[int]:
        """In the cells that hold for this one: its headers, the table's corner, and those above it or repeated."""
        table = cell.row.table
        column = self._by_column.get((table, cell.column), [])
        above = bisect_left(column, middle)
        yield from column[: min(above, FIRST)]
        yield from column[max(above - 1, 0) : above]
        corner = table.header.cells[:1] if table.header else ()
        for other in (*cell.headers, *corner, *(each.ditto for each in cell.row.cells if each.ditto)):
            first = bisect_left(self.starts, other.start)
            yield from range(first, min(bisect_left(self.starts, other.end), first + IN_A_LINE))

    def _distinct(self, indexes: Iterable[int], scope: Scope, most: int) -> list[int]:
        """Beyond the number's sentence, the nearest mention of a value stands for those behind it."""
        nearest: dict[Hashable, int] = {}
        sentence = scope.lead.place.sentence
        for index in indexes:
            found = self.candidates[index]
            nearest.setdefault(index if found.place.sentence == sentence else (found.gist, found.is_spoken_of), index)
            if len(nearest) == most:
                break
        return list(nearest.values())
