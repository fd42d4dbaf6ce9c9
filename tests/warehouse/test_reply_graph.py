import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from benchsift.corpus.post import Post
from benchsift.corpus.threads import Threads
from benchsift.warehouse.planning.reply_graph import roots, with_ancestors, with_context, with_descendants


@st.composite
def graphs(draw):
    """Mostly long chains, with some branches, roots and cycles."""
    size = draw(st.integers(1, 40))
    parents = [max(node - 1, 0) for node in range(size)]
    nodes = st.integers(0, size - 1)
    for node, parent in draw(st.lists(st.tuples(nodes, nodes), max_size=8)):
        parents[node] = parent
    return np.array(parents), np.isin(np.arange(size), draw(st.lists(nodes, max_size=3)))


def lineage(parents, node):
    seen = set()
    while node not in seen:
        seen.add(node)
        node = parents[node]
    return seen


@settings(derandomize=True, max_examples=300, deadline=None)
@given(graphs())
def test_the_arrays_agree_with_walking_up_each_thread(graph):
    parents, marks = graph
    posts = [Post(f"{node:02}", "", f"{parent:02}") for node, parent in enumerate(parents)]
    threads = Threads(posts)
    marked = set(np.flatnonzero(marks))
    tops = roots(parents)

    assert list(tops) == [int(threads.root(post).id) for post in posts]
    assert list(with_descendants(parents, marks)) == [bool(lineage(parents, n) & marked) for n in range(len(posts))]
    assert set(np.flatnonzero(with_ancestors(parents, marks))) == {up for n in marked for up in lineage(parents, n)}
    context = {int(post.id) for node in marked for post in threads.ancestors(posts[node])}
    assert set(np.flatnonzero(with_context(parents, tops, marks))) == marked | context
