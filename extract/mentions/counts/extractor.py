"""Marks counts of tokens and of requests at once. Where the words allow both window and depth, the linker decides."""

import re
from collections.abc import Callable, Iterator

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.counts.rules import CountRules
from benchsift.extract.mentions.counts.series import Count, share_words
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.normalize.quantities.numbers import GROUPED, read_token_count

# A count is whole, so three digits after a dot are thousands: "32.768 tokens". "8 512 tokens" may be two numbers.
IN_THOUSANDS = r"(?P<thousands>[1-9]\d{0,2}(?:\.\d{3}| (?!128|256|512)\d{3}))(?= (?:tokens?|context|ctx|kontext)\b)"
SCALED = rf"(?:{GROUPED}|\d{{1,7}}(?:[.,]\d\d?(?= ?[km]))?)(?: ?k\b|k(?=[^\W\d_]{{3}})|m\b)?"
COUNT = rf"(?P<count>{SCALED})"
COUNT_PATTERN = re.compile(rf"(?:{IN_THOUSANDS}|{SCALED})(?![\d]|[.,]\d)")
FIRST_DIGIT = re.compile(r"\d(?<!\d\d)(?<!\d\.\d)")
LOOK_BACK = 56
LOOK_AHEAD = 120


class CountExtractor:
    """Tries the rules of `cues/counts.toml` on each number, in their order."""

    def __init__(self) -> None:
        self._rules = CountRules()

    def phrases(self) -> Iterator[Phrase]:
        yield from (Phrase("count word", word, count) for word, count in self._rules.data.words.items())
        for kind, by_count in self._rules.data.phrases.items():
            for count, phrases in by_count.items():
                yield from (Phrase("count phrase", phrase, (kind, count)) for phrase in phrases)

    def find(self, passage: Passage, is_free: Callable[[int, int], bool]) -> Iterator[Mention]:
        """Passes over a number whose span is not free, as most are parts of names or speeds."""
        lower = passage.lower
        counts = [self._read(lower, count) for count in _free_numbers(lower, is_free)]
        share_words(counts, lower)
        yield from (count.mention for count in counts if count.mention)
        for hit in passage.hits("count word"):
            mention = self._read(lower, Count(hit.start, hit.end, hit.value)).mention
            if mention and mention.kind == "concurrency":
                yield mention
        for hit in passage.longest_hits("count phrase"):
            kind, value = hit.value
            yield Mention(kind, hit.start, hit.end, value, "count in words", traits=frozenset({"in words"}))

    def _read(self, lower: str, count: Count) -> Count:
        start, end = count.start, count.end
        floor, ceiling = max(start - LOOK_BACK, 0), end + LOOK_AHEAD
        for rule in self._rules.worth_trying(lower, floor, start, end, ceiling):
            before = after = None
            if (rule.entry.scaled and lower[end - 1] not in "km") or not rule.allows(count.value):
                continue
            if rule.after and not (after := rule.after.match(lower, end, ceiling)):
                continue
            if rule.before and not (before := rule.before.match(lower, floor, start)):
                continue
            count.rule, kind, name = rule, rule.entry.kind, rule.entry.name
            if kind != "nothing":
                first = start - len(before[0].lstrip()) if before else start
                last = after.end() if after else end
                count.mention = Mention(kind, first, last, count.value, name, traits=frozenset({name}))
            break
        return count


def _free_numbers(lower: str, is_free: Callable[[int, int], bool]) -> Iterator[Count]:
    reached = 0
    for digit in FIRST_DIGIT.finditer(lower):
        if (start := digit.start()) >= reached and (match := COUNT_PATTERN.match(lower, start)):
            reached = match.end()
            if is_free(start, reached):
                value = read_token_count(match[0].replace(".", " ") if match["thousands"] else match[0])
                if value is not None:
                    yield Count(start, reached, value)
