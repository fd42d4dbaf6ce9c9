"""Turns new values into changes of a row, each with the words in the thread that give it."""

from collections.abc import Iterator, Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from benchsift.extract.finish.labels import flag_label, label_of
from benchsift.extract.row import Evidence, MentionRecord, Option
from benchsift.normalize.canonical import Normalized
from benchsift.normalize.names import Names
from benchsift.review.deciding.placement import with_placement
from benchsift.review.deciding.typed import Columns
from benchsift.warehouse.decisions.cases import Case, Change, cases_alike
from benchsift.warehouse.decisions.decision import EDITABLE, Decision
from benchsift.warehouse.decisions.effects.outcome import quote, quotes_of
from benchsift.warehouse.decisions.ids import DecisionError

MENTION_KINDS = {
    "kv_k": ("kv",), "kv_v": ("kv",), "host_cpu": ("hardware",), "context": ("context", "tokens"), "depth": ("tokens",),
}  # fmt: skip
# The fields that several rows can take from one mention.
SHARED_FIELDS = frozenset(EDITABLE) - {"value", "value_max", "bound", "basis", "headline", "flags"}


def changes_for(case: Case, columns: Columns, names: Names, words: Option | None = None) -> dict[str, Change]:
    """`words` is the candidate that was picked. Without one, the nearest mention of each value is its evidence."""
    changes: dict[str, Change] = {}
    for name, new in with_placement(case.row, columns, names).items():
        if name not in columns:
            changes[name] = Change(new.value)
        elif name.startswith("flags."):
            changes["flags"] = _with_flag(case, changes.get("flags"), name.removeprefix("flags."), new, words)
        else:
            changes[name] = Change(new.value, new.known, _quotes(case, name, _spellings(name, new.value), words))
    low, high = (changes[name].value if name in changes else getattr(case.row, name) for name in ("value", "value_max"))
    if high is not None and high <= low:
        raise DecisionError(f"value_max must be above the value, {low:g}.")
    return changes


def columns_of_option(field: str, option: Option, names: Names) -> Columns:
    if field.startswith("flags."):
        flags: Any = option.columns["flags"] or {}
        name = field.removeprefix("flags.")
        return {field: Normalized(flags.get(name), known=names.flags.entry(name) is not None)}
    return {name: Normalized(value, _is_known(name, value, names)) for name, value in option.columns.items()}


def _is_known(column: str, value: Any, names: Names) -> bool:
    if value is None:
        return True
    if column in ("hardware", "host_cpu"):
        return all(map(names.devices.entry, [each.name for each in value] if column == "hardware" else [value]))
    if column == "model":
        return names.models.is_known(value)
    readers = {"quant": names.quants.read, "engine": names.engines.read}
    read = names.kv_types.read if column in ("kv_k", "kv_v") else readers.get(column)
    return read is None or bool((found := read(value)) and found.known)


def _with_flag(case: Case, so_far: Change | None, name: str, new: Normalized[Any], words: Option | None) -> Change:
    row = case.row
    old = so_far or Change(row.flags, "flags" not in row.unknown_fields, quotes_of(row, "flags"))
    flags = {key: value for key, value in ((old.value or {}) | {name: new.value}).items() if value is not None}
    its_own = {(each.post_id, each.start_char) for each in case.mentions if each.value.startswith(f"{name}=")}
    quotes = [item for item in old.quotes if (item.post_id, item.start_char) not in its_own and item.text]
    quotes += _quotes(case, "flags", [] if new.value is None else [flag_label(name, new.value)], words)
    # Unknown flags are those that are kept as they were written, with their dashes.
    is_known = new.known and (old.known or not any(key.startswith("-") for key in flags))
    return Change(flags or None, is_known or not flags, quotes)


def _spellings(column: str, value: Any) -> list[str]:
    """As the table `mentions` has them."""
    if value is None:
        return []
    return [device.name for device in value] if column == "hardware" else [label_of(value)]


def _quotes(case: Case, column: str, spellings: Sequence[str], words: Option | None) -> list[Evidence]:
    texts = {post.id: post.text for post in case.posts}
    found: list[MentionRecord | Option] = list(_nearest_mentions(case, column, spellings))
    if words and words.post_id in texts and len(spellings) == 1:
        found = [words]
    return [
        quote(column, each.post_id, texts[each.post_id], (each.start_char or 0, each.end_char or 0))
        for each in found
        if each.post_id
    ]


def _nearest_mentions(case: Case, column: str, spellings: Sequence[str]) -> Iterator[MentionRecord]:
    kinds = MENTION_KINDS.get(column, (column.removesuffix("s"),))
    steps = {post.id: step for step, post in enumerate(case.posts)}
    for spelling in spellings:
        saying = [
            each for each in case.mentions if each.kind in kinds and spelling in (each.value, *each.value.split("/"))
        ]
        if saying:
            yield min(saying, key=lambda each: (steps[each.post_id], abs(each.start_char - case.row.start_char)))


def decisions_alike(
    connection: DuckDBPyConnection, case: Case, columns: Columns, names: Names, words: Option | None = None
) -> list[Decision]:
    """The same correction for the rows that took its fields from the same words as `case` did."""
    by_row: dict[str, tuple[Case, Columns]] = {}
    for name, new in columns.items():
        if name in SHARED_FIELDS:
            for other in cases_alike(connection, case, name):
                by_row.setdefault(other.row.id, (other, {}))[1][name] = new
    return [other.decide_in_part(changes_for(other, new, names, words), names) for other, new in by_row.values()]


def decisions_on_others(cases: Sequence[Case], columns: Columns, names: Names) -> list[Decision]:
    """The same correction for the other rows of a run, table or post. What it would not change is left alone."""
    if own := columns.keys() & {"value", "value_max"}:
        raise DecisionError(f"{min(own)} belongs to one row, so it cannot be set for several.")
    decisions = (each.decide_in_part(changes_for(each, columns, names), names) for each in cases)
    return [
        decision
        for each, decision in zip(cases, decisions, strict=True)
        if decision.seen.doubts != each.row.doubts
        or any(getattr(decision.seen, name) != getattr(each.row, name) for name in decision.changes)
    ]
