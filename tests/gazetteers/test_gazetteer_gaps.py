import json
import runpy
from pathlib import Path

import pytest

main = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "gazetteer_gaps.py")["main"]


def gaps(kind, rows, tmp_path, capsys):
    (tmp_path / "list.json").write_text(json.dumps(rows))
    main([kind, str(tmp_path / "list.json")])
    return [line.split("\t")[:2] for line in capsys.readouterr().out.splitlines()]


def test_models_that_are_new_or_differ(tmp_path, capsys):
    sizes = {"a/Foobar-9B": 9, "a/Foobar-9B-AWQ": 3, "b/Qwen3-8B": 8.2, "b/Qwen3-8B-Otter": 8.2, "b/Qwen3-14B": 20}
    rows = [{"name": name, "parameters_raw": int(size * 1e9), "hf_likes": 500} for name, size in sizes.items()]
    assert gaps("models", rows, tmp_path, capsys) == [["unlisted", "Foobar-9B"], ["differs", "Qwen3-14B"]]


def test_devices_that_are_new_or_lack_a_size(tmp_path, capsys):
    sizes = {"GeForce RTX 9090": 64, "GeForce RTX 3090": 24, "GeForce RTX 3090 GA102": 12}
    rows = [{"name": name, "memory_size_gb": size, "memory_bandwidth_gb_s": 936} for name, size in sizes.items()]
    assert gaps("devices", rows, tmp_path, capsys) == [["unlisted", "GeForce RTX 9090"], ["lacks", "RTX 3090"]]


def test_another_file_is_refused_with_its_cause(tmp_path, capsys):
    with pytest.raises(SystemExit, match="is no list of models: Field required"):
        gaps("models", [{"name": "a/b"}], tmp_path, capsys)
