"""Every spelling of a speed, a first-token time, and what a run used."""

import pytest


def each(table):
    return [(text, wanted) for wanted, texts in table.items() for text in texts]


def said(words):
    return f"On my RTX 3090 I get {words}."


SPEEDS = {
    35: [
        *("35 t/s", "35t/s", "35 T/s", "35 tk/sec", "35 tps", "35TPS", "35 tok/s", "35 toks/sec", "35 tkn/s"),
        *("35 tokens a second", "35 tokens per second", "35 tokens / s", "35 tok per sec", "35 tokens-per-second"),
        *("**35** t/s", "`35 t/s`", "35&nbsp;t/s", "35 output tokens/s", "35.0 ± 0.4 t/s", "35 +/- 2 t/s"),
        *(
            "2100 tokens per minute",
            "thirty-five tokens a second",
            "thirty five t/s",
            "35\ntokens per second",
            "速度35t/s左右",
        ),
    ],
    0.5: [
        "0.5 t/s",
        "0,5 t/s",
        ".5 t/s",
        "2 seconds per token",
        "2 s/token",
        "half a token per second",
        "one token every 2 seconds, so under a t/s",
    ],
    1: ["one token per second", "1000 ms/tok"],
    4: ["250 ms per token", "250ms/token", "four tokens a second", "250 ms TPOT", "a TPOT of 250 ms"],
    10: ["ten tokens a second", "Ten tok/s"],
    100: ["a hundred tokens a second", "one hundred tps"],
    1200: ["1.2k t/s", "1.2K tok/s", "1,200 t/s", "1'200 t/s", "1.2kt/s", "twelve hundred tokens per second"],
    2000: ["two thousand tokens per second"],
}
RANGES = {
    (20, 23): [
        *("20-23 t/s", "20 – 23 t/s", "20~23 t/s", "20\\~23 t/s", "20 to 23 t/s", "between 20 and 23 t/s"),
        *("20 t/s - 23 t/s", "anywhere from 20 to 23 t/s", "23-20 t/s"),
    ],
    (7, 8): ["7 or 8 t/s", "7/8 tokens/s", "seven or eight tokens a second", "seven to eight t/s"],
    (1000, 2000): ["1-2k t/s", "1k-2k t/s"],
    (800, 1200): ["800-1.2k t/s"],
    (4, 5): ["200-250 ms per token"],
}
BOUNDS = {
    None: ["70 t/s"],
    "about": ["~70 t/s", "\\~70 t/s", "about 70 t/s", "roughly 70 t/s", "70ish t/s", "70 t/s or so"],
    "at_least": ["70+ t/s", "over 70 t/s", ">70 t/s", "at least 70 t/s", "more than seventy tokens a second"],
    "at_most": ["under 70 t/s", "<70 t/s", "up to 70 t/s"],
}
FIRST_TOKENS = {
    0.85: ["TTFT 850 ms", "TTFT: 0.85s", "850ms TTFT", "0.85s to first token", "a time to first token of 0.85 seconds"],
    156: ["2.6 min to the first token", "first word 2.6 min", "TTFT (s): 156"],
}


@pytest.mark.parametrize(("words", "value"), each(SPEEDS))
def test_spellings(results, words, value):
    assert results(said(words), "value value_max unit") == [(value, None, "tok/s")]


@pytest.mark.parametrize("text", ["Tokens per second: 35", "tok/s = 35", "My t/s is 35.", '{"tokens_per_second": 35}'])
def test_the_unit_may_come_first(rows, text):
    assert [row.value for row in rows(text)] == [35]


def test_a_saved_page_glues_its_words_to_the_numbers(results):
    text = "Results for Qwen3-32B\nTypical wait1.8 s first word\nTypical speed42.5 tok/sper person"
    assert results(text, "metric value") == [("ttft", 1.8), ("decode", 42.5)]


@pytest.mark.parametrize(("words", "ends"), each(RANGES))
def test_a_range_is_one_row(results, words, ends):
    assert results(said(words), "value value_max") == [ends]


@pytest.mark.parametrize(("words", "bound"), each(BOUNDS))
def test_bounds(results, words, bound):
    assert results(said(words), "value bound") == [(70, bound)]


@pytest.mark.parametrize(("words", "seconds"), each(FIRST_TOKENS))
def test_first_token_times(results, words, seconds):
    assert results(said(words), "metric value unit") == [("ttft", seconds, "s")]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("I went from 70 to 100 t/s.", [70, 100]),
        ("I went from 70 t/s to 100 t/s.", [70, 100]),
        ("I went from seven to ten tokens a second.", [7, 10]),
        ("After the update I got 70 -> 100 t/s.", [70, 100]),
        ("After the update it goes from 70->100 t/s for me.", [70, 100]),
        ("I measured 65 vs 45 tps.", [65, 45]),
        ("I measured 31, 24 and 18 tok/s.", [31, 24, 18]),
        ("I measured 981/69 tok/s.", [981, 69]),
        ("I measured 12/9 tok/s.", [12, 9]),
        ("I measured 22.4/23.4 tok/s.", [22.4, 23.4]),
        ("I get 12 t/s with Q4_0 and 10 with Q5_K_M.", [12, 10]),
        ("I measured pp512 164.2 ± 0.2 and tg128 16.8 ± 0.1 on it.", [164.2, 16.8]),
    ],
)
def test_several_numbers_with_one_unit(results, text, values):
    assert results(text, "value value_max") == [(value, None) for value in values]


