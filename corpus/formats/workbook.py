"""Excel's `.xlsx`: each sheet is a table."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any

from benchsift.corpus.formats.header import MAX_HEADER_LINE, Header
from benchsift.corpus.limits import MAX_SHEET_ROWS
from benchsift.corpus.post import InputError, Item
from benchsift.corpus.records.reader import RecordReader

# Excel keeps 15 digits of a number.
_ROUNDED = 10**15


def read_workbook(file: IO[bytes], given: Mapping[str, str], spend: Callable[[int], None]) -> Iterator[Item]:
    """`spend` is told the size of each row: a sheet may name one long text any number of times."""
    import openpyxl

    with _as_input_error():
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    unread: list[InputError] = []
    tables = 0
    for sheet in book.worksheets:
        place = f"sheet {sheet.title!r}: " if len(book.worksheets) > 1 else ""
        rows = _rows(sheet, spend)
        top = list(islice(rows, MAX_HEADER_LINE))
        if not top:
            continue
        header = max((Header.of(*row, given) for row in top), key=lambda header: header.likeness)
        try:
            header.check(given)
        except InputError as error:
            unread.append(InputError(place + error.cause, error.line))
            continue
        tables += 1
        data = (row for row in chain(top, rows) if row[0] > header.line and header.is_data(row[1]))
        records = ((line, header.record(_as_wide_as(header, cells))) for line, cells in data)
        for item in RecordReader(given).posts(records):
            yield InputError(place + item.cause, item.line) if isinstance(item, InputError) else item
    yield from (error.cause if tables else error for error in unread)


def _rows(sheet: Any, spend: Callable[[int], None]) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, with their numbers."""
    # Other programs than Excel state a sheet's size wrongly.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with _as_input_error():
            batch = list(islice(rows, MAX_HEADER_LINE))
        if not batch:
            return
        for number, values in batch:
            if number > MAX_SHEET_ROWS:
                raise InputError(f"the sheet has more than the limit of {MAX_SHEET_ROWS:,} rows")
            cells = list(map(_text, values))
            spend(len(cells) + sum(map(len, cells)))
            if any(cells):
                yield number, cells


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")
    if isinstance(value, int | float) and abs(value) >= _ROUNDED:
        return f"{value:.14E}" if abs(value) < 1e300 else str(value)
    return "" if value is None else str(value)


def _as_wide_as(header: Header, cells: list[str]) -> list[str]:
    """A sheet's cells cannot slip into other columns, so one outside the table is only a remark."""
    return (cells + [""] * len(header.names))[: len(header.names)]


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise InputError(f"not a whole, readable workbook ({error})") from None
