"""The words of which models' names are made: those of the gazetteer's entries, and the cue lists."""

from dataclasses import dataclass, field
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from benchsift.gazetteers.cues.models import model_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.models.catalog import Listed, ModelCatalog
from benchsift.normalize.models.parts import Piece, key_of, pieces_of
from benchsift.normalize.words import WORD, words_of

CAMEL_JOINT = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu})")
SHORTEST_MENDED = 4
# Large models go by their parameters even where the name has none: "DeepSeek 671".
LEAST_COUNT_AS_SIZE = 200


class Head(NamedTuple):
    """A way to begin a name, and the pieces that it stands for."""

    spelling: str
    pieces: tuple[Piece, ...]
    rule: str


@dataclass(slots=True)
class FamilyWords:
    """What a family's listed names hold, by the key under which each piece is compared."""

    versions: dict[str, Piece] = field(default_factory=dict)
    variants: dict[str, Piece] = field(default_factory=dict)
    sizes: dict[str, Piece] = field(default_factory=dict)
    # The letters that begin its versions: "v" and "r" for DeepSeek.
    letters: set[str] = field(default_factory=set)
    version_joint: str = "-"
    newest: float = 0

    def learn(self, listed: Listed) -> None:
        for piece in listed.pieces:
            key = key_of(piece)
            if piece.kind == "version":
                self.versions.setdefault(key, piece)
                self.letters.update(filter(str.isalpha, piece.text[0].lower()))
                if key.replace(".", "", 1).isdecimal():
                    self.newest, self.version_joint = max(self.newest, float(key)), piece.joint
                elif key[0] in "km":
                    self.versions.setdefault(key[1:], piece)  # "Kimi 2.5" is Kimi-K2.5.
            elif piece.kind == "variant":
                self.variants.setdefault(key, piece)
            elif piece.kind == "size":
                self.sizes.setdefault(key, piece)
        if not listed.parts.size and (total := listed.entry.total_params_b or 0) >= LEAST_COUNT_AS_SIZE:
            self.sizes.setdefault(f"{total:.0f}b", Piece("size", f"{total:.0f}B"))


class ModelWords:
    """The cue lists are those of `cues/models.toml`, under the same names."""

    def __init__(self, gazetteers: Gazetteers, catalog: ModelCatalog) -> None:
        cues = model_cues()
        self.publishers = frozenset(cues.publishers)
        self.passing = frozenset(cues.passing)
        self.fine_tune_words = frozenset(cues.fine_tune_words)
        self.endings = frozenset(cues.endings)
        self.programs = frozenset(cues.programs)
        self.lookalikes = frozenset(cues.lookalikes)
        self.ordinary_variants = frozenset(cues.ordinary_variants)
        self.ordinary_families = frozenset(cues.ordinary_families)
        self.proper_nouns = frozenset(cues.proper_nouns)
        self.not_size_before = frozenset(cues.not_size_before)
        self.synonyms = cues.synonyms
        self.variants = {word.lower(): Piece("variant", word) for word in cues.variants}
        self.shorthand = {word.lower(): pieces_of(f"any-{word}", "any")[1] for word in cues.shorthand}
        self.grades = {word.lower(): Piece("variant", word) for word in cues.grades}
        self.common = frozenset(cues.common.split())
        others = (*gazetteers.devices, *gazetteers.engines, *gazetteers.quants)
        other_words = {word for entry in others for word in words_of(entry.name) if word.isalpha()}
        self.not_names = other_words.union(
            self.common, self.publishers, self.passing, self.endings, self.variants, cues.not_models.split()
        )

        self.families = {family: FamilyWords() for family in catalog.by_family}
        for family, members in catalog.by_family.items():
            for listed in members:
                self.families[family].learn(listed)
        self.heads: dict[str, Head] = {}
        self._add_heads(catalog, cues.nicknames)
        self.architectures = {name: [*map(self._pieces, lines)] for name, lines in cues.architectures.items()}
        self.architectures_like_names = frozenset(cues.architectures_like_names)
        self._beginnings = {_key(words[:n]) for words in map(words_of, self.spellings()) for n in range(len(words))}
        self._mendable = sorted(f for f in self.families if len(f) >= SHORTEST_MENDED and f in self.heads)

    def spellings(self) -> set[str]:
        """Every head as it is listed, without its hyphens, and with its capitals apart ("Deep Seek")."""
        listed = {head.spelling for head in self.heads.values()}
        return (
            listed
            | self.heads.keys()
            | self.architectures.keys()
            | {CAMEL_JOINT.sub(" ", spelling) for spelling in listed}
        )

    def head_at(self, text: str, start: int) -> tuple[Head, int] | None:
        """The longest head that begins at `start`, and its end."""
        found = None
        words: list[str] = []
        end = start
        for word in WORD.finditer(text, start):
            # "R1" and "k2" are names, but "-r 1" is an option.
            if word.start() - end > (0 if end - start == 1 and word[0].isdigit() else 1):
                break
            words.append(word[0].lower())
            key, end = _key(words), word.end()
            if key in self.heads and not (key[-1].isdigit() and text[end : end + 1].isalpha()):
                found = self.heads[key], end
            if key not in self._beginnings:
                break
        return found

    def mended(self, word: str) -> tuple[Head, ...]:
        """The families that are one slip of the keyboard away from a word that is itself no name."""
        if len(word) < SHORTEST_MENDED or word in self.heads or word in self.not_names:
            return ()
        near = process.extract(word, self._mendable, scorer=OSA.distance, score_cutoff=1)
        ordinary = self.ordinary_families | self.proper_nouns
        return tuple(self.heads[family] for family, _, _ in near if family not in ordinary)

    def _add_heads(self, catalog: ModelCatalog, nicknames: dict[str, str]) -> None:
        """Later heads replace earlier ones, so an alias beats a family."""
        for listed in catalog.listed:
            first, *rest = listed.pieces
            if rest and rest[0].text[0].isalpha() and first.text.lower() not in self.ordinary_families:
                self._add(Head(first.text + rest[0].text, (first, rest[0]), "name"))  # "KimiK2"
        for listed in catalog.listed:
            for family in (listed.entry.family, listed.pieces[0].text):
                self._add(Head(family, (Piece("family", family),), "name"))
        for nickname, meaning in nicknames.items():
            self._add(Head(nickname, self._pieces(meaning), "nickname"))
        for listed in catalog.listed:
            for alias in listed.entry.aliases:
                self._add(Head(alias, listed.pieces, "alias"))

    def _add(self, head: Head) -> None:
        if key := _key(words_of(head.spelling)):
            self.heads[key] = head

    def _pieces(self, name: str) -> tuple[Piece, ...]:
        return pieces_of(name, name if name.lower() in self.families else "")


def _key(words: list[str] | tuple[str, ...]) -> str:
    """Words run together, but for numbers: "gpt oss" is "gptoss", and "qwen 3 4b" is not "qwen 34b"."""
    key = ""
    for word in words:
        key += f" {word}" if key[-1:].isdigit() and word[0].isdigit() else word
    return key
