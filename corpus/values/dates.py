"""Dates as scrapes write them, as UTC. A time with no zone is taken to be UTC."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import NamedTuple

# A count of seconds this large lies past the year 5000, so it counts milliseconds or less.
_MAX_EPOCH_SECONDS = 1e11
# A smaller number is a year, a flag or a spreadsheet's count of days.
_MIN_EPOCH_SECONDS = 1e8
_SPREADSHEET_DAYS = range(36_000, 55_000)
_MAX_DATE_CHARS = 100
_YEARS = range(1970, 2100)
_NO_DATE = frozenset(("", "0", "0.0", "1", "false", "true", "none", "null", "nan", "nat", "na", "n/a", "-"))
_PACKED = re.compile(r"((?:199|20\d)\d[01]\d[0-3]\d)(\d{4}|\d{6})?")
_EPOCH = re.compile(r"\d+(?:[.,]\d+)?")
# As on the pages of Hacker News.
_ISO_AND_EPOCH = re.compile(r"[\d-]{10}T[\d:]{8} (\d{10})")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
# To dateutil, as to POSIX, "GMT-0800" lies east of Greenwich. A browser puts the zone's name after it.
_WORDS_AROUND_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)|(?<=\d) \([^()]*\)$")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([./-] ?)(\d\d?)\2\d\d")
_HOURS_EAST = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_ZONES = {name: hours * 3600 for name, hours in _HOURS_EAST.items()}


class Either(NamedTuple):
    """A date such as 04/03/2025, read in both ways. A way that gives no date is None."""

    day_first: datetime | None
    month_first: datetime | None


def parse_date(value: object) -> datetime | Either | None:
    """None where the value says that there is no date; ValueError where it is unreadable."""
    try:
        if isinstance(value, int | float):
            if 1e9 <= value < 4e9:
                return datetime.fromtimestamp(value, UTC)
            # Reddit's `edited` may be true or false.
            return _from_string(f"{value:f}".rstrip("0").rstrip(".")) if value > 1 else None
        if isinstance(value, str):
            return _from_string(value.strip())
        if isinstance(value, date):
            return _in_utc(datetime.fromisoformat(value.isoformat()))
    except (OverflowError, OSError):
        raise ValueError("is out of range") from None
    if value is None:
        return None
    raise ValueError("is not a date")


def _from_string(text: str) -> datetime | Either | None:
    if text.lower() in _NO_DATE:
        return None
    if len(text) > _MAX_DATE_CHARS:
        raise ValueError("is not a date")
    if twice := _ISO_AND_EPOCH.fullmatch(text):
        text = twice[1]
    if _EPOCH.fullmatch(text):
        if packed := _PACKED.fullmatch(text):
            with suppress(ValueError):
                return _in_utc(datetime.fromisoformat(f"{packed[1]}T{packed[2] or '00'}"))
        return _from_epoch(float(text.replace(",", ".")))
    with suppress(ValueError):
        return _in_utc(datetime.fromisoformat(text))
    if _ROUNDED.fullmatch(text):
        raise ValueError("was rounded by a spreadsheet")
    return _from_words(_WORDS_AROUND_OFFSET.sub("", text))


def _from_epoch(seconds: float) -> datetime:
    if int(seconds) in _SPREADSHEET_DAYS:
        raise ValueError("looks like a spreadsheet's count of days")
    if seconds < _MIN_EPOCH_SECONDS:
        raise ValueError("is not a date")
    for _ in ("milliseconds", "microseconds", "nanoseconds"):
        if seconds >= _MAX_EPOCH_SECONDS:
            seconds /= 1000
    if seconds >= datetime(_YEARS.stop, 1, 1, tzinfo=UTC).timestamp():
        raise ValueError("is out of range")
    return datetime.fromtimestamp(seconds, UTC)


def _from_words(text: str) -> datetime | Either:
    from dateutil import parser

    # Two readings that differ in all they would assume: only a whole, unambiguous date comes out the same.
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            one = parser.parse(text, default=datetime(2000, 1, 1), tzinfos=_ZONES)
            other = parser.parse(text, default=datetime(2004, 3, 3), tzinfos=_ZONES, dayfirst=not text[:4].isdecimal())
    except (ValueError, ArithmeticError, parser.UnknownTimezoneWarning):
        raise ValueError("is not a date") from None
    if (numbers := _DAY_AND_MONTH.search(text)) and (first := int(numbers[1])) != (second := int(numbers[3])):
        return Either(
            _in_utc(other) if (other.day, other.month) == (first, second) else None,
            _in_utc(one) if (one.month, one.day) == (first, second) else None,
        )
    if one != other:
        raise ValueError("is not a whole date")
    return _in_utc(one)


def _in_utc(moment: datetime) -> datetime:
    if moment.year not in _YEARS:
        raise ValueError("is out of range")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
