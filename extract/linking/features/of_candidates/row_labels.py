"""What the rows of a table or list say about a name, beyond the mentions in them."""

from collections.abc import Iterator
from itertools import groupby

import regex

from benchsift.extract.layout.lines import Line
from benchsift.extract.layout.tables import Cell, Row, Table
from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.fields.field import Field
from benchsift.extract.mention import Mention
from benchsift.extract.reading import Reading
from benchsift.normalize.hardware.cues import starting_at

WORD = regex.compile(r"\p{L}{3}")
LIST_KEY = regex.compile(r"(?:[-*+•] |\d{1,2}[.)] )?(?P<key>[^:\n]{3,40}): ?~?(?=\d)")
PARAMETER_CELL = regex.compile(r"\d{1,4}\.\d\d [BM]")
# A label with any of these says something else about the run.
READ_KINDS = (
    "model", "hardware", "unnamed_gpu", "quant", "kv", "engine", "backend", "flag", "metric", "scope", "statistic",
    "workload", "placement", "depth", "tokens", "context", "concurrency",
)  # fmt: skip

Span = tuple[int, int]


def unread_candidates(field: Field, reading: Reading) -> Iterator[Candidate]:
    """Labels that stand where their neighbours name a model or a card, but name none that could be read.

    Such a row is about something else, and must not take the name of the row above or of the title.
    """
    if len(reading.figures) < 2:
        return
    kind = field.name
    columns = (column for table in reading.layout.tables for column in _columns(reading, table, kind))
    for labels, is_headed in (*columns, *((keys, False) for keys in _list_keys(reading))):
        named = sum(bool(reading.mentions.within(kind, *label)) for label in labels)
        if is_headed or (named and 3 * named >= len(labels)):
            for label in (label for label in labels if _is_unread(reading, label)):
                mention = Mention(kind, *label, None, "unread label")
                found = field.candidate(reading, None, [mention], "a label that names something unread")
                found.is_unread = True
                yield found


def _columns(reading: Reading, table: Table, kind: str) -> Iterator[tuple[list[Span], bool]]:
    """The first column, and any that is headed as holding this kind of name."""
    for head in table.header.cells if table.header else ():
        cues = reading.mentions.within("heading", head.start, head.end)
        is_headed = any(cue.value == kind and cue.end - cue.start == len(head.text) for cue in cues)
        if is_headed or head.column == 0:
            cells = (row.cell(head.column) for row in table.body)
            yield [(cell.start, cell.end) for cell in cells if cell and cell.text], is_headed


def _list_keys(reading: Reading) -> Iterator[list[Span]]:
    """The keys of each run of lines such as "Phi-4: 70 t/s"."""

    def key_of(line: Line) -> Span | None:
        key = starting_at(LIST_KEY, reading.passage.lower, line.start) if line.kind in ("item", "pair") else None
        return key.span("key") if key and key.end() in speeds else None

    speeds = {figure.start for figure in reading.figures if figure.is_speed}
    for _, keys in groupby(map(key_of, reading.layout.lines), key=bool):
        yield [key for key in keys if key]


def _is_unread(reading: Reading, label: Span) -> bool:
    has_word = WORD.search(reading.passage.lower, *label)
    is_ditto = any(cue.value.startswith("same") for cue in reading.mentions.within("sameness", *label))
    return bool(has_word) and not is_ditto and not any(reading.mentions.within(kind, *label) for kind in READ_KINDS)


def parameter_cell(row: Row) -> Cell | None:
    return next((cell for cell in row.cells if PARAMETER_CELL.fullmatch(cell.text)), None)


def counted_parameters(found: Candidate) -> float | None:
    """In billions. llama-bench names only an architecture, with a size that may be wrong, but counts the parameters."""
    cell = found.place.cell if "architecture" in found.mention.traits else None
    if not cell or not (counted := parameter_cell(cell.row)):
        return None
    count, scale = counted.text.split()
    return float(count) / (1 if scale == "B" else 1000)
