"""Finds the posts of imported decisions. Another warehouse may know a post by another id, or use its id for another."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from benchsift.corpus.ids import is_site_id, is_site_wide
from benchsift.corpus.post import Post
from benchsift.warehouse.bulk import LISTED, count, json_list
from benchsift.warehouse.decisions.decision import Decision, short_digest
from benchsift.warehouse.decisions.effects.applying import apply_decisions
from benchsift.warehouse.decisions.stored import lineages_of, read_decisions, rewrite_decisions
from benchsift.warehouse.intake.likeness import is_one_second, may_be_one_time
from benchsift.warehouse.posts import DIGEST_DIGITS

# Unlike `NAME:1`, an id that begins with a digest is one post's in every warehouse.
HASHED_ID = re.compile(r"[0-9a-f]{12}:.*", re.DOTALL)


class Home(NamedTuple):
    """A post that may be a decision's, with the digests of all its texts and all its ids."""

    id: str
    author: str | None
    created: datetime | None
    parent_digests: list[str]
    digests: list[str]
    given_ids: list[str]


def home_waiting(connection: DuckDBPyConnection) -> None:
    """Applies the waiting decisions whose posts are there now, inside the caller's transaction."""
    if not count(connection, "decisions WHERE waits"):
        return
    offers = _offers(connection)
    entries: dict[str, list[Decision]] = defaultdict(list)
    for decision in read_decisions(connection, f"waits AND subject IN {LISTED}", [json_list(offers)]):
        entries[decision.subject].append(decision)
    homes = {subject: home for subject in entries if (home := _home_of(entries[subject], offers[subject]))}
    homes |= dict(
        connection.execute("""
            SELECT subject, post_id FROM decisions
            WHERE NOT waits AND subject IN (SELECT subject FROM decisions WHERE waits)
        """).fetchall()
    )
    found = read_decisions(connection, f"waits AND subject IN {LISTED}", [json_list(homes)])
    lineages = lineages_of(connection, homes.values())
    rewrite_decisions(connection, [_moved(each, lineages[homes[each.subject]]) for each in found])
    connection.execute(f"UPDATE decisions SET waits = false WHERE subject IN {LISTED}", [json_list(homes)])
    apply_decisions(connection, list({*homes.values(), *(each.post_id for each in found)}))


def _offers(connection: DuckDBPyConnection) -> dict[str, list[Home]]:
    """By subject, the posts that have its post's id, one of its texts, or its author and time."""
    offers = defaultdict(list)
    for subject, *home in connection.execute(f"""
        WITH waiting AS MATERIALIZED (
            SELECT
                subject, post_id, left(text_sha256, {DIGEST_DIGITS}) AS text_digest, origin ->> 'author' AS author,
                (origin ->> 'created')::TIMESTAMP AS created
            FROM decisions WHERE waits
        ),
        offers AS MATERIALIZED (
            SELECT subject, copy.post_id FROM waiting JOIN post_copies AS copy USING (text_digest)
            UNION SELECT subject, posts.id FROM waiting JOIN posts ON posts.id = post_id
            UNION SELECT subject, copy.post_id FROM waiting JOIN post_copies AS copy ON given_id = waiting.post_id
            UNION SELECT subject, posts.id FROM waiting JOIN posts USING (created)
            WHERE waiting.author = left(sha256(posts.author), {DIGEST_DIGITS})
        ),
        known AS (
            SELECT post_id AS id, list(DISTINCT text_digest) AS digests, list(DISTINCT given_id) AS given_ids
            FROM post_copies
            WHERE post_id IN (SELECT unnest([id, parent_id]) FROM posts WHERE id IN (SELECT post_id FROM offers))
            GROUP BY post_id
        )
        SELECT subject, posts.id, author, created, coalesce(parent.digests, []), own.digests, own.given_ids
        FROM offers JOIN posts ON posts.id = post_id JOIN known AS own ON own.id = post_id
        LEFT JOIN known AS parent ON parent.id = parent_id
    """).fetchall():
        offers[subject].append(Home(*home))
    return offers


def _home_of(entries: Sequence[Decision], offers: Sequence[Home]) -> str | None:
    """The one post that fits best."""
    fits = {home.id: fit for home in offers if any(fit := max(_fit(entry, home) for entry in entries))}
    best = [post_id for post_id, fit in fits.items() if fit == max(fits.values())]
    return best[0] if len(best) == 1 else None


def _fit(entry: Decision, home: Home) -> tuple[bool, ...]:
    """The signs that it is the entry's post, the surest first. None is true for a post that cannot be."""
    if is_site_wide(entry.post_id) and entry.post_id in (home.id, *home.given_ids):
        return (True,)
    if is_site_id(entry.post_id) and any(map(is_site_id, home.given_ids)):
        return (False,)
    has_its_text = entry.text_sha256[:DIGEST_DIGITS] in home.digests
    has_its_id = entry.post_id == home.id and (has_its_text or bool(HASHED_ID.fullmatch(home.id)))
    has_its_given_id = any(entry.post_id.endswith(f":{each}") for each in home.given_ids)
    origin, author = entry.origin, home.author and short_digest(home.author)
    if not origin:
        # Format 1 kept no author, so a signed post must have had the same id too.
        is_its_text = has_its_text and (has_its_given_id or not author or is_site_wide(entry.post_id))
        return False, has_its_id, is_its_text, is_its_text and has_its_given_id
    if (origin.author and author and origin.author != author) or not may_be_one_time(origin.created, home.created):
        return (False,)
    has_its_moment = bool(author) and origin.author == author and is_one_second(origin.created, home.created)
    is_elsewhere = bool(origin.parent and home.parent_digests) and origin.parent not in home.parent_digests
    is_its_text = has_its_text and (origin.author == author or has_its_given_id)
    if is_elsewhere and not (author and origin.author and has_its_given_id):
        is_its_text = False
    is_its = has_its_moment or is_its_text
    return False, has_its_id, is_its and has_its_text, is_its, is_its and not is_elsewhere, is_its and has_its_given_id


def _moved(decision: Decision, lineage: Sequence[Post]) -> Decision:
    """Words that it quotes from above go to the nearest post here that has them."""
    known = {post.id for post in lineage[1:]}
    ids = {decision.post_id: lineage[0].id}
    for item in decision.seen.evidence:
        if item.post_id not in ids and item.post_id not in known:
            above = (post.id for post in lineage[1:] if post.text.startswith(item.text, item.start_char))
            ids[item.post_id] = next(above, item.post_id)
    return with_post_ids(decision, ids)


def with_post_ids(decision: Decision, ids: Mapping[str, str]) -> Decision:
    """`ids` gives the new id for each old one that changes."""
    decision, old = decision.model_copy(deep=True), decision.post_id
    decision.post_id = decision.seen.post_id = ids.get(old, old)
    decision.seen.report_id = decision.post_id + decision.seen.report_id.removeprefix(old)
    for item in decision.seen.evidence:
        item.post_id = ids.get(item.post_id, item.post_id)
    return decision
