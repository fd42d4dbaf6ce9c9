"""A post's numbers in their scopes. A table, list or log has one setup, to which each row makes exceptions."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from benchsift.extract.layout.lines import Line
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.relations import Relation, relation_of
from benchsift.extract.linking.telling import Telling

LISTED = frozenset({"item", "pair", "label", "log"})
MOST_LOG_LINES_BETWEEN = 6
PARTING = regex.compile(r" to |->")
LONGEST_PARTED = 60
LEADS_TO_ITS_SETUP = regex.compile(r" (?:on|with|for|using|at|@) (?:(?:an?|the|my) )?")


@dataclass(slots=True, eq=False)
class Scope:
    """A stretch of text that the names outside it see as one number, its `lead`."""

    lead: Telling
    start: int
    stop: int
    is_block: bool = False

    @classmethod
    def of(cls, telling: Telling) -> "Scope":
        return cls(telling, telling.figure.start, telling.figure.stop)

    def holds(self, telling: Telling) -> bool:
        return self.start <= telling.figure.start < self.stop


class Lane:
    """Tellings of one metric. A prefill and a decode speed share a setup, but two decode speeds seldom do."""

    def __init__(self, tellings: Sequence[Telling]) -> None:
        self.tellings = tellings
        self._starts = [telling.figure.start for telling in tellings]
        self.by_sentence: dict[int, list[Telling]] = {}
        for telling in tellings:
            self.by_sentence.setdefault(telling.place.sentence, []).append(telling)
        self._owners: dict[int, tuple[Telling, Relation]] = {}

    def neighbours(self, telling: Telling) -> tuple[Telling | None, Telling | None]:
        index = bisect_left(self._starts, telling.figure.start)
        following = self.tellings[index + 1] if index + 1 < len(self.tellings) else None
        return self.tellings[index - 1] if index else None, following

    def has_between(self, one: int, other: int) -> bool:
        return bisect_left(self._starts, one) != bisect_left(self._starts, other)

    def owner(self, candidate: Candidate) -> tuple[Telling, Relation]:
        """The neighbouring telling to which a mention is tied most tightly, and that tie."""
        if candidate.start not in self._owners:
            index = bisect_left(self._starts, candidate.start)
            around = self.tellings[max(index - 1, 0) : index + 1]
            self._owners[candidate.start] = min(
                [(other, relation_of(other.place, candidate.place)) for other in around],
                key=lambda tie: (tie[1].rank, *_distance(candidate, tie[0])),
            )
        return self._owners[candidate.start]


def is_parted(candidate: Candidate, start: int, stop: int) -> bool:
    """In "from 45 on Ollama to 70", a word that starts no clause still sets the name apart from the second number."""
    first, last = (candidate.end, start) if candidate.start < start else (stop, candidate.start)
    return 0 < last - first < LONGEST_PARTED and bool(PARTING.search(candidate.reading.passage.lower, first, last))


def _distance(candidate: Candidate, telling: Telling) -> tuple[bool, bool, int]:
    start, stop = telling.figure.start, telling.figure.stop
    is_led_to = stop < candidate.start and LEADS_TO_ITS_SETUP.fullmatch(
        candidate.reading.passage.lower, stop, candidate.start
    )
    return is_parted(candidate, start, stop), not is_led_to, candidate.gap_to(start, stop)


def scopes_of(tellings: Sequence[Telling], lines: Sequence[Line]) -> dict[Telling, Scope]:
    scopes: dict[Telling, Scope] = {}
    for run in _runs(tellings, lines):
        first, last = run[0].place, run[-1].place
        if first.cell:
            rows = first.cell.row.table.rows
            scope = Scope(run[0], rows[0].line.start, rows[-1].line.end, is_block=True)
        elif first.line is not last.line:
            scope = Scope(run[0], first.line.start, last.line.end, is_block=True)
        else:
            scopes.update((telling, Scope.of(telling)) for telling in run)
            continue
        scopes.update(dict.fromkeys(run, scope))
    return scopes


def _runs(tellings: Sequence[Telling], lines: Sequence[Line]) -> Iterator[list[Telling]]:
    run: list[Telling] = []
    for telling in tellings:
        if run and not _continues(run[-1], telling, lines):
            yield run
            run = []
        run.append(telling)
    if run:
        yield run


def _continues(earlier: Telling, later: Telling, lines: Sequence[Line]) -> bool:
    above, below = earlier.place, later.place
    if above.cell or below.cell:
        return bool(above.cell and below.cell and above.cell.row.table is below.cell.row.table)
    if above.line.kind not in LISTED or below.line.kind not in LISTED:
        return False
    if below.line.index - above.line.index - 1 > MOST_LOG_LINES_BETWEEN:
        return False
    return all(line.kind == "log" for line in lines[above.line.index + 1 : below.line.index])
