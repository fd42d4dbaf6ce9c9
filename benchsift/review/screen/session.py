"""An interactive review, apart from its screen. Each step opens the warehouse, saves, and closes it again."""

from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from duckdb import DuckDBPyConnection

from benchsift.extract.row import Option
from benchsift.gazetteers.loader import Gazetteers
from benchsift.review.deciding.corrections import changes_for, decisions_alike
from benchsift.review.deciding.typed import Columns, ValueReader
from benchsift.warehouse.connection import reading, writing
from benchsift.warehouse.decisions import log
from benchsift.warehouse.decisions.cases import Case, load_cases
from benchsift.warehouse.decisions.decision import Action, Decision
from benchsift.warehouse.decisions.ids import DecisionError
from benchsift.warehouse.review.queue import Queue


@dataclass(frozen=True, slots=True)
class Step:
    id: str
    position: int
    decisions: list[Decision]


class Session:
    """`case` is the row on the screen, and None past the last one."""

    def __init__(self, db: Path, queue: Queue, gazetteers: Gazetteers) -> None:
        self._db = db
        self.gazetteers = gazetteers
        self.reader = ValueReader(gazetteers)
        self._steps: list[Step] = []
        self.position = 0
        self.case: Case | None = None
        # The last correction, as it would be made on the rows that took the field from the same words.
        self.alike: list[Decision] = []
        with reading(db) as connection:
            self._began = log.next_moment(connection)
            self._post_ids = queue.post_by_post(connection)
            self.ids = list(self._post_ids)
            self._show_open(connection, 0)

    def rest_of_post(self) -> list[str]:
        """The queue's ids from the current one to the last in its post."""
        post_id = self._post_ids[self.ids[self.position]]
        return list(takewhile(lambda each: self._post_ids[each] == post_id, self.ids[self.position :]))

    def settle(self, action: Action, columns: Columns | None = None, *, whole_post: bool = False) -> int:
        """Decides the row, goes on to the next, and counts the rows decided. An accepted row keeps its corrections."""
        case = self.current()
        with writing(self._db) as connection:
            later = load_cases(connection, self.rest_of_post()[1:]) if whole_post else []
            cases = [case, *(each for each in later if self._is_open(each))]
            if not (action == "accept" and case.status in ("accepted", "corrected")):
                self._save(connection, [each.decide(action, changes_for(each, columns or {})) for each in cases])
            self._show_open(connection, self.position + 1 + len(later))
        return len(cases)

    def correct(self, columns: Columns, words: Option | None = None) -> None:
        """Stays on the row. One with other doubts is not trusted until it is accepted, as the user may yet skip it."""
        case = self.current()
        with writing(self._db) as connection:
            alike = decisions_alike(connection, case, columns, words)
            self._save(connection, [case.decide_in_part(changes_for(case, columns, words))])
            self._show(connection, self.position)
            self.alike = alike

    def correct_alike(self) -> None:
        with writing(self._db) as connection:
            self._save(connection, self.alike)
        self.alike = []

    def undo(self) -> list[Decision]:
        """Takes back this session's last step, and returns to its row."""
        if not self._steps:
            raise DecisionError("Nothing to undo in this review. `benchsift undo` reaches earlier ones.")
        step = self._steps[-1]
        with writing(self._db) as connection:
            log.undo(connection, log.standing(connection, "step", [step.id]))
            self._steps.pop()
            self._show(connection, step.position)
        return step.decisions

    def skip(self, *, whole_post: bool = False) -> None:
        self.current()
        with reading(self._db) as connection:
            self._show_open(connection, self.position + (len(self.rest_of_post()) if whole_post else 1))

    def back(self) -> None:
        """To the row before, decided or not."""
        with reading(self._db) as connection:
            for position in reversed(range(self.position)):
                if self._show(connection, position):
                    return
            self._show(connection, self.position)

    def tally(self) -> str:
        latest = {decision.subject: decision.status for step in self._steps for decision in step.decisions}
        counts = Counter(latest.values())
        return ", ".join(f"{counts[status]:,} {status}" for status in ("accepted", "corrected", "rejected"))

    def current(self) -> Case:
        if not self.case:
            raise DecisionError("No rows are left. b goes back, and q quits.")
        return self.case

    def _save(self, connection: DuckDBPyConnection, decisions: list[Decision]) -> None:
        self._steps.append(Step(log.record(connection, decisions), self.position, decisions))

    def _show(self, connection: DuckDBPyConnection, position: int) -> Case | None:
        """None if an ingest has taken the row away meanwhile."""
        self.case = next(iter(load_cases(connection, self.ids[position : position + 1])), None)
        self.position, self.alike = position, []
        return self.case

    def _show_open(self, connection: DuckDBPyConnection, start: int) -> None:
        """The next row that nobody has decided since the review began."""
        for position in range(start, len(self.ids) + 1):
            if (case := self._show(connection, position)) and self._is_open(case):
                return

    def _is_open(self, case: Case) -> bool:
        is_earlier = case.decision is not None and case.decision.decided_at < self._began
        return case.status == "unreviewed" or (is_earlier and case.status != "rejected")
