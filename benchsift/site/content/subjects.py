"""Reads the warehouse, and sorts what it holds by family, model and device."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache

from duckdb import DuckDBPyConnection

from benchsift.answers.question import NameReader
from benchsift.site.content.cards import Card
from benchsift.site.content.keys import key_of
from benchsift.site.content.reports import Report, reports_of
from benchsift.site.content.series import Grid, Sweep
from benchsift.warehouse.answers import published
from benchsift.warehouse.answers.figures import Figures
from benchsift.warehouse.answers.selection import Record, Selection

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
    cards: list[Card] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    sweeps: list[Sweep] = field(default_factory=list)
    left_out: list[Record] = field(default_factory=list)

    @property
    def report_count(self) -> int:
        return len({card.lead["report_id"] for card in self.cards if card.confirmed})

    @property
    def left_out_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for row in self.left_out:
            counts[row["reason"]] += row["speeds"]
        return counts


@dataclass
class Content:
    """`subjects` are by kind and slug, and only names that have a trusted speed are among them."""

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


def load_content(connection: DuckDBPyConnection, names: NameReader, selection: Selection) -> Content:
    answer = Figures(connection, selection, detailed=True)
    groups = answer.groups()
    trusted = answer.behind(groups)
    figures = [row | {"confirmed": True} for row in (*trusted.values(), *published.resources(connection, selection))]
    figures += [row | {"confirmed": False} for row in published.unconfirmed_speeds(connection, selection)]
    for group in groups:
        group |= {column: trusted[group["measurement_ids"][0]][column] for column in ("devices", "cards")}
    left_out = published.left_out_by_setup(connection, selection)

    @cache
    def family_of(model: str | None) -> str | None:
        read = names.models.read(model) if model else None
        return read.value.family if read else None

    for row in (*figures, *groups, *left_out):
        row["family"] = family_of(row["model"])

    reports = reports_of(connection, figures)
    cards = [card for report in reports for card in report.cards]
    grids = [grid for report in reports for grid in report.grids if grid.confirmed]
    sweeps = [sweep for report in reports for sweep in report.sweeps if sweep.confirmed]
    whole = Subject(None, "", groups=groups, cards=cards, grids=grids, sweeps=sweeps, left_out=left_out)
    subjects = _subjects(whole)
    for subject in subjects.values():
        if subject.kind is Kind.DEVICE and (entry := names.devices.entry(subject.name)):
            subject.aliases = list(entry.aliases)
    card_of_figure = {figure["id"]: card for card in cards for figure in card.figures}
    return Content(whole, subjects, {report.id: report for report in reports}, card_of_figure)


def _subjects(whole: Subject) -> dict[tuple[Kind, str], Subject]:
    subjects: dict[tuple[Kind, str], Subject] = {}
    for group in whole.groups:
        for kind, name in names_in(group):
            subjects.setdefault((kind, slug_of(name)), Subject(kind, name))

    def about(row: Record) -> Iterator[Subject]:
        places = dict.fromkeys((kind, slug_of(name)) for kind, name in names_in(row))
        return (subjects[place] for place in places if place in subjects)

    for part in ("groups", "left_out", "cards", "grids", "sweeps"):
        for item in getattr(whole, part):
            for subject in about(item if isinstance(item, dict) else item.lead):
                getattr(subject, part).append(item)
    return subjects
