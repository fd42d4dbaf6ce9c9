"""The shapes of devices' names, which read the names that no gazetteer has."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

import regex

from benchsift.gazetteers.cues.hardware import FormEntry, hardware_forms
from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.normalize.hardware.cues import REACH, starting_at
from benchsift.normalize.sieve import Sieve
from benchsift.normalize.words import words_of

ANY_NUMBER = "#"
GAP = r"(?:(?:\((?:r|tm)\)|[®™])?[ _-]{0,2})"
CARD = r"[1-5]0[5-9]0(?!\d)"
# A name may run into a plural, a count, an edition or a size, but into no other letters or digits.
NAME_END = r"(?:(?![^\W_]|\.\d)|(?=s\b|x\d\d?\b|fe\b)|(?<=[a-z])(?=\d+gb?\b)|(?<=ti)(?=16\b))"


class Form:
    """One `[[form]]` of `cues/hardware_forms.toml`."""

    def __init__(self, form: FormEntry) -> None:
        self.starts = form.starts
        self.source = "".join(form.pattern.split()).replace("~", GAP).replace("CARD", CARD)
        self._fields = form.model_dump(exclude={"starts", "pattern"})

    @cached_property
    def pattern(self) -> regex.Pattern[str]:
        return regex.compile(f"(?:{self.source}){NAME_END}")

    def entry(self, match: regex.Match[str]) -> DeviceEntry:
        spelling = hardware_forms().spelling
        parts = {group: spelling.get(text, text.upper()) for group, text in match.groupdict("").items()}
        name = " ".join(self._fields["name"].format_map(parts).split())
        covers = [cover.format_map(parts) for cover in self._fields["covers"]]
        return DeviceEntry.model_validate(self._fields | {"name": name, "covers": covers})


class Forms:
    def __init__(self) -> None:
        self.all = list(map(Form, hardware_forms().form))
        self._by_first_word: dict[str, set[int]] = defaultdict(set)
        for index, form in enumerate(self.all):
            for start in form.starts:
                self._by_first_word[words_of(start)[0]].add(index)

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve([form.source for form in self.all])

    def matches(self, lower: str, start: int, first_word: str) -> Iterator[tuple[Form, regex.Match[str]]]:
        """In the order of the file."""
        if fitting := self._by_first_word.get(ANY_NUMBER if first_word.isdigit() else first_word):
            for index in sorted(fitting.intersection(self._sieve.passing(lower, start, start + REACH))):
                if match := starting_at(self.all[index].pattern, lower, start):
                    yield self.all[index], match


shipped_forms = cache(Forms)
