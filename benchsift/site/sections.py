"""Chooses and orders what each kind of page shows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import ClassVar

from markupsafe import Markup

from benchsift.estimates.listing import USUAL_RAM_GB
from benchsift.site import words
from benchsift.site.content.cards import Card
from benchsift.site.content.reports import Report
from benchsift.site.content.series import Grid, Sweep
from benchsift.site.content.subjects import Content, Kind, Subject
from benchsift.site.layout import plots
from benchsift.site.layout.addresses import Links
from benchsift.site.layout.filters import Filters
from benchsift.site.layout.paging import Section
from benchsift.site.rendering import macros
from benchsift.warehouse.answers.selection import Record

# Of a card's other figures. The rest are on its report's page.
LISTED_ON_A_CARD = 6
LEADING_GROUPS_OF_A_SETUP = 2
CARDS_ON_THE_INDEX = 6
LISTS = {Kind.DEVICE: "Devices", Kind.MODEL: "Models", Kind.FAMILY: "Families"}
POOLING = "Only like runs are pooled, and each person counts once. Under a median stand the lowest and highest figure."
ESTIMATING = (
    "Not measurements, but a fit to all reports: one request in a short context, with the range in which four in five "
    f"reports should lie. A card that offloads is given {USUAL_RAM_GB} GB of RAM."
)


@dataclass(frozen=True)
class View:
    """What the macros need to know of the page that they are on. With `lists_all`, a card leaves out no figure."""

    content: Content
    subject: Subject
    links: Links
    filters: Filters
    lists_all: bool = False
    listed: ClassVar[int] = LISTED_ON_A_CARD


def subject_sections(view: View) -> list[Section]:
    """The answer, then the plots, then the reports."""
    subject = view.subject
    return [
        *_answers(view),
        *_swarms(view),
        *_series(view, subject.grids, subject.sweeps),
        *_cards(view, sorted(subject.cards, key=lambda card: card.lead["metric"] != "decode")),
    ]


def report_sections(view: View, report: Report) -> list[Section]:
    long_cards = [card for card in report.cards if len(card.others) > LISTED_ON_A_CARD]
    rows = [macros("cards.html").figure_row(view, figure) for card in long_cards for figure in card.figures]
    quotes = [pieces for card in report.cards if len(card.unplaced) > LISTED_ON_A_CARD for pieces in card.unplaced]
    unplaced = [macros("cards.html").unplaced(pieces) for pieces in quotes]
    return [
        *_series(view, report.grids, report.sweeps),
        *_cards(view, report.cards, "Setups"),
        Section("figures", "Figures in full", "figures", rows, "All figures of the cards that list only some."),
        Section("unplaced", "Speeds of no sure setup", "quotes", unplaced, "They count in no median."),
    ]


def index_sections(view: View) -> list[Section]:
    subjects = sorted(
        view.content.subjects.values(), key=lambda each: (-each.report_count, -len(each.cards), each.name)
    )
    entry = macros("sections.html").entry
    newest = [report.cards[0] for report in view.content.reports.values() if report.confirmed][:CARDS_ON_THE_INDEX]
    return [
        *(
            Section(title.lower(), title, "names", [entry(view, each) for each in subjects if each.kind is kind])
            for kind, title in LISTS.items()
        ),
        Section("reports", "Newest reports", "cards", [macros("cards.html").card(view, card) for card in newest]),
    ]


def _answers(view: View) -> list[Section]:
    tables: dict[str, list[Record]] = defaultdict(list)
    for group in _plain_first(view.subject):
        is_main = group["metric"] in ("decode", "prefill") and group["scope"] == "stream"
        tables[group["metric"] if is_main else "other"].append(group)
    estimates = [macros("answers.html").estimate_row(view, row) for row in view.subject.estimates]
    return [
        Section("generation", "Generation", "answers", _rows(view, tables["decode"]), POOLING, weight=2),
        Section("estimates", "Estimated generation", "estimates", estimates, ESTIMATING),
        Section("prompt-processing", "Prompt processing", "other_answers", _rows(view, tables["prefill"])),
        Section("other-measures", "First token and batched speeds", "other_answers", _rows(view, tables["other"])),
    ]


def _plain_first(subject: Subject) -> list[Record]:
    """The first rows show the setups that most people reported, in plain use, and not one setup in all conditions."""
    setup_of = itemgetter("metric", "scope", "model", "hardware")
    reporters = defaultdict(set)
    for group in subject.groups:
        reporters[setup_of(group)].update(group["reporter_names"])
    seen: Counter[object] = Counter()

    def rank(group: Record) -> tuple[int, ...]:
        seen[setup_of(group)] += not words.is_disputed(group)
        trails = seen[setup_of(group)] > LEADING_GROUPS_OF_A_SETUP or words.is_disputed(group)
        has_more_cards = subject.kind is Kind.DEVICE and group["cards"] != 1
        is_vague = not group["quant"] and not group["placement"]
        return trails, has_more_cards, not _is_plain(group), is_vague, -len(reporters[setup_of(group)])

    return sorted(subject.groups, key=rank)


def _is_plain(group: Record) -> bool:
    is_shallow = group["depth_from"] == 0 or group["metric"] == "prefill"
    return is_shallow and group["concurrency"] == 1 and group["prompt_cache"] == "cold" and not group["caveat"]


def _rows(view: View, groups: Iterable[Record]) -> list[Markup]:
    return [macros("answers.html").group_row(view, group) for group in groups]


def _swarms(view: View) -> list[Section]:
    figures = [card.plain for card in view.subject.cards if card.plain]
    if len(figures) < 2:
        return []
    if view.subject.kind is Kind.DEVICE:
        return [_swarm(view, "model", figures, lambda row: row["model"] + ", with more cards" * (row["cards"] != 1))]
    by_device = _swarm(view, "device", figures, itemgetter("hardware"))
    if view.subject.kind is Kind.MODEL:
        return [by_device]
    return [by_device, _swarm(view, "model", figures, itemgetter("model"))]


def _swarm(view: View, by: str, figures: Sequence[Record], label_of: Callable[[Record], str]) -> Section:
    rows = defaultdict(list)
    for figure in figures:
        rows[label_of(figure)].append(figure)
    axis = plots.SpeedAxis.over([figure["speed"] for figure in figures])
    order = sorted(rows, key=lambda label: (-len(rows[label]), -max(figure["speed"] for figure in rows[label])))
    most = plots.dots_in_a_row([len(each) for each in rows.values()])
    strips = [macros("plots.html").strip(view, label, rows[label], most, axis) for label in order]
    note = "Generation in tok/s, for one request in a short context. Each dot leads to its report."
    scale = macros("plots.html").scale(axis, figures)
    return Section(f"by-{by}", f"Speed by {by}", "strips", strips, note, scale, weight=3)


def _series(view: View, grids: Iterable[Grid], sweeps: Iterable[Sweep]) -> list[Section]:
    def rank(series: Grid | Sweep) -> tuple[int, ...]:
        return not series.confirmed, series.lead["metric"] != "decode", -len(series.figures)

    draw = macros("plots.html")
    return [
        Section("grids", "Requests against depth", "grids", [draw.grid(view, g) for g in sorted(grids, key=rank)]),
        Section("sweeps", "Speed against depth", "sweeps", [draw.sweep(view, s) for s in sorted(sweeps, key=rank)]),
    ]


def _cards(view: View, cards: Sequence[Card], title: str = "Reports") -> list[Section]:
    drawn = {
        confirmed: [macros("cards.html").card(view, card) for card in cards if card.confirmed is confirmed]
        for confirmed in (True, False)
    }
    doubt = (
        "The rules are unsure whose speeds these are, and nobody has reviewed them. They count in no median: "
        "judge each by its quote."
    )
    return [
        Section("reports", title, "cards", drawn[True], heading=macros("cards.html").key(), weight=4),
        Section("unconfirmed", "Unconfirmed readings", "unconfirmed", drawn[False], doubt),
    ]
