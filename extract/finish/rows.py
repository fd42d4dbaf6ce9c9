"""Writes a post's results as rows, each filled field with its evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from benchsift.extract.finish.columns import columns_of, label_of
from benchsift.extract.finish.confidence import confidence_features, confidence_of, doubts_of, weakest_link
from benchsift.extract.finish.headlines import mark_headlines
from benchsift.extract.finish.physics import physical_doubts
from benchsift.extract.finish.reports import assign_runs, short_hash
from benchsift.extract.linking.fields import BASIS, SETUP_FIELDS, tables_of
from benchsift.extract.linking.ranking import Alternative, Choice, Weights
from benchsift.extract.reading import Reading
from benchsift.extract.results.result import Result
from benchsift.extract.row import TRUSTED_CONFIDENCE, Evidence, Measurement, MentionRecord, Option
from benchsift.normalize.names import Names

LONGEST_QUOTE = 300
SETUP_NAMES = frozenset(field.name for field in SETUP_FIELDS)
RECORDED_KINDS = (
    "model", "hardware", "quant", "kv", "engine", "engine_version", "backend", "flag", "context", "depth", "tokens",
    "concurrency", "host_ram_gb",
)  # fmt: skip


def rows_of(results: list[Result], names: Names, weights: Weights) -> list[Measurement]:
    ranks: Counter[str] = Counter()
    pairs = []
    for result in results:
        value = _evidence("value", result.reading, result.figure.start, result.figure.end, result.figure.rule, 1.0)
        row_id = short_hash(result.reading.post.former_id or value.post_id, value.text, ranks[value.text])
        ranks[value.text] += 1
        pairs.append((result, _row(row_id, result, value, names, weights)))
    assign_runs(pairs)
    mark_headlines(pairs, weights)
    return [row for _, row in pairs]


def _row(row_id: str, result: Result, value: Evidence, names: Names, weights: Weights) -> Measurement:
    figure, card = result.figure, result.tellings[0].place.line.card
    physical = list(physical_doubts(result, names))
    confidence = round(confidence_of(confidence_features(result, physical), weights), 3)
    doubts = [*physical, *doubts_of(result)] or ([weakest_link(result)] if confidence < TRUSTED_CONFIDENCE else [])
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
        if choice.best.candidate is None or choice.value is None:
            continue
        filled = {column: each for column, each in columns_of(name, choice.value).items() if each is not None}
        evidence += _field_evidence(name, filled, choice)
        if not _is_known(name, choice, names):
            unknown += filled
        if "flags" in filled:
            columns.setdefault("flags", {}).update(filled["flags"])
        elif name in SETUP_NAMES:
            columns |= filled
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


def _is_known(field: str, choice: Choice, names: Names) -> bool:
    sources = choice.best.candidate.sources if choice.best.candidate else []
    if field == "model" and len(sources) > 1:
        return names.models.is_known(choice.value)
    return all(mention.known for _, mention in sources)


def _retellings(result: Result, confidence: float) -> Iterator[Evidence]:
    for telling in result.tellings:
        figure = telling.figure
        spans = figure.echoes if figure is result.figure else [(figure.start, figure.end), *figure.echoes]
        yield from (_evidence("value", result.reading, *span, figure.rule, confidence) for span in spans)


def _field_evidence(field: str, filled: dict[str, Any], choice: Choice) -> Iterator[Evidence]:
    sources = choice.best.candidate.sources if choice.best.candidate else []
    for column in filled:
        for reading, mention in sources:
            yield _evidence(column, reading, mention.start, mention.end, mention.rule, round(choice.probability, 3))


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
            value = mention.value.name if kind == "hardware" else label_of(kind, mention.value)
            yield MentionRecord(
                post.id, kind, start, end, post.text[start:end], value, mention.rule, mention.known, mention.fuzzy
            )


def options_of(result: Result, weights: Weights) -> dict[str, list[Option]]:
    """For each field, one option for each value, with the features of its best mention."""
    options = {}
    for name, choice in result.choices.items():
        if name != "metric" and name not in SETUP_NAMES and not name.startswith("flags."):
            continue
        by_value: dict[Any, list[Alternative]] = defaultdict(list)
        for alternative in choice.alternatives:
            by_value[alternative.gist].append(alternative)
        ranked = [_option(name, alike, weights) for alike in by_value.values()]
        options[name] = sorted(ranked, key=lambda option: -option.probability)
    options["basis"] = _basis_options(result.choices[BASIS], weights)
    return options


def _option(field: str, alike: list[Alternative], weights: Weights) -> Option:
    best = max(alike, key=lambda alternative: alternative.probability)
    probability = sum(alternative.probability for alternative in alike)
    described = (
        label_of(field, best.value),
        columns_of(field, best.value),
        probability,
        _weighed(field, best, weights),
    )
    if best.candidate is None:
        return Option(*described)
    reading, mention = best.candidate.sources[0]
    return Option(*described, reading.post.id, *reading.plain.source_span(mention.start, mention.end))


def _basis_options(choice: Choice, weights: Weights) -> list[Option]:
    options = [
        Option(basis, {"basis": basis}, alternative.probability, _weighed(BASIS, alternative, weights))
        for basis, alternative in zip(("estimated", "measured"), choice.alternatives, strict=True)
    ]
    return sorted(options, key=lambda option: -option.probability)


def _weighed(field: str, alternative: Alternative, weights: Weights) -> list[tuple[str, float]]:
    weight = weights.of(tables_of(field))
    weighed = [(feature, round(weight[feature], 2)) for feature in dict.fromkeys(alternative.features)]
    return sorted((each for each in weighed if each[1]), key=lambda each: -abs(each[1]))
