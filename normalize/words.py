"""The one way in which text is cut into words, so that spellings of a name meet."""

import re
from collections.abc import Callable, Iterable
from itertools import filterfalse

import regex

# Spaces, hyphens and underscores only separate: "RTX3090", "rtx-3090" and "rtx 3090" give the same words.
# A run of a script that has no spaces ends where Latin letters begin.
WORD = regex.compile(r"([^\P{L}\u2e80-\ud7ff]+|\p{L}[\u2e80-\ud7ff]*|\d+(?:\.\d+)*|[^\p{L}\d \-_])")
# The same for ASCII, in which the standard library is twice as fast.
ASCII_WORD = re.compile(r"([A-Za-z]+|[0-9]+(?:\.[0-9]+)*|[^A-Za-z0-9 \-_])")
ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
MOST_REMEMBERED = 200_000


def lowered(text: str) -> str:
    """Lower case of the same length, so that offsets carry over."""
    lower = text.lower()
    return lower if len(lower) == len(text) else text.translate(ASCII_LOWER)


def cut_at_words(text: str) -> list[str]:
    """What stands between words, and the words, in turn."""
    return (ASCII_WORD if text.isascii() else WORD).split(text)


def words_of(text: str) -> tuple[str, ...]:
    return tuple(cut_at_words(lowered(text))[1::2])


class RareWords:
    """Picks out the few words that pass a slow test. Most words recur, so those that fail it are remembered."""

    def __init__(self, test: Callable[[str], object]) -> None:
        self._test = test
        self._ordinary: set[str] = set()

    def among(self, words: Iterable[str]) -> set[str]:
        if len(self._ordinary) > MOST_REMEMBERED:
            self._ordinary.clear()
        unseen = set(filterfalse(self._ordinary.__contains__, words))
        rare = set(filter(self._test, unseen))
        self._ordinary |= unseen - rare
        return rare
