"""What a line of Markdown, of a command or of a program's output begins with. Each offset is of the space before it."""

import re
from collections.abc import Iterator

import regex

HEADING = regex.compile(r" (?=#{2,5} \S)")
RULER = regex.compile(r" (?:-{3,}+(?: -{2,}+)*+|={4,}+|[─━═]{3,}+(?: [─━═]++)*+)(?= |$)")
MARK = "[-*•✅❌✓✔🔹]"
NOT_AN_ITEM = r"(?!Medium\b|Small\b|Large\b|[\d.]+ (?:t/s|tok|bpw))"
BULLET = re.compile(rf" (?=(?P<mark>{MARK}) {NOT_AN_ITEM}\S)(?<=\S )")
LIST_OPENING = regex.compile(rf"(?:^ ?|: |(?<=(?:^| )#{{1,5}} [^.:]{{1,60}}) )(?P<mark>{MARK}) ")
LONGEST_LABEL = 30
NUMBERED = regex.compile(r"(?:^| )(?P<number>\d{1,2})[.)] (?=\p{L})")

LOG_SOURCE = r"(?:[a-z]+_[a-z_]+ ?|build|main|Device \d+): "
SERVER_SOURCE = r"(?:slot|srv) +\w+ ?: "
CLOCK = r"\d\d:\d\d:\d\d"
# llama.cpp's time since its start, and vLLM's process.
ENGINE_STAMP = r"(?:\d+\.\d\d\.\d{3}\.\d{3} [IWED] |\(\w+ pid=\d+\) )"
STAMP = (
    rf"(?:\[\d{{3,6}}\] |{ENGINE_STAMP}|\[?20\d\d-\d\d-\d\d[ T]{CLOCK}|\p{{Lu}}\w\w \d\d {CLOCK}"
    rf"|(?:INFO|WARNING|DEBUG)[: ] ?[\d\[])"
)
TIMING = r"(?:prompt eval|(?<!prompt )eval|total|load|sampl\w+) (?:time +=|rate:|count:|duration:)"
SHELL_PROMPT = r"(?:\w+@[\w-]+:\S{0,80}[$#] |[$❯] [a-z.~/]|>>> )"
PROGRAM = r"(?<![$#❯\\^] |exec |-- )(?:\S{0,120}/)?(?:llama-(?:server|cli|\w*-?bench)(?:\.exe)? [-\\^]|vllm serve )"
COMMENT = r"(?:// |# (?=\p{Lu})|={3,} \w|-{3,}+ ?\p{Lu})"
# What follows a stamp or a source on its line opens no line of its own.
AFTER_PREFIX = r"(?<![:\]|)] +|\d\.\d{3} [IWED] +|(?:slot|srv) +)"
OUTPUT_LINE = regex.compile(
    rf" (?:{AFTER_PREFIX}(?={SERVER_SOURCE}|{TIMING})|(?<=second\) )(?={SERVER_SOURCE}|{TIMING})"
    rf"|(?<![\]|,] +|\b[IWED] +|(?:slot|srv) +|_\w+: +)(?={LOG_SOURCE})|(?<!pid=\d+\) )(?={STAMP})"
    rf"|(?={SHELL_PROMPT}|{PROGRAM}|{COMMENT})|(?<= [\\^] )|(?<=\w ?[=-]{{4,80}} )(?!--))"
)
OUTPUT_SIGN = regex.compile(rf"{TIMING}| \\ -")

UNIT = r"(?:[a-z]+/[a-z]+|tps|token\(s\)|tokens(?:-per-sec| per second)?|m?s|sec(?:onds)?|[GM]i?B|[%xW])"
NUMBER = r"~?\d[\d.,]*+(?<![.,])"
VALUE = rf"{NUMBER}(?: ?(?:[-–/±→➔]|->) ?{NUMBER})?(?: ?(?i:{UNIT})(?!\w))?+(?: \([^()]{{1,40}}\))?+"
KEY = r"[\p{L}\d](?:[^:=,;|→\n]{0,60}?)(?:: | = | → | -> )"
JOINING_WORD = r"(?i:and|or|vs|at|on|with|for|in|to|per|of|avg|pp|tg|prefill|decode|prompt|gen\w*)\b"
# "Key: 12 ms Next key: ...". Without a capital, a word after a value may as well tell more of that value.
PAIR_END = regex.compile(
    rf"(?::|=|→|->) {VALUE}\K (?:(?=\p{{Lu}}\p{{Ll}})|(?!{JOINING_WORD} [^:=]{{12}})(?!\d+ ))(?={KEY})"
)
KEY_START = regex.compile(r"(?<=[^-*•\s] )(?<!\d\. )\p{Lu}(?=[^:\n]{1,60}:)")


def in_markdown(line: str, *, is_block: bool) -> Iterator[int]:
    """Headings, rulers and the items of lists."""
    headings = [heading.start() for heading in HEADING.finditer(line)] if "##" in line else []
    yield from headings
    if is_block or headings:
        for ruler in RULER.finditer(line):
            yield from (ruler.start(), ruler.end())[: 1 + (ruler.end() < len(line))]
    if BULLET.search(line) and (opening := LIST_OPENING.search(line)):
        mark = opening["mark"]
        # The words before the colon may be an item themselves, under which the others stood.
        start = max(opening.start() - LONGEST_LABEL, 0) if is_block else opening.start()
        items = [bullet.start() for bullet in BULLET.finditer(line, start) if bullet["mark"] == mark]
        # A typed item may have dashes in it.
        if len(items) > 1 and (is_block or opening[0][0] == ":"):
            yield from items
    if "2. " in line or "2) " in line:
        yield from _numbered_items(line)


def _numbered_items(line: str) -> list[int]:
    items: list[int] = []
    for item in NUMBERED.finditer(line):
        if int(item["number"]) == len(items) + 1 and (items or line[item.start() - 1] == ":" or not item.start()):
            items.append(item.start())
    return items if len(items) > 1 else []


def is_output(line: str) -> bool:
    """Whether a line outside any block holds several of a log's or a command's."""
    return ("eval " in line or " \\ " in line) and len(OUTPUT_SIGN.findall(line)) > 1


def in_output(line: str) -> Iterator[int]:
    yield from (space.start() for space in OUTPUT_LINE.finditer(line))
    yield from (space.start() for space in PAIR_END.finditer(line))


def keys(line: str) -> Iterator[int]:
    """Where a "Key:" may begin. In bold, it begins a line."""
    return (key.start() for key in KEY_START.finditer(line))
