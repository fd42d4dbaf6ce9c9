"""The one mechanism, with weights of the test's own."""

import math

import pytest
from pydantic import ValidationError

from benchsift.corpus.post import Post
from benchsift.extract.linking.ranking import Alternative, choose
from benchsift.extract.linking.weights import Weights, overlay, shipped_weights
from benchsift.extract.pipeline import Pipeline
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.gazetteers.weights import WEIGHT_FILE

POST = Post("1", "I get 35 t/s with Qwen3-32B. Gemma 3 27B is next.")


def test_a_fields_weight_is_the_sum_over_its_tables():
    weights = Weights({"setup": {"near": 1.0}, "model": {"near": 0.5}, "quant": {"near": 9.0}}).of(("setup", "model"))
    assert (weights["near"], weights["never seen"]) == (1.5, 0)


def test_a_later_layer_replaces_a_weight_and_keeps_the_rest():
    assert overlay({"model": {"a": 1, "b": 2}}, {"model": {"b": 3}}) == {"model": {"a": 1, "b": 3}}


def test_alternatives_with_one_value_pool_their_probability():
    weights = Weights({"model": {"good": math.log(2), "best": math.log(3)}}).of(("model",))
    alternatives = [Alternative(None, []), Alternative("a", ["best"]), *(Alternative("b", ["good"]) for _ in range(2))]
    choice = choose(alternatives, weights)
    assert (choice.value, choice.probability) == ("b", pytest.approx(4 / 8))
    assert (choice.runner_up.value, choice.runner_up_probability, choice.rivals) == ("a", pytest.approx(3 / 8), 1)


def test_a_weight_decides_and_is_shown_with_the_options():
    changed = Weights(overlay(shipped_weights().tables, {"model": {"same clause": -100.0}}))
    extraction = Pipeline(shipped_gazetteers(), changed).extract([POST], with_options=True)
    (row,) = extraction.rows
    options = extraction.options[row.id]["model"]
    assert row.model != "Qwen3-32B"
    assert sum(option.probability for option in options) == pytest.approx(1)
    assert {option.label for option in options} == {"none", "Qwen3-32B", "Gemma-3-27B"}
    assert (options[-1].label, options[-1].features[0][0]) == ("Qwen3-32B", "same clause")


def test_no_name_is_given_where_the_best_is_a_guess():
    post = Post("1", "Phi-4, Qwen3-8B, Gemma 3 27B and gpt-oss-20b are out. I get 35 t/s.")
    flat = Weights(overlay({"basis": {"any number": 5}, "model": {"none": -5}}))
    (row,) = Pipeline(shipped_gazetteers(), flat).extract([post]).rows
    assert row.model is None
    assert any(doubt.startswith("model: left empty") for doubt in row.doubts)


def test_the_weights_are_few():
    assert len(shipped_weights()) <= 1000


@pytest.mark.parametrize("tables", [{"modle": {"none": 1.0}}, {"model": {"none": "high"}}])
def test_a_slip_in_a_file_of_weights_is_an_error(tables):
    with pytest.raises(ValidationError):
        WEIGHT_FILE.validate_python(tables)
