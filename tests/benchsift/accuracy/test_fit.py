"""The fitting script."""

import os
import subprocess
import sys
import tomllib

import pytest
import typer

from benchsift.accuracy.examples import Example
from benchsift.accuracy.fit import fit
from benchsift.accuracy.regression import A_RULE, LEAST_THREADS, Regression
from benchsift.extract.linking.weights import Weights, hand_set_weights, overlay, shipped_weights

# The labels deny the quant that each post plainly names, so that there is something to learn.
POSTS = [
    (
        f"I get {value} t/s with Qwen3-32B Q4_K_M on my RTX 3090.",
        [{"value": value, "model": "Qwen3-32B", "hardware": ["1x RTX 3090"]}],
    )
    for value in range(21, 29)
]


def flat(tables):
    return {(name, feature): weight for name, table in tables.items() for feature, weight in table.items()}


def pull(*_):
    return 5


def examples(threads):
    """In each, the alternative with the feature "near" is the right one."""
    return [Example(("model",), [{}, {"near": 1}], [False, True], 1, thread) for thread in threads]


def test_a_refit_on_few_labels_moves_towards_them_and_stays_near_the_shipped_weights(labelled, tmp_path, capsys):
    output = tmp_path / "weights.toml"
    fit([labelled(*POSTS)], output)
    assert "trusted_precision" in capsys.readouterr().out
    shipped = flat(shipped_weights().tables)
    refitted = flat(overlay(hand_set_weights().tables, tomllib.loads(output.read_text("utf-8"))))
    moves = {key: refitted.get(key, 0) - shipped.get(key, 0) for key in shipped | refitted}
    assert moves["name_chance", "any name"] < 0
    assert max(map(abs, moves.values())) < 2
    assert sum(map(bool, moves.values())) < len(moves) / 10


def test_the_same_labels_give_the_same_file_in_any_process(labelled, tmp_path):
    folder, here, there = labelled(*POSTS), tmp_path / "here.toml", tmp_path / "there.toml"
    fit([folder], here)
    script = [sys.executable, "-m", "benchsift.accuracy.fit", folder, "--output", there]
    subprocess.run(script, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert here.read_bytes() == there.read_bytes()


def test_a_bad_folder_writes_nothing(tmp_path, capsys):
    output = tmp_path / "weights.toml"
    with pytest.raises(typer.Exit) as stop:
        fit([tmp_path], output)
    assert stop.value.exit_code == 1
    assert "not a labelled folder" in " ".join(capsys.readouterr().err.split())
    assert not output.exists()


def test_more_examples_move_a_weight_further_from_its_start():
    start = Weights({"model": {"near": -1.0, "unseen": 2.0}})
    few, many = (Regression(examples(map(str, range(count))), start, pull).fit().tables["model"] for count in (8, 400))
    assert -1 < few["near"] < 0 < many["near"]
    assert few["unseen"] == many["unseen"] == 2


def test_no_labels_move_a_rule():
    start = Weights({"model": {"near": -A_RULE}})
    assert Regression(examples(map(str, range(400))), start, pull).fit().tables["model"]["near"] == -A_RULE


def test_no_weight_is_fitted_to_a_few_threads():
    threads = [str(n % (LEAST_THREADS - 1)) for n in range(100)]
    assert flat(Regression(examples(threads), Weights({}), pull).fit().tables) == {}


def test_only_the_weights_that_count_most_are_kept():
    weak = [Example(("model",), [[], ["faint"]], [n % 3 == 0, n % 3 > 0], 1, str(n)) for n in range(40)]
    regression = Regression([*examples(map(str, range(40))), *weak], Weights({}), pull)
    assert set(regression.fit().tables["model"]) == {"near", "faint"}
    assert set(regression.fit(most=1).tables["model"]) == {"near"}
