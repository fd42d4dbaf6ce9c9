"""Whether a file writes the day or the month first is decided from all of its dates."""

import pickle
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from benchsift.corpus.post import InputError, Item, Post
from benchsift.corpus.values.dates import Either, parse_date

_MAX_HELD_BYTES = 1 << 24
_ADVICE = "posts with such dates were read without them (write dates as 2025-01-31)"


class Dates:
    """Reads the dates of one file. Its posts must pass through `settled`, as they may hold an `Either` until then."""

    def __init__(self, *, day_first: bool = False) -> None:
        self.line: int | None = None
        self._orders = {"day_first"} if day_first else set()
        self._undecided: InputError | None = None
        self._unreadable: InputError | None = None

    def read(self, value: object) -> Any:
        try:
            found = parse_date(value)
        except ValueError as error:
            self._unreadable = self._unreadable or self._error(value, str(error))
            return None
        if not isinstance(found, Either):
            return found
        if found.day_first and found.month_first:
            self._undecided = self._undecided or self._error(value, "is ambiguous: the day or the month may be first")
            return found
        if found.day_first or found.month_first:
            self._orders.add("day_first" if found.day_first else "month_first")
        else:
            self._unreadable = self._unreadable or self._error(value, "is not a date")
        return found.day_first or found.month_first

    def settled(self, items: Iterator[Item]) -> Iterator[Item]:
        for item in items:
            if self._undecided:
                yield from self._held_to_the_end(item, items)
                if len(self._orders) != 1:
                    yield self._undecided
                break
            yield item
        if self._unreadable:
            yield self._unreadable

    def _held_to_the_end(self, first: Item, others: Iterator[Item]) -> Iterator[Item]:
        with tempfile.SpooledTemporaryFile(_MAX_HELD_BYTES) as held:
            pickle.dump(first, held)
            for item in others:
                pickle.dump(item, held)
            end = held.tell()
            held.seek(0)
            while held.tell() < end:
                item = pickle.load(held)
                if isinstance(item, Post):
                    item = replace(item, created=self._decide(item.created), edited=self._decide(item.edited))
                yield item

    def _decide(self, date: datetime | Either | None) -> datetime | None:
        if not isinstance(date, Either):
            return date
        if len(self._orders) != 1:
            return None
        return date.day_first if "day_first" in self._orders else date.month_first

    def _error(self, value: object, fault: str) -> InputError:
        return InputError(f"the date {str(value)[:40]!r} {fault}; {_ADVICE}", self.line)
