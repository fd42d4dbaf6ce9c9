"""Which rows are trusted, and the reasons that are given for the others."""

import pytest

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.finish.confidence.chances import confidence_of
from benchsift.extract.finish.confidence.signs import RowSigns
from benchsift.extract.row import Doubt
from benchsift.gazetteers.calibration import Calibration

PLAIN = RowSigns({}, [], [], [])


@pytest.mark.parametrize(
    "text",
    [
        "I get 35 t/s with Qwen3-32B Q4_K_M on my RTX 3090",
        "Qwen3-32B on my RTX 3090: 35 t/s",
        "Gemma 3 27B 4-bit runs at 24 tok/s on my M4 Max in LM Studio.",
        "RTX 4090, Qwen3-30B-A3B Q4_K_M: 3100 t/s prompt processing, 190 t/s generation.",
        "| Model | GPU | Quant | Generation tok/s |\n|---|---|---|---|\n| Qwen3-32B | RTX 3090 | Q4_K_M | 33 |",
    ],
)
def test_a_plain_report_is_trusted(rows, text):
    assert {(row.confidence >= TRUSTED_CONFIDENCE, *row.doubts) for row in rows(text)} == {(True,)}


@pytest.mark.parametrize(
    ("text", "field"), [("I get 35 t/s with Qwen3-32B.", "hardware"), ("I get 35 t/s on my RTX 3090.", "model")]
)
def test_a_row_that_lacks_its_model_or_card_is_less_sure_and_says_so(rows, text, field):
    (row,), (whole,) = rows(text), rows("I get 35 t/s with Qwen3-32B on my RTX 3090.")
    assert row.confidence < whole.confidence
    assert row.confidence >= TRUSTED_CONFIDENCE or row.doubts == [f"{field}: none is named"]


def test_a_vague_name_is_less_sure_than_an_exact_one(rows):
    vague, exact = (rows(f"I get 35 t/s with {model} on my RTX 3090.")[0] for model in ("a 32B", "Qwen3-32B"))
    assert vague.confidence < exact.confidence


def test_chances_under_the_bar_keep_their_order_and_are_not_trusted():
    chances = [0.5, 0.78, 0.85, 0.89, 0.91]
    confidences = [confidence_of(PLAIN, {"value": each}, Calibration(least_trusted_chance=0.9)) for each in chances]
    assert confidences == sorted(set(confidences))
    assert [each for each in confidences if each >= TRUSTED_CONFIDENCE] == [0.91]


def test_no_weights_make_a_forbidden_row_trusted():
    forbidden = PLAIN._replace(forbidden=[Doubt("value", "too fast")])
    assert confidence_of(forbidden, {"value": 0.999}, Calibration(offset=9)) < TRUSTED_CONFIDENCE


def test_a_word_for_decode_is_no_rival_of_the_default(rows):
    text = "Generation is what I care about.\n\nQwen3-32B Q4_K_M on my RTX 3090 does 35 t/s, for output of any length."
    assert [doubt for row in rows(text) for doubt in row.doubts if doubt.startswith("metric")] == []
