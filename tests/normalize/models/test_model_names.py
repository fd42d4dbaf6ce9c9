import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchsift.gazetteers.loader import Gazetteers, shipped_gazetteers
from benchsift.gazetteers.models import ModelEntry
from benchsift.normalize.models.names import ModelNames

NAMES = ModelNames(shipped_gazetteers())

LISTED = {
    "Qwen3-30B-A3B": [
        "qwen3 30b",
        "Qwen 3 30B A3B",
        "qwen3:30b-a3b-q8_0",
        "qwen3-30BA3B",
        "30a3",
        "qwen3moe 30B.A3B",
        "hf.co/someone/Qwen3-30B-A3B-GGUF:Q4_K_M",
        r"D:\weights\Qwen_Qwen3-30B-A3B-IQ4_XS.gguf",
        "/srv/Qwen3-30B-A3B-GGUF/Q4_K_M/model.gguf",
    ],
    "Qwen3-30B-A3B-2507": ["Qwen3-30B-A3B-Instruct-2507", "qwen3 30b thinking 2507"],
    "Qwen3-Coder-30B-A3B": ["qwen3 30b coder", "Qwen3-30B-A3B-Coder", "30B coder", "Qwen3 Coder Flash"],
    "Qwen3-235B-A22B": ["qwen 235", "Qwen 235B", "Qwen3-235B-A22B-128K-UD-Q2_K_XL-00001-of-00002.gguf"],
    "Qwen3.5-35B-A3B": ["qwen3.5:35b", "Qwen 3.5 35B-A3B 4bit"],
    "Llama-3.1-8B": ["Meta-Llama-3.1-8B-Instruct", "llama3.1:8b", "L3.1 8B", "Llama-3_1-8B", "LLaMA 3.1 (8B)"],
    "Llama-4-Scout": ["Scout", "Llama-4-Scout-17B-16E-Instruct", "llama 4 scout 109b", "Llama 4 Scout 17B"],
    "Llama-3.3-Nemotron-Super-49B-v1.5": ["nvidia/Llama-3_3-Nemotron-Super-49B-v1_5"],
    "DeepSeek-R1": ["R1", "r1 671b", "Deep Seek R1", "DeepseekR1", "DSR1"],
    "DeepSeek-R1-0528": ["R1-0528", "deepseek-ai/DeepSeek-R1-0528"],
    "DeepSeek-R1-Distill-Qwen-32B": ["deepseek-r1:32b", "R1 distilled 32B"],
    "DeepSeek-V3.1": ["deepseek 3.1", "DeepSeek v3.1"],
    "gpt-oss-120b": ["oss 120b", "GPT OSS 120B", "gptoss:120b", "openai/gpt-oss-120b", "gpt-oss 120"],
    "GLM-4.5-Air": ["GLM4.5 air", "glm air 4.5", "Air", "GLM-4.5-Air 106B", "glm-4-5-air"],
    "Kimi-K2": ["K2", "Kimi-K2-Instruct", "kimi k2 1T"],
    "Kimi-K2-Thinking": ["k2 thinking"],
    "MiniMax-M2.5": ["minimax 2.5", "MiniMax M2.5"],
    "Mistral-Small-3.2-24B": [
        "Mistral Small 3.2",
        "mistral-small3.2:24b",
        "Mistral-Small-3.2-24B-Instruct-2506",
        "mistral small 2506",
    ],
    "Mistral-Small-3-24B": ["Mistral-Small-24B-Instruct-2501"],
    "Mixtral-8x7B": ["Mixtral-8x7B-Instruct-v0.1"],
    "GLM-4-32B": ["GLM-4-32B-0414"],
    # A release that no entry has keeps its tag.
    "GLM-4-32B-0909": ["GLM-4-32B-0909"],
    "Mixtral-8x22B": ["mixtral:8x22b", "Mixtral 8x22"],
    "Gemma-3n-E4B": ["gemma3n:e4b", "Gemma 3n 4B"],
    "Gemma-3-270M": ["gemma-3-270m-it"],
    "QwQ-32B": ["qwq", "QwQ 32b"],
    "Command-R-Plus": ["Command R+", "c4ai-command-r-plus-08-2024"],
    "Claude-Sonnet-4.5": ["claude-sonnet-4-5-20250929", "Sonnet 4.5"],
    # Partial names stay partial.
    "Qwen3": ["qwen 3"],
    "Qwen-32B": ["Qwen 32b"],
    "Gemma-3": ["gemma3"],
    "DeepSeek": ["deepseek"],
    "DeepSeek-671B": ["deepseek2 671B"],
    "DeepSeek-R1-8B": ["deepseek-r1:8b"],
    "70B": ["70b", "70 billion"],
    "35B-A3B": ["35b a3b"],
}
UNLISTED = {
    "Qwen7-44B-A4B": ["Qwen7-44B-A4B", "qwen 7 44b a4b"],
    "Qwen3.7-27B": ["qwen3.7:27b"],
    "Qwen3-33B": ["Qwen3 33B"],
    "Kimi-K9": ["kimi k9"],
    "Foobar-2-14B": ["Foobar-2-14B-Q4_K_M.gguf", "acme/Foobar-2-14B-Instruct", "foobar 2 14b"],
    "Foobar-2-Mini": ["Foobar-2-mini-Q8_0.gguf"],
    "Newthing-27B": ["Newthing 27B"],
    "Otter-Gemma-27B-v2": ["Otter-Gemma-27B-v2-Q6_K.gguf"],
    "Qwen3-8B-Claude-4.5-Opus-Reasoning-Distilled": ["Qwen3-8B-Claude-4.5-Opus-Reasoning-Distilled-Q5_K_M.gguf"],
    "L3-8B-Otter": ["L3-8B-Otter"],
    "K2-Otter-7B": ["K2-Otter-7B"],
    "GLM-4.5-Air-REAP-82B-A12B": ["glm-4.5-air-reap-82b-a12b"],
    # One letter from Gemma, but Gemma has no such size.
    "Gemna-44B": ["Gemna 44B"],
}


