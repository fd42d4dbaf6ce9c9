"""Reads the settings that a comparison sets against each other: `rocm vulkan`, `ubatch`, `kv=f16 kv=q8_0`."""

from collections.abc import Sequence
from typing import NamedTuple

from benchsift.answers.figure_text import flag_list, listed
from benchsift.gazetteers.cues.settings import engine_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.flags import FlagNames
from benchsift.normalize.quants import KvTypeNames
from benchsift.normalize.words import words_of
from benchsift.warehouse.errors import BenchsiftError

# Settings that are columns of a row, and no flags, with the other words for them.
COLUMNS = {
    "backend": ("backends",),
    "kv": ("kv cache", "kv type", "kv types", "cache"),
    "build": ("version", "engine version"),
    "context": ("ctx",),
    "workload": (),
}
MOST_WORDS_OF_A_NAME = 4


class Setting(NamedTuple):
    """`values` are `name=value`, as in `setting_pairs`. With none, all that were reported are compared."""

    name: str
    values: list[str]


class SettingReader:
    def __init__(self, gazetteers: Gazetteers) -> None:
        self._flags, self._kv_types = FlagNames(gazetteers), KvTypeNames(gazetteers)
        backends = engine_cues().backends
        self._backends = {text.lower(): name for name, others in backends.items() for text in (name, *others)}
        self._columns = {words_of(text): name for name, others in COLUMNS.items() for text in (name, *others)}

    def read(self, texts: Sequence[str]) -> Setting | None:
        """None if the texts are no settings."""
        texts = self._name_first(texts)
        if len(texts) == 1 and (name := self._name(texts[0])):
            return Setting(name, [])
        # The name may come once: `ubatch 512 2048`, `ubatch=512 2048`.
        first, has_value, _ = texts[0].partition("=")
        if name := self._name(first):
            given = texts if has_value else texts[1:]
        elif has_value:
            raise BenchsiftError(f"No setting is known as {first[:100]!r}. Give a flag, {listed(list(COLUMNS), 'or')}.")
        elif all(text.strip().lower() in self._backends for text in texts):
            name, given = "backend", texts
        else:
            return None
        values = [self._value(name, text) for text in given]
        if len(set(values)) < max(len(values), 2):
            raise BenchsiftError(f"Name two or more different values of {name}, or none to compare all.")
        return Setting(name, values)

    def _name_first(self, texts: Sequence[str]) -> Sequence[str]:
        """A setting's name may come in several words, or in one text with its first value."""
        words = " ".join(texts).split()
        for count in range(min(len(words), MOST_WORDS_OF_A_NAME), 0, -1):
            name = " ".join(words[:count])
            if name == texts[0] and self._name(name):
                break
            # The "B" of "B 580" is no batch.
            if len(name) > 2 and "=" not in name and self._name(name):
                return [name, *words[count:]]
        return texts

    def _name(self, text: str) -> str | None:
        if column := self._columns.get(words_of(text)):
            return column
        entry = self._flags.entry(text)
        name = self._flags.column(text) or (entry.name if entry and entry.sets == "flags" else None)
        return name or ("speculative" if words_of(text) == ("speculation",) else None)

    def _value(self, name: str, text: str) -> str:
        named, _, written = text.strip().rpartition("=")
        if named and self._name(named) != name:
            raise BenchsiftError(f"One setting is compared at a time, and {named[:100]!r} is not {name}.")
        value: object = written
        if name == "backend":
            value = self._backends.get(written.lower())
        elif name == "kv":
            sides = [read.value for side in written.split("/") if (read := self._kv_types.read(side))]
            value = "/".join(dict.fromkeys(sides)) or None
        elif name not in COLUMNS:
            value = self._flags.typed(name, written)
        if value is None:
            raise BenchsiftError(f"{written[:100]!r} is no value of {name}.")
        return flag_list({name: value})
