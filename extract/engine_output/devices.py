"""llama-bench's `dev` column holds numbers such as "CUDA1", which the list of devices above its table explains."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

import regex

from benchsift.extract.engine_output.setup import rig_of
from benchsift.extract.figure import Figure
from benchsift.extract.layout.page import Page
from benchsift.extract.layout.tables import Row, Table
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import START, MentionIndex
from benchsift.extract.text.beside import Before

BACKEND = r"(?:cuda|rocm|vulkan|sycl|musa)"
DEVICES = regex.compile(rf"(?i){BACKEND}\d{{1,2}}(?:[/,]{BACKEND}\d{{1,2}}){{0,31}}")
ONE_DEVICE = regex.compile(rf"(?i)(?P<backend>{BACKEND})(?P<number>\d+)")
LISTED = Before(r"(?:\bdevice (?P<number>\d{1,2}):|(?P<vulkan>ggml_vulkan): (?P<number>\d{1,2}) =) (?:[a-z()]+ ){0,3}")

# Vulkan numbers the devices on its own.
Number = tuple[bool, int]


def name_devices(figures: Iterable[Figure], page: Page, mentions: MentionIndex) -> None:
    rigs = dict(_rigs(page, mentions))
    for figure in figures if rigs else ():
        cell = page.layout.place(figure.start).cell
        if cell and cell.row in rigs:
            figure.given = figure.given | {"hardware": rigs[cell.row]}


def _rigs(page: Page, mentions: MentionIndex) -> Iterator[tuple[Row, Mention]]:
    listed: dict[Number, Mention] = {}
    hardware, reached = mentions.of("hardware"), 0
    for table in page.layout.tables:
        if (column := _dev_column(table)) is None:
            continue
        stop = bisect_left(hardware, table.rows[0].cells[0].start, key=START)
        for device in hardware[reached:stop]:
            if line := LISTED.match(page.lower, device.start):
                listed[bool(line["vulkan"]), int(line["number"])] = device
        reached = stop
        for row in table.body:
            cell = row.cell(column)
            used = ONE_DEVICE.findall(cell.text) if cell and DEVICES.fullmatch(cell.text) else []
            numbers = [(backend.lower() == "vulkan", int(number)) for backend, number in used]
            if numbers and all(number in listed for number in numbers):
                yield row, rig_of(sorted((listed[number] for number in numbers), key=START))


def _dev_column(table: Table) -> int | None:
    return next((cell.column for cell in table.header.cells if cell.text == "dev"), None) if table.header else None
