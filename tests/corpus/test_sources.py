import gzip
import io
import os
import subprocess
import sys

import pytest

from benchsift.corpus.ids import is_site_wide
from benchsift.corpus.post import Refusal
from benchsift.corpus.reading import ReadOptions, Skipped, Source, find_sources, read_source


def listing(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("x")
    return [(type(x), os.path.relpath(x.name, folder).replace(os.sep, "/")) for x in find_sources([folder])]


def test_a_folder_is_walked_in_order_without_hidden_files(tmp_path):
    found = listing(tmp_path, "b.md", "a/z.CSV", "a/.draft.md", ".git/c.txt", "RC_2025-01.zst", "d.png", "e.tar.gz")
    assert found == [
        (Source, "RC_2025-01.zst"),
        (Source, "a/z.CSV"),
        (Source, "b.md"),
        (Skipped, "d.png"),
        (Skipped, "e.tar.gz"),
    ]


def test_labels_and_the_assets_of_a_saved_page_are_skipped(tmp_path):
    found = listing(tmp_path, "labels.jsonl", "posts.jsonl", "rig.html", "rig_files/ad.html")
    assert [name for kind, name in found if kind is Skipped] == ["labels.jsonl", "rig_files"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and named pipes")
def test_link_loops_and_pipes_do_no_harm(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "self.md").symlink_to(tmp_path / "self.md")
    os.mkfifo(tmp_path / "pipe.txt")
    assert listing(tmp_path, "a.md") == [(Source, "a.md"), (Skipped, "pipe.txt"), (Skipped, "self.md")]


def test_a_file_named_twice_comes_once_and_a_missing_one_is_refused(tmp_path):
    path, missing = tmp_path / "notes.odd", tmp_path / "gone.md"
    path.write_text("abc")
    assert list(find_sources([path, str(path), missing])) == [
        Source(str(path), path, 3),
        Refusal(str(missing), None, "no such file or directory"),
    ]


def test_a_file_that_vanishes_is_refused(tmp_path):
    assert list(read_source(Source("a.md", tmp_path / "a.md"))) == [Refusal("a.md", None, "no such file or directory")]


@pytest.mark.parametrize(
    ("data", "format_name", "expected"),
    [
        (b"[llama.cpp] 30 t/s", None, ("stdin", "[llama.cpp] 30 t/s")),
        (b'{"id": 1, "text": "hi"}\n', None, ("1", "hi")),
        (gzip.compress(b'[{"id": 1, "text": "hi"}]', mtime=0), None, ("1", "hi")),
        (b"<!DOCTYPE html><p>hi</p>", None, ("stdin", "hi")),
        (b"text\nhi\n", "text", ("stdin", "text\nhi\n")),
        (b"id,text\n1,hi\n", "csv", ("1", "hi")),
        (b"id,text\n1,hi\n", None, ("1", "hi")),
        (b"ID\tBody\n1\thi\n", None, ("1", "hi")),
        (b"model,t/s\nQwen,30\n", None, ("stdin", "model,t/s\nQwen,30\n")),
        (b"| id | text |\n| 1 | hi |", None, ("stdin", "| id | text |\n| 1 | hi |")),
    ],
)
def test_stdin(monkeypatch, data, format_name, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    [source] = find_sources(["-"])
    assert [(post.id, post.text) for post in read_source(source, ReadOptions(format=format_name))] == [expected]


def test_progress_counts_the_bytes_on_disk(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b"".join(b'{"text": "%d"}\n' % n for n in range(5000))))
    [source], steps = find_sources([tmp_path]), []
    assert len(list(read_source(source, ReadOptions(), steps.append))) == 5000
    assert sum(steps) == source.size


@pytest.mark.parametrize("options", [{"columns": {"txt": "a"}}, {"encoding": "hex"}, {"format": "docx"}])
def test_wrong_options_are_named(options):
    with pytest.raises(ValueError, match=r"txt|hex|docx"):
        ReadOptions(**options)


def test_importing_the_readers_loads_no_heavy_library():
    code = "import sys, benchsift.corpus.reading; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"duckdb", "html_to_markdown", "dateutil", "spacy"} & set(loaded)
    assert not {"chardet", "feedparser", "openpyxl", "pydantic", "selectolax"} & set(loaded)


def test_site_wide_ids():
    assert all(map(is_site_wide, ["t3_ab1", "t1_z", "https://example.org/t/4/1", "hn:12", "discord:99"]))
    assert not any(map(is_site_wide, ["12", "notes.md", "t1_notes.md", "hn:", "4/1"]))
