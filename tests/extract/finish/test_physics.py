"""Doubts from a card's bandwidth and memory."""

import pytest

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.physics import TOO_FAST, TOO_MUCH_WORK, TOO_SMALL
from benchsift.extract.row import Doubt


@pytest.mark.parametrize(
    ("value", "words", "reason"),
    [
        (35, "with Qwen3-32B Q4_K_M on my RTX 3090", None),
        (150, "with Qwen3-32B Q4_K_M on my RTX 3090", TOO_FAST),
        (150, "with Qwen3-30B-A3B Q4_K_M on my RTX 3090", None),
        (150, "with Qwen3-32B Q4_K_M on 4x RTX 3090", None),
        (150, "with Qwen3-32B Q4_K_M on my RTX 3090 with speculative decoding", None),
        (900, "with Qwen3-32B Q4_K_M on my RTX 3090 with speculative decoding", TOO_FAST),
        (900, "prefill with Qwen3-32B Q4_K_M on my RTX 3090", None),
        (400, "in total over 16 concurrent requests with Qwen3-32B Q4_K_M on my RTX 3090", None),
        (900, "with Qwen3-32B Q4_K_M on my RTX 6070 Ti", None),
        (9000, "in total over 16 concurrent requests with Qwen3-32B Q4_K_M on my RTX 3090", TOO_FAST),
        (90000, "prefill with Qwen3-32B Q4_K_M on my Tesla P40", TOO_MUCH_WORK),
        (900, "with Llama 3.3 70B Q4_K_M on my 3090s", TOO_FAST),
        (12, "with Llama 3.3 70B Q8_0 on my RTX 3090", TOO_SMALL),
        (1, "with Llama 3.3 70B Q8_0 on my RTX 3090", None),
        (1, "with Llama 3.3 70B Q8_0 on my RTX 3090 with 16GB of RAM", TOO_SMALL),
        (2, "with Llama 3.3 70B Q8_0 on my RTX 3090 with 128GB of RAM", None),
        (1, "with Llama 3.3 70B Q8_0 on my M2 with 16GB", TOO_SMALL),
        (18, "with gpt-oss-120b MXFP4 on my RTX 3060 12GB", None),
        (2, "with Llama 3.3 70B Q8_0 on my RTX 3090 with partial offload", None),
        (9, "with Llama 3.3 70B Q8_0 on 4x RTX 3090", None),
        (9, "with Llama 3.3 70B Q8_0 on my 3090s", None),
    ],
)
def test_physics_doubts_a_value_and_never_alters_it(rows, value, words, reason):
    (row,) = rows(f"I get {value} t/s {words}.")
    assert row.value == value
    assert {Doubt.parse(doubt).reason for doubt in row.doubts} & {TOO_FAST, TOO_MUCH_WORK, TOO_SMALL} == {reason} - {
        None
    }
    assert reason is None or row.confidence < TRUSTED_CONFIDENCE


def test_a_decode_speed_that_shows_offloading_clears_the_prefill_beside_it(rows):
    setup = "gpt-oss-120b MXFP4 on my RTX 3060 12GB: 210 t/s prefill"
    assert TOO_SMALL in rows(f"{setup}.")[0].doubts[0]
    assert [row.doubts for row in rows(f"{setup}, 18 t/s decode.")] == [[], []]


def test_an_impossible_speed_is_less_sure_and_says_why(rows):
    likely, impossible = (rows(f"I get {value} t/s with Qwen3-32B Q4_K_M on my RTX 3090.")[0] for value in (35, 185))
    assert impossible.confidence < likely.confidence
    assert "936 GB/s" in Doubt.parse(impossible.doubts[0]).details
