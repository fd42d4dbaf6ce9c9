"""What cannot spill to disk must fit the limit that an ingest sets on DuckDB."""

import benchsift
from benchsift.changes import watching
from benchsift.warehouse import connection as connections
from benchsift.warehouse.planning.pending import find_pending, pending_batches


def test_long_posts_are_planned_without_sorting_their_texts():
    with connections.scratch() as connection:
        connection.execute("""
            SET threads = 1;
            INSERT INTO posts BY NAME
            SELECT
                't3_' || range AS id, id AS given_id, id AS thread_id, 'made up' AS source,
                repeat(md5(id), 625) AS text, true AS may_hold_speed, false AS is_stub
            FROM range(2000);
            SET memory_limit = '64MB'
        """)
        batches = pending_batches(connection, find_pending(connection, "any rules"))
        assert sum(len(post.text) for batch in batches for post in batch.posts) == 40_000_000


def test_the_limit_grows_with_the_rows_before_the_changes_are_pooled(scrape, db, monkeypatch):
    limits = []

    def note_the_limit(_, now, __):
        limits.extend(now.connection.execute("SELECT current_setting('memory_limit')").fetchone())

    monkeypatch.setattr(connections, "BYTES_TO_POOL_A_ROW", 2**27)
    monkeypatch.setattr(watching, "_compare", note_the_limit)
    assert benchsift.ingest(scrape, db).total_rows == 80
    assert limits == ["10.0 GiB"]
