"""Quants, KV types, engines and flags: many spellings to one value, and what must not match."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchsift.extract.layout.page import lay_out
from benchsift.extract.mentions.engines.extractor import EngineExtractor
from benchsift.extract.mentions.flags.extractor import FlagExtractor
from benchsift.extract.mentions.quants.extractor import QuantExtractor
from benchsift.extract.text.passage import PassageReader
from benchsift.extract.text.plain import PlainText
from benchsift.gazetteers.loader import Gazetteers, shipped_gazetteers
from benchsift.gazetteers.settings import EngineEntry, FlagEntry, QuantEntry


def finder(gazetteers):
    extractors = [kind(gazetteers) for kind in (QuantExtractor, EngineExtractor, FlagExtractor)]
    reader = PassageReader(phrase for extractor in extractors for phrase in extractor.phrases())

    def find(text, kind=None):
        passage = lay_out(PlainText(text), reader.read(text), titled=False)
        found = [mention for extractor in extractors for mention in extractor.find(passage)]
        return sorted((mention for mention in found if kind in (None, mention.kind)), key=lambda mention: mention.start)

    return find


find = finder(shipped_gazetteers())


def values(text, kind):
    return [mention.value for mention in find(text, kind)]


@pytest.mark.parametrize(
    ("text", "quants"),
    [
        ("Foobar-2-14B-Q4_K_M.gguf", ["Q4_K_M"]),
        ("Foobar-UD-IQ2_M-00001-of-00004.gguf", ["UD-IQ2_M"]),
        ("foobar:14b-instruct-q8_0", ["Q8_0"]),
        ("| foo 8B Q5_K - Small | 5.2 GiB |", ["Q5_K_S"]),
        ("| foo 8B IQ4_XS - 4.25 bpw |", ["IQ4_XS"]),
        ("Q4 is smaller than Q6.", ["Q4", "Q6"]),
        ("Q4 XL or 5_k_m", ["Q4_K_XL", "Q5_K_M"]),
        ("a Q8 MoE, a Q4 small model", ["Q8", "Q4"]),
        ("4-bit AWQ", ["AWQ"]),
        ("AWQ 8 bit", ["8-bit"]),
        ("INT8_W8A16 or Q4_0_ROCMFP4", ["INT8", "ROCmFP4"]),
        ("Foobar-INT8-AutoRound or Foobar-4bit-DWQ", ["INT8", "4-bit"]),
        ("Foobar-AWQ-BF16-INT4", ["AWQ"]),
        ("Foobar-oQ4e-fp16, Foobar-MXFP4-Q8", ["oQ4e", "MXFP4"]),
        ("Foobar-q4f16_1-MLC, Q40 and JANG_2L", ["q4f16_1", "Q4_0", "JANG_2L"]),
        ("Foobar-APEX-MTP-I-Compact.gguf", ["APEX-I-Compact"]),
        ("the 8_0, a 4km and 5q", ["Q8_0", "Q4_K_M", "Q5"]),
        ("foo-27bq4 and MLX6bit", ["Q4", "6-bit"]),
        ("EXL3 4.5, 5_0bpw, four-bit, a 2.71 quant", ["4.5bpw", "5.0bpw", "4-bit", "2.71-bit"]),
        ("at quant 3", ["Q3"]),
        ("Q2_K = 1.9 t/s", ["Q2_K"]),
        ("flash attention, Q4_0, with the router kept at Q8_0", ["Q4_0"]),
        ("Foobar-GPTQ-Int4", ["GPTQ"]),
        ("exl2_4.65bpw", ["4.65bpw"]),
        ("the 1,58 bit one", ["1.58-bit"]),
        ("NVFP4, W4A16 and bf16", ["NVFP4", "W4A16", "BF16"]),
        ("Q4 2048 context", ["Q4"]),
    ],
)
def test_quants(text, quants):
    assert values(text, "quant") == quants


@pytest.mark.parametrize(
    "text",
    [
        "it ships in Q4 2025",
        "by early Q2",
        "64-bit Linux on a 256-bit bus",
        "a 32-bit OS",
        "80 FP16 TFLOPS",
        "45 TFLOPS FP32",
        "GGUF, EXL2 or MLX",
        "see x7q4 and q4pz9",
        "tail -f 16",
        "llama_model_loader: - type q6_K: 12 tensors",
        "uma: 0 | fp16: 1",
        "-ctkd q8_0",
        "a bit slow",
        "lm_head in int8",
        "a Q8_0 MTP head",
        "-DGGML_SYCL_F16=ON",
        "Q3.6 27B",
        "Q2: is it worth it?",
        "8-0 was the score",
        "quant: EXL2",
    ],
)
def test_what_is_no_quant(text):
    assert find(text, "quant") == find(text, "kv") == []


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("AWQ", {"method"}),
        ("6-bit", {"bits_only"}),
        ("-m foo-Q6_K.gguf", {"path", "command"}),
        ("-md tiny-Q8_0.gguf", {"path", "command", "draft"}),
        ("mmproj-foo-F16.gguf", {"path", "draft"}),
        ("a Q8_0 draft model", {"draft"}),
        ("128k ctx (q8_0)", {"after_the_window"}),
        ("Q5_K_M, draft model off", set()),
        ("--dtype float16", {"command", "dtype"}),
    ],
)
def test_traits_of_a_quant(text, traits):
    assert [mention.traits for mention in find(text, "quant")] == [traits]


@pytest.mark.parametrize(
    ("text", "k", "v"),
    [
        ("Q8 KV cache", "q8_0", "q8_0"),
        ("q8 kv", "q8_0", "q8_0"),
        ("an 8-bit KV cache", "8-bit", "8-bit"),
        ("Q4 for the cache", "q4_0", "q4_0"),
        ("cache quantized to q8", "q8_0", "q8_0"),
        ("KV cache (fp16)", "f16", "f16"),
        ("fp8 e4m3 KV cache", "fp8_e4m3", "fp8_e4m3"),
        ("kv dtype: fp8", "fp8", "fp8"),
        ("kv:\n\nint8", "int8", "int8"),
        ("48k q5_1 context", "q5_1", "q5_1"),
        ("K at q8_0 and V at q4_0", "q8_0", "q4_0"),
        ("q8_0 K, q5_1 V", "q8_0", "q5_1"),
        ("q8_0 K cache q4_0 V cache", "q8_0", "q4_0"),
        ("turbo5/turbo4 KV cache", "turbo5", "turbo4"),
        ("KV cache: q8_0 / q4_0", "q8_0", "q4_0"),
        ("-ctk q8_0 -fa -ctv q4_0", "q8_0", "q4_0"),
        ("--cache-type-v=q4_0 \\\n --cache-type-k=q8_0", "q8_0", "q4_0"),
        ("-ctk q8_0", "q8_0", None),
        ("--kv-cache-dtype fp8_e5m2", "fp8_e5m2", "fp8_e5m2"),
        ("OLLAMA_KV_CACHE_TYPE=q4_0", "q4_0", "q4_0"),
        ("type_k = f16, type_v = q8_0", "f16", "q8_0"),
        ("K (q8_0): 512.00 MiB, V (f16): 960.00 MiB", "q8_0", "f16"),
        ("--kv-bits 4", "4-bit", "4-bit"),
        ("--quantkv 1", "q8_0", "q8_0"),
        ("cache_mode: 8,4", "8-bit", "4-bit"),
    ],
)
def test_kv_types(text, k, v):
    assert values(text, "kv") == [(k, v)]
    assert values(text, "quant") == []


@pytest.mark.parametrize(
    ("text", "quants", "caches"),
    [
        ("Q4_K_M with q8 cache", ["Q4_K_M"], [("q8_0", "q8_0")]),
        ("32B Q4 KV q8_0", ["Q4"], [("q8_0", "q8_0")]),
        ("Q8 KV cache with Q4", ["Q4"], [("q8_0", "q8_0")]),
        ("fp8 KV cache FP8 weights", ["FP8"], [("fp8", "fp8")]),
        ("IQ4_XS/q8_0 KV", ["IQ4_XS"], [("q8_0", "q8_0")]),
        ("Q6_K cache quantization off", ["Q6_K"], []),
        ("Q8 prompt cache on", ["Q8"], []),
        ("32k context at Q4", ["Q4"], []),
        ("32k Q4 or 16k Q8", ["Q4", "Q8"], []),
    ],
)
def test_weights_and_cache_are_kept_apart(text, quants, caches):
    assert (values(text, "quant"), values(text, "kv")) == (quants, caches)


def test_sides_that_are_far_apart_stay_apart():
    assert values(f"-ctk q8_0 {'and so on ' * 30} -ctv q4_0", "kv") == [("q8_0", None), (None, "q4_0")]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("foo-Q4_K_P.gguf", "Q4_K_P"),
        ("the ZXFP4 build", "ZXFP4"),
        ("-ctk prism3 -ctv prism3", ("prism3", "prism3")),
        ("quant:\n\nsq4x (GGUF)", "SQ4X"),
        ("kv: prism3", ("prism3", "prism3")),
        ("engine: Foobar", "Foobar"),
        ("Setup is FooInfer on Linux", "FooInfer"),
        ("I wrote Foobar.cpp", "foobar.cpp"),
    ],
)
def test_new_names_are_kept_and_marked(text, value):
    assert [mention.value for mention in find(text) if not mention.known] == [value]


@pytest.mark.parametrize(
    ("text", "engine", "traits"),
    [
        ("on llamacpp", "llama.cpp", set()),
        ("ik_llama.cpp is quick", "ik_llama.cpp", set()),
        ("./build/bin/llama-server", "llama.cpp", {"command"}),
        ("vllm serve foo/bar", "vLLM", {"command"}),
        ("python -m mlx_lm.generate", "MLX", {"command"}),
        ("ollama run foo", "Ollama", {"command", "front_end"}),
        ("prompt eval time = 20 ms", "llama.cpp", {"log"}),
        ("prompt eval rate: 90 tokens/s", "Ollama", {"log", "front_end"}),
        ("Avg generation throughput: 41.0 tokens/s", "vLLM", {"log"}),
        ("Generation: 90 tokens, 31.2 tokens-per-sec", "MLX", {"log"}),
        ("CtxLimit:90/4096", "KoboldCpp", {"log", "front_end"}),
        ("31.2 tok/sec • 90 tokens", "LM Studio", {"log", "front_end"}),
        ("the MLX 4-bit quant", "MLX", {"format"}),
        ("MLX is quicker", "MLX", set()),
        ("an exl3 file", "ExLlamaV3", {"format"}),
        ("with -ngl 30", "llama.cpp", {"implied"}),
        ("via OpenRouter", "OpenRouter", {"hosted"}),
        ("I load it in Jan", "Jan", {"front_end"}),
        ("~/.lmstudio/models/a.gguf", "LM Studio", {"front_end", "path"}),
        ("under vLMM", "vLLM", set()),
        ("with lama.cpp", "llama.cpp", set()),
    ],
)
def test_engines(text, engine, traits):
    assert [(mention.value, mention.traits) for mention in find(text, "engine")] == [(engine, traits)]


@pytest.mark.parametrize(
    "text",
    [
        "20 tokens per sec and 2s to first token",
        "does llama run on it?",
        "bought in Jan 2025",
        "transformers are quadratic",
        "local AI is fun, and so are LLMs and a VLM",
        "cerebral slang about Mistrals",
        "src/sampler.cpp and parser.cpp:42",
        "whisper.cpp",
        "my setup is great with two cards",
        "backend: Vulkan",
        "ngl that is fast",
    ],
)
def test_what_is_no_engine(text):
    assert find(text, "engine") == []


@pytest.mark.parametrize(
    ("text", "engines"),
    [
        ("llama-server -m foo.gguf -fmoe", ["ik_llama.cpp"]),
        ("unlike llama.cpp: ik_llama.cpp/build/bin/llama-cli", ["ik_llama.cpp"]),
        ("llama.cpp first:\nllama-bench -ngl 9\nthen:\nllama-bench -ngl 9 -rtr 1", ["llama.cpp", "ik_llama.cpp"]),
    ],
)
def test_a_shared_command_goes_to_the_fork_that_it_shows(text, engines):
    assert [mention.value for mention in find(text, "engine") if "command" in mention.traits] == engines


def test_a_new_engine_is_one_throughout_its_post():
    text = "Setup is Foobar 0.1.39 with two cards. Foobar is quick."
    assert values(text, "engine") == ["Foobar", "Foobar"]
    assert [(mention.value, mention.traits) for mention in find(text, "engine_version")] == [("0.1.39", {"of:Foobar"})]


@pytest.mark.parametrize(
    ("text", "versions"),
    [
        ("llama.cpp b7001 (Vulkan)", ["b7001"]),
        ("since b7001", ["b7001"]),
        ("build: 1a2b3c4 (7001)", ["b7001"]),
        ("build: 7001 (1a2b3c4d)", ["b7001"]),
        ("llama.cpp commit 1a2b3c4", ["1a2b3c4"]),
        ("vllm==0.12.1", ["0.12.1"]),
        ("LM Studio (v0.4.1)", ["0.4.1"]),
        ("KoboldCpp 1.99.", ["1.99"]),
        ("MLX 31.5, Ollama 1.5 t/s, vLLM 1.8x", []),
        ("a B7001 board and 70b 4096", []),
    ],
)
def test_versions(text, versions):
    assert values(text, "engine_version") == versions


@pytest.mark.parametrize(
    ("text", "backends"),
    [("Vulcan beats rocm", ["Vulkan", "ROCm"]), ("Metal,BLAS", ["Metal"]), ("bare metal with 5000 CUDA cores", [])],
)
def test_backends(text, backends):
    assert values(text, "backend") == backends


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("llama-server -m a.gguf -ngl 99 -fa --port 80", {"gpu_layers": 99, "flash_attention": True}),
        ("llama-cli \\\n  -t 8 \\\n\n  --ubatch-size=256 ^\n -b 1024", {"threads": 8, "ubatch": 256, "batch": 1024}),
        ("-fa off --no-mmap", {"flash_attention": False, "mmap": False}),
        ("add -fa and -ngl -1.", {"flash_attention": True, "gpu_layers": -1}),
        ("—n-cpu-moe 12", {"cpu_moe_layers": 12}),
        ("-ot 'blk.[0-9].ffn=CPU'", {"override_tensor": "blk.[0-9].ffn=CPU"}),
        ("-md tiny.gguf", {"speculative": True}),
        ("--spec-type none", {"speculative": False}),
        ("""--speculative-config '{"method": "mtp"}'""", {"speculative": True}),
        ('["-ngl", "40", "--mlock", "-t", "6"]', {"gpu_layers": 40, "mlock": True, "threads": 6}),
        ('bash -c "llama-server -t 6 --mlock"', {"threads": 6, "mlock": True}),
        ("docker run -t --gpus all -p 80:80 vllm/vllm-openai --model a/b -tp 2", {"tensor_parallel": 2}),
        ("docker run --rm my/image --n-gpu-layers 30", {"gpu_layers": 30}),
        ("llama-server --warp-size 64 --api-key hunter2 --admin-secret x1", {"--warp-size": 64}),
        ("OLLAMA_FLASH_ATTENTION=1", {"flash_attention": True}),
        ('{"num_gpu": 20, "num_thread": 6}', {"gpu_layers": 20, "threads": 6}),
        ("tensor_parallel_size: 4\nn-gpu-layers = 12", {"tensor_parallel": 4, "gpu_layers": 12}),
        ("llama_context: flash_attn = enabled", {"flash_attention": True}),
        ("load_tensors: offloaded 30/33 layers to GPU", {"gpu_layers": 30}),
        ("flash attention on", {"flash_attention": True}),
        ("without FA", {"flash_attention": False}),
        ("Flash Attention: OFF", {"flash_attention": False}),
        ("flash attention is not enabled", {"flash_attention": False}),
        ("| Flash attention | no |", {"flash_attention": False}),
        ("its MTP draft head", {"speculative": True}),
        ("no speculative decoding", {"speculative": False}),
        ("mtp (multi-token prediction):\n\noff", {"speculative": False}),
        ("16 threads, TP=2, ubatch 448", {"threads": 16, "tensor_parallel": 2, "ubatch": 448}),
        ("I offload 20 layers to the GPU", {"gpu_layers": 20}),
        ("GPU offload: 28/48", {"gpu_layers": 28}),
        ("the experts of 14 layers stay on the CPU", {"cpu_moe_layers": 14}),
        ("tensor parallel across 4 GPUs", {"tensor_parallel": 4}),
        ("batch=2048/512", {"batch": 2048, "ubatch": 512}),
    ],
)
def test_flags(text, flags):
    assert sorted(values(text, "flag")) == sorted(flags.items())


@pytest.mark.parametrize(
    "text",
    [
        "cmake -B build -DGGML_CUDA=ON -t 8",
        "pip install -U vllm --pre",
        "git clone -b 1234 llama.cpp",
        "llama-bench -fa 0,1 -ub 256,512",
        "-fa auto",
        "pros:\n-parallel 4 cards\n-fit in the case",
        "8 cores, 16 threads",
        "batch size 4",
        "offload 10 layers to the CPU",
        "it has 48 layers",
        "a speculative purchase",
        "TP 850W",
        "| model | fa | test |\n| --- | --- | --- |",
        '"rope_scaling": null',
    ],
)
def test_what_is_no_flag(text):
    assert find(text, "flag") == []


@pytest.mark.parametrize(
    ("text", "traits"),
    [
        ("-fa 1", {"command"}),
        ("flash_attn = 1", {"log"}),
        ("FA enabled", {"prose"}),
        ("flash attention on my card", {"prose", "bare"}),
        ("with flash attention", {"prose", "bare", "with"}),
        ("Foobar-9B-MTP-GGUF", {"prose", "bare", "path"}),
    ],
)
def test_traits_of_a_flag(text, traits):
    assert [mention.traits for mention in find(text, "flag")] == [traits]


@pytest.mark.parametrize(
    ("text", "contexts"),
    [
        ("llama-server -c 16384", [16384]),
        ("--max-model-len 32k", [32768]),
        ("--ctx-size=32,768", [32768]),
        ("PARAMETER num_ctx 8192", [8192]),
        ("max_seq_len: 4096", [4096]),
        ("n_ctx = 4096\nn_ctx_train = 131072\nfoo.context_length = 131072", [4096]),
        ("-c 0, --max-model-len -1", []),
        ("context length: 8192", []),
        ("wget -c 8192", []),
    ],
)
def test_context_windows(text, contexts):
    assert values(text, "context") == contexts
    assert find(text, "flag") == []


def test_users_entries_are_found():
    own = Gazetteers(
        quants=(QuantEntry(name="SQUISH", aliases=("house blend",)),),
        engines=(EngineEntry(name="Foobar", commands=("foobar-serve",)),),
        flags=(FlagEntry(name="warp", type="integer", aliases=("--warp-size",)),),
    )
    found = finder(own)("house blend: foobar-serve --warp-size 64")
    assert [(mention.value, mention.known) for mention in found] == [
        ("SQUISH", True),
        ("Foobar", True),
        (("warp", 64), True),
    ]


PIECES = ["Q4", "_K_M", "q8_0", "KV", "cache", "-ctk", "-ngl", "FA", "llama-server", ".cpp", "engine:", "bit", "b", "İ"]
JOINTS = [" ", "\n", "|", "/", "=", '"', "-", ",", "4", "1024", "²", "٤"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES + JOINTS), max_size=25).map("".join))
def test_spans_lie_in_the_text_and_no_format_is_both_weights_and_cache(text):
    assert all(0 <= mention.start < mention.end <= len(text) for mention in find(text))
    caches = {mention.end for mention in find(text, "kv")}
    assert caches.isdisjoint(mention.end for mention in find(text, "quant"))


@pytest.mark.parametrize(
    ("text", "quants"),
    [
        ("TQ2_0 - 2.06 bpw ternary", ["TQ2_0"]),
        ("I2_S - 2 bpw ternary", ["I2_S"]),
        ("(Q5_K - M)", ["Q5_K_M"]),
        ("IQ2_TN", ["IQ2_TN"]),
        ("the Q8s are slow", ["Q8"]),
        ("NVFP4-Q8_0", ["NVFP4"]),
        ("NEON = 0 | FP16_VA = 0 |", []),
        ("--output-tensor-type q6_K", []),
        ("ffn_down_exps=iq3_k", []),
    ],
)
def test_quants_in_logs_and_recipes(text, quants):
    assert values(text, "quant") == quants


@pytest.mark.parametrize(
    ("text", "quants", "caches"),
    [
        ("I compared f16, q8_0 and q4_0 KV cache", [], ["f16", "q8_0", "q4_0"]),
        ("KV cache at q8_0 or q4_0", [], ["q8_0", "q4_0"]),
        ("I switched the KV cache from f16 to q8_0", [], ["f16", "q8_0"]),
        ("KV cache: q8_0 (was f16)", [], ["q8_0", "f16"]),
        ("Q4_0 and q8_0 KV cache", ["Q4_0"], ["q8_0"]),
        ("q8_0 cache vs FP8 weights", ["FP8"], ["q8_0"]),
    ],
)
def test_the_types_that_one_cache_was_tried_with(text, quants, caches):
    assert (values(text, "quant"), [k for k, _ in values(text, "kv")]) == (quants, caches)
