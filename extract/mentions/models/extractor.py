"""Marks models' names, and the shorthand that stands for them.

A mention's traits say what its form and its neighbours show:

    size_only, family_only, variant_only   shorthand, for the thread to complete: "70b", "Qwen", "Air"
    path          part of a file name or a hub path
    architecture  llama.cpp's word for it, which other families share: Mistral is "llama 7B" too
    list          its head comes from the name before it: the "14B" of "Qwen3 8B and 14B", the "4.6" of "GLM 4.5/4.6"
    plural, range a class of models: "70b models", "7-14B"
    coined        an unlisted name with no size, known only by its form or the words around it: "Foobar-2-Flash"
    echo          the first word of an unlisted name that the post gives in full elsewhere
    draft         a helper of the model that ran, such as its draft model
    other_medium  no language model: "Qwen-Image"
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import START
from benchsift.extract.mentions.models.coined import CoinedNames, Reader, words_among
from benchsift.extract.mentions.models.joining import Joiner
from benchsift.extract.mentions.models.lookalikes import Lookalikes
from benchsift.extract.mentions.models.unlisted import ANNOUNCING_WORDS, REACH, WORD_BEFORE, UnlistedNames
from benchsift.extract.mentions.models.versions import bare_versions
from benchsift.extract.mentions.unspaced import with_names_apart
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.gazetteers.cues.models import model_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.models.finder import Found
from benchsift.normalize.models.names import ModelNames
from benchsift.normalize.models.parts import SIZE, Parts, Piece
from benchsift.normalize.models.spelling import MANY_EXPERTS, word_after
from benchsift.normalize.words import RareWords, words_of

# The number before a size's "B". Two decimals make a parameter count, as in llama-bench's "30.53 B".
SIZE_START = regex.compile(
    r"(?ir)(?<![\p{L}\d$€£]|\d[.,])(?:[1-8]\d{1,2}[ -]a|\d{1,3}x|[ea]|\d{1,3}b?a)?(?:0|[1-9]\d{0,3})(?:\.\d)? ?"
)
# "1T" and "270M" are sizes only before a word for a model, as a row's first cell, or at the end of a coined word.
SIGN_OF_A_SIZE = regex.compile(r"(?i)[- ](?:model|moe|param)|(?<=\n\| {0,8}\d{3}m) {0,8}\|")
COINED_BEFORE = regex.compile(
    r"(?r)(?:\p{L}{2}(?:-?[\d.]{1,4})?-|\p{Ll}\p{Lu}\p{L}+ )\d{2,3}[Mm]|\p{L}{2}(?:-[\d.]{1,4})?-\d(?:\.\d)?T"
)
RANGE_BEFORE = regex.compile(r"(?r)(?<![\w.-])\d[\d.]*b?(?: ?[-–~] ?| to )|(?:[<>]|under|over|above|below|up to) ?")
PATH_AFTER = regex.compile(r"[\w.-]{0,80}?(?:[-.]gguf|\.safetensors|/(?![\d.]{1,5}[b ,.\n])[\w-]{1,40}?[-_.]\w)")
PATH_BEFORE = regex.compile(r"(?<=[\p{L}.][/\\](?:[\w-]{1,30}_)?)")
OWNER_OF_NEXT = regex.compile(r"(?:(?:-ai|-org)?[/_]|-ai-)(?=\p{L}[\p{L}.]{0,30}[-\d])")
# The first cell of a llama-bench row: "| llama 7B Q4_0 |".
BENCH_CELL = regex.compile(rf"(?<=\| ?)(?i:[a-z][a-z\d_-]{{2,20}}) (?:(?i:{SIZE})|\?B)\S{{0,9}} (?:\(\w+\) )?[A-Z]+\d")
RULE_TRAITS = {"architecture": "architecture", "coined name": "coined", "echo of a name": "echo"}


class ModelExtractor:
    """A name is found from its family's word or, when that is new or missing, from other clues."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        self.names = ModelNames(gazetteers)
        self._finder = self.names.finder
        self._words = self.names.words
        self._unlisted = UnlistedNames(self.names)
        self._coined = CoinedNames(self.names, self._unlisted)
        self._lookalikes = Lookalikes()
        self._joiner = Joiner(self.names)
        self._rare = RareWords(
            lambda word: word.isalpha() and (self._words.mended(word) or self._coined.may_be_compound(word))
        )
        cues = model_cues()
        self._not_shorthand_after = frozenset(cues.not_shorthand_after)
        self._not_shorthand_before = frozenset(cues.not_shorthand_before)
        self._plurals = frozenset(cues.plurals)
        self._other_media = frozenset(cues.other_media)
        self._form = lru_cache(maxsize=16384)(self._traits_of_form)

    def phrases(self) -> Iterable[Phrase]:
        # Spellings with the same words would each give a hit.
        distinct = {words_of(spelling): spelling for spelling in sorted(self._words.spellings())}
        yield from (Phrase("model", spelling) for spelling in distinct.values())
        yield from (Phrase("model shorthand", word) for word in self._words.shorthand)
        yield from (Phrase("model size", unit) for unit in ("b", "ba", "billion", "t", "m"))
        yield from (Phrase("model announced", word) for word in ANNOUNCING_WORDS)
        yield Phrase("model file", "gguf")
        yield from self._coined.phrases()
        yield from self._lookalikes.phrases()

    def find(self, passage: Passage) -> Iterable[Mention]:
        passage = with_names_apart(passage)
        names = sorted(self._names_in(passage), key=lambda found: found.start)
        mentions = [self._mention(passage, each) for each in names if not self._lookalikes.is_no_model(passage, each)]
        mentions = self._joiner.joined(mentions, passage.text)
        return sorted([*mentions, *bare_versions(mentions, passage.text, self.names)], key=START)

    def _names_in(self, passage: Passage) -> list[Found]:
        """The surest clues come first, and no later name may overlap what they found."""
        text = passage.text
        taken = bytearray(len(text))
        names: list[Found] = []

        def take(found: Found | None) -> None:
            if found and taken.find(1, found.start, found.end) < 0:
                taken[found.start : found.end] = b"\1" * (found.end - found.start)
                names.append(found)

        def follow(hits: Iterable[Hit], read: Reader) -> None:
            for hit in hits:
                if not taken[hit.start]:
                    take(read(passage, hit))

        def ends_no_name(hit: Hit) -> bool:
            floor = max(hit.start - REACH, 0)
            word = max(floor, *(text.rfind(mark, floor, hit.start - 1) for mark in " /\n"))
            return taken.find(1, word, hit.start) < 0

        rare = list(words_among(passage, self._rare.among(passage.words)))
        follow(passage.hits("model"), self._listed)
        follow(rare, self._misspelt)
        follow(passage.hits("model shorthand"), self._shorthand)
        units = [hit for hit in passage.hits("model size") if not taken[hit.start] and _ends_a_size(passage, hit)]
        sizes = [size for unit in units if (size := self._size(passage, unit))]
        for read_size in (self._unlisted.before_size, self._unlisted.after_size, self._bare_size):
            for size in sizes:
                if not taken[size.end - 1]:
                    take(read_size(text, size))
        follow(filter(ends_no_name, passage.hits("model file")), self._in_file_name)
        follow(passage.hits("model announced"), self._announced)
        for hits, read in self._coined.clues_after(passage):
            follow(filter(ends_no_name, hits), read)
        for hits, read in self._coined.clues_before(passage):
            follow(hits, read)
        follow(rare, self._coined.compound)
        follow(self._coined.echoes(passage, names), self._coined.echo)
        return names

    def _listed(self, passage: Passage, hit: Hit) -> Found | None:
        text, start = passage.text, hit.start
        before = text[start - 1 : start]
        if before.isalnum() or self._is_publisher(passage, hit):
            return None
        found = self._finder.architecture(text, start, in_table=bool(BENCH_CELL.match(text, start)))
        found = found or self._finder.listed(text, start)
        if not found or before not in ("-", "_") or found.rule == "architecture":
            return found
        # A fine-tune's own name comes before its base's: "Tiger-Gemma-27B".
        longer = self._unlisted.in_compound(text, start)
        if longer and longer.pieces[0] == found.pieces[0]:  # "Qwen_Qwen3-8B"
            return found
        is_full = longer and (Parts.of(longer.pieces).size or len(found.pieces) > 2)
        if longer and is_full and longer.end >= found.end and text[longer.start].isupper():
            return longer
        is_short_alias = found.rule == "alias" and found.end - start < 3
        return None if is_short_alias else found

    def _is_publisher(self, passage: Passage, hit: Hit) -> bool:
        """As in "Qwen/Qwen3-8B" and "meta-llama/Llama-3", but not "Qwen/Gemma3"."""
        lower = passage.lower
        if not (after := OWNER_OF_NEXT.match(lower, hit.end)):
            return False
        is_own = lower.startswith(lower[hit.start : hit.start + 2], after.end())
        return is_own or after[0][0] == "-" or lower[hit.start - 1 : hit.start] in ("-", "/")

    def _misspelt(self, passage: Passage, hit: Hit) -> Found | None:
        return self._finder.misspelt(passage.text, hit.start)

    def _shorthand(self, passage: Passage, hit: Hit) -> Found | None:
        text = passage.text
        joint = text[hit.start - 1 : hit.start]
        found = self._finder.shorthand(text, hit.start) if joint in ' \n("-' else None
        if not found or word_after(text, hit.end) in self._not_shorthand_before:
            return None
        if (versioned := self._unlisted.with_version(text, found)) or joint == "-":
            return versioned
        word_before = WORD_BEFORE.match(passage.lower, max(hit.start - REACH, 0), hit.start)
        before = word_before[1] if word_before else ""
        # After a capital or a digit it ends some other name: "Foobar Coder 7B", "Xeon 2680 V4".
        neighbour = text[max(hit.start - 12, 0) : hit.start].split(" ")[-2:][0]
        ends_a_name = (
            neighbour[-1:].isalnum() and not neighbour.islower() and neighbour.lower() not in self._words.common
        )
        if before in self._not_shorthand_after or ends_a_name or not self.names.catalog.fitting(Parts.of(found.pieces)):
            return None
        is_marked = text[hit.start].isupper() or len(found.pieces) > 1 or before in ("the", "with", "for", "on")
        return found if is_marked else None

    def _bare_size(self, text: str, size: Found) -> Found | None:
        if text.endswith((" b=", " B="), 0, size.end + 1):  # "fa=1 b=256"
            return None
        if MANY_EXPERTS.fullmatch(size.pieces[0].text):
            return None
        if size.pieces[0].text[-1] != "B" and not SIGN_OF_A_SIZE.match(text, size.end):
            return None
        return size if word_after(text, size.end) not in self._words.not_size_before else None

    def _size(self, passage: Passage, hit: Hit) -> Found | None:
        number = SIZE_START.match(passage.text, max(hit.start - REACH, 0), hit.start)
        return self._finder.size(passage.text, number.start()) if number else None

    def _in_file_name(self, passage: Passage, hit: Hit) -> Found | None:
        return self._unlisted.before_file_ending(passage.text, hit.start)

    def _announced(self, passage: Passage, hit: Hit) -> Found | None:
        return self._unlisted.announced(passage.text, passage.lower, hit.start)

    def _mention(self, passage: Passage, found: Found) -> Mention:
        name = self.names.named(found.pieces)
        traits = self._form(found.pieces).union(self._traits_of_place(passage, found))
        fuzzy = found.rule == "misspelt name"
        return Mention("model", found.start, found.end, name, found.rule, self.names.is_known(name), fuzzy, traits)

    def _traits_of_form(self, pieces: tuple[Piece, ...]) -> frozenset[str]:
        kinds = {piece.kind for piece in pieces}
        traits = {
            "size_only": kinds <= {"size", "active", "tag"},
            "variant_only": "family" not in kinds and bool(kinds & {"variant", "version"}),
            "family_only": kinds == {"family"},
            "other_medium": any(piece.text.lower() in self._other_media for piece in pieces),
        }
        return frozenset(trait for trait, holds in traits.items() if holds)

    def _traits_of_place(self, passage: Passage, found: Found) -> Iterator[str]:
        lower = passage.lower
        if found.rule in RULE_TRAITS:
            yield RULE_TRAITS[found.rule]
        if self._lookalikes.is_helper(passage, found):
            yield "draft"
        if PATH_AFTER.match(lower, found.end) or (len(found.pieces) > 1 and PATH_BEFORE.match(lower, found.start)):
            yield "path"
        if word_after(lower, found.end) in self._plurals:
            yield "plural"
        if found.rule == "size" and RANGE_BEFORE.match(lower, max(found.start - 12, 0), found.start):
            yield "range"


def _ends_a_size(passage: Passage, unit: Hit) -> bool:
    if not passage.words[unit.first - 1][0].isdigit():
        return False
    if passage.words[unit.first][0] == "b" or SIGN_OF_A_SIZE.match(passage.lower, unit.end):
        return True
    return bool(COINED_BEFORE.match(passage.text, max(unit.start - REACH, 0), unit.end))
