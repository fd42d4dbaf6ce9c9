import duckdb
import pytest

from benchsift import ingest

pytestmark = pytest.mark.own_duckdb

TOP = {"id": "t3_a", "author": "Zelda_Q", "text": "Qwen3-32B Q4_K_M on my RTX 3090, in the marzipan shed: 35 t/s"}
REPLY = {"id": "t1_b", "parent_id": "t3_a", "author": "bob", "text": "Same file on my RTX 4090: 44 t/s"}
OTHER = {"id": "t3_c", "author": "cy", "text": "Qwen3-8B Q8_0 on my RTX 3060 gets 28 t/s"}
AUTHORS = "SELECT author FROM posts ORDER BY author"


def test_an_author_goes_with_all_that_came_of_them_and_stays_out(cli, db, sql, write_posts, faults):
    ingest(write_posts(TOP | {"text": "My marzipan shed has a computer now"}, name="old.jsonl"), db)
    file = write_posts(TOP, REPLY, OTHER)
    ingest(file, db)
    cli("accept", *(row_id for (row_id,) in sql("SELECT id FROM measurements")))

    asked = cli("forget", "--author", "zelda_q")
    assert (asked.exit_code, "marzipan" in asked.stdout, len(sql(AUTHORS))) == (1, True, 3)
    assert "1 post, 1 row and 1 decision" in asked.stderr

    assert cli("forget", "--author", "zelda_q", "--yes").exit_code == 0
    assert (sql(AUTHORS), sql("FROM earlier_texts"), faults()) == ([("bob",), ("cy",)], [], [])
    assert sql("SELECT value, model FROM measurements ORDER BY value") == [(28, "Qwen3-8B"), (44, None)]
    assert not any(word in db.read_bytes() for word in (b"Zelda_Q", b"marzipan"))

    assert ingest(file, db).forgotten_posts == 1
    assert cli("forget", "--author", "Zelda_Q", "--lift").exit_code == 0
    assert ingest(file, db).new_posts == 1


def test_a_source_goes_but_for_the_posts_that_others_brought(cli, db, sql, write_posts):
    ingest(write_posts(TOP, name="good.jsonl"), db)
    ingest(write_posts(TOP | {"text": "Overwritten by mistake"}, OTHER, name="wrong.jsonl"), db)
    assert "Nearest: wrong.jsonl" in cli("forget", "--source", "wrong.json", "--yes").stderr
    assert cli("forget", "--source", "wrong.jsonl", "--yes").exit_code == 0
    assert (sql("SELECT text FROM posts"), sql("SELECT value FROM measurements")) == ([(TOP["text"],)], [(35,)])


def test_a_post_goes_and_the_users_tables_stay(cli, db, sql, write_posts):
    ingest(write_posts(TOP | {"id": 1}, OTHER | {"id": 2}), db)
    with duckdb.connect(db) as connection:
        connection.execute("CREATE TABLE mine AS SELECT 7 AS n")
    [(post_id,)] = sql("SELECT id FROM posts WHERE author = 'cy'")
    assert cli("forget", "--post", post_id, "--yes").exit_code == 0
    ingest(write_posts(OTHER | {"id": 1}), db)
    assert (sql(AUTHORS), sql("FROM mine")) == ([("Zelda_Q",)], [(7,)])
    assert sql("SELECT count(*) FROM duckdb_columns() WHERE table_name = 'posts' AND comment IS NULL") == [(0,)]


@pytest.mark.parametrize("arguments", [[], ["--post", "a", "--author", "b"]])
def test_it_takes_one_thing_at_a_time(cli, arguments):
    assert cli("forget", *arguments).exit_code == 2
