"""What the shipped coefficients answer with no warehouse."""

import pytest

from benchsift.estimates.estimator import Estimator
from benchsift.estimates.listing import answers_to
from benchsift.estimates.setups import read_setup
from benchsift.gazetteers.loader import shipped_gazetteers


@pytest.fixture(scope="module")
def estimator():
    return Estimator(shipped_gazetteers())


@pytest.fixture
def ask(estimator):
    return lambda model="qwen3 32b", hardware="3090", **setup: estimator.estimate(
        read_setup({"model": model, "hardware": hardware, **setup})
    )


def test_an_answer_has_figures_within_ranges_and_is_labelled(ask):
    answer = ask(depth="4k")
    assert answer.low < answer.decode < answer.high
    assert answer.prefill_low < answer.prefill < answer.prefill_high
    assert answer.ttft == pytest.approx(4000 / answer.prefill, rel=0.01)
    assert (answer.basis, answer.rests_on, answer.nearest) == ("estimated", "like setups", [])
    # The card reads the weights 47 times a second at most.
    assert 20 < answer.decode < 47


@pytest.mark.parametrize(
    "slower",
    [
        {"model": "llama 3.3 70b"},
        {"hardware": "p40"},
        {"hardware": "4070"},
        {"hardware": "ryzen 9 7950x"},
        {"quant": "q8_0"},
        {"depth": "32k", "kv": "q8_0"},
        {"concurrency": 3},
    ],
    ids=str,
)
def test_what_makes_a_run_slower(slower, ask):
    assert ask(**slower).decode < 0.9 * ask().decode


@pytest.mark.parametrize(
    ("setup", "quant"),
    [
        ({"engine": "ollama"}, "Q4_K_M"),
        ({"engine": "vllm"}, "AWQ"),
        ({"engine": "mlx", "hardware": "m3 max"}, "4-bit"),
        ({"engine": "vllm", "model": "gpt-oss-20b"}, "MXFP4"),
    ],
    ids=str,
)
def test_the_quant_that_is_assumed_is_one_that_the_engine_runs(setup, quant, ask):
    assert ask(**setup).quant == quant


@pytest.mark.parametrize(
    ("setup", "fit"),
    [
        ({"model": "qwen3 14b"}, "fits"),
        ({"quant": "q5_k_m"}, "tight"),
        ({"depth": "32k"}, "offloaded"),
        ({"depth": "32k", "kv": "q4_0"}, "fits"),
        ({"model": "llama 3.3 70b"}, "offloaded"),
        ({"model": "llama 3.3 70b", "hardware": "2x 3090"}, "fits"),
        ({"model": "llama 3.3 70b", "ram": 16}, "no"),
        ({"model": "llama 3.3 70b", "hardware": "3090 + 16 GB RAM"}, "no"),
        ({"model": "llama 3.3 70b", "engine": "vllm"}, "no"),
        ({"hardware": "m4 16gb"}, "no"),
        ({"model": "9999B"}, "no"),
        ({"model": "gpt-oss-120b", "hardware": "m1 max 64gb"}, "no"),
        ({"model": "qwen3 14b", "hardware": "4060 ti 8gb"}, "offloaded"),
        ({"hardware": "ryzen 9 7950x"}, "unknown"),
        ({"hardware": "ryzen 9 7950x", "ram": "64GB"}, "fits"),
    ],
    ids=str,
)
def test_whether_it_fits(setup, fit, ask):
    answer = ask(**setup)
    assert (answer.fit, answer.decode is None, answer.reason is not None) == (fit, fit == "no", fit == "no")


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ({"model": "qwen3 33b"}, "Did you mean Qwen3-32B"),
        ({"model": "fernleaf"}, "A size alone will do"),
        ({"model": "qwen3"}, "Name one"),
        ({"model": "DiffusionGemma-26B-A4B"}, "writes by diffusion"),
        ({"hardware": "rtx 3095"}, "RTX 3090"),
        ({"hardware": "mac studio"}, "may mean several devices"),
        ({"hardware": "3090s"}, "Say how many"),
        ({"quant": "sparkly"}, "No quant is known"),
        ({"kv": "sparkly"}, "No KV type is known"),
    ],
    ids=str,
)
def test_an_unknown_name_gets_a_reason_and_no_number(setup, reason, ask):
    answer = ask(**setup)
    assert answer.decode is None
    assert reason in answer.reason


def test_a_quant_in_the_models_name_counts(ask):
    quants = {
        "Qwen3-14B-Q8_0.gguf": "Q8_0",
        "unsloth/Qwen3-14B-GGUF:UD-Q4_K_XL": "UD-Q4_K_XL",
        "Qwen/Qwen3-14B-AWQ": "AWQ",
        "mlx-community/Qwen3-14B-8bit": "8-bit",
        "Qwen3-8B": "Q4_K_M",
        "Llama 3 8B": "Q4_K_M",
        "gpt-oss-20b": "MXFP4",
    }
    assert {name: ask(name).quant for name in quants} == quants


def test_a_model_that_was_published_narrow_is_no_larger_in_a_wide_quant(ask):
    wide, narrow = (ask("deepseek v4 flash", quant=quant).weights_gb for quant in ("UD-Q8_K_XL", "Q2_K"))
    assert narrow < 0.8 * wide < wide < 160


def test_the_host_holds_only_the_routed_experts_of_a_mixture(estimator):
    shares = {name: estimator.specs.model(name).routed_share for name in ("Qwen3.5-35B-A3B", "gpt-oss-120b", "40B-A4B")}
    assert shares == pytest.approx({"Qwen3.5-35B-A3B": 0.35, "gpt-oss-120b": 0.71, "40B-A4B": 0.5}, abs=0.02)


def test_the_less_is_known_the_wider_the_range(ask):
    known, unlisted, unreported = ask(), ask("Fernleaf-32B"), ask("Fernleaf-32B", "Tesla M40")
    assert known.high / known.low < unlisted.high / unlisted.low < unreported.high / unreported.low
    assert unreported.rests_on == "physics"
    assert "Fernleaf-32B is no listed model" in " ".join(unlisted.notes)


def test_it_says_when_it_counts_on_a_server(ask):
    assert "server" in " ".join(ask("kimi k2").notes)
    assert "server" not in " ".join(ask("gpt-oss-120b").notes)


def test_a_rig_lists_what_fits_before_what_is_offloaded_and_the_largest_first(estimator):
    found = answers_to(estimator, read_setup({"memory": 16, "ram": 32}), at_least=20)
    order = [(each.fit == "offloaded", -estimator.specs.model(each.model).total) for each in found]
    assert order == sorted(order)
    assert {offloaded for offloaded, _ in order} == {False, True}
    assert all(each.decode >= 20 and each.weights_gb < 48 and each.memory_gb == 16 for each in found)


def test_a_model_lists_the_fewest_cards_that_hold_it(estimator):
    found = answers_to(estimator, read_setup({"model": "llama 3.3 70b"}))
    assert {each.hardware: each.fit for each in found if each.hardware.endswith("RTX 3090")} == {
        "2x RTX 3090": "fits",
        "RTX 3090": "offloaded",
    }
