"""Ways in which people say what ran and what did not. All posts are made up."""

import pytest


def missed(*case):
    return pytest.param(*case, marks=pytest.mark.xfail(reason="the linker gets it wrong"))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Box: RTX 4090 + RTX 3050 (display only)\n\nQwen3-32B gives 39 t/s.", ["RTX 4090"]),
        ("Specs\n\nGPU: RTX 5070 Ti\nOld GPU: RTX 3070\n\nQwen3-14B gives 71 t/s.", ["RTX 5070 Ti"]),
        ("My tower has an RTX 3060. Running on the Ryzen 9 7950X alone, Qwen3-8B gives 11 t/s.", ["Ryzen 9 7950X"]),
        ("I have a few boxes, two machines really. The CPU is an i5-12400. Qwen3-4B gives 14 t/s.", ["Core i5-12400"]),
        ("The kernel keeps just 30 of the 4090's 128 SMs busy, yet Qwen3-8B does 131 t/s.", ["RTX 4090"]),
        ("A pair of DGX Sparks arrived. gpt-oss-120b runs at 54 t/s on one node.", ["DGX Spark"]),
        (
            "I own 4x MI50. One card runs Gemma-3-27B at 21 t/s. Qwen3-235B gives 17 t/s across all four.",
            ["MI50", "4x MI50"],
        ),
        ("I have an RTX 3090 and an RX 7900 XTX. Qwen3-32B gives 29 t/s on the Radeon.", ["RX 7900 XTX"]),
        missed("My RTX 3060 is too small for it.\n\nI use GLM-4.6 through Groq, where I measure 210 t/s.", [None]),
        (
            "RTX 5060 Ti vs Arc B580\n\nLlama-3.1-8B Q4_K_M on each.\n\nGeneration: 78 vs 62 t/s",
            ["RTX 5060 Ti", "Arc B580"],
        ),
        (
            "Qwen3-14B\n\nI ran it on my RX 7900 XT and RTX 4060 Ti, one after the other:\n\n"
            "RX 7900 XT: pp 1100 t/s, tg 52 t/s\nRTX 4060 Ti: pp 1400 t/s, tg 27 t/s",
            ["RX 7900 XT", "RX 7900 XT", "RTX 4060 Ti", "RTX 4060 Ti"],
        ),
        (
            "My M4 Pro is a letdown\n\n## M4 Pro\n\n- Qwen3-8B: 44 t/s\n\n## M1 Max\n\n- Qwen3-8B: 47 t/s",
            ["M4 Pro", "M1 Max"],
        ),
        ("A 5090 and a 3090 share my case. Qwen3-32B does 65 t/s on the former.", ["RTX 5090"]),
    ],
)
def test_the_hardware_that_ran(results, text, found):
    assert results(text, "hardware") == found


