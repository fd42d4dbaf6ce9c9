"""Reads a post's tables: their figures, what the tables settle about each, and their settings."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, product

import regex

from benchsift.extract.columns.captions import caption_of, subject_of
from benchsift.extract.columns.contents import Shape
from benchsift.extract.columns.fields import CellFields
from benchsift.extract.columns.guesses import guess_speeds
from benchsift.extract.columns.labels import LONGEST_LABEL, NO_LABEL, RATE, read_label
from benchsift.extract.columns.loads import Loads
from benchsift.extract.columns.meanings import TableMeanings
from benchsift.extract.columns.patterns import NO_CUE, TIME_PART
from benchsift.extract.columns.settings import SettingReader, count_mentions
from benchsift.extract.columns.strips import MEASURED, Strip
from benchsift.extract.figure import Column, Figure, Warrant
from benchsift.extract.figures.cells import RESOURCES, cell_figures, echoes, settle_commas
from benchsift.extract.figures.prose.separators import settle_separators
from benchsift.extract.figures.resources import ResourceReader
from benchsift.extract.layout.cuts import DIGIT
from benchsift.extract.layout.page import Page
from benchsift.extract.layout.tables import Cell
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import START, MentionIndex
from benchsift.extract.text.spans import Taken
from benchsift.gazetteers.columns import Holds
from benchsift.normalize.names import Names


class TableReader:
    """For one post. It adds to `mentions` and `taken`. `names` are the spans of the post's names."""

    def __init__(
        self, page: Page, mentions: MentionIndex, names: Taken, taken: Taken, known: Names, resources: ResourceReader
    ) -> None:
        self._page, self._mentions, self._names, self._taken = page, mentions, names, taken
        self._known, self._resources = known, resources
        self._lower = _without_delimiters(page)
        self._subject = subject_of(page)
        self._written: dict[Cell, list[Figure]] = defaultdict(list)
        self._false: set[Figure] = set()
        self._overruled: list[Mention] = []

    def read(self, figures: list[Figure]) -> list[Figure]:
        """The post's figures, given those whose unit is written beside them."""
        told = set()
        for figure in figures:
            if cell := self._page.layout.place(figure.start).cell:
                self._written[cell] += [] if "log" in figure.traits else [figure]
            elif figure.unit == "tok/s":
                told.add(figure.value)
        found: list[Figure] = []
        settings: list[Mention] = []
        setting_reader = SettingReader(self._known, self._mentions)
        earlier: dict[tuple[str, ...], TableMeanings] = {}
        for table in self._page.layout.tables:
            header = tuple(cell.text for cell in table.header.cells[1:]) if table.header else ()
            meanings = TableMeanings(
                table, caption_of(table, self._page, self._subject), self._known.flags, self._names
            )
            guess_speeds(meanings, told, like=earlier.get(header) if header else None)
            earlier[header] = meanings
            loads = Loads(meanings)
            own = self._figures(meanings, CellFields(meanings, loads))
            found += own
            table.has_speeds = bool(own) or any(self._written.get(cell) for row in table.rows for cell in row.cells)
            told.update(figure.value for figure in own if figure.unit == "tok/s" and figure.value % 1)
            settings += (count for count in count_mentions(loads) if not self._taken.overlaps(count.start, count.end))
            settings += setting_reader.mentions(meanings)
            self._overruled += self._false_cues(meanings)
            self._overruled += self._winners(meanings)
            self._take_outputs(meanings)
        self._mark(settings, found)
        return [figure for figure in (*figures, *found) if figure not in self._false]

    def _figures(self, meanings: TableMeanings, fields: CellFields) -> list[Figure]:
        table, lower = meanings.table, self._lower
        if meanings.is_of_other_work:
            self._false.update(f for row in table.body for cell in row.cells for f in self._written.get(cell, ()))
            return []
        for index, column in enumerate(meanings.columns):
            # In "3090 t/s" over speeds, the number is a name.
            if column.holds is Holds.SPEED and column.label.is_stated and column.contents.are(Shape.BARE):
                self._false.update(f for head in table.headers.get(index, ()) for f in self._written.get(head, ()))
        found: dict[Strip, list[Figure]] = defaultdict(list)
        runs: dict[object, list[tuple[Figure, Strip]]] = defaultdict(list)
        for cell in chain.from_iterable(column.cells for column in meanings.columns):
            strip, written = meanings.of(cell), self._written.get(cell, [])
            is_misread = bool(written) and _are_misread(written, cell, strip)
            if is_misread:
                self._false.update(written)
                written = []
            if strip.holds in MEASURED or (strip.holds in RESOURCES and strip is meanings.columns[cell.column]):
                bare = cell_figures(cell, strip, lower, self._resources)
                free = [figure for figure in bare if is_misread or not self._taken.overlaps(figure.start, figure.end)]
                found[strip] += free
                written = sorted(written + free, key=START) if written else free
            if written:
                self._settle(written, cell, strip, fields)
                runs[cell.column if meanings.is_by_rows else cell.row] += ((figure, strip) for figure in written)
        for figures in found.values():
            settle_commas(figures, lower)
        if any(strip.holds is Holds.SPEED and (strip.unit != RATE or strip.label.scope) for strip in found):
            self._false.update(echo for run in runs.values() for echo in echoes(run))
        figures = list(chain.from_iterable(found.values()))
        settle_separators(figures, lower)
        return figures

    def _settle(self, figures: list[Figure], cell: Cell, strip: Strip, fields: CellFields) -> None:
        """What the cell's own words say is left to the linker."""
        lengths = (figure.stop - figure.start for figure in figures)
        is_worded = len(cell.text) - sum(lengths) > 2 and any(map(str.isalpha, cell.text))
        own = read_label(cell.text[:LONGEST_LABEL]) if is_worded else NO_LABEL
        cues = [kind for kind in ("metric", "scope") if is_worded and self._mentions.within(kind, cell.start, cell.end)]
        rates = [figure for figure in figures if figure.unit == "tok/s" and not figure.metric]
        metrics = fields.metrics(cell, strip) if rates and "metric" not in cues else []
        if len(metrics) == 1 or len(metrics) == len(rates):
            for index, figure in enumerate(rates):
                figure.given.setdefault("metric", metrics[index % len(metrics)])
        is_alone = len(figures) == 1 and not DIGIT.search(self._lower, figures[0].stop, cell.end)
        is_estimate = fields.is_estimate(cell) or (own.is_estimate and is_alone)
        requests = None if own.requests else fields.requests(cell)
        for figure in figures:
            figure.column = Column(Warrant.STATED if figure.stop > figure.end else strip.warrant, is_estimate)
            metric = figure.given["metric"].value if "metric" in figure.given else figure.metric
            depth = None if own.size else fields.depth(cell, metric)
            has_scope = figure.unit == "tok/s" and "scope" not in cues
            scope = fields.scope(cell, strip, metric, requests) if has_scope else None
            given = {"depth": depth, "concurrency": requests, "scope": scope}
            figure.given = {field: mention for field, mention in given.items() if mention} | figure.given

    def _winners(self, meanings: TableMeanings) -> Iterator[Mention]:
        if meanings.has(Holds.SPEED):
            cells = (cell for column in meanings.columns[1:] if column.holds is Holds.VERDICT for cell in column.cells)
            for cell, kind in product(cells, ("model", "hardware", "quant", "engine", "backend")):
                yield from self._mentions.within(kind, cell.start, cell.end)

    def _take_outputs(self, meanings: TableMeanings) -> None:
        """No later rule may read an answer's length as a depth."""
        for strip in meanings.columns_and_rows():
            if strip.holds in (Holds.LENGTH, Holds.OTHER) and strip.metrics == ["decode"]:
                for cell in strip.cells:
                    self._taken.add(cell.start, cell.end)

    def _false_cues(self, meanings: TableMeanings) -> Iterator[Mention]:
        """Neither the "PP" of "PP=2" nor the "Prompt" over a column of prompts says what a speed is of."""
        page, rows = self._page, meanings.table.rows
        for cue in self._mentions.within("metric", rows[0].line.start, rows[-1].line.end):
            if (cell := page.layout.place(cue.start).cell) is None or self._written.get(cell):
                continue
            label = read_label(cell.text)
            holds = meanings.columns[cell.column].holds if cell.row.is_header else meanings.rows[cell.row].holds
            is_cue = holds is Holds.SPEED or (label.has_sure_metric and not cell.row.is_header)
            if not is_cue or (not label.metrics and NO_CUE.search(cell.text)):
                yield cue

    def _mark(self, settings: list[Mention], figures: list[Figure]) -> None:
        """Under "KV", `q8_0` is the cache's type and not the weights', and under "t/s", 3090 is no card."""
        mentions = self._mentions
        for kv in (mention for mention in settings if mention.kind == "kv"):
            self._overruled += chain.from_iterable(mentions.within(kind, kv.start, kv.end) for kind in ("quant", "kv"))
        for figure in figures:
            self._taken.add(figure.start, figure.end)
            if self._names.overlaps(figure.start, figure.end):
                self._overruled += mentions.within("hardware", figure.start, figure.end)
        mentions.remove(self._overruled)
        mentions.add(settings)
        for mention in settings:
            self._taken.add(mention.start, mention.end)


