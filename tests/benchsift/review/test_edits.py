"""A decision holds through an edit that leaves its row's meaning alone. Any other sends the row back to review."""

import pytest

from benchsift import ingest

RUN = "Qwen3-32B Q4_K_M on my RTX 3090 gives me 35 t/s"
# An edit, and the one row that it leaves.
EDITS = [
    (f"{RUN}. Thanks for the tips!", (35, None, "decode", "1 RTX 3090", "accepted")),
    (RUN.replace("35", "35.0"), (35, None, "decode", "1 RTX 3090", "accepted")),
    (RUN.replace("3090", "3090 Ti"), (35, None, "decode", "1 RTX 3090 Ti", "unreviewed")),
    (RUN.replace("my", "2x"), (35, None, "decode", "2 RTX 3090", "unreviewed")),
    (RUN.replace("35", "35-45"), (35, 45, "decode", "1 RTX 3090", "unreviewed")),
    (RUN.replace("35", "38"), (38, None, "decode", "1 RTX 3090", "unreviewed")),
    (f"{RUN} prompt processing", (35, None, "prefill", "1 RTX 3090", "unreviewed")),
    (RUN.replace("35", "~~35~~ 25"), (25, None, "decode", "1 RTX 3090", "unreviewed")),
]
ROWS = """
    SELECT value, value_max, metric, hardware[1].count || ' ' || hardware[1].name, status
    FROM measurements ORDER BY post_id
"""


@pytest.fixture
def decide_all(cli, sql):
    def decide(command, *changes):
        assert cli(command, *(row_id for (row_id,) in sql("SELECT id FROM measurements")), *changes).exit_code == 0

    return decide


def test_each_kind_of_edit(cli, db, sql, write_posts, decide_all, misquoted):
    ingest(write_posts(*({"id": f"t1_{n}", "text": RUN} for n in range(len(EDITS)))), db)
    decide_all("accept")
    result = cli("ingest", write_posts(*({"id": f"t1_{n}", "text": text} for n, (text, _) in enumerate(EDITS))))
    assert (sql(ROWS), misquoted()) == ([row for _, row in EDITS], [])
    assert "6 decisions went stale" in result.stderr
    assert sql("SELECT post_id FROM trusted_speeds WHERE value <> 25 ORDER BY ALL") == [("t1_0",), ("t1_1",)]


def test_a_correction_holds_when_the_number_is_only_written_otherwise(db, sql, write_posts, decide_all):
    ingest(write_posts({"id": 1, "text": RUN}), db)
    decide_all("correct", "hardware=4090")
    ingest(write_posts({"id": 1, "text": RUN.replace("35", "35.0")}), db)
    assert sql(ROWS) == [(35, None, "decode", "1 RTX 4090", "corrected")]


def test_an_edit_of_the_setup_above_reopens_a_reply(db, sql, write_posts, decide_all):
    top = {"id": "t3_a", "author": "ann", "text": "Qwen3-32B Q4_K_M on my RTX 3090"}
    ingest(write_posts(top, {"id": "t1_b", "parent_id": "t3_a", "author": "ann", "text": "I get 35 t/s with it."}), db)
    decide_all("accept")
    assert ingest(write_posts(top | {"text": top["text"].replace("3090", "4090")}), db).newly_stale_decisions == 1
    assert sql(ROWS) == [(35, None, "decode", "1 RTX 4090", "unreviewed")]


def test_a_decision_never_lands_on_another_persons_row(db, sql, write_posts, decide_all):
    ingest(write_posts({"id": 1, "author": "ann", "text": RUN}), db)
    decide_all("reject")
    ingest(write_posts({"id": 1, "author": "bob", "text": RUN}), db)
    statuses = "SELECT author, status FROM all_measurements JOIN posts ON posts.id = post_id ORDER BY author"
    assert sql(statuses) == [("ann", "rejected"), ("bob", "unreviewed")]


def test_undo_takes_back_an_import_and_not_the_decision_before_it(cli, sql, store, two_rows, post, tmp_path):
    first, second = (row.id for row in two_rows)
    other = store(two_rows, [post], db=tmp_path / "other.duckdb")
    cli("reject", second, "--db", other)
    cli("correct", first, "quant=Q8_0")
    cli("decisions", "import", "-", stdin=cli("decisions", "--db", other, "export").stdout)
    cli("undo")
    assert sql("SELECT status FROM all_measurements ORDER BY id") == [("corrected",), ("unreviewed",)]
