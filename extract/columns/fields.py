"""The fields that a table settles for the speeds in a cell: what they are of, their depth and their load."""

import math
from functools import cached_property

from benchsift.extract.columns.captions import Placed
from benchsift.extract.columns.contents import content_of
from benchsift.extract.columns.labels import RATE, Count, Said
from benchsift.extract.columns.loads import SLOWED, SUMMED, Loads, counts_in
from benchsift.extract.columns.meanings import TableMeanings
from benchsift.extract.columns.patterns import PERPLEXITY, SUM
from benchsift.extract.columns.settings import RULE, count_mention
from benchsift.extract.columns.strips import Strip
from benchsift.extract.figure import FASTEST_DECODE
from benchsift.extract.layout.tables import Cell
from benchsift.extract.mention import Mention
from benchsift.gazetteers.columns import Holds

# Prompts that are nearer in length than this factor are no sweep.
LEAST_SWEEP = 2


class CellFields:
    def __init__(self, meanings: TableMeanings, loads: Loads) -> None:
        self._meanings, self._loads = meanings, loads

    def metrics(self, cell: Cell, strip: Strip) -> list[Mention]:
        """One, or two for the halves of "981/69". The caption speaks only where the labels do not."""
        meanings = self._meanings
        strips = (strip, meanings.columns[cell.column], meanings.rows[cell.row])
        labels = [(placed, each) for each in strips for placed in each.labels if placed.label.metrics]
        sure = (placed for placed, _ in labels if placed.label.has_sure_metric or placed.label.is_stated)
        hints = (placed for placed, each in labels if each.holds is Holds.SPEED)
        placed = next(sure, None) or next(hints, None) or self._caption_metric
        if len(placed.label.metrics) != 1 and self._is_between_phases(cell, strip):
            return [Mention("metric", head.start, head.end, "end_to_end", RULE) for head in cell.headers[:1]]
        if not placed.label.metrics and (strip in self._of_perplexity_runs or strip in self._rising_with_prompts):
            return [Mention("metric", head.start, head.end, "prefill", RULE) for head in cell.headers[:1]]
        if not placed.label.metrics and self._lists_tests and self._loads.count(cell, Holds.PROMPT):
            return [Mention("metric", head.start, head.end, "prefill", RULE) for head in meanings.table.headers[0][:1]]
        return [_mention("metric", said, placed) for said in placed.label.metrics] or self._of_a_total(cell, strip)

    @cached_property
    def _caption_metric(self) -> Placed:
        """Where both phases have their columns, a caption's word for one of them speaks of that column."""
        placed = self._meanings.caption.metric
        is_taken = {"prefill", "decode"} <= self._phases.keys() and len(placed.label.metrics) == 1
        return Placed() if is_taken and placed.label.metrics[0].value in self._phases else placed

    @cached_property
    def _of_perplexity_runs(self) -> set[Strip]:
        """Measuring perplexity only reads text, so a high speed beside one is a prefill's."""
        meanings = self._meanings
        header = meanings.table.header
        if not header or not any(PERPLEXITY.search(cell.text) for cell in header.cells):
            return set()
        speeds = [column for column in meanings.columns if column.holds is Holds.SPEED]
        return (
            set(speeds) if len(speeds) == 1 and min(speeds[0].contents.numbers, default=0) > FASTEST_DECODE else set()
        )

    @cached_property
    def _rising_with_prompts(self) -> set[Strip]:
        """A longer prompt slows generation, and only reading gains from it."""
        if not self._meanings.has_column(Holds.PROMPT) or self._meanings.has(Holds.CONCURRENCY):
            return set()
        prompts = [count.number for load in self._loads.of_row.values() if (count := load.counts.get(Holds.PROMPT))]
        if not prompts or max(prompts) < LEAST_SWEEP * min(prompts):
            return set()
        slopes = self._loads.slopes(Holds.PROMPT).items()
        return {strip for strip, slope in slopes if strip.unit == RATE and slope > SUMMED and not strip.label.scope}

    @cached_property
    def _lists_tests(self) -> bool:
        """Where one row under "Prompt size" is "tg128", the others are tests of prompts."""
        meanings = self._meanings
        is_of_prompts = meanings.columns[0].holds is Holds.PROMPT
        return is_of_prompts and any(row.label.is_stated and row.label.metrics for row in meanings.rows.values())

    def _is_between_phases(self, cell: Cell, strip: Strip) -> bool:
        """A third speed between the prefill's and the generation's, or their sum, is that of both together."""
        label, phases = strip.label, self._phases
        if label.metrics or label.is_variant or not label.is_plain or strip is not self._meanings.columns[cell.column]:
            return False
        cells = (cell.row.cell(phases[metric]) if metric in phases else None for metric in ("decode", "prefill"))
        decode, prefill, speed = ((each and content_of(each.text).number) or 0 for each in (*cells, cell))
        if not decode or not prefill:
            return False
        is_between = decode < speed < prefill and not label.scope and not self.requests(cell)
        return is_between or math.isclose(speed, decode + prefill, rel_tol=0.01)

    @cached_property
    def _phases(self) -> dict[str, int]:
        columns = ((index, column) for index, column in enumerate(self._meanings.columns) if column.unit == RATE)
        return {
            said.value: index
            for index, column in columns
            if column.holds is Holds.SPEED
            for said in column.label.metrics
        }

    def _of_a_total(self, cell: Cell, strip: Strip) -> list[Mention]:
        """Over several requests, "Total" is their sum. Beside that sum, it counts the prompts' tokens too."""
        placed = next((placed for placed in strip.labels if placed.label.scope), None)
        said = placed and placed.label.scope
        if not placed or not said or said.value != "aggregate":
            return []
        if not self.requests(cell):
            return [_mention("metric", said._replace(value="end_to_end"), placed)] if self._counts_prompts(cell) else []
        return [_mention("metric", said._replace(value="end_to_end" if self._has_summed_output else "decode"), placed)]

    def _counts_prompts(self, cell: Cell) -> bool:
        """A total below its row's decode speed has the prompt's time in it, and one above "Output" its tokens."""
        index = self._phases.get("decode")
        label = None if index is None else self._meanings.columns[index].label
        output = None if index is None else cell.row.cell(index)
        total, decode = content_of(cell.text).number, output and content_of(output.text).number
        if not label or label.scope or not total or not decode:
            return False
        is_sum = any(SUM.search(head.text) for head in cell.headers)
        return (total < decode and not is_sum) or (total > decode and not label.has_sure_metric)

    @cached_property
    def _has_summed_output(self) -> bool:
        strips = self._meanings.columns_and_rows()
        outputs = (
            strip
            for strip in strips
            if strip.holds is Holds.SPEED and strip.unit == RATE and strip.metrics == ["decode"]
        )
        return any(self._slopes.get(strip, 0) > SUMMED for strip in outputs)

    def is_estimate(self, cell: Cell) -> bool:
        meanings = self._meanings
        others = (*meanings.rows[cell.row].labels, *meanings.caption.titles[:1])
        return any(placed.label.is_estimate for placed in meanings.columns[cell.column].labels) or any(
            placed.label.is_estimate and (placed.label.is_plain or placed.label.is_stated) for placed in others
        )

    def depth(self, cell: Cell, metric: str | None) -> Mention | None:
        loads = self._loads
        depth = loads.count(cell, Holds.DEPTH)
        if not depth and loads.tokens_are is Holds.DEPTH:
            depth = loads.count(cell, Holds.TOKENS)
        if not depth and (cached := loads.count(cell, Holds.CACHED)) and cached.number:
            prompt = loads.count(cell, Holds.PROMPT)
            depth = cached._replace(number=cached.number + (prompt.number if prompt else 0))
        # In an empty context, a prefill is as deep as its prompt.
        if not depth or (not depth.number and metric == "prefill"):
            depth = loads.count(cell, Holds.PROMPT) or depth or self._from_caption(metric)
        if depth:
            return count_mention(depth, Holds.DEPTH)
        head = cell.header if tuple(self._meanings.columns[cell.column].metrics) in self._measured_at_depth else None
        return Mention("depth", head.start, head.end, None, RULE) if head else None

    @cached_property
    def _measured_at_depth(self) -> set[tuple[str, ...]]:
        """Beside "tg128 @ d32768", a plain "tg128" had nothing before it."""
        columns = zip(self._meanings.columns, self._loads.of_column, strict=True)
        return {tuple(column.metrics) for column, load in columns if column.metrics and Holds.DEPTH in load.counts}

    def _from_caption(self, metric: str | None) -> Count | None:
        caption = self._meanings.caption
        for count in counts_in(caption.metric if caption.metric.label.metrics else caption.measure):
            if count.holds is Holds.DEPTH or (count.holds is Holds.PROMPT and metric == "prefill"):
                return count if not self._loads.has_lengths else None
        return None

    def requests(self, cell: Cell) -> Mention | None:
        count = self._loads.count(cell, Holds.CONCURRENCY)
        return count_mention(count, Holds.CONCURRENCY) if count else None

    def scope(self, cell: Cell, strip: Strip, metric: str | None, requests: Mention | None) -> Mention | None:
        placed = next((placed for placed in strip.labels if placed.label.scope), None)
        said = placed and placed.label.scope and _mention("scope", placed.label.scope, placed)
        if not requests:
            return said if said and said.value == "stream" else None
        if requests.value == 1:
            return Mention("scope", requests.start, requests.end, "stream", RULE)
        if said:
            return said
        scope = "stream" if strip.unit != RATE else self._scope_by_numbers(cell, strip, metric)
        return Mention("scope", requests.start, requests.end, scope, RULE) if scope else None

    def _scope_by_numbers(self, cell: Cell, strip: Strip, metric: str | None) -> str | None:
        """More requests make their sum faster and each of them slower. Their prompts' sum stays about the same."""
        meanings = self._meanings
        scopes = self._scopes_named
        if len(scopes) == 1 and strip.holds is Holds.SPEED and metric != "prefill" and not self._slopes:
            return "aggregate" if "stream" in scopes else "stream"
        slope = self._slopes.get(meanings.columns[cell.column], self._slopes.get(meanings.rows[cell.row]))
        if slope is None:
            return None
        if slope > (-SUMMED if metric == "prefill" else SUMMED):
            return "aggregate"
        return "stream" if slope < -SLOWED else None

    @cached_property
    def _slopes(self) -> dict[Strip, float]:
        return self._loads.slopes(Holds.CONCURRENCY)

    @cached_property
    def _scopes_named(self) -> set[str]:
        strips = self._meanings.columns_and_rows()
        return {strip.label.scope.value for strip in strips if strip.holds is Holds.SPEED and strip.label.scope}


def _mention(kind: str, said: Said, placed: Placed) -> Mention:
    return Mention(kind, placed.start + said.start, placed.start + said.end, said.value, RULE)
