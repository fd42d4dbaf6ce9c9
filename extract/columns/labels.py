"""What the words of a header, of a row's label or of a caption say about the numbers that they stand over."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from benchsift.extract.columns import patterns
from benchsift.gazetteers.columns import Holds
from benchsift.normalize.quantities import patterns as units
from benchsift.normalize.quantities.numbers import read_token_count
from benchsift.normalize.words import lowered

RATE = "token / s"
LONGEST_LABEL = 200
# Of several cues in one label, the first of these wins.
PRECEDENCE = (
    Holds.OTHER_MEDIA, Holds.VRAM, Holds.RAM, Holds.POWER, Holds.SIZE, Holds.OTHER, Holds.SPEED, Holds.DEPTH,
    Holds.CONTEXT, Holds.PROMPT, Holds.TOKENS, Holds.LENGTH, Holds.CONCURRENCY, Holds.BATCH, Holds.KV_K, Holds.KV_V,
    Holds.KV, Holds.BPW, Holds.BITS, Holds.CACHED, Holds.REQUESTS, Holds.REMARK,
    Holds.VERDICT, Holds.TEST, Holds.MODEL, Holds.DEVICES, Holds.DEVICE,
)  # fmt: skip
LENGTHS = frozenset({Holds.DEPTH, Holds.CONTEXT, Holds.PROMPT, Holds.TOKENS})
NO_SPEEDS = frozenset({Holds.OTHER_MEDIA, Holds.VRAM, Holds.RAM, Holds.POWER, Holds.SIZE, Holds.OTHER, Holds.BATCH})
COUNTS = LENGTHS | {Holds.CACHED, Holds.CONCURRENCY, Holds.BATCH}


class Said(NamedTuple):
    """A word's value, and where in the label it stands."""

    value: str
    start: int
    end: int


class Count(NamedTuple):
    holds: Holds
    number: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Label:
    holds: Holds = Holds.UNKNOWN
    unit: str | None = None
    # It has a speed's unit, or names a benchmark's test.
    is_stated: bool = False
    # Only a word such as "Output" makes it a speed.
    is_hinted: bool = False
    # What the cells hold if they turn out to be counts: "PP" heads both prefill speeds and prompt lengths.
    otherwise: Holds = Holds.OTHER
    # Two for "pp/tg". `has_sure_metric` is false for a word such as "Output".
    metrics: tuple[Said, ...] = ()
    has_sure_metric: bool = False
    scope: Said | None = None
    size: Count | None = None
    requests: Count | None = None
    is_estimate: bool = False
    is_variant: bool = False
    # It has no word but cues.
    is_plain: bool = False
    # All that its cues name: a caption may tell both the measure and what was varied.
    named: tuple[Holds, ...] = ()


NO_LABEL = Label()


@lru_cache(maxsize=4096)
def read_label(written: str) -> Label:
    if not written or len(written) > LONGEST_LABEL:
        return NO_LABEL
    text = patterns.NO_CUE.sub(lambda found: " " * len(found[0]), written)
    lower = lowered(text)
    found = [cue for cue in patterns.METRICS.find(text) if not _tells_a_length(cue[1])]
    cues = [cue for cue in patterns.HOLDS.find(text) if _is_heading(*cue)]
    if found and found[-1][0][1] and found[-1][1].end() == len(text):
        # The last word says what it is: "MB TG" is a speed, and "TG MB" is not.
        cues = [(holds, cue) for holds, cue in cues if holds not in (Holds.OTHER, Holds.REMARK)]
    metrics = _metrics(found, lower) or tuple(Said("prefill", *way.span()) for way in patterns.INWARDS.finditer(lower))
    has_sure_metric = any(is_sure for (_, is_sure), _ in found)
    variants = list(patterns.VARIANT.finditer(text))
    scopes = list(patterns.SCOPES.find(text))
    estimates = list(patterns.ESTIMATE.finditer(text))
    is_plain = _is_plain(text, [*variants, *estimates, *(match for _, match in (*found, *cues, *scopes))])
    named = next((holds for holds in PRECEDENCE if any(holds is cue for cue, _ in cues)), Holds.UNKNOWN)
    holds, unit, is_stated = _measure(lower, cues, named)
    is_hinted = False
    if holds is Holds.UNKNOWN:
        # "Prompt length" has the cue for a length, and "Prompt eval" a longer one for a metric.
        reach = max((len(match[0]) for _, match in found), default=0)
        is_length = named in LENGTHS and any(cue is named and len(match[0]) > reach for cue, match in cues)
        is_length = is_length or any(cue is Holds.LENGTH for cue, _ in cues)
        is_hinted = bool(metrics) and not has_sure_metric and named is not Holds.SPEED
        is_speed = metrics and not is_length and (not is_hinted or is_plain) and named not in (*NO_SPEEDS, Holds.REMARK)
        holds, unit = (Holds.SPEED, RATE) if is_speed or named is Holds.SPEED else (named, None)
    size, requests = _counts(lower)
    if size and size.holds is Holds.TOKENS and holds in (Holds.SPEED, Holds.TTFT):
        # "Decode (32k)" tells where it was measured.
        size = size._replace(holds=Holds.DEPTH)
    return Label(
        holds,
        unit,
        is_stated,
        is_hinted,
        named if named in LENGTHS else Holds.OTHER,
        metrics,
        has_sure_metric,
        next((Said(scope, *match.span()) for scope, match in sorted(scopes, key=_is_aggregate)), None),
        size,
        requests,
        is_estimate=bool(estimates),
        is_variant=bool(variants),
        is_plain=is_plain,
        named=tuple(holds for holds, _ in cues),
    )


