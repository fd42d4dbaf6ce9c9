"""One measurement that is told several times is one row, with all its evidence."""

import pytest

TIMING = "eval time = 10000.00 ms / 348 tokens ( 28.74 ms per token, 34.80 tokens per second)"


@pytest.mark.parametrize(
    ("text", "value", "tellings"),
    [
        ("Qwen3-32B at 35 t/s on an RTX 3090\nWith the new build I get 35 t/s.", 35, ["35", "35"]),
        (f"My run\n\n{TIMING}", 34.8, ["28.74", "34.80"]),
        (f"My run\nI get about 35 t/s with Qwen3-32B:\n\n{TIMING}", 34.8, ["28.74", "34.80", "35"]),
        ("I get 40 t/s (25 ms per token).", 40, ["25", "40"]),
        ("My run\n\n| Model | t/s |\n|---|---|\n| Qwen3-32B | 36.4 |\n\nSo I get 36.4 t/s.", 36.4, ["36.4", "36.4"]),
        ("Qwen3-32B at 3500 t/s on an H100\nThroughput: 3507.4 t/s", 3507.4, ["3500", "3507.4"]),
        ("Qwen3-32B at 50+ t/s on an RTX 5090\nI get 56 t/s with it.", 56, ["50", "56"]),
        ("Qwen3-32B at 70 t/s on an RTX 5090\nI get 60-70 t/s with it.", 60, ["60-70", "70"]),
        ("Qwen3-32B at 97 t/s on an H100\nI get 97.68 t/s with it.", 97.68, ["97", "97.68"]),
    ],
    ids=[
        *("in the title", "in one log line", "rounded", "as a time", "a table's summary", "rounded off"),
        *("as a bound", "an end of a range", "cut short"),
    ],
)
def test_retellings(rows, text, value, tellings):
    (row,) = rows(text)
    assert row.value == value
    assert sorted(item.text for item in row.evidence if item.field == "value") == tellings


@pytest.mark.parametrize(
    "text",
    [
        "I get 35 t/s with Qwen3-32B. With Gemma 3 27B I also get 35 t/s.",
        "On CPU I get 35 t/s prefill, and on the GPU I get 35 t/s decode.",
        "| Quant | t/s |\n|---|---|\n| Q4_0 | 35 |\n| Q4_K_M | 35 |",
    ],
)
def test_equal_numbers_of_other_measurements_stay_apart(results, text):
    values, ids = zip(*results(text, "value id"), strict=True)
    assert values == (35, 35)
    assert len(set(ids)) == 2


def test_a_summary_table_retells_the_full_one(results):
    full = "| Model | pp t/s | tg t/s |\n|---|---|---|\n| Qwen3-32B | 912.44 | 36.42 |"
    summary = "| Card | pp t/s | tg t/s |\n|---|---|---|\n| RTX 3090 | 912 | 36.4 |"
    assert results(f"My run\n\n{full}\n\nIn short:\n\n{summary}") == [912.44, 36.42]


def test_the_stated_rate_is_kept_beside_its_time(results):
    assert results("I get 0.08 t/s (thirteen seconds per token).") == [0.08]
