"""One post, read on its own: its layout, mentions and figures. Nothing here looks at the thread."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain

import regex

from benchsift.corpus.post import Post
from benchsift.extract.engine_output.devices import name_devices
from benchsift.extract.engine_output.reader import Findings, OutputReader
from benchsift.extract.figure import Figure
from benchsift.extract.figures.prose.amounts import amounts_in
from benchsift.extract.figures.prose.bare import find_bare_numbers
from benchsift.extract.figures.prose.speeds import find_speeds
from benchsift.extract.figures.resources import ResourceReader
from benchsift.extract.figures.tables import TableReader, outside_bare_cells
from benchsift.extract.gate import may_hold_speed
from benchsift.extract.layout.page import Layout, Page, Place, lay_out
from benchsift.extract.mention import Extractor, Mention
from benchsift.extract.mentions.counts.extractor import CountExtractor
from benchsift.extract.mentions.cues import CueExtractor
from benchsift.extract.mentions.engines.extractor import EngineExtractor
from benchsift.extract.mentions.flags.extractor import FlagExtractor
from benchsift.extract.mentions.flags.placing import false_offloads
from benchsift.extract.mentions.hardware.extractor import HardwareExtractor
from benchsift.extract.mentions.hardware.memory import HostRamExtractor
from benchsift.extract.mentions.index import START, MentionIndex
from benchsift.extract.mentions.models.extractor import ModelExtractor
from benchsift.extract.mentions.quants.extractor import QuantExtractor
from benchsift.extract.text.passage import Passage, PassageReader
from benchsift.extract.text.plain import PlainText
from benchsift.extract.text.spans import Taken
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.names import Names

NAME_KINDS = frozenset({"model", "hardware", "quant", "kv", "engine", "engine_version", "host_ram_gb"})
SETTING_KINDS = ("flag", "depth", "concurrency")
FIELD_CUES = frozenset({"metric", "scope", "statistic", "workload"})


@dataclass(eq=False)
class Reading:
    post: Post
    plain: PlainText
    passage: Page
    layout: Layout
    mentions: MentionIndex
    figures: list[Figure] = field(default_factory=list)
    _places: dict[int, Place] = field(default_factory=dict)

    @cached_property
    def flags(self) -> dict[str, list[Mention]]:
        """The mentions of each flag, once the post is read."""
        by_name: dict[str, list[Mention]] = {}
        for mention in self.mentions.of("flag"):
            by_name.setdefault(mention.value[0], []).append(mention)
        return by_name

    def place(self, offset: int) -> Place:
        if offset not in self._places:
            self._places[offset] = self.layout.place(offset)
        return self._places[offset]

    def has_writer_of(self, other: "Reading") -> bool:
        return bool(self.post.author) and self.post.author == other.post.author

    def figures_before(self, offset: int) -> int:
        return bisect_left(self.figures, offset, key=START)


@dataclass(slots=True)
class _Draft:
    """A reading under way. `names` are the spans of names, and `taken` those of logs, figures and tables' settings."""

    reading: Reading
    names: Taken
    taken: Taken
    logs: Findings
    amounts: list[regex.Match[str]] = field(default_factory=list)


