"""Spreads a page's sections over as many pages as keep each under the size limit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

PAGE_BYTES = 300_000
# The head, headings, notes and footer.
FRAME_BYTES = 20_000
# However much a page's filters take, its content gets this.
LEAST_ROOM = 100_000


@dataclass(frozen=True)
class Section:
    """A list of like items, already rendered. `layout` names the macro in sections.html that puts them together.

    Where room is short, sections get it by their `weight`. `later` counts the items that are on later pages.
    """

    id: str
    title: str
    layout: str
    items: Sequence[Markup]
    note: str = ""
    heading: Markup | str = ""
    weight: int = 1
    later: int = 0


def paged(sections: Sequence[Section], taken: int) -> list[list[Section]]:
    """Each page has the next stretch of every section that has items left. `taken` is in bytes, of each page."""
    sizes = {section.id: [len(item.encode()) + 1 for item in section.items] for section in sections}
    starts = dict.fromkeys(sizes, 0)
    needs = {name: sum(each) for name, each in sizes.items()}
    pages = []
    while unfinished := [section for section in sections if needs[section.id]]:
        room = max(PAGE_BYTES - FRAME_BYTES - taken, LEAST_ROOM)
        weights = sum(section.weight for section in unfinished)
        parts = {}
        # The least needy go first, so that the room which they leave goes to the others.
        for section in sorted(unfinished, key=lambda section: needs[section.id] / section.weight):
            start = starts[section.id]
            end, used = _fitting(sizes[section.id], start, room * section.weight // weights)
            parts[section.id] = replace(section, items=section.items[start:end], later=len(section.items) - end)
            starts[section.id], needs[section.id] = end, needs[section.id] - used
            room, weights = room - used, weights - section.weight
        pages.append([parts[section.id] for section in unfinished])
    return pages or [[]]


def _fitting(sizes: Sequence[int], start: int, room: int) -> tuple[int, int]:
    """Where the items that fit end, and their bytes. One always does."""
    end, used = start + 1, sizes[start]
    while end < len(sizes) and used + sizes[end] <= room:
        end, used = end + 1, used + sizes[end]
    return end, used
