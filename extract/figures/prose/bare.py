"""Numbers with no unit that nothing else claims. Most are no speeds: the weights pick those that are."""

from collections.abc import Iterator

from benchsift.extract.figure import Figure, make_figure
from benchsift.extract.figures.prose import patterns
from benchsift.extract.figures.prose.amounts import Amount, after, before, has_other_unit, is_difference
from benchsift.extract.text.spans import Taken


def find_bare_numbers(amounts: list[Amount], taken: Taken) -> Iterator[Figure]:
    for amount in amounts:
        lower, (start, end) = amount.string, amount.span()
        if taken.overlaps(start, end) or has_other_unit(amount) or before(patterns.NOT_A_QUANTITY, lower, start):
            continue
        if before(patterns.AT_A_LENGTH, lower, start):
            continue
        if after(patterns.LABELS_ITS_LINE, lower, end) or is_difference(lower, start, end):
            continue
        if figure := make_figure(amount, "token / s", "bare number"):
            yield figure
