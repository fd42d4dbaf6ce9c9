"""However posts arrive, the warehouse ends as one ingest of them all would leave it, and no more is reread."""

import json
import random

import duckdb
import pytest

from benchsift import ingest
from benchsift.extract.gate import GATE_PATTERN, may_hold_speed
from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.run import job, rules
from benchsift.run.ingest import Run
from benchsift.warehouse.intake import store as stored_posts

TOP = {"id": "t3_top", "author": "ann", "text": "Qwen3-32B Q4_K_M on my RTX 3090"}
REPLY = {"id": "t1_reply", "parent_id": "t3_top", "author": "ann", "text": "I get 35 t/s with it."}
OTHER = {"id": "t3_other", "text": "I get 12 t/s with Qwen3-14B Q8_0 on my RTX 3060"}


def test_the_same_input_again_reads_nothing_and_changes_nothing(db, contents, write_posts):
    file = write_posts(TOP, REPLY, OTHER)
    assert ingest(file, db).extracted_rows == 2
    before = contents()
    summary = ingest(file, db)
    assert (summary.new_posts, summary.changed_posts, summary.extracted_rows) == (0, 0, 0)
    assert contents() == before


def test_a_parent_that_arrives_later_completes_its_replys_row(db, sql, write_posts):
    ingest(write_posts(REPLY, OTHER), db)
    assert sql("SELECT model FROM measurements WHERE value = 35") == [(None,)]
    assert ingest(write_posts(TOP), db).extracted_rows == 1
    assert sql("SELECT model, thread_id FROM measurements JOIN posts ON posts.id = post_id WHERE value = 35") == [
        ("Qwen3-32B", "t3_top")
    ]


def test_an_edit_replaces_the_rows_below_it(db, sql, faults, write_posts):
    ingest(write_posts(TOP, REPLY, OTHER), db)
    assert ingest(write_posts(TOP | {"text": "Edit: it is Qwen3-8B on my RTX 3090"}), db).extracted_rows == 1
    assert sql("SELECT model FROM measurements ORDER BY value") == [("Qwen3-14B",), ("Qwen3-8B",)]
    assert faults() == []


def test_no_row_quotes_an_old_text_even_if_the_run_dies_after_loading(db, faults, write_posts, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    ingest(write_posts(TOP, REPLY), db)
    monkeypatch.setattr("benchsift.run.ingest.find_pending", die)
    with pytest.raises(KeyboardInterrupt):
        ingest(write_posts(TOP | {"text": "Edit: it is Qwen3-8B"}), db)
    assert faults() == []
    monkeypatch.undo()
    assert ingest(db=db).total_rows == 1


def test_a_speed_that_is_edited_away_leaves_nothing(db, contents, write_posts):
    ingest(write_posts(TOP, REPLY), db)
    ingest(write_posts(REPLY | {"text": "Never mind."}), db)
    assert [table for table, rows in contents().items() if rows] == ["posts"]


def test_a_new_name_reaches_old_posts_without_their_file(db, sql, write_posts):
    file = write_posts({"id": 1, "text": "I get 35 t/s with Qwen3-32B Q4_K_M on my Zorblax"})
    ingest(file, db)
    file.unlink()
    shipped = shipped_gazetteers()
    devices = (*shipped.devices, DeviceEntry(name="Zorblax Z1", aliases=("Zorblax",), vendor="Zorb"))
    run = Run(shipped.model_copy(update={"devices": devices}))
    assert [run.ingest([], db).extracted_rows for _ in range(2)] == [1, 0]
    assert sql("SELECT name, vendor FROM measurement_hardware") == [("Zorblax Z1", "Zorb")]


def test_new_rules_reread_old_posts_through_their_own_gate(db, write_posts, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(rules, "code_digest", lambda: "older")
        older.setattr(stored_posts, "GATE_PATTERN", "12 t/s")
        assert ingest(write_posts(TOP, REPLY, OTHER), db).total_rows == 1
    summary = ingest(db=db)
    assert (summary.extracted_rows, summary.total_rows) == (2, 2)


def test_a_thread_that_trips_a_rule_is_refused_alone_and_tried_again(db, sql, write_posts, monkeypatch):
    extract_posts = job.extract_posts

    def trip(rules, posts):
        if any(post.id == "t1_reply" for post in posts):
            raise IndexError("a bug")
        return extract_posts(rules, posts)

    monkeypatch.setattr(job, "extract_posts", trip)
    for _ in range(2):
        summary = ingest(write_posts(TOP, REPLY, OTHER), db)
        assert (summary.total_rows, summary.refusal_count) == (1, 1)
        assert sql("SELECT source FROM refusals WHERE cause LIKE '%IndexError%'") == [("t3_top",)]
    monkeypatch.undo()
    assert ingest(db=db).total_rows == 2
    assert sql("FROM refusals") == []


def test_a_very_deep_thread_and_a_cycle_do_no_harm(db, sql, faults, write_posts):
    chain = [{"id": f"t1_{n}", "parent_id": f"t1_{n - 1}", "text": "Agreed."} for n in range(2000)]
    chain[-1]["text"] = OTHER["text"]
    summary = ingest(write_posts(*chain, TOP | {"parent_id": "t1_reply"}, REPLY, OTHER | {"parent_id": "t3_other"}), db)
    assert summary.total_rows == 3
    assert sql("SELECT thread_id, count(*) FROM posts GROUP BY ALL ORDER BY ALL") == [
        ("t1_0", 2000),
        ("t1_reply", 2),
        ("t3_other", 1),
    ]
    assert faults() == []


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_files_posts_and_edits_does_not_change_the_rows(seed, tmp_path, contents, faults, write_posts):
    chance = random.Random(seed)
    texts = [TOP["text"], REPLY["text"], OTHER["text"], "Thanks!", "I run Gemma 3 27B on an RTX 4090."]

    def version(number, day):
        parent = (number - 1) % 70 if chance.random() < 0.9 else chance.randrange(70)
        post = {"id": f"t1_{number}", "parent_id": f"t1_{parent}", "author": chance.choice("ab")}
        return post | {"text": chance.choices(texts, [4, 1, 1, 8, 4])[0], "edited": f"2025-01-0{day}"}

    final = [version(number, day=2) for number in range(60)]
    arrivals = chance.sample(final + [version(number, day=1) for number in range(0, 60, 3)], 80)
    at_once, in_steps = tmp_path / "at_once.duckdb", tmp_path / "in_steps.duckdb"
    assert ingest(write_posts(*final), at_once, source="forum").total_rows > 0
    for start in range(0, 80, 16):
        ingest(write_posts(*arrivals[start : start + 16]), in_steps, source="forum")
    assert contents(in_steps) == contents(at_once)
    assert faults(in_steps) == []


PIECES = ["35", " ", "\n", "/", "\\", "_", "t", "T", "s", "tok", "tokens", "per", "ms", "pp512", "tps", "first", "é"]


def test_the_warehouse_and_the_pipeline_have_the_same_gate():
    chance = random.Random(0)
    texts = ["".join(chance.choices(PIECES, k=chance.randrange(7))) for _ in range(3000)]
    [(passed,)] = duckdb.execute(
        "SELECT [regexp_matches(text, $1) FOR text IN from_json($2, '[\"VARCHAR\"]')]",
        [GATE_PATTERN, json.dumps(texts)],
    ).fetchall()
    assert passed == list(map(may_hold_speed, texts))
    assert 100 < sum(passed) < 2900
