"""A report: one post, or one card of a saved page, with all that the pages show of it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath
from urllib.parse import urlsplit

from duckdb import DuckDBPyConnection

from benchsift.site.content.cards import Card, add_unplaced, cards_of
from benchsift.site.content.keys import grouped, key_of
from benchsift.site.content.series import Grid, Sweep, grids_of, sweeps_of
from benchsift.warehouse.answers.published import evidence_of, posts_by_id
from benchsift.warehouse.answers.selection import Record

LONGEST_LINK = 1000


@dataclass(eq=False)
class Report:
    """`appeared` is `created` or, for an undated post, the date of its file. The confirmed `cards` come first."""

    id: str
    key: str
    author: str | None
    created: datetime | None
    appeared: datetime
    link: str | None
    source: str
    cards: list[Card]
    grids: list[Grid]
    sweeps: list[Sweep]

    @property
    def confirmed(self) -> bool:
        return self.cards[0].confirmed

    @property
    def figure_count(self) -> int:
        return sum(len(card.figures) for card in self.cards)


def reports_of(connection: DuckDBPyConnection, figures: list[Record], unplaced: list[Record]) -> list[Report]:
    """The newest first, and the undated last."""
    figures = sorted(figures, key=lambda figure: (figure["report_id"], figure["start_char"], figure["id"]))
    carded = [(rows, cards) for rows in grouped(figures, ["report_id"]) if (cards := cards_of(rows))]
    spans = evidence_of(connection, (card.lead["id"] for _, cards in carded for card in cards))
    posts = posts_by_id(connection, {row["post_id"] for row in (*figures, *spans)})
    evidence = defaultdict(list)
    for span in spans:
        evidence[span["measurement_id"]].append(span)
    unplaced_in = {rows[0]["report_id"]: rows for rows in grouped(unplaced, ["report_id"])}

    reports = []
    for rows, cards in carded:
        for card in cards:
            card.quote_from(posts, evidence)
        first, post = rows[0], posts[rows[0]["post_id"]]
        add_unplaced(cards, unplaced_in.get(first["report_id"], ()), post["text"])
        reports.append(
            Report(
                id=first["report_id"],
                key=key_of(first["report_id"]),
                author=first["author"] if first["author"] != "[deleted]" else None,
                created=first["created"],
                appeared=post["appeared"],
                link=web_link(first["link"]),
                source=PurePath(post["source"]).name,
                cards=sorted(cards, key=lambda card: (not card.confirmed, not card.lead["headline"])),
                grids=grids_of(rows),
                sweeps=sweeps_of(rows),
            )
        )
    return sorted(reports, key=lambda report: report.created or datetime.min, reverse=True)


def web_link(url: str | None) -> str | None:
    """The address, if it is one on the web. Any other scheme could run code or open a local file."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return None
    is_web = parts.scheme in ("http", "https") and parts.hostname
    return parts.geturl() if is_web and len(parts.geturl()) <= LONGEST_LINK else None