def cases(table):
    return [(spelling, name) for name, spellings in table.items() for spelling in spellings]


def name_of(text):
    return NAMES.read(text).value


@pytest.mark.parametrize(("spelling", "name"), cases(LISTED))
def test_spellings_meet(spelling, name):
    read = NAMES.read(spelling)
    assert (read.value.name, read.known, read.fuzzy) == (name, True, False)


@pytest.mark.parametrize(("spelling", "name"), cases(UNLISTED))
def test_a_new_name_is_kept_and_not_snapped_to_a_neighbour(spelling, name):
    read = NAMES.read(spelling)
    assert (read.value.name, read.known, read.fuzzy) == (name, False, False)


@pytest.mark.parametrize(
    ("spelling", "name"),
    [("Qwne3", "Qwen3"), ("Deepsek", "DeepSeek"), ("Lama 3", "Llama-3"), ("gemme3:12b", "Gemma-3-12B")],
)
def test_a_slip_in_the_family_is_mended(spelling, name):
    read = NAMES.read(spelling)
    assert (read.value.name, read.known, read.fuzzy) == (name, True, True)


@pytest.mark.parametrize("text", ["", " ", "the", "Q4_K_M", "RTX 3090", "llama.cpp", "llama-server", "42", "x" * 9000])
def test_what_is_no_name(text):
    assert NAMES.read(text) is None


def test_every_entry_and_alias_reads_as_itself():
    entries = shipped_gazetteers().models
    assert len({entry.name.lower() for entry in entries}) == len(entries) >= 300
    for entry in entries:
        assert (entry.active_params_b or 0) <= (entry.total_params_b or 0), entry.name
        for spelling in (entry.name, *entry.aliases):
            assert name_of(spelling).name == entry.name
            assert entry in NAMES.matching(spelling)


@pytest.mark.parametrize(
    ("spelling", "family", "total", "active", "hosted"),
    [
        ("gpt-oss 20b", "gpt-oss", 20.9, 3.6, False),
        ("Qwen7-44B-A4B", "Qwen", 44, 4, False),
        ("Nemotron 51B", "Nemotron", 51, 51, False),
        ("Foobar 1.2T", "Foobar", 1200, None, False),
        ("70b", None, 70, None, False),
        ("Qwen3", "Qwen", None, None, False),
        ("GPT-5", "GPT", None, None, True),
        ("Claude Opus 9", "Claude", None, None, True),
    ],
)
def test_what_a_name_tells(spelling, family, total, active, hosted):
    name = name_of(spelling)
    assert (name.family, name.total_params_b, name.active_params_b, name.hosted) == (family, total, active, hosted)


@pytest.mark.parametrize(
    ("spelling", "base"),
    [
        ("Otter-Qwen3-8B-Heretic", "Qwen3-8B"),
        ("gemma-4-26B-A4B-it-uncensored", "Gemma-4-26B-A4B"),
        ("GLM-4.5-Air-Derestricted", "GLM-4.5-Air"),
        ("GLM-4.5-Air-REAP-82B-A12B", None),
        ("Qwen3-8B", None),
        ("Foobar-8B", None),
    ],
)
def test_the_base_of_a_fine_tune(spelling, base):
    found = NAMES.base(name_of(spelling))
    assert (found and found.name) == base


