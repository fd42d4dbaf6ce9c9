"""The models that have passed the exam, and their replies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from duckdb import DuckDBPyConnection

from benchsift.warehouse.bulk import LISTED, insert_json, json_list, to_json
from benchsift.warehouse.findings.layer import remove_findings

State = Literal["counts", "outranked", "set aside", "unchecked", "exam"]


@dataclass(frozen=True, slots=True)
class Proofreader:
    """The comments on the table `proofreaders` explain the fields."""

    name: str
    examined_at: datetime
    score: float
    rules_score: float
    precision: float
    own_posts: int


@dataclass(frozen=True, slots=True)
class StoredReply:
    """The comments on the table `proofreader_replies` explain the fields."""

    proofreader: str
    post_id: str | None
    request: str
    texts: list[dict[str, str]]
    parts: object
    answered_at: datetime
    state: State


@dataclass(frozen=True, slots=True)
class RankedReply:
    """`parts` is JSON."""

    post_id: str
    request: str
    proofreader: str
    precision: float
    parts: str


def admit(connection: DuckDBPyConnection, model: Proofreader) -> None:
    """With another result than before, its findings are to be made again."""
    before = connection.execute("DELETE FROM proofreaders WHERE name = ? RETURNING score, precision", [model.name])
    if before.fetchall() not in ([], [(model.score, model.precision)]):
        remove_findings(connection, _posts_answered_by(connection, model.name))
    insert_json(connection, "proofreaders", [to_json(model)])


def insert_replies(connection: DuckDBPyConnection, name: str, replies: Sequence[StoredReply]) -> None:
    """Each takes the place of an earlier one to its request."""
    connection.execute(
        f"DELETE FROM proofreader_replies WHERE proofreader = ? AND concat_ws(' ', request, post_id) IN {LISTED}",
        [name, json_list(" ".join(filter(None, (each.request, each.post_id))) for each in replies)],
    )
    insert_json(connection, "proofreader_replies", list(map(to_json, replies)))
    remove_findings(connection, [each.post_id for each in replies if each.post_id])


def replies_to(connection: DuckDBPyConnection, name: str, requests: Iterable[str]) -> dict[str, str]:
    """By request, the JSON of what this model replied."""
    query = f"SELECT request, parts FROM proofreader_replies WHERE proofreader = ? AND request IN {LISTED}"
    return dict(connection.execute(query, [name, json_list(requests)]).fetchall())


def unchecked_posts(connection: DuckDBPyConnection) -> list[str]:
    query = "SELECT DISTINCT post_id FROM proofreader_replies WHERE state = 'unchecked' ORDER BY post_id"
    return [post_id for (post_id,) in connection.execute(query).fetchall()]


def ranked_replies(connection: DuckDBPyConnection, post_ids: Sequence[str]) -> list[RankedReply]:
    """For those of the posts that the rules have read: the best exam's first, and of equals the latest."""
    query = f"""
        SELECT post_id, request, proofreader, precision, parts
        FROM proofreader_replies JOIN proofreaders ON name = proofreader SEMI JOIN readings USING (post_id)
        WHERE post_id IN {LISTED} ORDER BY score DESC, answered_at DESC
    """
    return [RankedReply(*record) for record in connection.execute(query, [json_list(post_ids)]).fetchall()]


def settle_states(
    connection: DuckDBPyConnection,
    post_ids: Sequence[str],
    counting: Iterable[RankedReply],
    current: Iterable[RankedReply],
) -> None:
    """`current` are the replies to what the posts' threads say now."""
    name = "concat_ws(' ', request, proofreader, post_id)"
    names = [
        json_list(f"{each.request} {each.proofreader} {each.post_id}" for each in some) for some in (counting, current)
    ]
    connection.execute(
        f"""
        UPDATE proofreader_replies
        SET state = CASE WHEN {name} IN {LISTED} THEN 'counts' WHEN {name} IN {LISTED} THEN 'outranked'
            ELSE 'set aside' END
        WHERE post_id IN {LISTED}
        """,
        [*names, json_list(post_ids)],
    )


def take_back(connection: DuckDBPyConnection, name: str) -> list[str]:
    """Removes the model with its exam and its replies. Gives their posts, whose decisions are to be applied again."""
    post_ids = _posts_answered_by(connection, name)
    remove_findings(connection, post_ids)
    connection.execute("DELETE FROM proofreader_replies WHERE proofreader = ?", [name])
    connection.execute("DELETE FROM proofreaders WHERE name = ?", [name])
    return post_ids


def remove_replies_to_lost_texts(connection: DuckDBPyConnection) -> None:
    """A reply may quote any text that it was asked about, so it goes when one of them is forgotten."""
    lost = """
        rowid IN (
            SELECT reply FROM (SELECT rowid AS reply, unnest(texts, max_depth := 2) FROM proofreader_replies)
            ANTI JOIN post_copies USING (post_id, text_digest)
        )
    """
    posts = connection.execute(f"SELECT DISTINCT post_id FROM proofreader_replies WHERE {lost}").fetchall()
    remove_findings(connection, [post_id for (post_id,) in posts])
    connection.execute(f"DELETE FROM proofreader_replies WHERE {lost}")


def _posts_answered_by(connection: DuckDBPyConnection, name: str) -> list[str]:
    query = "SELECT DISTINCT post_id FROM proofreader_replies WHERE proofreader = ? AND post_id IS NOT NULL"
    return [post_id for (post_id,) in connection.execute(query, [name]).fetchall()]
