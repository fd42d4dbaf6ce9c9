"""Models' names: a spelling in, a canonical and possibly partial name out."""

from collections.abc import Iterator
from functools import lru_cache

import regex
from rapidfuzz import fuzz, process

from benchsift.gazetteers.loader import Gazetteers
from benchsift.gazetteers.models import ModelEntry
from benchsift.normalize.canonical import Normalized
from benchsift.normalize.models.catalog import ModelCatalog, filled_in
from benchsift.normalize.models.finder import Found, NameFinder
from benchsift.normalize.models.parts import ModelName, Parts, Piece, billions, merged, spelled
from benchsift.normalize.models.words import ModelWords
from benchsift.normalize.words import words_of

__all__ = ["ModelName", "ModelNames"]


LONGEST_SPELLING = 500
LEAST_LIKENESS = 55
ALIKE = 1.1
WORD_START = regex.compile(r"(?<![\p{L}\d.])[\p{L}\d]")
# "Qwen_Qwen3-8B": a converter's way to keep the publisher in a file's name.
PUBLISHER_PREFIX = regex.compile(r"[\p{L}\d-]{2,30}_(?=\p{L}[\p{L}\d.]*-)")


class ModelNames:
    """Reads, compares and completes names by the models of one set of gazetteers."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        self.catalog = ModelCatalog(gazetteers.models)
        self.words = ModelWords(gazetteers, self.catalog)
        self.finder = NameFinder(self.words, self.catalog)
        self._by_name = {words_of(listed.entry.name): listed for listed in self.catalog.listed}
        self.named = lru_cache(maxsize=16384)(self._named)
        self.compatible = lru_cache(maxsize=65536)(self._compatible)
        self.complete = lru_cache(maxsize=65536)(self._complete)

    def read(self, text: str) -> Normalized[ModelName] | None:
        """One whole spelling: prose, a file name, a hub path or an Ollama tag. None if it holds no name."""
        if len(text) > LONGEST_SPELLING:
            return None
        segments = regex.split(r"[/\\]", " ".join(text.split()))
        found = [found for segment in reversed(segments) if (found := self._read_segment(segment))]
        if not found:
            return None
        # A folder may name the model more fully than its file does, but an unlisted one is more likely its owner.
        named = [found[0], *(each for each in found[1:] if each.rule != "unlisted name" or Parts.of(each.pieces).size)]
        best = max(named, key=lambda found: len(found.pieces) > 1)
        name = self.named(best.pieces)
        return Normalized(name, known=self.is_known(name), fuzzy=best.rule == "misspelt name")

    def is_known(self, name: ModelName | str) -> bool:
        """Whether a listed model has all that the name states. A bare size names nothing new, so it is known."""
        if isinstance(name, str):
            read = self.read(name)
            return read is not None and read.known
        return not name.parts.family or bool(self.catalog.fitting(name.parts))

    def matching(self, text: str) -> list[ModelEntry]:
        """Every entry that a spelling could mean."""
        if not (read := self.read(text)):
            return []
        parts = read.value.parts
        meant = self.catalog.meant(parts)
        return [listed.entry for listed in [each for each in meant if parts.tag in (None, each.parts.tag)] or meant]

    def base(self, name: ModelName) -> ModelName | None:
        """The listed model that a fine-tune's name holds: Qwen3-8B for "Otter-Qwen3-8B-Heretic"."""
        if self.is_known(name):
            return None
        for start in WORD_START.finditer(name.name):
            found = self.finder.listed(name.name, start.start(), whole=True)
            pieces = found.pieces if found else ()
            while (
                len(pieces) > 1 and pieces[-1].kind in ("variant", "tag") and not self.catalog.fitting(Parts.of(pieces))
            ):
                pieces = pieces[:-1]
            parts = Parts.of(pieces)
            if parts.family and parts.size == name.parts.size and len(self.catalog.likeliest(parts)) in (1, 2):
                return self.named(pieces)
        return None

    def suggest(self, text: str, limit: int = 5) -> list[str]:
        """The listed names nearest to a spelling, the nearest first."""
        text = text[:LONGEST_SPELLING]
        wanted = read.value.name if (read := self.read(text)) else text
        names = [listed.entry.name for listed in self.catalog.listed]
        near = process.extract(
            wanted, names, scorer=fuzz.ratio, processor=str.lower, limit=limit, score_cutoff=LEAST_LIKENESS
        )
        return list(dict.fromkeys([*(entry.name for entry in self.matching(text)), *(n for n, _, _ in near)]))[:limit]

    def _read_segment(self, text: str) -> Found | None:
        if listed := self._by_name.get(words_of(text)):
            return Found(listed.pieces, 0, len(text), "name")
        prefix = PUBLISHER_PREFIX.match(text)
        for word in WORD_START.finditer(text, pos=prefix.end() if prefix else 0):
            if found := next(filter(None, self._readings(text, word.start())), None):
                return found
            if self.words.head_at(text, word.start()) and self.finder.is_program(text, word.start()):
                break
        return None

    def _readings(self, text: str, start: int) -> Iterator[Found | None]:
        yield self.finder.architecture(text, start)
        yield self.finder.listed(text, start, whole=True)
        yield self.finder.size(text, start)
        yield self.finder.shorthand(text, start)
        yield self.finder.misspelt(text, start, whole=True)
        yield self.finder.unlisted(text, start, whole=True)

    def _named(self, pieces: tuple[Piece, ...]) -> ModelName:
        """The name that the pieces spell, with what all the models that they could mean have in common."""
        parts = Parts.of(pieces)
        if parts.tag and (release := self.catalog.released_as(parts)):
            pieces, parts = release.pieces, release.parts
        models = () if parts.is_bare_size else self.catalog.likeliest(parts)
        filled = filled_in(pieces, models)
        # A family or version that was only inferred stays open, for the thread to confirm or replace.
        inferred = Parts.of(filled)
        if (inferred.family, inferred.version) == (parts.family, parts.version):
            pieces, parts = filled, inferred
        else:
            pieces = merged([piece for piece in filled if parts.states(piece)], pieces)
        entries = [listed.entry for listed in models]
        total = _agreed([entry.total_params_b for entry in entries])
        active = _agreed([entry.active_params_b for entry in entries])
        families = {entry.family for entry in entries}
        kin = models or self.catalog.fitting(Parts(parts.family))
        return ModelName(
            name=spelled(filled),
            pieces=pieces,
            parts=parts,
            family=families.pop() if len(families) == 1 else pieces[0].text if parts.family else None,
            total_params_b=total or (billions(inferred.size) if inferred.size else None),
            active_params_b=active or (billions(inferred.active) if inferred.active else None),
            hosted=not parts.size and 2 * sum(listed.entry.hosted for listed in kin) > len(kin),
            widest_bits=_agreed([entry.widest_bits for entry in entries]),
        )

    def _compatible(self, a: ModelName, b: ModelName) -> bool:
        """Whether both could name the same model."""
        if a.parts.tag and b.parts.tag and a.parts.tag != b.parts.tag:
            return False
        if a.parts.is_bare_size and b.parts.is_bare_size and bool(a.parts.size) != bool(b.parts.size):
            # "35B" and "A3B" are one model only where a listed name has both.
            both = Parts.of((*a.pieces, *b.pieces))
            return not a.parts.contradicts(b.parts) and (
                bool(a.parts.active and b.parts.active) or any(each.parts.size for each in self.catalog.fitting(both))
            )
        if self.is_known(a) and self.is_known(b) and not (a.parts.is_bare_size and b.parts.is_bare_size):
            return not set(self.catalog.meant(a.parts)).isdisjoint(self.catalog.meant(b.parts))
        return not a.parts.contradicts(b.parts) and _leaves_room(a.parts, b.parts) and _leaves_room(b.parts, a.parts)

    def _complete(self, short: ModelName, other: ModelName) -> ModelName | None:
        """`short` filled in from `other`, or None when `other` adds nothing or cannot be meant."""
        if self.compatible(short, other):
            whole = self.named(merged(other.pieces, short.pieces))
            return whole if whole != short else None
        if not other.parts.family and other.parts.variants:
            short, other = other, short  # "GLM-4.5" and "Air"
        if not other.parts.family or (short.parts.family and (short.parts.version or not other.parts.version)):
            return None
        if short.parts.family not in (None, other.parts.family) or short.pieces[-1].kind == "family":
            return None
        for borrowed in (("family", "version", "variant"), ("family", "version")):
            sibling = merged(short.pieces, [piece for piece in other.pieces if piece.kind in borrowed])
            if self.catalog.fitting(Parts.of(sibling)):
                return self.named(sibling)
        return None


def _leaves_room(parts: Parts, other: Parts) -> bool:
    """Whether a name is short enough to have left out the other's variant words."""
    return other.variants <= parts.variants or not (parts.family and parts.size and (parts.version or parts.variants))


def _agreed(counts: list[float | None]) -> float | None:
    """A size of several models, if they all have much the same."""
    given = [count for count in counts if count]
    return max(given) if given and len(given) == len(counts) and max(given) <= ALIKE * min(given) else None
