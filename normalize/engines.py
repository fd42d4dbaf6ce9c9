"""Canonical names for engines and their backends."""

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from benchsift.gazetteers.cues.settings import engine_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.gazetteers.settings import EngineEntry
from benchsift.normalize.canonical import Normalized
from benchsift.normalize.spellings import Spellings, squeezed

ENGINE_FORM = regex.compile(r"\p{L}[\p{L}\d._+-]{1,39}(?: [\p{L}\d._+-]{1,20}){0,2}")
NOT_DIGITS = regex.compile(r"\D")
SHORTEST_MENDED = 4
SHORTEST_FREELY_MENDED = 6


class EngineNames(Spellings[EngineEntry]):
    def __init__(self, gazetteers: Gazetteers) -> None:
        super().__init__(gazetteers.engines)
        cues = engine_cues()
        self._lookalikes = frozenset(cues.lookalikes)
        self._backends = {squeezed(text): name for name, texts in cues.backends.items() for text in (name, *texts)}
        self._mendable: dict[str, list[str]] = {}
        for key, entry in self._by_key.items():
            if len(key) >= SHORTEST_MENDED and not entry.common_word:
                self._mendable.setdefault(key[0], []).append(key)
        for entry in self.entries:
            for command in entry.commands:
                self._by_key.setdefault(squeezed(command), entry)

    def read(self, text: str) -> Normalized[str] | None:
        """A name that no gazetteer has, and that is no typo, is kept as it was written."""
        if entry := self.entry(text):
            return Normalized(entry.name)
        if entry := self.mended(squeezed(text)):
            return Normalized(entry.name, fuzzy=True)
        name = " ".join(text.split())
        if not ENGINE_FORM.fullmatch(name):
            return None
        return Normalized(name.lower() if name.lower().endswith(".cpp") else name, known=False)

    def mended(self, key: str) -> EngineEntry | None:
        """The one engine that a squeezed spelling misses by a slip. A new first letter or digit makes a new name."""
        if len(key) < SHORTEST_MENDED or key in self._lookalikes:
            return None
        near = process.extract(key, self._mendable.get(key[0], ()), scorer=OSA.distance, score_cutoff=1)
        entries = {self._by_key[known].name: self._by_key[known] for known, _, _ in near if _is_slip(key, known)}
        return next(iter(entries.values())) if len(entries) == 1 else None

    def refines(self, vague: str, exact: str) -> bool:
        """Whether people say `vague` when they run `exact`: a fork of it, or a front end around it."""
        entry = self.entry(exact)
        return entry is not None and (vague == entry.fork_of or vague in entry.wraps)

    def backend(self, text: str) -> str | None:
        return self._backends.get(squeezed(text))


def _is_slip(typed: str, known: str) -> bool:
    if NOT_DIGITS.sub("", typed) != NOT_DIGITS.sub("", known):
        return False
    # Short names lie close together, so they may only have their own letters swapped or doubled.
    return len(known) >= SHORTEST_FREELY_MENDED or set(typed) == set(known)
