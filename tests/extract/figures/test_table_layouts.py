"""Made-up tables as people lay them out, each with the speeds that a reader takes from it.

A speed is its value and the first letter of its metric, then "@depth", "xrequests", and "+" if it is their sum.
"""

import pytest


def md(*lines):
    header, *body = (f"| {line} |" for line in lines)
    return "\n".join([header, "|" + "---|" * (lines[0].count("|") + 1), *body])


def block(*lines):
    return "```\n" + "\n".join(lines) + "\n```"


def joined(*lines):
    """A code block as a feed delivers it."""
    return block(" ".join(" ".join(lines).split()))


LAYOUTS = {
    # What a column holds
    "no unit": (md("Card | Prefill | Decode", "A2 | 410 | 17.5", "L4 | 905 | 31.2"), "410p 17.5d 905p 31.2d"),
    "prompt and generation": (md("Card | Prompt | Generation", "A2 | 410.2 | 17.5"), "410.2p 17.5d"),
    "lengths beside a unit": (md("Prompt | Output | tok/s", "1873 | 411 | 17.5"), "17.5d@1873"),
    "words run together": (md("Card | PromptSpeed | GenSpeed", "A2 | 410.2 | 17.5"), "410.2p 17.5d"),
    "keys of a script": (md("card | prompt_tps | gen_tps | peak_mem_gb", "A2 | 410.2 | 17.5 | 9"), "410.2p 17.5d"),
    "in and out over units": (md("Card | In | Out", "A2 | 410 t/s | 17.5 t/s"), "410p 17.5d"),
    "a total beside the output": (md("Card | Out tok/s | Tot tok/s", "L4 | 283.1 | 965.8"), "283.1d 965.8e"),
    "a part of a token's time": (md("Split | tok/s | Disk I/O ms/tok", "none | 12.5 | 28.4ms"), "12.5d"),
    "a time for a token in the same cell": (md("Metric | Value", "Decode | 41.76 t/s (23.95 ms/token)"), "41.76d"),
    "a way of training in each row": (md("Card | tok/s | Method", "L4 | 8100.5 | LoRA", "A2 | 2400.2 | QLoRA"), ""),
    "beside a perplexity": (md("Cache | Mean KLD | tok/s", "a | 0.003 | 850.8", "b | 0.02 | 634.1"), "850.8p 634.1p"),
    "rising with the prompt": (md("Prompt size | Speed", "500 | 291 t/s", "4000 | 702 t/s"), "291p@500 702p@4000"),
    "the unit in one run's cells": (
        md("Task | Otter | Heron", "code | 41.2 tok/s | 35.5", "prose | 30.1 tok/s | 28.4"),
        "41.2d 35.5d 30.1d 28.4d",
    ),
    "scores under a unit": (
        "Speeds in t/s come later:\n\n"
        + md("Quant | MMLU | GPQA | Foo", "a | 85.6 | 74.9 | 62.3", "b | 85.1 | 73.2 | 61.5"),
        "",
    ),
    "runs in milliseconds": (
        "# TTFT\n\n" + md("Card | BF16 (ms) | FP8 (ms)", "L4 | 1020.5 | 830.5"),
        "1.0205t 0.8305t",
    ),
    "thresholds": (md("Use | TTFT threshold | Speed threshold", "chat | 10 s | 10 tok/s"), ""),
    "a line of specs": ("My t/s are low.\n\n32 GB RAM | 64-bit OS | RTX 4060 | 20 cores | 1 TB", ""),
    "a deviation with a unit": (md("Card | Decode | Standard deviation", "L4 | 38.4 t/s | 0.4 t/s"), "38.4d"),
    "overall, below the decode": (md("Card | Decode tok/s | Overall tok/s", "L4 | 86.8 | 84.1"), "86.8d 84.1e"),
    "a run named for its cache": (
        "Prefill in t/s:\n\n" + md("Card | stock | patched + q8 KV", "L4 | 1163 | 1218", "A2 | 377 | 505"),
        "1163p 1218p 377p 505p",
    ),
    "a wait and its baseline": (md("Card | Cached TTFT | Baseline", "L4 | 1.5 s | 13.5 s"), "1.5t 13.5t"),
    "a rate of requests": (md("rate | output tok/s", "0.1 | 42.5", "0.2 | 81.5"), "42.5d 81.5d"),
    "frames for a model that sees": (md("Frames | FPS | Speed", "4 | 1.0 | 29.5 tok/s"), "29.5d"),
    "a pattern with pipes": (md("ot | test | t/s", r"ffn_(up|down)_exps=CPU | tg128 | 44.6 ± 0.1"), "44.6d"),
    "pairs in a list": ("Results (tg / pp, t/s)\n\nA2: 17.5 / 410\n\nL4: 31.2 / 905", "17.5d 410p 31.2d 905p"),
    "a list under a sentence": ("These are my speeds in tokens per second.\n\nA2 - 17.5\n\nL4 - 31.2", "17.5d 31.2d"),
    "rows that end in a commit": (
        "Chip pp t/s tg t/s Commit\n\nRX 580 258.03 ± 0.7 39.32 ± 0.1 ab12c3d\n\n"
        "RX 470 218.07 ± 0.5 38.63 ± 0.2 e4f5a67",
        "258.03p 39.32d 218.07p 38.63d",
    ),
    "a rating": (md("Model | Speed | Quality", "Phi-4 | 9 | 6", "Gemma 3 27B | 4 | 8"), ""),
    "a clock": (md("RAM speed | t/s", "4800 | 7.1", "6000 | 8.6"), "7.1d 8.6d"),
    "a difference with its unit": (md("Card | Old | New | Delta", "L4 | 31 t/s | 38 t/s | 7 t/s"), "31d 38d"),
    "a gain in a remark": (md("Card | tok/s (gain)", "L4 | 38.2 (+12%)"), "38.2d"),
    "a row of gains": (md("Build | pp512 | tg128", "old | 410 | 17.5", "Speedup | 1.2 | 1.1"), "410p@512 17.5d"),
    "estimates": (md("Card | Expected t/s | Measured t/s", "L4 | 44 | 31.5"), "31.5d"),
    "a row of estimates": (md("Source | t/s", "Theoretical | 44", "My run | 31.5"), "31.5d"),
    "a neighbour": (md("Card | Decode t/s | With MTP | Price", "L4 | 31.5 | 52.1 | 40"), "31.5d 52.1d"),
    "a unit in one cell": (md("Card | Result", "A2 | 17.5 t/s", "L4 | 31.2"), "17.5d 31.2d"),
    "a card as a heading": (md("Model | 3090 t/s | 4090 t/s", "Phi-4 | 61.5 | 72.5"), "61.5d 72.5d"),
    "a speed like a card": (md("Model | pp t/s", "Phi-4 | 3090"), "3090p"),
    "a pipeline's stages": (md("Split | tok/s", "TP=4 PP=2 | 13.5", "TP2/PP4 | 11.5"), "13.5d 11.5d"),
    "least and most": (md("Card | Min t/s | Max t/s", "L4 | 28.5 | 33.5"), "28.5d 33.5d"),
    "decimal commas": (md("threads | tok/s", "6 | 41,938", "12 | 63,329"), "41.938d 63.329d"),
    "thousands": (md("Card | Prefill t/s", "H100 | 41,938", "B200 | 63,329"), "41938p 63329p"),
    "speech": (md("Model | TTFT | RTF", "Kokoro | 120 ms | 0.03"), ""),
    "a change in a cell": (md("Card | tg128", "L4 | 31.5 → 38.5"), "31.5d 38.5d"),
    "times under a metric": (md("Card | Prefill | Decode t/s", "L4 | 12.5 s | 31.5"), "31.5d"),
    "Chinese": (md("模型 | 预填充速度 | 生成速度", "Phi-4 | 410.2 | 17.5"), "410.2p 17.5d"),
    "a length in a remark": (
        md("Prompt (tokens) | Response (tokens) | Response (t/s)", "1893 | 455 | 61.2"),
        "61.2d@1893",
    ),
    "a pair in a remark": (md("Card | Gen t/s (prompt t/s)", "L4 | 41.2 (810)"), "41.2d 810p"),
    "in and out": (md("Card | tk/s in | tk/s out", "L4 | 120 | 44"), "120p 44d"),
    "round speeds": (md("Card | PP | TG", "L4 | ~1000 | 64", "A2 | 500 | 32"), "1000p 64d 500p 32d"),
    "waits with no unit": (md("Card | TTFT | Decode", "L4 | 0.8 | 41.5"), "0.8t 41.5d"),
    "a speed for the money": (md("Card | t/s per $1k", "L4 | 158"), ""),
    "a time a token, and both phases": (
        md("Card | TPOT (ms) | pp TPS | tg TPS | Throughput", "L4 | 20.0 | 853.5 | 50.4 | 307.9"),
        "853.5p 50.4d 307.9e",
    ),
    "the sum of one stream": (md("Users | Aggregate t/s | t/s per user", "1 | 41.5 | 41.5"), "41.5d"),
    "a flag's name over results": (
        "In tok/s:\n\n" + md("Task | Baseline | DFlash", "Code | 31.2 | 81.3"),
        "31.2d 81.3d",
    ),
    # Rows as measures
    "a row that goes on": (
        md("Test | old | new", "Decode (t/s) | 31 | 45", "at 32k | 21 | 38"),
        "31d 45d 21d@32000 38d@32000",
    ),
    "a row with no unit": (md("Metric | old", "Prompt processing | 810 t/s", "Generation | 41"), "810p 41d"),
    "transposed": (
        md("Metric | A | B", "Prompt tokens | 900 | 4100", "Tokens/sec | 31.5 | 28.5", "Files generated | 12 | 19"),
        "31.5d@900 28.5d@4100",
    ),
    "runs as columns": (md("Test | Run 1 | Run 2 | Cache off", "tg128 | 31.5 | 30.5 | 29.5"), "31.5d 30.5d 29.5d"),
    "a setting beside tests": (
        md("ngl | test | CPU | GPU", "99 | pp512 | 41.5 | 905.5", "99 | tg128 | 6.5 | 31.5"),
        "41.5p@512 905.5p@512 6.5d 31.5d",
    ),
    "requests a second": (md("Metric | A", "Output tokens/sec | 164", "Throughput (requests/sec) | 1.28"), "164d"),
    "end to end": (md("Metric | A", "E2E output throughput (tok/s) | 149.9"), "149.9e"),
    "keys and values": (md("Metric | Value", "Decode | 31.5 t/s", "Layers | 48", "Load | 12.5"), "31.5d"),
    "a column of units": (
        md("Metric | Unit | A | B", "Prefill | tok/s | 905 | 410", "TTFT | ms | 850 | 1900"),
        "905p 410p 0.85t 1.9t",
    ),
    "groups of rows": (
        md("Card | t/s", "Prompt processing | ", "A2 | 410", "Generation | ", "A2 | 17.5"),
        "410p 17.5d",
    ),
    "a spanning header": (
        md(" | Prefill t/s | | Decode t/s | ", "Card | old | new | old | new", "L4 | 410 | 905 | 17.5 | 31.5"),
        "410p 905p 17.5d 31.5d",
    ),
    # Captions
    "a heading": (
        "## Prompt processing (pp2048)\n\n" + md("Card | old | new", "L4 | 41.5 | 90.5"),
        "41.5p@2048 90.5p@2048",
    ),
    "a heading over a unit": ("## Prefill\n\n" + md("Card | t/s", "L4 | 41.5"), "41.5p"),
    "a line below": (md("Card | old | new", "L4 | 41.5 | 90.5") + "\n\nAll numbers are in tok/s.", "41.5d 90.5d"),
    "a corner": (md("Decode t/s | old | new", "L4 | 41.5 | 90.5", "A2 | 17.5 | 20.5"), "41.5d 90.5d 17.5d 20.5d"),
    "a caption of times": ("TTFT in ms:\n\n" + md("Card | old | new", "L4 | 850 | 610"), "0.85t 0.61t"),
    "a speed above": ("It writes at 52 t/s.\n\n" + md("River | Length | Flow", "Ebro | 930 | 426"), "52d"),
    "a question above": ("What tok/s do you get?\n\n" + md("Model | GAIA | HLE", "Phi-4 | 41.5 | 12.5"), ""),
    "a wish above": ("Curious what tok/s people get.\n\n" + md("Model | GAIA | HLE", "Phi-4 | 41.5 | 12.5"), ""),
    "a later caption": (
        "In tok/s:\n\n"
        + md("Card | A | B", "L4 | 41.5 | 38.5")
        + "\n\nPerplexity:\n\n"
        + md("Card | A | B", "L4 | 6.5 | 6.7"),
        "41.5d 38.5d",
    ),
    "a table like the last": (
        "In tok/s:\n\n"
        + md("Card | A | B", "L4 | 41.5 | 38.5")
        + "\n\nPhi-4\n\n"
        + md("Card | A | B", "L4 | 26.5 | 22.5"),
        "41.5d 38.5d 26.5d 22.5d",
    ),
    "told again in prose": (
        md("Card | old | new", "L4 | 41.5 | 47.3") + "\n\nSo I now get 47.3 t/s.",
        "41.5d 47.3d",
    ),
    "sizes under a caption": ("In tok/s:\n\n" + md("Card | VRAM | Cards | Phi-4", "L4 | 24 | 2 | 41.5"), "41.5d"),
    "a test in the sentence above": (
        "Here is PP-512 on two builds\n\n" + md("Quant | t/s", "Q4_0 | 83.5"),
        "83.5p@512",
    ),
    "a metric in the sentence above": (
        "This is what it does for prefill\n\n" + md("Quant | t/s", "Q4_0 | 83.5"),
        "83.5p",
    ),
    "a neighbour with a spread": (
        md("test | old t/s | =32", "pp64 | 7.81 ± 0.40 | 10.61 ± 0.34"),
        "7.81p@64 10.61p@64",
    ),
    "a name before the metric": (md("Setup | MB TG | S PP", "A | 25.5 | 178"), "25.5d 178p"),
    "a tensor split": (md("ts | test | t/s", "36.00/64.00 | tg128 | 33.4"), "33.4d"),
    "keys in a cell": (md("Model | tok/s", "Phi-4 | Vulkan: 41, ROCm: 39", "Qwen3-32B | avg 17.5"), "41d 39d 17.5d"),
    "thousands with a space": (md("Card | Prefill | Decode", "L4 | 1 250 | 41"), "1250p 41d"),
    "a footnote": (md("Card | t/s", "L4 | 41.2<sup>1</sup>"), "41.2d"),
    "results for a header": (md("Phi-4 | 41 t/s", "Qwen3-32B | 17 t/s"), "41d 17d"),
    "training": (md("Card | Training tok/s | Inference tok/s", "L4 | 1200 | 41"), "41d"),
    "a speed for each core": (md("Chip | tok/s | Perf / core", "M4 | 33.4 | 3.34"), "33.4d"),
    "a task that is no sum": (md("Task | tok/s", "Math | 33.4"), "33.4d"),
    # Depths
    "a generation after a prompt": (md("test | t/s (old)", "tg64@pp512 | 31.8"), "31.8d@512"),
    "prompts and one generation": (
        md("Prompt size | t/s", "256 | 72.5", "512 | 70.5", "tg128 | 9.5"),
        "72.5p@256 70.5p@512 9.5d",
    ),
    "an answer's length": (md("Task | Output | Median", "Code | ~1K tok | 37.2 tok/s"), "37.2d"),
    "cached tokens": (md("Cached | Prompt | Gen speed", "43,473 | 95 | 48.5 t/s"), "48.5d@43568"),
    "a depth in a remark": (md("Test | old", "Decode (200K) | 58 tok/s"), "58d@200000"),
    "one speed at two depths": (md("Depth | tg t/s", "0 | 39.56", "5000 | 39.56"), "39.56d@0 39.56d@5000"),
    "a sweep": (md("Context | Decode t/s", "4k | 41.5", "64k | 28.5"), "41.5d@4000 28.5d@64000"),
    "windows": (md("Context | Decode t/s", "4k | 41.5", "64k | 41.3"), "41.5d 41.3d"),
    "an empty context": (
        md("Depth | pp512 | tg128", "empty | 905 | 41.5", "8192 | 710 | 36.5"),
        "905p@512 41.5d@0 710p@8192 36.5d@8192",
    ),
    "depths in the header": (md("Card | t/s @ 0 | t/s @ 32k", "L4 | 41.5 | 28.5"), "41.5d@0 28.5d@32000"),
    "depths as the header": (
        "Decode tok/s:\n\n" + md("Card | 1k | 8k | 32k", "L4 | 41.5 | 36.5 | 28.5"),
        "41.5d@1000 36.5d@8000 28.5d@32000",
    ),
    "depths after a corner": (md("Depth | 0 | 4096", "Decode t/s | 41.5 | 36.5"), "41.5d@0 36.5d@4096"),
    "lengths in and out": (md("In/out | tok/s", "1024/128 | 41.5", "8192/128 | 36.5"), "41.5d@1024 36.5d@8192"),
    "a depth for two rows": (md("Depth | Build | t/s", "8192 | old | 31.5", " | new | 36.5"), "31.5d@8192 36.5d@8192"),
    "prompts of a test": (md("Test | pp TPS | tg TPS", "pp1024/tg128 | 905.5 | 41.5"), "905.5p@1024 41.5d@1024"),
    # Requests
    "a sum by its rise": (md("Users | tok/s", "1 | 41.5", "8 | 250.5"), "41.5d 250.5dx8+"),
    "a stream by its fall": (md("Concurrency | tok/s", "1 | 41.5", "8 | 31.5"), "41.5d 31.5dx8"),
    "a sum beside a stream": (md("Concurrency | Per user t/s | Decode t/s", "16 | 110 | 1760"), "110dx16 1760dx16+"),
    "requests as the header": (
        md("Concurrency | 1 | 4 | 16", "Total tok/s | 41.5 | 150.5 | 410.5"),
        "41.5d 150.5dx4+ 410.5dx16+",
    ),
    "requests in the header": ("Output tok/s:\n\n" + md("Card | c=1 | c=8", "L4 | 41.5 | 250.5"), "41.5d 250.5dx8+"),
    "requests in all": (md("Requests | Concurrency | Aggregate t/s", "200 | 8 | 250.5"), "250.5dx8+"),
    "a cached prompt": (
        "People\t64Knew\t64Kalready read\n1\t48.5tok/s each\t47.5tok/s each",
        "48.5d@64000 47.5d@64000",
    ),
    "requests that were sent": (
        md("Total throughput | Input tok/s | Output tok/s | Requests", "3400.2 | 2900.1 | 500.1 | 1000"),
        "3400.2e 2900.1p 500.1d",
    ),
    "a stream with no unit": (md("Conc | Agg tok/s | Per-req", "8 | 250.1 | 31.3"), "250.1dx8+ 31.3dx8"),
    "two axes": (
        "Decode tok/s:\n\n" + md("Users \\ Depth | 0 | 4096", "1 | 41.5 | 36.5", "4 | 33.5 | 25.5"),
        "41.5d@0 36.5d@4096 33.5d@0x4 25.5d@4096x4",
    ),
    # Separators
    "CSV": ("card,pp_tps,tg_tps\nA2,410.5,17.5\nL4,905.5,31.5", "410.5p 17.5d 905.5p 31.5d"),
    "semicolons": ("Karte;Prompt t/s;Gen t/s\nA2;410,5;17,5\nL4;905,5;31,5", "410.5p 17.5d 905.5p 31.5d"),
    "aligned": (
        block("depth    pp t/s   tg t/s", "0         905.5     41.5", "8192      710.5     36.5"),
        "905.5p@0 41.5d@0 710.5p@8192 36.5d@8192",
    ),
    "aligned and joined": (
        joined("Card pp512 tg128", "Tesla P4 410.5 17.5", "RTX A2000 905.5 31.5"),
        "410.5p@512 17.5d 905.5p@512 31.5d",
    ),
    "numbers joined": (joined("users tok/s ttft_ms", "1 41.5 120", "8 250.5 480"), "41.5d 0.12t 250.5dx8+ 0.48tx8"),
    "a long last heading": (
        "Depth Prefill Decode Least free VRAM\n\n4096 99.5 10.4 611\n\n8192 91.5 9.5 590",
        "99.5p@4096 10.4d@4096 91.5p@8192 9.5d@8192",
    ),
    "CSV joined": (joined("gpu,prompt_tokens,decode_tps", "Tesla P4,512,17.3", "L4,512,41.3"), "17.3d@512 41.3d@512"),
    "rows joined with no space": (
        "|Card|Prefill (t/s)|Decode (t/s)||:-|:-|:-||L4|810|41||A2|410|17|",
        "810p 41d 410p 17d",
    ),
    "a log between rows": (
        joined(md("model | size | ngl | test | t/s"), "Device 0: 44 MiB", "| phi | 2 GiB | 99 | tg128 | 23.5 ± 1.2 |"),
        "23.5d",
    ),
    "stamped lines": (
        "\n".join(
            f"[1700000000] {line}" for line in md("card | a | pp t/s | tg t/s", "L4 | b | 324.5 | 8.5").split("\n")
        ),
        "324.5p 8.5d",
    ),
    "a line for each cell": (
        "Card\n\nPrefill t/s\n\nDecode t/s\n\nTesla P4\n\n410.5\n\n17.5\n\nRTX A2000\n\n905.5\n\n31.5",
        "410.5p 17.5d 905.5p 31.5d",
    ),
    "dashes": ("Card - pp t/s - tg t/s\nTesla P4 - 410 - 17.5\nRTX A2000 - 905 - 31.5", "410p 17.5d 905p 31.5d"),
    "slashes": ("Card / prefill / decode\n\nTesla P4 / 410 / 17.5\n\nRTX A2000 / 905 / 31.5", "410p 17.5d 905p 31.5d"),
    "a list under a unit": ("Decode in tok/s:\n\n- Tesla P4: 17\n- RTX A2000: 31\n- RTX 4090: 120", "17d 31d 120d"),
    "a list with no mark": ("Tokens per second\n\nTesla P4 17.5\n\nRTX A2000 31.5", "17.5d 31.5d"),
    "a list of pairs": ("Results (pp/tg):\n\n- Tesla P4: 410/17\n- RTX A2000: 905/31", "410p 17d 905p 31d"),
    "a list of depths": (
        "Generation by depth:\n\n- 0: 41.5 t/s\n- 8192: 36.5 t/s\n- 32768: 28.5 t/s",
        "41.5d@0 36.5d@8192 28.5d@32768",
    ),
    "a list of users": (
        "By concurrency:\n\n1 -> 41.5 t/s\n4 -> 150.5 t/s\n8 -> 250.5 t/s",
        "41.5d 150.5dx4+ 250.5dx8+",
    ),
}


