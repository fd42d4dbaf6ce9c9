"""Parses the verb that tells a number: "I was getting", "you should be able to get", "can I get"."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict

from benchsift.extract.text.passage import Passage
from benchsift.gazetteers.loader import read_data

Mood = Literal["past", "present", "ongoing", "is", "can", "modal", "wish", "aim", "purpose", "denied", "order"]
MOST_WORDS = 40
# So few words from the number, a verb in -ing needs no subject: "currently getting about 33 t/s".
NEXT = 2


class VerbWords(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    verbs: frozenset[str]
    irregular_past: frozenset[str]
    wishes: frozenset[str]
    before_an_aim: frozenset[str]
    before_a_result: frozenset[str]
    modals: frozenset[str]
    be_present: frozenset[str]
    be_past: frozenset[str]
    denials: frozenset[str]
    conditions: frozenset[str]
    prepositions: frozenset[str]
    skipped: frozenset[str]
    subjects: dict[str, frozenset[str]]


@dataclass(frozen=True, slots=True)
class Verb:
    mood: Mood
    subject: str
    is_conditional: bool


def _forms(stems: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Spellings that no verb has, such as "geted", do no harm."""
    for stem in stems:
        yield stem, "plain"
        yield from ((stem + ending, "present") for ending in ("s", "es"))
        for root in (stem.removesuffix("e"), stem + stem[-1], stem.removesuffix("y") + "i"):
            yield from ((f"{root}ing", "ongoing"), (f"{root}ed", "past"))


WORDS = VerbWords.model_validate(read_data("cues/verbs"))
WISHES = frozenset(form for form, _ in _forms(WORDS.wishes))
FORMS = {
    **dict(_forms(WORDS.verbs)),
    **dict.fromkeys(WORDS.irregular_past | {"was", "were"}, "past"),
    **dict.fromkeys(("is", "are"), "is"),
    **dict.fromkeys(WISHES, "wish"),
    "be": "plain",
}
SUBJECTS = {word: subject for subject, words in WORDS.subjects.items() for word in words}


def verb_before(passage: Passage, sentence_start: int, offset: int) -> Verb | None:
    """The nearest that is finite. The "using" of "I get, using X, 35 t/s" and the noun in "a test run" are not."""
    stop = bisect_right(passage.ends, offset)
    first = max(bisect_left(passage.starts, sentence_start), stop - MOST_WORDS)
    words = passage.words[first:stop][::-1]
    for index, word in enumerate(words):
        if word in FORMS and (verb := _parse(FORMS[word], words[index + 1 :], is_next=index <= NEXT)):
            return verb
    return None


def _parse(form: str, earlier: list[str], *, is_next: bool) -> Verb | None:
    """`earlier` has the words before the verb, the nearest first."""
    words = [word for word in earlier if word not in WORDS.skipped and not word.endswith("ly")]
    moods: list[Mood] = []
    while words and (mood := _helper(words)):
        moods.append(mood)
        words = words[2:] if words[0] == "to" and mood != "purpose" else words[1:]
    subject = SUBJECTS.get(words[0], "a thing") if words else "nobody"
    has_pronoun = subject not in ("a thing", "nobody")
    if has_pronoun and words[1:2] and (words[1] in WORDS.modals or words[1] == "can"):
        moods.append("modal")
    if not moods and not has_pronoun and form in ("plain", "ongoing") and words:
        if form == "plain" or not is_next or words[0] in WORDS.prepositions:
            return None
        subject = "nobody"
    is_conditional = not WORDS.conditions.isdisjoint(words[: 2 if has_pronoun else 4])
    return Verb(_strongest(form, moods, subject), subject, is_conditional)


def _helper(words: list[str]) -> Mood | None:
    word = words[0]
    if word == "to":
        governor = words[1] if len(words) > 1 else ""
        if governor in WISHES or governor in WORDS.before_an_aim:
            return "aim"
        return "can" if governor in WORDS.before_a_result else "purpose"
    if word in WORDS.modals:
        return "modal"
    if word in WORDS.denials:
        return "denied"
    if word in WORDS.be_past:
        return "past"
    return "can" if word == "can" else "ongoing" if word in WORDS.be_present and word != "im" else None


def _strongest(form: str, moods: list[Mood], subject: str) -> Mood:
    if form == "wish":
        return "wish"
    ranked: tuple[Mood, ...] = ("aim", "modal", "denied", "purpose", "past", "can", "ongoing")
    if mood := next((mood for mood in ranked if mood in moods or mood == form), None):
        return mood
    return "is" if form == "is" else "order" if (form, subject) == ("plain", "nobody") else "present"
