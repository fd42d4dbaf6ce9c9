"""Engines' output, with made-up figures."""

import pytest

# For each: the output, and the metric, value and depth of its rows.
LOGS = {
    "llama-server": (
        """
prompt eval time =    2000.00 ms /  1800 tokens (    1.11 ms per token,   900.00 tokens per second)
       eval time =   10000.00 ms /   400 tokens (   25.00 ms per token,    40.00 tokens per second)
      total time =   12000.00 ms /  2200 tokens""",
        [("prefill", 900, 1800), ("decode", 40, 1800)],
    ),
    "llama-cli": (
        """
llama_perf_sampler_print:    sampling time = 20.00 ms / 200 runs ( 0.10 ms per token, 10000.00 tokens per second)
llama_perf_context_print:        load time = 3100.00 ms
llama_perf_context_print: prompt eval time = 500.00 ms / 60 tokens ( 8.33 ms per token, 120.00 tokens per second)
llama_perf_context_print:        eval time = 16000.00 ms / 200 runs ( 80.00 ms per token, 12.50 tokens per second)""",
        [("prefill", 120, 60), ("decode", 12.5, 60)],
    ),
    "llama.cpp with only times": (
        "llama_print_timings: eval time = 25000.00 ms / 100 runs ( 250.00 ms per token)",
        [("decode", 4, None)],
    ),
    "llama.cpp in JSON": (
        """{"timings": {"prompt_n": 300, "prompt_ms": 500.0, "prompt_per_token_ms": 1.67, "prompt_per_second": 600.0,
"predicted_n": 90, "predicted_ms": 2000.0, "predicted_per_token_ms": 22.22, "predicted_per_second": 45.0}}""",
        [("prefill", 600, 300), ("decode", 45, 300)],
    ),
    "Ollama": (
        """
total duration:       11.2s
load duration:        31.5ms
prompt eval count:    26 token(s)
prompt eval duration: 130ms
prompt eval rate:     200.00 tokens/s
eval count:           330 token(s)
eval duration:        11s
eval rate:            30.00 tokens/s""",
        [("prefill", 200, 26), ("decode", 30, 26)],
    ),
    "Ollama's rates": (
        "prompt eval rate: 210.40 tokens/s\neval rate: 31.20 tokens/s",
        [("prefill", 210.4, None), ("decode", 31.2, None)],
    ),
    "vLLM": (
        "INFO 03-02 10:00:01 [loggers.py:1] Avg prompt throughput: 1520.4 tokens/s, "
        "Avg generation throughput: 61.3 tokens/s, Running: 1 reqs, Waiting: 0 reqs, GPU KV cache usage: 4.0%",
        [("prefill", 1520.4, None), ("decode", 61.3, None)],
    ),
    "vLLM when idle": (
        "Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 0.0 tokens/s, Running: 0 reqs",
        [],
    ),
    "vLLM's drafts": ("Accepted throughput: 41.20 tokens/s, Drafted throughput: 66.00 tokens/s", []),
    "vLLM offline": (
        "Processed prompts: 100%| 1/1 [00:04<00:00, est. speed input: 52.10 toks/s, output: 77.30 toks/s]",
        [("prefill", 52.1, None), ("decode", 77.3, None)],
    ),
    "vllm bench serve": (
        """
============ Serving Benchmark Result ============
Request throughput (req/s):              2.40
Output token throughput (tok/s):         612.50
Total Token throughput (tok/s):          1840.20
Mean TTFT (ms):                          420.00
Mean TPOT (ms):                          25.00""",
        [("decode", 612.5, None), ("end_to_end", 1840.2, None), ("ttft", 0.42, None), ("decode", 40, None)],
    ),
    "vllm bench serve's spread": (
        "Median TPOT (ms):    20.00\nP99 TPOT (ms):       40.00\nP99 ITL (ms):        80.00",
        [("decode", 50, None), ("decode", 25, None)],
    ),
    "vllm bench throughput": (
        "Throughput: 2.40 requests/s, 1840.20 total tokens/s, 612.50 output tokens/s",
        [("end_to_end", 1840.2, None), ("decode", 612.5, None)],
    ),
    "SGLang": (
        "[2025-03-02 10:00:01 TP0] Decode batch. #running-req: 1, #token: 812, token usage: 0.01, "
        "gen throughput (token/s): 88.14, #queue-req: 0",
        [("decode", 88.14, 812)],
    ),
    "mlx_lm.generate": (
        "Prompt: 740 tokens, 410.250 tokens-per-sec\nGeneration: 256 tokens, 52.125 tokens-per-sec",
        [("prefill", 410.25, 740), ("decode", 52.125, 740)],
    ),
    "mlx_lm.benchmark": (
        "Averages: prompt_tps=1210.500, generation_tps=64.250, peak_memory=17.100",
        [("prefill", 1210.5, None), ("decode", 64.25, None)],
    ),
    "LM Studio": (
        "42.17 tok/sec • 618 tokens • 0.38s to first token • Stop reason: EOS Token Found",
        [("decode", 42.17, None), ("ttft", 0.38, None)],
    ),
    "LM Studio in JSON": (
        '"stats": {"tokens_per_second": 51.43, "time_to_first_token": 0.111, "generation_time": 0.954}',
        [("decode", 51.43, None), ("ttft", 0.111, None)],
    ),
    "KoboldCpp's benchmark": (
        "ProcessingTime: 4.00s\nProcessingSpeed: 500.00T/s\nGenerationTime: 5.00s\nGenerationSpeed: 20.00T/s",
        [("prefill", 500, None), ("decode", 20, None)],
    ),
    "KoboldCpp": (
        "CtxLimit:2300/8192, Amt:300/300, Init:0.01s, Process:4.00s (500.00T/s), "
        "Generate:15.00s (20.00T/s), Total:19.00s",
        [("prefill", 500, 2000), ("decode", 20, 2000)],
    ),
    "an older KoboldCpp": (
        "ContextLimit: 900/4096, Processing:4.00s (5.0ms/T = 200.00T/s), Generation:10.00s (100.0ms/T = 10.00T/s), "
        "Total:14.00s (7.14T/s)",
        [("prefill", 200, 900), ("decode", 10, 900), ("end_to_end", 7.14, 900)],
    ),
    "TabbyAPI": (
        "INFO: Metrics: 250 tokens generated in 12.0 seconds (Queue: 0.0 s, Process: 0 cached tokens and "
        "1500 new tokens at 750.0 T/s, Generate: 25.0 T/s, Context: 1500 tokens)",
        [("prefill", 750, 1500), ("decode", 25, 1500)],
    ),
    "ExLlamaV2": (
        " -- Response generated in 3.20 seconds, 128 tokens, 40.00 tokens/second (includes prompt eval.)",
        [("end_to_end", 40, None)],
    ),
    "ExLlamaV2's benchmark": (
        " ** Length  1024 tokens:   2300.5000 t/s\n ** Position   896 + 128 tokens:   40.1000 t/s",
        [("prefill", 2300.5, 1024), ("decode", 40.1, 896)],
    ),
    "ExLlamaV2's chat": ("(Context: 25 tokens, response: 310 tokens, 38.21 tokens/second)", [("decode", 38.21, 25)]),
    "ExLlamaV3's chat": (
        "Context: 1,200 new tokens at 900.125 t/s - 0 tokens cached - Generate: 310 tokens at 38.250 t/s",
        [("prefill", 900.125, 1200), ("decode", 38.25, 1200)],
    ),
    "text-generation-webui": (
        "Output generated in 20.00 seconds (15.00 tokens/s, 300 tokens, context 1210, seed 77)",
        [("end_to_end", 15, 1210)],
    ),
}


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("frame", ["{}", "Here is my run:\n\n```\n{}\n```"], ids=["bare", "fenced"])
def test_logs(results, name, frame):
    log, wanted = LOGS[name]
    assert results(frame.format(log), "metric value depth") == wanted


