"""What becomes of a reply, once it is held to the thread's words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchsift.proofread.asking.reply import METRICS, Part, Setup
from benchsift.proofread.grounding.findings import findings_of

PLAIN = "Qwen3 32B Q4_K_M gives 35 t/s on my 3090 with llama.cpp."


@pytest.fixture
def find(subject_of, pipeline):
    """`find(text or texts, result...)` gives the findings, whose quotes it has checked. A result is on line 1."""

    def run(texts, *results, precision=0.95):
        subject = subject_of(*([texts] if isinstance(texts, str) else texts))
        part = Part(first=1, last=len(subject.lines), groups=[{"results": [{"line": 1, **each} for each in results]}])
        findings = findings_of(subject, [part], precision, pipeline.names)
        assert_exact(subject, findings)
        return findings

    return run


def assert_exact(subject, findings):
    texts = {post.id: post.text for post in subject.posts}
    assert len({each.row.id for each in findings}) == len(findings)
    for row in (each.row for each in findings):
        assert row.post_id == subject.post.id
        assert all(texts[item.post_id][item.start_char : item.end_char] == item.text != "" for item in row.evidence)
        filled = {name for name in ("value", "model", "hardware", "quant", "engine", "depth") if getattr(row, name)}
        assert filled <= {item.field for item in row.evidence}


def rig(row):
    return [(device.count, device.name) for device in row.hardware]


@pytest.mark.parametrize(
    ("text", "result", "speed"),
    [
        ("It sits at 1,184 all day", {"decode": "1184"}, ("decode", 1184, None)),
        ("Reads at 1.2k t/s", {"prefill": "1.2k"}, ("prefill", 1200, None)),
        ("between 4 and 7 t/s", {"decode": "4-7"}, ("decode", 4, 7)),
        ("| tg128 | 78.58 ± 0.10 |", {"decode": "78.58 ± 0.10"}, ("decode", 78.58, None)),
        ("Das sind 6,8 Token pro Sekunde", {"decode": "6,8"}, ("decode", 6.8, None)),
        ("It takes 250 ms/token", {"decode": "250"}, ("decode", 4, None)),
        ("The first token came after 850 ms", {"ttft": "850 s"}, ("ttft", 0.85, None)),
        ("|wait (ms)|\n|-|\n|640|", {"line": 3, "ttft": "640 ms"}, ("ttft", 0.64, None)),
        ("Intro\nnow 41 t/s", {"line": 99, "decode": "41"}, ("decode", 41, None)),
        ("Tokens/s: SGLang 2688.46 vs vLLM 2020.99", {"decode": "2020.99"}, ("decode", 2020.99, None)),
    ],
)
def test_a_number_is_read_from_the_post(find, text, result, speed):
    [row] = (each.row for each in find(text, result) if each.verdict != "dismisses")
    assert (row.metric, row.value, row.value_max) == speed


@pytest.mark.parametrize(
    ("text", "key", "words", "value"),
    [
        ("qwen3-32b\\-instruct", "model", "Qwen3 32B", "Qwen3-32B"),
        ("Gemma 3 is fine, above all the 27b", "model", "Gemma 3 27b", "Gemma-3-27B"),
        ("Gemma 3 is fine", "model", "Gemma 3 27b", "Gemma-3"),
        ("the q4\\_k\\_m file", "quant", "Q4_K_M", "Q4_K_M"),
        ("an AWQ build", "quant", "4bit AWQ", "AWQ"),
        ("at 5 K_M", "quant", "5 K_M", "Q5_K_M"),
        ("in full precision, unlike my Q4_K_M", "quant", "full precision", None),
        ("in lmstudio", "engine", "LM Studio", "LM Studio"),
        ("with -ctk q8_0 -ctv q4_0", "kv", "q8_0/q4_0", "q4_0"),
        ("with 32k context", "context", "32768", 32768),
        ("llama-server -c 131072 -np 4", "context", "131072", 32768),
        ("after a prompt of 54,025 tokens", "depth", "54025", 54025),
    ],
)
def test_words_go_through_the_normalizers(find, text, key, words, value):
    [finding] = find(f"{text}: 35 t/s", {"decode": "35", key: words})
    assert getattr(finding.row, "kv_v" if key == "kv" else key) == value


@pytest.mark.parametrize(
    ("text", "words", "devices"),
    [
        ("two 3090s and a P40", "2x RTX 3090 + 1x P40", [(2, "RTX 3090"), (1, "Tesla P40")]),
        ("a 3090 beside a Ryzen 5 5600X", "3090 + Ryzen 5 5600X", [(1, "RTX 3090")]),
        ("my 3090", "8x 3090", [(None, "RTX 3090")]),
        ("a Snapdragon Gen 77 phone", "Snapdragon Gen 77", [(1, "Snapdragon Gen 77")]),
    ],
)
def test_a_rig_has_only_the_devices_and_counts_that_are_told(find, text, words, devices):
    [finding] = find(f"On {text}: 35 t/s", {"decode": "35", "hardware": words})
    assert rig(finding.row) == devices


def test_a_count_that_is_not_told_leaves_a_doubt(find):
    [finding] = find(PLAIN, {"decode": "35", "model": "Qwen3 32B", "quant": "Q4_K_M", "hardware": "8x 3090"})
    assert "hardware: a model's words for it were dropped" in finding.row.doubts


def test_of_equal_numbers_in_a_line_the_result_is_meant_before_the_guess(find):
    text = "You should get 15 t/s with a 4060. I get 15 t/s on my P40."
    assert [each.row.start_char for each in find(text, {"decode": "15"})] == [text.rindex("15")]


def test_a_setup_may_stand_higher_in_the_thread(find):
    [finding] = find(["Same here, 35 t/s", "Qwen3 32B on a 4090?"], {"decode": "35", "hardware": "4090"})
    assert [(item.post_id, item.text) for item in finding.row.evidence if item.field == "hardware"] == [("p1", "4090")]


def test_invented_names_are_dropped_and_leave_a_doubt(find):
    invented = {"model": "Mistral 7B", "hardware": "H100", "quant": "FP8", "engine": "vLLM", "depth": "4096"}
    [finding] = find(PLAIN, {"decode": "35", "cloud": "on Groq", **invented})
    row = finding.row
    assert (row.model, rig(row), row.quant, row.engine) == ("Qwen3-32B", [(1, "RTX 3090")], "Q4_K_M", "llama.cpp")
    assert row.depth is None
    assert row.placement != "cloud"
    assert "hardware: a model's words for it were dropped" in row.doubts
    assert row.confidence < 0.8


def test_a_yes_or_a_no_is_no_quotation(find):
    text = "Yes, 35 t/s, and no, none of it is unknown."
    [finding] = find(text, {"decode": "35", "cloud": "no", "cited": "Yes", "speculative": "none", "model": "unknown"})
    assert (finding.row.placement, finding.row.basis, finding.row.flags) == (None, "measured", None)
    assert finding.row.model is None


@pytest.mark.parametrize("number", ["950", "3090", "32", "5", "fast", "0"])
def test_an_invented_number_gives_no_row_and_dismisses_none(find, number):
    assert find([PLAIN, "I get 950 t/s"], {"decode": number}) == []


def test_a_number_that_is_listed_twice_gives_one_row(find):
    assert len(find(PLAIN, {"decode": "35"}, {"decode": "35"})) == 1


def test_confidence_follows_the_exam_and_the_rules_agreement(find):
    text = f"{PLAIN} The 4090 is for games."
    reading = {"decode": "35", "model": "Qwen3 32B", "quant": "Q4_K_M"}
    [agreed], [weaker], [differing] = (
        find(text, reading | {"hardware": card}, precision=precision)
        for card, precision in (("3090", 0.95), ("3090", 0.8), ("4090", 0.95))
    )
    assert (agreed.verdict, differing.verdict) == ("confirms", "corrects")
    assert agreed.row.confidence > max(weaker.row.confidence, differing.row.confidence)


def test_what_physics_forbids_is_not_trusted(find):
    reading = {"decode": "900", "model": "Qwen3 32B", "quant": "Q4_K_M", "hardware": "3090"}
    [finding] = find(PLAIN.replace("35", "900"), reading, precision=0.99)
    assert finding.row.confidence < 0.8
    assert any("bandwidth" in doubt for doubt in finding.row.doubts)


def test_the_rules_keep_what_the_model_is_not_asked_for(find):
    [finding] = find("llama-server -m Qwen3-32B.gguf -ngl 40 gives about 9 t/s", {"decode": "9", "model": "Qwen3-32B"})
    assert (finding.row.flags["gpu_layers"], finding.row.bound) == (40, "about")


PIECES = ["35", "4-7", "1.2k", "0", "1e999", "ms", "min", "/token", "2x", "3090", "+", "Qwen3", "32B", "q8_0", "/", "İ"]
WORDS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=4).map(" ".join)
RESULT = st.fixed_dictionaries(
    {"line": st.integers(-1, 5)}, optional=dict.fromkeys([*METRICS, *Setup.model_fields], WORDS)
)


def test_any_reply_gives_exact_rows_of_its_own_post(subject_of, pipeline):
    subject = subject_of(f"İ {PLAIN}\n2x P40: 4-7 t/s, pp 1.2k\n35 ms/token, 0 min, q8_0 cache", "Llama 70B: 12 t/s")

    @given(st.lists(RESULT, max_size=3))
    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    def check(results):
        part = Part(first=1, last=3, groups=[{"results": results}])
        assert_exact(subject, findings_of(subject, [part], 0.9, pipeline.names))

    check()
