"""`benchsift proofread` on a warehouse, with a model that answers well."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("misread")

PROOFREAD = {12: "Tesla P40", 35: "RTX 3090", 39: "RTX 3090", 41: "RTX 4090"}
VERDICTS = "SELECT post_id, verdict FROM findings"


def test_findings_reach_the_answers_and_leave_the_rules_rows_alone(proofread, sql, cards, contents):
    before = contents()["extracted"]
    result = proofread()
    assert "otter passed the exam" in result.stderr
    assert "Proofread 4 posts." in result.stderr
    assert cards() == PROOFREAD
    assert contents()["extracted"] == before
    verdicts = {"t3_swapped": "corrects", "t3_right": "confirms", "t3_guess": "dismisses", "t3_missed": "adds"}
    assert dict(sql(VERDICTS)) == verdicts
    assert sql("SELECT basis FROM measurements WHERE value = 38") == [("estimated",)]
    assert sql("SELECT count(*) FROM decisions") == [(0,)]


def test_sql_and_explain_show_who_said_what(proofread, cli, sql):
    proofread()
    said = "SELECT who, proofreader, hardware[1].name, counts FROM opinions WHERE value = 12 ORDER BY who"
    assert sql(said) == [("model", "otter", "Tesla P40", True), ("rules", None, "RTX 3090", False)]
    quotes = "SELECT text, rule FROM evidence WHERE measurement_id = '12ab12ab12ab' AND field = 'hardware'"
    assert sql(quotes) == [("P40", "proofread")]
    explained = " ".join(cli("explain", "12ab").stdout.split())
    assert "the rules: 12 tok/s decode" in explained
    assert "* otter corrects: 12 tok/s decode" in explained
    [(added,)] = sql("SELECT id FROM measurements WHERE value = 41")
    assert "* otter adds: 41 tok/s" in cli("explain", added).stdout


def test_a_model_that_fails_the_exam_changes_nothing(proofread, model, contents, sql):
    model.knows_the_exam, before = False, contents()
    result = proofread()
    assert result.exit_code == 1
    assert "otter failed the exam. It scored 0.00" in result.stderr
    assert model.asked == []
    assert len(model.bodies) < len(model.exam)
    assert contents() == before
    assert sql("SELECT count(*) FROM proofreaders") == sql("SELECT count(*) FROM proofreader_replies") == [(0,)]


def test_nothing_is_asked_twice_and_the_worst_comes_first(proofread, model, cards):
    assert "Still to be proofread, with --server or --requests: 3 posts." in proofread("--limit", 1).stderr
    assert ["I sold" in each for each in model.asked] == [True]
    proofread()
    proofread()
    assert len(model.bodies) == len(model.exam) + 4
    assert cards() == PROOFREAD


@pytest.mark.parametrize(
    ("filters", "left"),
    [
        (["--threshold", 0.4], "2 posts"),
        (["--hardware", "3090"], "3 posts"),
        (["--report", "t3_sure"], "1 post"),
        (["--source", "hand"], "4 posts"),
        (["--all"], "5 posts"),
    ],
)
def test_filters_choose_the_posts(cli, filters, left):
    assert f"--requests: {left}." in cli("proofread", *filters).stderr


def test_review_shows_first_where_a_trusted_row_is_overruled(proofread, cli):
    proofread("--report", "t3_sure")
    first, *_ = json.loads(cli("review", "--format", "json").stdout)
    assert first["value"] == 39
    assert "a model overrules a trusted row (the rules read" in cli("review").stdout


def test_taking_back_leaves_the_warehouse_as_it_was(proofread, cli, sql, contents):
    before = contents(), sql("FROM measurements ORDER BY id")
    proofread("--all")
    assert "These have: otter." in cli("proofread", "--take-back", "beaver").stderr
    assert "in 5 posts" in cli("proofread", "--take-back", "otter").stderr
    assert (contents(), sql("FROM measurements ORDER BY id")) == before
    assert sql("SELECT count(*) FROM proofreader_replies") == [(0,)]


def test_the_better_model_counts_and_the_other_returns_after_it(proofread, cli, model, cards, right_answers):
    proofread()
    shortest = min(
        (code for code, [group] in right_answers.items() if group["results"]),
        key=lambda code: len(str(right_answers[code])),
    )
    model.exam = right_answers | {shortest: []}
    model.script["I sold"] = [{"results": [{"line": 1, "decode": "12", "hardware": "3090"}]}]
    assert "beaver passed" in proofread("--proofreader", "beaver", "--all").stderr
    assert cards("measurements")[12] == "Tesla P40"
    cli("proofread", "--take-back", "otter")
    assert cards("measurements")[12] == "RTX 3090"


def test_a_decision_from_before_wins(proofread, cli, sql, cards):
    cli("accept", "12ab")
    cli("reject", "35ab")
    proofread("--all")
    assert cards("measurements") == {12: "RTX 3090", 38: "RTX 3090", 39: "RTX 4090", 41: "RTX 4090"}
    cli("undo", "12ab")
    assert cards()[12] == "Tesla P40"


def test_a_decision_afterwards_wins_and_outlasts_the_model(proofread, cli, sql, cards):
    proofread()
    [(added,)] = sql("SELECT id FROM measurements WHERE value = 41")
    assert cli("accept", "12ab", added).exit_code == 0
    assert cli("correct", "35ab", "hardware=A100").exit_code == 0
    assert cli("correct", "38ab", "basis=measured").exit_code == 0
    decided = {12: "Tesla P40", 35: "A100", 38: "RTX 3090", 39: "RTX 3090", 41: "RTX 4090"}
    assert cards() == decided
    cli("proofread", "--take-back", "otter")
    assert cards() == decided
    assert sql("SELECT text FROM evidence WHERE measurement_id = '12ab12ab12ab' AND field = 'hardware'") == [("P40",)]


def test_a_card_marks_the_words_of_a_model_after_a_correction_of_another_field(proofread, cli):
    proofread()
    cli("correct", "12ab", "context=8k")
    assert '<mark title="hardware">P40</mark>' in cli("report", "-o", "-").stdout


def test_a_row_that_a_model_added_can_be_rejected(proofread, cli, sql, cards):
    proofread()
    cli("reject", *sql("SELECT id FROM measurements WHERE value = 41")[0])
    assert 41 not in cards("measurements")
    cli("undo")
    assert cards() == PROOFREAD


def test_the_users_decisions_are_part_of_the_exam(proofread, cli, model, sql):
    cli("correct", "12ab", "hardware=P40")
    assert f"on {len(model.exam) + 1} posts" in proofread("--limit", 0).stderr
    assert sql("SELECT score, own_posts FROM proofreaders") == [(1, 1)]
    cli("accept", "39ab")
    proofread("--limit", 0)
    [(score, own_posts)] = sql("SELECT score, own_posts FROM proofreaders")
    assert score < 1
    assert own_posts == 2


def test_forgetting_a_post_takes_its_replies_too(proofread, cli, sql):
    proofread()
    assert cli("forget", "--post", "t3_swapped", "--yes").exit_code == 0
    assert set(dict(sql(VERDICTS))) == {"t3_right", "t3_guess", "t3_missed"}
    assert sql("FROM proofreader_replies WHERE post_id = 't3_swapped'") == []
    assert sql("FROM evidence WHERE post_id = 't3_swapped'") == sql("FROM overruled_evidence WHERE text = '12'") == []


def test_with_no_option_it_lists_the_models_and_asks_nobody(proofread, cli, model):
    assert "4 posts" in cli("proofread").stderr
    assert model.headers == []
    proofread()
    [standing] = json.loads(cli("proofread", "--format", "json").stdout)
    assert {"proofreader": "otter", "exam": 1, "posts": 4, "corrects": 1, "adds": 1}.items() <= standing.items()