class PostReader:
    def __init__(self, gazetteers: Gazetteers) -> None:
        models, hardware = ModelExtractor(gazetteers), HardwareExtractor(gazetteers)
        quants, engines, flags = QuantExtractor(gazetteers), EngineExtractor(gazetteers), FlagExtractor(gazetteers)
        self.names = Names(models.names, hardware.names, quants.names, quants.kv_names, engines.names, flags.names)
        self._extractors: list[Extractor] = [models, hardware, HostRamExtractor(gazetteers), quants, engines, flags]
        self._cues, self._counts = CueExtractor(), CountExtractor()
        self._logs, self._resources = OutputReader(self.names), ResourceReader()
        phrases = chain.from_iterable(extractor.phrases() for extractor in self._extractors)
        self._passages = PassageReader(
            chain(phrases, self._cues.phrases(), self._counts.phrases(), self._logs.phrases())
        )

    def read(self, post: Post) -> Reading:
        return self.read_all([post])[0]

    def read_all(self, posts: Sequence[Post]) -> list[Reading]:
        """Each step takes all the posts in turn, so that its patterns and tables stay in the processor's cache."""
        plains = [PlainText(post.text) for post in posts]
        pages = [
            lay_out(plain, self._passages.read(plain.text), titled=post.parent_id is None)
            for post, plain in zip(posts, plains, strict=True)
        ]
        found: list[list[Mention]] = [[] for _ in posts]
        for extractor in self._extractors:
            for page, mentions in zip(pages, found, strict=True):
                mentions += extractor.find(page)
        drafts = list(map(self._drafted, posts, plains, pages, found))
        for step in (self._read_speeds, self._read_tables, self._read_counts, self._read_other_numbers):
            for draft in drafts:
                step(draft)
        return [draft.reading for draft in drafts]

    def _drafted(self, post: Post, plain: PlainText, passage: Page, found: list[Mention]) -> _Draft:
        found = _without_false_models(found, len(plain.text))
        names = Taken(len(plain.text), ((m.start, m.end) for m in found if m.kind in NAME_KINDS))
        mentions = MentionIndex(found, partial(self._cues_of, passage, names))
        mentions.remove(false_offloads(mentions))
        logs = self._logs.read(plain, passage, mentions)
        reading = Reading(post, plain, passage, passage.layout, mentions)
        return _Draft(reading, names, Taken(len(plain.text), logs.spans), logs)

    def _read_speeds(self, draft: _Draft) -> None:
        reading = draft.reading
        if may_hold_speed(reading.post.text):
            draft.amounts = list(amounts_in(reading.passage.lower, draft.taken, draft.names))
        written = outside_bare_cells(draft.amounts, reading.passage)
        reading.figures = draft.logs.figures + _take(find_speeds(written, draft.names), draft.taken)

    def _read_other_numbers(self, draft: _Draft) -> None:
        reading, amounts, taken = draft.reading, draft.amounts, draft.taken
        if amounts:
            reading.figures += _take(list(self._resources.find(amounts, taken)), taken)
            reading.figures += _bare_numbers(reading, amounts, taken)
        reading.figures.sort(key=START)

    def _cues_of(self, passage: Passage, names: Taken, kind: str) -> list[Mention]:
        if kind not in self._cues.kinds:
            return []
        cues = self._cues.of_kind(passage, kind)
        return [cue for cue in cues if not names.overlaps(cue.start, cue.end)] if kind in FIELD_CUES else cues

    def _read_tables(self, draft: _Draft) -> None:
        reading = draft.reading
        if not reading.layout.tables:
            return
        tables = TableReader(reading.passage, reading.mentions, draft.names, draft.taken, self.names, self._resources)
        reading.figures = tables.read(reading.figures)
        name_devices(reading.figures, reading.passage, reading.mentions)

    def _read_counts(self, draft: _Draft) -> None:
        reading, names, taken = draft.reading, draft.names, draft.taken
        reading.mentions.add(draft.logs.mentions)
        settings = (m for kind in SETTING_KINDS for m in reading.mentions.of(kind) if m.known and "command" in m.traits)
        windows = Taken(
            len(reading.plain.text), ((m.start, m.end) for m in (*reading.mentions.of("context"), *settings))
        )

        def is_free(start: int, end: int) -> bool:
            return not (names.overlaps(start, end) or taken.overlaps(start, end) or windows.overlaps(start, end))

        counts = self._counts.find(reading.passage, is_free)
        reading.mentions.add(
            count for count in counts if is_free(count.start, count.end) or _types_a_cache(count, reading)
        )


def _types_a_cache(count: Mention, reading: Reading) -> bool:
    """As "64k q8 context" does."""
    return any(cache.end <= count.end for cache in reading.mentions.within("kv", count.start, count.end))


def _without_false_models(found: list[Mention], length: int) -> list[Mention]:
    """The "llama" of "ik_llama" is no model."""
    engines = Taken(length, ((m.start, m.end) for m in found if m.kind == "engine"))
    return [m for m in found if "family_only" not in m.traits or not engines.overlaps(m.start, m.end)]


def _take(figures: list[Figure], taken: Taken) -> list[Figure]:
    for figure in figures:
        taken.add(figure.start, figure.end)
    return figures


def _bare_numbers(reading: Reading, amounts: list[regex.Match[str]], taken: Taken) -> Iterator[Figure]:
    for kind in (*NAME_KINDS, "unnamed_gpu", "flag", "context", "depth", "tokens", "concurrency"):
        for mention in reading.mentions.of(kind):
            taken.add(mention.start, mention.end)
    for figure in find_bare_numbers(amounts, taken):
        if reading.place(figure.start).line.kind not in ("table", "command", "log"):
            yield figure
