import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from benchsift.cli.commands import app
from benchsift.cli.jobs import EXAMPLES, JOBS

DOCS = Path(__file__).parents[3] / "docs"
PAGE = (DOCS / "commands.md").read_text("utf-8")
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


def test_help_lists_every_command_under_its_job_with_an_example(cli):
    assert set(EXAMPLES) == set(ROOT.commands)
    shown = cli("--help").stdout
    assert [text for text in (*(f"{job}:" for job in JOBS), *EXAMPLES.values()) if text not in shown] == []
    assert EXAMPLES["speeds"] in cli("speeds", "--help").stdout


def manuals_commands():
    for page in (DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))):
        for block in re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            yield from re.findall(r"(?m)^benchsift [^|>&\n]*", block)


@pytest.mark.parametrize("line", dict.fromkeys([*EXAMPLES.values(), *manuals_commands()]))
def test_an_example_is_a_call_that_its_command_takes(line):
    words = shlex.split(line, comments=True)[1:]
    name = " ".join(words[:2]) if " ".join(words[:2]) in COMMANDS else words[0]
    assert COMMANDS[name].make_context(name, words[len(name.split()) :]).args == []


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not (target.exists() and anchor):
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", sorted([*DOCS.parent.glob("*.md"), *DOCS.glob("*.md")]), ids=lambda page: page.name)
def test_a_pages_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!http)([^)]+)\)", page.read_text("utf-8"))
    assert [link for link in links if not leads_somewhere(page, link)] == []
