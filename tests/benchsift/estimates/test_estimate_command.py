import json
import subprocess
import sys

import pytest

import benchsift
from benchsift.corpus.post import Post
from benchsift.estimates.estimator import Estimator
from benchsift.estimates.model.coefficients import Coefficients
from benchsift.estimates.model.refit import refit
from benchsift.estimates.surprises import surprises
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.normalize.canonical import Device
from benchsift.warehouse.answers.fitting import fitting_records
from benchsift.warehouse.connection import reading

QUESTION = ("estimate", "--model", "qwen3 32b", "--hardware", "3090")


def test_it_answers_with_no_warehouse_and_makes_none(cli, db):
    result = cli(*QUESTION)
    assert (result.exit_code, db.exists()) == (0, False)
    assert result.stdout.startswith("Estimate for Qwen3-32B Q4_K_M on RTX 3090\n")
    assert "shipped coefficients" in result.stderr


def test_the_warehouses_reports_move_the_estimate_and_are_listed(store, make_row, cli, db, sql):
    card = [Device("Tesla M40", 1, 24)]
    shipped = benchsift.estimate("qwen3 32b", "tesla m40 24gb")
    speed = round(shipped.decode * 0.7, 1)
    post = Post("t1_a", f"{speed:g} t/s", url="https://example.com/a\x1b[2J")
    store([make_row(speed, post=post, hardware=card), *(make_row(speed, hardware=card) for _ in range(3))], [post])
    fitted = benchsift.estimate("qwen3 32b", "tesla m40 24gb", db)
    assert speed <= fitted.decode < 0.85 * shipped.decode
    assert fitted.high / fitted.low < shipped.high / shipped.low
    assert (fitted.rests_on, fitted.reporters, len(fitted.nearest)) == ("reports", 4, 4)
    printed = cli("estimate", "-m", "qwen3 32b", "--hardware", "tesla m40 24gb").stdout
    assert "from 4 people" in printed
    assert "https://example.com/a␛[2J" in printed
    assert sql("SELECT count(*) FROM measurements") == [(4,)]


def test_wild_and_doubtful_rows_hardly_move_it_and_are_not_listed(store, make_row, db):
    shipped = benchsift.estimate("qwen3 32b", "3090", store())
    wild = make_row(1, placement="gpu")
    store([wild, make_row(shipped.decode, confidence=0.4), make_row(58, confidence=0.78)])
    with reading(db) as connection:
        estimator = Estimator(shipped_gazetteers(), fitting_records(connection))
        ids = [row_id for (row_id,) in connection.execute("SELECT id FROM measurements").fetchall()]
        assert [each.id for each in surprises(estimator, fitting_records(connection, ids))] == [wild.id]
    fitted = estimator.estimate(benchsift.Setup(model="qwen3 32b", hardware="3090"))
    assert fitted.decode == pytest.approx(shipped.decode, rel=0.1)
    assert (fitted.nearest, fitted.reporters) == ([], 0)


def test_a_nearest_report_has_the_prefill_of_its_own_depth(store, make_row, db):
    run = {"run_id": "one", "post_id": "t1_a"}
    prefills = [make_row(n, metric="prefill", depth=d, start_char=n, **run) for n, d in ((900, 512), (400, 16384))]
    store([make_row(30, confidence=0.78, **run), *prefills])
    [near] = benchsift.estimate("qwen3 32b", "3090", db).nearest
    assert (near.decode, near.prefill, near.trusted) == (30, 900, False)


def test_a_nearest_report_that_is_a_range_says_so(store, make_row, cli):
    store([make_row(28, value_max=36)])
    answer = cli("estimate", "--model", "qwen3 32b", "--hardware", "3090").stdout
    assert "the middle of a range" in " ".join(answer.partition("32 tok/s  Qwen3-32B")[2].split())


def test_a_setup_counts_as_reported_from_one_trusted_row_or_two_doubtful_ones(store, make_row, db):
    rows = [("Qwen3-8B", 110, 0.78), ("Qwen3-14B", 66, 0.78), ("Qwen3-14B", 70, 0.78), ("Otter-Qwen3-32B", 30, 1)]
    store([make_row(speed, model=model, confidence=confidence) for model, speed, confidence in rows])
    estimator = benchsift.estimator(db)
    grounds = [estimator.estimate(benchsift.Setup(model=f"qwen3 {size}b", hardware="3090")) for size in (8, 14, 32)]
    assert [each.rests_on for each in grounds] == ["like setups", "reports", "like setups"]


def test_each_line_of_stdin_gets_one_of_output(cli):
    lines = [
        '\ufeff{"model": "Qwen3-32B", "quant": "Q4_K_M", "engine": null, "hardware": "2x RTX 3090 + 1x Tesla P40"}',
        '{"model": "Fernleaf"}',
        "",
        "not JSON",
        '{"model": "Qwen3-8B", "depth": -1}',
        '{"model": "Qwen3-8B", "note": "mine"}',
    ]
    result = cli("estimate", "-", "--hardware", "4090", "-f", "jsonl", stdin="\r\n".join(lines))
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [answer["decode"] is not None for answer in answers] == [True, False, False, False, True]
    assert answers[-1]["hardware"] == "RTX 4090"
    assert (result.exit_code, "2 lines could not be read. Line 4" in result.stderr) == (1, True)


def test_wrong_questions(cli):
    refusals = {
        "": 2,
        "qwen3": 2,
        "-m 32B --hardware 3090 --depth far": 2,
        "-m 32B --hardware 3090 --ram nan": 2,
        "-m 32B --hardware 3090 --at-least 5": 2,
        "--hardware foocard": 1,
        "-m fernleaf": 1,
    }
    results = {options: cli("estimate", *options.split()) for options in refusals}
    assert {options: result.exit_code for options, result in results.items()} == refusals
    assert not any(result.stdout for result in results.values())


def test_it_imports_nothing_for_extraction(db):
    command = [sys.executable, "-X", "importtime", "-m", "benchsift", *QUESTION, "--db", db]
    stderr = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"spacy", "scipy", "pint"}


def test_refitting_learns_a_warehouses_speeds(store, make_row, tmp_path, capsys):
    cards = {"RTX 3090": 30, "RTX 4090": 15}
    rows = [make_row(speed + n / 10, hardware=[Device(card)]) for card, speed in cards.items() for n in range(10)]
    refit(store(rows), output := tmp_path / "coefficients.json")
    assert "reporters   20" in capsys.readouterr().out
    fitted = {metric: Coefficients(**own) for metric, own in json.loads(output.read_text("utf-8")).items()}
    answers = Estimator(shipped_gazetteers(), start=fitted).estimate_all(
        [benchsift.Setup(model="Qwen3-32B", hardware=card) for card in cards]
    )
    assert [answer.decode for answer in answers] == pytest.approx(list(cards.values()), rel=0.15)


def test_a_list_says_how_much_ram_it_counts_on(cli):
    said = {rig: "64 GB of RAM" in cli("estimate", "--hardware", rig).stderr for rig in ("3090", "ryzen 5 5600", "m4")}
    assert said == {"3090": True, "ryzen 5 5600": True, "m4": False}