def outside_bare_cells(amounts: list[regex.Match[str]], page: Page) -> list[regex.Match[str]]:
    """Only its column can say what a number is that stands alone between pipes, under a header."""
    tables = (table for table in page.layout.tables if table.header and table.style == "pipes")
    bare = {(cell.start, cell.end) for table in tables for row in table.body for cell in row.cells}
    return [amount for amount in amounts if amount.span() not in bare] if bare else amounts


def _are_misread(figures: list[Figure], cell: Cell, strip: Strip) -> bool:
    """A difference has a speed's unit, and a bare number may have taken that of the cell beside it."""
    if strip.holds is Holds.TIME and all(figure.rule == "time a token" for figure in figures):
        return bool(TIME_PART.search(cell.header.text if cell.header else ""))
    if strip.holds is Holds.CHANGE:
        return len(figures) == 1 and figures[0].start - cell.start <= 2
    return strip.holds is not Holds.UNKNOWN and not any(map(str.isalpha, cell.text))


def _without_delimiters(page: Page) -> str:
    """In "A2,410.5" the comma is no part of a number."""
    rows = [row for table in page.layout.tables if table.style == "commas" for row in table.rows]
    if not rows:
        return page.lower
    chars = list(page.lower)
    for cell in chain.from_iterable(row.cells[1:] for row in rows):
        chars[cell.start - 1] = " "
    return "".join(chars)
