import json

import pytest

import benchsift

pytestmark = pytest.mark.with_changes

SETUP = "Qwen3-32B Q4_K_M on my RTX 3090"
OLD = [
    {"id": "t3_a", "author": "ann", "text": f"I get 30 t/s with {SETUP}."},
    {"id": "t3_b", "author": "bo", "text": "I get 90 t/s with Qwen3-8B Q4_K_M on my RTX 3090."},
    {"id": "t3_c", "author": "cy", "text": "I get 60 t/s with Qwen3-14B Q4_K_M on my RTX 3090."},
]
NEW = [
    {"id": "t3_c", "author": "cy", "text": "I took my figure in t/s down.", "edited": 2e9},
    {"id": "t3_d", "author": "di", "text": f"I get 34 t/s with {SETUP}."},
    {"id": "t3_e", "author": "ed", "text": "I get 40 t/s with Qwen3-32B Q4_K_M on my RTX 4090."},
    {"id": "t3_f", "author": "flo", "text": f"I get 500 t/s with {SETUP}.\n\nNext is Foobar-2-14B-Q4_K_M.gguf"},
]


def test_an_ingest_ends_with_what_it_changed(cli, db, write_posts):
    first = benchsift.ingest(write_posts(*OLD), db).changes
    assert (first.new_report_count, first.new_answer_count, first.moved_answer_count) == (3, 3, 0)

    result = cli("ingest", write_posts(*NEW, name="tonight.jsonl"), "--format", "json")
    changes = json.loads(result.stdout)["changes"]
    assert [(each["report_id"], each["trusted"]) for each in changes["new_reports"]][2] == ("t3_f", False)
    assert {each["report_id"] for each in changes["new_reports"]} == {"t3_d", "t3_e", "t3_f"}
    moved = [(each["group"]["model"], each["before"], each["after"]) for each in changes["moved_answers"]]
    assert moved == [("Qwen3-14B", 60, None), ("Qwen3-32B", 30, 32)]
    assert [(each["group"]["hardware"], each["after"]) for each in changes["new_answers"]] == [("RTX 4090", 40)]
    assert [each["name"] for each in changes["new_names"]] == ["Foobar-2-14B"]
    assert [each["report_id"] for each in changes["worth_reviewing"]] == ["t3_f"]
    for words in ("3 new reports:", "30 -> 32 tok/s decode (2 reporters)", "no longer 60", "review --report t3_f`"):
        assert words in result.stderr

    again = cli("ingest", write_posts(*NEW, name="tonight.jsonl"), "-f", "json")
    assert not any(json.loads(again.stdout)["changes"].values())
    assert again.stderr.splitlines()[-1].startswith(f"{db} holds")


def test_a_name_that_is_taught_moves_the_answers_of_old_posts(cli, db, write_posts):
    post = {"id": "t3_a", "author": "ann", "text": "I get 30 t/s with Qwen3-32B Q4_K_M on my RTX 6070 Ti."}
    assert [each.name for each in benchsift.ingest(write_posts(post), db).changes.new_names] == ["RTX 6070 Ti"]
    cli("names", "alias", "hardware", "RTX 6070 Ti", "RTX 3090")
    changes = benchsift.ingest(db=db).changes
    assert [each.group["hardware"] for each in changes.new_answers] == ["RTX 3090"]
    assert (changes.new_report_count, changes.new_name_count) == (0, 0)
