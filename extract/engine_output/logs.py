"""Reads engines' output, whose format says what each number is."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import regex

from benchsift.extract.figure import Figure, figure_at
from benchsift.extract.mention import Mention
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.gazetteers.loader import read_data
from benchsift.normalize.quantities.numbers import NUMBER, read_token_count

SLOT = regex.compile(r"(?<!\?P?)<(\w+)>")
# For each metric, the slots that may tell it, with their units. The first that is filled gives the value.
SLOTS = {
    "prefill": {"prefill": "token / s", "prefill_ms": "ms / token"},
    "decode": {"decode": "token / s", "decode_ms": "ms / token"},
    "end_to_end": {"end_to_end": "token / s"},
    "ttft": {"ttft": "s"},
}
SETTINGS = ("depth", "context", "concurrency")
LONGEST_ENTRY = 1000


@dataclass(frozen=True, slots=True)
class LogFormat:
    name: str
    pattern: regex.Pattern[str]
    scope: str | None


@dataclass(slots=True)
class LogFindings:
    figures: list[Figure] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)


class LogReader:
    def phrases(self) -> Iterator[Phrase]:
        for entry in read_data("logs")["format"]:
            log_format = LogFormat(entry["name"], _compile(entry["pattern"]), entry.get("scope"))
            yield from (Phrase("log", trigger, log_format) for trigger in entry["trigger"])

    def read(self, passage: Passage) -> LogFindings:
        found = LogFindings()
        for hit in passage.hits("log"):
            if found.spans and hit.start < found.spans[-1][1]:
                continue
            if match := hit.value.pattern.match(passage.lower, hit.start, hit.start + LONGEST_ENTRY):
                found.spans.append(match.span())
                settings = dict(_settings(match, hit.value))
                found.mentions += settings.values()
                found.figures += _speeds(match, hit, settings)
        return found


def _compile(pattern: str) -> regex.Pattern[str]:
    spaced = pattern.replace("\n", "").replace(" ", r"[\s>]{0,40}+")
    return regex.compile(SLOT.sub(lambda slot: NUMBER if slot[1] == "n" else f"(?P<{slot[1]}>{NUMBER})", spaced))


def _settings(match: regex.Match[str], log_format: LogFormat) -> Iterator[tuple[str, Mention]]:
    groups = match.groupdict()
    for name in SETTINGS:
        if groups.get(name):
            count = read_token_count(groups[name])
            yield name, Mention(name, *match.span(name), count, log_format.name, traits=frozenset({"log"}))


def _speeds(match: regex.Match[str], hit: Hit, settings: dict[str, Mention]) -> Iterator[Figure]:
    log_format: LogFormat = hit.value
    groups = match.groupdict()
    given = dict(settings)
    if log_format.scope and ("concurrency" not in settings or settings["concurrency"].value > 1):
        span = match.span("concurrency") if "concurrency" in settings else (hit.start, hit.end)
        given["scope"] = Mention("scope", *span, log_format.scope, log_format.name)
    for metric, slots in SLOTS.items():
        told = [(name, unit) for name, unit in slots.items() if groups.get(name)]
        if not told:
            continue
        name, unit = told[0]
        start, end = match.span(name)
        if figure := figure_at(match.string, start, end, end, (groups[name], None), unit, log_format.name):
            figure.metric, figure.given, figure.traits, figure.bound = metric, given, frozenset({"log"}), None
            figure.echoes = [match.span(other) for other, _ in told[1:]]
            yield figure
