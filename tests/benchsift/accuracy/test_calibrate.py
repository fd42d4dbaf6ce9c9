"""The script for the confidence's last step."""

import tomllib

from benchsift.accuracy.calibrate import calibrate
from benchsift.extract.finish.confidence.chances import confidence_of
from benchsift.extract.finish.confidence.signs import RowSigns
from benchsift.gazetteers.calibration import Calibration


def posts(card):
    label = {"model": "Qwen3-32B", "quant": "Q4_K_M", "hardware": [f"1x {card}"]}
    return [(f"I get {n} t/s with Qwen3-32B Q4_K_M on my RTX 3090.", [label | {"value": n}]) for n in range(21, 41)]


def test_rows_that_prove_wrong_are_no_longer_trusted(labelled, tmp_path, capsys):
    def run(card):
        output = tmp_path / f"{card}.toml"
        calibrate([labelled(*posts(card), name=card)], output)
        figures = dict(line.split() for line in capsys.readouterr().out.splitlines() if "coverage" in line)
        return Calibration(**tomllib.loads(output.read_text("utf-8"))), figures["trusted_coverage"]

    (right, covered), (wrong, _) = run("RTX 3090"), run("RTX 4090")
    assert float(covered) == 1
    assert wrong.offset < 0 < right.offset
    assert confidence_of(RowSigns({}, [], [], []), {"value": 0.97}, wrong) < 0.5
