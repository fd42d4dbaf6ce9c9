"""Small patterns for what stands right beside a span."""

from collections.abc import Iterable

import regex

from benchsift.extract.text.passage import Hit, Passage

REACH = 80


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases, the longest first."""
    ordered = sorted(phrases, key=len, reverse=True)
    return "(?:" + "|".join(regex.escape(phrase, literal_spaces=True) for phrase in ordered) + ")"


class Before:
    """A pattern that must end where a span starts. It is read backwards, so a long text costs no more."""

    def __init__(self, pattern: str) -> None:
        self._pattern = regex.compile(pattern, regex.REVERSE)

    def match(self, text: str, start: int) -> regex.Match[str] | None:
        return self._pattern.match(text, max(start - REACH, 0), start)


DASHES = Before(r"(?<![\w-])[-–—]{1,2}")


def stands_alone(passage: Passage, hit: Hit) -> bool:
    """Whether a hit is whole words, rather than letters cut out of an id such as "x7fa2"."""
    lower = passage.lower
    return not lower[hit.start - 1 : hit.start].isalnum() and not lower[hit.end : hit.end + 1].isalnum()
