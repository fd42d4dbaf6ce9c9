"""Finds the device's name that starts at a place in a text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

import regex

from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.normalize.hardware.cues import CUES
from benchsift.normalize.hardware.forms import ANY_NUMBER, GAP, NAME_END, shipped_forms
from benchsift.normalize.words import words_of

NEXT_WORD = regex.compile(rf"(?P<gap>{GAP})(?P<word>\p{{L}}+|\d+|\+)")
MODEL_NUMBER = regex.compile(r"\d{3,}")
ENDS_NAME = regex.compile(NAME_END)


class Name(NamedTuple):
    """A name at `[start:end]`, without its plural. The entry of an unknown name is made up from its form."""

    start: int
    end: int
    entry: DeviceEntry
    known: bool = True


def spelling_key(spelling: str) -> str:
    return "".join(words_of(spelling))


class NameIndex:
    """Every spelling of the gazetteer's devices, and the forms for all others."""

    def __init__(self, devices: Sequence[DeviceEntry]) -> None:
        self._series = {words_of(series) for series in CUES.names.series}
        self._ending_in_s = tuple(CUES.names.ending_in_s)
        self._forms = shipped_forms()
        meanings: dict[tuple[str, ...], list[DeviceEntry]] = defaultdict(list)
        for entry in devices:
            for words in self._shortened(words_of(entry.name)):
                meanings[words].append(entry)
        # A short spelling that fits two devices ("7600") is neither. Later entries win, so users' own do.
        self._spellings = {words: entries[0] for words, entries in meanings.items() if len(entries) == 1}
        self._spellings |= {words_of(entry.name): entry for entry in devices}
        self._spellings |= {words_of(alias): entry for entry in devices for alias in entry.aliases}
        self._spellings.pop((), None)
        self._entries = {"".join(words): entry for words, entry in self._spellings.items()}
        self._meanings = {"".join(words): entries for words, entries in meanings.items()}
        self._prefixes = {prefix for words in self._spellings for prefix in accumulate(words)}

    def _shortened(self, words: tuple[str, ...]) -> set[tuple[str, ...]]:
        """The name with any of its leading series words left out."""
        series: list[tuple[str, ...]] = []
        while lead := next((words[:n] for n in (3, 2, 1) if n < len(words) and words[:n] in self._series), None):
            series.append(lead)
            words = words[len(lead) :]
        kept = (chosen for size in range(len(series) + 1) for chosen in combinations(series, size))
        # The 9 of "Ryzen 9" opens no name, and the "AI" of "Ryzen AI" is none.
        shortened = (sum(chosen, ()) + words for chosen in kept if not (chosen and chosen[0][0].isdigit()))
        return {short for short in shortened if len(short) > 1 or MODEL_NUMBER.fullmatch("".join(short))}

    def meanings(self, spelling: str) -> list[DeviceEntry]:
        """The entries of which this is the name, whole or without its series."""
        return self._meanings.get(spelling_key(spelling), [])

    def openers(self) -> set[str]:
        """The words with which a name can begin. A single letter comes with the number after it."""
        openers = {start for form in self._forms.all for start in form.starts} - {ANY_NUMBER}
        for words in self._spellings:
            openers.add(" ".join(words[:2]) if len(words[0]) == 1 else words[0])
            if words[0].isalpha():
                openers.update(run for run in accumulate(words) if run.isalpha() and len(run) > 1)
                if "".join(words).isalpha():
                    openers.add("".join(words) + "s")
        return openers

    def name_at(self, lower: str, start: int) -> Name | None:
        """The longest name that starts exactly here, in lower-case text."""
        first = NEXT_WORD.match(lower, start)
        if not first or first["gap"]:
            return None
        best = max(self._listed(lower, start), key=lambda name: name.end, default=None)
        for form, match in self._forms.matches(lower, start, first["word"]):
            if best is None or match.end() > best.end:
                formed = form.entry(match)
                listed = self._entries.get(spelling_key(formed.name))
                best = Name(start, match.end(), listed or formed, listed is not None)
        return best

    def singular(self, name: Name, text: str) -> Name:
        """The name without a small final s: "V100s" is the plural of one card, and "V100S" the name of another."""
        if text[name.end - 1] != "s" or text[name.end - 2] == " " or name.entry.name.endswith(self._ending_in_s):
            return name
        entry = self._entries.get(spelling_key(text[name.start : name.end - 1]))
        return Name(name.start, name.end - 1, entry) if entry else name

    def _listed(self, lower: str, start: int) -> Iterator[Name]:
        key, previous, position = "", "", start
        while step := NEXT_WORD.match(lower, position):
            word, position = step["word"], step.end()
            if step["gap"] and _stands_apart(key, previous, word):
                return
            may_be_plural = word.endswith("s") and len(word) > (2 if step["gap"] else 1)
            if may_be_plural and (singular := self._entries.get(key + word[:-1])):
                yield Name(start, position - 1, singular)
            key, previous = key + word, word
            if key not in self._prefixes:
                return
            if key in self._entries and ENDS_NAME.match(lower, position):
                yield Name(start, position, self._entries[key])


def _stands_apart(key: str, previous: str, word: str) -> bool:
    """Words that spell a name only by chance: "a 100", "30 90", "7900 x 2", "395 + 3090"."""
    if word.isdigit():
        return len(key) == 1 or (key.isdigit() and len(key) < 3)
    return word == "+" or (word in ("x", "s") and previous.isdigit())
