"""`benchsift evaluate`."""

import json
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[3] / "corpus" / "samples"
TEXT = "I get 35 t/s with Qwen3-32B Q4_K_M on my RTX 3090 in llama.cpp."
RIGHT = {"value": 35, "model": "Qwen3-32B", "quant": "Q4_K_M", "hardware": ["1x RTX 3090"], "engine": "llama.cpp"}
MIXED = [
    (TEXT, [RIGHT]),
    (TEXT, [RIGHT | {"engine": "vLLM"}]),
    (TEXT, [RIGHT | {"model": "Qwen3-14B"}]),
    (TEXT, []),
    ("It made 12 of them in a second.", [{"value": 12}]),
    (TEXT, None),
]
# A little under what the shipped rules reach.
# No weight was fitted on the samples.
FLOORS = {"speed": 0.97, "core": 0.92, "full": 0.85, "trusted_precision": 0.96, "trusted_coverage": 0.58}


@pytest.fixture
def evaluate(cli):
    def run(*arguments):
        result = cli("evaluate", *arguments, "--format", "json")
        assert result.exit_code == 0
        return json.loads(result.stdout)

    return run


def column(figures, name="mine"):
    return {line["figure"]: line[name] for line in figures}


def test_the_samples_keep_their_figures(evaluate):
    figures = column(evaluate(SAMPLES), "samples")
    assert {name: figures[name] for name, floor in FLOORS.items() if figures[name] < floor} == {}


def test_figures(evaluate, labelled):
    wanted = {"labels": 4, "rows": 4, "speed": 0.75, "core": 0.5, "full": 0.25, "model": 0.667, "quant": 1, "kv": None}
    assert column(evaluate(labelled(*MIXED))).items() >= wanted.items()


def test_a_wrong_choice_is_told_from_a_value_that_was_not_on_offer(evaluate, labelled):
    folder = labelled((f"{TEXT} Phi-4 is next.", [RIGHT | {"model": "Phi-4"}]), (TEXT, [RIGHT | {"model": "Phi-4"}]))
    figures = column(evaluate(folder))
    assert (figures["model"], figures["model_on_offer"], figures["quant_on_offer"]) == (0, 0.5, 1)
    assert [(each["post_id"], each["kind"]) for each in evaluate(folder, "--errors", "not_on_offer")] == [
        ("1", "model")
    ]


def test_each_folder_has_a_column_and_no_warehouse_is_made(evaluate, labelled, db):
    figures = evaluate(labelled((TEXT, [RIGHT]), name="good"), labelled(("Hello.", []), name="empty"))
    assert (column(figures, "good")["full"], column(figures, "empty")["full"]) == (1, None)
    assert not db.exists()


def test_errors_are_listed_with_their_words(evaluate, labelled):
    errors = evaluate(labelled(*MIXED), "--errors", "all")
    assert [(each["post_id"], each["kind"], each["found"], each["wanted"]) for each in errors] == [
        ("1", "engine", "llama.cpp", "vLLM"),
        ("2", "model", "Qwen3-32B", "Qwen3-14B"),
        ("3", "false", "35", ""),
        ("4", "missed", "", "12"),
    ]
    assert errors[-1]["excerpt"] == "It made «12» of them in a second."


@pytest.mark.parametrize(("kind", "posts"), [("model", ["2"]), ("missed", ["4"]), ("quant", [])])
def test_errors_of_one_kind(evaluate, labelled, kind, posts):
    assert [each["post_id"] for each in evaluate(labelled(*MIXED), "--errors", kind)] == posts


@pytest.mark.parametrize(
    "posts",
    [
        [(TEXT, [RIGHT | {"optional": True, "model": "Qwen3-14B"}])],
        [("It made 12 of them in a second.", [{"value": 12, "optional": True}])],
        [("You should get maybe 12 t/s.", [])],
        [(f"{TEXT} It uses 21 GB of VRAM.", [RIGHT])],
    ],
    ids=["an optional row", "an optional miss", "a guess", "memory"],
)
def test_what_is_not_scored(evaluate, labelled, posts):
    assert evaluate(labelled(*posts), "--errors", "all") == []


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("labels.jsonl", None, "needs posts.jsonl and labels.jsonl"),
        ("posts.jsonl", None, "needs posts.jsonl and labels.jsonl"),
        ("posts.jsonl", '{"id": 0, "text": "a"}\n{"id": 1, "te\n', "posts.jsonl:2"),
        ("labels.jsonl", "\n{oops\n", "labels.jsonl:2: Invalid JSON"),
        ("labels.jsonl", '{"post_id": 0}', "labels.jsonl:1: rows: Field required"),
        ("labels.jsonl", '{"post_id": 0, "rows": [{"value": 35}]}', "labels.jsonl:1: rows.0.at"),
        ("labels.jsonl", '{"post_id": 7, "rows": []}', "posts.jsonl has no post 7"),
    ],
)
def test_a_bad_folder_is_named_with_its_fault(cli, labelled, file, content, message):
    folder = labelled((TEXT, [RIGHT]))
    (folder / file).unlink()
    if content:
        (folder / file).write_text(content, "utf-8")
    result = cli("evaluate", folder)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in " ".join(result.stderr.split())


def test_an_unknown_kind_of_error_is_wrong_usage(cli, labelled):
    assert cli("evaluate", labelled((TEXT, [RIGHT])), "--errors", "colour").exit_code == 2
