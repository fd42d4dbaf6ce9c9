"""Reads the count and the memory size that stand around a device's name."""

from functools import cache
from typing import NamedTuple

import regex

from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.normalize.hardware.cues import any_of, cue, ending_at, starting_at
from benchsift.normalize.hardware.index import Name
from benchsift.normalize.values import Device

LANE_REACH = 25
TIMES = r"[x×*]"
NUMBER_START = r"(?<![\w.$€£]|\d[,/-])"
GIGABYTES = r"(?:gi?b(?:'?s)?|gigs?|gigabytes?|g)(?![a-z]|/s)"
SIZE = rf"(?P<size>\d{{1,4}})[ -]?{GIGABYTES}"
# "The 3090's bandwidth" is one card.
POSSESSED = r"(?:\d+ ?gb|v?ram|memory|bandwidth|speed|performance|power|price)\b"
MARK = r"(?:\((?:r|tm)\)|[®™])?"
LANE_WIDTHS = (1, 4, 8)
SLOT_WIDTH = 16


class Counted(NamedTuple):
    """A device with the span of its count, name and size. `branded` when a maker or a noun like "card" is beside it."""

    start: int
    end: int
    name: Name
    device: Device
    counted: bool
    branded: bool


class _Patterns:
    def __init__(self) -> None:
        count_word = "|".join(cue("counts", "words"))
        count = (
            rf"(?:{NUMBER_START}|(?<=[a-z],))(?P<times>[1-9]\d{{0,2}}) ?{TIMES}[ -]?"
            rf"|{NUMBER_START}(?P<times>[2468])"
            rf"|(?<![\w.]){TIMES}(?P<times_first>[1-9]\d?) "
            rf"|\((?P<times>[1-9]\d?)x?\) ?"
            rf"|\b(?P<word>{count_word})(?: of(?: the| my| these| those)?| x)?[ -]"
            rf"|{NUMBER_START}(?P<bare>[1-9]\d?)(?: of(?: the| my| these| those)?)? "
        )
        maker = rf"(?P<maker>(?:(?<=\dx)|(?<![a-z]))(?:{'|'.join(cue('around', 'makers'))})){MARK}[ _-]{{0,2}}"
        size_first = rf"(?:(?<![\w.])|(?<=\dx)){SIZE}(?: (?:of )?(?:v?ram|unified memory))? "
        filler = rf"{maker}|{any_of('around', 'adjectives')} |\d+[ -]cores? |{size_first}"
        self.before = regex.compile(rf"(?r)(?:{count})?(?:{filler}){{0,5}}")
        self.edition = regex.compile(
            rf"(?P<plural>s\b|'s\b(?! {POSSESSED}))?(?:[ -]?{any_of('around', 'editions')}){{0,4}}(?P<plural>s\b)?"
            rf"(?: (?P<noun>(?:{'|'.join(cue('around', 'nouns'))})(?P<plural>s)?)\b(?!:))?"
        )
        cores = r"(?:[ ,(]{1,3}\d+[ -]?(?:c|cores?)\b(?: [cg]pu)?\)?){0,2}"
        self.size = regex.compile(
            rf"{cores}(?P<link>[ _-]{{0,3}}\(?|, | (?:with|w/|and) ?){SIZE}"
            rf"(?:(?: of)? (?P<video>vram|gddr\dx?|hbm\w*))?"
            rf"(?P<host>(?= (?:{any_of('memory', 'host_adjectives')} )*{any_of('memory', 'host')}))?"
            rf"(?! (?:ssd|nvme|storage|model|file))(?: each| (?P<total>total))?(?:(?<=\([^()]{{1,30}})\))?"
            rf"(?: (?:card|gpu)(?P<plural>s)?\b)?"
        )
        self.count_after = regex.compile(
            rf"(?: ?{TIMES} ?(?P<times>[1-9]\d?)| ?\((?:{TIMES} ?(?P<times>[1-9]\d?)|(?P<times>[1-9]\d?) ?{TIMES})\))"
            rf"(?![\w%]|[.,]\d| ?{GIGABYTES}| {any_of('counts', 'ratio_after')})"
        )
        self.joining = regex.compile(rf"(?:[ ,(-]|{any_of('around', 'joining')}){{0,12}}")
        self.lanes = regex.compile(any_of("counts", "lanes"))
        self.owning = regex.compile(rf"(?r)(?:{any_of('counts', 'owning')}|^|[\n:(,|]) ?")
        self.no_count = regex.compile(r"(?r)(?:pci-?e?|gen ?\d|[345]\.0|[\d.]+x?/) ?")


