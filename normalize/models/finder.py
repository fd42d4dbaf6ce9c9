"""Finds the name that begins at a place in a text, whether or not the gazetteer has its family."""

from typing import NamedTuple

import regex

from benchsift.normalize.models.catalog import ModelCatalog
from benchsift.normalize.models.parts import Parts, Piece, billions
from benchsift.normalize.models.spelling import QUANT, SIZE_AHEAD, Spelling, SpellingReader, capitalized
from benchsift.normalize.models.words import Head, ModelWords

LETTERS = regex.compile(r"\p{L}{1,30}+")
SECOND_WORD = regex.compile(r"\p{L}++([-_. ])(\p{L}+)")
ARCHITECTURE = regex.compile(r"[a-z][a-z\d_-]{2,20}+(?![\w.])")
# People tidy the table that they paste.
ANY_CASE = regex.compile(f"(?i){ARCHITECTURE.pattern}")
SHORTHAND = regex.compile(r"\p{L}++(?:\d(?:\.\d)?)?+(?![\p{L}\d])")
SIZE_AFTER_CODE = regex.compile(rf"\d(?:\.\d)?{SIZE_AHEAD.pattern}")
QUANT_WORD = regex.compile(rf"(?i){QUANT}")
# A misspelt family needs no version or size to vouch for it when it is this long: "Deepsek".
SHORTEST_MENDED_ALONE = 8
FAR_LARGER = 2


class Found(NamedTuple):
    pieces: tuple[Piece, ...]
    start: int
    end: int
    rule: str