@pytest.mark.parametrize(
    ("name", "engine"),
    [
        ("llama-cli", "llama.cpp"),
        ("Ollama", "Ollama"),
        ("vLLM", "vLLM"),
        ("SGLang", "SGLang"),
        ("mlx_lm.generate", "MLX"),
        ("LM Studio", "LM Studio"),
        ("KoboldCpp", "KoboldCpp"),
    ],
)
def test_a_log_gives_its_engine_away(results, name, engine):
    assert set(results(LOGS[name][0], "engine")) == {engine}


def test_a_log_that_lost_its_line_ends_reads_the_same(results):
    log, wanted = LOGS["llama-server"]
    assert results(" ".join(log.split()), "metric value depth") == wanted


@pytest.mark.parametrize(("running", "is_sum"), [(1, False), (12, True)])
@pytest.mark.parametrize("name", ["vLLM", "SGLang"])
def test_a_server_sums_over_its_running_requests(results, name, running, is_sum):
    log = LOGS[name][0].replace("Running: 1", f"Running: {running}").replace("req: 1", f"req: {running}")
    scope, concurrency = results(log, "scope concurrency")[-1]
    assert (scope == "aggregate", concurrency) == (is_sum, running)


def test_prose_with_a_logs_words_is_no_log(results):
    assert results("I get this with context length 4096 tokens: 35.5 t/s", "metric value") == [("decode", 35.5)]


def test_koboldcpp_tells_its_window(results):
    assert results(LOGS["KoboldCpp"][0], "context") == [8192, 8192]
