import json
import subprocess
import sys

import pytest

from benchsift.corpus.post import Post
from benchsift.normalize.canonical import Device
from benchsift.review.showing.excerpts import Mark, Piece, excerpt
from benchsift.review.showing.printing import Printer
from benchsift.warehouse.connection import writing

HOSTILE = "\x1b[2J\x1b]0;title\x07 [/bold] [link=x] \u202e"


@pytest.fixture
def shown(cli, store, make_row):
    """The values of the rows that the report lists, the lowest first."""
    rig = [Device("RTX 3090", 2), Device("Tesla P40")]
    store(
        [
            make_row(1, confidence=0.5, doubts=["model: close (a or b)", "quant: far"]),
            make_row(2, confidence=0.1, doubts=["model: close (c or d)"], model="Qwen3-8B", hardware=rig),
            make_row(3, confidence=0.7, model="Gemma-3-27B", hardware=[Device("RTX 3090 Ti")]),
            make_row(4, confidence=0.8),
            make_row(5, confidence=0.1, basis="estimated"),
            make_row(6, confidence=0.1, metric="vram"),
        ]
    )
    return lambda *arguments: sorted(row["value"] for row in json.loads(cli("review", "-f", "json", *arguments).stdout))


@pytest.mark.parametrize(
    ("arguments", "values"),
    [
        ([], [1, 2, 3]),
        (["--threshold", 0.6], [1, 2]),
        (["--threshold", 1], [1, 2, 3, 4]),
        (["--model", "qwen3"], [1, 2]),
        (["--model", "qwen 3 8b"], [2]),
        (["--hardware", "3090"], [1, 2]),
        (["--hardware", "p40"], [2]),
        (["--hardware", "4090"], []),
        (["--field", "quant"], [1]),
        (["--source", "BY-HAND"], [1, 2, 3]),
        (["--source", "%"], []),
        (["--estimated"], [5]),
        (["--limit", 2, "--page", 2], [2]),
    ],
)
def test_filters_and_pages(shown, arguments, values):
    assert shown(*arguments) == values


def test_a_report_or_ids_open_trusted_and_decided_rows_too(cli, store, make_row):
    page = Post("t3_page", "Cards: 31 t/s, 32 t/s, 33 t/s and 34 t/s.")
    cards = {31: "page#1", 32: "page#1", 33: "page#1", 34: "page#2"}
    store([make_row(value, post=page, report_id=card, id=f"abc{value}") for value, card in cards.items()], [page])
    cli("accept", "abc31")
    cli("reject", "abc33")

    def listed(*arguments, stdin=None):
        return sorted(row["value"] for row in json.loads(cli("review", "-f", "json", *arguments, stdin=stdin).stdout))

    assert listed("--report", "page#1") == [31, 32]
    assert listed("--report", "t3_page") == [31, 32, 34]
    assert listed("abc34", "-", stdin="abc31") == [31, 34]
    assert "(accepted)" in cli("review", "--report", "page#1").stdout
    assert "Nearest: t3_page" in cli("review", "--report", "t3_pagee").stderr


@pytest.mark.usefixtures("shown")
def test_the_report_opens_with_the_doubts_by_kind_and_names_the_next_page(cli):
    result = cli("review", "--limit", 2)
    assert result.stdout.splitlines()[:3] == [
        "3 rows in 3 posts to review, those first that do most to the answers",
        "  2  model: close",
        "  1  quant: far",
    ]
    assert "Rows 1-2 of 3. Next: --page 2." in result.stderr
    assert "Nearest" in cli("review", "--hardware", "rtx banana 3090").stderr
    assert cli("review", "--interactive").exit_code == 2


