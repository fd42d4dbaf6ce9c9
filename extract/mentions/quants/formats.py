"""Finds the spellings of number formats, before it is known whether each is the weights' or the cache's."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from benchsift.extract.mentions.quants.lookalikes import Lookalikes
from benchsift.extract.text.beside import Before
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.gazetteers.cues.settings import quant_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.quants import CACHE_ONLY, QUANT
from benchsift.normalize.words import words_of

FORMAT = regex.compile(rf"{QUANT}|{CACHE_ONLY}")
# "exl2_4.0bpw" holds a quant, but an id such as "x7q4" and the "58" of "1.58" do not.
STARTS_A_WORD = regex.compile(r"(?<![a-z\d])(?<!\d[.,](?=\d))|(?<=\db)(?=i?q\d)|(?<=\bmlx)(?=\d)")
# A new kind of float, such as "XYFP4", has no stem in any list.
FLOAT_ENDING = regex.compile(r"fp[2-8]")
FLOAT_PREFIX = Before(r"[a-z]{2,5}")
SPLIT_DECIMAL = Before(r"\d,\d{2,4}[ -]?|(?<![a-z\d])\d_\d\d?(?=bpw)")
# The whole value of a key such as "quant:", with a digit in it as formats have.
KEYED_VALUE = regex.compile(r"\s{1,4}(?P<value>(?!exl\d)[a-z]{1,12}[_-]?\d\w{0,12})(?= *(?:$|[\n(,·]))")


class Span(NamedTuple):
    start: int
    end: int


class FormatFinder:
    def __init__(self, gazetteers: Gazetteers, lookalikes: Lookalikes) -> None:
        cues = quant_cues()
        self._width_units, self._stems = cues.width_units, set(cues.stems)
        self._keys = cues.keys
        self._names: set[str] = set()
        for entry in (*gazetteers.quants, *gazetteers.kv_types):
            for name in (entry.name, *entry.aliases):
                if FORMAT.fullmatch(name.lower()) and name[0].isalpha():
                    self._stems.add(words_of(name)[0])
                else:
                    self._names.add(name)
        self._bare = cues.bare
        self._lookalikes = lookalikes

    def phrases(self) -> Iterator[Phrase]:
        yield from (Phrase("format", stem, "stem") for stem in sorted(self._stems.union(self._bare)))
        yield from (Phrase("format", stem, "after a size") for stem in ("bq", "biq"))  # "27bq4"
        yield from (Phrase("format", unit, "unit") for unit in self._width_units)
        yield from (Phrase("format", name, "name") for name in sorted(self._names))
        yield from (Phrase("format key", key) for key in self._keys)

    def find(self, passage: Passage) -> list[Span]:
        """Spans that do not overlap, in order."""
        spans: list[Span] = []
        for span in sorted(self._candidates(passage), key=lambda span: (span.start, -span.end)):
            if not spans or span.start >= spans[-1].end:
                spans.append(span)
        return [span for span in spans if not self._lookalikes.is_no_format(passage.lower, *span)]

    def _candidates(self, passage: Passage) -> Iterator[Span]:
        lower = passage.lower
        for hit in passage.hits("format"):
            start = _number_start(passage, hit) if hit.value == "unit" else hit.start + (hit.value == "after a size")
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


def _number_start(passage: Passage, unit: Hit) -> int:
    """Where the number before a unit starts. A comma or underscore for a decimal point cuts it in two."""
    split = SPLIT_DECIMAL.match(passage.lower, unit.start)
    return split.start() if split else passage.starts[max(unit.first - 1, 0)]


def _is_spread(spelling: str) -> bool:
    """The option in "-f 16" has the words of "F16"."""
    return spelling[1:2] == " "
