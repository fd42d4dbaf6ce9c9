"""Decisions that reach a run, a table or a post, merges, and the doubts that corrections settle."""

import pytest

from benchsift.corpus.post import Post
from benchsift.extract.finish.confidence.doubts import REASONS
from benchsift.extract.physics import TOO_FAST, TOO_SMALL
from benchsift.gazetteers.loader import read_data
from benchsift.normalize.canonical import Device
from benchsift.warehouse.decisions.effects.doubts import ALSO_SETTLED_BY

STATUSES = "SELECT value, status FROM all_measurements ORDER BY value"


@pytest.mark.usefixtures("two_tables")
@pytest.mark.parametrize(
    ("reach", "values"), [("--run", [31, 900]), ("--table", [31, 32, 900]), ("--post", [31, 32, 33, 34, 900])]
)
def test_a_correction_reaches_a_run_a_table_or_a_post_and_is_undone_at_once(cli, sql, reach, values):
    corrected = "SELECT value FROM measurements WHERE hardware[1].name = 'RTX 4090' ORDER BY value"
    assert cli("correct", "row31", "hardware=4090", reach).exit_code == 0
    assert sql(corrected) == [(value,) for value in values]
    cli("undo")
    assert sql(corrected) == []


@pytest.mark.usefixtures("two_tables")
def test_rows_with_other_doubts_stay_to_be_reviewed_until_their_table_is_accepted(cli, sql):
    assert "(still to review)" in cli("correct", "row31", "hardware=4090", "--table").stderr
    assert dict(sql(STATUSES)) == {31: "corrected", 900: "corrected"} | dict.fromkeys((32, 33, 34), "unreviewed")
    cli("reject", "row33")
    cli("accept", "row32", "--post")
    assert dict(sql(STATUSES)) == {33: "rejected", 34: "accepted"} | dict.fromkeys((31, 32, 900), "corrected")


@pytest.mark.usefixtures("two_tables")
def test_what_cannot_reach_many_rows_is_refused(cli, sql):
    assert "belongs to one row" in cli("correct", "row31", "value=3", "--table").stderr
    assert cli("accept", "row31", "--table", "--post").exit_code == 2
    assert cli("correct", "row31", "quant=q8", "--table", "--alike").exit_code == 2
    assert sql("FROM decisions") == []


def test_on_a_page_of_cards_the_post_is_the_card(cli, sql, store, make_row):
    page = Post("t3_page", "31 t/s and 32 t/s\n\n33 t/s")
    cards = {31: "page#1", 32: "page#1", 33: "page#2"}
    store([make_row(value, post=page, report_id=card, id=f"row{value}") for value, card in cards.items()], [page])
    cli("reject", "row31", "--post")
    assert sql("SELECT value FROM measurements") == [(33,)]


def test_a_merge_leaves_one_row_with_both_tellings_and_outlasts_a_new_reading(cli, sql, store, make_row):
    post = Post("t3_a", "About 35 t/s. The log has 35.2 t/s, after 2 s.")
    retold = ["value: may retell another number of the post"]
    rows = [
        make_row(35, post=post, id="row35", confidence=0.5, doubts=retold),
        make_row(35.2, post=post, id="exact", confidence=0.5, doubts=[*retold, "quant: far"]),
        make_row(2, post=Post(post.id, post.text.replace(".2", "..")), id="wait", metric="ttft"),
        make_row(36, id="elsewhere"),
    ]
    store(rows, [post])
    for other, cause in (("wait", "in tok/s"), ("elsewhere", "different posts"), ("exact", "itself")):
        assert cause in cli("merge", "exact", other).stderr
    assert "Merged into exact" in cli("merge", "exact", "row35").stderr
    store(rows, [post])
    merged = "SELECT id, doubts FROM all_measurements WHERE metric = 'decode' AND post_id = 't3_a' ORDER BY id"
    assert sql(merged) == [("exact", ["quant: far"])]
    cli("accept", "exact")
    assert sql(merged) == [("exact", [])]
    assert sql("SELECT text FROM evidence WHERE measurement_id = 'exact' ORDER BY start_char") == [("35",), ("35.2",)]
    cli("undo")
    cli("undo")
    assert [row_id for row_id, _ in sql(merged)] == ["exact", "row35"]


@pytest.mark.parametrize(
    ("value", "doubt", "correction", "left"),
    [
        (120, f"value: {TOO_FAST} (why)", "model=qwen3 30b a3b", []),
        (120, f"value: {TOO_FAST} (why)", "hardware=P40", [TOO_FAST]),
        (120, f"value: {TOO_FAST} (why)", "engine=vllm", [TOO_FAST]),
        (5, f"hardware: {TOO_SMALL} (why)", "placement=hybrid", []),
        (35, "value: no quant is named for it", "quant=q4_0", []),
        (35, "value: no quant is named for it", "engine=vllm", ["no quant is named for it"]),
        (35, "hardware: two readings are close", "hardware=P40", [TOO_FAST]),
    ],
)
def test_a_correction_settles_the_doubts_that_it_answers(cli, sql, store, make_row, value, doubt, correction, left):
    post = Post("t3_a", f"First 1.5 t/s, then {value} t/s")
    second = Post(post.id, post.text.replace("1.5", "..."))
    doubted = make_row(value, post=second, id="second", confidence=0.5, doubts=[doubt, "metric: far"])
    store([make_row(1.5, post=post, id="first"), doubted], [post])
    cli("correct", "first", correction, "--post")
    [(doubts,)] = sql("SELECT doubts FROM measurements WHERE id = 'second'")
    assert {each.partition(": ")[2].partition(" (")[0] for each in doubts} == {*left, "far"}


def test_the_reasons_that_corrections_settle_are_ones_that_the_rules_give():
    weights = read_data("weights")
    signs = {sign.removeprefix("hardware: ") for table in ("number_chance", "name_chance") for sign in weights[table]}
    worded = {reason for _, reason in REASONS.values()}
    assert set(ALSO_SETTLED_BY) <= signs | worded


def test_a_placement_that_only_follows_from_the_sizes_follows_a_correction(cli, sql, store, quoted_row):
    post = Post("t3_a", "On the 3060 it is 9 t/s, and with offloading 8 t/s")
    setup = {"hardware": [Device("RTX 3060", 1, 12)], "placement": "hybrid"}
    implied = quoted_row(9, post, {"placement": "3060"}, id="implied", **setup)
    implied.evidence[-1].rule = "implied by weights that outgrow the memory"
    store([implied, quoted_row(8, post, {"placement": "offloading"}, **setup)], [post])
    for rig, placement in (("2x 3060 12gb", "gpu"), ("Ryzen 9 7950X", "cpu")):
        cli("correct", "implied", f"hardware={rig}", "--post")
        assert sql("SELECT placement FROM measurements ORDER BY value") == [("hybrid",), (placement,)]
