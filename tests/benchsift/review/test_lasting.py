"""Decisions under new rules, edits and moves. Storing other rows for a post stands for new rules."""

import json
from dataclasses import replace

import pytest

from benchsift.corpus.post import Post
from benchsift.normalize.canonical import Device

FIRST, SECOND = "aaaa11110000", "aaaa22220000"
ROWS = "SELECT value, quant, status FROM measurements ORDER BY value DESC, start_char"
STATES = "SELECT state FROM decision_log ORDER BY decided_at"


@pytest.fixture
def decided(cli, two_rows):
    cli("correct", FIRST, "quant=Q8_0")
    cli("reject", SECOND)


def test_decisions_hold_and_an_alias_reaches_old_posts_without_their_file(cli, sql, write_posts, misquoted):
    file = write_posts(
        {"id": "1", "text": "Qwen3-32B Q4_K_M on my RTX 3090 gets 35 t/s."},
        {"id": "2", "text": "Qwen3-32B Q4_K_M on my RTX 4090 gets 44 t/s."},
        {"id": "3", "text": "Qwen3-32B Q4_K_M on my Greenbrick gets 21 t/s."},
    )
    cli("ingest", file)
    ids = dict(sql("SELECT value, id FROM measurements"))
    cli("correct", ids[35], "hardware=2x 3090")
    cli("reject", ids[44])
    assert cli("names", "alias", "hardware", "greenbrick", "p40").exit_code == 0
    rigs = "SELECT value, hardware[1].count, hardware[1].name, status FROM measurements ORDER BY value"
    wanted = [(21, 1, "Tesla P40", "unreviewed"), (35, 2, "RTX 3090", "corrected")]
    text = file.read_text()
    file.unlink()
    assert cli("ingest").exit_code == 0
    assert (sql(rigs), misquoted()) == (wanted, [])
    file.write_text(text.replace("Qwen3-32B", "Edit: 35 of you asked. Qwen3-32B"))
    cli("ingest", file)
    assert (sql(rigs), misquoted()) == (wanted, [])


@pytest.mark.usefixtures("decided")
def test_decisions_outlive_rules_that_lose_the_number(sql, store, two_rows, post, misquoted):
    store([], [post])
    assert (sql(ROWS), misquoted()) == ([(35, "Q8_0", "corrected")], [])
    store(two_rows, [post])
    assert (sql(ROWS), misquoted()) == ([(35, "Q8_0", "corrected")], [])
    assert sql("SELECT count(*) FROM evidence WHERE measurement_id = ?", [FIRST]) == [(4,)]


def test_new_rules_do_not_change_what_was_accepted(cli, sql, store, two_rows, quoted_row, post, misquoted):
    cli("accept", FIRST)
    store([quoted_row(35, post, {"hardware": "P40"}, id=FIRST, hardware=[Device("Tesla P40")], model=None)], [post])
    assert sql("SELECT model, hardware[1].name, status FROM measurements") == [("Qwen3-32B", "RTX 3090", "accepted")]
    assert (sql("SELECT text FROM evidence WHERE field = 'hardware'"), misquoted()) == ([("3090",)], [])


def test_a_name_that_was_taught_since_reaches_an_accepted_row(cli, sql, store, quoted_row):
    post = Post("t3_b", "Foo-9B on the brick: 35 t/s")
    old = {"model": "Foo-9B", "hardware": None, "unknown_fields": ["model"]}
    store([quoted_row(35, post, {"model": "Foo-9B"}, id=FIRST, **old)], [post])
    cli("accept", FIRST)
    store([quoted_row(35, post, {"model": "Foo-9B", "hardware": "brick"}, id=FIRST, model="Foo-2-9B")], [post])
    assert sql("SELECT model, hardware[1].name, unknown_fields FROM trusted_speeds") == [("Foo-2-9B", "RTX 3090", [])]


@pytest.mark.parametrize(("action", "left"), [("accept", [(35, "accepted")]), ("reject", [])])
def test_a_decision_holds_for_any_telling(cli, sql, store, make_row, quote, action, left):
    post = Post("t3_b", "Wow, 35 t/s\nThe log says 35.2 tokens per second")
    merged = make_row(35, post=post, id=FIRST)
    merged.evidence.append(quote("value", post, "35.2"))
    store([merged], [post])
    cli(action, FIRST)
    for rows in ([make_row(35.2, post=post)], [make_row(35, post=post), make_row(35.2, post=post)]):
        store(rows, [post])
        assert sql("SELECT value, status FROM measurements") == left


def test_rejecting_a_repeat_does_not_reject_the_row_that_it_is_later_merged_with(cli, sql, store, make_row, quote):
    post = Post("t3_b", "Wow, 35 t/s\nThe log says 35.2 tokens per second")
    store([make_row(35, post=post, id=FIRST), merged := make_row(35.2, post=post, id=SECOND)], [post])
    cli("accept", SECOND)
    cli("reject", FIRST)
    merged.evidence.append(quote("value", post, "35"))
    store([merged], [post])
    assert sql("SELECT value, status FROM measurements") == [(35.2, "accepted")]


@pytest.mark.usefixtures("decided")
def test_a_decision_stays_with_its_number_when_an_equal_one_takes_its_id(
    sql, store, quoted_row, post, quote, misquoted
):
    edited = replace(post, text=f"Update: a 4090 did 35 t/s too.\n{post.text}")
    words = {"model": "Qwen3 32B", "quant": "Q4_K_M", "hardware": "3090"}
    store([quoted_row(35, edited, words, id=FIRST)], [edited])
    assert (sql(ROWS), misquoted()) == ([(35, "Q4_K_M", "unreviewed"), (35, "Q8_0", "corrected")], [])
    assert sql("SELECT count(DISTINCT id) FROM measurements") == [(2,)]


