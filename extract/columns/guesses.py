"""Finds speeds in the columns and rows whose own labels say nothing: by the caption, their neighbours or the post."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from benchsift.extract.columns.captions import Placed
from benchsift.extract.columns.contents import Shape, content_of
from benchsift.extract.columns.labels import RATE, Label
from benchsift.extract.columns.meanings import TableMeanings
from benchsift.extract.columns.strips import Strip
from benchsift.extract.figure import Warrant
from benchsift.gazetteers.columns import Holds

# The factor within which two columns' numbers are of one size.
ALIKE = 3


def guess_speeds(meanings: TableMeanings, told: Collection[float], like: TableMeanings | None) -> None:
    """`told` are the speeds that the post gives with a unit, and `like` is an earlier table with the same header."""
    columns, measure = meanings.columns, meanings.caption.measure.label
    unknown = [column for column in columns[1:] if column.holds is Holds.UNKNOWN]
    if len(meanings.table.rows) == 1 and not meanings.has(Holds.SPEED):
        # One line with separators is more often a list of specs.
        return
    _follow_waits(meanings)
    if meanings.is_by_rows:
        _follow_neighbours(meanings, list(meanings.rows.values()))
    elif measure.holds is Holds.TTFT and not meanings.has_column(Holds.TTFT):
        for column in unknown:
            if column.contents.are(Shape.TIME) or (measure.unit and meanings.strips.are_results(column)):
                column.measures(Holds.TTFT, measure.unit, Warrant.CAPTIONED)
        # "FP8 (ms)" names a run and the unit, and leaves the rest to the caption.
        for column in columns[1:]:
            if column.holds is Holds.TIME and not column.label.metrics and meanings.strips.is_headed_by_a_name(column):
                column.measures(Holds.TTFT, column.unit, Warrant.CAPTIONED)
    elif meanings.has_column(Holds.SPEED):
        for column in unknown:
            # Beside "Vulkan PP", "Vulkan Gen" over decimals is a speed too.
            if column.label.is_hinted and meanings.strips.are_results(column) and not column.contents.are_whole:
                column.measures(Holds.SPEED, RATE, Warrant.LABELLED)
        _follow_neighbours(meanings, columns[1:])
        _follow_neighbours(meanings, columns[:0:-1])
    elif (results := list(filter(meanings.strips.are_results, unknown))) and not meanings.has_named_rows:
        # Beside known scores, unknown headers are other benchmarks.
        if (
            sum(
                column.holds is Holds.OTHER and column.contents.are_near(results[0].contents, ALIKE)
                for column in columns
            )
            > 1
        ):
            return
        if measure.holds is Holds.SPEED:
            for column in results:
                column.measures(Holds.SPEED, measure.unit, Warrant.CAPTIONED)
        elif measure.holds is Holds.UNKNOWN:
            is_like_speeds = like is not None and like.has_column(Holds.SPEED)
            _follow_known(results, [column for column in results if is_like_speeds or _is_retold(column, told)])


def _follow_waits(meanings: TableMeanings) -> None:
    """After "TTFT", times under "Baseline" or an engine's name are the same wait in another run."""
    for known, strip in pairwise(meanings.columns):
        if known.holds is Holds.TTFT and strip.holds is Holds.UNKNOWN and strip.contents.are(Shape.TIME):
            label = strip.label
            is_run = (label.is_variant and label.is_plain) or meanings.strips.is_headed_by_a_name(strip)
            if is_run and not label.metrics:
                strip.measures(Holds.TTFT, known.unit, Warrant.GUESSED)


def _follow_known(columns: list[Strip], known: list[Strip]) -> None:
    for column in columns:
        if any(column.contents.are_near(other.contents, ALIKE) for other in known):
            column.measures(Holds.SPEED, RATE, Warrant.GUESSED)


def _follow_neighbours(meanings: TableMeanings, strips: list[Strip]) -> None:
    """After "t/s", both "With MTP" and "at 32k" hold speeds too, if their numbers are of that size."""
    for known, strip in pairwise(strips):
        if known.holds is Holds.SPEED and strip.holds is Holds.UNKNOWN and _is_another_run(meanings, strip, known):
            strip.measures(Holds.SPEED, known.unit, Warrant.GUESSED)
            strip.labels += [_only_metric(placed) for placed in known.labels if placed.label.metrics][:1]


def _is_another_run(meanings: TableMeanings, strip: Strip, known: Strip) -> bool:
    label = strip.label
    if not meanings.strips.are_results(strip):
        return False
    if label.scope and label.is_plain and known.label.scope:
        return True
    if not strip.contents.are_near(known.contents, ALIKE):
        return False
    if (label.is_variant and label.is_plain) or label.size or label.requests or label.is_estimate:
        return True
    names_a_run = known.label.holds is Holds.UNKNOWN
    if names_a_run and known.warrant is not Warrant.CAPTIONED and not strip.contents.are_round:
        # The unit is only in its neighbour's cells, so both headers name runs and not measures.
        return True
    have_spreads = all("±" in each.contents.cells[0].text for each in (strip, known))
    is_compared = any(before is strip and after.holds is Holds.CHANGE for before, after in pairwise(meanings.columns))
    return have_spreads or is_compared or meanings.strips.is_headed_by_a_name(strip)


def _only_metric(placed: Placed) -> Placed:
    return replace(placed, label=Label(metrics=placed.label.metrics, has_sure_metric=placed.label.has_sure_metric))


def _is_retold(column: Strip, told: Collection[float]) -> bool:
    """One number with decimals is no coincidence, nor are two without."""
    retold = {content for cell in column.cells if (content := content_of(cell.text)).number in told}
    return len(retold) > 1 or any(not content.is_whole and (content.number or 0) > 10 for content in retold)
