"""Marks the RAM that a machine has, as against VRAM, disks and the memory that a run used."""

from collections.abc import Iterable
from functools import cache

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.hardware.amounts import GIGABYTES, TIMES
from benchsift.normalize.hardware.cues import CUES, any_of, ending_at, starting_at

ANCHOR = "host_ram.anchor"
AMOUNT_REACH = 50
GB_IN_TB = 1024
LEAST_GB, MOST_GB = 2, 16 * GB_IN_TB
LARGE_GB, LARGE_STEP = 64, 8

UNIT = rf"(?:{GIGABYTES}|(?P<tera>ti?b?|terabytes?)(?![a-z]|/s))"
# These need no unit before "RAM" or "DDR5".
USUAL_SIZE = "(?:16|32|48|64|96|128|192|256|384|512|768)"
STICKS = r"(?P<sticks>[1-9]\d?)"
# Four digits and a bare "G" name a processor: "5600G".
AMOUNT = (
    rf"(?<![\w.$]|\d,)(?!\d{{4}}g\b)(?:{STICKS}(?: ?{TIMES} ?| sticks of ))?(?P<size>\d{{1,4}}(?:\.\d\d?)?)"
    rf"(?:[ -]?{UNIT}(?: ?{TIMES} ?{STICKS}\b)?|(?<=\d{TIMES}\d+)\b|(?<=\b{USUAL_SIZE})(?= (?:ram|ddr)))"
)
# The sticks that make up a total: "96GB (2x48GB) DDR5".
BREAKDOWN = rf"(?: ?\(\d+ ?(?:gb)? ?{TIMES} ?\d+ ?(?:gb?)?\))?"


@cache
def _usage_patterns() -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    roughly = r"(?<!(?:my|with|have) )[~<≈]"
    before = rf"(?r)(?:{any_of(CUES.memory.used_before)}(?: ?{any_of(CUES.memory.hedges)}){{0,3}}|{roughly}) ?"
    return regex.compile(before), regex.compile(rf" (?:is |was )?{any_of(CUES.memory.used_after)}")


def is_usage(lower: str, start: int, end: int) -> bool:
    """Whether the amount of memory at this span is one that is used or needed."""
    before, after = _usage_patterns()
    return bool(ending_at(before, lower, start) or starting_at(after, lower, end))


class HostRamExtractor:
    """Its values are in GB, with sticks added up: "2x48GB DDR5" is 96."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        host, adjective = any_of(CUES.memory.host), any_of(CUES.memory.host_adjectives)
        self._size_first = regex.compile(
            rf"{AMOUNT}\+?{BREAKDOWN}(?: {adjective}){{0,4}}(?:[ -]| \((?=ddr))?{host}(?: ram\b)?"
        )
        label = rf"(?<![a-z]|(?:gpu|video|v|unified|peak|model|cache)[ -])(?:{host}|memory(?=:))"
        link = r"(?: size)?(?: ?[:=|]\s{0,2}| - | is | \(| )"
        kind = rf"(?:(?:{host}|{adjective})[ -]){{0,3}}"
        self._label_first = regex.compile(rf"{label}{link}{kind}{AMOUNT}(?! ?(?:of )?{any_of(CUES.memory.other)})")
        self._one_stick = regex.compile(rf" {any_of(CUES.memory.one_stick)}")
        self._number = regex.compile(r"(?<![\w.])\d")

    def phrases(self) -> Iterable[Phrase]:
        return (Phrase(ANCHOR, word) for word in CUES.memory.anchors)

    def find(self, passage: Passage) -> Iterable[Mention]:
        lower, floor = passage.lower, 0
        for hit in passage.hits(ANCHOR):
            if hit.start < floor:
                continue
            match = self._sized(lower, max(floor, hit.start - AMOUNT_REACH), hit.start) or starting_at(
                self._label_first, lower, hit.start
            )
            if not match:
                continue
            floor = match.end()
            if not match["sticks"] and starting_at(self._one_stick, lower, floor):
                continue
            size = _gigabytes(match)
            if size and not is_usage(lower, match.start(), match.end()):
                yield Mention("host_ram_gb", match.start(), match.end(), size, "amount of RAM")

    def _sized(self, lower: str, start: int, anchor: int) -> regex.Match[str] | None:
        """The earliest amount whose words reach the anchor."""
        matches = (
            starting_at(self._size_first, lower, number.start())
            for number in self._number.finditer(lower, start, anchor)
        )
        return next((match for match in matches if match and match.end() > anchor), None)


def _gigabytes(match: regex.Match[str]) -> float | None:
    """None for an amount that no machine has: an odd or broken number of GB was measured, not bought."""
    size = float(match["size"]) * int(match["sticks"] or 1)
    if match["tera"]:
        size *= GB_IN_TB
    elif size % (LARGE_STEP if size > LARGE_GB else 2):
        return None
    return float(round(size)) if LEAST_GB <= size <= MOST_GB else None
