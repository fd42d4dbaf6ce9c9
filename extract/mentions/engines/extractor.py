"""Engines, from their names, commands, options and logs; with their versions and backends."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import regex

from benchsift.extract.layout.page import Page
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.engines.versions import find_versions, version_after, version_phrases
from benchsift.extract.text.beside import DASHES, Before, any_of
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.extract.text.spans import Taken
from benchsift.gazetteers.cues.settings import engine_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.gazetteers.settings import EngineEntry
from benchsift.normalize.engines import EngineNames
from benchsift.normalize.quants import QUANT
from benchsift.normalize.words import RareWords

LONGEST_COMMAND = 1500
INTRODUCED = regex.compile(r"\s{1,4}(?:the )?\[?(?P<name>\p{L}[\p{L}\d]++(?:[._-]\p{L}[\p{L}\d]*+){0,3})")
AFTER_A_KEY = regex.compile(r" *(?:$|[\n,(|·])")
AFTER_A_NAME = regex.compile(r"(?:'s)? (?:with|fork|engine|running|serving)\b")
AFTER_A_PROPER_NAME = regex.compile(rf"{AFTER_A_NAME.pattern}| (?:on|at|in|using)\b| \(|\]")
PROPER_NAME = r"(?<![\w./'-])(?P<name>\p{Lu}[\p{L}\d]{1,20}(?:[.-]\p{L}[\p{L}\d]{0,20})?)"
DESCRIBED = Before(
    rf"{PROPER_NAME}\]?(?: v?\d[\d.]*)?(?:[,:] | [-–—] | is )(?:[Aa]n?|[Mm]y|[Oo]ur) (?:(?:\d\.)?[\w+#/-]+,? ){{0,5}}"
)
CALLED = Before(rf"\b(?:[Mm]y|[Oo]ur|[Tt]he|\w's) {PROPER_NAME} ")
STEM = Before(r"(?<![\w/\\.-])\p{L}[\w-]{1,30}")
SOURCE_STEM = regex.compile(r"(?:ggml|iqk|llama|server|test)[-_]|[^_]*+_[^_]*+_")
SOURCE_FILE = regex.compile(r"[:(]\d|\.o\b")
DATE_FOLLOWS = regex.compile(r"\.? '?\d+(?![\d.]*\.\d)|-(?:nano|v\d)")
PATH_TO_A_COMMAND = regex.compile(r"\S{0,80}")
# One engine often loads a file from another's folder, such as "~/.lmstudio/models".
FOLDER = regex.compile(r"(?<=[/\\]\.?)[\w.-]{1,40}[/\\]")
# "lmstudio-community" publishes files that any engine runs.
PUBLISHER = regex.compile(r"[-_]community")
IDENTIFIER_EDGE = regex.compile(r"[_\d]")


class Sign(NamedTuple):
    """Words that point to an engine. The `role` is "name", "format", "command", "log" or "implied"."""

    text: str
    role: str
    entry: EngineEntry


class EngineExtractor:
    """Gives `engine`, `engine_version` and `backend` mentions."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        self.names = EngineNames(gazetteers)
        self._cues = cues = engine_cues()
        self._slipped = RareWords(self._mended)
        self._not_engines = frozenset(cues.not_engines)
        self._usage = Before(rf"\b{any_of(cues.usage)} ")
        self._itself = Before(rf"\b{any_of(cues.itself)} ")
        self._other_line = regex.compile(rf" `?{any_of(cues.other_mainlines)}")
        self._container_after = regex.compile(rf"[ _-]\(?(?:{QUANT}|{any_of(cues.container)}\b)")
        self._container_before = Before(r"(?:bits?|bpw|dwq|\bq\d)[ _-]\(?|\w[-_]")
        self._not_backend = regex.compile(rf" {any_of(cues.not_backend_before)}\b")

    def phrases(self) -> Iterator[Phrase]:
        for entry in self.names.entries:
            roles = {"command": entry.commands, "log": entry.logs, "implied": entry.options}
            roles |= {"name": (entry.name, *entry.aliases), "format": entry.formats}
            for role, texts in roles.items():
                yield from (Phrase("engine", text, Sign(text, role, entry)) for text in texts)
        yield from (Phrase("engine introducer", text) for text in self._cues.introducers)
        yield from (Phrase("engine description", text) for text in self._cues.descriptions)
        yield from (Phrase("engine ending", text) for text in self._cues.endings)
        for name, texts in self._cues.backends.items():
            yield from (Phrase("backend", text, name) for text in (name, *texts))
        yield from version_phrases()

    def find(self, passage: Page) -> Iterator[Mention]:
        engines = list(self._listed(passage))
        taken = Taken(len(passage.text), ((engine.start, engine.end) for engine in engines))
        unlisted = [*self._by_ending(passage), *self._misspelt(passage), *self._introduced(passage)]
        unlisted += self._described(passage)
        for engine in (*unlisted, *_repeats(passage, unlisted)):
            if not taken.overlaps(engine.start, engine.end):
                taken.add(engine.start, engine.end)
                engines.append(engine)
        engines.sort(key=lambda engine: engine.start)
        self._credit_forks(passage, engines)
        stressed = (engine for engine in engines if self._is_stressed(passage.lower, engine))
        for engine in (*stressed, *_rivals_in_tables(passage, engines)):
            engine.traits |= {"exact"}
        yield from engines
        yield from find_versions(passage, engines)
        yield from self._backends(passage)

    def _listed(self, passage: Passage) -> Iterator[Mention]:
        last_end = 0
        for hit in passage.hits("engine"):
            sign: Sign = hit.value
            if hit.start < last_end or not self._counts(passage, hit, sign):
                continue
            last_end = hit.end
            is_format = sign.text in sign.entry.formats and self._is_container(passage.lower, hit)
            mention = _mention(sign.entry, hit.start, hit.end, "format" if is_format else sign.role)
            if sign.role == "name" and FOLDER.match(passage.lower, hit.start):
                mention.traits |= {"path"}
            yield mention

    def _counts(self, passage: Passage, hit: Hit, sign: Sign) -> bool:
        lower, written = passage.lower, passage.text[hit.start : hit.end]
        if sign.role == "implied":
            return bool(DASHES.match(lower, hit.start)) and not lower[hit.end : hit.end + 1].isalnum()
        # A program is exact: "tokens-per-sec" is MLX's and "llama-run" a command, but with spaces they are English.
        if sign.role == "log":
            return _unspaced(written) == _unspaced(sign.text)
        if sign.role == "command":
            return _unspaced(written).replace("_", "-") == _unspaced(sign.text).replace("_", "-")
        if lower[hit.start - 1 : hit.start].isalnum() or (sign.role == "name" and PUBLISHER.match(lower, hit.end)):
            return False
        if sign.entry.hosted and lower.startswith(("_", "/"), hit.end) and not self._is_engine_next(passage, hit, 1):
            return False
        if sign.text in self._cues.itself:
            return not self._is_engine_next(passage, hit, 0) and not self._other_line.match(lower, hit.end)
        if sign.text in self._cues.capitals_only:
            return written == sign.text
        if sign.entry.common_word and sign.text == sign.entry.name and not version_after(passage, hit.end):
            return bool(self._usage.match(lower, hit.start)) and not DATE_FOLLOWS.match(lower, hit.end)
        return True

    def _is_stressed(self, lower: str, engine: Mention) -> bool:
        return bool(self._itself.match(lower, engine.start)) or lower[engine.start : engine.end] in self._cues.itself

    def _is_engine_next(self, passage: Passage, hit: Hit, skipped: int) -> bool:
        following = passage.words[hit.stop + skipped : hit.stop + skipped + 1]
        return any(self.names.entry(word) for word in following)

    def _is_container(self, lower: str, hit: Hit) -> bool:
        return bool(self._container_after.match(lower, hit.end) or self._container_before.match(lower, hit.start))

    def _by_ending(self, passage: Passage) -> Iterator[Mention]:
        """A name such as "foobar.cpp", unless it is a source file in a path or an error."""
        for hit in passage.hits("engine ending"):
            stem = STEM.match(passage.lower, hit.start)
            is_tight = " " not in passage.lower[hit.start : hit.end]
            is_name = stem and stem[0] not in self._not_engines and not SOURCE_STEM.match(stem[0])
            if stem and is_name and is_tight and not SOURCE_FILE.match(passage.lower, hit.end):
                yield from self._unlisted(passage, stem.start(), hit.end, "engine by its ending")

    def _misspelt(self, passage: Passage) -> Iterator[Mention]:
        for index in passage.indexes_of(self._slipped.among(passage.words)):
            if entry := self._mended(passage.words[index]):
                mention = _mention(entry, passage.starts[index], passage.ends[index], "name")
                mention.fuzzy, mention.rule = True, "engine name, mended"
                yield mention

    def _mended(self, word: str) -> EngineEntry | None:
        return None if not word.isalpha() or self.names.entry(word) else self.names.mended(word)

    def _introduced(self, passage: Passage) -> Iterator[Mention]:
        """As in "engine: Foobar" or "Setup is Foobar 0.1.39 with..."."""
        for hit in passage.longest_hits("engine introducer"):
            found = INTRODUCED.match(passage.lower, hit.end)
            if not found or found["name"] in self._not_engines or self.names.backend(found["name"]):
                continue
            follower = AFTER_A_KEY if passage.words[hit.stop - 1] == ":" else AFTER_A_NAME
            is_proper_name = not passage.text[found.start("name") : found.end()].islower()
            if is_proper_name and follower is AFTER_A_NAME:
                follower = AFTER_A_PROPER_NAME
            if version_after(passage, found.end()) or follower.match(passage.lower, found.end()):
                yield from self._unlisted(passage, *found.span("name"), "engine introduced")

    def _described(self, passage: Passage) -> Iterator[Mention]:
        """As in "Foobar, a tiny inference engine" or "my Foobar inference engine"."""
        for hit in passage.longest_hits("engine description"):
            found = DESCRIBED.match(passage.text, hit.start) or CALLED.match(passage.text, hit.start)
            if found and found["name"].lower() not in self._not_engines and not self.names.backend(found["name"]):
                yield from self._unlisted(passage, *found.span("name"), "engine described")

    def _unlisted(self, passage: Passage, start: int, end: int, rule: str) -> Iterator[Mention]:
        if name := self.names.read(passage.text[start:end]):
            entry = self.names.entry(name.value)
            traits = _mention(entry, start, end, "name").traits if entry else frozenset()
            yield Mention("engine", start, end, name.value, rule, name.known, name.fuzzy, traits)

    def _credit_forks(self, passage: Passage, engines: list[Mention]) -> None:
        """A fork shares its parent's commands and logs. They are the fork's where its name or options go with them."""
        named = {engine.value for engine in engines if engine.rule == "engine name"}
        commands = [engine.start for engine in engines if "command" in engine.traits]
        for fork in sorted({engine.value for engine in engines}):
            entry = self.names.entry(fork)
            if not entry or not entry.fork_of:
                continue
            signs = [engine.start for engine in engines if engine.value == fork and "implied" in engine.traits]
            for previous, engine in zip([None, *engines], engines, strict=False):
                if engine.value != entry.fork_of or engine.traits.isdisjoint({"command", "log", "implied"}):
                    continue
                in_its_folder = (
                    previous
                    and previous.value == fork
                    and PATH_TO_A_COMMAND.fullmatch(passage.lower, previous.end, engine.start)
                )
                if entry.fork_of not in named or in_its_folder or _shares_a_command(engine.start, signs, commands):
                    engine.value = fork
                    engine.traits |= {"shared"}

    def _backends(self, passage: Passage) -> Iterator[Mention]:
        lower = passage.lower
        for hit in passage.longest_hits("backend"):
            written, before = passage.text[hit.start : hit.end], lower[hit.start - 1 : hit.start]
            if written in self._cues.common_backends or before.isalnum() or self._not_backend.match(lower, hit.end):
                continue
            # "ggml_cuda_init" and "CUDA0" are a program's words, not the writer's.
            traits = frozenset({"log"} if IDENTIFIER_EDGE.search(before + lower[hit.end : hit.end + 1]) else ())
            yield Mention("backend", hit.start, hit.end, hit.value, "backend name", traits=traits)


