"""Which posts are stored, under which ids, and which version of each."""

import gzip
import json

import pytest

from benchsift import ingest


def test_files_of_one_name_that_both_count_from_1_stay_apart(db, sql, write_posts):
    files = [
        write_posts({"id": 1, "text": name}, {"id": 2, "parent_id": 1, "text": "reply"}, name=f"{name}/posts.jsonl")
        for name in ("a", "b")
    ]
    for file in files:
        ingest(file, db)
    threads = "SELECT a.text, b.text, b.given_id FROM posts a JOIN posts b ON b.parent_id = a.id ORDER BY ALL"
    assert sql(threads) == [("a", "reply", "2"), ("b", "reply", "2")]


def test_a_file_is_the_same_source_by_any_path(db, write_posts, tmp_path, monkeypatch):
    file = write_posts({"id": 1, "text": "Hello"}, name="scrape/posts.jsonl")
    (tmp_path / "link").symlink_to(file.parent)
    monkeypatch.chdir(file.parent)
    assert [ingest(path, db).new_posts for path in (file, "posts.jsonl", "../link")] == [1, 0, 0]


def test_a_named_source_joins_its_files_threads_but_not_their_pages(db, sql, write_posts, tmp_path):
    write_posts({"id": 2, "parent_id": 1, "text": "reply"}, name="in/comments.jsonl")
    write_posts({"id": 1, "text": "top"}, name="in/old/topics.jsonl")
    (tmp_path / "in/notes.md").write_text("new notes")
    (tmp_path / "in/old/notes.md").write_text("old notes")
    assert ingest(tmp_path / "in", db, source="forum").new_posts == 4
    assert sql("SELECT id, thread_id, source FROM posts WHERE text = 'reply'") == [("forum:2", "forum:1", "forum")]


def test_stdin_adds_each_input_once(cli, sql):
    def thread(text):
        return f'{{"id": 1, "text": "{text}"}}\n{{"id": 2, "parent_id": 1, "text": "reply to {text}"}}\n'

    for text in ("one", "two", "one"):
        assert cli("ingest", "-", stdin=thread(text)).exit_code == 0
    assert sql("SELECT a.text, b.text FROM posts a JOIN posts b ON b.parent_id = a.id ORDER BY ALL") == [
        ("one", "reply to one"),
        ("two", "reply to two"),
    ]


def test_copies_of_a_site_wide_post_fill_each_others_gaps(db, sql, write_posts):
    ingest(write_posts({"id": "t1_a", "text": "Hello", "author": "ann"}, name="a.jsonl"), db)
    summary = ingest(write_posts({"id": "t1_a", "text": "Hello", "url": "https://example.com/a"}, name="b.jsonl"), db)
    assert (summary.new_posts, summary.changed_posts) == (0, 1)
    assert sql("SELECT id, author, url FROM posts") == [("t1_a", "ann", "https://example.com/a")]


def test_a_reused_row_number_is_another_post(db, sql, write_posts):
    ingest(write_posts({"id": 1, "text": "old", "author": "ann"}), db)
    ingest(write_posts({"id": 1, "text": "new"}), db)
    assert sql("SELECT text, author FROM posts ORDER BY text") == [("new", None), ("old", "ann")]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        ({"text": "old"}, {"text": "new"}, "new"),
        ({"text": "new", "edited": "2025-02-02"}, {"text": "old", "edited": "2025-01-01"}, "new"),
        ({"text": "new", "edited": "2025-02-02"}, {"text": "old", "edited": False}, "new"),
        ({"text": "old", "edited": "2025-02-02"}, {"text": "new"}, "new"),
        ({"text": "words"}, {"text": "[deleted]", "edited": "2025-02-02"}, "words"),
        ({"text": "Title\n\nwords"}, {"text": "Title\n\n[removed]"}, "Title\n\nwords"),
        ({"text": "[removed]", "edited": "2025-02-02"}, {"text": "words"}, "words"),
    ],
)
def test_the_version_that_is_kept(first, second, kept, together, db, sql, write_posts):
    files = [write_posts({"id": "t1_a"} | post, name=f"{n}.jsonl") for n, post in enumerate((first, second))]
    for paths in [files] if together else files:
        ingest(paths, db)
    assert sql("SELECT text FROM posts") == [(kept,)]
    again = ingest(files, db)
    assert (again.new_posts, again.changed_posts) == (0, 0)


def test_text_is_stored_exactly(db, sql, write_posts):
    texts = ["it's; DROP TABLE posts; --", "nul \0 and 🦙 and ü", "  spaces  ", "NULL", "nan"]
    ingest(write_posts(*({"id": text, "text": text} for text in texts)), db)
    assert sql("SELECT text FROM posts") == [(text,) for text in texts]


def test_refusals_are_listed_once_and_go_when_the_file_is_mended(db, sql, tmp_path):
    file = tmp_path / "posts.jsonl"
    file.write_text('{"id": 1, "text": "a"}\n{"id": 2, "text": \n{"id": 3, "text": "c"}\n')
    for _ in range(2):
        summary = ingest([file, tmp_path / "absent.txt"], db)
        assert (summary.total_posts, summary.refusal_count) == (2, 2)
        assert sql("SELECT source, line FROM refusals ORDER BY ALL") == [
            (str(tmp_path / "absent.txt"), None),
            (str(file), 2),
        ]
    file.write_text('{"id": 2, "text": "b"}\n')
    assert ingest(file, db).total_posts == 3
    assert sql("SELECT line FROM refusals") == [(None,)]


def test_a_folders_refusal_fails_one_night_and_stays_listed(cli, sql, tmp_path):
    folder = tmp_path / "scrapes"
    folder.mkdir()
    old, cut = folder / "monday.jsonl", '{"id": 1, "text": "a"}\n{"id": 2, "text": \n'
    old.write_text(cut)
    assert cli("ingest", folder).exit_code == 1

    quiet = cli("ingest", folder)
    assert (quiet.exit_code, "Refused" in quiet.stderr, "1 earlier refusal" in quiet.stderr) == (0, False, True)
    assert sql("SELECT source, line FROM refusals") == [(str(old), 2)]
    assert cli("ingest", old).exit_code == 1

    (folder / "tuesday.jsonl").write_text(cut)
    new = cli("ingest", folder)
    assert (new.exit_code, "tuesday.jsonl:2" in new.stderr, "monday" in new.stderr) == (1, True, False)
    assert sql("SELECT count(*) FROM refusals") == [(2,)]


def test_a_folder_that_is_missing_fails_every_night(cli, tmp_path):
    assert [cli("ingest", tmp_path / "unmounted").exit_code for _ in range(2)] == [1, 1]


def test_what_came_before_an_archives_cut_is_kept(db, sql, tmp_path):
    packed = gzip.compress("".join(json.dumps({"id": n, "text": f"post {n**3}"}) + "\n" for n in range(5000)).encode())
    file = tmp_path / "posts.jsonl.gz"
    file.write_bytes(packed[: len(packed) // 2])
    assert 1000 < ingest(file, db).total_posts < 5000
    assert any("truncated" in cause for (cause,) in sql("SELECT cause FROM refusals"))
