"""The row that a decision gives today, from the row that it saw and what the rules now read.

A reviewer vouches for what was on the screen, so new rules do not change a decided row. A name that was taught
since does, in a field that was unknown or empty. Whether an edit has ended the decision is for `verdicts.py` to say.
"""

from collections.abc import Mapping, Sequence

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.row import Evidence, Measurement
from benchsift.warehouse.decisions.anchors import Span, overlap
from benchsift.warehouse.decisions.decision import EDITABLE, NAME_FIELDS, REVIEW_RULE, Decision
from benchsift.warehouse.decisions.effects.doubts import TELLINGS, doubts_left, is_forbidden

NUMBER_FIELDS = ("value", "value_max", "bound", "metric")
# A correction that physics speaks against leaves no row trusted, however sure the rules were of the old one.
FORBIDDEN_AT_MOST = 0.6
NEVER_EMPTY = ("basis", "headline")


def quote(field: str, post_id: str, text: str, span: Span) -> Evidence:
    """Evidence by a decision. Where no words give the value, the span is empty and lies at the number."""
    start, end = span
    return Evidence(
        field=field,
        post_id=post_id,
        start_char=start,
        end_char=end,
        text=text[start:end],
        rule=REVIEW_RULE,
        confidence=1,
    )


def quotes_of(row: Measurement, field: str) -> list[Evidence]:
    return [item for item in row.evidence if item.field == field]


def span_of(item: Evidence | Measurement) -> Span:
    return item.start_char, item.end_char


def tellings_of(row: Measurement) -> list[Span]:
    """Every place where the post tells the row's number, the row's own first."""
    return list(dict.fromkeys([span_of(row), *map(span_of, quotes_of(row, "value"))]))


def share_words(quotes: Sequence[Evidence], others: Sequence[Evidence]) -> bool:
    return any(a.post_id == b.post_id and overlap(span_of(a), span_of(b)) for a in quotes for b in others)


def has_lost_words(decision: Decision, texts: Mapping[str, str]) -> list[str]:
    """The fields, but for corrected ones, whose words are nowhere in their post any more."""
    quotes = (item for item in decision.seen.evidence if item.field not in (*decision.changes, *NUMBER_FIELDS))
    return list(dict.fromkeys(item.field for item in quotes if item.text not in texts.get(item.post_id, "")))


def decided_row(
    decision: Decision,
    spans: Sequence[Span],
    fresh: Measurement | None,
    texts: Mapping[str, str],
    *,
    follows_number: bool = False,
) -> Measurement:
    """`spans` are the number's places now, and `fresh` is the row that the rules now give for it."""
    seen, post_id = decision.seen, decision.post_id
    evidence = [quote("value", post_id, texts[post_id], span) for span in spans]
    row = seen.model_copy(update={"start_char": spans[0][0], "end_char": spans[0][1], "evidence": evidence})
    fixed = {*decision.changes, *(() if follows_number and fresh else NUMBER_FIELDS)}
    if fresh and "value" not in fixed:
        row.value = fresh.value
    if fresh and "metric" not in fixed:
        row.unit = fresh.unit
    for field in EDITABLE:
        if field != "value":
            _settle(row, field, decision, fresh, texts, is_fixed=field in fixed)
    if fresh:
        row.id, row.report_id, row.run_id = fresh.id, fresh.report_id, fresh.run_id
    if decision.action != "amend":
        row.confidence, row.doubts = 1.0, []
    elif fresh:
        merged = [TELLINGS] if len(spans) > len(tellings_of(fresh)) else []
        row.confidence, row.doubts = fresh.confidence, doubts_left(fresh, seen, [*decision.changes, *merged])
        row.confidence = min(row.confidence, FORBIDDEN_AT_MOST) if is_forbidden(row) else row.confidence
    return row


def _settle(
    row: Measurement,
    field: str,
    decision: Decision,
    fresh: Measurement | None,
    texts: Mapping[str, str],
    *,
    is_fixed: bool,
) -> None:
    """Gives one field its value and its evidence."""
    shift = row.start_char - decision.seen.start_char
    old = quotes_of(decision.seen, field)
    in_place = [found for item in old if (found := _in_place(item, texts, shift if item.post_id == row.post_id else 0))]
    is_lost = len(in_place) < len(old)
    agrees = fresh is not None and getattr(fresh, field) == getattr(row, field)
    if (
        fresh
        and not is_fixed
        and (decision.action == "amend" or (is_lost and agrees) or _was_taught(field, decision, fresh, in_place))
    ):
        setattr(row, field, getattr(fresh, field))
        row.evidence += quotes_of(fresh, field)
        row.unknown_fields = [name for name in row.unknown_fields if name != field]
        row.unknown_fields += [field] if field in fresh.unknown_fields else []
        return
    kept = [found for item in old if (found := _moved(item, texts))] if is_lost else in_place
    if old and not kept and not is_fixed and decision.action == "amend" and field not in NEVER_EMPTY:
        setattr(row, field, None)
        row.unknown_fields = [name for name in row.unknown_fields if name != field]
    elif old and not kept:
        kept = [quote(field, row.post_id, "", (row.start_char, row.start_char))]
    elif fresh and agrees and field in row.unknown_fields and field not in fresh.unknown_fields:
        row.unknown_fields = [name for name in row.unknown_fields if name != field]
    row.evidence += kept


def _was_taught(field: str, decision: Decision, fresh: Measurement, old: Sequence[Evidence]) -> bool:
    """Whether the rules now know a name in words that meant nothing to them when the row was decided."""
    new = quotes_of(fresh, field)
    if field not in NAME_FIELDS or not new or field in fresh.unknown_fields:
        return False
    if field in decision.seen.unknown_fields:
        return share_words(old, new)
    is_new = field in decision.passed_over and new[0].text.lower() not in decision.passed_over[field]
    return is_new and new[0].confidence >= TRUSTED_CONFIDENCE


def _in_place(item: Evidence, texts: Mapping[str, str], shift: int) -> Evidence | None:
    """The same words, where they were or as far from the number as they were."""
    text = texts.get(item.post_id)
    for start in (item.start_char + shift, item.start_char):
        if text is not None and start >= 0 and text.startswith(item.text, start):
            return quote(item.field, item.post_id, text, (start, start + len(item.text)))
    return None


def _moved(item: Evidence, texts: Mapping[str, str]) -> Evidence | None:
    text = texts.get(item.post_id, "")
    start = text.find(item.text)
    return quote(item.field, item.post_id, text, (start, start + len(item.text))) if item.text and start >= 0 else None
