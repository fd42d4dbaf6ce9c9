"""Questions as people type them."""

import pytest

from benchsift.answers.settings import SettingReader
from benchsift.answers.sides import split_sides
from benchsift.gazetteers.loader import shipped_gazetteers


@pytest.mark.parametrize(
    "words",
    [["3090 Ti", "4090"], ["3090", "Ti", "vs", "4090"], ["3090 Ti VS. 4090"], ["3090 Ti, 4090"]],
    ids=" | ".join,
)
def test_the_sides_of_a_comparison(words):
    assert split_sides(words) == ["3090 Ti", "4090"]


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("flash attention", []),
        ("flash attention on off", ["flash_attention=true", "flash_attention=false"]),
        ("ubatch 512 vs 2048", ["ubatch=512", "ubatch=2048"]),
        ("kv cache f16 vs q8_0", ["kv=f16", "kv=q8_0"]),
    ],
)
def test_a_setting_in_words(typed, values):
    assert SettingReader(shipped_gazetteers()).read(split_sides(typed.split())).values == values


def test_among_several_sides_a_comma_joins_a_rig():
    assert split_sides(["3090, P40", "4090"]) == ["3090, P40", "4090"]


@pytest.mark.parametrize("command", ["estimate", "speeds", "report", "export", "review"])
def test_a_second_name_does_not_replace_the_first_in_silence(cli, command):
    result = cli(command, "--hardware", "3090", "--hardware", "4090")
    assert (result.exit_code, "--hardware is given more than once" in result.stderr) == (2, True)


@pytest.mark.parametrize("command", ["estimate", "speeds"])
def test_a_name_without_its_quotes_is_shown_how(cli, command):
    result = cli(command, "--model", "qwen3", "32b")
    assert (result.exit_code, '--model "qwen3 32b"' in result.stderr) == (2, True)


def test_a_size_may_have_its_unit(store, make_row, cli):
    store([make_row(35)])
    assert "Qwen3-32B" in cli("speeds", "--memory", "24gb").stdout
    assert cli("speeds", "--ram", "plenty").exit_code == 2
