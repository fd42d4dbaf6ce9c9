"""A word that is written beside just one of a post's values may stand for it: "Zen4" after "a 7950X (Zen4)"."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

import regex

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.words import ARTICLES, SMALL_WORDS
from benchsift.extract.linking.offer import Offer
from benchsift.extract.linking.telling import Telling
from benchsift.extract.reading import Reading

WORD = r"[a-z][a-z\d_]{2,24}+"
ANY_WORD = regex.compile(WORD)
# "Unsloth's Q4_K_XL", "unsloth/Qwen3-8B-Q4_K_M", and "Laptop: RTX 4060".
BEFORE = regex.compile(rf"(?r)\b(?P<tag>{WORD})(?:'s | ?: | \(|/[^\s/]{{0,60}}|(?P<has> (?:with|has) an? )| )")
AFTER = regex.compile(rf"[^\s(]{{0,8}} ?[(\[](?P<tag>{WORD})[)\],]")
REACH, MOST_NAMES, LONGEST = 90, 60, 300
NAME_KINDS = ("model", "hardware", "quant", "engine", "unnamed_gpu", "metric")


class Tags:
    def __init__(self, reading: Reading, offer: Offer) -> None:
        self._reading = reading
        tagged: dict[str, list[Candidate]] = defaultdict(list)
        for found in offer.named[:MOST_NAMES] if len(offer.by_gist) > 1 else ():
            for tag in self._tags_of(found) if found.is_item else ():
                tagged[tag].append(found)
        self._tagged = {tag: alike[0] for tag, alike in tagged.items() if len({each.gist for each in alike}) == 1}

    def _tags_of(self, found: Candidate) -> Iterator[str]:
        reading, lower = self._reading, self._reading.passage.lower
        start = max(found.place.line.start, found.start - REACH)
        for match in (BEFORE.match(lower, start, found.start), AFTER.match(lower, found.end, found.end + REACH)):
            if not match or match["tag"] in SMALL_WORDS or match["tag"] in ARTICLES:
                continue
            is_name = not reading.passage.text[slice(*match.span("tag"))].islower() or not match[0].endswith(" ")
            is_name = is_name or bool(match.groupdict().get("has"))
            if is_name and not any(reading.mentions.within(kind, *match.span("tag")) for kind in NAME_KINDS):
                yield match["tag"]

    def meant_by(self, telling: Telling) -> Hashable:
        """The gist of the one value whose tag is in the number's clause, row or headers."""
        if not self._tagged:
            return None
        cell, lower = telling.place.cell, self._reading.passage.lower
        spans = [(each.start, each.end) for each in (*cell.row.cells[:3], *cell.headers)] if cell else []
        meant = {
            found.gist
            for start, end in spans or [self._reading.layout.clause_span(telling.place.clause)]
            for word in ANY_WORD.findall(lower, start, min(end, start + LONGEST))
            if (found := self._tagged.get(word)) and not start <= found.start < end
        }
        return meant.pop() if len(meant) == 1 else None
