"""What a decision rests on, and whether that still stands."""

from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from benchsift.corpus.post import Post
from benchsift.extract.row import Measurement
from benchsift.warehouse.decisions.decision import NAME_FIELDS, Decision, Grounds, Origin, short_digest
from benchsift.warehouse.decisions.effects.outcome import quotes_of

# The fields that say which run a number is of. A change to any other leaves a decision alone.
MEANING = (
    "metric", "value", "value_max", "basis", "model", "hardware", "quant", "engine", "backend", "kv_k", "kv_v",
    "context", "depth", "concurrency", "scope", "placement", "host_cpu", "host_ram_gb", "prompt_cache", "flags",
)  # fmt: skip


def taught_names_digest(connection: DuckDBPyConnection) -> str:
    [(names,)] = connection.execute("SELECT string_agg(text, ' ' ORDER BY text) FROM taught_names").fetchall()
    return short_digest(names or "")


def origin_of(lineage: Sequence[Post]) -> Origin:
    """`lineage` is a post and then its ancestors."""
    post = lineage[0]
    return Origin(
        author=post.author and short_digest(post.author),
        created=post.created and post.created.replace(tzinfo=None),
        parent=short_digest(lineage[1].text) if lineage[1:] else None,
    )


def grounds_of(read: Measurement | None, lineage: Sequence[Post], names: str) -> Grounds:
    """`read` is the row that the rules give for the number, if they find it."""
    above = [short_digest(each.text) for each in lineage[1:]]
    return Grounds(read=meaning_of(read) if read else None, above=above, names=names)


def meaning_of(row: Measurement) -> dict[str, Any]:
    """The filled fields only. Whose result it is does not change what was measured."""
    values = row.model_dump(mode="json", include=set(MEANING), exclude_none=True)
    return values | {"basis": "estimated" if row.basis == "estimated" else "measured"}


def is_edited_above(decision: Decision, lineage: Sequence[Post]) -> bool:
    """Whether a post that stood above the decided one has other words now, or is gone. A new one is no edit."""
    if decision.grounds:
        return not set(decision.grounds.above) <= {short_digest(each.text) for each in lineage[1:]}
    texts = {each.id: each.text for each in lineage[1:]}
    quotes = (item for item in decision.seen.evidence if item.post_id in texts)
    return not all(texts[item.post_id].startswith(item.text, item.start_char) for item in quotes)


def changed_fields(decision: Decision, fresh: Measurement) -> list[str]:
    """Those that the rules now read neither as they did, nor as the reviewer had them."""
    now, seen = meaning_of(fresh), meaning_of(decision.seen)
    read = decision.grounds and decision.grounds.read
    return [
        field
        for field in MEANING
        if now.get(field) != seen.get(field)
        and (now.get(field) != read.get(field) if read else field not in decision.changes)
    ]


def renamed_fields(decision: Decision, fresh: Measurement, names: str) -> list[str]:
    """The fields whose very words the user has since taught to mean something else."""
    if not decision.grounds or decision.grounds.names == names:
        return []
    known = set(NAME_FIELDS).difference(decision.seen.unknown_fields, decision.changes)
    return [
        field
        for field in changed_fields(decision, fresh)
        if field in known
        and {item.text for item in quotes_of(decision.seen, field)} & {item.text for item in quotes_of(fresh, field)}
    ]
