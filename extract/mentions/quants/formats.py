"""Finds the spellings of number formats, before it is known whether each is the weights' or the cache's."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from benchsift.extract.text.beside import Before, any_of
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.gazetteers.loader import Gazetteers, read_data
from benchsift.normalize.quants import CACHE_ONLY, QUANT
from benchsift.normalize.words import words_of

FORMAT = regex.compile(rf"{QUANT}|{CACHE_ONLY}")
# "exl2_4.0bpw" holds a quant, but an id such as "x7q4" and the "58" of "1.58" do not.
STARTS_A_WORD = regex.compile(r"(?<![a-z\d])(?<!\d[.,](?=\d))")
YEAR = r"(?:20[2-3]\d|'[2-3]\d)(?![\d.,]?\d| ?(?:tok|t/s|ctx|context))"
# A new kind of float, such as "XYFP4", has no stem in any list.
FLOAT_ENDING = regex.compile(r"fp[2-8]")
FLOAT_PREFIX = Before(r"[a-z]{2,5}")
DECIMAL_COMMA = Before(r"\d,\d{2,4}[ -]?")
# The whole value of a key such as "quant:", with a digit in it as formats have.
KEYED_VALUE = regex.compile(r"\s{1,4}(?P<value>(?!exl\d)[a-z]{1,12}[_-]?\d\w{0,12})(?= *(?:$|[\n(,·]))")
QUARTER = regex.compile(r"q[1-4]")


class Span(NamedTuple):
    start: int
    end: int


class FormatFinder:
    def __init__(self, gazetteers: Gazetteers) -> None:
        cues = read_data("cues/quants")
        self._width_units, self._stems = cues["width_units"], set(cues["stems"])
        self._keys = cues["keys"]
        self._names: set[str] = set()
        for entry in (*gazetteers.quants, *gazetteers.kv_types):
            for name in (entry.name, *entry.aliases):
                if FORMAT.fullmatch(name.lower()) and name[0].isalpha():
                    self._stems.add(words_of(name)[0])
                else:
                    self._names.add(name)
        self._other_meaning = regex.compile(rf"[ -]{any_of(cues['not_before'])}\b")
        self._other_meaning_before = Before(rf"{any_of(cues['not_after'])} (?:of |in |at )?")
        self._year_follows = regex.compile(rf"(?:[/-]q[1-4])?(?: of |[ /-]){YEAR}")
        self._date_precedes = Before(rf"\b(?:20[2-3]\d|{any_of(cues['quarter_after'])}) ")

    def phrases(self) -> Iterator[Phrase]:
        yield from (Phrase("format", stem, "stem") for stem in sorted(self._stems))
        yield from (Phrase("format", unit, "unit") for unit in self._width_units)
        yield from (Phrase("format", name, "name") for name in sorted(self._names))
        yield from (Phrase("format key", key) for key in self._keys)

    def find(self, passage: Passage) -> list[Span]:
        """Spans that do not overlap, in order."""
        spans: list[Span] = []
        for span in sorted(self._candidates(passage), key=lambda span: (span.start, -span.end)):
            if not spans or span.start >= spans[-1].end:
                spans.append(span)
        return [span for span in spans if not self._means_something_else(passage.lower, span)]

    def _candidates(self, passage: Passage) -> Iterator[Span]:
        lower = passage.lower
        for hit in passage.hits("format"):
            start = _number_start(passage, hit) if hit.value == "unit" else hit.start
            if not STARTS_A_WORD.match(lower, start):
                continue
            if hit.value != "name":
                if form := FORMAT.match(lower, start):
                    yield Span(*form.span())
            elif not lower[hit.end : hit.end + 1].isalnum() and not _is_spread(lower[start : hit.end]):
                yield Span(start, hit.end)
        for key in passage.hits("format key"):
            if (keyed := KEYED_VALUE.match(lower, key.end)) and not FORMAT.match(lower, keyed.start("value")):
                yield Span(*keyed.span("value"))
        for ending in FLOAT_ENDING.finditer(lower):
            prefix = FLOAT_PREFIX.match(lower, ending.start())
            if prefix and STARTS_A_WORD.match(lower, prefix.start()) and (form := FORMAT.match(lower, prefix.start())):
                yield Span(*form.span())

    def _means_something_else(self, lower: str, span: Span) -> bool:
        if self._other_meaning.match(lower, span.end) or self._other_meaning_before.match(lower, span.start):
            return True
        return bool(
            QUARTER.fullmatch(lower, *span)
            and (self._year_follows.match(lower, span.end) or self._date_precedes.match(lower, span.start))
        )


def _number_start(passage: Passage, unit: Hit) -> int:
    """Where the number before a unit starts. A decimal comma makes three words of it."""
    with_comma = DECIMAL_COMMA.match(passage.lower, unit.start)
    return with_comma.start() if with_comma else passage.starts[max(unit.first - 1, 0)]


def _is_spread(spelling: str) -> bool:
    """The option in "-f 16" has the words of "F16"."""
    return spelling[1:2] == " "
