"""Short names for reports, cards and plots, which stay the same from one build to the next."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from benchsift.warehouse.answers.selection import Record


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def grouped(rows: Iterable[Record], columns: Sequence[str]) -> list[list[Record]]:
    """The rows that are alike in these columns, in the order given."""
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return list(groups.values())
