"""A `console` block of the manual shows what its command prints on the samples. A line `...` stands for any."""

import re
import shlex
from pathlib import Path

import pytest

import benchsift

ROOT = Path(__file__).parents[3]
SESSIONS = [
    pytest.param(command, shown, id=f"{page.name}: {command[:30]}")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    for command, shown in re.findall(r"```console\n\$ benchsift (.*)\n((?s:.*?))```", page.read_text("utf-8"))
]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    db = tmp_path_factory.mktemp("manual") / "samples.duckdb"
    benchsift.ingest(ROOT / "corpus" / "samples", db, workers=1)
    return db


@pytest.mark.parametrize(("command", "shown"), SESSIONS)
def test_the_output_is_as_shown(command, shown, samples, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    printed = "".join(f"{line.rstrip()}\n" for line in cli(*shlex.split(command), "--db", samples).stdout.splitlines())
    pattern = "".join("(?:.*\n)*" if line == "..." else f"{re.escape(line)}\n" for line in shown.splitlines())
    assert re.fullmatch(pattern, printed.rstrip("\n") + "\n"), printed
