"""Made-up posts that once gave a misleading answer, from their text to what is printed."""

import json

import pytest

SETUP = "Qwen3-32B Q4_K_M on my RTX 3090 with llama.cpp"


@pytest.fixture
def post(cli, write_posts):
    """`post(text, (author, text), ...)` ingests a post a day, each by another author unless one is named."""

    def ingest(*told, replies=()):
        posts = [
            {"id": f"p{day}", "created": f"2026-01-{day:02}", "url": f"https://example.com/{day}"}
            | {"author": each[0] if isinstance(each, tuple) else f"user{day}"}
            | {"text": each[1] if isinstance(each, tuple) else each, "parent_id": "p1" if each in replies else None}
            for day, each in enumerate((*told, *replies), 1)
        ]
        assert cli("ingest", write_posts(*posts), "--workers", 1).exit_code == 0

    return ingest


@pytest.fixture
def rows(cli):
    """`rows("speeds", ..., show="median caveat")` gives those columns of each row."""

    def run(*arguments, show="median"):
        printed = json.loads(cli(*arguments, "--format", "json").stdout)
        return [tuple(round(v, 1) if isinstance(v := row[c], float) else v for c in show.split()) for row in printed]

    return run


def figures_in(printed):
    return [line.split()[2] for line in printed.splitlines() if "█" in line]


def test_speeds_that_the_hardware_cannot_reach_are_left_out(post, cli):
    post(
        "| Model | GPU | Quant | Generation tok/s |\n|---|---|---|---|\n| Qwen3-32B | RTX 3090 | Q4_K_M | 400 |",
        "Llama 3.3 70B Q4_K_M on my 3090s with llama.cpp: 900 tok/s generation.",
        "Qwen3-32B Q4_K_M on a Tesla P40 with llama.cpp: prompt processing 90000 tok/s.",
    )
    result = cli("speeds")
    assert (result.stdout, "Left out: 3 faster than the hardware can be." in result.stderr) == ("", True)


def test_a_run_that_its_author_calls_broken_is_shown_apart(post, cli):
    post(("ann", f"{SETUP} runs at 30 tok/s."), ("ann", f"Something broke after a driver update. {SETUP}: 2 tok/s."))
    plain, whole = cli("speeds").stdout, cli("speeds", "--all").stdout
    assert (figures_in(plain), figures_in(whole)) == (["30"], ["30", "2"])
    assert "Folded: 1 broken" in plain
    assert "Qwen3-32B on RTX 3090, a broken run" in whole


def test_someones_tuning_counts_for_its_outcome(post, rows):
    setup = "Qwen3-235B-A22B Q2_K on my RTX 3090 with llama.cpp"
    post(
        ("ann", f"{setup}\n\nI get very poor performance, 0.7 tok/s.\n\nWith more threads I managed to get 5 tok/s."),
        ("ann", f"{setup}: a newer build gives 3.3 tok/s."),
    )
    assert sorted(rows("speeds", show="median caveat")) == [(0.7, "broken"), (3.3, "superseded"), (5, None)]


def test_a_ratio_keeps_the_marks_of_its_sides(post, cli, rows):
    post(
        "Qwen3-14B Q4_K_M on my RTX 3090 with llama.cpp: over 50 tok/s.",
        "According to a review I read, Qwen3-14B Q4_K_M does 80 tok/s on an RTX 4090 with llama.cpp.",
    )
    printed = cli("compare", "3090", "4090", "--metric", "decode").stdout
    assert "RTX 4090 has at most 1.60x the speed" in printed
    assert "≤1.60x  80 (cited) / ≥50 tok/s" in printed
    marks = "bound baseline_bound candidate_cited"
    assert rows("compare", "3090", "4090", "--pairs", show=marks) == [("at_most", "at_least", True)]
    assert rows("speeds", show="bound cited") == [("at_least", False), (None, True)]


def test_a_load_test_gives_no_speed_for_a_lone_request(post, cli, rows):
    post(
        "Load test of Qwen3-8B FP8 on one RTX 4090 with vLLM:\nSuccessful requests: 200\n"
        "Output token throughput (tok/s): 1250.00\nMean TPOT (ms): 80.00"
    )
    assert rows("speeds", show="median scope concurrency") == [(12.5, "stream", None), (1250, "aggregate", None)]
    assert "each of concurrent requests" in cli("speeds").stdout


