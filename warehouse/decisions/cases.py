"""A row with all that is needed to show it and to decide it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from duckdb import DuckDBPyConnection

from benchsift.corpus.post import Post
from benchsift.corpus.threads import Threads
from benchsift.extract.physics import doubts_about_row
from benchsift.extract.row import Evidence, Measurement, MentionRecord
from benchsift.normalize.names import Names
from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.decisions.anchors import Anchor
from benchsift.warehouse.decisions.decision import NAME_FIELDS, Action, Decision, Status, digest, new_id, now
from benchsift.warehouse.decisions.effects.doubts import LOAD_FIELDS, TELLINGS, doubts_besides
from benchsift.warehouse.decisions.effects.grounds import grounds_of, origin_of, taught_names_digest
from benchsift.warehouse.decisions.effects.outcome import quote, quotes_of, share_words, tellings_of
from benchsift.warehouse.decisions.stored import read_decisions, rows_in
from benchsift.warehouse.posts import posts_with_ancestors

UNITS: dict[str, Any] = {"ttft": "s", "vram": "GiB", "ram": "GiB", "power": "W", "draft_acceptance": "ratio"}


@dataclass(frozen=True, slots=True)
class Change:
    """A column's new value, with the words that give it."""

    value: Any
    known: bool = True
    quotes: Sequence[Evidence] = ()


@dataclass(frozen=True, slots=True)
class Case:
    """`posts` are the row's post and then its ancestors. `decision` is the latest on the row, which may be stale."""

    row: Measurement
    posts: Sequence[Post]
    mentions: Sequence[MentionRecord] = ()
    decision: Decision | None = None
    # The ids under which the rules give this number; none if they do not find it.
    extracted_ids: Sequence[str] = field(default_factory=list)
    is_stale: bool = False
    # The row that the rules give for it, and the digest of the names that they were taught.
    read: Measurement | None = None
    names: str = ""

    @property
    def status(self) -> Status:
        return self.decision.status if self.decision and not self.is_stale else "unreviewed"

    @property
    def changes(self) -> dict[str, Any]:
        changes = self.decision.changes if self.decision else {}
        if not self.is_stale:
            return changes
        now = self.row.model_dump(mode="json")
        return {name: value for name, value in changes.items() if now[name] == value}

    def decide(self, action: Action, changes: Mapping[str, Change] | None = None) -> Decision:
        """An entry for the log about the row as it was loaded, whatever an ingest has done to it since."""
        row, text, entry_id = self._changed(changes or {}), self.posts[0].text, new_id()
        return Decision(
            id=entry_id,
            step=entry_id,
            subject=self.decision.subject if self.decision else entry_id,
            decided_at=now(),
            action=action,
            changes=row.model_dump(mode="json", include={*self.changes, *(changes or ())}),
            post_id=row.post_id,
            text_sha256=digest(text),
            tellings=[Anchor.at(text, span) for span in tellings_of(row)],
            seen=row,
            passed_over={
                name: sorted({each.text.lower() for each in self.mentions if each.kind == name and each.known})
                for name in NAME_FIELDS
                if getattr(row, name) is None
            },
            origin=origin_of(self.posts),
            grounds=grounds_of(self.read, self.posts, self.names),
        )

    def decide_in_part(self, changes: Mapping[str, Change], names: Names) -> Decision:
        """A correction of some fields vouches for the whole row only if it settles all its doubts, and raises none."""
        decision = self.decide("correct", changes)
        if self.status == "unreviewed" and not LOAD_FIELDS.isdisjoint(changes):
            decision.seen.doubts += map(str, doubts_about_row(decision.seen, names))
        return _in_part(decision)

    def take_in(self, retellings: Sequence[Measurement]) -> Decision:
        """These rows' numbers become further tellings of this one's."""
        quotes = [item for other in retellings for item in quotes_of(other, "value")]
        row = self.row.model_copy(
            update={"evidence": [*self.row.evidence, *quotes], "doubts": doubts_besides(self.row, [TELLINGS])}
        )
        return _in_part(replace(self, row=row).decide("correct"))

    def _changed(self, changes: Mapping[str, Change]) -> Measurement:
        row = self.row.model_copy(deep=True)
        for name, change in changes.items():
            setattr(row, name, change.value)
            row.unknown_fields = [each for each in row.unknown_fields if each != name] + [name] * (not change.known)
            if name not in ("value", "value_max"):
                wordless = [quote(name, row.post_id, "", (row.start_char, row.start_char))]
                row.evidence = [item for item in row.evidence if item.field != name]
                row.evidence += (change.quotes or wordless) if change.value is not None else []
        row.unit = UNITS.get(row.metric, "tok/s")
        row.doubts = doubts_besides(row, changes)
        return row


