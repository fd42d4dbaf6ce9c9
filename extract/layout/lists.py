"""Finds the lists that are tables: a key and a value on each line, under a line that says what the values are."""

from collections.abc import Iterator
from itertools import groupby

import regex

from benchsift.extract.layout.cuts import Span
from benchsift.extract.layout.lines import Line
from benchsift.extract.text.cell_shapes import NUMBER, SPEED_HEAD, announces_speeds

LONGEST_ITEM, LONGEST_LEAD = 90, 160
BULLET = r"(?:[-*+•] |\d{1,2}[.)] )?"
JOINT = r"(?:: *| +(?:=|->|=>|→|[-–—]) +)"
ITEM = regex.compile(rf"{BULLET}(?P<key>[^:=→]{{1,60}}?){JOINT}(?P<value>[~≈]?\d.*)")
SPACED_ITEM = regex.compile(rf"{BULLET}(?P<key>\p{{L}}.*) +(?P<value>~?\d+[.,]\d+)")
BARE = regex.compile(rf"{NUMBER}k?(?: ?(?:[-–/±→,]|->) ?{NUMBER}k?)?(?: \([^()]{{1,30}}\))?")
COUNT = regex.compile(r"(?P<digits>\d{1,7}|\d{1,3},\d{3})(?P<scale>[kK])?")


def list_tables(lines: list[Line], text: str) -> Iterator[tuple[list[Line], list[list[Span]]]]:
    """The lines of each, and the spans of their keys and values."""
    items = ((line, _item(line, text)) for line in lines)
    for is_item, run in groupby(items, key=lambda each: bool(each[1])):
        found = [(line, item) for line, item in run if item] if is_item else []
        if len(found) < 2 or not found[0][0].index:
            continue
        lead, matches = lines[found[0][0].index - 1], [item for _, item in found]
        if _is_sweep(matches) or (_announces_speeds(lead, text) and all(BARE.fullmatch(m["value"]) for m in matches)):
            yield [line for line, _ in found], [[match.span("key"), match.span("value")] for match in matches]


def _item(line: Line, text: str) -> regex.Match[str] | None:
    if line.kind not in ("pair", "item", "label") or line.card_header or line.end - line.start > LONGEST_ITEM:
        return None
    content = (text, line.start, line.end)
    return ITEM.fullmatch(*content) or (SPACED_ITEM.fullmatch(*content) if text[line.end - 1].isdigit() else None)


def _announces_speeds(lead: Line, text: str) -> bool:
    is_lead = lead.kind in ("label", "heading") or text[lead.end - 1] == ":"
    is_lead = is_lead or (text[lead.end - 1] == "." and announces_speeds(text[lead.start : lead.end]))
    return is_lead and SPEED_HEAD.search(text, max(lead.start, lead.end - LONGEST_LEAD), lead.end) is not None


def _is_sweep(items: list[regex.Match[str]]) -> bool:
    """Its keys are counts that rise, but not as the numbers of a list's items do."""
    keys = [COUNT.fullmatch(item["key"]) for item in items]
    counts = [int(key["digits"].replace(",", "")) * (1000 if key["scale"] else 1) for key in keys if key]
    return len(counts) == len(keys) and counts == sorted(set(counts)) and counts[-1] > len(counts)
