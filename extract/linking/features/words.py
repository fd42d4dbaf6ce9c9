"""The words around a span, reduced to the few that features may name."""

from bisect import bisect_left, bisect_right
from functools import cache

from benchsift.extract.layout.page import Place
from benchsift.extract.reading import Reading
from benchsift.gazetteers.loader import read_data

SMALL_WORDS = frozenset(read_data("cues/clauses")["small_words"])
ARTICLES = frozenset(read_data("cues/clauses")["skipped_words"])
MOODS = {
    "result": "a result",
    "me": "I",
    "you": "you",
    "promise": "you",
    "modal": "a modal",
    "condition": "an if",
    "wish": "a wish",
    "hearsay": "hearsay",
}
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
    word = next((word for word in words if word not in ARTICLES), "\n")
    return "line break" if word == "\n" else word if word in SMALL_WORDS else ""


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


def mood_of(reading: Reading, sentence: int) -> list[str]:
    key = ("mood", sentence)
    if key not in reading.memo:
        start, end = reading.layout.sentence_span(sentence)
        cues = reading.mentions.within("stance", start, min(end, start + LONGEST_SENTENCE))
        moods = {MOODS[cue.value] for cue in cues if cue.value in MOODS}
        if is_question(reading, sentence):
            moods.add("a question mark")
        reading.memo[key] = sorted(moods)
    found: list[str] = reading.memo[key]
    return found


def voice_of(reading: Reading, place: Place) -> list[str]:
    """How a number is told, as far as that bears on whether it takes its setup from the posts above."""
    start, end = reading.layout.sentence_span(place.sentence)
    pointers = {cue.value for cue in reading.mentions.within("sameness", start, min(end, start + LONGEST_SENTENCE))}
    voice = [f"told with {mood}" for mood in (*mood_of(reading, place.sentence), *sorted(pointers))]
    if "machine" not in reading.memo:
        reading.memo["machine"] = sorted(
            {cue.value for cue in reading.mentions.of("sameness") if cue.value.endswith("machine")}
        )
    voice += (f"in a post with {pointer}" for pointer in reading.memo["machine"])
    if place.line.kind in ("log", "table"):
        voice.append("in pasted output")
    voice.append(f"in a post of length {bucket(len(reading.passage.text), 150, 600)}")
    return voice


def is_question(reading: Reading, sentence: int) -> bool:
    start, end = reading.layout.sentence_span(sentence)
    return "?" in reading.passage.text[max(start, end - 8) : end]


def bucket(number: float, *limits: float) -> str:
    return _bucket_names(limits)[bisect_left(limits, number)]


@cache
def _bucket_names(limits: tuple[float, ...]) -> list[str]:
    return [*(f"up to {limit}" for limit in limits), f"over {limits[-1]}"]
