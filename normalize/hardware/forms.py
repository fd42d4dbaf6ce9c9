"""The shapes of devices' names, which read the names that no gazetteer has."""

from collections import defaultdict
from functools import cache, cached_property

import regex

from benchsift.gazetteers.cues.hardware import FormEntry, hardware_forms
from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.normalize.words import words_of

ANY_NUMBER = "#"
GAP = r"(?:(?:\((?:r|tm)\)|[®™])?[ _-]{0,2})"
CARD = r"[1-5]0[5-9]0(?!\d)"
# A name may run into a plural, a count, an edition or a size, but into no other letters or digits.
NAME_END = r"(?:(?![^\W_]|\.\d)|(?=s\b|x\d\d?\b|fe\b)|(?<=[a-z])(?=\d+gb?\b)|(?<=ti)(?=16\b))"


class Form:
    """One `[[form]]` of `cues/hardware_forms.toml`."""

    def __init__(self, form: FormEntry) -> None:
        self.starts, self._source = form.starts, form.pattern
        self._fields = form.model_dump(exclude={"starts", "pattern"})

    @cached_property
    def pattern(self) -> regex.Pattern[str]:
        source = "".join(self._source.split()).replace("~", GAP).replace("CARD", CARD)
        return regex.compile(f"(?:{source}){NAME_END}")

    def entry(self, match: regex.Match[str]) -> DeviceEntry:
        spelling = hardware_forms().spelling
        parts = {group: spelling.get(text, text.upper()) for group, text in match.groupdict("").items()}
        name = " ".join(self._fields["name"].format_map(parts).split())
        covers = [cover.format_map(parts) for cover in self._fields["covers"]]
        return DeviceEntry.model_validate(self._fields | {"name": name, "covers": covers})


@cache
def forms_by_first_word() -> dict[str, list[Form]]:
    forms = defaultdict(list)
    for form in map(Form, hardware_forms().form):
        for word in dict.fromkeys(words_of(start)[0] for start in form.starts):
            forms[word].append(form)
    return dict(forms)
