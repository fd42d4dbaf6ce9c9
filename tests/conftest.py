"""Fixtures for every folder: the command line, rows built by hand, and warehouses that hold them."""

import hashlib
import itertools
import json
import pickle
import shutil

import pytest
from typer.testing import CliRunner

from benchsift.cli.commands import app
from benchsift.corpus.post import Post
from benchsift.extract.row import Evidence, Extraction, Measurement
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.normalize.canonical import Device
from benchsift.warehouse import schema
from benchsift.warehouse.connection import reading, transaction, writing
from benchsift.warehouse.decisions.decision import now
from benchsift.warehouse.intake.incoming import Arrival, Incoming
from benchsift.warehouse.intake.store import store_incoming
from benchsift.warehouse.names.known import refresh_known
from benchsift.warehouse.planning.pending import find_pending
from benchsift.warehouse.query import select
from benchsift.warehouse.rows import PackedRows, replace_rows

UNITS = {"ttft": "s", "vram": "GiB", "ram": "GiB", "power": "W", "draft_acceptance": "ratio"}


@pytest.fixture
def db(tmp_path):
    """Where the test's warehouse goes. `cli`, `sql` and `store` all use it."""
    return tmp_path / "test.duckdb"


@pytest.fixture
def cli(db, monkeypatch):
    """`cli("query", "SELECT 1")` gives a result with `exit_code`, `stdout` and `stderr`. A traceback fails the test."""
    monkeypatch.setenv("BENCHSIFT_DB", str(db))
    monkeypatch.delenv("BENCHSIFT_GAZETTEER", raising=False)

    def run(*arguments, stdin=None):
        return CliRunner().invoke(app, [str(each) for each in arguments], input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def sql(db):
    """`sql("SELECT ...")` gives a list of tuples."""

    def run(statement, parameters=(), db=db):
        with reading(db) as connection:
            return list(select(connection, statement, parameters).rows)

    return run


@pytest.fixture
def write_posts(tmp_path):
    """`write_posts({"id": "1", "text": "..."}, ..., name="a.jsonl")` writes JSON Lines and gives the path."""

    def write(*posts, name="posts.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(post) + "\n" for post in posts), "utf-8")
        return path

    return write


@pytest.fixture
def make_row():
    """`make_row(value=12, quant=None)`: by default a trusted 35 tok/s of Qwen3-32B on an RTX 3090, in its own post.

    With `post=Post(...)`, the row lies in that post, on the first place where its value is written.
    """
    numbers = itertools.count(1)

    def make(value=35, *, post=None, **fields):
        number = next(numbers)
        post_id = post.id if post else fields.pop("post_id", f"t1_p{number}")
        written = f"{value:g}"
        start = post.text.index(written) if post else fields.pop("start_char", 0)
        span = {"post_id": post_id, "start_char": start, "end_char": start + len(written)}
        defaults = {
            "id": f"{number:012x}",
            "report_id": post_id,
            "run_id": f"run{number}",
            "metric": "decode",
            "unit": UNITS.get(fields.get("metric"), "tok/s"),
            "scope": "stream",
            "basis": "measured",
            "model": "Qwen3-32B",
            "quant": "Q4_K_M",
            "hardware": [Device("RTX 3090")],
            "confidence": 0.95,
            "evidence": [Evidence(field="value", text=written, rule="by hand", confidence=1, **span)],
        }
        return Measurement(value=value, **(defaults | span | fields))

    return make


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """A folder of the new warehouses that `store` has filled, by what it was given. Many tests store the same."""
    return tmp_path_factory.mktemp("stored")


@pytest.fixture
def store(db, stored):
    """`store(rows, posts)` fills the warehouse with no extraction, and gives its path.

    Give posts site-wide ids (`t1_a`). A post that is not given is made up from its rows' evidence.
    """

    def fill(rows=(), posts=(), mentions=(), db=db):
        given = list(rows), list(posts), list(mentions)
        if db.exists():
            return add(*given, db)
        copy = stored / hashlib.sha256(pickle.dumps((given, str(schema.MIGRATIONS), str(schema.VIEWS)))).hexdigest()
        if copy.exists():
            shutil.copy(copy, db)
        else:
            if any(given):
                fill(db=db)
            shutil.copy(add(*given, db), copy)
        return db

    def add(rows, posts, mentions, db):
        known = {post.id: post for post in _posts_quoted_by(rows)} | {post.id: post for post in posts}
        with writing(db, create=True) as connection:
            refresh_known(connection, shipped_gazetteers())
            incoming = Incoming(connection)
            incoming.begin(Arrival("by-hand", False, "/by-hand", now()))
            for post in known.values():
                incoming.add(post)
            incoming.flush()
            store_incoming(connection, incoming.arrivals, [])
            find_pending(connection, "by hand")
            with transaction(connection):
                replace_rows(connection, PackedRows.of(Extraction(list(rows), list(mentions)), list(known)), "by hand")
        return db

    return fill


def _posts_quoted_by(rows):
    texts = {}
    for item in (item for row in rows for item in row.evidence):
        text = texts.get(item.post_id, "").ljust(item.end_char)
        texts[item.post_id] = text[: item.start_char] + item.text + text[item.end_char :]
    return [Post(post_id, f"{text} t/s") for post_id, text in texts.items()]


@pytest.fixture
def contents(db):
    """`contents()` gives all that an ingest stores, sorted, to compare two warehouses or two moments."""

    def read(db=db):
        tables = ("posts", "extracted", "evidence", "mentions", "readings", "refusals")
        with reading(db) as connection:
            return {table: list(select(connection, f"FROM {table} ORDER BY ALL").rows) for table in tables}

    return read


@pytest.fixture
def faults(sql, db):
    """`faults()` names the ways in which the warehouse's tables contradict each other. It has no keys to do that."""
    checks = {
        "a post twice": "SELECT id FROM posts GROUP BY id HAVING count(*) > 1",
        "a row twice": "SELECT id FROM extracted GROUP BY id HAVING count(*) > 1",
        "a reading twice": "SELECT post_id FROM readings GROUP BY post_id HAVING count(*) > 1",
        "a reading with no post": "FROM readings ANTI JOIN posts ON posts.id = post_id",
        "a row of a post that was not read": "FROM extracted ANTI JOIN readings USING (post_id)",
        "a mention in a post that was not read": "FROM mentions ANTI JOIN readings USING (post_id)",
        "a row with no evidence": "FROM extracted ANTI JOIN evidence ON id = measurement_id",
        "evidence with no row": "FROM evidence ANTI JOIN extracted ON id = measurement_id",
    }
    for table in ("evidence", "mentions"):
        checks[f"a misquote in {table}"] = f"""
            FROM {table} AS quote LEFT JOIN posts ON posts.id = post_id
            WHERE substr(posts.text, start_char + 1, end_char - start_char) IS DISTINCT FROM quote.text
        """
    any_found = ", ".join(f"EXISTS ({check})" for check in checks.values())

    def find(db=db):
        return [name for name, found in zip(checks, sql(f"SELECT {any_found}", db=db)[0], strict=True) if found]

    return find
