"""Marks the settings in a table's bare cells: `99` under `ngl`, `4` under `Bits`, `q8_0` beside `KV cache`."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import regex

from benchsift.extract.columns.labels import Count, read_label
from benchsift.extract.columns.loads import Loads
from benchsift.extract.columns.meanings import TableMeanings
from benchsift.extract.columns.strips import CACHES, MEASURED, Strip
from benchsift.extract.layout.tables import Cell
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import MentionIndex
from benchsift.gazetteers.columns import Holds
from benchsift.normalize.canonical import Device, Normalized
from benchsift.normalize.names import Names

RULE = "table column"
SMALL_NUMBER = regex.compile(r"\d{1,4}(?:\.\d{1,2})?")
CARD_COUNT = regex.compile(r"[x×]?([1-9]\d?)[x×]?")
SIDES = regex.compile(r" ?[/,+] ?|(?<=\d)-(?!bit)")
REMARK = regex.compile(r" ?\(.*")
SETTINGS = frozenset({Holds.BITS, Holds.BPW, Holds.SIZE, Holds.DEVICES, *CACHES})


def count_mention(count: Count, holds: Holds, way: str = "column") -> Mention:
    kind = "depth" if holds in (Holds.PROMPT, Holds.CACHED) else holds.value
    return Mention(kind, count.start, count.end, count.number, RULE, traits=frozenset({f"{holds} {way}"}))


def count_mentions(loads: Loads) -> Iterator[Mention]:
    for way, each in (("column", loads.of_row.values()), ("row", loads.of_column)):
        for load in each:
            for count in load.counts.values():
                holds = loads.tokens_are if count.holds is Holds.TOKENS else count.holds
                if count in load.bare or holds is not count.holds:
                    yield count_mention(count, holds, way)


class SettingReader:
    def __init__(self, names: Names, mentions: MentionIndex) -> None:
        self._names, self._mentions = names, mentions

    def mentions(self, meanings: TableMeanings) -> Iterator[Mention]:
        # K's and V's types share a row where each has its column, and a column where each has its row.
        sides: dict[object, dict[Holds, Mention]] = defaultdict(dict)
        for cell, strip, run in self._cells(meanings):
            mention = self._setting(cell, strip) if strip.holds in SETTINGS else None
            if mention and strip.holds in (Holds.KV_K, Holds.KV_V):
                sides[run][strip.holds] = mention
            elif mention := mention or self._flag(cell, strip):
                yield mention
        yield from map(_joined, sides.values())
        yield from self._caches_in_header(meanings)
        yield from self._caches_in_columns(meanings)

    def _cells(self, meanings: TableMeanings) -> Iterator[tuple[Cell, Strip, object]]:
        for column in meanings.columns:
            if _is_of_settings(column):
                yield from ((cell, column, cell.row) for cell in column.cells)
        for row in meanings.rows.values():
            if _is_of_settings(row):
                yield from ((cell, row, cell.column) for cell in row.cells if meanings.of(cell) is row)
        # What was taken for the header of a list of settings may be the first of them.
        if (header := meanings.table.header) and len(header.cells) > 1 and _is_of_settings(meanings.columns[0]):
            is_list = not any(column.holds in MEASURED for column in meanings.columns)
            yield from ((cell, meanings.columns[0], cell.column) for cell in header.cells[1:] if is_list)

    def _setting(self, cell: Cell, strip: Strip) -> Mention | None:
        text = cell.text.lower()
        if strip.holds in CACHES:
            return self._cache(cell)
        if strip.holds is Holds.DEVICES:
            count = CARD_COUNT.fullmatch(text)
            return _in_cell("unnamed_gpu", cell, Device("GPU", int(count[1]))) if count else None
        if not SMALL_NUMBER.fullmatch(text):
            return None
        if strip.holds is Holds.SIZE:
            is_in_billions = cell.header and "(b)" in cell.header.text.lower()
            size = self._names.models.read(f"{text}B") if is_in_billions else None
            return _in_cell("model", cell, size.value, "size_only") if size else None
        line = cell.row.line
        if any("_" in each.value for each in self._mentions.within("quant", line.start, line.end)):
            # Beside "Q4_K_M", a width only tells how large that came out.
            return None
        quant = self._names.quants.read(f"{text}-bit" if strip.holds is Holds.BITS else f"{text}bpw")
        return _in_cell("quant", cell, quant.value, known=quant.known) if quant else None

    def _cache(self, cell: Cell) -> Mention | None:
        """None where the cell itself says that it is the cache's, as "K q8_0, V q4_0" does."""
        if any(kv.value[0] != kv.value[1] for kv in self._mentions.within("kv", cell.start, cell.end)):
            return None
        sides = [self._cache_type(side) for side in SIDES.split(REMARK.sub("", cell.text.lower()), maxsplit=1)]
        if not sides[0] or not sides[-1]:
            return None
        return _in_cell("kv", cell, (sides[0].value, sides[-1].value), known=sides[0].known and sides[-1].known)

    def _cache_type(self, text: str) -> Normalized[str] | None:
        """The whole, or else its last or first word. A listed type wins: "f16 64k" is no new one."""
        read = filter(None, map(self._names.kv_types.read, (text, text.rpartition(" ")[2], text.partition(" ")[0])))
        return max(read, key=lambda kind: kind.known, default=None)

    def _flag(self, cell: Cell, strip: Strip) -> Mention | None:
        flag = self._names.flags.read(strip.flag, REMARK.sub("", cell.text)) if strip.flag else None
        return _in_cell("flag", cell, flag.value) if flag and flag.known else None

    def _caches_in_header(self, meanings: TableMeanings) -> list[Mention]:
        """Under "Speed by KV type", or beside a corner of "KV cache", formats in the header are the cache's."""
        header = meanings.table.header
        heads = [cell for cell in header.cells[1:] if self._names.kv_types.entry(cell.text.lower())] if header else []
        if not header or len(heads) < 2:
            return []
        labels = [read_label(header.cells[0].text), *(title.label for title in meanings.caption.titles[:1])]
        title = meanings.caption.titles[0].start if meanings.caption.titles else header.line.start
        is_titled = any(Holds.KV in label.named for label in labels)
        if (is_titled and not self._mentions.within("kv", title, header.line.start)) or self._are_caches(heads):
            return list(filter(None, map(self._cache, heads)))
        return []

    def _caches_in_columns(self, meanings: TableMeanings) -> Iterator[Mention]:
        for column in meanings.columns:
            if column.holds in (Holds.UNKNOWN, Holds.TEST, Holds.REMARK, Holds.BITS):
                cells = [cell for cell in column.cells if self._names.kv_types.entry(cell.text.lower())]
                if 2 * len(cells) > len(column.cells) and self._are_caches(cells):
                    yield from filter(None, map(self._cache, cells))

    def _are_caches(self, cells: list[Cell]) -> bool:
        """Formats side by side are the cache's if weights never have one of them, or the text gives all to a cache."""
        if any(self._mentions.within("kv", cell.start, cell.end) for cell in cells):
            return True
        types = {kind.value for cell in cells if (kind := self._names.kv_types.read(cell.text.lower()))}
        return len(types) > 1 and types <= self._told_caches

    @cached_property
    def _told_caches(self) -> set[str]:
        return {side for kv in self._mentions.of("kv") for side in kv.value}


def _is_of_settings(strip: Strip) -> bool:
    return strip.holds in SETTINGS or (bool(strip.flag) and strip.holds not in (*MEASURED, Holds.CONCURRENCY))


def _joined(sides: dict[Holds, Mention]) -> Mention:
    """The span is kept to one line: it must not take in the cells between two rows."""
    first, *others = sides.values()
    last = next((other for other in others if other.start - first.end < 200), first)
    types = tuple(sides[side].value[0] if side in sides else None for side in (Holds.KV_K, Holds.KV_V))
    return Mention("kv", first.start, last.end, types, RULE, all(side.known for side in sides.values()))


def _in_cell(kind: str, cell: Cell, value: object, *traits: str, known: bool = True) -> Mention:
    return Mention(kind, cell.start, cell.end, value, RULE, known, traits=frozenset({"column", *traits}))
