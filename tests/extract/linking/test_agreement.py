"""A number's setup agrees with the rest of its post: its comparisons, its counts and the program that gave it."""

import pytest

SERVER = "llama-server -m Qwen3-14B-Q4_K_M.gguf -c 32768 -ctk q8_0 -ctv q8_0 -ngl 99"
BENCH_HEADER = "| model | size | params | backend | ngl | {} | test | t/s |\n|---|---|---|---|---|---|---|---|\n"
BENCH_ROW = "| qwen3 14B Q4_K - Medium | 8.38 GiB | 14.77 B | CUDA | 99 | {} | tg128 | {} ± 0.12 |\n"
DEVICES = "  Device 0: NVIDIA GeForce RTX 4090, VMM: yes\n  Device 1: NVIDIA GeForce RTX 3060, VMM: yes\n"


def bench(column, *cells):
    return BENCH_HEADER.format(column) + "".join(BENCH_ROW.format(*each) for each in cells)


@pytest.mark.parametrize(
    ("text", "columns", "found"),
    [
        (
            "M4 Pro vs M2 Pro\n\nA week with both.\n\nQwen3-8B 4-bit: 48 vs 36 tok/s",
            "value hardware",
            [(48, "M4 Pro"), (36, "M2 Pro")],
        ),
        (
            "Qwen3-4B does 95 t/s on an M4 Pro & 21 t/s on an iPhone 16 Pro",
            "hardware",
            ["M4 Pro", "iPhone 16 Pro"],
        ),
        (
            "Two models on my RTX 4090\n\nI tried Qwen3-32B and Qwen3-30B-A3B. The MoE gives me 150 t/s. "
            "The dense one gives me 38 t/s.",
            "model",
            ["Qwen3-30B-A3B", "Qwen3-32B"],
        ),
        (
            "Qwen3-32B on an H100\n\nWe tried AWQ.\n\n- AWQ gets 96 tok/s, baseline FP16 gets 41 tok/s.",
            "quant",
            ["AWQ", "FP16"],
        ),
        (
            "Qwen3-4B-Q8_0 is on my disk too.\n\n| Qwen3-14B | tok/s |\n|---|---|\n| Q4_K_M | 61.5 |\n| Q6_K | 48.5 |",
            "model",
            ["Qwen3-14B", "Qwen3-14B"],
        ),
        (
            "Qwen3-8B Q4_K_M\n\nI usually work on the GPU.\n\n| Machine | tok/s |\n|---|---|\n"
            "| RTX 3060 | 55.5 |\n| Ryzen 9 7950X | 11.5 |",
            "hardware",
            ["RTX 3060", "Ryzen 9 7950X"],
        ),
        (
            "Qwen3-32B Q8_0 across two GPUs (RTX 4090 + RTX 3090) gives me 22 t/s.",
            "hardware",
            ["RTX 4090 + RTX 3090"],
        ),
        (
            "My rig\n\nI have 4x RTX 3090. For this test I used two of the cards.\n\nQwen3-32B Q8_0: 23 t/s",
            "hardware",
            ["2x RTX 3090"],
        ),
    ],
)
def test_the_post_settles_a_choice(results, text, columns, found):
    assert results(text, columns) == found


def test_a_benchmark_does_not_take_the_settings_of_a_server(results):
    text = f"My RTX 3090\n\nI serve it so:\n\n```\n{SERVER}\n```\n\n" + bench("fa", (1, 71.25))
    assert results(text, "context kv_k") == [(None, None)]


def test_a_chat_takes_the_settings_of_a_server(results):
    text = f"My RTX 3090\n\nI serve it so:\n\n```\n{SERVER}\n```\n\nThat gives me 68 t/s."
    assert results(text, "context kv_k") == [(32768, "q8_0")]


def test_a_split_of_nothing_leaves_a_card_out(results):
    text = f"Both cards\n\n```\n{DEVICES}" + bench("ts", ("0.00/1.00", 31.25), ("1.00/1.00", 44.75)) + "```"
    assert results(text, "hardware") == ["RTX 3060", "RTX 4090 + RTX 3060"]


def test_a_row_with_one_device_ran_on_one_card(results):
    assert results("My dual RTX 3090 box\n\n" + bench("dev", ("CUDA1", 71.25)), "hardware") == ["RTX 3090"]


