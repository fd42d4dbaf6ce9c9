"""Reads the count and the memory size that stand around a device's name."""

from functools import cache
from typing import NamedTuple

import regex

from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.normalize.canonical import Device
from benchsift.normalize.hardware.cues import CUES, any_of, ending_at, starting_at
from benchsift.normalize.hardware.index import Name

LANE_REACH = 25
TIMES = r"[x×*]"
NUMBER_START = r"(?<![\w.$€£]|\d[,/-])"
GIGABYTES = r"(?:gi?b(?:'?s)?|gigs?|gigabytes?|g)(?![a-z]|/s)"
SIZE = rf"(?P<size>\d{{1,4}})[ -]?{GIGABYTES}"
# "The 3090's bandwidth" is one card.
POSSESSED = r"(?:\d+ ?gb|\d+ (?:sms|cores)|v?ram|memory|bandwidth|speed|performance|power|price)\b"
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
    # A size that is written as the device's own, though the device is not sold with it.
    odd_size: int | None = None

    def renamed(self, entry: DeviceEntry, memory_gb: float | None) -> "Counted":
        name = self.name._replace(entry=entry, known=True)
        return self._replace(name=name, device=Device(entry.name, self.device.count, memory_gb), odd_size=None)


class _Patterns:
    def __init__(self) -> None:
        count_word = "|".join(CUES.counts.words)
        unit, chinese = any_of(CUES.counts.units), CUES.counts.chinese
        chinese_unit = f"[{''.join(chinese.units)}]"
        partitive = r"(?: of(?: the| my| these| those)?)?"
        count = (
            rf"(?:{NUMBER_START}|(?<=[a-z],))(?P<times>[1-9]\d{{0,2}}) ?{TIMES}(?:[ -]?| \(| {unit}(?::| -| \()? ?)"
            rf"|{NUMBER_START}(?:(?P<times>[2468])|(?P<times>[1-9]\d?)-(?=gpu))"
            rf"|(?<![\w.]){TIMES}(?P<times_first>[1-9]\d?) "
            rf"|[(\[](?P<times>[1-9]\d?)x?[)\]] ?|(?<=gpus? ?)\((?P<times>[1-9]\d?)x?\): ?"
            rf"|{NUMBER_START}(?P<times>[24])p "
            rf"|(?:{NUMBER_START}(?P<times>[1-9]\d?)|\b(?P<word>{count_word}))[ -]{unit}(?:{partitive} | \(|: )"
            rf"|(?:(?<!\d)(?P<times>[1-9]\d?) ?{chinese_unit}|(?P<word>[{''.join(chinese.words)}]){chinese_unit}?) ?"
            rf"|\b(?<!half an? |half[ -]|asus )(?P<word>{count_word})(?:(?:{partitive}| x)[ -])?"
            rf"|{NUMBER_START}(?:(?P<bare>[1-9]\d?)(?:{partitive}|-) |(?P<bare>[2-8])-)"
        )
        maker = rf"(?P<maker>(?:(?<=\dx)|(?<![a-z]))(?:{'|'.join(CUES.around.makers)})){MARK}[ _-]{{0,2}}"
        size_first = rf"(?:(?<![\w.])|(?<=\dx)){SIZE}(?: (?:of )?(?:v?ram|unified memory))? "
        filler = rf"(?:{maker}|{any_of(CUES.around.adjectives)} |\d+[ -]cores? |{size_first})"
        self.before = regex.compile(rf"(?r)(?:{count})?{filler}{{0,6}}")
        other_word = rf"(?<![\w-])(?!{any_of(CUES.counts.not_between)})[a-z][a-z-]{{1,15}} "
        self.counted_further = regex.compile(rf"(?r)(?:{count}){filler}{{0,3}}(?:{other_word}){{1,2}}{filler}{{0,4}}")
        self.may_be_counted = regex.compile(rf"(?r)(?:\d ?{TIMES}|\b(?:\d|{count_word})) [a-z][a-z -]{{2,50}}")
        self.edition = regex.compile(
            rf"(?P<plural>s\b|'s\b(?! {POSSESSED}))?(?:[ -]?{any_of(CUES.around.editions)}){{0,4}}(?P<plural>s\b)?"
            rf"(?: (?P<noun>(?:{'|'.join(CUES.around.nouns)})(?P<plural>s)?)\b(?!:))?"
        )
        cores = r"(?:[ ,(]{1,3}\d+[ -]?(?:c|cores?)\b(?: [cg]pu)?\)?){0,2}"
        self.size = regex.compile(
            rf"{cores}(?P<link>[ _-]{{0,3}}\(?|, | (?:with|w/|and) ?){SIZE}"
            rf"(?:(?: of)? (?P<video>vram|gddr\dx?|hbm\w*))?"
            rf"(?P<host>(?= (?:{any_of(CUES.memory.host_adjectives)} )*{any_of(CUES.memory.host)}))?"
            rf"(?! (?:ssd|nvme|storage|model|file|used|free|left))(?: each| (?P<total>total))?"
            rf"(?:(?<=\([^()]{{1,30}})\))?(?: (?:card|gpu)(?P<plural>s)?\b)?"
        )
        number, remark = r"(?P<times>[1-9]\d?)", r"(?: cluster| rig| setup| \([^()\n]{1,40}\))?"
        amount = rf"(?:{number}|(?P<word>{count_word}))"
        self.count_after = regex.compile(
            rf"(?:\]? ?{TIMES} ?{number}"
            rf"|{remark} ?[(\[](?:{TIMES} ?{number}|{number}(?: ?{TIMES}| {unit}| of them))[)\]]"
            rf"|(?: [-–]|,) (?:{TIMES}{number}|{number}{TIMES})(?= *(?:\n|$))| \((?P<word>two|three|four|dual|quad)\)"
            rf"| (?P<word>dual|quad)(?= (?:setup|rig|build|gpus?)\b)"
            rf"|,? {number} ?pcs|[ ,(-]{{1,3}}(?:qty|quantity)[.:]? ?{number}\)?"
            rf"|[ ,(-]{{1,3}}(?:(?:i (?:have|got|run) )?{amount} of (?:them|these|those)"
            rf"|(?<=\()i have {amount}(?=\)))\)?"
            rf"| {number} ?x(?= (?:setup|rig|cluster|build|cards|gpus)\b)"
            rf"|(?<=\d0|ti|xtx?) \((?P<times>[2-8]) ?{TIMES} ?\d\d ?gb?\)(?! ?(?:ddr|d?ram))"
            rf"| (?P<times>[2-8]){TIMES}(?= ?\|| \(\p{{L}}| *\n)"
            rf"|(?: in)? (?:sli|crossfire)\b| (?:pair|duo)\b(?! (?:well|with)))"
            rf"(?![\w%]|[.,]\d| ?{GIGABYTES}| {any_of(CUES.counts.ratio_after)})"
        )
        self.joining = regex.compile(rf"(?:[ ,(\[-]|{any_of(CUES.around.joining)}){{0,12}}")
        self.goes_on = regex.compile(rf"(?: \d+ ?{GIGABYTES})? ?(?:\+ ?+|& |and )(?!\d+ ?{GIGABYTES}|\d\d?[ -]cores?)")
        self.system = regex.compile("|".join(CUES.counts.systems))
        self.lanes = regex.compile(any_of(CUES.counts.lanes))
        self.owning = regex.compile(rf"(?r)(?:{any_of(CUES.counts.owning)}|^|[\n:(,|]) ?")
        self.rig_after = regex.compile(rf" {any_of(CUES.counts.rigs)}")
        nodes = rf"(?:{NUMBER_START}(?P<times>[2-9]|1[0-6])|\b(?P<word>{count_word}))"
        self.nodes_before = regex.compile(
            rf"(?r){nodes}(?: ?{TIMES})?[ -]{any_of(CUES.counts.hosts)}(?: of|,? each(?: with| has)?| {TIMES}) "
        )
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
    is_plural = plural or bool(size and size["plural"])
    count = _count_before(lower, before, is_plural or bool(starting_at(patterns.rig_after, lower, end)))
    opens_a_list = lower.endswith(("(", ": "), before.start(), name.start) or (
        not is_plural and (before["word"] == "both" or "gpu " in before[0])
    )
    if count and opens_a_list and starting_at(patterns.goes_on, lower, end):
        # "Two GPUs (a 5090 + a 3090)" and "both the Spark and the Mac" count the whole list.
        before, count = patterns.before.match(lower, name.start, name.start) or before, None
    elif not count and not count_after and (further := _counted_further(lower, name.start, floor, is_plural)):
        before, count = further, _count_before(lower, further, is_plural)
    memory = _memory(name.entry, size, count or count_after) if size else None
    if size and memory:
        plural, end = plural or bool(size["plural"]), size.end()
        if not count_after:
            count_after, end = _count_after(lower, end)
    start = before.start() if count else min([name.start, *before.starts("maker")])
    if not memory and before["size"] and (memory := _each(name.entry, int(before["size"]), count, loose=False)):
        start = min(start, before.start("size"))
    if count and (nodes := ending_at(patterns.nodes_before, lower, start, floor)):
        start, count = nodes.start(), count * int(nodes["times"] or CUES.counts.words[nodes["word"]])
    count = count or count_after or _in_system(lower[start : name.end], name.entry)
    device = Device(name.entry.name, count or (None if plural else 1), memory)
    own_size = size["size"] if size and _is_own(size) and size["host"] is None else before["size"]
    odd_size = int(own_size) if own_size and not memory else None
    return Counted(start, end, name, device, count is not None, bool(before["maker"] or edition["noun"]), odd_size)


