"""Gathers what an ingest reads in temporary tables, which spill to disk. `store.py` then stores it in one step."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from duckdb import DuckDBPyConnection

from benchsift.corpus.ids import ADDRESS, SITE_ID
from benchsift.corpus.post import Post, Refusal
from benchsift.corpus.removal import stub_pattern
from benchsift.warehouse.bulk import insert_json, to_json
from benchsift.warehouse.intake.copies import MISSING
from benchsift.warehouse.posts import TEXT_DIGEST

CHUNK_RECORDS = 20_000
CHUNK_CHARS = 8_000_000


@dataclass(frozen=True, slots=True)
class Arrival:
    """A file of this ingest. The comments on `ingested_files` explain the fields."""

    source: str
    is_named: bool
    path: str | None
    written: datetime


class Incoming:
    """Fills the tables `incoming` and `incoming_refusals`, in the order of the input.

    A site's own id is the `post_id` at once. Any other record waits for `identities.py` to give it one.
    """

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        self.arrivals: list[Arrival] = []
        self._posts: list[Post] = []
        self._arrival_numbers: list[int] = []
        self._refusals: list[Refusal] = []
        self._chars = 0
        self._flushed = 0
        connection.execute("""
            CREATE OR REPLACE TEMP TABLE incoming AS
            SELECT
                0 AS arrival, 0::BIGINT AS number, 0 AS nesting, ''::VARCHAR AS text,
                * EXCLUDE (file_id, position)
            FROM post_copies LIMIT 0;
            CREATE OR REPLACE TEMP TABLE incoming_refusals AS FROM refusals LIMIT 0
        """)

    def begin(self, arrival: Arrival) -> None:
        self.arrivals.append(arrival)

    def add(self, post: Post) -> None:
        self._posts.append(post)
        self._arrival_numbers.append(len(self.arrivals) - 1)
        self._chars += len(post.text)
        if self._chars > CHUNK_CHARS or len(self._posts) >= CHUNK_RECORDS:
            self.flush()

    def refuse(self, refusal: Refusal) -> None:
        self._refusals.append(refusal)
        if len(self._refusals) >= CHUNK_RECORDS:
            self.flush()

    def flush(self) -> None:
        insert_json(self._connection, "incoming_refusals", [to_json(refusal) for refusal in self._refusals])
        if self._posts:
            numbers = np.arange(self._flushed, self._flushed + len(self._posts))
            self._connection.register(
                "chunk", _columns(self._posts) | {"arrival": np.array(self._arrival_numbers), "number": numbers}
            )
            self._connection.execute(
                f"""
                INSERT INTO incoming BY NAME
                SELECT
                    * REPLACE (
                        nullif(given_parent_id, '') AS given_parent_id, nullif(given_thread, '') AS given_thread,
                        nullif(author, '') AS author, nullif(url, '') AS url,
                        make_timestamp(created::BIGINT) AS created, make_timestamp(edited::BIGINT) AS edited
                    ),
                    {TEXT_DIGEST} AS text_digest, regexp_matches(text, $stub) AS is_stub,
                    CASE WHEN regexp_full_match(given_id, $site_id) THEN given_id END AS post_id,
                    CASE
                        WHEN regexp_full_match(given_parent_id, $site_wide) THEN given_parent_id
                        WHEN given_parent_id <> '' THEN '{MISSING}' || given_parent_id
                    END AS parent_id
                FROM chunk
                """,
                {"stub": stub_pattern(), "site_id": SITE_ID, "site_wide": f"{SITE_ID}|{ADDRESS}"},
            )
            self._connection.unregister("chunk")
        self._flushed += len(self._posts)
        self._posts, self._arrival_numbers, self._refusals, self._chars = [], [], [], 0


def _columns(posts: list[Post]) -> dict[str, np.ndarray]:
    """DuckDB scans arrays quickly only if they hold no None, so null is '' or NaN here."""
    strings = {
        "given_id": [post.id for post in posts],
        "given_parent_id": [post.parent_id or "" for post in posts],
        "given_thread": [post.thread or "" for post in posts],
        "author": [post.author or "" for post in posts],
        "url": [post.url or "" for post in posts],
        "text": [post.text for post in posts],
    }
    return {name: np.array(values, dtype=object) for name, values in strings.items()} | {
        "created": np.array([_microseconds(post.created) if post.created else np.nan for post in posts]),
        "edited": np.array([_microseconds(post.edited) if post.edited else np.nan for post in posts]),
        "unedited": np.array([post.unedited for post in posts]),
        "nesting": np.array([post.nesting for post in posts]),
    }


def _microseconds(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1e6
