"""A card: what one report says of one model on one rig."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from benchsift.site.content.excerpts import Piece, Span, clauses, excerpt
from benchsift.site.content.keys import grouped, key_of
from benchsift.warehouse.answers.selection import Record

# The placement too, so that no card is partly offloaded.
CARD = ("report_id", "model", "hardware", "placement")
SPEEDS = ("decode", "prefill", "end_to_end", "ttft")
SAME_RUN = ("quant", "engine", "backend", "kv_k", "kv_v", "concurrency", "speculative", "caveat", "confirmed")
PLAIN = {"metric": "decode", "confirmed": True, "concurrency": 1, "depth_from": 0, "caveat": None}
NO_MODEL = "an unnamed model"


@dataclass(eq=False)
class Card:
    """`figures` are in the order of the text. `headlines` has one for each metric of the main run.

    `unplaced` quotes the report's speeds that are on no card, and that seem to belong near this one.
    """

    key: str
    figures: list[Record]
    headlines: list[Record]
    quote: list[Piece] = field(default_factory=list)
    quote_from_above: list[Piece] = field(default_factory=list)
    unplaced: list[list[Piece]] = field(default_factory=list)

    @property
    def lead(self) -> Record:
        return self.headlines[0]

    @property
    def confirmed(self) -> bool:
        return bool(self.lead["confirmed"])

    @cached_property
    def others(self) -> list[Record]:
        """Speeds first."""
        headlines = {figure["id"] for figure in self.headlines}
        others = (figure for figure in self.figures if figure["id"] not in headlines)
        return sorted(others, key=lambda figure: figure["metric"] not in SPEEDS)

    @cached_property
    def plain(self) -> Record | None:
        """Its best trusted generation speed for one request in a shallow context."""
        found = [row for row in self.figures if all(row[column] == value for column, value in PLAIN.items())]
        return min(found, key=_rank, default=None)

    def quote_from(self, posts: Mapping[str, Record], evidence: Mapping[str, list[Record]]) -> None:
        """Quotes the lead figure, and the first words that give its model, hardware and quant."""
        own = self.lead["post_id"]
        quoted: dict[str, list[Span]] = defaultdict(list, {own: [_span(self.lead, "value")]})
        marked: dict[str, list[Span]] = defaultdict(list, {own: [_span(row, "value") for row in self.figures]})
        seen = {"value"}
        for words in evidence.get(self.lead["id"], ()):
            (marked if words["field"] in seen else quoted)[words["post_id"]].append(_span(words, words["field"]))
            seen.add(words["field"])
        quotes = {post_id: excerpt(posts[post_id]["text"], spans, marked[post_id]) for post_id, spans in quoted.items()}
        self.quote = quotes.pop(own)
        self.quote_from_above = [piece for quote in quotes.values() if quote for piece in (*quote, Piece(" "))]


def cards_of(figures: Iterable[Record]) -> list[Card]:
    """Figures that are no speeds make no card of their own."""
    return [
        Card(key_of(*(alike[0][column] for column in CARD)), alike, headlines)
        for alike in grouped(figures, CARD)
        if (headlines := _headlines([figure for figure in alike if figure["metric"] in SPEEDS]))
    ]


def add_unplaced(cards: Sequence[Card], speeds: Iterable[Record], text: str) -> None:
    """Each goes to one of its report's cards, in the source's words alone: none of its fields can be relied on."""
    spans = defaultdict(list)
    for speed in speeds:
        spans[min(cards, key=partial(_distance, speed))].append(_span(speed, "value"))
    for card, own in spans.items():
        card.unplaced = list(clauses(text, own))


def _distance(speed: Record, card: Card) -> tuple[int, ...]:
    lead = card.lead
    other_rig, other_model = (speed[name] not in (None, lead[name]) for name in ("hardware", "model"))
    return other_rig, other_model, abs(speed["start_char"] - lead["start_char"])


def _headlines(speeds: Sequence[Record]) -> list[Record]:
    if not speeds:
        return []
    lead = min(speeds, key=_rank)
    beside: dict[str, Record] = {lead["metric"]: lead}
    for figure in sorted(speeds, key=lambda figure: (figure["run_id"] != lead["run_id"], _rank(figure))):
        if all(figure[column] == lead[column] for column in SAME_RUN):
            beside.setdefault(figure["metric"], figure)
    return [lead, *(beside[metric] for metric in SPEEDS if metric in beside and metric != lead["metric"])]


def _rank(figure: Record) -> tuple[int, ...]:
    return (
        not figure["confirmed"],
        figure["caveat"] is not None,
        SPEEDS.index(figure["metric"]),
        not figure["headline"],
        figure["scope"] != "stream",
        not figure["typical"],
        figure["start_char"],
    )


def _span(row: Record, name: str) -> Span:
    return Span(row["start_char"], row["end_char"], name)
