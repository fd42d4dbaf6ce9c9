"""What the decisions on one post do today: each holds, is superseded, or is stale and sends its row back to review."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from benchsift.corpus.post import Post
from benchsift.extract.row import Doubt, Measurement
from benchsift.warehouse.decisions.anchors import Place, Span
from benchsift.warehouse.decisions.decision import Decision, Status, digest
from benchsift.warehouse.decisions.effects.grounds import changed_fields, is_edited_above, renamed_fields
from benchsift.warehouse.decisions.effects.outcome import (
    NUMBER_FIELDS,
    decided_row,
    has_lost_words,
    span_of,
    tellings_of,
)

# A row that changed after its review is not trusted until it is looked at again, however sure the rules are.
REOPENED_CONFIDENCE = 0.5
CHANGED = "changed since it was reviewed"


@dataclass(slots=True)
class Effect:
    """`replaces` are the extracted rows that tell the decision's number."""

    decision: Decision
    state: str
    row: Measurement | None = None
    replaces: list[Measurement] = field(default_factory=list)

    @property
    def status(self) -> Status | None:
        if not self.row:
            return None
        return self.decision.status if self.state == "holds" else "unreviewed"


class PostVerdicts:
    """`lineage` is the post and then its ancestors, and `names` the digest of the names that were taught.

    `found` are the rows that a proofreading model gives.
    """

    def __init__(
        self, lineage: Sequence[Post], extracted: Sequence[Measurement], names: str, found: Sequence[Measurement] = ()
    ) -> None:
        self._found_at = {at: row for row in found for span in tellings_of(row) for at in range(*span)}
        self._lineage, self._names = lineage, names
        self._text = lineage[0].text
        self._digest = digest(self._text)
        self._texts = {post.id: post.text for post in lineage}
        self._rows_at = {at: row for row in extracted for span in tellings_of(row) for at in range(*span)}
        self._extracted_ids = {row.id for row in extracted}
        self._given_ids: set[str] = set()
        self._decided: set[int] = set()

    def effects(self, decisions: Sequence[Decision]) -> Iterator[Effect]:
        """Where two decisions meet on one number, the later holds."""
        lost = []
        for decision in sorted(decisions, key=lambda each: (each.decided_at, each.id), reverse=True):
            spans = self._places(decision)
            if not spans:
                lost.append(decision)
            elif self._is_decided(spans[0]):
                yield Effect(decision, "superseded")
            else:
                yield self._on_its_number(decision, spans)
        # Only now is it known which numbers are left to have taken their places.
        yield from map(self._on_its_successor, lost)

    def _places(self, decision: Decision) -> list[Span]:
        if decision.text_sha256 == self._digest:
            return [anchor.span for anchor in decision.tellings if self._text.startswith(anchor.text, anchor.start)]
        return list(dict.fromkeys(span for anchor in decision.tellings if (span := anchor.follow(self._text))))

    def _is_decided(self, span: Span) -> bool:
        return not self._decided.isdisjoint(range(*span))

    def _on_its_number(self, decision: Decision, spans: list[Span]) -> Effect:
        replaces = self._claim(spans)
        found = self._found_at.get(spans[0][0])
        if found and found.id == decision.seen.id and found.id not in self._extracted_ids:
            # The rules may take a number that a model has added for a retelling of another row's.
            replaces = [each for each in replaces if span_of(each) in spans[1:]]
        fresh = replaces[0] if replaces and replaces[0].id not in self._given_ids else None
        is_edited = decision.text_sha256 != self._digest or is_edited_above(decision, self._lineage)
        changed = []
        if fresh:
            changed = changed_fields(decision, fresh) if is_edited else renamed_fields(decision, fresh, self._names)
        elif is_edited and self._is_no_speed_now(decision, spans):
            return Effect(decision, "stale")
        elif is_edited:
            changed = has_lost_words(decision, self._texts)
        if changed:
            return self._reopened(decision, changed, spans, fresh, replaces)
        # The fields that a correction leaves open follow the best reading that there is.
        followed = found if found and decision.action == "amend" else fresh
        row = decided_row(decision, spans, followed, self._texts)
        return self._with_id(Effect(decision, "holds", row, replaces), fresh)

    def _is_no_speed_now(self, decision: Decision, spans: list[Span]) -> bool:
        """For a number that the rules do not find. If its line is as it was, the rules have changed, not the post."""
        was_found = decision.grounds.read is not None if decision.grounds else decision.action != "add"
        lines = {anchor.place.line for anchor in decision.tellings}
        return was_found and not any(Place.at(self._text, span).line in lines for span in spans)

    def _on_its_successor(self, decision: Decision) -> Effect:
        span = decision.tellings[0].successor(self._text)
        fresh = self._rows_at.get(span[0]) if span else None
        if not fresh or fresh.id in self._given_ids or self._is_decided(tellings_of(fresh)[0]):
            return Effect(decision, "stale")
        spans = tellings_of(fresh)
        return self._reopened(decision, changed_fields(decision, fresh) or ["value"], spans, fresh, self._claim(spans))

    def _reopened(
        self,
        decision: Decision,
        changed: list[str],
        spans: list[Span],
        fresh: Measurement | None,
        replaces: list[Measurement],
    ) -> Effect:
        """The row follows the post, and keeps the corrections of the fields that did not change."""
        dropped = {*changed, *(NUMBER_FIELDS if set(changed) & set(NUMBER_FIELDS) else ())}
        kept = {name: value for name, value in decision.changes.items() if name not in dropped}
        amendment = decision.model_copy(update={"action": "amend", "changes": kept})
        row = decided_row(amendment, spans, fresh, self._texts, follows_number=True)
        row.confidence = min(row.confidence, REOPENED_CONFIDENCE)
        row.doubts = [*(str(Doubt(name, CHANGED, f"it was {decision.status}")) for name in changed), *row.doubts]
        return self._with_id(Effect(decision, "stale", row, replaces), fresh)

    def _claim(self, spans: list[Span]) -> list[Measurement]:
        characters = [at for span in spans for at in range(*span)]
        self._decided.update(characters)
        return list({self._rows_at[at].id: self._rows_at[at] for at in characters if at in self._rows_at}.values())

    def _with_id(self, effect: Effect, fresh: Measurement | None) -> Effect:
        if row := effect.row:
            if not fresh and (row.id in self._extracted_ids or row.id in self._given_ids):
                # Ids go by rank among equal numbers, so another number may have this one's by now.
                row.id = effect.decision.subject
            self._given_ids.add(row.id)
        return effect
