"""Picks the row that is a report's main result, for each metric."""

from collections.abc import Iterator

import regex

from benchsift.extract.linking.weights import Weights
from benchsift.extract.results.result import Result
from benchsift.extract.row import Measurement
from benchsift.gazetteers.cues.phrases import headline_cues
from benchsift.normalize.hardware.cues import ending_at, starting_at

HEADLINE = "headline"
SUPERSEDED = [
    (rule.name, regex.compile(f"(?r){rule.before}"), regex.compile(rule.after)) for rule in headline_cues().superseded
]


def mark_headlines(pairs: list[tuple[Result, Measurement]], weights: Weights) -> None:
    """The row whose features weigh most; of equals, the first."""
    weight = weights.of((HEADLINE,))
    best: dict[tuple[str, str], tuple[float, Measurement]] = {}
    for result, row in pairs:
        if row.basis == "estimated":
            continue
        key, score = (row.report_id, row.metric), sum(weight[feature] for feature in _features(result, row))
        if key not in best or score > best[key][0]:
            best[key] = score, row
    for _, row in best.values():
        row.headline = True


def _features(result: Result, row: Measurement) -> Iterator[str]:
    lines = [telling.place.line for telling in result.tellings]
    if any(line.card_header or line.kind == "title" for line in lines):
        yield "in the header or title"
    yield f"basis: {row.basis}"
    if row.statistic:
        yield f"statistic: {row.statistic}"
    lower, figure = result.reading.passage.lower, result.figure
    for name, before, after in SUPERSEDED:
        if ending_at(before, lower, figure.start) and starting_at(after, lower, figure.stop):
            yield name
