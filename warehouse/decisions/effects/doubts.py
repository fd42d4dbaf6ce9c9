"""Which of a row's doubts a correction settles."""

from collections.abc import Collection

from benchsift.extract.physics import TOO_FAST, TOO_MUCH_WORK, TOO_SMALL
from benchsift.extract.row import Doubt, Measurement

# Stands among the corrected fields when the row has taken in another telling of its number.
TELLINGS = "tellings"
# What physics holds a speed against. A correction of any of them has these doubts worked out again.
LOAD_FIELDS = frozenset(
    ("metric", "value", "model", "hardware", "quant", "scope", "concurrency", "placement", "host_ram_gb", "flags")
)
OF_PHYSICS = (TOO_FAST, TOO_MUCH_WORK, TOO_SMALL)
# A correction of the field that a doubt names always settles it. These reasons have other cures too.
ALSO_SETTLED_BY = {
    "may retell another number of the post": {TELLINGS},
    "the post has this number twice": {TELLINGS},
    "the number has no unit": {"metric"},
    "its column has no unit": {"metric"},
    "no model is named for it": {"model"},
    "no quant is named for it": {"quant"},
    "very fast for one stream": {"metric", "scope", "concurrency"},
    "fast for a rig that does not hold the model": {"model", "hardware", "quant", "metric"},
    "a CPU, where a GPU may have worked": {"placement"},
}


def doubts_besides(row: Measurement, corrected: Collection[str]) -> list[str]:
    return [text for text in row.doubts if not _is_settled(Doubt.parse(text), corrected)]


def _is_settled(doubt: Doubt, corrected: Collection[str]) -> bool:
    if doubt.reason in OF_PHYSICS:
        return not LOAD_FIELDS.isdisjoint(corrected)
    return doubt.field in corrected or not ALSO_SETTLED_BY.get(doubt.reason, set()).isdisjoint(corrected)


def is_forbidden(row: Measurement) -> bool:
    return any(Doubt.parse(text).reason in OF_PHYSICS for text in row.doubts)


def doubts_left(fresh: Measurement, seen: Measurement, corrected: Collection[str]) -> list[str]:
    """Those of the rules' row that stand, and what physics had against the row as it was corrected."""
    rechecked = [text for text in seen.doubts if Doubt.parse(text).reason in OF_PHYSICS]
    return doubts_besides(fresh, corrected) + ([] if LOAD_FIELDS.isdisjoint(corrected) else rechecked)
