"""Flags in sentences: "flash attention on", "ubatch 448", "20 layers on the GPU"."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.text.beside import Before, any_of
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.gazetteers.cues.settings import flag_cues
from benchsift.gazetteers.settings import FlagEntry
from benchsift.normalize.flags import FlagNames

NUMBER = r"(?<![\w.,]|\w-)(?P<n>\d{1,5})(?![.,]?\d)"
# A number with a unit, or the start of a range, is no setting.
NO_UNIT = r"(?![.,]?\d|[a-z%]|-\d| (?:t/s|tok|tk|tps|[gm]i?b|w\b|x\b|times))"
NUMBER_AFTER = regex.compile(
    rf"""(?:"? *[=:]\s{{0,4}}| (?:(?:is |was )?set )?(?:to|of|is|at|was) | ?)(?P<n>-1|\d{{1,5}}){NO_UNIT}"""
)
INSIDE_A_WORD = Before(r"[\w-]|\w\.")
REST_OF_AN_ID = regex.compile(r"_|\d\w")
# The rest of a table's header row, and the rule under it.
REST_OF_A_HEADER = regex.compile(r" {0,20}\|[^\n]{0,300}\n[\s|:]{0,40}-")
# SGLang starts its lines with the time and the process's rank: "[10:00:00 DP0 TP1]".
RANK = Before(r"\d:\d\d(?:\.\d+)?(?: [a-z]p\d+){0,3} ")
LOG_LINE = Before(r"\w_\w+: +(?:\w+ )?")


class Count(NamedTuple):
    flag: str
    before: Before
    after: regex.Pattern[str]


class ProseFlags:
    def __init__(self, names: FlagNames) -> None:
        self._names = names
        self._cues = cues = flag_cues()
        self._state_before = Before(
            rf"(?<![\w'])(?:(?P<off>{any_of(cues.off_before)})|(?P<on>{any_of(cues.on_before)})"
            rf"|(?P<with>{any_of(cues.with_before)}))[ -](?:(?:the|a|any|an) )?"
        )
        words = [word for word in (*cues.on, *cues.off) if word not in cues.only_as_values]
        self._state_after = regex.compile(
            rf"(?:\"? *[=:|]\s{{0,4}}(?P<state>{any_of([*cues.on, *cues.off])})(?![\w]|[.,]\d)"
            rf"| [-–] (?P<state>{any_of(words)})(?= *(?:[|,;)\n]|$))"
            rf"|(?: ?[23])?(?: (?:is|was|set to|turned|switched))?(?P<not> not)?[ -]\(?(?P<state>{any_of(words)})\b"
            rf"(?!(?<= on) (?:{any_of(cues.places)}\b|\w*\d)))"
        )

    def phrases(self) -> Iterator[Phrase]:
        for entry in self._names.entries:
            yield from (Phrase("flag in prose", text, entry) for text in entry.prose)
        for counted in self._cues.counted:
            before, after = (side.replace("{n}", NUMBER) for side in (counted.before, counted.after))
            count = Count(counted.flag, Before(before), regex.compile(after))
            yield from (Phrase("counted flag", word, count) for word in counted.words)

    def find(self, passage: Passage) -> Iterator[Mention]:
        for hit in passage.hits("counted flag"):
            yield from self._counted(passage.lower, hit)
        for hit in passage.longest_hits("flag in prose"):
            entry: FlagEntry = hit.value
            if entry.type == "boolean":
                yield from self._switched(passage, hit, entry)
            elif not INSIDE_A_WORD.match(passage.lower, hit.start) and not RANK.match(passage.lower, hit.start):
                yield from self._numbered(passage.lower, hit, entry)

    def _counted(self, lower: str, hit: Hit) -> Iterator[Mention]:
        count: Count = hit.value
        before = count.before.match(lower, hit.start)
        after = before and count.after.match(lower, hit.end)
        if before and after:
            number = int((before.groupdict() | after.groupdict())["n"])
            trait = "log" if LOG_LINE.match(lower, before.start()) else "prose"
            yield _mention(before.start(), after.end(), count.flag, number, "flag counted", {trait})

    def _numbered(self, lower: str, hit: Hit, entry: FlagEntry) -> Iterator[Mention]:
        found = NUMBER_AFTER.match(lower, hit.end)
        if found and (not entry.least_in_prose or int(found["n"]) >= entry.least_in_prose):
            yield _mention(hit.start, found.end(), entry.name, int(found["n"]), "flag and its number", {"prose"})

    def _switched(self, passage: Passage, hit: Hit, entry: FlagEntry) -> Iterator[Mention]:
        lower = passage.lower
        if lower[hit.start - 1 : hit.start].isalnum() or REST_OF_AN_ID.match(lower, hit.end):
            return
        if REST_OF_A_HEADER.match(lower, hit.end):
            return
        before, after = self._state_before.match(lower, hit.start), self._state_after.match(lower, hit.end)
        start, end = before.start() if before and not before["with"] else hit.start, after.end() if after else hit.end
        traits = {"prose"}
        state = not (before and before["off"])
        if after:
            state = state and not after["not"] and bool(self._names.typed(entry.name, after["state"]))
        elif not before or before["with"]:
            traits |= {"bare", "with"} if before else {"bare"}
        if not before and INSIDE_A_WORD.match(lower, hit.start):
            traits.add("path")
        yield _mention(start, end, entry.name, state, "feature named", traits)


def _mention(start: int, end: int, flag: str, value: int, rule: str, traits: set[str]) -> Mention:
    return Mention("flag", start, end, (flag, value), rule, traits=frozenset(traits))
