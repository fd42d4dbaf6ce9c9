"""Options whose meaning depends on their command, their value or the options beside them."""

import pytest

from benchsift.corpus.post import Post
from benchsift.extract.mentions.flags.placing import flag_placements
from benchsift.extract.reading import PostReader
from benchsift.gazetteers.loader import shipped_gazetteers

READER = PostReader(shipped_gazetteers())


def mentions(text, kind):
    return READER.read(Post("", text)).mentions.of(kind)


@pytest.mark.parametrize(
    ("text", "kind", "values"),
    [
        ("llama-server -c 65536 -np 2", "context", [32768]),
        ("llama-server --parallel 4 --ctx-size 65536 -kvu", "context", [65536]),
        ("llama-server -c 65536 -np -1", "context", [65536]),
        ("vllm serve m --max-model-len 65536 --max-num-seqs 4", "context", [65536]),
        ("LLAMA_ARG_CTX_SIZE=65536\nLLAMA_ARG_N_PARALLEL=2", "context", [32768]),
        ("OLLAMA_CONTEXT_LENGTH=65536 OLLAMA_NUM_PARALLEL=2", "context", [65536]),
        ("python -m mlx_lm benchmark --batch-size 4", "concurrency", [4]),
        ("[big]\nfit-ctx = 4096\n; the window\nc = 24576", "context", [24576]),
        ("``` [*] flash-attn = on c = 24576 np = 3 ```", "context", [8192]),
        ("a = 2\nc = 24576", "context", []),
        ("[*]\nflash-attn = on\nthreads = 6", "flag", [("flash_attention", True), ("threads", 6)]),
        ("llama-bench -m m.gguf -d 8192", "depth", [8192]),
        ("llama-bench -m m.gguf -d 0,8192", "depth", []),
        ("mlx_lm.benchmark -p 1024 -b 4", "depth", [1024]),
        ("mlx_lm.benchmark -p 1024 -b 4", "concurrency", [4]),
        ("llama-server -b 512 -ub 512", "concurrency", []),
        ("vllm bench serve --max-concurrency 6", "concurrency", [6]),
        ("vllm serve m -pp 3 -ep", "flag", [("pipeline_parallel", 3), ("expert_parallel", True)]),
        ("vllm serve m -sc.num_speculative_tokens 3", "flag", [("speculative", True), ("draft_max", 3)]),
        ("""vllm serve m -sc '{"num_speculative_tokens": 3}'""", "flag", [("speculative", True), ("draft_max", 3)]),
        ("koboldcpp --lowvram --moecpu 12", "flag", [("kv_offload", False), ("cpu_moe_layers", 12)]),
        ("llama-server --n-cpu-moe 0 --cpu-moe-draft", "placement", []),
        ("[2026-01-05 08:00:00 DP0 TP1] Decode batch", "flag", []),
        ("| NKVO | t/s |\n|---|---|\n| 1 | 30.5 |", "flag", [("kv_offload", False)]),
        ("with 24/36 GPU offloaded", "flag", [("gpu_layers", 24)]),
    ],
)
def test_what_a_command_sets(text, kind, values):
    assert [mention.value for mention in mentions(text, kind)] == values


@pytest.mark.parametrize(
    ("text", "placement"),
    [
        ("llama-server -ngl all", "gpu"),
        ("llama-server -ngl auto", None),
        ("llama-server -ngl -1", None),
        ("Llama(n_gpu_layers=-1)", "gpu"),
        ("llama-server -ngl 40", None),
        ("llama-server -dev none", "cpu"),
        ("llama-server -dev CUDA0", None),
        ("koboldcpp --usecpu model.gguf", "cpu"),
        ("koboldcpp --moecpu --quiet", "hybrid"),
        ("llama-server -ncmoe 0", None),
        ('CUDA_VISIBLE_DEVICES="" llama-cli', "cpu"),
        ("CUDA_VISIBLE_DEVICES=-1 ollama serve", "cpu"),
        ("CUDA_VISIBLE_DEVICES=1 ollama serve", None),
        ("lms load m --gpu off", "cpu"),
        ("lms load m --gpu 0.6", "hybrid"),
        ("lms load m --gpu=max", "gpu"),
        ("sglang serve --kt-cpuinfer 16", "hybrid"),
        ("vllm serve m --cpu-offload-gb 10", "hybrid"),
    ],
)
def test_where_a_flag_puts_the_weights(text, placement):
    assert next((sign[0] for sign in flag_placements(mentions(text, "flag"))), None) == placement


@pytest.mark.parametrize(
    ("text", "engines"),
    [
        ("Quillfish, a small C++ inference engine for phones", ["Quillfish"]),
        ("[Q7-Core](https://example.org), a tiny 1.58-bit LLM engine", ["Q7-Core"]),
        ("I ported my Quillfish inference engine", ["Quillfish"]),
        ("an engine called [Quillfish](https://example.org), in Zig", ["Quillfish"]),
        ("IK is faster than mainline here", ["ik_llama.cpp", "llama.cpp"]),
        ("mainline vLLM on a mainline kernel", ["vLLM"]),
        ("cerebras_Foobar-9B.gguf, not Groq/Cerebras", ["Groq", "Cerebras"]),
        ("the change is in ggml-cpu.cpp and some_mat_mul.cpp", []),
        ("Here is a fast inference engine", []),
        ("I wrote my Rust inference engine", []),
        ("the file is lmstudio-community/Qwen3-8B-GGUF", []),
        ("with the same llama flags", ["llama.cpp"]),
        ("prompt_tokens_per_sec is high", []),
    ],
)
def test_words_that_name_an_engine(text, engines):
    assert [mention.value for mention in mentions(text, "engine")] == engines


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("ik_llama beats mainline llama.cpp", [False, True]),
        ("| test | llama.cpp | Ollama |\n|---|---|---|\n| tg | 30 t/s | 25 t/s |", [True, True]),
        ("| engine | t/s |\n|---|---|\n| MLX | 30 |\n| LM Studio | 25 |", [True, True]),
        ("In LM Studio:\n\n| engine | t/s |\n|---|---|\n| MLX | 30 |", [False, False]),
    ],
)
def test_a_name_that_means_no_fork_or_front_end(text, exact):
    assert ["exact" in mention.traits for mention in mentions(text, "engine")] == exact