def test_a_row_shows_its_words_at_80_columns(cli, store, quoted_row, quote, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    top = Post("t3_a", "Qwen3 32B is out")
    reply = Post("t1_b", f"{'So much to say. ' * 30}My 3090 does\n35 t/s {'x' * 200} {'and more ' * 30}", top.id)
    row = quoted_row(35, reply, {"hardware": "3090"}, doubts=[f"model: taken from above ({'why ' * 30})"])
    row.evidence.append(quote("model", top, "Qwen3 32B"))
    store([row], [top, reply])
    report = cli("review").stdout
    for words in ("  ^ «model: Qwen3 32B» is out", "«hardware: 3090»", "«value: 35»", "? model: taken from above"):
        assert words in report
    assert max(map(len, report.splitlines())) <= 80


def test_marks_are_coloured_in_a_terminal(capsys):
    Printer(80, colour=True).quotation([Piece("a «b» "), Piece("3090", ("hardware",))], "", keep_lines=False)
    assert capsys.readouterr().out.startswith("a «b» \x1b[92m")


def test_marks_that_overlap_become_one():
    pieces = excerpt("a Qwen-Q4 b", [Mark(2, 9, "model"), Mark(7, 9, "quant")], [(0, 11)])
    assert "".join(piece.labelled for piece in pieces) == "a «model, quant: Qwen-Q4» b"


def test_explain_marks_the_source_and_weighs_the_candidates(cli, sql, write_posts):
    top = {"id": "1", "text": "Qwen3-32B is out"}
    cli("ingest", write_posts(top, {"id": "2", "parent_id": "1", "text": "Qwen3-32B on my RTX 3090 gets 35 t/s."}))
    [(row_id,)] = sql("SELECT id FROM measurements")
    explained = cli("explain", row_id[:6]).stdout
    assert "«model: Qwen3-32B» on my «hardware" in explained
    assert '1x RTX 3090  from "RTX 3090"' in explained
    candidates = [each for each in json.loads(cli("explain", row_id, "-f", "json").stdout) if each["field"] == "model"]
    assert [(each["candidate"], each["taken"]) for each in candidates] == [("Qwen3-32B", True), ("none", False)]
    feature, weight = next(iter(candidates[0]["features"].items()))
    assert f"{weight:+.2f}  {feature}" in explained
    cli("correct", row_id, "model=")
    assert "model: none  (set in review)" in cli("explain", row_id).stdout


def test_escape_codes_and_markup_stay_text_in_every_view(cli, sql, write_posts):
    text = f"{HOSTILE} Foobar-2-14B-Q4_K_M.gguf {HOSTILE} gets 35 t/s {HOSTILE}"
    cli("ingest", write_posts({"id": HOSTILE, "author": HOSTILE, "text": text}))
    [(row_id,)] = sql("SELECT id FROM extracted")
    views = [cli("review", "--threshold", 1), cli("explain", row_id), cli("names", "-f", "csv"), cli("names")]
    cli("accept", row_id)
    views += [cli("decisions"), cli("query", "SELECT text FROM posts"), cli("export")]
    for result in views:
        assert "[link=x]" in result.stdout
        assert not {"\x1b", "\x07", "\u202e"} & set(result.stdout + result.stderr)


@pytest.mark.usefixtures("two_rows")
def test_the_report_loads_nothing_slow(db):
    def imported_by(*arguments):
        command = [sys.executable, "-X", "importtime", *arguments]
        result = subprocess.run(command, capture_output=True, text=True, check=True)
        return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}

    imported = imported_by("-m", "benchsift", "review", "--db", db)
    assert "duckdb" in imported
    slow = {"spacy", "pint", "textual", "rich.console", "benchsift.extract.row", "benchsift.estimates.model"}
    assert not imported & slow
    # Older releases of DuckDB load numpy themselves.
    assert "numpy" not in imported or "numpy" in imported_by("-c", "import duckdb; duckdb.execute('SELECT ?', [1])")


@pytest.mark.usefixtures("two_rows")
@pytest.mark.parametrize("command", ["review", "names"])
def test_posts_that_no_ingest_has_read_are_told(cli, db, command):
    assert "Not read yet" not in cli(command).stderr
    with writing(db) as connection:
        connection.execute("DELETE FROM readings")
    assert "Not read yet: 1 post" in cli(command).stderr


@pytest.mark.usefixtures("two_rows")
def test_the_log_shows_changes_in_words(cli):
    cli("correct", "aaaa1111", "value=36", "hardware=2x 3090", "quant=", "flags.threads=8")
    listed = cli("decisions").stdout
    for words in ("value=36", "hardware=2x RTX 3090", "quant=none", "flags=threads=8"):
        assert words in listed


def test_a_reddit_post_with_no_address_gets_its_link(store, make_row, cli):
    store([make_row(confidence=0.5, post_id="t3_abc")])
    assert "https://www.reddit.com/comments/abc/" in cli("review", "-m", "qwen3 32b").stdout
