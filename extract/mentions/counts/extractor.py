"""Marks counts of tokens and of requests at once. Whether tokens are the window or the depth is the linker's to say."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.gazetteers.loader import read_data
from benchsift.normalize.quantities.numbers import GROUPED, read_token_count

COUNT = rf"(?P<count>(?:{GROUPED}|\d{{1,7}}(?:\.\d\d?(?= ?[km]))?)(?: ?k\b|k(?=\p{{L}}{{3}})|m\b)?)"
COUNT_PATTERN = regex.compile(rf"{COUNT}(?![\d]|[.,]\d)")
LOOK_BACK = 48
LOOK_AHEAD = 120


@dataclass(frozen=True, slots=True)
class CountRule:
    name: str
    kind: str
    before: regex.Pattern[str] | None
    after: regex.Pattern[str] | None
    least: int
    most: int
    scaled: bool


class CountExtractor:
    """Tries the rules of `cues/counts.toml` on each number, in their order."""

    def __init__(self) -> None:
        data = read_data("cues/counts")
        parts = data["parts"]
        self._words: dict[str, int] = data["words"]
        self._rules = [
            CountRule(
                rule["name"],
                rule["kind"],
                regex.compile(f"(?r){rule['before'].format(**parts)}") if "before" in rule else None,
                regex.compile(rule["after"].format(**parts)) if "after" in rule else None,
                rule.get("least", 1),
                rule.get("most", 20_000_000),
                rule.get("scaled", False),
            )
            for rule in data["rule"]
        ]
        only_before = (r["before"] for r in data["rule"] if "after" not in r and not r.get("scaled"))
        only_after = (r["after"] for r in data["rule"] if "before" not in r and not r.get("scaled"))
        self._any_before = regex.compile("(?r)" + "|".join(only_before).format(**parts))
        self._any_after = regex.compile("|".join(only_after).format(**parts))
        self._worth_trying = cache(self._rules_worth_trying)
        self._phrases = data["phrases"]

    def phrases(self) -> Iterator[Phrase]:
        yield from (Phrase("count word", word, count) for word, count in self._words.items())
        for kind, by_count in self._phrases.items():
            for count, phrases in by_count.items():
                yield from (Phrase("count phrase", phrase, (kind, int(count))) for phrase in phrases)

    def find(self, passage: Passage, is_free: Callable[[int, int], bool]) -> Iterator[Mention]:
        """Passes over a number whose span is not free, as most are parts of names or speeds."""
        lower, reached = passage.lower, 0
        for word, start in zip(passage.words, passage.starts, strict=True):
            if word[0].isdigit() and start >= reached and (match := COUNT_PATTERN.match(lower, start)):
                reached = match.end()
                if is_free(start, reached) and (mention := self._read(lower, start, reached, match[0])):
                    yield mention
        for hit in passage.hits("count word"):
            if (mention := self._read(lower, hit.start, hit.end, str(hit.value))) and mention.kind == "concurrency":
                yield mention
        for hit in passage.longest_hits("count phrase"):
            yield Mention(
                hit.value[0], hit.start, hit.end, hit.value[1], "count in words", traits=frozenset({"in words"})
            )

    def _rules_worth_trying(self, scaled: bool, any_before: bool, any_after: bool) -> list[CountRule]:
        """Most numbers fit no rule, and two patterns rule out all the rules that look only one way."""
        return [
            rule
            for rule in self._rules
            if (scaled if rule.scaled else (rule.before and rule.after) or (any_before if rule.before else any_after))
        ]

    def _read(self, lower: str, start: int, end: int, written: str) -> Mention | None:
        count = read_token_count(written)
        if count is None:
            return None
        floor, ceiling = max(start - LOOK_BACK, 0), end + LOOK_AHEAD
        any_before, any_after = self._any_before.match(lower, floor, start), self._any_after.match(lower, end, ceiling)
        for rule in self._worth_trying(written[-1] in "km", bool(any_before), bool(any_after)):
            before = after = None
            if not rule.least <= count <= rule.most:
                continue
            if rule.after and not (after := rule.after.match(lower, end, ceiling)):
                continue
            if rule.before and not (before := rule.before.match(lower, floor, start)):
                continue
            if rule.kind == "nothing":
                return None
            first = before.start() + len(before[0]) - len(before[0].lstrip()) if before else start
            return Mention(
                rule.kind, first, after.end() if after else end, count, rule.name, traits=frozenset({rule.name})
            )
        return None
