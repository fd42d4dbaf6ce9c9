"""CSV and TSV, as spreadsheets save them: any usual delimiter, title rows above the header, and blank rows."""

import csv
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import chain

from benchsift.corpus.content import Content
from benchsift.corpus.formats.header import MAX_HEADER_LINE, Header
from benchsift.corpus.limits import MAX_RECORD_CHARS, too_long
from benchsift.corpus.post import InputError

_DELIMITERS = ",;\t|"
# A file with one column has no delimiter, so its commas are text.
_NO_DELIMITER = "\x1f"
_MAX_HEADER_CHARS = 100_000
_MAX_NAME_WORDS = 4
# Lines may stand above a header in a file whose name does not say that it is a table, if it names this many fields.
_MAX_TITLE_LINES = 3
_SURE_FIELDS = 3

_Line = tuple[int, str | InputError]


def delimited_rows(content: Content, given: Mapping[str, str]) -> Iterator[tuple[int, object]]:
    """Each row's first line and its cells by name, or an InputError for a bad row."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS + 1))
    if not content.text_head:
        yield from (line for line in content.lines() if isinstance(line[1], InputError))
        return
    header = _find_header(content, given)
    lines = (line for line in content.lines() if line[0] > header.line)
    for line, row in _rows(_LineFeed(lines, content), header):
        if isinstance(row, InputError):
            yield line, row
        elif header.is_data(row):
            yield line, header.record(row)


def starts_as_table(content: Content, given: Mapping[str, str], fields: int) -> bool:
    """Whether the text starts with a header that names the text, and this many `fields` in all, above a row."""
    header = _likeliest_header(content, given)
    lines = content.first_lines(MAX_HEADER_LINE + 1)
    above, below = lines[: header.line - 1], lines[header.line :]
    if not header.text_columns or len(header.names) < 2 or len(header.roles) < fields:
        return False
    # A post may quote a table, or hold one in Markdown.
    if header.delimiter == "|" and not header.names[0]:
        return False
    lines_above = [line for line in above if line.strip(f" {header.delimiter}") and not line.startswith("sep=")]
    if lines_above and (len(lines_above) > _MAX_TITLE_LINES or len(header.roles) < _SURE_FIELDS):
        return False
    is_short = all(len(name.split()) <= _MAX_NAME_WORDS for name in header.names)
    return is_short and header.delimiter in next(filter(str.strip, below), "")


def _find_header(content: Content, given: Mapping[str, str]) -> Header:
    header = _likeliest_header(content, given)
    if fault := content.fault_in(content.first_lines(header.line)[-1], header.line):
        raise fault
    header.check(given)
    return header


def _likeliest_header(content: Content, given: Mapping[str, str]) -> Header:
    """Of the first lines, each split in every way, the one that names the most fields."""
    lines = [line[:_MAX_HEADER_CHARS] for line in content.first_lines(MAX_HEADER_LINE)]
    candidates = (
        Header.of(number, _cells(line, delimiter), given, delimiter, is_padded=f"{delimiter} " in line)
        for number, line in enumerate(lines, 1)
        for delimiter in chain(_NO_DELIMITER, filter(line.__contains__, _DELIMITERS))
    )
    return max(candidates, key=lambda header: header.likeness)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


class _LineFeed:
    """Gives lines to the CSV parser, and keeps those of the row that it is reading."""

    def __init__(self, lines: Iterator[_Line], content: Content) -> None:
        self._lines = lines
        self._content = content
        self._again: deque[_Line] = deque()
        self._length = 0
        self.row: list[_Line] = []
        self.fault: InputError | None = None

    def __iter__(self) -> "_LineFeed":
        return self

    def __next__(self) -> str:
        number, line = item = self._again.popleft() if self._again else next(self._lines)
        self.row.append(item)
        if isinstance(line, InputError):
            raise csv.Error(line.cause)
        self._length += len(line) + 1
        if self._length > MAX_RECORD_CHARS:
            raise csv.Error(too_long("row"))
        self.fault = self.fault or self._content.fault_in(line, number)
        return line + "\n"

    def start_row(self) -> None:
        self.row, self._length, self.fault = [], 0, None

    def give_back_all_but_first(self) -> None:
        self._again.extendleft(reversed(self.row[1:]))


def _rows(feed: _LineFeed, header: Header) -> Iterator[tuple[int, list[str] | InputError]]:
    reader = csv.reader(feed, delimiter=header.delimiter, skipinitialspace=header.is_padded, strict=True)
    given_back_until = 0
    while True:
        feed.start_row()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            line, text = feed.row[0]
            # A stray quote swallows the rows below it. They are read again, but only once.
            if line >= given_back_until:
                given_back_until = feed.row[-1][0]
                feed.give_back_all_but_first()
            yield line, feed.fault or _unquoted_cells(text, header) or _describe(error)
        else:
            line = feed.row[0][0]
            is_doubtful = line <= given_back_until and any(cells) and len(cells) != len(header.names)
            yield line, feed.fault or (header.wrong_width(cells) if is_doubtful else cells)


def _unquoted_cells(line: str | InputError, header: Header) -> list[str] | None:
    """Many programs write TSV with no quoting, so a quote there may be text."""
    cells = line.split("\t") if isinstance(line, str) and header.delimiter == "\t" else []
    return cells if len(cells) == len(header.names) else None


def _describe(error: csv.Error) -> InputError:
    is_about_quotes = "expected" in str(error)
    return InputError("a quoted cell is not closed, or a quote in it is not doubled" if is_about_quotes else str(error))
