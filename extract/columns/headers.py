"""What a table's header, or the label of a row, says about the bare numbers that it stands over."""

from dataclasses import dataclass
from string import ascii_letters

import regex

from benchsift.extract.layout.tables import Cell
from benchsift.extract.mentions.index import MentionIndex
from benchsift.normalize.quantities import patterns

BENCH_TEST = regex.compile(r"\b(?:pp|tg) ?\(?\d+")
LONGEST_LABEL = 80


@dataclass(frozen=True, slots=True)
class Meaning:
    """`role` is "speed", "ttft", "other", a key of `cues/columns.toml`, or empty. A `sure` speed has a unit."""

    role: str = ""
    unit: str | None = None
    sure: bool = False
    # What the cells hold if they turn out to be counts: "PP" heads both prefill speeds and prompt lengths.
    otherwise: str = "other"


def meaning_of(cell: Cell, mentions: MentionIndex) -> Meaning:
    text = cell.text.lower()
    if not text or len(text) > LONGEST_LABEL:
        return Meaning()
    rate = patterns.RATE_UNIT_ANYWHERE.search(text)
    time = patterns.TIME_UNIT_ANYWHERE.search(text)
    time_unit = time.lastgroup if time else None
    cues = [cue for cue in mentions.within("column", cell.start, cell.end) if _is_cue(cue.start, cue.end, cell, rate)]
    has_digits = any(char.isdigit() for char in text)
    roles = [cue.value for cue in cues]
    if "change" in roles:
        return Meaning("other")
    if patterns.FIRST_TOKEN_ANYWHERE.search(text):
        return Meaning("ttft", time_unit, sure=True)
    if rate:
        return Meaning("speed", "token / s", sure=True)
    if patterns.TIME_A_TOKEN_ANYWHERE.search(text):
        return Meaning("speed", f"{time_unit or 'ms'} / token", sure=True)
    # "Concurrency: 8" and "4096 tokens" give a value; they do not announce a column of them.
    if has_digits and not time and "speed" not in roles and not mentions.within("metric", cell.start, cell.end):
        return Meaning()
    if time or "other" in roles:
        return Meaning("other")
    if BENCH_TEST.search(text):
        return Meaning("speed", "token / s", sure=True)
    setting = next((role for role in roles if role != "speed"), "")
    if "speed" in roles or (mentions.within("metric", cell.start, cell.end) and not _names_a_length(text, setting)):
        return Meaning("speed", "token / s", otherwise=setting or "other")
    return Meaning(setting)


def _is_cue(start: int, end: int, cell: Cell, rate: regex.Match[str] | None) -> bool:
    """A single letter counts only as the whole label, and "tokens" not as a part of "tokens/s"."""
    in_unit = rate is not None and rate.start() <= start - cell.start < rate.end()
    is_letter = end - start == 1 and cell.text[start - cell.start] in ascii_letters
    return not in_unit and (not is_letter or len(cell.text) == 1)


def _names_a_length(text: str, setting: str) -> bool:
    return setting == "prompt" and " " in text and not text.endswith(("processing", "eval"))
