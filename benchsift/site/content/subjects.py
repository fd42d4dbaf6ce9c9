"""Sorts the content by family, model and device."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache

from benchsift.site.content.cards import Card
from benchsift.site.content.keys import key_of
from benchsift.site.content.reports import Report
from benchsift.site.content.series import Grid, Sweep
from benchsift.warehouse.answers.selection import Record

LONGEST_SLUG = 60


class Kind(StrEnum):
    FAMILY = "family"
    MODEL = "model"
    DEVICE = "device"


@dataclass(eq=False)
class Subject:
    """What one page is about. `kind` is None for all that the warehouse holds."""

    kind: Kind | None
    name: str
    aliases: list[str] = field(default_factory=list)
    groups: list[Record] = field(default_factory=list)
    estimates: list[Record] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    sweeps: list[Sweep] = field(default_factory=list)
    left_out: list[Record] = field(default_factory=list)

    @property
    def report_count(self) -> int:
        return len({card.lead["report_id"] for card in self.cards if card.confirmed})

    @property
    def unconfirmed_count(self) -> int:
        return sum(not card.confirmed for card in self.cards)

    @property
    def left_out_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for row in self.left_out:
            counts[row["reason"]] += row["speeds"]
        return counts


@dataclass
class Content:
    """`subjects` are by kind and slug."""

    whole: Subject
    subjects: dict[tuple[Kind, str], Subject]
    reports: dict[str, Report]
    card_of_figure: dict[str, Card]


@cache
def slug_of(name: str) -> str:
    """Names that differ only in case or punctuation share a slug, and so a page. No other name can change a slug."""
    spelt = name.lower().replace("+", " plus ")
    slug = re.sub(r"[^a-z0-9.]+|\.{2,}", "-", spelt).strip("-.")
    is_faithful = slug and spelt.isascii() and len(slug) <= LONGEST_SLUG
    return slug if is_faithful else f"{slug[:LONGEST_SLUG]}-{key_of(spelt)}".lstrip("-")


def names_in(row: Record) -> Iterator[tuple[Kind, str]]:
    yield from ((kind, row[kind]) for kind in (Kind.FAMILY, Kind.MODEL) if row[kind])
    yield from ((Kind.DEVICE, name) for name in dict.fromkeys(device["name"] for device in row["devices"] or ()))


def subjects_in(whole: Subject, listed: Collection[str]) -> dict[tuple[Kind, str], Subject]:
    """A name that is not `listed` in the gazetteers may be misread, so it needs a trusted speed to get a page."""
    subjects: dict[tuple[Kind, str], Subject] = {}
    for card in whole.cards:
        for kind, name in names_in(card.lead):
            if card.confirmed or name in listed:
                subjects.setdefault((kind, slug_of(name)), Subject(kind, name))

    def about(row: Record) -> Iterator[Subject]:
        places = dict.fromkeys((kind, slug_of(name)) for kind, name in names_in(row))
        return (subjects[place] for place in places if place in subjects)

    for part in ("groups", "left_out", "cards", "grids", "sweeps"):
        for item in getattr(whole, part):
            for subject in about(item if isinstance(item, dict) else item.lead):
                getattr(subject, part).append(item)
    return subjects