def spelt(metric, value, depth, requests, scope):
    load = f"x{requests}{'+' * (scope == 'aggregate')}" if (requests or 1) > 1 else ""
    return f"{value:g}{metric[0]}{'' if depth is None else f'@{depth}'}{load}"


@pytest.mark.parametrize(("text", "speeds"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(results, text, speeds):
    found = results(f"How many tok/s?\n\n# Runs\n\n{text}", "metric value depth concurrency scope")
    assert " ".join(spelt(*each) for each in found) == speeds


def test_squeezed_rows_that_end_in_remarks(results):
    text = joined("Model tok/s Notes", "gpt-oss-20b 142.3 fits fully", "Qwen3-32B 31.5 slow but smart")
    assert results(f"My runs\n\n{text}") == [142.3, 31.5]


@pytest.mark.xfail(reason="with no header, nothing says what the numbers are")
def test_results_copied_without_their_header(results):
    text = "Are these tok/s right?\n\nTesla P4 410.52 ± 0.71 17.52 ± 0.03\n\nRTX A2000 905.57 ± 0.56 31.53 ± 0.21"
    assert results(text) == [410.52, 17.52, 905.57, 31.53]


@pytest.mark.parametrize(
    "text",
    [
        md("quant | cache_type_k | cache_type_v | t/s", "Q6_K | q8_0 | q4_0 | 31.5"),
        md("quant | -ctk | -ctv | t/s", "Q6_K | q8_0 | q4_0 | 31.5"),
        md("quant | KV | t/s", "Q6_K | q8_0-q4_0 | 31.5"),
        "quant\tK/V cache\tt/s\nQ6_K\tq8_0 / q4_0 (mixed)\t31.5",
        md("Setting | Value", "Quant | Q6_K", "K cache | q8_0", "V cache | q4_0", "Decode | 31.5 t/s"),
        "Q6_K does 31.5 t/s.\n\n" + md("KV cache | q8_0/q4_0", "Threads | 8"),
    ],
)
def test_the_caches_two_sides(results, text):
    assert results(f"My runs\n\n{text}", "quant kv_k kv_v") == [("Q6_K", "q8_0", "q4_0")]


def test_a_title_makes_formats_the_caches(results):
    text = "My runs\n\nQ6_K, tg128 by KV type:\n\n" + md("Depth | q8_0 | q4_0", "0 | 66.1 | 65.8")
    assert results(text, "quant kv_k") == [("Q6_K", "q8_0"), ("Q6_K", "q4_0")]


def test_a_column_counts_the_cards(results):
    text = "Qwen3-32B on my box of RTX 3090s\n\n" + md("GPUs | tok/s", "2 | 41.5", "4 | 60.5")
    assert results(text, "hardware") == ["2x RTX 3090", "4x RTX 3090"]


def test_the_winner_is_not_what_a_row_ran_on(results):
    text = "Two boxes\n\n" + md("Metric | RTX 4090 | M2 Max | Winner", "Decode | 71.5 t/s | 30.5 t/s | RTX 4090")
    assert results(text, "hardware") == ["RTX 4090", "M2 Max"]


def test_a_post_about_prompts_alone_gives_its_tables_their_metric(results):
    text = "Faster prompt processing on CPUs\n\n# Numbers\n\n" + md("Quant | tok/s", "Q4_0 | 69.5")
    assert results(text, "metric") == ["prefill"]


@pytest.mark.parametrize(
    "text",
    [
        md("Card | Prefill | Decode", "L4 | 905 | 31.5"),
        "Card\tPP\tTG\nL4\t905\t31.5",
        "Phi-4, tok/s:\n\n" + md("Card | old | new", "L4 | 905 | 31.5"),
    ],
)
def test_a_post_with_no_speed_outside_its_table(results, text):
    assert results(f"My runs\n\n{text}") == [905, 31.5]


def test_cards_as_the_headings_of_a_run_together_block(results):
    text = "My runs\n\nDecode t/s:\n\n" + joined(
        "Depth RTX 3090 M2 Max", "0 71.2 30.5", "8192 61.0 24.1", "32768 44.3 15.2"
    )
    assert results(text, "hardware depth")[2:4] == [("RTX 3090", 8192), ("M2 Max", 8192)]


def test_cards_that_span_quants_in_html(results):
    text = (
        "My runs\n\n<table><caption>Decode (tok/s)</caption>"
        '<tr><th rowspan="2">Model<th colspan="2">RTX 3090<th colspan="2">M2 Max</tr>'
        "<tr><th>Q4_0<th>Q8_0<th>Q4_0<th>Q8_0</tr><tr><td>Phi-4<td>71.2<td>48.1<td>30.5<td>20.2</tr></table>"
    )
    assert results(text, "hardware quant") == [(card, q) for card in ("RTX 3090", "M2 Max") for q in ("Q4_0", "Q8_0")]


@pytest.mark.parametrize(
    "table",
    [
        md("Depth | f16 | q8_0 | turbo3", "0 | 89.4 | 87.4 | 79.5"),
        md("Run | tok/s", "f16 | 89.4", "q8_0 | 87.4", "turbo3 | 79.5"),
    ],
)
def test_formats_beside_one_that_only_caches_have(results, table):
    text = f"Phi-4 Q4_K_M on an L4\n\nDecode in tok/s:\n\n{table}"
    assert results(text, "quant kv_k") == [("Q4_K_M", cache) for cache in ("f16", "q8_0", "turbo3")]


def test_a_second_table_whose_header_was_left_out(results):
    wide = md("model | ot | test | t/s", "qwen3 8B Q8_0 | exps=CPU | tg128 | 44.6 ± 0.1")
    narrow = "|---|---|---|\n| qwen3 8B Q8_0 | pp512 | 778.2 ± 0.9 |\n| qwen3 8B Q8_0 | tg128 | 15.4 ± 0.1 |"
    assert results(f"My runs\n\n{wide}\n{narrow}") == [44.6, 778.2, 15.4]
