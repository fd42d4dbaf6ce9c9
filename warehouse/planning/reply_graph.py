"""Threads as an array: `parents[n]` is the parent of post n, or n itself where there is none.

Each step doubles the distance covered, so a thread of any depth, or a cycle, takes only a few passes.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchsift.corpus.threads import NEAREST_ANCESTORS

Nodes = NDArray[np.int64]
Marks = NDArray[np.bool_]


def roots(parents: Nodes) -> Nodes:
    """Each post's topmost ancestor; under a cycle, the cycle's least member."""
    least = np.arange(len(parents))
    top = parents
    for above in _jumps(parents):
        least = np.minimum(least, least[above])
        top = above[above]
    return least[top]


def with_descendants(parents: Nodes, marks: Marks) -> Marks:
    for above in _jumps(parents):
        marks = marks | marks[above]
    return marks


def with_ancestors(parents: Nodes, marks: Marks) -> Marks:
    marks = marks.copy()
    for above in _jumps(parents):
        marks[above[marks]] = True
    return marks


def with_context(parents: Nodes, tops: Nodes, marks: Marks) -> Marks:
    """Adds the posts that `Threads.ancestors` gives: the nearest ancestors, and the thread's first post."""
    nodes = np.flatnonzero(marks)
    marks = marks.copy()
    marks[tops[nodes]] = True
    for _ in range(NEAREST_ANCESTORS):
        nodes = parents[nodes[nodes != tops[nodes]]]
        marks[nodes] = True
    return marks


def _jumps(parents: Nodes) -> Iterator[Nodes]:
    """Each post's ancestor 1, 2, 4... replies up."""
    above = parents
    for _ in range(len(parents).bit_length()):
        yield above
        further = above[above]
        if np.array_equal(further, above):
            return
        above = further
