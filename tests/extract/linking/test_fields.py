"""What each field knows of its own values."""

import pytest


@pytest.mark.parametrize(
    ("text", "placement"),
    [
        ("I get 130 t/s with Llama 3.1 8B Q4_K_M on my RTX 4090.", "gpu"),
        ("I get 21 t/s with gpt-oss-120b MXFP4 on my RTX 3060.", "hybrid"),
        ("I get 48 t/s with Llama 3.1 8B on an M2 Max.", "gpu"),
        ("I get 17 t/s with Llama 3.1 8B on the M2 Max CPU.", "cpu"),
        ("I get 30 t/s with Qwen3-32B on my RTX 3090.", None),
        ("I get 11 t/s with Qwen3-4B on a Snapdragon 8 Gen 3.", None),
    ],
    ids=["fits", "outgrows", "unified memory", "a chip's CPU", "the quant decides", "a phone"],
)
def test_placement_is_inferred_only_where_sizes_settle_it(results, text, placement):
    assert results(text, "placement") == [placement]


def test_an_inferred_placement_says_so(rows):
    (row,) = rows("I get 21 t/s with gpt-oss-120b MXFP4 on my RTX 3060.")
    assert {(item.text, item.rule) for item in row.evidence if item.field == "placement"} == {
        ("RTX 3060", "implied by weights that outgrow the memory"),
        ("gpt-oss-120b", "implied by weights that outgrow the memory"),
    }


@pytest.mark.parametrize(
    "lines",
    [
        "| Run | t/s |\n|---|---|\n| Baseline | 41.0 |\n| MTP | 77.0 |",
        "| Model | Plain t/s | MTP t/s |\n|---|---|---|\n| Qwen3-32B | 41.0 | 77.0 |",
        "Baseline: 41 t/s\nMTP: 77 t/s",
        pytest.param("With MTP it went from 41 to 77 t/s.", marks=pytest.mark.xfail(reason="both are speculative")),
    ],
    ids=["rows", "columns", "lines", "a rise"],
)
def test_a_plain_run_beside_a_speculative_one_is_not_speculative(results, lines):
    found = results(f"Speculative decoding on my RTX 4090\n\n{lines}", "flags.speculative")
    assert [bool(each) for each in found] == [False, True]


@pytest.mark.parametrize(
    ("text", "column", "found"),
    [
        ("Phi-4 on the P100 (18 t/s) and the 4070 (44 t/s).", "hardware", ["Tesla P100", "RTX 4070"]),
        ("New box\n\nI sold my RTX 3090. On the M4 Max, Phi-4 gives 40 t/s.", "hardware", ["M4 Max"]),
        ("Phi-4 gives 60 t/s on Strix Halo + RX 7900 XTX.", "hardware", ["Ryzen AI Max+ 395 + RX 7900 XTX"]),
        ("My 4x RTX 3090 rig\n\nPhi-4 gives 70 t/s on a single 3090.", "hardware", ["RTX 3090"]),
        ("My Mac Studio\n\nIt is an M3 Ultra.\n\nOn the Mac Studio, Phi-4 gives 55 t/s.", "hardware", ["M3 Ultra"]),
        (
            "Phi-4\n\nI tried an RTX 4080 and M2 Max.\n\n| Backend | t/s |\n|---|---|\n| CUDA | 70 |\n| Metal | 30 |",
            "hardware",
            ["RTX 4080", "M2 Max"],
        ),
        (
            "Sizes\n\n## Gemma 2\n\nNo numbers.\n\n## Gemma 3\n\n| Size | t/s |\n|---|---|\n| 12B | 61 |\n| 27B | 30 |",
            "model",
            ["Gemma-3-12B", "Gemma-3-27B"],
        ),
        ("Speeds\n\nPrompt processing is 910 t/s on ROCm. Vulkan has 840 t/s.", "metric", ["prefill", "prefill"]),
    ],
    ids=[
        "cards with a speed each",
        "a card that was sold",
        "a chip with a card",
        "one card of a rig",
        "a Mac and its chip",
        "the backend's maker",
        "sizes under a heading",
        "like the speed before",
    ],
)
def test_the_post_settles_what_the_number_leaves_open(results, text, column, found):
    assert results(text, column) == found


@pytest.mark.parametrize(("reply", "rig"), [("I get 75 t/s.", None), ("Same card here, and I get 75 t/s.", "RTX 4090")])
def test_anothers_rig_is_taken_only_by_a_reply_that_has_the_same(results, reply, rig):
    assert results([("ann", "Phi-4 on my RTX 4090\n\nI get 80 t/s."), ("bob", reply)], "hardware") == [rig]
