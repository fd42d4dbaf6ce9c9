import itertools
import json
import os

import pytest

from benchsift.corpus.reading import ReadOptions, find_sources
from benchsift.run.loading import Loader
from benchsift.run.progress import Progress, Summary
from benchsift.warehouse.connection import scratch

TABLES = ("posts", "post_copies", "ingested_files", "earlier_texts")


class Shelf:
    """Loads posts into tables in memory, with no extraction. Each file is written a day after the one before."""

    def __init__(self, connection, folder):
        self.connection, self.folder = connection, folder
        self._days = itertools.count(20_000)

    def write(self, posts, name="tonight.jsonl"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(post) + "\n" for post in posts), "utf-8")
        os.utime(path, (next(self._days) * 86_400,) * 2)
        return path

    def load(self, *paths, source=None):
        summary = Summary()
        Loader(self.connection, ReadOptions(), source, Progress(), summary).load(list(find_sources(paths)))
        assert summary.refusals == []
        return summary

    def add(self, *posts, name="tonight.jsonl", source=None):
        return self.load(self.write(posts, name), source=source)

    def sql(self, statement):
        return self.connection.execute(statement).fetchall()

    def texts(self, table="posts"):
        return sorted(text for (text,) in self.sql(f"SELECT text FROM {table}"))

    def replies(self):
        """Each reply's text, with its parent's."""
        return dict(self.sql("SELECT reply.text, top.text FROM posts reply JOIN posts top ON top.id = reply.parent_id"))


@pytest.fixture(scope="module")
def tables():
    with scratch() as connection:
        connection.execute("SET threads = 1")
        yield connection


@pytest.fixture
def shelf(tables, tmp_path, monkeypatch):
    # Compiling the real gate takes a third of a load's time, and no post is read here.
    for module in ("store", "versions"):
        monkeypatch.setattr(f"benchsift.warehouse.intake.{module}.GATE_PATTERN", "t/s")
    tables.execute("; ".join(f"DELETE FROM {table}" for table in TABLES))
    return Shelf(tables, tmp_path)