_patterns = cache(_Patterns)


def read_amounts(lower: str, name: Name, floor: int = 0) -> Counted:
    """The device that `name` is, with the words around it. Nothing before `floor` is taken."""
    patterns = _patterns()
    before = ending_at(patterns.before, lower, name.start, floor)
    edition = starting_at(patterns.edition, lower, name.end)
    assert before and edition  # both may be empty
    plural, end = bool(edition["plural"]), edition.end()
    count_after, end = _count_after(lower, end)
    size = starting_at(patterns.size, lower, end)
    count = _count_before(lower, before, plural or bool(size and size["plural"]))
    memory = _memory(name.entry, size, count or count_after) if size else None
    if size and memory:
        plural, end = plural or bool(size["plural"]), size.end()
        if not count_after:
            count_after, end = _count_after(lower, end)
    start = before.start() if count else min([name.start, *before.starts("maker")])
    if not memory and before["size"] and (memory := _each(name.entry, int(before["size"]), count, loose=False)):
        start = min(start, before.start("size"))
    count = count or count_after
    device = Device(name.entry.name, count or (None if plural else 1), memory)
    return Counted(start, end, name, device, count is not None, bool(before["maker"] or edition["noun"]))


def join_names(lower: str, first: Counted, second: Counted, name: Name) -> Counted | None:
    """Both as one device called `name`, if only joining words stand between them."""
    if (first.counted and second.counted) or not _patterns().joining.fullmatch(lower, first.end, second.start):
        return None
    count = second.device.count if second.counted or first.device.count == 1 else first.device.count
    device = Device(name.entry.name, count, first.device.memory_gb or second.device.memory_gb)
    closes = "(" in lower[first.end : second.start] and lower.startswith(")", second.end)
    return Counted(first.start, second.end + closes, name, device, first.counted or second.counted, branded=True)


def _count_before(lower: str, before: regex.Match[str], plural: bool) -> int | None:
    if before["word"]:
        return int(cue("counts", "words")[before["word"]])
    if before["bare"]:
        return int(before["bare"]) if plural or ending_at(_patterns().owning, lower, before.start()) else None
    times = before["times"] or before["times_first"]
    if not times or ending_at(_patterns().no_count, lower, before.start()):
        return None
    return None if before["times_first"] and _is_lanes(lower, before, int(times)) else int(times)


def _count_after(lower: str, position: int) -> tuple[int | None, int]:
    match = starting_at(_patterns().count_after, lower, position)
    if not match or _is_lanes(lower, match, int(match["times"])):
        return None, position
    return int(match["times"]), match.end()


def _is_lanes(lower: str, match: regex.Match[str], number: int) -> bool:
    if number not in LANE_WIDTHS:
        return number == SLOT_WIDTH
    if match[0].endswith("(x8)"):
        return True
    start = max(match.start() - LANE_REACH, 0)
    start = max(start, lower.rfind("\n", start, match.start()))
    return bool(_patterns().lanes.search(lower[start : match.end() + LANE_REACH].lstrip("\n").partition("\n")[0]))


def _memory(entry: DeviceEntry, size: regex.Match[str], count: int | None) -> float | None:
    if entry.kind == "gpu" and size["host"] is not None:
        return None
    if size["total"] and count:
        return _each(entry, int(size["size"]) // count, 1, loose=True)
    return _each(entry, int(size["size"]), count, loose=not size["link"].strip(" (-_") or bool(size["video"]))


def _each(entry: DeviceEntry, size: int, count: int | None, *, loose: bool) -> float | None:
    """The memory of each device, where a size may be that of one, of all, or of something else."""
    if entry.kind == "cpu" or not size:
        return None
    if size in entry.memory_gb or (entry.kind == "unified" and not entry.memory_gb):
        return float(size)
    if count and size / count in entry.memory_gb:
        return size / count
    if entry.covers and entry.kind == "unified" and size > max(entry.memory_gb):
        return float(size)
    if not entry.memory_gb:
        return float(size) if loose else None
    rebuilt = entry.kind == "gpu" and loose and size / 2 in entry.memory_gb
    return float(size) if rebuilt else None
