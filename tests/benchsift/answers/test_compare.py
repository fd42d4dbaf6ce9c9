import json

import pytest

from benchsift.normalize.canonical import Device

FASTER = {"hardware": [Device("RTX 4090")]}


@pytest.fixture
def ratios(cli):
    def run(*arguments):
        result = cli("compare", "--format", "json", *arguments)
        assert result.exit_code == 0, result.stderr
        rows = [row for row in json.loads(result.stdout) if row["basis"] == "reported"]
        return [(row["baseline"], row["candidate"], round(row["ratio"], 3), row["pairs"]) for row in rows]

    return run


def test_cards_are_compared_over_like_setups_only(settle, make_row, cli, ratios, sql):
    small = {"model": "Qwen3-8B"}
    settle(
        [
            make_row(40),
            make_row(50, **FASTER),
            make_row(100, **small),
            make_row(180, **small, **FASTER),
            make_row(500, model="Qwen3-0.6B", **FASTER),
        ]
    )
    assert cli("compare", "3090", "4090").stdout.splitlines()[:3] == [
        "decode: RTX 4090 has 1.50x the speed of RTX 3090 (2 pairs, 1.25-1.80x, 4 people)",
        "   1.25x  50 / 40 tok/s    Qwen3-32B, Q4_K_M",
        "   1.80x  180 / 100 tok/s  Qwen3-8B, Q4_K_M",
    ]
    assert ratios("--hardware", "4090", "--hardware", "3090") == [("RTX 4090", "RTX 3090", 0.667, 2)]
    assert ratios("3090", "4090", "--model", "qwen3 8b") == [("RTX 3090", "RTX 4090", 1.8, 1)]
    assert sql("SELECT round(ratio, 3), pairs FROM speed_ratios WHERE baseline = 'RTX 3090'") == [(1.5, 2)]
    assert [row["model"] for row in json.loads(cli("compare", "3090", "4090", "--pairs", "-f", "json").stdout)] == [
        "Qwen3-32B",
        "Qwen3-8B",
    ]
    assert '"180 t/s"' in cli("compare", "3090", "4090", "--reports").stdout


def test_three_engines_are_each_set_against_those_before(store, make_row, ratios):
    store([make_row(20, engine="Ollama"), make_row(22, engine="llama.cpp"), make_row(44, engine="vLLM"), make_row(1)])
    assert ratios("ollama", "llama.cpp", "vllm", "--hardware", "3090") == [
        ("Ollama", "llama.cpp", 1.1, 1),
        ("Ollama", "vLLM", 2.2, 1),
        ("llama.cpp", "vLLM", 2, 1),
    ]


def test_a_kind_of_quant_stands_for_its_members(store, make_row, ratios):
    speeds = {"Q4_K_M": 45, "Q4_0": 55, "Q8_0": 25}
    store([make_row(speed, quant=quant, model="Qwen3-8B") for quant, speed in speeds.items()])
    assert ratios("q4", "q8") == [("Q4", "Q8", 0.5, 1)]
    assert ratios("q4", "q4_0", "--by", "bits") == [("Q4", "Q4_0", 1.222, 1)]


def test_two_sizes_of_a_card_leave_out_reports_that_give_none(store, make_row, ratios):
    speeds = {8: 5, 16: 15, None: 9}
    store([make_row(speeds[size], model="Qwen3-8B", hardware=[Device("RTX 4060 Ti", 1, size)]) for size in speeds])
    assert ratios("4060 ti 8gb", "4060 ti 16gb") == [("RTX 4060 Ti (8 GB)", "RTX 4060 Ti (16 GB)", 3, 1)]


def test_with_no_like_setups_there_is_an_estimate_and_a_way_to_loosen(settle, make_row, cli, ratios):
    settle([make_row(30, engine="llama.cpp"), make_row(60, engine="vLLM", quant="AWQ", **FASTER)])
    result = cli("compare", "3090", "4090", "5090")
    assert [line.partition(":")[0] for line in result.stdout.splitlines() if "speed of" in line] == [
        "decode, estimated",
        "prefill, estimated",
    ] * 3
    assert "RTX 3090 has 1 report, but none" in result.stderr
    assert "RTX 5090 has no trusted report" in result.stderr
    assert "--by bits and --any-engine" in result.stderr
    assert ratios("3090", "4090", "--by", "bits") == ratios("3090", "4090", "--any-engine") == []
    assert ratios("3090", "4090", "--by", "bits", "--any-engine") == [("RTX 3090", "RTX 4090", 2, 1)]


