from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchsift.extract.mentions.models.extractor import ModelExtractor
from benchsift.extract.text.passage import PassageReader
from benchsift.gazetteers.loader import shipped_gazetteers

EXTRACTOR = ModelExtractor(shipped_gazetteers())
READER = PassageReader(EXTRACTOR.phrases())


def mentions(text):
    return list(EXTRACTOR.find(READER.read(text)))


@pytest.mark.parametrize(
    ("text", "words", "name"),
    [
        ("I run Qwen 3 32b at Q4", "Qwen 3 32b", "Qwen3-32B"),
        ("Qwen3 Q3_K_M crawls", "Qwen3", "Qwen3"),
        ("-m /srv/Qwen_Qwen3-8B-UD-Q4_K_XL.gguf -c 4096", "Qwen3-8B", "Qwen3-8B"),
        ("serve Qwen/Qwen3-14B-AWQ", "Qwen3-14B", "Qwen3-14B"),
        ("from meta-llama/Llama-3.2-3B-Instruct", "Llama-3.2-3B", "Llama-3.2-3B"),
        ("ollama run gemma3:12b-it-qat", "gemma3:12b", "Gemma-3-12B"),
        ("on qwen 235 it drops", "qwen 235", "Qwen3-235B-A22B"),
        ("with Gemma 3 t/s is all I see", "Gemma", "Gemma"),
        ("Mistral 4-5 tok/s", "Mistral", "Mistral"),
        ("GLM 4.5 Air 12B active", "GLM 4.5 Air", "GLM-4.5-Air"),
        ("Scout (10M context)", "Scout", "Llama-4-Scout"),
        ("class Gemma3ForCausalLM", "Gemma3", "Gemma-3"),
        ("a Llama-based thing", "Llama", "Llama"),
        ("Mistral 7B small enough", "Mistral 7B", "Mistral-7B"),
        ("try the 14B qwen3 first", "14B qwen3", "Qwen3-14B"),
        ("went back to 3.3 70B", "3.3 70B", "Llama-3.3-70B"),
        ("Step-3.5-Flash fits", "Step-3.5-Flash", "Step-3.5-Flash"),
        ("is Qwne3 14b good", "Qwne3 14b", "Qwen3-14B"),
        ("Running 70b here", "70b", "70B"),
        ("Surprisingly 8B works", "8B", "8B"),
        ("the 30B-A3B flies", "30B-A3B", "30B-A3B"),
        ("the 35 A3B flies", "35 A3B", "35B-A3B"),
        ("llama.cpp runs any llama model", "llama", "Llama"),
        ("A3B flies", "A3B", "A3B"),
        ("a 1T model", "1T", "1T"),
        ("I prefer Air for this", "Air", "GLM-4.5-Air"),
        ("back on 4.5 Air", "4.5 Air", "GLM-4.5-Air"),
        ("Q3.6 27B is my daily", "Q3.6 27B", "Qwen3.6-27B"),
        ("G4 31B writes better", "G4 31B", "Gemma-4-31B"),
        ("with qwen 3,5 9b", "qwen 3,5 9b", "Qwen3.5-9B"),
        ("Qwen3.6–35B–A3B fits", "Qwen3.6–35B–A3B", "Qwen3.6-35B-A3B"),
        ("Gemma 4's 31B fits", "Gemma 4's 31B", "Gemma-4-31B"),
        ("Laguna S2.1 fits", "Laguna S2.1", "Laguna-S-2.1"),
        ("on DS V4 Flash", "DS V4 Flash", "DeepSeek-V4-Flash"),
        ("on dsv3.2 too", "dsv3.2", "DeepSeek-V3.2"),
        ("StepFun 3.7 Flash fits", "StepFun 3.7 Flash", "Step-3.7-Flash"),
        ("only Coder-Next fits", "Coder-Next", "Qwen3-Coder-Next"),
        ("M2.7 loops", "M2.7", "MiniMax-M2.7"),
        ("got Inkling going", "Inkling", "Inkling"),
        ("acme_Qwen_Qwen3-8B.gguf", "Qwen3-8B", "Qwen3-8B"),
        ("Qwen3.6-27B-MTPLX-Fast", "Qwen3.6-27B", "Qwen3.6-27B"),
    ],
)
def test_the_span_is_the_name_and_no_more(text, words, name):
    [mention] = mentions(text)
    assert (text[mention.start : mention.end], mention.value.name, mention.known) == (words, name, True)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Qwen7-44B-A4B is out", "Qwen7-44B-A4B"),
        ("so is GLM 6 Pro", "GLM-6-Pro"),
        ("load Foobar-2-14B-Q4_K_M.gguf", "Foobar-2-14B"),
        ("load acme_Foobar-Mini-Q4_K_M.gguf", "Foobar-Mini"),
        ("Tried Newthing 27B today", "Newthing-27B"),
        ("Newthing Coder 7B", "Newthing-Coder-7B"),
        ("using Otter-Gemma-27B now", "Otter-Gemma-27B"),
        ("ollama run foobar", "Foobar"),
        ("vllm serve acme/Foobar-2 --port 80", "Foobar-2"),
        ("Model: Foobar-2.1", "Foobar-2.1"),
        ("Step-9-Flash is out", "Step-9-Flash"),
        ("Ling-Otter-mini is out", "Ling-Otter-mini"),
        ("Foobar-2-255M is tiny", "Foobar-2-255M"),
        ("Foobar-1T is not", "Foobar-1T"),
        ("FOO-X 0.2B", "FOO-X-0.2B"),
        ("Foobar (20B-A1B)", "Foobar-20B-A1B"),
        ("Foobar, a 20B MoE", "Foobar-20B"),
        ("with Foobar-Coder", "Foobar-Coder"),
        ("with Foobar Coder", "Foobar-Coder"),
        ("with Foobar2.5-Pro", "Foobar2.5-Pro"),
        ("with Foobar V2 Flash", "Foobar-V2-Flash"),
        ("with Foobar 2 Q4_K_M", "Foobar-2"),
        ("a model called Foobar", "Foobar"),
        ("I tried Foobar, which gives 31 t/s", "Foobar"),
        ("my FooGPT", "FooGPT"),
    ],
)
def test_new_names_are_kept_as_unknown(text, name):
    [mention] = mentions(text)
    assert (mention.value.name, mention.known) == (name, False)