def _in_part(decision: Decision) -> Decision:
    return decision.model_copy(update={"action": "amend"}) if decision.seen.doubts else decision


def load_cases(connection: DuckDBPyConnection, row_ids: Sequence[str]) -> list[Case]:
    """In the order of the ids, leaving out those that no row has. Rejected rows are found too."""
    rows = {row.id: row for row in rows_in(connection, "all_measurements", "id", row_ids)}
    lineages = Lineages(connection, [row.post_id for row in rows.values()])
    effects = connection.execute(
        f"SELECT measurement.id, decision_id, replaces, state FROM decision_effects WHERE measurement.id IN {LISTED}",
        [json_list(rows)],
    ).fetchall()
    entries = read_decisions(connection, f"id IN {LISTED}", [json_list(effect[1] for effect in effects)])
    by_id = {entry.id: entry for entry in entries}
    decided = {key: (by_id[entry_id], replaces, state == "stale") for key, entry_id, replaces, state in effects}
    replaced = [each for _, replaces, _ in decided.values() for each in replaces]
    read = {row.id: row for row in rows_in(connection, "extracted", "id", [*replaced, *rows])}
    names, cases = taught_names_digest(connection), []
    for key in (key for key in dict.fromkeys(row_ids) if key in rows):
        decision, replaces, is_stale = decided.get(key, (None, [key], False))
        as_read = read.get(replaces[0]) if replaces else None
        cases.append(Case(rows[key], *lineages.of(rows[key].post_id), decision, replaces, is_stale, as_read, names))
    return cases


class Lineages:
    """Some posts with their ancestors and mentions, read once for all their rows."""

    def __init__(self, connection: DuckDBPyConnection, post_ids: Sequence[str]) -> None:
        self._threads = Threads(posts_with_ancestors(connection, set(post_ids)))
        self._mentions: dict[str, list[MentionRecord]] = defaultdict(list)
        self._found: dict[str, tuple[list[Post], list[MentionRecord]]] = {}
        query = f"FROM mentions WHERE post_id IN {LISTED} ORDER BY start_char"
        for record in connection.execute(query, [json_list(self._threads.posts)]).fetchall():
            self._mentions[record[0]].append(MentionRecord(*record))

    def of(self, post_id: str) -> tuple[list[Post], list[MentionRecord]]:
        if post_id not in self._found:
            post = self._threads.posts[post_id]
            posts = [post, *self._threads.ancestors(post)]
            self._found[post_id] = posts, [mention for each in posts for mention in self._mentions[each.id]]
        return self._found[post_id]


def cases_alike(connection: DuckDBPyConnection, case: Case, column: str) -> list[Case]:
    """The other unreviewed rows that took this column from the same words or, if it is empty, lack it in this post."""
    row, words = case.row, quotes_of(case.row, column)
    near = connection.execute(
        f"""
        SELECT id FROM measurements WHERE status = 'unreviewed' AND id <> ? AND (
            post_id = ? OR id IN (SELECT measurement_id FROM evidence WHERE field = ? AND post_id IN {LISTED})
        ) ORDER BY post_id, start_char
        """,
        [row.id, row.post_id, column, json_list(item.post_id for item in words)],
    ).fetchall()
    return [
        other
        for other in load_cases(connection, [row_id for (row_id,) in near])
        if getattr(other.row, column) == getattr(row, column)
        and column not in other.changes
        and (share_words(words, quotes_of(other.row, column)) or getattr(row, column) is None)
    ]


def was_read_with(connection: DuckDBPyConnection, case: Case) -> str | None:
    """The fingerprint of the rules that read the row's post, if any did."""
    found = connection.execute("SELECT rules FROM readings WHERE post_id = ?", [case.row.post_id]).fetchall()
    return str(found[0][0]) if found else None
