"""Marks the wordings of `cues/offloading.toml`: "40 of 60 layers", "overflows into RAM"."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.text.passage import Passage
from benchsift.gazetteers.cues.settings import offloading_cues
from benchsift.normalize.hardware.cues import ending_at, starting_at


class Rule(NamedTuple):
    name: str
    placement: str | None
    before: regex.Pattern[str]
    after: regex.Pattern[str]


@cache
def _rules_by_word() -> dict[str, list[Rule]]:
    data = offloading_cues()
    rules = defaultdict(list)
    for entry in data.rule:
        before, after = (side.format(**data.parts) for side in (entry.before, entry.after))
        rule = Rule(entry.name, entry.placement, regex.compile(f"(?r){before}"), regex.compile(after))
        for word in entry.words:
            rules[word].append(rule)
    return dict(rules)


def find_offloading(passage: Passage) -> Iterator[Mention]:
    rules, reached = _rules_by_word(), 0
    for word, start, end in zip(passage.words, passage.starts, passage.ends, strict=True):
        if word in rules and start >= reached and (mention := _read(passage.lower, start, end, rules[word])):
            reached = mention.end
            yield mention


def _read(lower: str, start: int, end: int, rules: list[Rule]) -> Mention | None:
    for rule in rules:
        if (after := starting_at(rule.after, lower, end)) and (before := ending_at(rule.before, lower, start)):
            placement = rule.placement or _by_share(before.groupdict() | after.groupdict())
            return Mention("placement", before.start(), after.end(), placement, rule.name) if placement else None
    return None


def _by_share(share: dict[str, str]) -> str | None:
    part, whole = int(share["part"]), int(share["whole"])
    return None if part > whole else "gpu" if part == whole else "hybrid" if part else "cpu"