@pytest.mark.parametrize(
    "text",
    [
        "llama.cpp, llama cpp, ik_llama.cpp, llama-server, llama-bench and Llama-Swap",
        "llama_perf_context_print: load time",
        "export LLAMA_CACHE=/tmp",
        "seen on r/LocalLLaMA with Ollama",
        "Qwen Code CLI, Claude Code and Gemini-CLI",
        "8 bit, 16 gb, 32B active, 15T tokens, 40t/s, 8C/16T, $5B",
        "| 17.28 GiB | 30.53 B |",
        "commit 3c7a70b on an EPYC 7B13, build b5000",
        "step 3: set seed 42, then run the command a second time in Jan 2025",
        "a MacBook Air, air cooled, with Flash Attention and 32 MB of L3 cache",
        "Xeon 2680 V4",
        "-p 512 -r 1 -r1",
        "when 3 clause 4 gamma 2 internal",
        "OSS is great and OpenAI is not",
        "model.gguf",
        "the same llama flags, llama-benchy, llama.ccp and llama-b7000-bin-win",
        "--reasoning-parser qwen3 --tool-call-parser glm45 --chat-template llama3",
        "I left llama.cpp, as vLLM beats llama here",
        "Hermes and Mistral Vibe as agents",
        "a Xeon Phi, Granite Rapids, a Pi 4B and a ROMED8-2T",
        "I tried Vulkan, which gives 31 t/s, and CUDA 13 FP8",
        "MMLU-Pro, a MacBook-Pro and Global-MMLU-Lite",
        "no inkling of what line 2.0 does",
    ],
)
def test_what_is_no_model(text):
    assert mentions(text) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Qwen3 8B, 14B and 30B", ["Qwen3-8B", "Qwen3-14B", "Qwen3-30B-A3B"]),
        ("gpt-oss 20b/120b", ["gpt-oss-20b", "gpt-oss-120b"]),
        ("Newthing 7B or 32B", ["Newthing-7B", "Newthing-32B"]),
        ("Gemma 3 27B or 70B", ["Gemma-3-27B", "70B"]),
        ("Foobar-8B is new. Foobar is fast.", ["Foobar-8B", "Foobar"]),
        ("Qwen/Gemma3", ["Qwen", "Gemma-3"]),
    ],
)
def test_lists(text, names):
    assert [mention.value.name for mention in mentions(text)] == names


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("Gemma 3 27B", set()),
        ("a 70b", {"size_only"}),
        ("70b models", {"size_only", "plural"}),
        ("7-14B", {"size_only", "range"}),
        ("Qwen", {"family_only"}),
        ("the Coder", {"variant_only"}),
        ("Phi-4-Q8_0.gguf", {"path"}),
        ("google/gemma-3-4b-it", {"path"}),
        ("| llama 7B Q4_0 | 3.56 GiB |", {"architecture"}),
        ("llama 7B Q4_0", set()),
        ("qwen3moe 30B.A3B", {"architecture"}),
        ("Qwen 3 MoE 30B", set()),
        ("Qwen-Image", {"other_medium"}),
        ("Foobar-2-Flash", {"coined"}),
        ("-md Qwen3-0.6B.gguf", {"draft", "path"}),
        ("Qwen3 0.6B as a draft", {"draft"}),
        ("draft model: Qwen3 0.6B", {"draft"}),
    ],
)
def test_traits(text, traits):
    [mention] = mentions(text)
    assert mention.traits == traits