@pytest.mark.parametrize(
    "text",
    [
        "RTX 3090 - 35 t/s",
        "Threads: 12\nTokens per second: 35",
        "On my 4090, 35 t/s.",
        "I get 35 t/s, which is 5 t/s faster than before.",
        "I get 35 t/s. The overclock added 3 t/s.",
        "I get 35 t/s (+4 t/s).",
        "I get 35 t/s from 936 GB/s of bandwidth, and 2.1 it/s in Flux.",
        "I get 35 t/s after 20 minutes, with 8 threads and 2 cards that cost $700.",
        "I get 35 t/s when I ask for 5 paragraphs.",
        "I get 35 t/s, and no one tps figure tells the whole story.",
        "I get 35 t/s on this one. Tokens per second matter to me.",
    ],
)
def test_other_numbers_are_no_speeds(results, text):
    assert results(text, "value value_max") == [(35, None)]


@pytest.mark.parametrize(
    ("words", "metrics"),
    [
        ("35 t/s", ["decode"]),
        ("35 t/s generation", ["decode"]),
        ("900 t/s prompt processing", ["prefill"]),
        ("900 t/s prefill and 35 t/s decode", ["prefill", "decode"]),
        ("pp 900 t/s, tg 35 t/s", ["prefill", "decode"]),
        ("35 t/s writing and 900 t/s reading", ["decode", "prefill"]),
        ("900 pp/s and 35 tg/s", ["prefill", "decode"]),
        ("900/35 t/s (pp/tg)", ["prefill", "decode"]),
        ("28 t/s end to end", ["end_to_end"]),
        ("28 t/s including prompt processing", ["end_to_end"]),
    ],
)
def test_metrics(results, words, metrics):
    assert results(said(words), "metric") == metrics


@pytest.mark.parametrize(
    ("words", "column", "value"),
    [
        ("a median of 35 t/s", "statistic", "median"),
        ("35 t/s on average", "statistic", "mean"),
        ("a peak of 35 t/s", "statistic", "max"),
        ("35 t/s", "statistic", None),
        ("35 t/s with a cached prompt", "prompt_cache", "warm"),
        ("35 t/s at 16Kwarm", "prompt_cache", "warm"),
        ("35 t/s once cached", "prompt_cache", "warm"),
        ("35 t/s with caching disabled", "prompt_cache", "cold"),
        ("35 t/s after a cold boot", "prompt_cache", None),
        ("350 t/s collectively for 16 users", "scope", "aggregate"),
        ("35 t/s apiece for 16 users", "scope", "stream"),
        ("35 t/s across both cards", "scope", None),
        ("35 t/s on code", "workload", "code"),
        ("35 t/s in Claude Code", "workload", None),
        ("35 t/s fully in VRAM", "placement", "gpu"),
        ("35 t/s with the experts on CPU", "placement", "hybrid"),
    ],
)
def test_words_that_qualify_a_speed(results, words, column, value):
    assert results(said(words), column) == [value]


def test_the_sum_over_streams_is_told_from_one_stream(results):
    text = "With 16 concurrent requests I get 480 t/s aggregate, 30 t/s per user."
    assert results(text, "value scope concurrency") == [(480, "aggregate", 16), (30, "stream", 16)]


@pytest.mark.parametrize(
    ("words", "used"),
    [
        ("It uses 21.5 GB of VRAM", [("vram", 21.5, "GiB")]),
        ("VRAM usage: 10240 MiB", [("vram", 10, "GiB")]),
        ("It takes 48 GB of system RAM", [("ram", 48, "GiB")]),
        ("The card draws 310 W", [("power", 310, "W")]),
        ("Draft acceptance is 72%", [("draft_acceptance", 0.72, "ratio")]),
        ("The card has 24 GB of VRAM and a 350 W power limit", []),
    ],
)
def test_what_a_run_used(rows, words, used):
    assert [(row.metric, row.value, row.unit) for row in rows(f"I get 35 t/s. {words}.")[1:]] == used


@pytest.mark.parametrize(
    ("name", "model", "quant"),
    [
        ("qwen3-8b-gemini-3-pro-distill", "Qwen3-8B", None),
        ("Qwen3-8B-UD-IQ4_NL_XL.gguf", "Qwen3-8B", "UD-IQ4_NL_XL"),
        ("Block 7b of my tests", None, None),
    ],
)
def test_names_that_were_cut_short_or_made_up(results, name, model, quant):
    assert results(f"My runs\n\n{name}: 41 t/s", "model quant") == [(model, quant)]
