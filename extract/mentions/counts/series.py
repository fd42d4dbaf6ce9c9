"""Counts that share their words: "at depths 0 / 4096 / 16384" and "1, 4 and 16 concurrent requests"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.counts.rules import CountRule

JOIN = regex.compile(r" ?(?:/|~|→|->) ?|,? (?:and|or|vs\.?) |, ")
LONGEST_JOIN = 6
# Two numbers with a comma between them are seldom a series.
LEAST_WITH_COMMAS = 3


@dataclass(slots=True)
class Count:
    """A number, with what the rules made of it."""

    start: int
    end: int
    value: int
    rule: CountRule | None = None
    mention: Mention | None = None


def share_words(counts: Sequence[Count], lower: str) -> None:
    """The first or the last count of a rising series gives its rule to the others."""
    for run in _runs(counts, lower):
        first, last = run[0], run[-1]
        leads = first.rule and first.rule.entry.series and first.rule.before
        rule = first.rule if leads else last.rule if last.rule and last.rule.entry.series and last.rule.after else None
        if not rule or (len(run) < LEAST_WITH_COMMAS and "," in lower[first.end : last.start]):
            continue
        in_thousands = lower[last.end - 1] == "k" and rule.entry.kind != "concurrency"
        for count in run:
            value = count.value * 1000 if in_thousands and count.value * 1000 < last.value else count.value
            if count.rule is not rule and rule.allows(value):
                name = rule.entry.name
                count.mention = Mention(rule.entry.kind, count.start, count.end, value, name, traits=frozenset({name}))


def _runs(counts: Sequence[Count], lower: str) -> Iterator[list[Count]]:
    run: list[Count] = []
    for count in counts:
        if run and not _follows(run[-1], count, lower):
            yield from [run] if len(run) > 1 else ()
            run = []
        run.append(count)
    yield from [run] if len(run) > 1 else ()


def _follows(earlier: Count, later: Count, lower: str) -> bool:
    is_near = later.start - earlier.end <= LONGEST_JOIN
    return is_near and earlier.value < later.value and JOIN.fullmatch(lower, earlier.end, later.start) is not None
