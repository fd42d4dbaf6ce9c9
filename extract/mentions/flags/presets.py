"""llama.cpp's preset files, whose keys are its options without their dashes: `ngl = 99`, `c = 65536`."""

from collections.abc import Iterator

import regex

from benchsift.extract.mentions.flags.command_lines import Option
from benchsift.extract.text.passage import Passage

SETTING = regex.compile(r"(?<![^\s\]])(?P<name>[a-z][a-z\d-]{0,40}+) {0,30}+= {0,4}+(?P<value>[^\s=]{1,400}+)(?!=)")
# Between two settings of one section: white space, and a comment.
BETWEEN = regex.compile(r"\s*+(?:[;#][^\n=]{0,200}+\s*+)*+")
# Other programs' files and logs join a key's words with underscores.
TELLING_KEY = regex.compile(r"[a-z]-[a-z]{1,20}+ {0,30}+=")


def preset_options(passage: Passage) -> Iterator[list[Option]]:
    """The options of each section. Keys as short as `c` count only in such company."""
    text = passage.text
    if "=" not in text or not TELLING_KEY.search(text):
        return
    sections: list[list[Option]] = []
    for found in SETTING.finditer(text):
        if not sections or not BETWEEN.fullmatch(text, sections[-1][-1].end, found.start()):
            sections.append([])
        sections[-1].append(Option(found["name"], found["value"], found.start(), found.end("name"), found.end()))
    yield from (options for options in sections if len(options) > 1 and any("-" in each.name for each in options))