class NameFinder:
    """Each method reads one kind of name at `start`. With `whole`, the text is known to be nothing but a name."""

    def __init__(self, words: ModelWords, catalog: ModelCatalog) -> None:
        self._words = words
        self._catalog = catalog

    def listed(self, text: str, start: int, *, whole: bool = False) -> Found | None:
        """A name that begins with a known family, alias or nickname."""
        if not (head_and_end := self._words.head_at(text, start)):
            return None
        head, head_end = head_and_end
        if head.rule == "alias":
            return self._aliased(head, text, start, head_end, whole)
        pieces, end = self.after(head.pieces, text, head_end, whole=whole)
        is_listed = bool(self._catalog.fitting(Parts.of(pieces)))
        if self.is_program(text, start) and (len(pieces) == len(head.pieces) or not is_listed):
            return None
        key, rest = head.spelling.lower(), pieces[len(head.pieces) :]
        is_ordinary = key in self._words.ordinary_families or (
            key in self._words.proper_nouns and text[start].islower()
        )
        if is_ordinary and not self._vouches(rest, head, is_listed=is_listed, is_bound=text[head_end:end][:1] != " "):
            return None
        return Found(pieces, start, end, head.rule)

    def _vouches(self, rest: tuple[Piece, ...], head: Head, *, is_listed: bool, is_bound: bool) -> bool:
        """An ordinary word needs more to be a name: "Step-3", "Step 3.7" and "Seed 36B", but not "step 3"."""
        parts = Parts.of(rest)
        version = next((piece.text for piece in rest if piece.kind == "version"), None)
        if is_listed:
            return bool(parts.size or parts.variants or (version and (is_bound or not version.isdigit())))
        if head.rule == "nickname" and version and version[0] not in "V0123456789":  # "MS-S1 Max"
            return False
        is_graded = any(word in self._words.grades or word in self._words.variants for word in parts.variants)
        return bool((parts.size and head.rule == "name") or (is_graded and (version or is_bound)))

    def architecture(self, text: str, start: int, *, in_table: bool = False) -> Found | None:
        """What llama.cpp prints in place of a name: "qwen3moe 30B.A3B"."""
        word = (ANY_CASE if in_table else ARCHITECTURE).match(text, start)
        if not word or not (heads := self._words.architectures.get(word[0].lower())):
            return None
        if not in_table and word[0] in self._words.architectures_like_names:
            return None
        shared, *lines = (self.after(head, text, word.end()) for head in heads)
        sized = [line for line in lines if (parts := Parts.of(line.pieces)).size and self._catalog.fitting(parts)]
        pieces, end = sized[0] if len(sized) == 1 else shared
        return Found(pieces, start, end, "architecture")

    def misspelt(self, text: str, start: int, *, whole: bool = False) -> Found | None:
        """A listed model with one slip in its family's word. Versions and sizes are never mended."""
        if not (word := LETTERS.match(text, start)):
            return None
        key = word[0].lower()
        found = []
        for head in self._words.mended(key):
            pieces, end = self.after(head.pieces, text, word.end(), whole=whole)
            parts = Parts.of(pieces)
            is_long = len(head.spelling) >= SHORTEST_MENDED_ALONE and key != f"{head.spelling.lower()}s"
            vouched = parts.size or parts.active or (key not in self._words.lookalikes and (parts.version or is_long))
            if vouched and self._catalog.fitting(parts):
                found.append(Found(pieces, start, end, "misspelt name"))
        return found[0] if len(found) == 1 else None

    def unlisted(self, text: str, start: int, *, whole: bool = False) -> Found | None:
        """A name whose first word is taken as a new family."""
        word = LETTERS.match(text, start)
        if not word or QUANT_WORD.match(text, start):
            return None
        is_code = len(word[0]) == 1 and text[word.end() : word.end() + 1].isdigit()  # "L3-8B-Stheno"
        if word[0].lower() in self._words.not_names and not (is_code and SIZE_AFTER_CODE.match(text, word.end())):
            return None
        if self.is_program(text, start):
            return None
        pieces, end = self.after((Piece("family", capitalized(word[0])),), text, word.end(), whole=whole)
        return Found(pieces, start, end, "unlisted name")

    def size(self, text: str, start: int) -> Found | None:
        """A size with no family before it: "70b", "30B-A3B", "30B coder"."""
        pieces, end = self.after((), text, start)
        return Found(pieces, start, end, "size") if pieces and pieces[0].kind in ("size", "active") else None

    def shorthand(self, text: str, start: int) -> Found | None:
        """A variant or version with no family before it: "Air", "coder 480B", "V3-0324"."""
        word = SHORTHAND.match(text, start)
        if not word or not (piece := self._words.shorthand.get(word[0].lower())):
            return None
        pieces, end = self.after((piece,), text, word.end())
        return Found(pieces, start, end, "shorthand")

    def after(self, head: tuple[Piece, ...], text: str, start: int, *, whole: bool = False) -> Spelling:
        spelling = SpellingReader(self._words, text, head, whole=whole).read(start)
        # "Thinking" is part of Kimi-K2-Thinking, but not of every name in its family.
        kept = tuple(piece for piece in spelling.pieces if piece.text.lower() not in self._words.passing)
        fitting = self._catalog.fitting
        if kept != spelling.pieces and not fitting(Parts.of(spelling.pieces)) and fitting(Parts.of(kept)):
            return spelling._replace(pieces=kept)
        return spelling

    def is_program(self, text: str, start: int) -> bool:
        """Whether the word at `start` begins "llama.cpp", "Qwen Code" or "llama_perf_print"."""
        following = SECOND_WORD.match(text, start)
        if not following:
            return False
        joint, word = following.groups()
        is_identifier = joint == "_" and not SIZE_AHEAD.match(text, following.start(1))
        return is_identifier or word.lower() in self._words.programs

    def _aliased(self, head: Head, text: str, start: int, head_end: int, whole: bool) -> Found | None:
        """An alias and what follows it, as long as that is a listed model: K2-Horizon-7B is no Kimi."""
        sizeless = tuple(piece for piece in head.pieces if piece.kind not in ("size", "active"))
        pieces, end = self.after(sizeless, text, head_end, whole=whole)
        if end > head_end and self._catalog.fitting(Parts.of(pieces)):
            return Found(pieces, start, end, head.rule)
        if end > head_end and sizeless[0].text.lower() == text[start:head_end].lower():
            return Found(pieces, start, end, "name")
        size, total = Parts.of(pieces).size, self._total(head.pieces)
        is_other_size = size and total and billions(size) > FAR_LARGER * total  # "Nemo 30B"
        is_longer_name = end > head_end and (text[head_end] != " " or is_other_size)
        return None if is_longer_name else Found(head.pieces, start, head_end, head.rule)

    def _total(self, pieces: tuple[Piece, ...]) -> float:
        return max((each.entry.total_params_b or 0 for each in self._catalog.fitting(Parts.of(pieces))), default=0)
