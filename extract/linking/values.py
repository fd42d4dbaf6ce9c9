"""Features of the value that an alternative would give, beside the number and its other fields."""

from collections.abc import Iterator

from benchsift.extract.linking.features.words import bucket, gap_between, word_before
from benchsift.extract.linking.machine import MACHINE_FIELDS, machine_features
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.telling import Lane, Telling

VALUED_FIELDS = frozenset({"metric", "scope", "depth", "context", "statistic", "engine_version", *MACHINE_FIELDS})


def value_features(telling: Telling, field: str, alternative: Alternative, everything: Lane) -> Iterator[str]:
    value = alternative.value
    if field == "metric":
        yield from _metric(telling, alternative, everything)
    elif field == "scope":
        requests = telling.value("concurrency") or 0
        load = "several requests" if requests > 1 else "one request" if requests else "no count of requests"
        yield f"{value or 'none'}, with {load}"
        yield f"{value or 'none'}, for {telling.metric}"
    elif field == "depth":
        yield f"{'none' if value is None else 'a depth'}, for {telling.metric}"
        yield from _count(telling, alternative)
    elif field == "context" and value is not None:
        yield from _count(telling, alternative)
        depth = telling.choices.get("depth")
        if (
            depth
            and depth.best.candidate
            and alternative.candidate
            and depth.best.candidate.start == alternative.candidate.start
        ):
            yield "it is the depth"
        elif depth and (depth.value or 0) > value:
            yield "smaller than the depth"
    elif field.startswith("flags.") and value is not None:
        yield f"sets {field.removeprefix('flags.')}{f' to {str(value).lower()}' if isinstance(value, bool) else ''}"
    elif field in MACHINE_FIELDS:
        yield from machine_features(telling, field, alternative)
    elif field == "statistic" and alternative.candidate:
        line = telling.place.line
        if line.kind == "pair" and alternative.candidate.start == line.start:
            yield "opens the key of the number's line"
    elif field == "engine_version" and alternative.candidate:
        owners = [trait for trait in alternative.candidate.sources[0][1].traits if trait.startswith("of:")]
        if owners and owners != [f"of:{telling.value('engine')}"]:
            yield "the version of another engine"


def _metric(telling: Telling, alternative: Alternative, everything: Lane) -> Iterator[str]:
    value = alternative.value or "none"
    yield f"is {value}"
    yield f"{value}, at a speed {bucket(telling.figure.value, 30, 100, 250, 1000)}"
    index = everything.index[telling]
    if (previous := everything.previous(telling)) and previous.place.sentence == telling.place.sentence:
        is_kept = alternative.candidate and (previous.figure.metric or previous.value("metric")) == value
        link = alternative.candidate and gap_between(alternative.candidate.reading, previous.figure.stop, telling.start)
        if is_kept and link:
            yield f"as for the number before it, joined by '{link}'"
    for other in everything.tellings[max(index - 1, 0) : index + 2]:
        if (
            other is not telling
            and other.figure.unit == "tok/s"
            and abs(other.place.line.index - telling.place.line.index) <= 1
        ):
            ratio = telling.figure.value / other.figure.value
            if not 0.25 < ratio < 4:
                yield f"{value}, far {'faster' if ratio > 1 else 'slower'} than the number beside it"


def _count(telling: Telling, alternative: Alternative) -> Iterator[str]:
    if alternative.candidate:
        yield f"tokens: {bucket(alternative.value, 0, 127, 2047, 16000)}"
        traits = sorted(alternative.candidate.sources[0][1].traits)
        tie = alternative.features[0]
        yield from (f"{trait}, {tie}" for trait in traits)
        yield from (f"{trait}, for {telling.metric}" for trait in traits)
        opener = word_before(alternative.candidate.reading, alternative.candidate.start)
        yield from (f"{trait}, after '{opener}'" for trait in traits if opener)
        tokens = alternative.value
        yield f"tokens: {'a power of two' if tokens.bit_count() == 1 else 'round' if tokens % 100 == 0 else 'uneven'}"