def join_names(lower: str, first: Counted, second: Counted, name: Name) -> Counted | None:
    """Both as one device called `name`, if only joining words stand between them."""
    if (first.counted and second.counted) or not _patterns().joining.fullmatch(lower, first.end, second.start):
        return None
    count = second.device.count if second.counted or first.device.count == 1 else first.device.count
    device = Device(name.entry.name, count, first.device.memory_gb or second.device.memory_gb)
    closes = "(" in lower[first.end : second.start] and lower.startswith(")", second.end)
    return Counted(first.start, second.end + closes, name, device, first.counted or second.counted, branded=True)


def _in_system(spelling: str, entry: DeviceEntry) -> int | None:
    system = _patterns().system.search(spelling) if entry.kind == "gpu" else None
    return int(CUES.counts.systems[system[0]]) if system else None


def _counted_further(lower: str, start: int, floor: int, plural: bool) -> regex.Match[str] | None:
    """A count with unknown words before the name. Only "2x", "dual" or a plural shows that it counts the devices."""
    if not ending_at(_patterns().may_be_counted, lower, start, floor):
        return None
    found = ending_at(_patterns().counted_further, lower, start, floor)
    is_sure = found and (plural or found["times"] or found["word"] in ("dual", "quad", "triple"))
    return found if found and is_sure and _count_before(lower, found, plural) else None


def _count_before(lower: str, before: regex.Match[str], plural: bool) -> int | None:
    if word := before["word"]:
        return int(CUES.counts.words.get(word) or CUES.counts.chinese.words[word])
    if before["bare"]:
        # "24 of the 3090's cores" counts no cards.
        is_owned = " of " not in before[0] and ending_at(_patterns().owning, lower, before.start())
        return int(before["bare"]) if plural or is_owned else None
    times = before["times"] or before["times_first"]
    if not times or ending_at(_patterns().no_count, lower, before.start()):
        return None
    return None if before["times_first"] and _is_lanes(lower, before, int(times)) else int(times)


def _count_after(lower: str, position: int) -> tuple[int | None, int]:
    match = starting_at(_patterns().count_after, lower, position)
    count = int(match["times"] or CUES.counts.words.get(match["word"], 2)) if match else 0
    return (count, match.end()) if match and not _is_lanes(lower, match, count) else (None, position)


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
    return _each(entry, int(size["size"]), count, loose=_is_own(size))


def _is_own(size: regex.Match[str]) -> bool:
    return not size["link"].strip(" (-_") or bool(size["video"])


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
