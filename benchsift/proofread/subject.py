"""A post to be proofread, with its thread and with what the rules made of it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from benchsift.corpus.post import Post
from benchsift.corpus.threads import Threads
from benchsift.extract.row import SPEED_METRICS, Extraction, Measurement, MentionRecord
from benchsift.warehouse.decisions.anchors import Span
from benchsift.warehouse.decisions.decision import short_digest

# Replies name lines by number, and are kept. Change this with any change to how lines are cut.
LINE_FORMAT = "1"
LONGEST_LINE = 320
SHORTEST_PIECE = 80
LINE = regex.compile(r"\S(?:[^\n]*\S)?")
# Where to cut a long line, the best first: between two rows of a table, after a sentence, at a space.
BREAKS = [regex.compile(f"(?r){each}") for each in (r"(?<=\|) (?=\|)", r"(?<=[.!?;]) ", r"(?<!\d) ", r"[^\w.,]")]
THREAD_DIGITS = 12


@dataclass(frozen=True)
class Subject:
    """`posts` are the post and then its ancestors. `rows` are the rules' speeds in it, guesses too."""

    posts: Sequence[Post]
    rows: Sequence[Measurement] = ()
    mentions: Sequence[MentionRecord] = ()

    @property
    def post(self) -> Post:
        return self.posts[0]

    @cached_property
    def key(self) -> str:
        """Names the post's text and its thread. No id and no rule goes into it, so a reply outlasts both."""
        thread = [f"{self.is_by_the_writer(each)} {short_digest(each.text)}" for each in self.posts]
        digest = hashlib.sha256(" ".join([LINE_FORMAT, *thread]).encode()).hexdigest()
        return f"{short_digest(self.post.text)}-{digest[:THREAD_DIGITS]}"

    @cached_property
    def lines(self) -> list[Span]:
        return list(lines_of(self.post.text))

    def is_by_the_writer(self, other: Post) -> bool | None:
        return self.post.author == other.author if self.post.author and other.author else None


def text_digest_in(key: str) -> str:
    return key.partition("-")[0]


def lines_of(text: str) -> Iterator[Span]:
    """The lines that are not blank, with long ones cut, so that a line's number says where a speed stands."""
    for line in LINE.finditer(text):
        start, end = line.span()
        while end - start > LONGEST_LINE:
            breaks = (each.search(text, start + SHORTEST_PIECE, start + LONGEST_LINE) for each in BREAKS)
            cut = next((found.end() for found in breaks if found), start + LONGEST_LINE)
            yield start, cut
            start = cut
        yield start, end


def subjects_in(posts: Sequence[Post], extraction: Extraction, post_ids: Iterable[str]) -> list[Subject]:
    """For these ids, as far as `posts` has them."""
    threads = Threads(posts)
    rows: dict[str, list[Measurement]] = defaultdict(list)
    mentions: dict[str, list[MentionRecord]] = defaultdict(list)
    for row in extraction.rows:
        if row.metric in SPEED_METRICS:
            rows[row.post_id].append(row)
    for mention in extraction.mentions:
        mentions[mention.post_id].append(mention)
    found = (threads.posts[post_id] for post_id in post_ids if post_id in threads.posts)
    return [
        Subject(lineage, rows[lineage[0].id], [mention for each in lineage for mention in mentions[each.id]])
        for lineage in ([post, *threads.ancestors(post)] for post in found)
    ]
