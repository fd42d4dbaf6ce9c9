"""Each field's alternatives, as `explain` and the review screen show them."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from benchsift.extract.finish.labels import label_of
from benchsift.extract.linking.fields.catalog import Fields
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.telling import BASIS
from benchsift.extract.linking.weights import SummedWeights, Weights
from benchsift.extract.results.result import Result
from benchsift.extract.row import Option


def options_of(result: Result, fields: Fields, weights: Weights) -> dict[str, list[Option]]:
    """For each field, one option for each value, with the features of its best mention."""
    options = {}
    for name, choice in result.choices.items():
        if field := fields.get(name):
            by_value: dict[Hashable, list[Alternative]] = defaultdict(list)
            for alternative in sorted(choice.alternatives, key=lambda each: -each.probability):
                by_value[alternative.gist].append(alternative)
            summed = weights.of(field.tables)
            options[name] = [_option(alike, field.columns(alike[0].value), summed) for alike in by_value.values()]
    options[BASIS] = [
        Option(basis, {BASIS: basis}, alternative.probability, _weighed(alternative, weights.of((BASIS,))))
        for basis, alternative in zip(("estimated", "measured"), result.choices[BASIS].alternatives, strict=True)
    ]
    return {name: sorted(ranked, key=lambda option: -option.probability) for name, ranked in options.items()}


def _option(alike: list[Alternative], columns: dict[str, Any], weights: SummedWeights) -> Option:
    best = alike[0]
    described = label_of(best.value), columns, sum(each.probability for each in alike), _weighed(best, weights)
    if best.candidate is None:
        return Option(*described)
    reading, mention = best.candidate.sources[0]
    return Option(*described, reading.post.id, *reading.plain.source_span(mention.start, mention.end))


def _weighed(alternative: Alternative, weights: SummedWeights) -> list[tuple[str, float]]:
    weighed = [(feature, round(weights[feature], 2)) for feature in dict.fromkeys(alternative.features)]
    return sorted((each for each in weighed if each[1]), key=lambda each: -abs(each[1]))