def _rivals_in_tables(page: Page, engines: list[Mention]) -> Iterator[Mention]:
    """Where the cells of one row or column name several engines, each means just the one that it names."""
    strips: dict[object, list[Mention]] = {}
    for engine in engines if page.layout.tables else ():
        if engine.rule == "engine name" and (cell := page.layout.place(engine.start).cell):
            strip = cell.row if cell.row.is_header else (cell.header, cell.column)
            strips.setdefault(strip, []).append(engine)
    for named in strips.values():
        if len({engine.value for engine in named}) > 1:
            yield from named


def _unspaced(text: str) -> str:
    return text.lower().replace(" ", "")


def _repeats(passage: Passage, unlisted: list[Mention]) -> Iterator[Mention]:
    """Once a post has shown that a new word is an engine, the word is one throughout."""
    new = {passage.text[engine.start : engine.end]: engine for engine in unlisted if not engine.known}
    for start, end in zip(passage.starts, passage.ends, strict=True) if new else ():
        if engine := new.get(passage.text[start:end]):
            yield replace(engine, start=start, end=end, rule="engine named again")


def _mention(entry: EngineEntry, start: int, end: int, role: str) -> Mention:
    traits = {role} - {"name"}
    traits |= {trait for trait, holds in (("front_end", entry.front_end), ("hosted", entry.hosted)) if holds}
    rule = "engine option" if role == "implied" else f"engine {role}"
    return Mention("engine", start, end, entry.name, rule, traits=frozenset(traits))


def _shares_a_command(position: int, signs: list[int], commands: list[int]) -> bool:
    """Whether one of the signs is near, with no other command starting between."""
    following = bisect_left(commands, position + 1)
    start = max(commands[following - 1] if following else 0, position - LONGEST_COMMAND)
    end = min([*commands[following : following + 1], position + LONGEST_COMMAND])
    return bisect_left(signs, start) < bisect_left(signs, end)
