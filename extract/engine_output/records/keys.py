"""What a key means: by the format of `records.toml` that its record fits, or else by its words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import regex

from benchsift.gazetteers.outputs import Slot, output_formats
from benchsift.normalize.flags import FlagNames

Meaning = TypeVar("Meaning")

KEY_WORD = regex.compile(r"[eE]2[eE]|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
REMEMBERED_KEYS = 4096


@lru_cache(REMEMBERED_KEYS)
def key_of(written: str) -> str:
    """`promptTPS`, `prompt_tps` and "Prompt TPS" all give "prompt tps"."""
    return " ".join(KEY_WORD.findall(written)).lower()


@dataclass(frozen=True, slots=True)
class KeyedFormat:
    name: str
    engine: str | None
    signs: tuple[frozenset[str], ...]
    slots: dict[str, Slot]


class Keys:
    def __init__(self, flags: FlagNames) -> None:
        formats = output_formats()
        self._words = formats.words
        self._common = {
            key_of(spelling.text): Slot(role="flag", flag=spelling.text)
            for spelling in flags.spellings
            if spelling.is_key and spelling.entry.sets == "flags" and spelling.role != "implies"
        } | _by_key(formats.common_keys)
        self.of_texts = frozenset(key for key, slot in self._common.items() if slot.role == "text")
        self.formats = [
            KeyedFormat(
                each.name,
                each.engine,
                tuple(frozenset(map(key_of, sign)) for sign in each.signs),
                self._common | _by_key(each.keys),
            )
            for each in formats.record
        ]

    def format_of(self, keys: Iterable[str]) -> KeyedFormat | None:
        present = set(keys)
        return next((each for each in self.formats if any(map(present.issuperset, each.signs))), None)

    def slot(self, listed: KeyedFormat | None, above: str, key: str) -> Slot | None:
        """`above` is the key of the object that holds `key`."""
        if listed:
            return listed.slots.get(f"{above} {key}") or listed.slots.get(key)
        return self._common.get(key) or self._guessed(above, key)

    def _guessed(self, above: str, key: str) -> Slot | None:
        words = self._words
        # Under "ttft_ms", a "p50" is a first-token time, and a "std" is its spread.
        is_statistic = any(key in spellings for spellings in (*words.statistics.values(), words.no_result))
        own, path = f" {above} {key} " if is_statistic else f" {key} ", f" {above} {key} "
        metric = _first(words.metrics, own) or _first(words.metrics, path)
        unit = _first(words.units, own)
        if _has(words.rates, own):
            role, unit = metric or "speed", None
        elif _has(words.first_token, own) and unit:
            role = "ttft"
        elif _has(words.time_a_token, own) and unit:
            role = metric or "decode"
        else:
            return None
        if _has(words.no_result, path):
            return Slot(role="n")
        return Slot(role=role, unit=unit, statistic=_first(words.statistics, own), summed=_has(words.summed, path))


def _by_key(slots: Mapping[str, Slot]) -> dict[str, Slot]:
    return {key_of(written): slot for written, slot in slots.items()}


def _has(phrases: Iterable[str], words: str) -> bool:
    return any(f" {phrase} " in words for phrase in phrases)


def _first(meanings: Mapping[Meaning, tuple[str, ...]], words: str) -> Meaning | None:
    return next((meaning for meaning, phrases in meanings.items() if _has(phrases, words)), None)
