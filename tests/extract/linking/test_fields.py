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


@pytest.mark.parametrize(
    ("text", "column", "found"),
    [
        (
            "Phi-4\n\nI have a Ryzen 7 7700 (Zen4) and a Ryzen 5 3600 (Zen2).\n\n"
            "| CPU | t/s |\n|---|---|\n| Zen4 | 7.5 |\n| Zen2 | 4.5 |",
            "hardware",
            ["Ryzen 7 7700", "Ryzen 5 3600"],
        ),
        ("Phi-4\n\nIt went from 45 t/s on Ollama to 70 t/s on vLLM.", "engine", ["Ollama", "vLLM"]),
        ("Phi-4 IQ4_XS (4.25 bpw) gives me 60 t/s.", "quant", ["IQ4_XS"]),
        ("Phi-4 AWQ 8bit gives me 60 t/s. That is Q8 to you.", "quant", ["8-bit"]),
        ("Caches\n\nPhi-4 Q4_K_M, with another KV type:\n\n- q8_0 baseline: 50 t/s", "quant", ["Q4_K_M"]),
        ("My RTX 3090\n\nPhi-4 gives me 70 t/s.\n\nOn Groq it gives 400 t/s.", "hardware", ["RTX 3090", None]),
        ("Phi-4\n\n| Backend | t/s |\n|---|---|\n| MLX, M2 Max | 30 |\n| RX 7900 XTX | 60 |", "engine", ["MLX", None]),
        ("Phi-4 Q8_0 on an RTX 4090\n\nI send 32 requests at once.\n\nIt makes 900 t/s.", "scope", ["aggregate"]),
        ("Qwen3-30B-A3B Q4_K_M on an RTX 4090\n\n-ngl 99\n\n--n-cpu-moe 20\n\nI get 50 t/s.", "placement", ["hybrid"]),
        ("Llama 3.3 70B Q8_0 on my RTX 3090 gives 20 t/s.", "placement", [None]),
    ],
    ids=[
        "a tag for each CPU",
        "from one to another",
        "a type and its bits",
        "bits, and a gloss on them",
        "a cache's type",
        "a provider",
        "MLX and another maker",
        "beyond one stream",
        "experts on the CPU",
        "too fast for offloading",
    ],
)
def test_a_name_nearby_is_not_always_the_runs(results, text, column, found):
    assert results(text, column) == found


def test_this_model_is_the_threads(results):
    thread = [("ann", "Phi-4 is out"), ("bob", "Gemma 3 27B gives me 15 t/s, but I get 40 t/s with this model.")]
    assert results(thread, "model") == ["Gemma-3-27B", "Phi-4"]


@pytest.mark.parametrize(
    "reply", ["I envy your 5090. I get 5 t/s with Phi-4.", "Is that a 5090? I get 7 t/s with Phi-4."]
)
def test_a_reply_that_speaks_of_anothers_card_does_not_have_it(results, reply):
    assert results([("ann", "Phi-4 on my RTX 5090: 120 t/s"), ("bob", reply)], "hardware") == [None]


def test_a_reply_to_a_question_for_owners_has_their_machine(results):
    thread = [("ann", "People with an M3 Ultra, what do you run?"), ("bob", "I get 50 t/s with Phi-4.")]
    assert results(thread, "hardware") == ["M3 Ultra"]


@pytest.mark.parametrize(("reply", "rig"), [("I get 75 t/s.", None), ("Same card here, and I get 75 t/s.", "RTX 4090")])
def test_anothers_rig_is_taken_only_by_a_reply_that_has_the_same(results, reply, rig):
    assert results([("ann", "Phi-4 on my RTX 4090\n\nI get 80 t/s."), ("bob", reply)], "hardware") == [rig]