@pytest.mark.parametrize(
    ("text", "columns", "found"),
    [
        ("Qwen3-8B gives 95 t/s on my RTX 3090. I also fetched the NVFP4 but didn't try it.", "quant", [None]),
        ("Qwen3-8B on an RTX 3090\n\nKV-q8_0-q4_0: 88 t/s", "quant kv_k kv_v", [(None, "q8_0", "q4_0")]),
        (
            "What the KV cache's type costs\n\nQwen3-32B IQ4_XS on an RTX 4090.\n\n"
            "| | q8_0 | q4_0 |\n|---|---|---|\n| generation (t/s) | 38.5 | 37.1 |",
            "quant kv_k",
            [("IQ4_XS", "q8_0"), ("IQ4_XS", "q4_0")],
        ),
        (
            "I gave Llama-3.3-70B a Llama-3.2-1B at Q8_0 as its draft, and get 27 t/s on 2x RTX 3090.",
            "model",
            ["Llama-3.3-70B"],
        ),
        ("Nemotron-3-Nano, trained for 1M context, gives 150 t/s on my RTX 3090.", "context", [None]),
        ("Qwen3-8B gives 71 t/s with a prefilled context (12000 tokens).", "depth context", [(12000, None)]),
        ("Qwen3-8B\n\n- Prompt eval: 410 tok/s (96 tok)", "metric depth", [("prefill", 96)]),
        (
            "Qwen3-8B on an RTX 3090\n\n| Cache | Wait |\n|---|---|\n| cold | TTFT 9.1 s |\n| warm | TTFT 0.4 s |",
            "prompt_cache",
            ["cold", "warm"],
        ),
        (
            "Qwen3-Coder-30B-A3B\n\n## Qwen3-Coder-30B-A3B-Q5_K_M.gguf\n\n| model | params | test | t/s |\n"
            "|---|---|---|---|\n| Qwen3Moe 30B.A3B Q5_K - Medium | 30.53 B | tg128 | 51.25 ± 0.41 |",
            "model",
            ["Qwen3-Coder-30B-A3B"],
        ),
    ],
)
def test_the_setup_that_ran(results, text, columns, found):
    assert results(text, columns) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("A larger ubatch took me from 60 t/s to 140 t/s in prompt processing.", [("prefill", 60), ("prefill", 140)]),
        ("After the update my prompt eval rate went from 1900 t/s to 12 t/s.", [("prefill", 1900), ("prefill", 12)]),
        ("Qwen3-8B\n\n* Prompt processing (tok/s, n=2048): 612.4", [("prefill", 612.4)]),
        ("It sits at 52 t/s and prompt processing is around 800 t/s.", [("decode", 52), ("prefill", 800)]),
        ("Qwen3-8B gives 61 t/s.\n\n- Next, ROCm. Goal: 90 t/s.", [("decode", 61)]),
        ("I get 3 t/s on Qwen3-32B, well under what I had hoped for (~10 t/s).", [("decode", 3)]),
        (
            "Batches on an RTX 3090\n\n| Model | input | t/s |\n|---|---|---|\n"
            "| Qwen3-4B | 90 | 41.5 |\n| Qwen3-4B | 90 | 62.5 |\n| Qwen3-4B | 99 | 88.5 |",
            [("decode", 41.5), ("decode", 62.5), ("decode", 88.5)],
        ),
        (
            "Qwen3-8B\n\n| Prompt size | Prefill | tokens ÷ TTFT |\n|---|---|---|\n"
            "| 8k | 4,000 tok/s | 8,012 ÷ 2.0s |\n| 32k | 3,200 tok/s | 32,004 ÷ 10.0s |",
            [("prefill", 4000), ("prefill", 3200)],
        ),
    ],
)
def test_what_a_number_measures(results, text, found):
    assert results(text, "metric value") == found


def test_a_reply_may_count_the_cards_above(results):
    thread = [("ann", "My 4x MI50 build is done"), ("bob", "With two of these I get 17 t/s on Qwen2.5-72B.")]
    assert results(thread, "hardware") == ["2x MI50"]


def test_a_line_that_leads_to_a_command_has_its_flags(results):
    text = (
        "About 31 t/s on my RTX 4090 with this:\n\n    docker run -d --gpus all \\\n      --name served \\\n"
        "      llama-server -m gpt-oss-120b-mxfp4.gguf \\\n      --ctx-size 16384 \\\n      --n-cpu-moe 25"
    )
    assert results([("ann", "What do you get?"), ("bob", text)], "context flags.cpu_moe_layers") == [(16384, 25)]


def test_a_log_without_the_acceptance_of_the_other_is_the_plain_run(results):
    timing = "       eval time = {} ms / 600 tokens ( {} ms per token, {} tokens per second)\n"
    text = (
        "Qwen3-32B\n\nI tried to use a draft model, and it was no quicker.\n\n```\n"
        + timing.format("20000.00", "33.33", "30.00")
        + "draft acceptance rate = 0.61000 ( 305 accepted / 500 generated)\n```\n\nand\n\n```\n"
        + timing.format("18750.00", "31.25", "32.00")
        + "```"
    )
    assert [bool(each) for each in results(text, "flags.speculative")] == [True, False]
