"""Marks the settings in a table's bare cells: `99` under `ngl`, `4` under `Bits`, `8` beside `Concurrency`."""

from collections.abc import Iterator

import regex

from benchsift.extract.columns.meanings import TableMeanings
from benchsift.extract.layout.tables import Cell
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.counts.extractor import COUNT
from benchsift.normalize.names import Names
from benchsift.normalize.quantities.numbers import read_token_count

LEADING_COUNT = regex.compile(rf"[~≈c]?{COUNT}(?![\d.%]| ?[gm]i?b| ?t/s| ?tok/s| ?m?s\b)")
SMALL_NUMBER = regex.compile(r"\d{1,4}(?:\.\d{1,2})?")
COUNT_KINDS = {
    "depth": "depth",
    "prompt": "depth",
    "tokens": "tokens",
    "context": "context",
    "concurrency": "concurrency",
}
MOST_REQUESTS = 4096
# Under "batch", a smaller number counts requests, and a larger one is the flag that counts tokens.
LEAST_BATCH = 256


def column_mentions(meanings: TableMeanings, names: Names) -> Iterator[Mention]:
    table = meanings.table
    header_cells = table.header.cells if table.header else []
    flags = {cell.column: names.flags.column(cell.text) for cell in header_cells}
    # A batched benchmark's N_KV is summed over its requests, so it is no depth.
    summed = meanings.has_column("concurrency") and meanings.has_column("prompt")
    for row in table.rows:
        kv: dict[str, Mention] = {}
        row_flag = names.flags.column(row.cells[0].text)
        for cell in row.cells:
            role = meanings.of(cell).role
            flag = flags.get(cell.column) if cell.header else None
            flag = flag or (row_flag if cell.column and row is not table.header else None)
            if not cell.text or role in ("speed", "ttft") or (role == "depth" and summed):
                continue
            if role == "concurrency" and flag and cell.text.isdigit() and int(cell.text[:9]) >= LEAST_BATCH:
                role = ""
            if mention := _setting(cell, role, meanings, names) or (flag and _flag(cell, flag, names)):
                if role in ("kv_k", "kv_v"):
                    kv[role] = mention
                else:
                    yield mention
        if kv:
            start, end = min(side.start for side in kv.values()), max(side.end for side in kv.values())
            sides = tuple(kv[side].value[0] if side in kv else None for side in ("kv_k", "kv_v"))
            yield Mention("kv", start, end, sides, "table column", all(side.known for side in kv.values()))


def _setting(cell: Cell, role: str, meanings: TableMeanings, names: Names) -> Mention | None:
    text = cell.text.lower()
    if role in COUNT_KINDS and (match := LEADING_COUNT.match(text)):
        count = read_token_count(match["count"])
        if count is not None and (role != "concurrency" or (match["count"].isdigit() and 0 < count <= MOST_REQUESTS)):
            traits = frozenset({f"{role} {'column' if meanings.column(cell).role else 'row'}"})
            return Mention(
                COUNT_KINDS[role], cell.start, cell.start + match.end(), count, "table column", traits=traits
            )
    elif role in ("bits", "bpw") and SMALL_NUMBER.fullmatch(text):
        if quant := names.quants.read(f"{text}-bit" if role == "bits" else f"{text}bpw"):
            return _in_cell("quant", cell, quant.value, known=quant.known)
    elif role == "size" and SMALL_NUMBER.fullmatch(text) and cell.header and "(b)" in cell.header.text.lower():
        if size := names.models.read(f"{text}B"):
            return _in_cell("model", cell, size.value, "size_only")
    elif role.startswith("kv"):
        sides = [
            names.kv_types.read(side.strip()) or names.kv_types.read(side.rpartition(" ")[2])
            for side in text.split("/", 1)
        ]
        if sides[0] and sides[-1]:
            return _in_cell("kv", cell, (sides[0].value, sides[-1].value), known=sides[0].known and sides[-1].known)
    return None


def _flag(cell: Cell, flag: str, names: Names) -> Mention | None:
    value = names.flags.typed(flag, cell.text)
    return None if value is None else _in_cell("flag", cell, (flag, value))


def _in_cell(kind: str, cell: Cell, value: object, *traits: str, known: bool = True) -> Mention:
    return Mention(kind, cell.start, cell.end, value, "table column", known, traits=frozenset({"column", *traits}))
