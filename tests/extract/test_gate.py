import duckdb
import pytest

from benchsift.corpus.post import Post
from benchsift.extract.gate import GATE_PATTERN, may_hold_speed
from benchsift.gazetteers.units import UnitWords
from benchsift.normalize.quantities.spellings import WORDS

SPEEDS = [
    *("35 t/s", "35TPS", "35 tk/sec", "35 tokens a second", "35 tok\\/s", "tokens_per_second: 35", "250 ms per token"),
    *("2 s/tok", "90 tokens/min", "TTFT 2 s", "3 s to the first token", "| pp512 | 900 |", '"predicted_per_second": 9'),
]
OTHERS = ["", "Which card should I buy?", "https://example.org", "936 GB/s", "a 4096 token window", "60 fps"]


@pytest.mark.parametrize("text", SPEEDS + OTHERS)
def test_python_and_duckdb_let_the_same_posts_through(text):
    in_sql = duckdb.execute("SELECT regexp_matches(?, ?)", [text, GATE_PATTERN]).fetchone()[0]
    assert may_hold_speed(text) == in_sql == (text in SPEEDS)


def test_a_spelling_may_be_listed_in_capitals():
    assert UnitWords.model_validate(WORDS.model_dump() | {"rate": ["ZPS"]}).rate == ("zps",)


def test_every_listed_spelling_passes_the_gate_and_is_read(extract):
    units = [
        *(f"{token}/s" for token in WORDS.token),
        *(f"tokens {per} second" for per in WORDS.per),
        *(f"tok{mark}s" for mark in WORDS.per_mark),
        *(f"tokens/{second}" for second in WORDS.second),
        *WORDS.rate,
        *WORDS.rate_after_a_number,
    ]
    rows = extract([Post(unit, f"I get 35 {unit} here.") for unit in dict.fromkeys(units)]).rows
    assert {row.post_id: row.value for row in rows} == dict.fromkeys(units, 35)
