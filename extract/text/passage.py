"""A post's plain text as a spaCy `Doc`, with every known phrase found in one pass."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import accumulate, compress, count, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from benchsift.normalize.words import cut_at_words, lowered, words_of

# A phrase's key, its first word and the word after its last.
Match = tuple[int, int, int]
FIRST_WORD, STOP_WORD = itemgetter(1), itemgetter(2)
# Stands for every word that no phrase has, so that spaCy's vocabulary never grows.
OTHER_WORD = "other word"


class Phrase(NamedTuple):
    """Words to look for, in any case and with any spaces, hyphens or underscores between them."""

    label: str
    text: str
    value: Any = None


@dataclass(slots=True)
class Hit:
    """A phrase found at `text[start:end]`, which is `words[first:stop]`."""

    start: int
    end: int
    first: int
    stop: int
    value: Any


@dataclass(slots=True)
class Passage:
    """`lower` has the offsets of `text`. Word `i` is `lower[starts[i]:ends[i]]`."""

    text: str
    lower: str
    words: list[str]
    starts: list[int]
    ends: list[int]
    # By label: the matches, and for each match's key the values of its phrases.
    _matches: dict[str, list[Match]]
    _values: dict[str, dict[int, list[Any]]]

    def hits(self, label: str) -> Sequence[Hit]:
        """All hits, overlapping ones too: by their start, the longest first."""
        return self._hits(label, self._matches[label]) if label in self._matches else ()

    def indexes_of(self, wanted: Set[str]) -> Iterator[int]:
        """Where these words stand among `words`."""
        return compress(count(), map(wanted.__contains__, self.words)) if wanted else iter(())

    def has_hits(self, label: str) -> bool:
        return label in self._matches

    def longest_hits(self, label: str) -> Sequence[Hit]:
        """Hits that do not overlap. A phrase that was given with several values comes once for each."""
        if label not in self._matches:
            return ()
        longest, reached = [], 0
        for match in self._matches[label]:
            if match[1] >= reached:
                longest.append(match)
                reached = match[2]
        return self._hits(label, longest)

    def _hits(self, label: str, matches: list[Match]) -> list[Hit]:
        starts, ends, values = self.starts, self.ends, self._values[label]
        return [
            Hit(starts[first], ends[stop - 1], first, stop, value)
            for key, first, stop in matches
            for value in values[key]
        ]


class PassageReader:
    """Tokenizes with one linear pattern; spaCy's English tokenizer is slower and splits `104.0tok/s` badly."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._vocab = Vocab()
        self._matcher = PhraseMatcher(self._vocab)
        by_words: dict[tuple[str, ...], list[Phrase]] = defaultdict(list)
        for phrase in phrases:
            by_words[words_of(phrase.text)].append(phrase)
        self._labels: dict[int, set[str]] = {}
        self._values: dict[str, dict[int, list[Any]]] = defaultdict(dict)
        for words, alike in by_words.items():
            name = f"phrase:{' '.join(words)}"
            self._matcher.add(name, [Doc(self._vocab, words=list(words))])
            key = self._vocab.strings[name]
            self._labels[key] = {phrase.label for phrase in alike}
            for phrase in alike:
                self._values[phrase.label].setdefault(key, []).append(phrase.value)
        self._word_ids = {word: self._vocab.strings[word] for words in by_words for word in words}
        self._other_id = self._vocab[OTHER_WORD].orth

    def read(self, text: str) -> Passage:
        lower = lowered(text)
        pieces = cut_at_words(lower)
        offsets = list(accumulate(map(len, pieces)))
        words, starts, ends = pieces[1::2], offsets[0:-1:2], offsets[1::2]
        # spaCy takes ids for words, three times as fast, though its types do not say so.
        ids: list[Any] = list(map(self._word_ids.get, words, repeat(self._other_id)))
        matches = self._matcher(Doc(self._vocab, words=ids))
        matches.sort(key=STOP_WORD, reverse=True)
        matches.sort(key=FIRST_WORD)
        by_label: dict[str, list[Match]] = defaultdict(list)
        for match in matches:
            for label in self._labels[match[0]]:
                by_label[label].append(match)
        return Passage(text, lower, words, starts, ends, by_label, self._values)
