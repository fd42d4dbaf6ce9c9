"""Proofreading by batch files, and after the posts or the rules have changed."""

import json

import pytest

from benchsift.proofread.subject import Subject
from benchsift.warehouse.connection import writing

TEXT = "Qwen3 32B Q4_K_M: I lent out the 3090, and the card that is left, in t/s, does a steady 12. It is a P40."
POSTS = [{"id": "t3_a", "text": TEXT}, {"id": "t1_b", "parent_id": "t3_a", "text": "Same file, 35 t/s on a 3090."}]
SETUP = {"model": "Qwen3 32B", "quant": "Q4_K_M"}
PROOFREAD = {12: "Tesla P40", 35: "RTX 3090"}


@pytest.fixture(autouse=True)
def script(model, pipeline, monkeypatch):
    monkeypatch.setattr("benchsift.extract.pipeline.Pipeline", lambda *_: pipeline)
    model.script = {
        "I lent out": [{"setup": SETUP, "results": [{"line": 1, "decode": "12", "hardware": "P40"}]}],
        "Same file": [{"setup": SETUP, "results": [{"line": 1, "decode": "35", "hardware": "3090"}]}],
    }


@pytest.fixture
def answers(cli, model, write_posts, tmp_path):
    """The output of a batch for the ingested posts."""
    cli("ingest", write_posts(*POSTS))
    result = cli("proofread", "--all", "--requests", tmp_path / "requests.jsonl", "--proofreader", "otter")
    assert f"Wrote {len(model.exam) + 2} requests" in result.stderr
    assert model.headers == []
    return model.run_batch(tmp_path / "requests.jsonl", tmp_path / "answers.jsonl")


def test_a_batch_is_written_and_its_output_is_read(answers, cli, cards, tmp_path):
    requests = [json.loads(line) for line in (tmp_path / "requests.jsonl").read_text().splitlines()]
    assert {(each["method"], each["url"], each["body"]["model"]) for each in requests} == {
        ("POST", "/v1/chat/completions", "otter")
    }
    assert len({each["custom_id"] for each in requests}) == len(requests)
    assert "holds requests" in cli("proofread", "--answers", tmp_path / "requests.jsonl").stderr
    assert "holds no answer" in cli("proofread", "--answers", tmp_path / "posts.jsonl").stderr
    assert "is not" in cli("proofread", "--requests", tmp_path / "posts.jsonl").stderr
    assert "otter passed" in cli("proofread", "--answers", answers).stderr
    assert cards() == PROOFREAD


def test_a_damaged_output_costs_only_the_posts_in_its_damage(answers, cli, sql):
    first, *rest = answers.read_text().splitlines()
    answers.write_text("\ufeff" + "\r\n".join([*rest, first[:50]]))
    assert "Skipped 1 line" in cli("proofread", "--answers", answers).stderr
    assert sql("SELECT count(*) FROM findings") == [(1,)]


def test_an_answer_under_another_posts_id_is_refused(answers, cli, sql):
    one, other, *rest = map(json.loads, answers.read_text().splitlines())
    one["custom_id"], other["custom_id"] = other["custom_id"], one["custom_id"]
    answers.write_text("".join(json.dumps(each) + "\n" for each in (one, other, *rest)))
    assert cli("proofread", "--answers", answers).stderr.count("does not have its request's code") == 2
    assert sql("FROM findings") == []


def test_findings_outlast_a_change_of_the_rules(answers, cli, cards, db):
    cli("proofread", "--answers", answers)
    with writing(db) as connection:
        connection.execute("UPDATE readings SET rules = 'an earlier release'")
    assert "Extracted" in cli("ingest").stderr
    assert cards() == PROOFREAD


def test_a_requests_name_does_not_depend_on_what_the_rules_found(subject_of):
    subject = subject_of("35 t/s on a 3090", "Qwen3 32B?")
    assert subject.rows
    assert Subject(subject.posts).key == subject.key != subject_of("35 t/s on a 3090", "Qwen3 14B?").key


def test_an_edit_sets_aside_the_findings_of_its_post_and_of_those_below(answers, cli, sql, write_posts, faults):
    cli("proofread", "--answers", answers)
    cli("ingest", write_posts({"id": "t3_a", "text": f"Edit: it was Q5_K_M.\n{TEXT}"}, name="later.jsonl"))
    assert sql("FROM findings") == []
    assert sql("SELECT DISTINCT state FROM proofreader_replies WHERE post_id IS NOT NULL") == [("set aside",)]
    assert sql("FROM evidence WHERE rule = 'proofread'") == sql("FROM overruled_evidence") == faults() == []
    assert "Left out 2 answers" in cli("proofread", "--answers", answers).stderr


def test_extract_proofreads_by_a_server_and_by_a_batch_alike(cli, model, write_posts, tmp_path, db):
    extract = ("extract", write_posts(*POSTS), "--format", "jsonl")
    assert cli(*extract, "--requests", tmp_path / "requests.jsonl").stdout == ""
    answers = model.run_batch(tmp_path / "requests.jsonl", tmp_path / "answers.jsonl")
    printed = cli(*extract, "--answers", answers).stdout
    assert {row["value"]: row["hardware"][0]["name"] for row in map(json.loads, printed.splitlines())} == PROOFREAD
    assert cli(*extract, "--server", model.url).stdout == printed
    assert not db.exists()


def test_a_model_that_fails_the_exam_can_still_be_measured(cli, model, write_posts, tmp_path):
    model.knows_the_exam, posts = False, write_posts(*POSTS)
    refused = cli("extract", posts, "--server", model.url)
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "P40" in cli("extract", posts, "--server", model.url, "--even-if-failed").stdout
    label = {"at": [[TEXT.index("12"), TEXT.index("12") + 2]], "metric": "decode", "value": 12}
    label |= {"model": "Qwen3-32B", "quant": "Q4_K_M", "hardware": ["1x Tesla P40"]}
    write_posts({"post_id": "t3_a", "rows": [label]}, name="labels.jsonl")
    scores = json.loads(cli("evaluate", tmp_path, "--server", model.url, "--format", "json").stdout)
    assert [list(each.values())[1] for each in scores if each["figure"] == "core"] == [1]
