"""A column or a row on its own: what its label and its cells say that it holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from benchsift.extract.columns.captions import Placed
from benchsift.extract.columns.contents import Contents, Shape
from benchsift.extract.columns.labels import COUNTS, NO_LABEL, RATE, Label, read_label
from benchsift.extract.figure import Warrant
from benchsift.extract.layout.tables import Cell
from benchsift.extract.text.spans import Taken
from benchsift.gazetteers.columns import Holds
from benchsift.normalize.flags import FlagNames

MEASURED = (Holds.SPEED, Holds.TTFT)
# These head names. Over numbers, they are part of a run's name: "XL model", "CPU", "Cache on".
NAMES = (Holds.MODEL, Holds.DEVICE, Holds.TEST, Holds.VERDICT)
CACHES = (Holds.KV, Holds.KV_K, Holds.KV_V)
MOST_BATCHED = 256
LEAST_MILLISECONDS, MOST_SECONDS = 100, 10
MOST_COMPARED = 20


@dataclass(eq=False)
class Strip:
    """A column or a row. `labels` are its header cells, the lowest first, or the cells that name the row."""

    labels: list[Placed] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    # The label that says most.
    label: Label = NO_LABEL
    holds: Holds = Holds.UNKNOWN
    unit: str | None = None
    warrant: Warrant = Warrant.GUESSED
    # Its label, if that names a flag.
    flag: str | None = None

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.cells)

    @property
    def metrics(self) -> list[str]:
        return [said.value for said in self.label.metrics]

    def measures(self, holds: Holds, unit: str | None, warrant: Warrant) -> None:
        self.holds, self.unit, self.warrant = holds, unit, warrant


class StripReader:
    """For one table. `measure` is what its caption says, and `names` are the spans of the post's names."""

    def __init__(self, measure: Label, flags: FlagNames, names: Taken) -> None:
        self._measure, self._flags, self._names = measure, flags, names
        self._flag_of = cache(flags.column)

    def read(self, heads: Sequence[Cell], cells: list[Cell]) -> Strip:
        strip = Strip([Placed(read_label(head.text), head.start) for head in heads], cells)
        if not heads:
            return strip
        label = strip.label = max((placed.label for placed in strip.labels), key=_weight)
        strip.measures(label.holds, label.unit, Warrant.STATED if label.is_stated else Warrant.LABELLED)
        if label.is_stated:
            # "TTFT" may stand over "(ms)".
            times = (placed.label.unit for placed in strip.labels if placed.label.holds is Holds.TIME)
            strip.unit = label.unit or next(times, None) or self._unit_of_waits(strip)
            return strip
        strip.flag = heads[0].text if self._flag_of(heads[0].text) else None
        strip.holds = self._settled(strip)
        return strip

    def _unit_of_waits(self, strip: Strip) -> str | None:
        """With no unit, a few and a fraction are seconds, and hundreds are milliseconds."""
        contents, caption = strip.contents, self._measure
        if not contents.are(Shape.BARE) or contents.have(Shape.TIME):
            return None
        if caption.holds is Holds.TTFT and caption.unit:
            return caption.unit
        strip.warrant, shortest = Warrant.GUESSED, min(contents.numbers)
        return "ms" if shortest >= LEAST_MILLISECONDS else "s" if shortest < MOST_SECONDS else None

    def _settled(self, strip: Strip) -> Holds:
        """What a label with no unit leaves open, the cells decide."""
        label = strip.label
        if label.holds is Holds.SPEED:
            contents = strip.contents
            if contents.have(Shape.RATE):
                strip.warrant = Warrant.STATED
            elif contents.are(Shape.TIME):
                return Holds.TIME
            elif contents.have(Shape.TOKENS) or (contents.are_round if label.is_hinted else contents.are_lengths):
                return label.otherwise
            elif not contents.are(Shape.BARE):
                return Holds.UNKNOWN
            elif contents.are_ratings and (not label.metrics or min(contents.numbers) == 1):
                return label.holds if self._measure.is_stated and not label.metrics else Holds.OTHER
        elif label.holds in NAMES or _names_a_setting(strip):
            is_run = self.are_results(strip) and not strip.contents.are_ratings
            return Holds.UNKNOWN if is_run else Holds.FLAG if strip.flag else label.holds
        elif label.holds in COUNTS and label.metrics and strip.contents.are(Shape.RATE):
            # Over speeds, the "Prompt" of "Linux (Prompt)" is no length.
            strip.unit, strip.warrant = RATE, Warrant.STATED
            return Holds.SPEED
        elif label.holds in COUNTS and strip.contents.are(Shape.BARE) and not _may_count(strip):
            return Holds.UNKNOWN
        elif strip.flag and label.holds in (Holds.UNKNOWN, Holds.OTHER, Holds.REMARK):
            is_set = any(self._flags.read(strip.flag, cell.text) for cell in strip.cells[:MOST_COMPARED])
            return Holds.FLAG if is_set or not self.are_results(strip) else label.holds
        return label.holds

    def are_results(self, strip: Strip) -> bool:
        """Whether its cells are numbers that may have been measured."""
        contents = strip.contents
        if not contents.are(Shape.BARE, Shape.RATE) or (contents.are_settings and not contents.have(Shape.RATE)):
            return False
        names = sum(self._names.overlaps(cell.start, cell.start + 1) for cell in contents.cells)
        return 2 * names <= len(contents.cells)

    def is_headed_by_a_name(self, strip: Strip) -> bool:
        return any(self._names.overlaps(placed.start, placed.start + 1) for placed in strip.labels)


def _weight(label: Label) -> tuple[bool, bool, bool, bool]:
    return label.holds is Holds.CHANGE, label.is_stated, label.holds is Holds.TIME, label.holds is not Holds.UNKNOWN


def _names_a_setting(strip: Strip) -> bool:
    """As "With FA" and "Patched, q8 KV" do. A plain "KV" heads the settings themselves."""
    label = strip.label
    return (label.holds in CACHES and (label.is_variant or not label.is_plain)) or bool(label.is_variant and strip.flag)


def _may_count(strip: Strip) -> bool:
    contents = strip.contents
    is_too_large = strip.label.holds is Holds.BATCH and max(contents.numbers) > MOST_BATCHED and not contents.are_round
    return contents.are_whole and not is_too_large
