"""What a worker does with a batch, the same in every way of running."""

import pickle
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Self

from benchsift.corpus.fields import make_post
from benchsift.corpus.limits import MAX_POST_CHARS, POST_TOO_LONG, TOO_MANY_NUMBERS, has_too_many_numbers
from benchsift.corpus.post import Post, Refusal
from benchsift.corpus.threads import Threads
from benchsift.extract.row import Extraction
from benchsift.run.collector import rare_collections
from benchsift.run.rules import Rules
from benchsift.warehouse.errors import BenchsiftError
from benchsift.warehouse.planning.pending import Batch
from benchsift.warehouse.rows import PackedRows

if TYPE_CHECKING:
    from benchsift.extract.pipeline import Pipeline

# A Dask worker may have several threads, and a pipeline serves one at a time.
PIPELINE_LOCK = threading.Lock()


class WorkerError(BenchsiftError):
    """A worker died, cannot be reached, or has other rules."""


@dataclass(frozen=True, slots=True)
class BatchResult:
    """A post that the rules failed on is in `failures` and not in `rows`, so it stays pending."""

    rows: PackedRows
    failures: list[Refusal]

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        failures = [failure for part in parts for failure in part.failures]
        return cls(PackedRows.joined([part.rows for part in parts]), failures)


def read_batch(rules: Rules, batch: Batch) -> BatchResult:
    prepare(rules)
    too_big = {post.id: post for post in batch.posts if has_too_many_numbers(post.text)}
    results = [set_aside(too_big[each], TOO_MANY_NUMBERS) for each in batch.pending if each in too_big]
    posts = [post for post in batch.posts if post.id not in too_big]
    pending = [each for each in batch.pending if each not in too_big]
    try:
        results.append(BatchResult(PackedRows.of(extract_posts(rules, posts), pending), []))
    except Exception:
        results.append(_read_thread_by_thread(rules, Batch(posts, pending)))
    return BatchResult.joined(results)


def set_aside(post: Post, cause: str) -> BatchResult:
    """It counts as read, with no rows, so it is not tried again until it or the rules change."""
    return BatchResult(PackedRows([post.id]), [Refusal(post.id, None, f"the post is kept, but gives no rows: {cause}")])


def prepare(rules: Rules) -> None:
    """Builds this process's pipeline, which takes a second or so, unless it has one for these rules."""
    with PIPELINE_LOCK, rare_collections():
        _pipeline(rules)


def extract_posts(rules: Rules, posts: Sequence[Post]) -> Extraction:
    with PIPELINE_LOCK, rare_collections():
        return _pipeline(rules).extract(posts)


def extract_alone(rules: Rules, text: str) -> Extraction:
    """The rows and mentions of a text that is in no thread. It has its mentions even if it holds no speed."""
    if len(text) > MAX_POST_CHARS:
        raise BenchsiftError(POST_TOO_LONG)
    if has_too_many_numbers(text):
        raise BenchsiftError(TOO_MANY_NUMBERS)
    with PIPELINE_LOCK, rare_collections():
        return _pipeline(rules).extract_alone(make_post("text", text))


@lru_cache(maxsize=1)
def _pipeline(rules: Rules) -> "Pipeline":
    from benchsift.extract.pipeline import Pipeline

    return Pipeline(pickle.loads(rules.pickled_gazetteers))


def _read_thread_by_thread(rules: Rules, batch: Batch) -> BatchResult:
    """One post that trips a rule must not stop every ingest from now on."""
    threads = Threads(batch.posts)
    posts_by_root: dict[str, list[Post]] = defaultdict(list)
    for post in batch.posts:
        posts_by_root[threads.root(post).id].append(post)
    pending = set(batch.pending)
    rows, failures = [], []
    for root, posts in posts_by_root.items():
        try:
            rows.append(PackedRows.of(extract_posts(rules, posts), [post.id for post in posts if post.id in pending]))
        except Exception as error:
            failures.append(Refusal(root, None, f"the rules failed on this thread, which is a bug: {error!r}"))
    return BatchResult(PackedRows.joined(rows), failures)
