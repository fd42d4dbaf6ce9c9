import json

import pytest

from benchsift.corpus.post import Note, Post, Refusal
from benchsift.corpus.reading import ReadOptions, Source, read_source


@pytest.fixture
def items(tmp_path):
    """Saves bytes, text or a JSON value under a name, and gives all that reading it yields."""

    def items(name, content, **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_source(Source(name, path, path.stat().st_size), ReadOptions(**options)))

    return items


@pytest.fixture
def read(items):
    """A file's posts and its refusals."""

    def read(name, content, **options):
        found = items(name, content, **options)
        return [x for x in found if isinstance(x, Post)], [x for x in found if isinstance(x, Refusal)]

    return read


@pytest.fixture
def posts(read):
    """Like `read`, for a file that must be read without a refusal."""

    def posts(name, content, **options):
        found, refusals = read(name, content, **options)
        assert refusals == []
        return found

    return posts


@pytest.fixture
def notes(items):
    return lambda name, content, **options: [x.text for x in items(name, content, **options) if isinstance(x, Note)]


@pytest.fixture
def thread(posts):
    """Each post of a file as its author, its text, and the place of its parent or, if that is not there, its id."""

    def thread(name, content, **options):
        found = posts(name, content, **options)

        def parent(reply):
            places = [n for n, post in enumerate(found) if post.id == reply.parent_id and post is not reply]
            return next(
                (n for n in places if found[n].thread == reply.thread), places[0] if places else reply.parent_id
            )

        return [(post.author, post.text, parent(post)) for post in found]

    return thread
