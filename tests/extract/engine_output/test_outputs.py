"""Every example of `examples.toml`, as it is printed and as it arrives in posts."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.gazetteers.outputs import LogFormat, Slot, output_formats

EXAMPLES = tomllib.loads(Path(__file__).with_name("examples.toml").read_text("utf-8"))
ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "engines.md").read_text("utf-8")
FORMATS = (*output_formats().log, *output_formats().record)
FRAMES = {
    "bare": lambda text: text,
    "fenced": lambda text: f"Here is my run:\n\n```\n{text}\n```",
    "run together": lambda text: f"Here is my run:\n\n``` {' '.join(text.split())} ```",
    "escaped": lambda text: text.replace("_", r"\_").replace("[", r"\[").replace("]", r"\]"),
}


def cases():
    for name, example in EXAMPLES.items():
        for frame in FRAMES:
            if frame != "run together" or not example.get("needs_its_spacing"):
                yield pytest.param(example, frame, id=f"{name}, {frame}")


@pytest.mark.parametrize(("example", "frame"), list(cases()))
def test_examples(results, example, frame):
    wanted = [example.get("all", {}) | row for row in example["rows"]]
    columns = list(dict.fromkeys(["metric", "value", *(column for row in wanted for column in row)]))
    found = [dict(zip(columns, row, strict=True)) for row in results(FRAMES[frame](example["text"]), " ".join(columns))]
    assert [(row["metric"], row["value"]) for row in found] == [
        (row["metric"], pytest.approx(row["value"], rel=1e-3)) for row in wanted
    ]
    for got, want in zip(found, wanted, strict=True):
        setup = {column: None if value == "" else value for column, value in want.items() if column != "value"}
        assert {column: got[column] for column in setup} == setup


def test_each_format_has_an_example(rows):
    used = {item.rule for example in EXAMPLES.values() for row in rows(example["text"]) for item in row.evidence}
    # Its speed is told by the line that it holds.
    assert {each.name for each in FORMATS} - used == {"llama-server JSON log"}


def test_a_formats_engine_is_listed_or_expected_by_an_example():
    expected = {example.get("all", {}).get("engine") for example in EXAMPLES.values()}
    listed = {entry.name for entry in shipped_gazetteers().engines}
    assert {each.engine for each in FORMATS} <= {None, *listed, *expected}


def test_the_docs_list_real_formats_with_their_versions():
    documented = re.findall(r"(?m)^\| `([^`]+)` \| .* \| (.*) \|$", PAGE)
    versions = {each.name: re.sub(r"(?<=not checked).*|;.*", "", each.checked) for each in FORMATS}
    assert documented
    assert [name for name, checked in documented if versions[name] not in checked] == []


def test_the_docs_new_format_needs_no_other_file(tmp_path):
    shutil.copytree(ROOT / "gazetteers", tmp_path / "gazetteers")
    new_format, example = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    with (tmp_path / "gazetteers" / "logs.toml").open("a", encoding="utf-8") as logs:
        logs.write(new_format)
    # The rules are built on import, so they need a process of their own.
    script = """
import pathlib, sys, benchsift.gazetteers.loader as loader
loader.files = lambda package: pathlib.Path(sys.argv[1])
import benchsift
print([(row.metric, row.value, row.engine, row.unknown_fields) for row in benchsift.extract_text(sys.argv[2])])
"""
    command = [sys.executable, "-c", script, tmp_path / "gazetteers", tomllib.loads(example)["Foobar"]["text"]]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.strip() == str([("prefill", 900.0, "Foobar", ["engine"]), ("decode", 45.0, "Foobar", ["engine"])])


def test_a_misspelt_format_is_refused():
    with pytest.raises(ValueError, match="role"):
        Slot.parse("decdoe ms")
    with pytest.raises(ValueError, match="sumed"):
        Slot.parse("decode sumed")
    with pytest.raises(ValueError, match="raech"):
        LogFormat.model_validate({"name": "x", "checked": "x", "lines": [], "raech": 1})
    with pytest.raises(ValueError, match="lower case"):
        LogFormat.model_validate({"name": "x", "checked": "x", "lines": ["Speed: <decode>"]})


@pytest.mark.parametrize("name", ["llama-bench JSON", "Ollama reply", "llama-server reply", "vllm bench result"])
def test_the_order_of_keys_does_not_matter(results, name):
    text, columns = EXAMPLES[name]["text"], "metric value depth model concurrency scope"
    turned = json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(reversed(pairs))), indent=1)
    assert set(results(turned, columns)) == set(results(text, columns))


def test_prose_with_a_logs_words_is_no_log(results):
    assert results("I get this with context length 4096 tokens: 35.5 t/s", "metric value") == [("decode", 35.5)]


def test_a_share_of_drafts_is_read_once(rows):
    found = rows(EXAMPLES["vLLM with drafts"]["text"])
    assert [row.value for row in found if row.metric == "draft_acceptance"] == [0.624]
