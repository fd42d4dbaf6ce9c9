"""One name and a typed value for each setting, from any engine's spelling."""

from fnmatch import fnmatchcase
from typing import NamedTuple

import regex

from benchsift.gazetteers.cues.settings import flag_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.gazetteers.settings import FlagEntry
from benchsift.normalize.canonical import Normalized
from benchsift.normalize.quantities.numbers import read_token_count
from benchsift.normalize.spellings import Spellings

FlagValue = bool | int | float | str

SEPARATOR = regex.compile(r"[\s_-]")
INTEGER = regex.compile(r"-?\d{1,9}")
DECIMAL = regex.compile(r"-?\d{0,9}\.\d{1,9}")
FLAG_FORM = regex.compile(r"-{0,2}[A-Za-z][\w.-]{0,60}")
SEVERAL_WORDS = regex.compile(r"--\w+-.+")


class Spelling(NamedTuple):
    """A way to write a flag. Its `role` is "sets", "negates" or "implies"."""

    text: str
    entry: FlagEntry
    role: str

    @property
    def is_key(self) -> bool:
        """Whether it also stands without dashes, as in a log or a settings file."""
        return not self.text.startswith("-") or SEVERAL_WORDS.fullmatch(self.text) is not None


class FlagNames(Spellings[FlagEntry]):
    """Flags are never mended: `-ngl` and `-ngld` are both real."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        super().__init__(gazetteers.flags)
        cues = flag_cues()
        self._switches = dict.fromkeys(cues.on, True) | dict.fromkeys(cues.off, False)
        self.spellings = [
            Spelling(text, entry, role)
            for entry in self.entries
            for role, texts in (("sets", entry.aliases), ("negates", entry.negations), ("implies", entry.implied_by))
            for text in texts
        ]
        self._options: dict[str, list[Spelling]] = {}
        for spelling in self.spellings:
            self._options.setdefault(_option_key(spelling.text), []).append(spelling)
        self._own_options = {
            (command, _option_key(text)): [Spelling(text, entry, "sets")]
            for entry in self.entries
            for command, texts in entry.within.items()
            for text in texts
        }
        self._columns = {
            _column_key(text): Spelling(text, entry, "negates" if text in entry.negations else "sets")
            for entry in self.entries
            if entry.sets == "flags"
            for text in (entry.name, *entry.prose, *entry.aliases, *entry.negations)
            if len(_column_key(text)) > 1 and _column_key(text) not in cues.not_columns
        }

    def option(self, written: str, command: str = "") -> list[Spelling]:
        """What an option such as `--n_gpu_layers` means: nothing if it is unknown, and at times two flags."""
        key = _option_key(written)
        if spellings := self._own_options.get((command, key)) or self._options.get(key):
            return spellings
        # vLLM takes each key of an option's JSON as an option too: --speculative-config.method.
        whole, dot, part = key.partition(".")
        implied = [each for each in self._options.get(whole, ()) if each.role == "implies"] if dot else []
        inner = self._options.get(part, []) if implied else []
        return implied + [each for each in inner if each.role == "sets" and each.is_key]

    def read(self, name: str, value: str = "") -> Normalized[tuple[str, FlagValue]] | None:
        """A flag's name and value; None if the value does not suit it, or it belongs in another column."""
        name, value = name.strip(), value.strip()
        spellings = self.option(name)
        if not spellings and (header := self._columns.get(_column_key(name))):
            spellings = [header]
        elif not spellings and (entry := self.entry(name)):
            spellings = [Spelling(name, entry, "sets")]
        if not spellings:
            return Normalized((name, untyped(value)), known=False) if FLAG_FORM.fullmatch(name) else None
        spelling = spellings[-1]
        typed = self.value(spelling, value)
        return None if typed is None or spelling.entry.sets != "flags" else Normalized((spelling.entry.name, typed))

    def column(self, header: str) -> str | None:
        """The flag that a table's header names, such as "ngl" or "n_ubatch"."""
        spelling = self._columns.get(_column_key(header))
        return spelling.entry.name if spelling else None

    def typed(self, name: str, text: str) -> FlagValue | None:
        """A value in its flag's type; None if it is of another, or a list of values to try."""
        entry = self.entry(name)
        return self._typed(entry, text) if entry else None

    def value(self, spelling: Spelling, text: str) -> FlagValue | None:
        """The value that a spelling gives its flag, where `text` follows it. A switch needs no text."""
        if spelling.role == "implies":
            return self._switches.get(text.lower(), True) if text else None
        if spelling.entry.type != "boolean":
            return self._typed(spelling.entry, text or spelling.entry.alone.get(spelling.text, ""))
        state = self._switches.get(text.lower()) if text else True
        return None if state is None else state != (spelling.role == "negates")

    def _typed(self, entry: FlagEntry, text: str) -> FlagValue | None:
        text = text.strip()
        if entry.type == "text":
            text = entry.codes.get(text, text)
            return text if text and any(fnmatchcase(text.lower(), form) for form in entry.looks_like) else None
        if entry.type == "boolean":
            return self._switches.get(text.lower())
        if text in entry.words:
            return text
        if entry.type == "number" and DECIMAL.fullmatch(text):
            return float(text)
        if entry.sets == "context":
            return read_token_count(text, window=True)
        return int(text) if INTEGER.fullmatch(text) else None


def untyped(text: str) -> FlagValue:
    """The value of a flag that no gazetteer has."""
    if INTEGER.fullmatch(text):
        return int(text)
    return float(text) if DECIMAL.fullmatch(text) else text or True


def _column_key(header: str) -> str:
    """Other punctuation counts: "ts" is the tensor split, and "t/s" a speed."""
    return SEPARATOR.sub("", header.lower())


def _option_key(written: str) -> str:
    """People mistype the number of dashes, but the case counts: `-c` is not `-C`."""
    return written.lstrip("-–—").replace("_", "-")
