import json

import pytest

from benchsift.corpus.post import Post
from benchsift.normalize.canonical import Device
from benchsift.warehouse.connection import reading
from benchsift.warehouse.review.queue import Queue

SETUP = "Qwen3-32B Q4_K_M on my RTX 3090"


@pytest.fixture
def queue(cli):
    """Why each row is there, by its value and in the report's order."""
    return lambda *options: {
        row["value"]: row["why"] for row in json.loads(cli("review", "-f", "json", *options).stdout)
    }


def test_rows_come_by_what_they_would_do_to_the_answers(store, make_row, queue, db):
    sweep = Post("t3_sweep", "By depth: 21, 22 and 23 t/s")
    depths = {21: 10_000, 22: 40_000, 23: 130_000}
    rows = [
        *(make_row(value) for value in (34, 35, 36)),
        make_row(35.5, confidence=0.75),
        make_row(7, confidence=0.1, hardware=None, doubts=["hardware: none is named"]),
        make_row(30, confidence=0.7, model="Gemma-3-27B"),
        *(make_row(value, post=sweep, depth=depth, confidence=0.7) for value, depth in depths.items()),
        make_row(12),
    ]
    store(rows, [sweep])
    listed = queue()
    assert list(listed) == [21, 22, 23, 30, 12, 35.5, 7]
    assert listed[30] == "would make an answer where there is none"
    assert listed[12] == "trusted, but 3 other reporters get 34.5 tok/s"
    assert listed[35.5] == "would join an answer where 4 other reporters get 34.5 tok/s"
    assert listed[7] == "in no answer until it has hardware"
    with reading(db) as connection:
        values = {row.id: row.value for row in rows}
        assert [values[row_id] for row_id in Queue().post_by_post(connection)] == list(listed)


def test_of_two_who_disagree_both_are_shown_until_one_is_decided(store, make_row, queue, cli):
    store([make_row(35), make_row(12, id="aaaa"), make_row(30, hardware=[Device("RTX 4090")])])
    assert queue() == {
        35: "trusted, but 1 other reporter gets 12 tok/s",
        12: "trusted, but 1 other reporter gets 35 tok/s",
    }
    assert "2  trusted, but at odds with like runs" in cli("review").stdout
    cli("correct", "aaaa", "caveat=broken")
    assert queue() == {}


def test_a_trusted_row_that_no_answer_can_take_is_shown(store, make_row, queue):
    store([make_row(500)])
    assert queue() == {500: "trusted, but faster than its rig can be"}


@pytest.mark.with_changes
def test_an_ingest_holds_trusted_rows_against_the_estimate(cli, write_posts, queue, sql):
    def ingest(speed):
        post = {"id": "t3_a", "author": "ann", "text": f"I get {speed} t/s with {SETUP}.", "edited": 1e9 + speed}
        cli("ingest", write_posts(post))
        assert sql("SELECT value FROM trusted_speeds") == [(speed,)]

    ingest(11)
    assert queue()[11].startswith("trusted, but the estimate is ")
    ingest(33)
    assert queue() == {}
    assert sql("SELECT expected FROM measurement_estimates") == [(None,)]


def test_a_question_opens_the_rows_behind_its_answer(store, make_row, cli):
    others = [make_row(20, hardware=[Device("RTX 3090", 2)], confidence=0.4), make_row(9, model="Llama-3.3-70B")]
    store([make_row(35, id="aaaa"), make_row(36), make_row(33, confidence=0.4), *others])
    cli("accept", "aaaa")
    question = ("-m", "qwen3 32b", "--hardware", "3090", "--review", "-f", "json")
    assert sorted(row["value"] for row in json.loads(cli("speeds", *question).stdout)) == [33, 35, 36]
    assert {row["value"] for row in json.loads(cli("estimate", *question).stdout)} >= {35, 36}