@pytest.mark.usefixtures("decided")
def test_a_decision_on_a_changed_number_is_stale_until_the_number_returns(cli, sql, store, quoted_row, post):
    edited = replace(post, text=post.text.replace("35", "38"))
    store([quoted_row(38, edited, id="bbbb"), quoted_row(12, edited, id=SECOND)], [edited])
    assert (sql(ROWS), sql(STATES)) == ([(38, "Q8_0", "unreviewed")], [("stale",), ("holds",)])
    assert "gives «35» t/s" in cli("decisions", "--stale").stdout
    assert "1 decision stale" in cli("review").stderr
    store([], [post])
    assert sql(ROWS) == [(35, "Q8_0", "corrected")]


@pytest.mark.usefixtures("decided")
def test_a_field_whose_words_were_edited_away_is_read_again(sql, store, quoted_row, post, misquoted):
    edited = replace(post, text=post.text.replace("3090", "4090"))
    words = {"model": "Qwen3 32B", "hardware": "4090"}
    store([quoted_row(35, edited, words, id=FIRST, hardware=[Device("RTX 4090")])], [edited])
    assert (sql("SELECT hardware[1].name, quant FROM measurements"), misquoted()) == ([("RTX 4090", "Q8_0")], [])


@pytest.mark.usefixtures("decided")
def test_an_export_can_be_imported_before_the_posts_and_twice(cli, sql, store, two_rows, post, db, tmp_path):
    file = tmp_path / "decisions.jsonl"
    cli("accept", SECOND)
    cli("undo")
    assert cli("decisions", "export", file).exit_code == 0
    file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-16"))
    db.unlink()
    assert "2 wait for their posts" in cli("decisions", "import", file).stderr
    assert "Imported 0 decisions" in cli("decisions", "import", file).stderr
    store(two_rows, [post])
    assert sql(ROWS) == [(35, "Q8_0", "corrected")]
    assert cli("decisions", "export").stdout == file.read_text("utf-16")


def test_imported_decisions_find_a_file_that_has_moved(cli, sql, write_posts, tmp_path):
    post = {"id": "1", "text": "Qwen3-32B Q4_K_M on my RTX 3090 gets 35 t/s."}
    other = tmp_path / "other.duckdb"
    cli("ingest", write_posts(post))
    cli("ingest", write_posts(post, name="moved/posts.jsonl"), "--db", other)
    cli("correct", sql("SELECT id FROM measurements")[0][0], "quant=Q8_0")
    cli("decisions", "--db", other, "import", "-", stdin=cli("decisions", "export").stdout)
    assert sql(ROWS, db=other) == [(35, "Q8_0", "corrected")]


@pytest.mark.usefixtures("decided")
@pytest.mark.parametrize(("old", "new"), [('"reject"', '"bless"'), ("}\n", "\n"), ('"value": 12.0', '"value": NaN')])
def test_a_broken_export_is_refused_whole_with_its_line(cli, tmp_path, old, new):
    first, second = cli("decisions", "export").stdout.splitlines(keepends=True)
    result = cli("decisions", "import", "-", "--db", tmp_path / "new.duckdb", stdin=first + second.replace(old, new))
    assert result.exit_code == 1
    assert "-:2: " in result.stderr
    assert not (tmp_path / "new.duckdb").exists()


@pytest.mark.usefixtures("decided")
def test_exports_overwrite_nothing_else(cli, db, write_posts, tmp_path):
    scrape = write_posts({"id": "1", "text": "mine"})
    results = [cli("decisions", "export", scrape), cli("decisions", "export", db), cli("decisions", "labels", tmp_path)]
    assert [result.exit_code for result in results] == [1, 1, 1]
    assert "mine" in scrape.read_text()
    assert [cli("decisions", "export", tmp_path / "log.jsonl").exit_code for _ in range(2)] == [0, 0]


def test_decisions_export_as_a_folder_that_evaluate_reads(cli, store, make_row, tmp_path):
    top = Post("t3_a", "What do you all get?")
    post = Post("t1_b", "Qwen3-32B on my RTX 3090 gets 35 t/s, not 12 t/s, and once 7 t/s.", top.id)
    store([make_row(35, post=post, id=FIRST), make_row(12, post=post, id=SECOND), make_row(7, post=post)], [top, post])
    cli("correct", FIRST, "quant=", "kv=q8_0")
    cli("reject", SECOND)
    assert cli("decisions", "labels", tmp_path / "labelled").exit_code == 0
    [line] = map(json.loads, (tmp_path / "labelled/labels.jsonl").read_text().splitlines())
    right, undecided = line["rows"]
    assert right == {
        "at": [[30, 32]], "metric": "decode", "value": 35, "scope": "stream", "model": "Qwen3-32B",
        "hardware": ["1x RTX 3090"], "kv": "q8_0",
    }  # fmt: skip
    assert (undecided["value"], undecided["optional"]) == (7, True)
    assert top.text in (tmp_path / "labelled/posts.jsonl").read_text()
    scored = cli("evaluate", tmp_path / "labelled", "--errors", "missed", "-f", "json")
    assert (scored.exit_code, json.loads(scored.stdout)) == (0, [])
