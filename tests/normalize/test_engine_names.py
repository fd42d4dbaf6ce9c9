import pytest

from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.normalize.canonical import Normalized
from benchsift.normalize.engines import EngineNames

NAMES = EngineNames(shipped_gazetteers())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("LlamaCPP", "llama.cpp"),
        ("llama-server", "llama.cpp"),
        ("ik-llama", "ik_llama.cpp"),
        ("lmstudio", "LM Studio"),
        ("mlx_lm", "MLX"),
        ("ooba", "text-generation-webui"),
    ],
)
def test_spellings(text, name):
    assert NAMES.read(text) == Normalized(name)


@pytest.mark.parametrize(
    ("text", "name"), [("vLMM", "vLLM"), ("olama", "Ollama"), ("llama.ccp", "llama.cpp"), ("LM Stuido", "LM Studio")]
)
def test_typos_are_mended(text, name):
    assert NAMES.read(text) == Normalized(name, fuzzy=True)


@pytest.mark.parametrize("text", ["ExLlamaV4", "xLLM", "vLLN", "slang", "foobar.cpp", "Foobar Server"])
def test_a_new_name_is_kept_and_not_snapped(text):
    assert NAMES.read(text) == Normalized(text, known=False)


def test_no_engine_is_mended_into_another():
    for entry in NAMES.entries:
        assert {NAMES.read(text) for text in (entry.name, *entry.aliases)} == {Normalized(entry.name)}


@pytest.mark.parametrize("text", ["", "42", "whichever engine was fastest that day"])
def test_what_is_no_name(text):
    assert NAMES.read(text) is None


def test_entries_say_what_kind_of_engine_they_are():
    assert NAMES.entry("ollama").front_end
    assert NAMES.entry("groq").hosted
    assert all(NAMES.entry(entry.fork_of) for entry in NAMES.entries if entry.fork_of)


def test_backends():
    assert [NAMES.backend(text) for text in ("vulcan", "HIP", "cuda", "GGUF")] == ["Vulkan", "ROCm", "CUDA", None]
