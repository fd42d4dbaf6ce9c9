"""Cuts a passage into runs of options, each with the program that it belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import regex

from benchsift.extract.text.beside import stands_alone
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.gazetteers.cues.settings import flag_cues
from benchsift.gazetteers.loader import Gazetteers

# A launcher such as docker may go on to start an engine; another program, such as pip, only takes its name.
Program = Literal["engine", "engine name", "launcher", "other"]

# Phones and editors turn two hyphens into a dash.
NAME = r"""(?P<name>[-–—](?<![^\s(\["',`|\\].)-?[A-Za-z](?:[\w-]|\.(?=[a-z]{2})){0,60}+)"""
# Quotes that hold options are around a whole command.
QUOTED = r"""(?:"(?P<value>(?:(?! --?[a-z])[^"\n]){0,400}+)"|'(?P<value>(?:(?! --?[a-z])[^'\n]){0,400}+)')"""
PLAIN = r"""(?P<value>(?![-–—]{1,2}[A-Za-z]|[\\^#|&(])[^\s"'`]{1,400}+)"""
# In a list of YAML or JSON, an option and its value are two items.
NEXT_ITEM = r"""(?:(?<=- "?--[\w-]+)"?\s{1,40}+- |", ?)(?!"?-[-a-z])"""
OPTION = regex.compile(rf"""{NAME}(?:(?:=|{NEXT_ITEM}|[ \t]{{1,40}}+(?:= )?)(?:{QUOTED}|{PLAIN}))?""")
LIST_ITEM = regex.compile(r"(?<=(?:^|\n) {0,8})-[A-Za-z]+ [a-z]+ [a-z]+\b")
TRAILING_PUNCTUATION = ".,;:!?)]^\\"
# Between two options of one command: a few arguments, a comment, and whatever continues a line or starts a list item.
SAME_COMMAND = regex.compile(r"""(?:[ \t]*+(?![&|;#])[^\s]++){0,3}?[ \t]*+(?:#[^\n]*+)?[\s\\^`,"'*•-]*+""")
LONGEST_GAP = 300


class Option(NamedTuple):
    """`-ngl 99`. The value is empty if none follows, and may be a word of the sentence around a switch."""

    name: str
    value: str
    start: int
    name_end: int
    end: int


@dataclass(slots=True)
class Command:
    """`program` is None for options that are quoted without one. `name` is an engine's command as it is listed."""

    program: Program | None
    name: str = ""
    options: list[Option] = field(default_factory=list)


def program_phrases(gazetteers: Gazetteers) -> Iterator[Phrase]:
    cues = flag_cues()
    yield from (Phrase("program", text, ("launcher", "")) for text in cues.launchers)
    yield from (Phrase("program", text, ("other", "")) for text in cues.other_programs)
    for entry in gazetteers.engines:
        yield Phrase("program", entry.name, ("engine name", ""))
        yield from (Phrase("program", text, ("engine", text)) for text in entry.commands)


def find_commands(passage: Passage) -> list[Command]:
    options = [
        _option(found) for found in OPTION.finditer(passage.text) if not LIST_ITEM.match(passage.text, found.start())
    ]
    programs = [hit for hit in passage.longest_hits("program") if stands_alone(passage, hit)] if options else []
    commands = [Command(None)]
    last_end = -LONGEST_GAP - 1
    items: list[Option | Hit] = [*options, *programs]
    for item in sorted(items, key=lambda item: item.start):
        current = commands[-1].program
        goes_on = item.start < last_end or _continues(passage.text, last_end, item.start)
        if isinstance(item, Option):
            if not goes_on:
                commands.append(Command(None))
            commands[-1].options.append(item)
        # An engine's command inside an option's value is a path, but for Python's `-m sglang.launch_server`.
        elif (
            not goes_on
            or current in ("launcher", "engine name")
            or (item.value[1] and (item.start >= last_end or not current))
        ):
            commands.append(Command(*item.value))
        last_end = max(last_end, item.end)
    return [command for command in commands if command.options]


def _continues(text: str, start: int, end: int) -> bool:
    return end - start <= LONGEST_GAP and SAME_COMMAND.fullmatch(text, start, end) is not None


def _option(found: regex.Match[str]) -> Option:
    value, end = found["value"] or "", found.end()
    if value and found.end("value") == end:
        value = value.rstrip(TRAILING_PUNCTUATION)
        end = found.start("value") + len(value) if value else found.end("name")
    return Option(found["name"], value, found.start(), found.end("name"), end)
