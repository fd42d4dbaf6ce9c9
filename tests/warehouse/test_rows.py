from datetime import UTC, datetime

from benchsift.corpus.post import Post
from benchsift.normalize.canonical import Device
from benchsift.warehouse.connection import reading
from benchsift.warehouse.posts import posts_with_ancestors
from benchsift.warehouse.rows import read_rows


def test_rows_come_back_as_they_went_in(store, make_row, db):
    rows = [
        make_row(0.1, hardware=[Device("RTX 3090", None, 24), Device("Tesla P40", 2)], context=2**40, value_max=7),
        make_row(flags={"threads": 8, "split": "3,1", "ratio": 0.5, "mmap": False}, doubts=["model: 'odd' \0 🦙"]),
        make_row(model="'); DROP TABLE posts; --", quant=None, hardware=None, unknown_fields=["model"]),
    ]
    store(rows)
    with reading(db) as connection:
        assert list(read_rows(connection)) == rows
        assert list(read_rows(connection, "id = ?", [rows[1].id])) == [rows[1]]


def test_a_post_comes_back_with_its_ancestors_and_no_others(store, db):
    written = datetime(2025, 3, 4, 5, 6, 7, 890, UTC)
    top = Post("t3_top", "Rigs", "t1_reply", "ann", "https://example.com/a", written, written)
    reply = Post("t1_reply", "Mine", "t3_top")
    store(posts=[top, reply, Post("t1_sibling", "Yours", "t3_top"), Post("t3_other", "Else")])
    with reading(db) as connection:
        assert posts_with_ancestors(connection, ["t1_reply"]) == [reply, top]


def test_the_gazetteers_specs_can_be_joined(store, make_row, sql):
    store([make_row()])
    [(params, bits)] = sql("""
        SELECT total_params_b, bits FROM measurements
        JOIN known_models ON known_models.name = model JOIN known_quants ON known_quants.name = quant
    """)
    assert 30 < params < 35
    assert bits == 4
