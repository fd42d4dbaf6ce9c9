"""What the first release stored still opens. `make.sh` tells how its files were written."""

import lzma
from pathlib import Path

import duckdb
import pytest

from benchsift import ingest

HERE = Path(__file__).parent
OLD_FOLDER = "made-up-user"
ROW = "id, value, model, hardware, quant, status"
DECIDED = "SELECT value, quant, status FROM all_measurements WHERE status <> 'unreviewed' ORDER BY value"
DECISIONS = [
    (28.5, "Q8_0", "accepted"),
    (33.5, "Q4_0", "accepted"),
    (47.5, "Q8_0", "rejected"),
    (191, "Q5_K_M", "corrected"),
]

pytestmark = pytest.mark.own_duckdb


@pytest.fixture
def old_warehouse(db):
    db.write_bytes(lzma.decompress((HERE / "warehouse.duckdb.xz").read_bytes()))


@pytest.fixture
def moved_files(tmp_path, write_posts):
    """What the warehouse was made from, in another place and under other names."""
    reddit = {"id": "t1_abc", "author": "made-up-0", "text": "Qwen3-8B Q8_0 on my RTX 3060 gets 28.5 t/s"}
    write_posts(reddit, name="moved/a.jsonl")
    write_posts({"id": 1, "text": "Gemma 3 12B Q4_0 on my RTX 3060 gets 33.5 t/s"}, name="moved/b.jsonl")
    (tmp_path / "moved/c.jsonl").write_bytes(lzma.decompress((HERE / "posts.jsonl.xz").read_bytes()))
    (tmp_path / "moved/d.txt").write_text("Qwen3-14B Q8_0 on my RTX 4090 gets 47.5 t/s\n")
    return tmp_path / "moved"


@pytest.mark.usefixtures("old_warehouse")
def test_the_warehouse_opens_whole_and_shows_no_path(cli, sql, faults):
    assert sql(f"SELECT {ROW} FROM all_measurements ORDER BY id") == sql(f"SELECT {ROW} FROM rows_then ORDER BY id")
    assert (sql(DECIDED), sql("SELECT count(*) FROM posts"), faults()) == (DECISIONS, [(153,)], [])
    assert sql("FROM my_view")[0][0] > 100
    lost = """
        FROM rows_then AS old LEFT JOIN former_post_ids AS new ON old.post_id = former_id
        WHERE coalesce(new.post_id, old.post_id) NOT IN (SELECT id FROM posts)
    """
    assert sql(lost) == []
    for command in (["export"], ["decisions", "export"], ["query", "FROM posts", "--format", "csv"]):
        assert OLD_FOLDER not in cli(*command).stdout


@pytest.mark.usefixtures("old_warehouse")
def test_its_posts_decisions_and_row_ids_outlast_the_next_ingest(cli, db, sql, moved_files, faults):
    summary = ingest(moved_files, db)
    assert (summary.new_posts, summary.changed_posts, summary.newly_stale_decisions) == (0, 0, 0)
    assert (sql(DECIDED), faults()) == (DECISIONS, [])
    assert "Imported 0 decisions" in cli("decisions", "import", HERE / "decisions.jsonl").stderr
    [(row_id,)] = sql("SELECT id FROM rows_then WHERE value = 2900")
    assert "2900" in cli("explain", row_id).stdout
    assert cli("correct", row_id, "quant=Q8_0").exit_code == 0


def test_its_decisions_import_into_a_new_warehouse(cli, db, sql, moved_files):
    assert cli("decisions", "import", HERE / "decisions.jsonl").exit_code == 0
    ingest(moved_files, db)
    assert sql(DECIDED) == DECISIONS
    assert OLD_FOLDER not in cli("decisions", "export").stdout


@pytest.mark.usefixtures("old_warehouse")
def test_a_users_table_with_a_name_that_is_needed_is_named_and_kept(cli, db):
    with duckdb.connect(db) as connection:
        connection.execute("CREATE TABLE earlier_texts AS SELECT 'mine' AS note")
    result = cli("query", "FROM posts")
    assert (result.exit_code, '"earlier_texts"' in result.stderr) == (1, True)
    with duckdb.connect(db) as connection:
        assert connection.execute("FROM earlier_texts").fetchall() == [("mine",)]
