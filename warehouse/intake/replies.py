"""Which post of a file each of its replies answers."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from benchsift.warehouse.intake.copies import Copy

# Of the earlier posts that have a parent's id, this many are looked at.
NEAREST_NAMESAKES = 50


def parents_first(copies: Sequence[Copy]) -> Iterator[tuple[Copy, Copy | None]]:
    """Each copy with its parent, if the file has it. A parent comes before its replies, but for a cycle."""
    parents = _parents(copies)
    done: set[int] = set()
    for start in range(len(copies)):
        chain: list[int] = []
        index: int | None = start
        while index is not None and index not in done:
            done.add(index)
            chain.append(index)
            index = parents[index]
        for each in reversed(chain):
            parent = parents[each]
            yield copies[each], None if parent is None else copies[parent]


def _parents(copies: Sequence[Copy]) -> list[int | None]:
    places: dict[tuple[str | None, str | None], list[int]] = defaultdict(list)
    for index, copy in enumerate(copies):
        places[copy.label].append(index)
    parents = []
    for index, copy in enumerate(copies):
        # A thread's first post may not name its own thread.
        namesakes = places.get((copy.thread, copy.given_parent_id)) or places.get((None, copy.given_parent_id), [])
        parents.append(_nearest(copies, index, namesakes))
    return parents


def _nearest(copies: Sequence[Copy], index: int, namesakes: Sequence[int]) -> int | None:
    """Where ids repeat, a parent stands before its reply, unless the ids have started again in between."""
    at = bisect_left(namesakes, index)
    earlier = namesakes[max(at - NEAREST_NAMESAKES, 0) : at][::-1]
    later = [each for each in namesakes[at : at + 2] if each != index]
    reply = copies[index]
    outer = [each for each in (*earlier, *namesakes[:1]) if each < index and copies[each].nesting < reply.nesting]
    if not outer and earlier and later and _counts_up_to(reply, copies[later[0]]):
        return later[0]
    return next(iter((*outer, *earlier, *later)), None)


def _counts_up_to(reply: Copy, parent: Copy) -> bool:
    """Whether the ids are row numbers by which the parent is still to come, as in a listing with the newest first."""
    ids = (reply.given_id, parent.given_id)
    if not all(each.isdecimal() and len(each) < 10 for each in ids):
        return False
    return int(ids[1]) - int(ids[0]) == parent.number - reply.number
