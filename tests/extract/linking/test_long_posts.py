"""What long reports bring: stamped logs, tables of settings, and shorthand. All posts are made up."""

import pytest

STAMPED = (
    "`3.10.200.100 I slot print_timing: id 0 | task 4 | eval time = 4000.00 ms / 200 tokens "
    "( 20.00 ms per token, 50.00 tokens per second)`"
)
DEVICES = "\n".join(f"0.00.10{n}.000 I - CUDA{n} : NVIDIA GeForce RTX 3060 (12000 MiB, 11000 MiB free)" for n in (0, 1))
LOAD_TEST = """Maximum request concurrency: 4
============ Serving Benchmark Result ============
Successful requests: 20
Maximum request concurrency: 4
Total input tokens: 40000
Mean TTFT (ms): 950.00"""
SETUP = "| | |\n|---|---|\n| GPU | RTX 4090 |\n| Model | Qwen3-14B |\n| KV cache | q8_0 |"


@pytest.mark.parametrize(
    ("text", "columns", "found"),
    [
        (f"Qwen3-14B\n\n```\n{DEVICES}\n```\n\nIt gives 27 t/s.", "hardware", ["2x RTX 3060"]),
        (f"Qwen3-8B on a 4090\n\n```\n{LOAD_TEST}\n```", "depth concurrency", [(2000, 4)]),
        (
            f"A quick test\n\n{SETUP}\n\nThen the runs.\n\n| Test | t/s |\n|---|---|\n| Chat | 81.5 |",
            "model hardware kv_k",
            [("Qwen3-14B", "RTX 4090", "q8_0")],
        ),
        (
            "Qwen3.5-27B or Qwen3.6-27B on a 3090?\n\n3.5 gives me 30 t/s, and 3.6 gives 35 t/s in 3.5 GB less.",
            "model",
            ["Qwen3.5-27B", "Qwen3.6-27B"],
        ),
        ("Both DGX Spark and M3 Ultra are dear. On the DGX Spark, Qwen3-8B gives 40 t/s.", "hardware", ["DGX Spark"]),
        (
            "Qwen3-8B\n\n| Card | Linux (Prompt) | Linux (Gen) |\n|---|---|---|\n| 4090 | 9,100 t/s | 131 t/s |",
            "metric",
            ["prefill", "decode"],
        ),
        (
            "Phi-4\n\n| Drafts | Decode |\n|---|---|\n| $n = 1$ | 61.5 t/s |\n| $n = 2$ | 66.5 t/s |",
            "value",
            [61.5, 66.5],
        ),
        ("Phi-4\n\n| Workload | Decode t/s |\n|---|---|\n| 512/128 | 71.5 |\n| 8K/128 | 62.5 |", "depth", [512, 8000]),
        (
            "Phi-4\n\n| Card | TG t/s |\n|---|---|\n| 3090 | 71.5 |\n| 4090 | ~85 (est.) |",
            "value",
            [71.5],
        ),
        (
            "Phi-4\n\n| KV type | Decode t/s |\n|---|---|\n| f16 32k | 71.5 |\n| q8_0 64k | 68.5 |",
            "kv_k",
            ["f16", "q8_0"],
        ),
        (
            "Phi-4\n\n## Over 6 prompt types\n\n| Card | tok/s |\n|---|---|\n| 3090 | 71.5 |",
            "metric depth",
            [("decode", None)],
        ),
        (
            "Phi-4\n\n```\n12 solved - Prompt processing: - Mean: 2100.5 tok/s - Generation: - Mean: 70.5 tok/s\n```",
            "metric",
            ["prefill", "decode"],
        ),
        (
            "Phi-4 UD-Q4_K_XL\n\n| model | test | t/s |\n|---|---|---|\n| phi3 14B Q4_1 | tg128 | 70.2 |",
            "quant",
            ["Q4_1"],
        ),
        ("Phi-4\n\n| Type | BPW | t/s |\n|---|---|---|\n| Q2_K | 2.96 | 91.5 |", "quant", ["Q2_K"]),
        (
            "Phi-4, in tok/s\n\n| Card | ROCm PP | ROCm Gen |\n|---|---|---|\n| 7900 XTX | 1,537 | 61.5 |",
            "metric",
            ["prefill", "decode"],
        ),
        ("Phi-4\n\n| Card | Short | Medium |\n|---|---|---|\n| 3090 | 74.5 tok/s | 72.5 |", "value", [74.5, 72.5]),
        ("My dual GPU RTX 4070 + RTX 3060 box runs Qwen3-32B at 19 t/s.", "hardware", ["RTX 4070 + RTX 3060"]),
        (
            "Phi-4, also at 32k context:\n\n| Card | tg128 | tg128 @ d32768 |\n|---|---|---|\n| 3090 | 74.5 | 52.5 |",
            "depth",
            [None, 32768],
        ),
        (
            "Qwen3-8B on an RTX 4080\n\n```\nllama-cli -m q.gguf -dev none\n```\n\nThat gives 45 t/s.",
            "placement",
            ["cpu"],
        ),
        (
            "Phi-4 on a B580, before I try vLLM\n\n|model|size|params|test|t/s|\n|-|-|-|-|-|\n"
            "|phi3 14B Q4_K - Medium|8.43 GiB|14.66 B|tg128|31.52 ± 0.10|",
            "engine",
            ["llama.cpp"],
        ),
    ],
)
def test_the_right_reading(results, text, columns, found):
    assert results(text, columns) == found


def test_a_stamped_log_is_no_table_and_follows_its_label(results):
    text = f"Qwen3-14B on my RTX 4090\n\nIt gives 85 t/s.\n\nHere it is on my M2 Ultra:\n\n{STAMPED}\n\n{STAMPED}"
    assert results(text, "hardware")[:2] == ["RTX 4090", "M2 Ultra"]
