"""Fixtures that take a text, or a thread, through the whole pipeline."""

import re

import pytest

from benchsift.corpus.post import Post
from benchsift.extract.row import SPEED_METRICS
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.normalize.hardware.names import rig_label
from benchsift.run.job import extract_posts
from benchsift.run.rules import Rules


@pytest.fixture(scope="session")
def extract():
    """`extract(posts)` gives their `Extraction`, with the pipeline that `benchsift.extract_text` uses."""
    rules = Rules.of(shipped_gazetteers())
    return lambda posts: extract_posts(rules, posts)


@pytest.fixture(scope="session")
def rows(extract):
    """`rows(text)` gives a post's rows.

    `rows([(author, text), ...])` gives those of a thread's last post, where each post answers the one before it.
    """

    def read(source):
        thread = [("ann", source)] if isinstance(source, str) else source
        posts = [Post(str(n), text, str(n - 1) if n else None, author) for n, (author, text) in enumerate(thread)]
        return [row for row in extract(posts).rows if row.post_id == posts[-1].id]

    return read


@pytest.fixture(scope="session")
def results(rows):
    """`results(source, "value model")` gives those columns of each speed that is no guess.

    One column gives values, and several give tuples. A rig is its label without "1x", and `flags.threads` is that flag.
    """

    def read(source, columns="value"):
        speeds = [row for row in rows(source) if row.metric in SPEED_METRICS and row.basis != "estimated"]
        picked = [tuple(_column(row, name) for name in columns.split()) for row in speeds]
        return picked if " " in columns else [value for (value,) in picked]

    return read


def _column(row, name):
    if name.startswith("flags."):
        return (row.flags or {}).get(name.removeprefix("flags."))
    value = getattr(row, name)
    return re.sub(r"\b1x ", "", rig_label(value)) if value and name == "hardware" else value