def test_sides_that_cannot_be_compared_are_refused(store, make_row, cli):
    store([make_row(hardware=[Device(name)]) for name in ("M1 Max", "M3 Max", "RTX 3090")])
    refusals = {
        ("3090",): (2, "two or more"),
        ("3090", "4090", "--quant", "q4", "--quant", "q8"): (2, "two or more"),
        ("vllm", "ollama", "--any-engine"): (2, "engines are what is compared"),
        ("3090", "rtx 3090"): (1, "RTX 3090 is named twice"),
        ("3090", "3090 24gb"): (1, "takes in another"),
        ("3090", "mac"): (1, "may mean M1 Max or M3 Max"),
        ("3090", "rtx 4095"): (1, "Did you mean"),
        ("qwen3 8b", "qwen3 32b"): (1, "not known as hardware, quants or engines"),
    }
    for arguments, (status, message) in refusals.items():
        result = cli("compare", *arguments)
        assert (result.exit_code, message in result.stderr) == (status, True), result.stderr


def test_with_only_doubtful_pairs_it_says_how_to_see_them(store, make_row, cli, ratios):
    store([make_row(30), make_row(39, confidence=0.7, **FASTER)])
    assert "--doubtful gives 1 pair" in cli("compare", "3090", "4090").stderr
    assert ratios("3090", "4090", "--doubtful") == [("RTX 3090", "RTX 4090", 1.3, 1)]


def test_engines_with_formats_of_their_own_are_paired_by_width(settle, make_row, cli, ratios):
    sides = {"llama.cpp": ("Q4_K_M", 30), "vLLM": ("AWQ", 36)}
    models = ("Qwen3-8B", "Qwen3-14B", "Qwen3-32B")
    settle(
        [make_row(speed, model=m, engine=name, quant=quant) for m in models for name, (quant, speed) in sides.items()]
    )
    assert ratios("llama.cpp", "vllm") == [("llama.cpp", "vLLM", 1.2, 3)]
    assert "quants of one width count as alike" in cli("compare", "llama.cpp", "vllm").stderr
    assert ratios("llama.cpp", "vllm", "--model", "qwen3 8b") == []


def test_a_lone_pair_points_to_the_estimate_right_below_it(store, make_row, cli):
    store(
        [
            make_row(speed, metric=metric, **rig)
            for metric in ("decode", "prefill")
            for speed, rig in ((30, {}), (45, FASTER))
        ]
    )
    parts = cli("compare", "3090", "4090").stdout.split("\n\n")
    assert [part.partition(":")[0] for part in parts] == [
        "decode",
        "decode, estimated",
        "prefill",
        "prefill, estimated",
    ]
    assert "little to go by" in parts[0]


def test_a_lone_pair_that_the_estimate_rules_out_gives_no_verdict(store, make_row, cli):
    store([make_row(30), make_row(12, **FASTER)])
    reported, estimated = cli("compare", "3090", "4090", "--metric", "decode").stdout.split("\n\n")
    assert "may be misread" in " ".join(reported.split())
    assert "12 / 30" in reported
    assert "the speed of" not in reported
    assert "the speed of" in estimated


def test_first_token_times_pair_only_within_a_report(store, make_row, ratios):
    store([make_row(0.3, metric="ttft"), make_row(9, metric="ttft", **FASTER)])
    assert ratios("3090", "4090") == []


def test_quants_and_reported_engines_with_no_pairs_are_estimated(store, cli):
    store()

    def estimated(*sides):
        rows = json.loads(cli("compare", *sides, "--metric", "decode", "-f", "json").stdout)
        return [row["ratio"] for row in rows if row["basis"] == "estimated"]

    [wider] = estimated("q4_k_m", "q8_0")
    assert 0.5 < wider < 0.9
    assert (len(estimated("llama.cpp", "vllm")), estimated("llama.cpp", "mlx")) == (1, [])
