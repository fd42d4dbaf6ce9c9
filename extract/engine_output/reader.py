"""Reads engines' output, whose format says what each number is."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from benchsift.extract.engine_output.benchmarks import counts_in_test
from benchsift.extract.engine_output.engines import engines_of, foreign_engines
from benchsift.extract.engine_output.logs import log_phrases, read_logs
from benchsift.extract.engine_output.loose_rows import read_loose_rows
from benchsift.extract.engine_output.records.keys import Keys
from benchsift.extract.engine_output.records.pairs import read_pairs
from benchsift.extract.engine_output.records.pasted_json import read_json
from benchsift.extract.engine_output.records.rows import header_phrases, read_csv, read_table
from benchsift.extract.engine_output.run import Run
from benchsift.extract.engine_output.setup import counts_of, names_of, placement_of, settings_of, windows_of
from benchsift.extract.engine_output.speeds import figures_of
from benchsift.extract.figure import Figure
from benchsift.extract.layout.page import Page
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import MentionIndex
from benchsift.extract.text.passage import Phrase
from benchsift.extract.text.plain import PlainText
from benchsift.extract.text.spans import Taken
from benchsift.normalize.names import Names

# What the linker may also give to the numbers that retell a run in words.
SHARED = ("depth", "context", "concurrency", "kv")
SETUP_KINDS = ("model", "hardware", "quant", "kv", "engine", "flag", "context", "backend", "host_ram_gb")
LONGEST_KEY = 60


@dataclass(slots=True)
class Findings:
    """`spans` hold the numbers that an output explains, whether or not they are results."""

    figures: list[Figure] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)


class OutputReader:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._keys = Keys(names.flags)

    def phrases(self) -> Iterator[Phrase]:
        yield from log_phrases()
        yield from header_phrases()

    def read(self, plain: PlainText, page: Page, mentions: MentionIndex) -> Findings:
        """Takes out of `mentions` those that the output shows to be none of the writer's."""
        found = Findings()
        json_runs, json_spans, texts = read_json(plain, self._keys)
        readings = [([], texts), read_logs(page), (json_runs, json_spans), read_csv(page, self._keys)]
        readings.append(read_pairs(page, self._keys))
        readings += (read_table(page.text, table, self._keys) for table in page.layout.tables)
        readings.append(read_loose_rows(page.text, self._keys))
        if not any(spans for _, spans in readings):
            return found
        mentions.remove(each for kind in SETUP_KINDS for span in texts for each in mentions.within(kind, *span))
        # CSV may be a table too, and a log's line may stand in a JSON string.
        taken = Taken(len(page.text))
        shared: dict[tuple[str, int], Mention] = {}
        told: list[Run] = []
        for runs, spans in readings:
            for run in runs:
                run.results = [value for value in run.results if not taken.overlaps(value.start, value.end)]
                given = self._given(run, mentions) if run.results else windows_of(run)
                found.figures += figures_of(run, given)
                shared |= {(each.kind, each.start): each for each in _new_mentions(given, mentions)}
                told += [run] if run.results else []
            found.spans += spans
            for span in spans:
                taken.add(*span)
        mentions.remove((*foreign_engines(told, mentions), *_false_windows(told, mentions)))
        found.mentions += (*shared.values(), *engines_of(told, mentions, self._names.engines))
        return found

    def _given(self, run: Run, mentions: MentionIndex) -> dict[str, Mention]:
        for count in counts_in_test(run.setup["test"]) if "test" in run.setup else ():
            run.add(count)
        given = dict((*counts_of(run), *settings_of(run, self._names), *names_of(run, mentions)))
        return placement_of(given) | given


def _false_windows(runs: list[Run], mentions: MentionIndex) -> Iterator[Mention]:
    """A format may call its depth `context_size`, which elsewhere is the window."""
    for run in runs:
        if depth := run.setup.get("depth"):
            near = mentions.within("context", depth.start - LONGEST_KEY, depth.end)
            yield from (window for window in near if window.end > depth.start)


def _new_mentions(given: dict[str, Mention], mentions: MentionIndex) -> Iterator[Mention]:
    for name, mention in given.items():
        known = mentions.within(mention.kind, mention.start - LONGEST_KEY, mention.end)
        if mention.value is None or any(other.end > mention.start for other in known):
            continue
        if name in SHARED:
            yield mention
        elif mention.kind == "flag":
            yield replace(mention, value=(name.removeprefix("flags."), mention.value))
