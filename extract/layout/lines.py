"""Says what kind of line each line is, and which paragraph, section and card it is in."""

import re
from dataclasses import dataclass
from typing import Literal

import regex

from benchsift.extract.text.cell_shapes import SPEED
from benchsift.extract.text.line_starts import ENGINE_STAMP
from benchsift.extract.text.plain import PlainText
from benchsift.normalize.sieve import Sieve

LineKind = Literal["title", "heading", "label", "item", "pair", "command", "log", "table", "rule", "prose"]

QUOTE_MARKS = re.compile(r"(?: {0,3}>(?![\d=]) ?)++")
HEADING = regex.compile(r"(#{1,6})(?: |(?=\p{Lu}))|<summary>|={2,} ?\w")
BULLET = re.compile(r"(?:[-*+•◦▪]|\d{1,2}[.)]) ")
PAIR = re.compile(r"[^:.\n]{1,32}(?::\s| = )\s*\S")
PROGRAM = r"llama-(?:server|cli|bench|sweep|batched|swap)\S* +-|vllm (?:serve|bench)|ollama run|docker run|python3? -m"
OPTIONS = r"^--?[a-z][\w-]*(?:[ =]|$)|\s--?[a-z][\w-]*+[ =].{0,80}\s--?[a-z]"
COMMAND = re.compile(rf"{PROGRAM}|{OPTIONS}|^[$%❯] | \\$")
LOG_PREFIX = r"^(?:[a-z]+_[a-z_]+ ?:|(?:main|build|slot|srv)\b ?[: ]|INFO\b|Device \d|\[\d\d[:\d -]+\])"
LOG = re.compile(rf"{LOG_PREFIX}|^`?{ENGINE_STAMP}|(?:eval|total|load) (?:time +=|(?:rate|count|duration):)")
# Most lines are neither, which one pass over the line shows.
OUTPUT_SIEVE = Sieve([LOG.pattern, COMMAND.pattern], anywhere=True)
RULER = re.compile(r"[-=_*~─━═ ]{3,}")
RULE_ROW = re.compile(r"(?:\[[^\]]{1,30}\] (?=\|))?[-:|+= \t─-╿]++")
LABEL_LENGTH = 70
CARD_KEY = regex.compile(r"[^:.]{2,40}:")
CARD_SPEED = regex.compile(r"\d ?(?:tokens?|tok|t)/s")


@dataclass(slots=True, eq=False)
class Section:
    """What stands under a heading, up to the next heading that is not deeper."""

    heading: int
    level: int
    parent: "Section | None"

    def within(self, other: "Section") -> bool:
        section: Section | None = self
        while section is not None and section is not other:
            section = section.parent
        return section is other


@dataclass(slots=True, eq=False)
class Line:
    """A line that is not blank. `start` is past any quotation marks and indent."""

    index: int
    start: int
    end: int
    kind: LineKind
    paragraph: int
    section: Section
    quoted: bool = False
    code: bool = False
    indent: int = 0
    # The nearest label or heading at or above this line, or the item that it is indented under.
    label: int = -1
    card: int = 0
    card_header: bool = False


def read_lines(plain: PlainText, *, titled: bool) -> list[Line]:
    lines: list[Line] = []
    section = Section(-1, 0, None)
    position = paragraph = 0
    fenced = False
    for raw in plain.text.split("\n"):
        marks = QUOTE_MARKS.match(raw)
        body = raw[marks.end() :] if marks else raw
        content = body.strip()
        indent = len(body) - len(body.lstrip())
        start = position + len(raw) - len(body) + indent
        position += len(raw) + 1
        if content.startswith("```") and content.count("```") == 1:
            fenced = not fenced
            continue
        if not content or RULER.fullmatch(content):
            paragraph += 1
            continue
        # In a block, a single "#" opens a comment.
        heading = None if fenced and not content.startswith("##") else HEADING.match(content)
        if heading:
            section = _open_section(section, len(lines), len(heading[1] or "#######"))
        kind = "title" if titled and not lines and len(content) <= 320 else "heading" if heading else _kind_of(content)
        code = fenced or body.startswith(("    ", "\t"))
        end = start + len(content)
        lines.append(Line(len(lines), start, end, kind, paragraph, section, bool(marks), code, indent))
    _mark_cards(lines, plain.text)
    return lines


def mark_labels(lines: list[Line]) -> None:
    label = -1
    outer: list[Line] = []
    for line in lines:
        while outer and outer[-1].indent >= line.indent:
            outer.pop()
        if line.kind in ("label", "heading"):
            label = line.index
        line.label = max(label, outer[-1].index) if outer else label
        if line.kind in ("item", "pair"):
            outer.append(line)


def _open_section(current: Section, heading: int, level: int) -> Section:
    while current.parent is not None and current.level >= level:
        current = current.parent
    return Section(heading, level, current)


def _kind_of(content: str) -> LineKind:
    head = content[:400]
    bullet = BULLET.match(head)
    if OUTPUT_SIEVE.passing(head, 0, len(head)):
        if LOG.search(head):
            return "log"
        if COMMAND.search(head[bullet.end() :] if bullet else head):
            return "command"
    if RULE_ROW.fullmatch(head):
        return "rule"
    if content.endswith(":") and len(content) <= 2 * LABEL_LENGTH:
        return "label"
    if PAIR.match(head) and len(content) <= 2 * LABEL_LENGTH:
        return "pair"
    if bullet:
        return "item"
    if len(content) > LABEL_LENGTH or content[-1] in ".?!,":
        return "prose"
    return "item" if SPEED.search(content) else "label"


def _mark_cards(lines: list[Line], text: str) -> None:
    """A card is a header of `key:` lines, each with its value on the next line, and then prose."""
    headers: list[list[Line]] = []
    index = 0
    while index < len(lines):
        stop = index
        while stop + 1 < len(lines) and _is_card_field(lines[stop], lines[stop + 1], text):
            stop += 2
        if index < stop < len(lines) and lines[stop].end - lines[stop].start > LABEL_LENGTH:
            headers.append(lines[index:stop])
        index = max(stop, index + 1)
    if not any(CARD_SPEED.search(text, header[0].start, header[1].end) for header in headers):
        return
    for header in headers:
        for line in header:
            line.card_header, line.kind = True, "pair"
    firsts = {header[0].index for header in headers}
    card = 0
    for line in lines:
        card += line.index in firsts
        line.card = card


def _is_card_field(key: Line, value: Line, text: str) -> bool:
    is_short = value.end - value.start <= 1.5 * LABEL_LENGTH and text[value.end - 1] not in ":."
    return is_short and not value.code and CARD_KEY.fullmatch(text, key.start, key.end) is not None
