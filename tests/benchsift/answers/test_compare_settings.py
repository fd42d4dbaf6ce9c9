import itertools
import json

import pytest

import benchsift
from benchsift.normalize.canonical import Device


@pytest.fixture
def run(make_row):
    """`run("a", 30, backend="ROCm")` is a row of the report `a`."""
    places = itertools.count(0, 10)
    return lambda report, value, **fields: make_row(value, post_id=f"t1_{report}", start_char=next(places), **fields)


@pytest.fixture
def ratios(cli):
    def ask(*arguments):
        result = cli("compare", "--format", "json", *arguments)
        assert result.exit_code == 0, result.stderr
        columns = ("baseline", "candidate", "metric", "ratio", "people")
        rows = (row | {"ratio": round(row["ratio"], 2)} for row in json.loads(result.stdout))
        return [tuple(row[column] for column in columns) for row in rows]

    return ask


def test_backends_are_paired_within_a_report_only(settle, run, ratios, sql, db):
    rocm, vulkan, halo = {"backend": "ROCm"}, {"backend": "Vulkan"}, {"hardware": [Device("Ryzen AI Max+ 395")]}
    settle(
        [
            run("a", 10, **rocm, **halo),
            run("a", 12, **vulkan, **halo),
            run("a", 300, metric="prefill", **rocm, **halo),
            run("a", 150, metric="prefill", **vulkan, **halo),
            run("b", 3, **vulkan, **halo),
            run("c", 9, **rocm, **halo),
            run("c", 5, quant="Q8_0", **vulkan, **halo),
        ]
    )
    assert ratios("rocm", "vulkan", "--hardware", "strix halo") == [
        ("backend=ROCm", "backend=Vulkan", "decode", 1.2, 1),
        ("backend=ROCm", "backend=Vulkan", "prefill", 0.5, 1),
    ]
    assert sql("SELECT round(ratio, 2) FROM setting_ratios WHERE baseline = 'backend=ROCm' ORDER BY 1") == [
        (0.5,),
        (1.2,),
    ]
    pairs = benchsift.compare("vulkan", "rocm", db=db, pairs=True, metric="prefill")
    assert [(pair["baseline_median"], pair["candidate_median"]) for pair in pairs] == [(150, 300)]


def test_a_sweep_is_set_against_the_most_reported_value(settle, run, ratios, cli):
    def prefill(report, speed, ubatch, **flags):
        return run(report, speed, metric="prefill", flags={"ubatch": ubatch, **flags})

    sweep = [prefill("a", 200, 256), prefill("a", 400, 512), prefill("a", 2000, 8192, cpu_moe_layers=3)]
    settle([*sweep, prefill("b", 500, 512), prefill("b", 750, 1024), prefill("b", 900, 2048, threads=8)])
    assert ratios("ubatch") == [
        ("ubatch=256", "ubatch=512", "prefill", 2, 1),
        ("ubatch=512", "ubatch=1024", "prefill", 1.5, 1),
        ("ubatch=512", "ubatch=8192", "prefill", 5, 1),
    ]
    assert ratios("ubatch", "8192", "256") == [("ubatch=8192", "ubatch=256", "prefill", 0.1, 1)]
    assert "change of cpu_moe_layers" in " ".join(cli("compare", "ubatch").stdout.split())


def test_each_person_counts_once(store, run, ratios):
    def pair(report, plain, drafted, **fields):
        flags = {"speculative": True, "draft_max": 3}
        return [run(report, plain, **fields), run(report, drafted, flags=flags, **fields)]

    many = [row for quant in ("Q4_0", "Q4_1", "Q4_K_S") for row in pair("a", 20, 60, quant=quant)]
    store([*many, *pair("b", 30, 45), *pair("c", 32, 40)])
    assert ratios("speculation") == [("speculative=false", "speculative=true", "decode", 1.5, 3)]


def test_kv_types_and_switches(settle, run, ratios):
    settle(
        [
            *(run("a", speed, kv_k=kv, kv_v=kv) for kv, speed in {"f16": 40, "q8_0": 38}.items()),
            *(run("b", speed, flags={"flash_attention": on}) for on, speed in {False: 30, True: 33}.items()),
        ]
    )
    assert ratios("kv") == ratios("--kv", "f16", "--kv", "q8_0") == [("kv=f16", "kv=q8_0", "decode", 0.95, 1)]
    assert ratios("flash attention") == [("flash_attention=false", "flash_attention=true", "decode", 1.1, 1)]