def test_tails_and_inter_token_latency_are_other_measures(post, rows):
    post(
        "gpt-oss-120b on 4x RTX 3090 with vLLM:\nMaximum request concurrency: 8\nMean TPOT (ms): 62.50\n"
        "P99 TPOT (ms): 200.00\nMean ITL (ms): 12.50\nMedian ITL (ms): 12.00"
    )
    assert rows("speeds", "--concurrency", 8, show="median low high") == [(16, 16, 16)]


def test_replies_that_admire_a_card_do_not_set_its_speed(post, cli):
    post(
        "Qwen3-32B Q4_K_M on my RTX 5090 with llama.cpp: 60 tok/s.",
        replies=["So jealous of your 5090. I get 5 tok/s with Qwen3-32B Q4_K_M.", "Is that a 5090 FE? I get 7 tok/s."],
    )
    assert figures_in(cli("speeds", "--hardware", "5090").stdout) == ["60"]


def test_a_short_prompt_measures_no_prefill(post, rows):
    told = "Qwen3-14B Q4_K_M on my RTX 3090 with llama.cpp: prompt processing is {} tok/s on a {}-token prompt."
    post(told.format(40, 6), told.format(2400, 4000))
    assert rows("speeds", "--metric", "prefill", show="median low") == [(2400, 2400)]


def test_settings_that_an_author_compares_are_not_averaged(post, rows):
    post(f"{SETUP}. With f16 KV cache I get 34 tok/s. With q4_0 KV cache I get 22 tok/s.")
    assert rows("speeds", show="median variant") == [(34, "kv=f16"), (22, "kv=q4_0")]


def test_weights_that_outgrow_the_card_are_offloaded(post, rows):
    post("gpt-oss-120b MXFP4 on my RTX 3060 12GB with llama.cpp: 18 tok/s.")
    assert rows("speeds", "--placement", "hybrid", show="median placement") == [(18, "hybrid")]


def test_offloaded_experts_and_offloaded_layers_are_apart(post, rows):
    told = "gpt-oss-120b MXFP4 on my RTX 5090: `llama-server {}` gives {} tok/s."
    post(told.format("-ngl 99 --n-cpu-moe 20", 35), told.format("-ngl 16", 10.5))
    assert rows("speeds", show="median offloaded") == [(35, "experts"), (10.5, "layers")]


def test_a_question_about_one_mac_leaves_out_another_with_its_chip(post, rows):
    told = "Qwen3-14B Q4_K_M on my M4 {} with llama.cpp: {} tok/s."
    post(told.format("Mac Studio", 45), told.format("Mac mini", 12), told.format("MacBook Air", 10))
    assert rows("speeds", "--hardware", "macbook air", show="median reporters") == [(10, 1)]


def test_a_run_has_its_date_author_and_link(post, sql):
    post(("ann", f"{SETUP} runs at 30 tok/s."))
    found = sql("SELECT decode, created::DATE::VARCHAR, author, link FROM runs")
    assert found == [(30, "2026-01-01", "ann", "https://example.com/1")]


def test_a_depth_is_not_pooled_with_twice_as_much_nor_with_a_warm_cache(store, make_row, cli):
    waits = [(53, 131072, "cold"), (147, 250000, "cold"), (2, 131072, "warm")]
    store([make_row(wait, metric="ttft", depth=depth, prompt_cache=cache) for wait, depth, cache in waits])
    assert figures_in(cli("speeds", "--depth", "128k").stdout) == ["53"]


def test_an_amount_of_memory_lists_what_fits_apart_from_what_is_offloaded(post, cli):
    told = "{} Q4_K_M on my {} with llama.cpp: {} tok/s."
    post(
        told.format("Qwen3-8B", "RTX 4080", 90),
        told.format("Qwen3-14B", "RTX 4080", 55),
        told.format("gpt-oss-120b", "RTX 4080", 25),
        told.format("Qwen3-32B", "RTX 4090", 38),
    )
    printed = cli("speeds", "--hardware", "16 GB", "--at-least", 20).stdout
    assert figures_in(printed) == ["55", "90"]
    assert "Folded: 1 offloaded (--placement hybrid)." in printed


@pytest.mark.with_changes
def test_a_lone_figure_far_from_the_estimate_says_so_until_it_is_accepted(post, cli, sql):
    told = "gpt-oss-120b MXFP4 on my {} with llama.cpp: {} tok/s."
    post(told.format("DGX Spark", 13), told.format("Strix Halo", 47))
    assert cli("speeds").stdout.count("far from the estimate") == 1
    cli("accept", *sql("SELECT id FROM measurements WHERE value = 13")[0])
    assert "far from" not in cli("speeds").stdout
