"""Which groups `speeds` opens with: the plain case, in a few lines. The rest is counted."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from benchsift.answers.filters import Filters
from benchsift.warehouse.answers.selection import Record

GROUPS_OF_A_SETUP = 6
SETUPS_OF_A_METRIC = 20


class Fold(NamedTuple):
    """A way to depart from the plain case. `asked_by` is the filter that asks for such groups."""

    words: str
    option: str
    asked_by: str | None
    holds: Callable[[Record], object]


# The further from the plain case, the earlier.
FOLDS = (
    Fold("broken, far too slow or before a fix", "--all", None, lambda group: group["caveat"]),
    Fold("with several requests", "--concurrency N", "concurrency", lambda group: group["concurrency"] != 1),
    Fold("with a warm cache", "--all", None, lambda group: group["prompt_cache"] == "warm"),
    Fold("in the cloud", "--placement cloud", "placement", lambda group: group["placement"] == "cloud"),
    Fold("on the CPU", "--placement cpu", "placement", lambda group: group["placement"] == "cpu"),
    Fold("speculative", "--speculative", "speculative", lambda group: group["speculative"]),
    Fold("at depth", "--depth deep", "depth", lambda group: group["depth_from"]),
    Fold("offloaded", "--placement hybrid", "placement", lambda group: group["placement"] == "hybrid"),
)
MORE = Fold("more like those shown", "--all", None, lambda group: True)


def folded(groups: Sequence[Record], filters: Filters) -> tuple[list[Record], list[str]]:
    """The groups to show, and a phrase for each kind of the rest. With no plain group, the plainest are shown."""
    folds = [fold for fold in FOLDS if not fold.asked_by or getattr(filters, fold.asked_by) is None]

    def departures(group: Record) -> list[bool]:
        return [bool(fold.holds(group)) for fold in folds]

    allowed = min(map(departures, groups), default=[])
    shown, counts = list[Record](), Counter[Fold]()
    for _, of_metric in groupby(groups, lambda group: (group["metric"], group["scope"])):
        setups = Counter[tuple[str, str]]()
        for group in of_metric:
            beyond = (fold for fold, has, may in zip(folds, departures(group), allowed, strict=True) if has > may)
            setup = group["model"], group["hardware"]
            is_full = setups[setup] >= GROUPS_OF_A_SETUP if setup in setups else len(setups) >= SETUPS_OF_A_METRIC
            if fold := next(beyond, MORE if is_full else None):
                counts[fold] += 1
            else:
                setups[setup] += 1
                shown.append(group)
    return shown, [
        f"{counts[fold]:,} {fold.words} ({fold.option})" for fold in (MORE, *reversed(FOLDS)) if counts[fold]
    ]