def test_every_listed_model_is_read_in_prose():
    names = [entry.name for entry in shipped_gazetteers().models]
    assert [name for name in names if [m.value.name for m in mentions(f"I ran {name} today")] != [name]] == []


FRAGMENTS = ["qwen", "Lama", "R1", "Air", "Foo", "3", "4.5", "30b", "A3B", "and", "gguf", "model:", "İ", "٣", "|"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*FRAGMENTS, *"  -_:/.(\n"]), max_size=14).map("".join))
def test_mentions_are_in_order_and_never_overlap(text):
    found = mentions(text)
    assert all(0 <= mention.start < mention.end <= len(text) for mention in found)
    assert all(first.end <= second.start for first, second in pairwise(found))


SHORT_AND_SCATTERED = {
    "Qwen3-0.6B": ["Qwen3 0.6", "Qwen3 .6B", "qwen 0,6b"],
    "Qwen3-32B": ["Qwen3 Q4_K_M 32B", "Qwen3, 32B", "Qwen3 GGUF 32B", "32b q4 qwen3", "Qwen3 in the 32B size"],
    "Qwen3.5-27B": ["qwen35-27b", "Qwn3.5 27B"],
    "Qwen3.6-35B-A3B": ["Qwen 3.6 MoE", "Qwen3.6 (MoE, 35B)", "Qwen3.6 35B/A3B"],
    "Qwen2.5-Coder-7B": ["qwen2.5 coder 7", "coder 2.5 7b"],
    "Qwen3-Coder-Next": ["Qwen3CoderNext"],
    "Gemma-3-27B": ["the 27B version of Gemma 3", "Gemma 3, the 27B one", "Gemma 3 27.4B"],
    "GLM-4.5-Air": ["4.5-Air"],
    "GLM-4.7-Flash": ["Flash GLM 4.7", "| deepseek2 30B.A3B Q4_0 |"],
    "DeepSeek-R1": ["DeepSeek-R1-256x21B-Q4_K.gguf"],
    "DeepSeek-V3.2": ["DeepseekV32ForCausalLM"],
    "DeepSeek-R1-Distill-Qwen-32B": ["Qwen 32B R1 distill", "Distill-Qwen-32B"],
    "Mixtral-8x7B": ["mixtral 8*7b", "| llama 8x7B Q4_0 |"],
    "Qwen2.5-14B": ["| qwen2 14B Q8_0 |"],
    "Granite-3.1-3B-A800M": ["granite-3.1-3b-a800m-instruct"],
    "BitNet-b1.58-3B": ["Bitnet-1.58b-3.3B", "a 3.3B BitNet"],
    "FooLM-4B": ["our 4B FooLM model", "a 4B parameter FooLM ternary model"],
    "350M": ["sizes\n| 350M | 41 | 256M |"],
    "Nemo-30B": ["Nemo 30B"],
}


@pytest.mark.parametrize(("name", "texts"), SHORT_AND_SCATTERED.items())
def test_short_and_scattered_spellings_are_one_name(name, texts):
    assert {text: [each.value.name for each in mentions(text)] for text in texts} == {text: [name] for text in texts}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Gemma 3 4/12/27b", ["Gemma-3-4B", "Gemma-3-12B", "Gemma-3-27B"]),
        ("Qwen3 (8, 14 and 32B)", ["Qwen3-8B", "Qwen3-14B", "Qwen3-32B"]),
        ("GLM 4.5 vs 4.6", ["GLM-4.5", "GLM-4.6"]),
        ("GLM 4.5, 4.6 t/s", ["GLM-4.5"]),
        ("Qwen 3.5/3.6 27B", ["Qwen3.5-27B", "Qwen3.6-27B"]),
        ("Mistral, 8B Llama", ["Mistral", "Llama-8B"]),
        ("Gemma 3, 70B", ["Gemma-3", "70B"]),
        ("GPT4All and llama2.c", []),
        ("my MS-S1 Max", []),
        ("On Zen4 Q4_0 wins", []),
    ],
)
def test_neighbours_share_only_what_a_listed_model_has(text, names):
    assert [each.value.name for each in mentions(text)] == names
