"""Marks cue words. A cue's kind is its table in the TOML files, and its value is its key there."""

from collections.abc import Iterator

from benchsift.extract.mention import Mention
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.gazetteers.cues.phrases import cue_phrases

# A saved page glues these to the count above them: "64Kalready read".
UNDER_A_COUNT = frozenset({"prompt_cache"})


class CueExtractor:
    def __init__(self) -> None:
        self._tables = cue_phrases()
        self.kinds = frozenset(self._tables)

    def phrases(self) -> Iterator[Phrase]:
        for kind, table in self._tables.items():
            for value, phrases in table.items():
                yield from (Phrase(f"cue:{kind}", phrase, value) for phrase in phrases)
                if kind in UNDER_A_COUNT:
                    yield from (Phrase(f"cue:{kind}", f"k{phrase}", value) for phrase in phrases)

    def of_kind(self, passage: Passage, kind: str) -> list[Mention]:
        rule, hits = f"{kind} cue", passage.longest_hits(f"cue:{kind}")
        return [Mention(kind, hit.start, hit.end, hit.value, rule) for hit in hits if hit.value != "ignore"]
