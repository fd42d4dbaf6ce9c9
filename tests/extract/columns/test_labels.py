"""Many spellings of a header to what it says, and why a table's figures are taken for speeds."""

import pytest

from benchsift.corpus.post import Post
from benchsift.extract.columns.labels import read_label
from benchsift.extract.figure import Warrant
from benchsift.extract.reading import PostReader
from benchsift.gazetteers.loader import shipped_gazetteers

HOLDS = {
    "speed": [
        "tok/s",
        "Avg Tokens/sec",
        "Tokens/Sekunde",
        "gen_tps",
        "PP512",
        "ms/token",
        "Median TPOT",
        "Decode",
        "Speed",
    ],
    "ttft": ["TTFT", "Time to first token (s)", "P99 TTFT (ms)"],
    "time": ["Load (s)", "pp512 (ms)", "Wall seconds"],
    "change": ["Speedup", "Δ t/s", "t/s per $", "Accept rate", "Gain (tok/s)"],
    "other": ["Req/s", "Memory bandwidth (GB/s)", "PPL", "Fan speed", "Total input tokens"],
    "depth": ["Depth", "N_KV", "Filled context"],
    "prompt": ["Prompt length", "Input tokens", "Prompt (tokens)", "ISL"],
    "concurrency": ["Users", "Concurrent requests", "People at once"],
    "kv_k": ["type_k", "cache_type_k", "-ctk", "K cache"],
    "unknown": ["RTX 3090 24GB", "Batch 8", "Run 2", "Q4_K_S", "Files generated", "Code generation", "Min"],
}
METRICS = {
    "prefill": ["Prompt eval rate", "pp2048 (t/s)", "Input tok/s", "PrefillSpeed"],
    "decode": ["Eval rate", "tg128 @ d4096", "Output tok/s", "Decode, 8k prompt"],
    "end_to_end": ["E2E output tok/s", "pp512+tg128", "Effective t/s"],
    "prefill decode": ["PP/TG", "Prefill / decode (tok/s)", "pp512/tg128"],
    "": ["t/s (long prompt)", "t/s, 8k prompt", "TP=4 PP=2", "Spec decoding t/s"],
}


def spellings(table):
    return [(text, value) for value, texts in table.items() for text in texts]


@pytest.mark.parametrize(("text", "holds"), spellings(HOLDS))
def test_what_a_label_holds(text, holds):
    assert read_label(text).holds == holds


@pytest.mark.parametrize(("text", "metrics"), spellings(METRICS))
def test_what_a_speed_is_of(text, metrics):
    assert [said.value for said in read_label(text).metrics] == metrics.split()


@pytest.mark.parametrize(
    ("text", "tokens", "requests"),
    [
        ("tg128 @ d4096", 4096, None),
        ("t/s at 32k", 32_000, None),
        ("pp2048 (c4)", 2048, 4),
        ("Prompt (2048) tok/sec", 2048, None),
        ("Concurrency: 8", None, 8),
        ("Single stream", None, 1),
        ("Decode @ 300W", None, None),
        ("Qwen3-8B", None, None),
        ("b=2048", None, None),
    ],
)
def test_a_labels_own_counts(text, tokens, requests):
    label = read_label(text)
    assert [count and count.number for count in (label.size, label.requests)] == [tokens, requests]


def test_a_figure_records_why_its_column_holds_speeds():
    reader = PostReader(shipped_gazetteers())
    for caption, header, warrant in [
        ("", "t/s", Warrant.STATED),
        ("", "Decode", Warrant.LABELLED),
        ("In tok/s:", "new", Warrant.CAPTIONED),
        ("It reached 47.3 t/s.", "new", Warrant.GUESSED),
    ]:
        text = f"Runs\n\n{caption}\n\n| Card | {header} |\n|---|---|\n| L4 | 47.3 |"
        assert reader.read(Post("1", text, None, None)).figures[-1].column.warrant is warrant