def test_rows_cut_from_llama_bench_are_of_its_engine(results):
    rows = BENCH_ROW.format(1, 71.25) + BENCH_ROW.format(0, 66.75)
    assert results(f"On my RTX 3090\n\n{rows}", "engine") == ["llama.cpp", "llama.cpp"]


def test_only_a_log_with_an_acceptance_line_had_a_draft(results):
    timing = "eval time = {} ms / 500 tokens ( {} ms per token, {} tokens per second)\n"
    plain, drafted = timing.format("20000.00", "40.00", "25.00"), timing.format("12500.00", "25.00", "40.00")
    acceptance = "draft acceptance rate = 0.71000 ( 355 accepted / 500 generated)\n"
    text = f"Qwen3-32B Q4_K_M on an RTX 3090\n\n```\n{drafted}{acceptance}```\n\nvs.\n\n```\n{plain}```"
    assert [bool(flag) for flag in results(text, "flags.speculative")] == [True, False]


@pytest.mark.parametrize(
    "settings",
    [
        "It runs with 16k q8_0 context.",
        'command:\n  - "--ctx-size"\n  - "16384"\n  - "--cache-type-k"\n  - "q8_0"\n  - "--cache-type-v"\n  - "q8_0"',
        "docker run -p 8080:8080 my-image:latest -m m.gguf --n-gpu-layers 99 -c 16384 -ctk q8_0 -ctv q8_0",
        "Settings\n\n- CtxSize: 16,384\n- KV cache: q8_0",
    ],
)
def test_a_window_and_its_cache(results, settings):
    ((context, cache),) = results(f"Qwen3-14B Q4_K_M gives me 61 t/s on an RTX 3090\n\n{settings}", "context kv_k")
    assert (context // 1000, cache) == (16, "q8_0")


@pytest.mark.parametrize("parts", ["GPU: ASUS Dual RTX 3060", "GPU: RTX 3060\nDisk: Samsung 980 Pro 2TB"])
def test_a_list_of_parts_with_one_card(results, parts):
    assert results(f"My build\n\n{parts}\n\nQwen3-8B Q4_K_M gives me 55 t/s.", "hardware") == ["RTX 3060"]


def test_a_column_is_not_trusted_with_the_model_of_its_neighbour(rows):
    text = (
        "Qwen3-14B vs Gemma 3 12B on a 4090, both Q4_K_M\n\n| Depth | 14B tok/s | the other tok/s |\n|---|---|---|\n"
        "| 512 | 81.5 | 92.5 |\n| 8192 | 70.5 | 88.5 |"
    )
    trusted = [(row.value, row.model) for row in rows(text) if row.confidence >= 0.8]
    assert [value for value, model in trusted if model == "Qwen3-14B"] == [81.5, 70.5]


def test_the_main_setup_does_not_reach_a_run_aside(results):
    text = (
        "Evening tests\n\nQwen3-32B gives 35 t/s on my RTX 3090. Setup is Ollama with Q4_K_M weights. "
        "The same model under vLLM with AWQ reached 41 tok/s decode and about 1,400 tok/s prefill."
    )
    assert results(text, "engine quant") == [("Ollama", "Q4_K_M"), ("vLLM", "AWQ"), ("vLLM", "AWQ")]


def test_a_rig_that_was_sold_did_not_run(results):
    text = (
        "Why I gave up my tower\n\nI sold my dual RTX 3090 tower and swapped it for a box with a Ryzen AI Max+ 395."
        "\n\nIt is much quieter.\n\nQwen3-30B-A3B Q4_K_M runs at 70 t/s."
    )
    assert results(text, "hardware") == ["Ryzen AI Max+ 395"]


def test_an_earlier_speed_and_a_later_one_are_no_range(results):
    assert results("Qwen3-32B on my RTX 3090, previously 24 t/s to 33 t/s", "value") == [24, 33]


def test_a_reply_with_the_same_file_has_its_quant(results):
    thread = [
        ("ann", "Qwen3-32B Q4_K_M on my RTX 3090\nIt gives me 35 t/s."),
        ("bob", "Same file on my RTX 4090, and I get 41 t/s."),
    ]
    assert results(thread, "model quant hardware") == [("Qwen3-32B", "Q4_K_M", "RTX 4090")]
