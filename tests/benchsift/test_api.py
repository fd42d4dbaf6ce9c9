import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import benchsift
import benchsift.spacy_pipe

SPEED = "I get 35 t/s with Qwen3-32B Q4_K_M on my RTX 3090"


def test_every_public_name_loads():
    assert all(getattr(benchsift, name).__name__ == name for name in benchsift.__all__)
    assert not hasattr(benchsift, "Pipeline")


def test_a_string_gives_rows():
    [row] = benchsift.extract_text(SPEED)
    assert (row.value, row.model, row.quant, row.hardware[0].name) == (35, "Qwen3-32B", "Q4_K_M", "RTX 3090")
    assert benchsift.extract_text("") == []


def test_a_string_past_the_limit_is_refused():
    with pytest.raises(benchsift.BenchsiftError, match="longer than the limit"):
        benchsift.extract_text("35 t/s " * 1_000_000)


def test_files_give_the_same_rows_as_a_string_and_name_what_was_refused(write_posts, tmp_path):
    rows, refusals = benchsift.extract_files([write_posts({"id": "text", "text": SPEED}), tmp_path / "absent.txt"])
    assert rows == benchsift.extract_text(SPEED)
    assert [refusal.source for refusal in refusals] == [str(tmp_path / "absent.txt")]


def test_ingest_and_query_share_the_default_warehouse(write_posts, tmp_path, monkeypatch):
    monkeypatch.delenv("BENCHSIFT_DB", raising=False)
    monkeypatch.chdir(tmp_path)
    summary = benchsift.ingest(write_posts({"id": 1, "text": SPEED}))
    assert (summary.files, summary.new_posts, summary.total_rows, summary.refusals) == (1, 1, 1, [])
    assert (tmp_path / "benchsift.duckdb").exists()
    assert benchsift.query("SELECT value FROM measurements WHERE model = ?", parameters=["Qwen3-32B"]) == [
        {"value": 35}
    ]


def test_threads_can_query_at_once(store, make_row):
    db = store([make_row()])
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda _: benchsift.query("SELECT value FROM measurements", db), range(12)))
    assert answers == [[{"value": 35}]] * 12


def test_faults_are_raised_as_one_kind_of_error(store, tmp_path):
    for db, sql in ((tmp_path / "absent.duckdb", "SELECT 1"), (store(), "SELECT nothing")):
        with pytest.raises(benchsift.BenchsiftError):
            benchsift.query(sql, db)


def test_results_turn_into_frames(store, make_row):
    db = store([make_row(35), make_row(33)])
    assert benchsift.query("SELECT value FROM measurements ORDER BY 1", db).to_pandas()["value"].tolist() == [33, 35]
    assert list(benchsift.query("SELECT value, model FROM measurements LIMIT 0", db).to_pandas()) == ["value", "model"]
    assert benchsift.speeds("qwen3 32b", "3090", db).to_pandas()["reports"].tolist() == [2]
    assert benchsift.estimate("qwen3 32b", "3090", db).to_pandas()["basis"].tolist() == ["estimated"]
    frame = benchsift.extract_text(SPEED).to_pandas()
    assert (frame["model"][0], frame["hardware"][0][0]["name"]) == ("Qwen3-32B", "RTX 3090")


def test_an_empty_answer_makes_a_frame_with_columns(store):
    db = store()
    assert "median" in benchsift.speeds(db=db).to_pandas()
    assert "ratio" in benchsift.compare("rocm", "vulkan", db=db).to_pandas()


def test_questions_take_values_as_people_give_them(store, make_row, tmp_path):
    db = store([make_row(35)])
    assert len(benchsift.speeds("qwen3 32b", 3090, db, memory="24 GB")) == 1
    assert benchsift.estimate("qwen3 8b", "16 GB", db).memory_gb == 16
    with pytest.raises(benchsift.BenchsiftError, match="since: "):
        benchsift.speeds(db=db, since="last year")
    with pytest.raises(benchsift.BenchsiftError, match="no warehouse"):
        benchsift.estimate("qwen3 8b", "3090", tmp_path / "mistyped.duckdb")


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    root = Path(__file__).parents[2]
    shutil.copytree(root / "corpus" / "samples", tmp_path / "corpus" / "samples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (root / "docs" / "python.md").read_text("utf-8"), re.DOTALL):
        exec(block, names)
    assert all(len(names[each]) for each in ("fast", "groups", "ratios", "medians"))
