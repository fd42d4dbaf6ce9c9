"""Tells a device's terse name from a price, a token count, a setting or a slot that is spelled the same."""

from collections.abc import Iterator

import regex

from benchsift.extract.text.passage import Passage, Phrase
from benchsift.normalize.hardware.amounts import GIGABYTES, Counted
from benchsift.normalize.hardware.cues import CUES, any_of, ending_at, starting_at
from benchsift.normalize.hardware.index import spelling_key

RIVAL = "hardware.rival"
TERSE = regex.compile(r"[a-z]?\d+[a-z+]?|xtx")
APPLE_CHIP = regex.compile(r"m\d")
PROPER_NOUN = regex.compile(r"(?<=\b(?i:the|an?) )[A-Z][a-z]")
SIZE_BEFORE = regex.compile(rf"(?r)\d ?{GIGABYTES} ")


class Lookalikes:
    """The part of `HardwareExtractor` that weighs the words around a name."""

    def __init__(self) -> None:
        self._doubtful = regex.compile("|".join(CUES.names.doubtful))
        self._other_before = regex.compile(rf"(?r){any_of(CUES.not_a_device.before)} ?")
        self._other_after = regex.compile(rf"\+?[ -]?{any_of(CUES.not_a_device.after)}")
        self._ending = regex.compile(any_of(CUES.not_a_device.ending))
        self._slot = regex.compile(rf"m2 {any_of(CUES.not_a_device.slot)}")
        self._owner = regex.compile(rf"(?r){any_of(CUES.not_a_device.owner)} ")

    def phrases(self) -> Iterator[Phrase]:
        return (Phrase(RIVAL, name) for name in CUES.not_a_device.rivals)

    def has_rival(self, passage: Passage) -> bool:
        """Whether the text speaks of models that are named like Apple's chips."""
        return passage.has_hits(RIVAL)

    def is_device(self, passage: Passage, found: Counted, *, seen: bool, has_rival: bool) -> bool:
        """`seen` when the text has named this device already."""
        lower, name = passage.lower, found.name
        if starting_at(self._ending, lower, name.end):
            return False
        key = spelling_key(lower[name.start : name.end])
        doubtful = bool(self._doubtful.fullmatch(key) or (has_rival and APPLE_CHIP.fullmatch(key)))
        if not doubtful and not TERSE.fullmatch(key):
            return True
        if ending_at(self._other_before, lower, name.start) and not found.branded:
            return False
        if starting_at(self._other_after, lower, name.end) or starting_at(self._slot, lower, name.start):
            return False
        if not doubtful or found.branded:
            return True
        if key.isdigit() and ending_at(SIZE_BEFORE, lower, name.start):  # "2x16GB 6400" is RAM and its speed
            return False
        if starting_at(PROPER_NOUN, passage.text, name.start):
            return True
        return bool(seen or found.counted or found.device.memory_gb or ending_at(self._owner, lower, name.start))