def _is_aggregate(scope: tuple[str, regex.Match[str]]) -> bool:
    return scope[0] == "aggregate"


def _tells_a_length(cue: regex.Match[str]) -> bool:
    """As in "t/s, 8k prompt" and "tg64@pp512", but not in "8k prompt t/s"."""
    text = cue.string
    if text[: cue.start()].rstrip().endswith("@"):
        return True
    is_counted = patterns.AFTER_A_LENGTH.match(text, 0, cue.start()) and cue[0].lower() in ("prompt", "input", "output")
    return bool(is_counted and not units.RATE_UNIT_ANYWHERE.match(text.lower(), cue.end() + 1))


def _is_heading(holds: Holds, cue: regex.Match[str]) -> bool:
    """A cue with a number gives a value, as "Batch 8" and "24 GB" do. A single letter must be the whole label."""
    text = cue.string
    if len(cue[0]) == 1 and cue[0].isascii() and (cue[0].isalpha() or cue[0] == "#"):
        return len(text) == 1
    if holds is Holds.SPEED or cue[0] in "$€":
        return True
    return not patterns.NUMBER_BEFORE.match(text, 0, cue.start()) and not patterns.NUMBER_AFTER.match(text, cue.end())


def _is_plain(text: str, cues: list[regex.Match[str]]) -> bool:
    remarks = list(patterns.REMARK.finditer(text))
    return all(
        any(cue.start() < word.end() and word.start() < cue.end() for cue in (*cues, *remarks))
        for word in patterns.WORD.finditer(text)
    )


def _measure(lower: str, cues: list[tuple[Holds, regex.Match[str]]], named: Holds) -> tuple[Holds, str | None, bool]:
    """What a unit, or a word that outweighs any unit, says."""
    rate = _unit(units.RATE_UNIT_ANYWHERE, lower, patterns.VALUE_BEFORE)
    time = _unit(units.TIME_UNIT_ANYWHERE, patterns.NO_TIME.sub("", lower), patterns.NUMBER_BEFORE)
    remarks = [remark.span() for remark in patterns.REMARK.finditer(lower)]
    for holds, cue in cues:
        # In "t/s (gain)" the remark tells of the cells' remarks.
        is_aside = any(start < cue.start() < end and not (rate and start < rate.start()) for start, end in remarks)
        if holds is Holds.CHANGE and not (is_aside and (rate or patterns.BENCH_TEST.search(lower))):
            return Holds.CHANGE, None, False
    if units.FIRST_TOKEN_ANYWHERE.search(lower) and not rate:
        return Holds.TTFT, time.lastgroup if time else None, True
    if rate:
        return Holds.SPEED, RATE, True
    if units.TIME_A_TOKEN_ANYWHERE.search(lower):
        if patterns.TIME_PART.search(lower):
            return Holds.TIME, None, False
        return Holds.SPEED, f"{time.lastgroup if time else 'ms'} / token", True
    if patterns.OTHER_RATE.search(lower):
        return named if named is Holds.OTHER_MEDIA else Holds.OTHER, None, False
    if time:
        return Holds.TIME, time.lastgroup, False
    if patterns.BENCH_TEST.search(lower) and named not in NO_SPEEDS:
        return Holds.SPEED, RATE, True
    return Holds.UNKNOWN, None, False


def _unit(pattern: regex.Pattern[str], lower: str, not_after: regex.Pattern[str]) -> regex.Match[str] | None:
    return next((unit for unit in pattern.finditer(lower) if not not_after.match(lower, 0, unit.start())), None)


def _metrics(found: list[tuple[tuple[str, bool], regex.Match[str]]], lower: str) -> tuple[Said, ...]:
    said = [Said(metric, *match.span()) for (metric, _), match in found]
    if whole := [each for each in said if each.value == "end_to_end"]:
        return (whole[0],)
    for first, second in pairwise(said):
        if first.value != second.value and patterns.SUM_MARK.fullmatch(lower, first.end, second.start):
            return (Said("end_to_end", first.start, second.end),)
        if first.value != second.value and patterns.PAIR_MARK.fullmatch(lower, first.end, second.start):
            return first, second
        if first.value != second.value and patterns.PAIR_IN_A_REMARK.match(lower, first.end):
            return first, second
    sure = [each for each, ((_, is_sure), _) in zip(said, found, strict=True) if is_sure]
    return tuple((sure or said)[:1]) if len({each.value for each in sure or said}) == 1 else ()


def _counts(lower: str) -> tuple[Count | None, Count | None]:
    """The tokens and the requests that the label itself counts."""
    single = patterns.SINGLE.search(lower)
    alone = Count(Holds.CONCURRENCY, 1, *single.span()) if single else None
    if not any(map(str.isdigit, lower)):
        return None, alone
    sizes = (count_of(holds, pattern.search(lower)) for holds, pattern in patterns.SIZES)
    requests = (count_of(Holds.CONCURRENCY, pattern.search(lower)) for pattern in patterns.REQUESTS)
    return next(filter(None, sizes), None), next(filter(None, requests), alone)


def count_of(holds: Holds, match: regex.Match[str] | None) -> Count | None:
    number = read_token_count(match["count"], window=holds is Holds.CONTEXT) if match else None
    return None if match is None or number is None else Count(holds, number, *match.span("count"))
