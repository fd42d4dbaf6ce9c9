"""The address of each page, and the links to it from another."""

import uuid

from benchsift.site.content.cards import Card
from benchsift.site.content.reports import Report
from benchsift.site.content.subjects import Content, Kind, slug_of

FOLDERS = {Kind.FAMILY: "families", Kind.MODEL: "models", Kind.DEVICE: "devices"}
INDEX, FEED, SITEMAP = "index.html", "feed.xml", "sitemap.xml"
CSV, PARQUET = "data/speeds.csv", "data/speeds.parquet"
# A report of many cards runs over several pages. This many are sure to be on the first.
CARDS_ON_FIRST_PAGE = 8


def subject_path(kind: Kind, name: str) -> str:
    return f"{FOLDERS[kind]}/{slug_of(name)}.html"


def report_path(report: Report) -> str:
    return f"reports/{report.key}.html"


def record_path(card: Card) -> str:
    return f"data/cards/{card.key}.json"


def numbered(path: str, page: int) -> str:
    """No slug has an underscore."""
    return path if page == 1 else f"{path.removesuffix('.html')}_{page}.html"


def urn(name: str) -> str:
    """An id for the feed, which stays when the site moves."""
    return uuid.uuid5(uuid.NAMESPACE_URL, f"benchsift:{name}").urn


class Links:
    """As seen from the page at `here`. They are relative, so the site works from any folder. None means no link."""

    def __init__(self, content: Content, here: str) -> None:
        self._content, self._here = content, here
        self.root = "../" * here.count("/")
        # A long page goes on in others, and only its first is sure to have every section.
        self.first_page = here.rpartition("/")[2]

    def subject(self, kind: str, name: str | None) -> str | None:
        if not name or (Kind(kind), slug_of(name)) not in self._content.subjects:
            return None
        return self._to(subject_path(Kind(kind), name))

    def report(self, report: Report) -> str | None:
        return self._to(report_path(report))

    def card(self, card: Card) -> str:
        report = self._content.reports[card.lead["report_id"]]
        anchor = f"#card-{card.key}" if card in report.cards[1:CARDS_ON_FIRST_PAGE] else ""
        return self.root + report_path(report) + anchor

    def record(self, card: Card) -> str | None:
        return self._to(record_path(card))

    def _to(self, path: str) -> str | None:
        return None if path == self._here else self.root + path


class LinksInOneFile(Links):
    def card(self, card: Card) -> str:
        return f"#card-{card.key}"

    def _to(self, path: str) -> None:
        return None
