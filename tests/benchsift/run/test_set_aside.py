"""A post that cannot be read is named and set aside, and costs no other post its rows."""

from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pytest

from benchsift import BenchsiftError, extract_text, ingest
from benchsift.run import job, salvage, workers

RUN = "I get {} t/s with Qwen3-32B Q4_K_M on my RTX 3090"
BAD = {"id": "t3_bad", "text": RUN.format(11)}
REPLY = {"id": "t1_reply", "parent_id": "t3_bad", "text": RUN.format(22)}
OTHER = {"id": "t3_other", "text": RUN.format(33)}
VALUES = "SELECT value FROM measurements ORDER BY value"


@pytest.fixture
def dying_pool(monkeypatch):
    """`dying_pool(dies)` stands in for processes: `dies(batch)` says whether one would die of that batch."""

    def install(dies):
        def read_batch(rules, batch):
            if dies(batch):
                raise BrokenExecutor
            return job.read_batch(rules, batch)

        monkeypatch.setattr(workers, "BYTES_WORTH_A_WORKER", 1)
        for module in (workers, salvage):
            monkeypatch.setattr(module, "pool", lambda count, *_: ThreadPoolExecutor(count))
            monkeypatch.setattr(module, "read_batch", read_batch)

    return install


def test_a_post_that_kills_a_worker(db, sql, write_posts, dying_pool):
    dying_pool(lambda batch: any(post.id == "t3_bad" for post in batch.posts))
    [refusal] = ingest(write_posts(BAD, REPLY, OTHER), db, workers=2).refusals
    assert (refusal.source, "kills a worker" in refusal.cause, sql(VALUES)) == ("t3_bad", True, [(22,), (33,)])

    later = REPLY | {"id": "t1_later", "text": RUN.format(44)}
    assert ingest(write_posts(later), db, workers=2).refusals == []
    assert (sql("SELECT source FROM refusals"), sql(VALUES)) == ([("t3_bad",)], [(22,), (33,), (44,)])


def test_workers_that_cannot_start_are_no_posts_fault(db, sql, write_posts, dying_pool):
    dying_pool(lambda _: True)
    with pytest.raises(BenchsiftError, match="as it started"):
        ingest(write_posts(OTHER), db, workers=2)
    assert sql("FROM refusals") == []


def test_a_post_with_too_many_numbers_is_kept_and_read_once_it_is_shorter(db, sql, write_posts):
    table = "| run | t/s |\n|-|-|\n" + "| 1 | 35.2 |\n" * 26_000
    [refusal] = ingest(write_posts(BAD | {"text": table}, OTHER), db, workers=1).refusals
    assert (refusal.source, "50,000 numbers" in refusal.cause, sql(VALUES)) == ("t3_bad", True, [(33,)])
    ingest(write_posts(BAD), db)
    assert (sql("FROM refusals"), sql(VALUES)) == ([], [(11,), (33,)])
    with pytest.raises(BenchsiftError, match="50,000 numbers"):
        extract_text(table)
