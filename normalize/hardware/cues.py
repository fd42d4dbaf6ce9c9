"""The word lists of `cues/hardware.toml`, as parts of patterns, and how to match those at a place."""

import regex

from benchsift.gazetteers.cues.checked import Words
from benchsift.gazetteers.cues.hardware import hardware_cues

CUES = hardware_cues()
# An anchored match still searches all that it is given for a letter that it needs, so it is given little.
REACH = 120

WORD_START = r"(?:(?<![a-z])|(?![a-z]))"
WORD_END = r"(?:(?![a-z])|(?<![a-z]))"


def any_of(*lists: Words) -> str:
    """A pattern for any cue of these lists that neither starts nor ends inside a word."""
    return f"(?:{WORD_START}(?:{'|'.join(item for words in lists for item in words)}){WORD_END})"


def starting_at(pattern: regex.Pattern[str], text: str, start: int) -> regex.Match[str] | None:
    return pattern.match(text, start, start + REACH)


def ending_at(pattern: regex.Pattern[str], text: str, end: int, floor: int = 0) -> regex.Match[str] | None:
    """For a pattern that runs backwards, `(?r)`."""
    return pattern.match(text, max(floor, end - REACH), end)
