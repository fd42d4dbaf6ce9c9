"""Writes a post's results as rows, each filled field with its evidence."""

from collections import Counter
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.finish.confidence.chances import confidence_of, part_chances
from benchsift.extract.finish.confidence.doubts import doubts_of, weakest_link
from benchsift.extract.finish.confidence.signs import RowSigns, SignReader
from benchsift.extract.finish.headlines import mark_headlines
from benchsift.extract.finish.labels import flag_label, label_of
from benchsift.extract.finish.reports import assign_runs, short_hash
from benchsift.extract.linking.fields.catalog import Fields
from benchsift.extract.linking.telling import BASIS
from benchsift.extract.linking.weights import Weights
from benchsift.extract.reading import Reading
from benchsift.extract.results.result import Result
from benchsift.extract.row import Evidence, Measurement, MentionRecord
from benchsift.gazetteers.calibration import shipped_calibration

LONGEST_QUOTE = 300
RECORDED_KINDS = (
    "model", "hardware", "quant", "kv", "engine", "engine_version", "backend", "flag", "context", "depth", "tokens",
    "concurrency", "host_ram_gb",
)  # fmt: skip
MENTION_LABELS: dict[str, Callable[[Any], str]] = {
    "hardware": attrgetter("name"),
    "flag": lambda flag: flag_label(*flag),
}


def rows_of(results: list[Result], fields: Fields, weights: Weights) -> list[Measurement]:
    ranks: Counter[str] = Counter()
    pairs, signs = [], SignReader(results, fields, weights)
    for result in results:
        value = _evidence("value", result.reading, result.figure.start, result.figure.end, result.figure.rule, 1.0)
        row_id = short_hash(result.reading.post.former_id or value.post_id, value.text, ranks[value.text])
        ranks[value.text] += 1
        pairs.append((result, _row(row_id, result, signs.read(result), value, fields, weights)))
    assign_runs(pairs)
    mark_headlines(pairs, weights)
    return [row for _, row in pairs]


def _row(
    row_id: str, result: Result, signs: RowSigns, value: Evidence, fields: Fields, weights: Weights
) -> Measurement:
    figure, card = result.figure, result.tellings[0].place.line.card
    chances = part_chances(signs, weights)
    confidence = confidence_of(signs, chances, shipped_calibration())
    doubts = [*signs.forbidden, *doubts_of(result)]
    if not doubts and confidence < TRUSTED_CONFIDENCE:
        doubts.append(weakest_link(result, signs, chances, weights))
    value.confidence = round(result.choices[BASIS].alternatives[-1].probability, 3)
    columns: dict[str, Any] = {
        "metric": result.metric,
        "unit": figure.unit,
        "bound": figure.bound,
        "basis": result.basis,
    }
    evidence = [value, *_retellings(result, value.confidence)]
    if figure.bound:
        evidence.append(_evidence("bound", result.reading, *figure.bound_span, "hedge", 1.0))
    unknown: list[str] = []
    for name, choice in result.choices.items():
        found = choice.best.candidate
        if found is None or found.value is None:
            continue
        field, sureness = fields.named(name), round(choice.probability, 3)
        for column, filled in field.columns(found.value).items():
            if filled is None:
                continue
            evidence += (
                _evidence(column, reading, each.start, each.end, each.rule, sureness) for reading, each in found.sources
            )
            unknown += () if field.is_known(found) else (column,)
            # Each flag adds its own entry to one column.
            columns[column] = columns.get(column, {}) | filled if isinstance(filled, dict) else filled
    return Measurement(
        id=row_id,
        report_id=f"{value.post_id}#{card}" if card else value.post_id,
        run_id=row_id,
        post_id=value.post_id,
        start_char=value.start_char,
        end_char=value.end_char,
        value=figure.value,
        value_max=figure.value_max,
        unknown_fields=list(dict.fromkeys(unknown)),
        confidence=confidence,
        doubts=[str(doubt) for doubt in doubts],
        evidence=evidence,
        **columns,
    )


def _retellings(result: Result, confidence: float) -> Iterator[Evidence]:
    for telling in result.tellings:
        figure = telling.figure
        spans = figure.echoes if figure is result.figure else [(figure.start, figure.end), *figure.echoes]
        yield from (_evidence("value", result.reading, *span, figure.rule, confidence) for span in spans)


def _evidence(field: str, reading: Reading, start: int, end: int, rule: str, confidence: float) -> Evidence:
    start, end = reading.plain.source_span(start, end)
    end = min(end, start + LONGEST_QUOTE)
    post = reading.post
    return Evidence(
        field=field,
        post_id=post.id,
        start_char=start,
        end_char=end,
        text=post.text[start:end],
        rule=rule,
        confidence=confidence,
    )


def mention_records(reading: Reading) -> Iterator[MentionRecord]:
    post = reading.post
    for kind in RECORDED_KINDS:
        for mention in reading.mentions.of(kind):
            start, end = reading.plain.source_span(mention.start, mention.end)
            value = MENTION_LABELS.get(kind, label_of)(mention.value)
            yield MentionRecord(
                post.id, kind, start, end, post.text[start:end], value, mention.rule, mention.known, mention.fuzzy
            )