def test_settings_that_cannot_be_compared_are_refused(store, cli):
    store()
    refusals = {
        "ubatch 512 512": "two or more different values",
        "ubatch=512 threads=8": "One setting is compared at a time",
        "ubatch many few": "is no value of ubatch",
        "sparkle=1 sparkle=2": "No setting is known",
    }
    for arguments, message in refusals.items():
        result = cli("compare", *arguments.split())
        assert (result.exit_code, message in result.stderr) == (1, True), result.stderr
    assert "No report has two trusted runs that differ only in ubatch" in cli("compare", "ubatch").stderr


def test_figures_that_differ_for_an_unread_reason_make_no_side(store, run, ratios):
    drafted = {"flags": {"speculative": True}}
    store([run("a", 30), run("a", 49, **drafted), run("a", 17, **drafted)])
    assert ratios("speculation") == []


def test_it_says_when_people_disagree(store, run, cli):
    speeds = {"a": (30, 20), "b": (30, 29), "c": (20, 30)}
    store([run(who, pair[on], flags={"flash_attention": bool(on)}) for who, pair in speeds.items() for on in (0, 1)])
    assert cli("compare", "flash", "attention").stdout.startswith("decode: people disagree on which is faster.")


def test_where_people_disagree_no_ones_ratio_stands_for_all(store, run, cli, ratios):
    speeds = {"a": (30, 38.7), "b": (30, 15.9)}
    store([run(who, pair[on], flags={"flash_attention": bool(on)}) for who, pair in speeds.items() for on in (0, 1)])
    verdict = " ".join(cli("compare", "flash_attention").stdout.split()).partition(")")[0]
    assert verdict.endswith("has 0.53-1.29x the speed of flash_attention=false (2 pairs, 2 people")
    assert [ratio for *_, ratio, _ in ratios("flash_attention")] == [0.83]


def test_with_only_doubtful_pairs_it_says_how_to_see_them(store, run, cli, ratios):
    store([run("a", speed, kv_k=kv, kv_v=kv, confidence=0.6) for kv, speed in {"f16": 40, "q8_0": 38}.items()])
    result = cli("compare", "kv")
    assert (result.stdout, "--doubtful gives 1 pair" in result.stderr) == ("", True)
    assert ratios("kv", "--doubtful") == [("kv=f16", "kv=q8_0", "decode", 0.95, 1)]


def test_a_doubt_that_both_sides_share_does_not_hide_a_sweep(settle, run, cli, ratios, sql):
    speeds = {512: 400, 2048: 1100, 8192: 2000}
    settle([run("a", speeds[size], metric="prefill", flags={"ubatch": size}, confidence=0.7) for size in speeds])
    assert [ratio[3] for ratio in ratios("ubatch")] == [2.75, 5]
    assert "2,000 / 400 tok/s" in (printed := cli("compare", "ubatch").stdout)
    assert printed.count("doubtful") == 4
    assert ratios("ubatch", "--no-doubtful") == []
    assert sql("SELECT max(ratio) FROM setting_pairs WHERE doubtful") == [(5,)]


def test_one_persons_doubtful_ratio_gives_way_to_better_ones(settle, run, cli, ratios):
    def pair(report, first, second, **fields):
        return [run(report, speed, kv_k=kv, kv_v=kv, **fields) for kv, speed in (("f16", first), ("q8_0", second))]

    settle([*pair("a", 40, 38), *pair("b", 300, 700, metric="prefill", confidence=0.7)])
    assert [ratio[2] for ratio in ratios("kv")] == ["decode"]
    assert "--doubtful gives 1 more pair" in cli("compare", "kv").stderr
    assert [ratio[2] for ratio in ratios("kv", "--doubtful")] == ["decode", "prefill"]


def test_each_backend_may_run_with_the_flags_that_suit_it(store, run, cli):
    vulkan = {"backend": "Vulkan", "metric": "prefill", "flags": {"flash_attention": True}}
    store([run("a", 600, **vulkan), run("a", 900, backend="ROCm", metric="prefill")])
    printed = " ".join(cli("compare", "vulkan", "rocm").stdout.split())
    assert "backend=ROCm has 1.50x" in printed
    assert "with a change of flash_attention" in printed


def test_two_ratios_far_apart_are_not_averaged(settle, run, ratios):
    speeds = {"a": {"f16": 40, "q8_0": 38}, "b": {"f16": 36, "q8_0": 9}}
    settle([run(who, speed, kv_k=kv, kv_v=kv) for who, own in speeds.items() for kv, speed in own.items()])
    assert [ratios("kv", *order)[0][3] for order in (("f16", "q8_0"), ("q8_0", "f16"))] == [0.95, 1.05]