def test_specificity_counts_the_parts():
    assert [name_of(text).specificity for text in ("Qwen", "Qwen3", "Qwen3 32B", "Qwen3-30B-A3B")] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("30B", "Qwen3-30B-A3B", True),
        ("Qwen3", "Qwen3-32B", True),
        ("Qwen 235B", "Qwen3-235B-A22B", True),
        ("Qwen 235B", "Qwen9-235B", True),
        ("DeepSeek", "DeepSeek-R1", True),
        ("671B", "DeepSeek-R1", True),
        ("Air", "GLM-4.5-Air", True),
        ("14B", "Foobar-2-14B", True),
        ("Qwen3-32B", "Qwen3-30B-A3B", False),
        ("Qwen3.5", "Qwen3.6", False),
        ("GLM-4.5", "GLM-4.5-Air", False),
        ("Qwen3-30B-A3B", "Qwen3-Coder-30B-A3B", False),
        ("DeepSeek-R1", "DeepSeek-R1-Distill-Qwen-32B", False),
        ("Devstral-Small-2505", "Devstral-Small-2507", False),
        ("A3B", "Qwen3-32B", False),
        ("70B", "Air", False),
        ("A3B", "35B", True),
        ("A3B", "70B", False),
        ("7B", "Foobar-2-14B", False),
    ],
)
def test_compatible(a, b, expected):
    assert NAMES.compatible(name_of(a), name_of(b)) is NAMES.compatible(name_of(b), name_of(a)) is expected


@pytest.mark.parametrize(
    ("short", "other", "whole"),
    [
        ("30b", "Qwen3-30B-A3B", "Qwen3-30B-A3B"),
        ("Gemma 3", "27B", "Gemma-3-27B"),
        ("Qwen 30B", "Qwen3-Coder-30B-A3B", "Qwen3-Coder-30B-A3B"),
        ("Qwen 27B", "Qwen3.7-27B", "Qwen3.7-27B"),
        ("Foobar", "Foobar-2-14B", "Foobar-2-14B"),
        ("R1", "DeepSeek-R1-0528", "DeepSeek-R1-0528"),
        ("20b", "gpt-oss-120b", "gpt-oss-20b"),
        ("32B", "Qwen3-235B", "Qwen3-32B"),
        ("Qwen 32B", "Qwen3-235B", "Qwen3-32B"),
        ("Air", "GLM-4.5", "GLM-4.5-Air"),
        ("Qwen3-32B", "Qwen3", None),
        ("70B", "Gemma 3", None),
        ("7B", "Foobar-2-14B", None),
        ("Qwen2.5 32B", "Qwen3-235B", None),
        ("DeepSeek-R1", "32B", None),
    ],
)
def test_complete(short, other, whole):
    completed = NAMES.complete(name_of(short), name_of(other))
    assert (completed and completed.name) == whole


def test_matching_and_suggesting():
    assert [entry.name for entry in NAMES.matching("qwen3 30b")] == ["Qwen3-30B-A3B", "Qwen3-30B-A3B-2507"]
    assert [entry.name for entry in NAMES.matching("gpt oss")] == ["gpt-oss-20b", "gpt-oss-120b"]
    assert NAMES.matching("Foobar-2") == []
    assert "Qwen3-32B" in NAMES.suggest("qwen3 33b", limit=3)
    assert NAMES.suggest("zzzz") == []


def test_names_come_from_the_gazetteers_that_are_given():
    entry = ModelEntry(name="Foobar-2-14B", family="Foobar", total_params_b=14.2, aliases=("big foo",))
    names = ModelNames(Gazetteers(models=(entry,)))
    for spelling in ("big foo", "foobar 14b", "Fobar-2-14B"):
        read = names.read(spelling)
        assert (read.value.name, read.value.total_params_b, read.known) == ("Foobar-2-14B", 14.2, True)
    assert not names.is_known("Qwen3-32B")


FRAGMENTS = ["qwen", "R1", "Air", "oss", "Foo", "3", "4.5", "30b", "A3B", "e4b", "8x7b", "2507", "v2", "0b", "İ", "٣"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*FRAGMENTS, *" -_:/.("]), max_size=9).map("".join))
def test_any_name_that_is_read_agrees_with_itself(text):
    if read := NAMES.read(text):
        assert read.value.name
        assert NAMES.complete(read.value, read.value) is None
