"""llama-bench's columns `dev` ("CUDA1") and `ts` ("0.00/1.00") pick from the list of devices above its table."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

import regex

from benchsift.extract.engine_output.setup import rig_of
from benchsift.extract.figure import Figure
from benchsift.extract.layout.page import Page
from benchsift.extract.layout.tables import Cell, Row, Table
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import START, MentionIndex
from benchsift.extract.text.beside import Before
from benchsift.normalize.canonical import Device

BACKEND = r"(?:cuda|rocm|vulkan|sycl|musa)"
DEVICES = regex.compile(rf"(?i){BACKEND}\d{{1,2}}(?:[/,]{BACKEND}\d{{1,2}}){{0,31}}")
SHARES = regex.compile(r"\d+\.\d+(?:/\d+\.\d+){1,31}")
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
        dev, split = _column(table, "dev"), _column(table, "ts")
        if dev is None and split is None:
            continue
        stop = bisect_left(hardware, table.rows[0].cells[0].start, key=START)
        for device in hardware[reached:stop]:
            if line := LISTED.match(page.lower, device.start):
                listed[bool(line["vulkan"]), int(line["number"])] = device
        reached = stop
        for row in table.body:
            cell, numbers = _used(row, dev, split, is_vulkan=any(vulkan for vulkan, _ in listed))
            if numbers and all(number in listed for number in numbers):
                yield row, rig_of(sorted((listed[number] for number in numbers), key=START))
            elif cell and numbers:
                cards, traits = Device("GPU", len(numbers)), frozenset({"gpu", "counted"})
                mentions.add([Mention("unnamed_gpu", cell.start, cell.end, cards, "devices of a row", traits=traits)])


def _used(row: Row, dev: int | None, split: int | None, *, is_vulkan: bool) -> tuple[Cell | None, list[Number]]:
    """The devices that a row ran on, and the cell that says so."""
    if dev is not None and (cell := row.cell(dev)) and DEVICES.fullmatch(cell.text):
        return cell, [(backend.lower() == "vulkan", int(number)) for backend, number in ONE_DEVICE.findall(cell.text)]
    if split is not None and (cell := row.cell(split)) and SHARES.fullmatch(cell.text):
        return cell, [(is_vulkan, index) for index, share in enumerate(cell.text.split("/")) if float(share)]
    return None, []


def _column(table: Table, header: str) -> int | None:
    return next((cell.column for cell in table.header.cells if cell.text == header), None) if table.header else None
