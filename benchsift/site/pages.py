"""Puts the pages together: all the files of a site, or the one file of a report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from benchsift.site import records, sections, words
from benchsift.site.content.reports import Report
from benchsift.site.content.subjects import Content, Kind, Subject
from benchsift.site.layout import addresses
from benchsift.site.layout.addresses import Links, LinksInOneFile
from benchsift.site.layout.filters import Filters
from benchsift.site.layout.paging import Section, paged
from benchsift.site.rendering import SCRIPT, STYLE, asset, macros, render
from benchsift.site.sections import View

# Also how a report is known again: see corpus/own_files.py.
DEFAULT_TITLE = "Reported LLM speeds"
FEED_ENTRIES = 100
TITLES = {Kind.FAMILY: "{} models: reported speeds", Kind.MODEL: "{}: reported speeds", Kind.DEVICE: "LLM speeds on {}"}
NOTHING = Subject(None, "")


@dataclass(frozen=True)
class Publisher:
    """`url` is where the site will be, with a slash at the end, or empty if that is not known."""

    title: str = DEFAULT_TITLE
    url: str = ""


def site_files(content: Content, publisher: Publisher) -> Iterator[tuple[str, str]]:
    """Each path with its text. The same content gives the same files, and a page comes before the index."""
    yield from ((name, str(asset(name))) for name in (STYLE, SCRIPT))
    shown = {card.lead["report_id"] for subject in content.subjects.values() for card in subject.cards}
    reports = [report for report in content.reports.values() if report.id in shown]
    for report in reports:
        yield from ((addresses.record_path(card), records.card_json(card, report)) for card in report.cards)

    paths = []
    for path, text in _pages(content, reports, publisher):
        paths.append(path)
        yield path, text
    newest = sorted((report for report in reports if report.confirmed), key=lambda each: each.appeared, reverse=True)
    yield addresses.FEED, render("feed.xml", publisher=publisher, reports=newest[:FEED_ENTRIES])
    if publisher.url:
        yield addresses.SITEMAP, render("sitemap.xml", publisher=publisher, paths=paths)


def one_file(content: Content) -> str:
    view = View(content, content.whole, LinksInOneFile(content, ""), Filters(content.whole), lists_all=True)
    return render(
        "subject.html",
        form=_form(view),
        view=view,
        publisher=Publisher(),
        title=DEFAULT_TITLE,
        sections=[section for section in sections.subject_sections(view) if section.items],
        inline={"style": asset(STYLE), "script": asset(SCRIPT)},
    )


def _pages(content: Content, reports: Sequence[Report], publisher: Publisher) -> Iterator[tuple[str, str]]:
    for report in reports:
        path = addresses.report_path(report)
        view = View(content, NOTHING, Links(content, path), Filters(NOTHING))
        own = sections.report_sections(view, report)
        yield from _paged("report.html", path, own, view, publisher, title=words.report_title(report), report=report)
    for (kind, _), subject in content.subjects.items():
        path = addresses.subject_path(kind, subject.name)
        view = View(content, subject, Links(content, path), Filters(subject))
        own, title = sections.subject_sections(view), TITLES[kind].format(subject.name)
        yield from _paged("subject.html", path, own, view, publisher, title=title, form=_form(view))
    view = View(content, content.whole, Links(content, addresses.INDEX), Filters(NOTHING))
    own = sections.index_sections(view)
    yield from _paged("index.html", addresses.INDEX, own, view, publisher, title=publisher.title)


def _form(view: View) -> str:
    return cast(str, macros("sections.html").filter_form(view.filters))


def _paged(
    template: str, path: str, own: Sequence[Section], view: View, publisher: Publisher, **values: Any
) -> Iterator[tuple[str, str]]:
    pages = paged(own, taken=len(values.get("form", "").encode()))
    for number, parts in enumerate(pages, 1):
        place = {"path": path, "number": number, "count": len(pages)}
        text = render(template, view=view, publisher=publisher, sections=parts, place=place, **values)
        yield addresses.numbered(path, number), text
