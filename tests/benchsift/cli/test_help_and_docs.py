import re
from pathlib import Path

import pytest
from typer.main import get_command

from benchsift.cli.commands import app

PAGE = (Path(__file__).parents[3] / "docs" / "commands.md").read_text("utf-8")
# By command, its row's last cell.
DOCUMENTED = dict(re.findall(r"^\| `([a-z]+(?: [a-z]+)?)[^`]*` \| \w.* \|(.*)\|$", PAGE, re.MULTILINE))


def commands_under(group, path=()):
    for name, command in getattr(group, "commands", {}).items():
        yield " ".join((*path, name)), command
        yield from commands_under(command, (*path, name))


ROOT = get_command(app)
COMMANDS = dict(commands_under(ROOT))


@pytest.mark.parametrize("command", [ROOT, *COMMANDS.values()], ids=["benchsift", *COMMANDS])
def test_a_command_and_all_its_parameters_have_help(command):
    assert command.help
    assert [parameter.name for parameter in command.params if not parameter.help] == []


def test_the_page_lists_every_command_and_no_other():
    assert "names alias" in COMMANDS
    assert set(DOCUMENTED) == set(COMMANDS)


@pytest.mark.parametrize("name", DOCUMENTED)
def test_the_page_names_only_options_that_exist(name):
    options = {option for parameter in COMMANDS[name].params for option in parameter.opts}
    assert set(re.findall(r"--[\w-]+", DOCUMENTED[name])) <= options
