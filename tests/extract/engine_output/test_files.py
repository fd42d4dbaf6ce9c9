"""Files that an engine wrote, given to `ingest` or `extract`."""

import json
import tomllib
from pathlib import Path

import pytest

import benchsift
from benchsift.extract.engine_output.records.files import is_engine_output

EXAMPLES = tomllib.loads(Path(__file__).with_name("examples.toml").read_text("utf-8"))
FILES = {
    "bench.json": "llama-bench JSON",
    "bench.jsonl": "llama-bench JSON lines on the CPU",
    "bench.csv": "llama-bench CSV",
    "bench.md": "llama-bench",
    "bench.sql": "llama-bench SQL",
    "batched.jsonl": "llama-batched-bench JSON lines",
    "server.json": "llama-server reply",
    "ollama.json": "Ollama reply",
    "load.json": "vllm bench result",
    "kobold.csv": "KoboldCpp's benchmark as CSV",
    "no-suffix": "vllm bench throughput as JSON",
}


def speeds(paths):
    rows, refusals = benchsift.extract_files(paths, workers=1)
    assert refusals == []
    return [row for row in rows if row.unit in ("tok/s", "s")]


def test_a_file_gives_the_rows_of_its_text_and_quotes_it(tmp_path):
    for file, name in FILES.items():
        (tmp_path / file).write_text(EXAMPLES[name]["text"])
    rows = speeds([tmp_path / file for file in FILES])
    for file, name in FILES.items():
        own = [row for row in rows if row.post_id == file]
        assert [row.value for row in own] == pytest.approx([row["value"] for row in EXAMPLES[name]["rows"]])
        quotes = (item for row in own for item in row.evidence)
        assert all(EXAMPLES[name]["text"][item.start_char : item.end_char] == item.text for item in quotes)


def test_a_file_that_a_shell_or_a_spreadsheet_saved_reads_the_same(tmp_path):
    table = EXAMPLES["llama-bench CSV"]["text"]
    (tmp_path / "shell.csv").write_text(table, "utf-16", newline="\r\n")
    cells = [line.strip('"').split('","' if '"' in line else ",") for line in table.splitlines()]
    (tmp_path / "tabs.tsv").write_text("\n".join(map("\t".join, cells)))
    german = "\n".join(";".join(row).replace("2950.25", "2950,25").replace("64.5", "64,5") for row in cells)
    (tmp_path / "german.csv").write_text(german, "utf-8-sig")
    assert [(row.metric, row.value) for row in speeds([tmp_path])] == [("prefill", 2950.25), ("decode", 64.5)] * 3


def test_the_lines_that_an_engine_logs_first_may_be_in_the_file(tmp_path):
    logged = "ggml_cuda_init: found 2 CUDA devices:\n  Device 0: NVIDIA GeForce RTX 3090, VMM: yes\n"
    for file in ("bench.json", "bench.csv"):
        (tmp_path / file).write_text(logged + EXAMPLES[FILES[file]]["text"])
    assert [row.value for row in speeds([tmp_path])] == [2950.25, 64.5] * 2


def test_a_streamed_reply_gives_its_timings_and_nothing_that_it_says(tmp_path):
    said = ['Try {"a": "b", "tps": 7}', " at 90 t/s on an RTX 4090, see https://example.org/a", "\\"]
    lines = [{"model": "qwen3:8b", "message": {"role": "assistant", "content": piece}} for piece in said]
    lines.append({"model": "qwen3:8b", "done": True, "eval_count": 60, "eval_duration": 2_000_000_000})
    (tmp_path / "chat.jsonl").write_text("\n".join(json.dumps(line, separators=(",", ":")) for line in lines))
    assert [(row.value, row.model, row.hardware) for row in speeds([tmp_path])] == [(30, "Qwen3-8B", None)]


@pytest.mark.parametrize(
    "head",
    [
        json.dumps({"id": 1, "content": EXAMPLES["Ollama reply"]["text"]}),
        json.dumps({"id": 1, "text": "Is this slow?", "eval_duration": 9}),
        json.dumps([{"message": "Hello", "pl": 1}]),
        "id,body,avg_ts\n1,Is this slow?,31",
        'id,message\n1,"n_gen,avg_ts\n128,31"',
    ],
)
def test_posts_that_hold_an_output_stay_posts(head):
    assert not is_engine_output(head)
