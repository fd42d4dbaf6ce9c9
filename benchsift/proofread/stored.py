"""Takes subjects out of a warehouse, puts replies in, and keeps the findings in step with the replies."""

from collections.abc import Iterable, Mapping, Sequence

from duckdb import DuckDBPyConnection
from pydantic import TypeAdapter

from benchsift.extract.row import Extraction, MentionRecord
from benchsift.normalize.names import Names
from benchsift.proofread.asking.reply import Part
from benchsift.proofread.asking.source import Source
from benchsift.proofread.grounding.findings import findings_of
from benchsift.proofread.subject import Subject, subjects_in, text_digest_in
from benchsift.warehouse.bulk import LISTED, json_list
from benchsift.warehouse.decisions.decision import now, short_digest
from benchsift.warehouse.decisions.effects.applying import apply_decisions, lift_decisions
from benchsift.warehouse.decisions.stored import rows_in
from benchsift.warehouse.findings import replies
from benchsift.warehouse.findings.layer import insert_findings, remove_findings
from benchsift.warehouse.findings.selection import posts_with_texts
from benchsift.warehouse.posts import posts_with_ancestors

POSTS_A_PORTION = 200
PARTS = TypeAdapter(list[Part])

# By the key of their subject.
Replies = Mapping[str, list[Part]]


def portions(post_ids: Sequence[str]) -> list[Sequence[str]]:
    return [post_ids[start : start + POSTS_A_PORTION] for start in range(0, len(post_ids), POSTS_A_PORTION)]


def load_subjects(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> list[Subject]:
    posts = posts_with_ancestors(connection, post_ids)
    query = f"FROM mentions WHERE post_id IN {LISTED} ORDER BY start_char, kind, end_char"
    records = connection.execute(query, [json_list(post.id for post in posts)]).fetchall()
    rows = rows_in(connection, "extracted", "post_id", post_ids)
    return subjects_in(posts, Extraction(rows, [MentionRecord(*record) for record in records]), post_ids)


def stored_replies(connection: DuckDBPyConnection, name: str, subjects: Sequence[Subject]) -> Replies:
    found = replies.replies_to(connection, name, (subject.key for subject in subjects))
    return {key: PARTS.validate_json(parts) for key, parts in found.items()}


def stored_exam(connection: DuckDBPyConnection, source: Source, keys: Iterable[str]) -> Replies:
    requests = {_in_exam(source, key): key for key in keys}
    found = replies.replies_to(connection, source.name, requests)
    return {requests[request]: PARTS.validate_json(parts) for request, parts in found.items()}


def store_exam(connection: DuckDBPyConnection, source: Source, answered: Replies) -> None:
    records = [
        replies.StoredReply(source.name, None, _in_exam(source, key), [], _plain(parts), now(), "exam")
        for key, parts in answered.items()
    ]
    replies.insert_replies(connection, source.name, records)


def store_replies(connection: DuckDBPyConnection, name: str, answered: Replies) -> None:
    """For each post that has that text and thread now: one that was edited or forgotten meanwhile gets none."""
    subjects = load_subjects(connection, posts_with_texts(connection, map(text_digest_in, answered)))
    records = [
        replies.StoredReply(
            name,
            subject.post.id,
            subject.key,
            [{"post_id": post.id, "text_digest": short_digest(post.text)} for post in subject.posts],
            _plain(answered[subject.key]),
            now(),
            "unchecked",
        )
        for subject in subjects
        if subject.key in answered
    ]
    replies.insert_replies(connection, name, records)


def refresh_findings(connection: DuckDBPyConnection, names: Names) -> None:
    """Checks the unchecked replies against today's texts, rules and names, inside the caller's transaction."""
    for post_ids in portions(replies.unchecked_posts(connection)):
        remove_findings(connection, post_ids)
        lift_decisions(connection, post_ids)
        subjects = {subject.post.id: subject for subject in load_subjects(connection, post_ids)}
        ranked = replies.ranked_replies(connection, post_ids)
        current = [each for each in ranked if each.post_id in subjects and subjects[each.post_id].key == each.request]
        best = {each.post_id: each for each in reversed(current)}.values()
        findings = [
            (each.proofreader, finding)
            for each in best
            for finding in findings_of(subjects[each.post_id], PARTS.validate_json(each.parts), each.precision, names)
        ]
        insert_findings(connection, findings)
        replies.settle_states(connection, post_ids, best, current)
        apply_decisions(connection, post_ids)


def _in_exam(source: Source, key: str) -> str:
    return f"{key}-{source.build}" if source.build else key


def _plain(parts: list[Part]) -> object:
    return PARTS.dump_python(parts, mode="json", exclude_none=True)
