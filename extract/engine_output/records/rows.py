"""Reads the outputs that have a header and rows: CSV, SQL's INSERT, and engines' own tables."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from benchsift.extract.engine_output.records.keys import KeyedFormat, Keys, key_of
from benchsift.extract.engine_output.run import NUMBER, TELLS_A_RESULT, Run, Value
from benchsift.extract.layout.tables import Table
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.gazetteers.outputs import output_formats

Span = tuple[int, int]

NAME = r'"?\w{1,40}+"?'
NAMES_BEFORE = regex.compile(rf'(?r)(?:{NAME}, ?){{0,80}}"?')
HEADER = regex.compile(rf"{NAME}(?:, ?{NAME}){{3,100}}+(?P<sql>\) VALUES \()?(?P<line_end>[ \t\r]*+\n)?")
QUOTED = r""""(?P<value>[^"\n]{0,2000}+)"|'(?P<value>[^'\n]{0,2000}+)'"""
FIELD = regex.compile(rf"[ \t]*+(?:{QUOTED}|(?P<value>[^,\n]{{0,400}}+)),")
LAST_FIELD = regex.compile(rf"[ \t]*+(?:{QUOTED}|(?P<value>[^,\s]{{0,400}}+))")
REST_OF_THE_LINE = regex.compile(r"[^\n]{0,2000}+")
BETWEEN_ROWS = regex.compile(r"[\s>]{0,200}+")
# Windows' console shows ± as ┬▒.
LEADING_NUMBER = regex.compile(rf"{NUMBER}(?= *(?:$|±|┬▒|\+/?-|\(|[x×]$|t(?:ok)?/s$))")
LONGEST_HEADER = 4000


def header_phrases() -> Iterator[Phrase]:
    return (Phrase("header key", key) for key in output_formats().telling_keys)


def read_csv(passage: Passage, keys: Keys) -> tuple[list[Run], list[Span]]:
    """The runs, and the spans of their headers and rows."""
    text, runs, reached = passage.text, [], 0
    spans: list[Span] = []
    for hit in passage.hits("header key"):
        before = hit.start >= reached and NAMES_BEFORE.match(text, max(hit.start - LONGEST_HEADER, reached), hit.start)
        header = before and HEADER.match(text, before.start(), before.start() + LONGEST_HEADER)
        if not header:
            continue
        names = [key_of(name) for name in header[0].removesuffix(") VALUES (").split(",")]
        reached = header.end()
        if listed := keys.format_of(names):
            for fields, end in _csv_rows(text, header, len(names)):
                runs.append(run_of(text, listed, zip(names, fields, strict=True)))
                runs[-1].header = header.span()
                reached = end
            spans.append((header.start(), reached))
    return runs, spans


def read_table(text: str, table: Table, keys: Keys) -> tuple[list[Run], list[Span]]:
    """The runs, and the spans of the cells that the table's format explains."""
    names = {cell.column: key_of(cell.text) for cell in table.header.cells} if table.header else {}
    listed = keys.format_of(names.values())
    if listed is None or table.header is None:
        return [], []
    known = {column: name for column, name in names.items() if name in listed.slots}
    rows = [[cell for cell in row.cells if cell.column in known] for row in table.body]
    runs = [run_of(text, listed, ((known[cell.column], (cell.start, cell.end)) for cell in cells)) for cells in rows]
    for run in runs:
        run.header = (table.header.cells[0].start, table.header.cells[-1].end)
    is_result = {
        column: listed.slots[name].role in (*TELLS_A_RESULT, "generated", "prompt", "n")
        for column, name in known.items()
    }
    spans = [
        (cell.start, cell.end)
        for run, cells in zip(runs, rows, strict=True)
        for cell in cells
        if is_result[cell.column] and run.results
    ]
    return runs, spans


def _csv_rows(text: str, header: regex.Match[str], width: int) -> Iterator[tuple[Sequence[Span], int]]:
    """Each row's fields, and its end. Fields are counted, since the lines may have been run together."""
    position = header.end()
    while gap := BETWEEN_ROWS.match(text, position):
        position, fields = gap.end(), []
        for pattern in (*[FIELD] * (width - 1), LAST_FIELD):
            found = pattern.match(text, position)
            if found is None:
                return
            fields.append(found.span("value"))
            position = found.end()
        if header["line_end"] and (rest := REST_OF_THE_LINE.match(text, position)):
            position = rest.end()
        yield fields, position
        if header["sql"]:
            return


def run_of(text: str, listed: KeyedFormat, fields: Iterable[tuple[str, Span]]) -> Run:
    run = Run(listed.name, engine=listed.engine)
    for name, (start, end) in fields:
        if slot := listed.slots.get(name):
            # "78.58 ± 0.10" is its mean.
            is_number = slot.role in TELLS_A_RESULT or slot.role == "concurrency"
            number = LEADING_NUMBER.match(text[start:end]) if is_number else None
            stop = start + number.end() if number else end
            if number or not is_number:
                run.add(Value(slot, start, stop, text[start:stop]))
    return run
