"""Finds the lines of `logs.toml`, and gathers them into runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import get_args

import regex

from benchsift.extract.engine_output.run import NUMBER, RESULTS, Run, Value
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.gazetteers.outputs import LogFormat, Slot, Statistic, output_formats

SLOT = regex.compile(r"<([a-z][a-z\d_ ]*)>")
OPENING_WORDS = regex.compile(r"(?:[\w ,:=/·-]|\\[().\[\]])+?(?=\\?[^\w ,:=/·.-]|\\[a-z]|$)")
SPACE = r"[\s>]{0,80}+"
SLOT_PATTERNS = {"statistic": r"\b(?:mean|median|min|max|std|p\d\d)", "model": r"\S{1,120}", "flag": r"-?\d{1,4}"}
LONGEST_LINE = 1000
# A window that held a prompt and is this much slower than the next was not spent generating.
DILUTED = 0.5


@dataclass(frozen=True, slots=True)
class LogLine:
    format: LogFormat
    # Compiled when its first words are first met: most runs meet few formats.
    pattern: str
    slots: tuple[Slot, ...]


@dataclass(slots=True)
class _Log:
    """The runs of one format so far. `open` has the last run of each task."""

    format: LogFormat
    runs: list[Run] = field(default_factory=list)
    open: dict[str, Run] = field(default_factory=dict)
    lasting: dict[str, Value] = field(default_factory=dict)
    task: str = ""
    end: int = 0

    def add(self, values: list[Value], start: int, end: int, lower: str) -> None:
        if lower.find("```", self.end, start) >= 0:
            self.open.clear()
        if start - self.end > self.format.reach:
            self.task = ""
            self.open.pop("", None)
        self.end = end
        if values and values[0].slot.role == "run":
            self.task = values[0].text
            return
        run = self.open.get(self.task)
        if run is None or any(_starts_anew(run, value) for value in values):
            run = self.open[self.task] = Run(self.format.name, setup=dict(self.lasting), engine=self.format.engine)
            self.runs.append(run)
        for value in values:
            run.add(value)
            if value.slot.lasting:
                self.lasting[value.slot.role] = value


def log_phrases() -> Iterator[Phrase]:
    for log_format in output_formats().log:
        for line in log_format.lines:
            before, _, rest = line.replace("\n", "").rpartition("~")
            opening = OPENING_WORDS.match(rest)
            if opening is None:
                raise ValueError(f"{log_format.name}: {line!r} has no words to look for")
            slots = tuple(map(Slot.parse, SLOT.findall(before + rest)))
            pattern = f"(?<={before}){rest}" if before else rest
            found = LogLine(log_format, pattern, slots)
            yield from (Phrase("log", words, found) for words in _wrappings(opening[0].replace("\\", "")))


def read_logs(passage: Passage) -> tuple[list[Run], list[tuple[int, int]]]:
    """The runs, and the spans of their lines."""
    logs: dict[str, _Log] = {}
    spans: list[tuple[int, int]] = []
    for hit in passage.hits("log"):
        line: LogLine = hit.value
        if spans and hit.start < spans[-1][1]:
            continue
        if match := _compiled(line.pattern).match(passage.lower, hit.start, hit.start + LONGEST_LINE):
            values = _values(line, match)
            spans.append((min([hit.start, *(value.start for value in values)]), match.end()))
            if line.format.name not in logs:
                logs[line.format.name] = _Log(line.format)
            logs[line.format.name].add(_with_statistic(values), *spans[-1], passage.lower)
    for log in logs.values():
        if log.format.windows:
            _drop_idle_time(log.runs)
    return [run for log in logs.values() for run in log.runs], spans


def _wrappings(words: str) -> list[str]:
    """A narrow terminal may break a line between any two words, and so may restoring lines that were run together."""
    words = words.strip()
    return [words, *(f"{words[:at]}\n{words[at:]}" for at, letter in enumerate(words) if letter == " ")]


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    def group(slot: regex.Match[str]) -> str:
        return f"({SLOT_PATTERNS.get(slot[1].split()[0], NUMBER)})"

    # A space inside a set of characters stays a space.
    return regex.compile(regex.sub(r"(?<!\\)\[[^]]*+\](*SKIP)(*FAIL)| ", lambda _: SPACE, SLOT.sub(group, pattern)))


def _values(line: LogLine, match: regex.Match[str]) -> list[Value]:
    filled = ((group, slot) for group, slot in enumerate(line.slots, 1) if match[group])
    spans = [(slot, *match.span(group)) for group, slot in filled]
    opening = min([match.start(), *(start for _, start, _ in spans)])
    return [Value(slot, start, end, match.string[start:end], (opening, end)) for slot, start, end in spans]


def _with_statistic(values: list[Value]) -> list[Value]:
    if not values or values[0].slot.role != "statistic":
        return values
    statistic = "median" if values[0].text == "p50" else values[0].text
    if statistic not in get_args(Statistic):
        return []
    return [replace(value, slot=value.slot.model_copy(update={"statistic": statistic})) for value in values[1:]]


def _starts_anew(run: Run, value: Value) -> bool:
    slot = value.slot
    if slot.role in RESULTS:
        return any(other.slot == slot for other in run.results) and not slot.rough
    known = run.setup.get(slot.flag or slot.role)
    if known is None or (slot.role in ("concurrency", "requests") and (slot.rough or known.slot.rough)):
        return False
    if slot.role == "concurrency" and not run.results and known.text == value.text:
        # vLLM's benchmark prints it before it starts, and again in its result.
        return False
    if known.slot.rough:
        # Progress only goes forwards.
        return (value.number or 0) < (known.number or 0)
    return not slot.rough or slot.role != "depth"


def _drop_idle_time(windows: list[Run]) -> None:
    """A server's average is a speed only over a window that it spent on that work."""
    for window, following in pairwise([*windows, Run("")]):
        prefill, decode, requests = window.rate("prefill"), window.rate("decode"), window.count("concurrency")
        held_a_prompt = bool(prefill) or "prompt" in window.setup
        diluted = {"prefill"} if prefill < decode else set()
        if held_a_prompt and (requests or 1) == 1 and decode < DILUTED * following.rate("decode"):
            diluted.add("decode")
        window.results = [value for value in window.results if requests != 0 and value.slot.role not in diluted]
