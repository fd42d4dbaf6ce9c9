"""Finds names that no gazetteer has and no size gives away, so that their speeds go to no other model."""

from collections.abc import Callable, Iterator, Sequence

import regex

from benchsift.extract.mentions.models.unlisted import REACH, UnlistedNames
from benchsift.extract.text.beside import Before
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.gazetteers.cues.models import model_cues
from benchsift.normalize.models.finder import QUANT_WORD, Found
from benchsift.normalize.models.names import ModelNames
from benchsift.normalize.models.parts import Parts

Reader = Callable[[Passage, Hit], Found | None]
Clue = tuple[Sequence[Hit], Reader]

SUFFIX, QUANT, VERB, CALLING = "model suffix", "model's quant", "model's verb", "model called"
SHORTEST = 4
# A word and its version: "Foobar 2.1 ", "Foobar-V2 ".
VERSIONED_BEFORE = Before(r"(?<![\w.-])\p{Lu}\p{L}{2,20}[ -]?[Vv]?\d(?:\.\d)?(?:[ -]\p{Lu}\p{Ll}+)? \(?")
# These suffixes make a name of a word with a capital inside a sentence: "with Foobar Coder".
TRADES = ("Coder", "Instruct")
NAME_BEFORE = Before(r"(?<=[\p{Ll},] )\p{Lu}\p{L}{3,20} ")
NAME_NEXT = regex.compile(r" (?:out |the new )?[\"']?(?=\p{Lu}\p{L}*\p{Ll})")
SPEED_FOLLOWS = regex.compile(
    r",? (?:(?:which|and it|it|and|that) )?"
    r"(?:(?:gives|gave)(?: me)?|gets?|got|does|did|hits?|manage[sd]|(?:runs |ran )?at)"
    r" (?:about |around |only |~)?\d[\d.]* ?(?:t/s|tps|tok|tk)"
)


class CoinedNames:
    """Each clue is weak, so it counts only beside a word with a capital that is known as nothing else."""

    def __init__(self, names: ModelNames, unlisted: UnlistedNames) -> None:
        self._finder = names.finder
        self._unlisted = unlisted
        self._cues = model_cues().coined
        self._endings = tuple(self._cues.word_endings)
        self._lower_endings = tuple(ending.lower() for ending in self._endings)

    def phrases(self) -> Iterator[Phrase]:
        yield from (Phrase(SUFFIX, word, True) for word in self._cues.suffixes)
        yield from (Phrase(SUFFIX, word, False) for word in self._cues.weak_suffixes)
        yield from (Phrase(QUANT, words) for words in self._cues.quant_stems)
        yield from (Phrase(VERB, words) for words in self._cues.verbs)
        yield from (Phrase(CALLING, words) for words in self._cues.callings)

    def clues_after(self, passage: Passage) -> Iterator[Clue]:
        yield passage.hits(SUFFIX), self._before_suffix
        yield passage.hits(QUANT), self._before_quant

    def clues_before(self, passage: Passage) -> Iterator[Clue]:
        yield passage.hits(CALLING), self._called
        yield passage.hits(VERB), self._tried

    def may_be_compound(self, word: str) -> bool:
        return word.endswith(self._lower_endings) and word not in self._lower_endings

    def echoes(self, passage: Passage, names: list[Found]) -> Iterator[Hit]:
        """Where the first word of a new name comes again."""
        heads = (found.pieces[0].text for found in names if found.rule in ("unlisted name", "file name", "coined name"))
        return words_among(passage, {head.lower() for head in heads if len(head) >= SHORTEST})

    def echo(self, passage: Passage, hit: Hit) -> Found | None:
        text = passage.text
        is_word = (
            text[hit.start].isupper()
            and text[hit.start - 1 : hit.start] in ' \n("|'
            and text[hit.end : hit.end + 1] != "/"
        )
        found = self._finder.unlisted(text, hit.start) if is_word else None
        return found._replace(rule="echo of a name") if found else None

    def _before_suffix(self, passage: Passage, hit: Hit) -> Found | None:
        """As in "Foobar-Coder", "Foobar-2-Mini" and "Foobar V2 Flash"."""
        text = passage.text
        is_strong = hit.value and text[hit.start].isupper()
        if text[hit.start - 1 : hit.start] == "-":
            found = self._unlisted.in_compound(text, hit.start)
            is_sure = found and found.end >= hit.start - 1 and (is_strong or Parts.of(found.pieces).version)
            return _coined(text, found) if found and is_sure else None
        if text.startswith(TRADES, hit.start) and (word := NAME_BEFORE.match(text, hit.start)):
            found = self._finder.unlisted(text, word.start())
            return _coined(text, found) if found else None
        return self._versioned(text, hit.start) if is_strong else None

    def _before_quant(self, passage: Passage, hit: Hit) -> Found | None:
        """As in "Foobar-Max-Q4_K_M" and "Foobar 2 FP8"."""
        text = passage.text
        if not QUANT_WORD.match(text, hit.start) and hit.end - hit.start < 2:
            return None
        if text[hit.start - 1 : hit.start] != "-":
            return self._versioned(text, hit.start)
        found = self._unlisted.in_compound(text, hit.start)
        return _coined(text, found) if found and len(found.pieces) > 1 else None

    def _versioned(self, text: str, end: int) -> Found | None:
        before = VERSIONED_BEFORE.match(text, end)
        found = self._finder.unlisted(text, before.start()) if before else None
        return _coined(text, found) if found and len(found.pieces) > 1 else None

    def _called(self, passage: Passage, hit: Hit) -> Found | None:
        cue = NAME_NEXT.match(passage.text, hit.end, hit.end + REACH)
        found = self._finder.unlisted(passage.text, cue.end()) if cue else None
        return _coined(passage.text, found) if found else None

    def _tried(self, passage: Passage, hit: Hit) -> Found | None:
        """As in "tried Foobar, which gives 31 t/s"."""
        found = self._called(passage, hit)
        return found if found and SPEED_FOLLOWS.match(passage.lower, found.end, found.end + REACH) else None

    def compound(self, passage: Passage, hit: Hit) -> Found | None:
        """As in "FooGPT"."""
        word = passage.text[hit.start : hit.end]
        if word.isupper() or not word.endswith(self._endings) or passage.text[hit.start - 1 : hit.start] == "/":
            return None
        found = self._finder.unlisted(passage.text, hit.start)
        return found._replace(rule="coined name") if found else None


def words_among(passage: Passage, wanted: set[str] | frozenset[str]) -> Iterator[Hit]:
    for index in passage.indexes_of(wanted):
        yield Hit(passage.starts[index], passage.ends[index], index, index + 1, None)


def _coined(text: str, found: Found) -> Found | None:
    is_name = text[found.start].isupper() and found.end - found.start >= SHORTEST
    return found._replace(rule="coined name") if is_name else None
