"""An interactive review, apart from its screen. Each step opens the warehouse, saves, and closes it again."""

from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from duckdb import DuckDBPyConnection

from benchsift.extract.row import Measurement, Option
from benchsift.gazetteers.loader import Gazetteers
from benchsift.review.deciding.corrections import changes_for, decisions_alike, decisions_on_others
from benchsift.review.deciding.merging import maybe_retold, merged
from benchsift.review.deciding.reach import Reach, cases_within, open_speeds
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


@dataclass(frozen=True, slots=True)
class Proposal:
    """Decisions on a row's post, those of them that are on its table, and the rows as they are now, by id."""

    post: list[Decision]
    table: list[Decision]
    rows: dict[str, Measurement]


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
            self._entries = queue.entries(connection)
            self.ids = [entry.id for entry in self._entries]
            self._show_open(connection, 0)

    def rest_of_post(self) -> list[str]:
        """The queue's ids from the current one to the last in its post; on a page of cards, in its card."""
        entries = self._entries[self.position :]
        return [each.id for each in takewhile(lambda each: each.report_id == entries[0].report_id, entries)]

    def why(self) -> str | None:
        """What the row did to the answers when the review began; None once a decision has outdated that."""
        decision = self.current().decision
        return None if decision and decision.decided_at >= self._began else self._entries[self.position].why

    def settle(self, action: Action, columns: Columns | None = None, *, whole_post: bool = False) -> int:
        """Decides the row, goes on to the next, and counts the rows decided. An accepted row keeps its corrections."""
        case = self.current()
        with writing(self._db) as connection:
            later = load_cases(connection, self.rest_of_post()[1:]) if whole_post else []
            cases = [case, *(each for each in later if self._is_open(each))]
            if not (action == "accept" and case.status in ("accepted", "corrected")):
                changed = ((each, changes_for(each, columns or {}, self.reader.names)) for each in cases)
                self._save(connection, [each.decide(action, changes) for each, changes in changed])
            self._show_open(connection, self.position + 1 + len(later))
        return len(cases)

    def correct(self, columns: Columns, words: Option | None = None) -> None:
        """Stays on the row. One with other doubts is not trusted until it is accepted, as the user may yet skip it."""
        case, names = self.current(), self.reader.names
        with writing(self._db) as connection:
            alike = decisions_alike(connection, case, columns, names, words)
            self._save(connection, [case.decide_in_part(changes_for(case, columns, names, words), names)])
            self._show(connection, self.position)
            self.alike = alike

    def correct_alike(self) -> None:
        with writing(self._db) as connection:
            self._save(connection, self.alike)
        self.alike = []

    def propose(self, columns: Columns | None) -> Proposal:
        """A correction as it would be made on the row's table and on its post; or, with none, an acceptance."""
        case, names = self.current(), self.reader.names
        with reading(self._db) as connection:
            table, post = (cases_within(connection, case, reach) for reach in (Reach.TABLE, Reach.POST))
        if columns is None:
            decisions = [each.decide("accept") for each in (case, *open_speeds(post[1:]))]
        else:
            own = case.decide_in_part(changes_for(case, columns, names), names)
            decisions = [own, *decisions_on_others(post[1:], columns, names)]
        in_table = {each.row.id for each in table}
        rows = {each.row.id: each.row for each in post}
        return Proposal(decisions, [each for each in decisions if each.seen.id in in_table], rows)

    def carry_out(self, decisions: list[Decision], *, go_on: bool) -> None:
        with writing(self._db) as connection:
            self._save(connection, decisions)
            self._show_open(connection, self.position + 1) if go_on else self._show(connection, self.position)

    def mark_broken(self) -> int:
        """Accepts the row as one of a broken run, goes on, and counts the rows that were marked."""
        case, names, columns = self.current(), self.reader.names, self.reader.read("caveat", "broken")
        with reading(self._db) as connection:
            others = decisions_on_others(cases_within(connection, case, Reach.RUN)[1:], columns, names)
        self.carry_out([case.decide("correct", changes_for(case, columns, names)), *others], go_on=True)
        return 1 + len(others)

    def maybe_retold(self) -> list[Case]:
        with reading(self._db) as connection:
            return maybe_retold(connection, self.current())

    def merge_into(self, kept: Case) -> None:
        self.carry_out([merged(kept, [self.current()])], go_on=True)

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
        statuses = {decision.seen.id: decision.status for step in self._steps for decision in step.decisions}
        for position in range(start, len(self.ids) + 1):
            # A table that one key has decided is passed without loading each of its rows.
            if position < len(self.ids) and statuses.get(self.ids[position], "unreviewed") != "unreviewed":
                continue
            if (case := self._show(connection, position)) and self._is_open(case):
                return

    def _is_open(self, case: Case) -> bool:
        is_earlier = case.decision is not None and case.decision.decided_at < self._began
        return case.status == "unreviewed" or (is_earlier and case.status != "rejected")
