"""The words around a span, and the sizes of numbers, reduced to the few that features may name."""

from bisect import bisect_left, bisect_right
from functools import cache

from benchsift.extract.reading import Reading
from benchsift.gazetteers.cues.phrases import clause_words

SMALL_WORDS = frozenset(clause_words().small_words)
ARTICLES = frozenset(clause_words().skipped_words)
LONGEST_SENTENCE = 400
LONGEST_GAP = 32


def word_before(reading: Reading, offset: int) -> str:
    """The small word or mark before the offset, past any article; empty for any other word."""
    index = bisect_right(reading.passage.ends, offset) - 1
    return _small_word(reading.passage.words[max(index - 2, 0) : index + 1][::-1])


def word_after(reading: Reading, offset: int) -> str:
    index = bisect_left(reading.passage.starts, offset)
    return _small_word(reading.passage.words[index : index + 3])


def _small_word(words: list[str]) -> str:
    for word in words:
        if word not in ARTICLES and word != "\n":
            return word if word in SMALL_WORDS else ""
        if word == "\n":
            break
    return "line break"


def gap_between(reading: Reading, start: int, end: int) -> str | None:
    """What stands between two spans, if that is nothing, or one or two small words."""
    if end - start > LONGEST_GAP:
        return None
    passage = reading.passage
    words = passage.words[bisect_left(passage.starts, start) : bisect_right(passage.ends, end)]
    words = [word for word in words if word not in ARTICLES]
    if len(words) > 2 or not SMALL_WORDS.issuperset(words):
        return None
    return " ".join(words) or "nothing"


def is_question(reading: Reading, sentence: int) -> bool:
    start, end = reading.layout.sentence_span(sentence)
    return "?" in reading.passage.text[max(start, end - 8) : end]


def bucket(number: float, *limits: float) -> str:
    return _bucket_names(limits)[bisect_left(limits, number)]


@cache
def _bucket_names(limits: tuple[float, ...]) -> list[str]:
    return [*(f"up to {limit}" for limit in limits), f"over {limits[-1]}"]


class Steps:
    """A feature for each limit that a number is over, so that like sizes share most of their weight."""

    def __init__(self, name: str, *limits: float) -> None:
        names = [name.format(limit) for limit in limits]
        self._limits, self._passed = limits, [tuple(names[:count]) for count in range(len(names) + 1)]

    def __call__(self, number: float) -> tuple[str, ...]:
        return self._passed[bisect_left(self._limits, number)]
