"""A site is brought up to date whole or not at all, and among other people's files."""

import errno
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from benchsift.corpus.own_files import find_foreign_sources
from benchsift.corpus.post import Post
from benchsift.corpus.sources import Source
from benchsift.output import folders
from benchsift.output.files import OutputError
from benchsift.output.folders import write_folder

OLD = {"a/one.html": b"1", "b/two.html": b"2", "index.html": b"old"}
NEW = {"a/one.html": b"one", "c/three.html": b"3", "index.html": b"new"}


def files_in(folder, *, hidden=False):
    files = (file for file in folder.rglob("*") if file.is_file() and (hidden or not file.name.startswith(".")))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_a_rebuild_drops_what_was_rejected_or_forgotten(store, make_row, cli, build, site):
    post = Post("t3_gone", "A secret rig does 47.25 t/s", author="zelda")
    kept = Post("t3_kept", "Qwen3-32B Q4_K_M on my RTX 3090 gives me 35 t/s")
    rejected = make_row(123.5, model="Qwen3-4B")
    store([make_row(post=kept), make_row(47.25, post=post, model="Gemma-3-12B"), rejected], [post, kept])
    build()
    (site / "models/notes.txt").write_text("mine")
    first = files_in(site)
    assert "Wrote 0 files" in cli("site", "-o", site).stderr

    assert cli("reject", rejected.id).exit_code == 0
    build()
    assert not any(b"123.5" in content for content in files_in(site).values())
    assert cli("forget", "--author", "zelda", "--yes").exit_code == 0
    build()
    for words in (b"zelda", b"secret", b"47.25", b"123.5", b"emma-3-12"):
        assert any(words in content for content in first.values())
        assert [name for name, content in files_in(site, hidden=True).items() if words in content] == []
    assert sorted(file.name for file in site.glob("models/*")) == ["notes.txt", "qwen3-32b.html"]


def test_ingest_does_not_read_a_site_nor_a_copy_of_it(store, make_row, build, cli, site, tmp_path):
    store([make_row()])
    build("--url", "https://example.com/")
    (site / "mine.txt").write_text("I get 35 t/s")
    copy = shutil.copytree(site, tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    assert [each.path.name for each in find_foreign_sources([site, copy]) if isinstance(each, Source)] == [
        "mine.txt"
    ] * 2
    assert "part of a site" in cli("report", "-o", site / "index.html").stderr


def test_only_what_changed_is_written(site):
    assert write_folder(site, OLD.items()) == (3, 0, 0)
    (site / "index.html").chmod(0o640)
    (site / "b/two.html").write_bytes(b"")
    assert write_folder(site, (NEW | {"a/one.html": b"1"}).items()) == (2, 1, 1)
    assert files_in(site) == NEW | {"a/one.html": b"1"}
    assert (not (site / "b").exists(), (site / "index.html").stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("c/three.html", "not a file that benchsift wrote"), ("index.html", "has changed"), ("b/two.html", "has changed")],
)
def test_a_file_that_is_anothers_or_was_edited_stops_the_build(name, cause, site):
    write_folder(site, OLD.items())
    (site / name).parent.mkdir(exist_ok=True)
    (site / name).write_text("mine")
    with pytest.raises(OutputError, match=cause):
        write_folder(site, NEW.items())
    assert files_in(site) == OLD | {name: b"mine"}


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", range(6))
def test_a_fault_at_any_step_leaves_the_old_files(step, fault, site, monkeypatch):
    write_folder(site, OLD.items())
    before, replace, steps = files_in(site, hidden=True), Path.replace, iter(range(99))

    def failing(file, target):
        if next(steps) == step:
            raise fault
        return replace(file, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises((OutputError, KeyboardInterrupt)):
        write_folder(site, NEW.items())
    assert files_in(site, hidden=True) == before


def test_a_fault_in_making_the_pages_leaves_the_old_files(site):
    write_folder(site, OLD.items())
    with pytest.raises(ZeroDivisionError):
        write_folder(site, ((name, bytes(1 // (name != "index.html"))) for name in NEW))
    assert files_in(site) == OLD


def test_the_next_build_mends_one_that_was_killed(site, tmp_path, monkeypatch):
    write_folder(site, OLD.items())
    replace, moments = Path.replace, []

    def watched(file, target):
        moments.append(shutil.copytree(site, tmp_path / str(len(moments))))
        return replace(file, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", watched)
        write_folder(site, NEW.items())
    assert len(moments) == 6
    for killed in moments:
        write_folder(killed, [("index.html", b"last")])
        assert files_in(killed) == {"index.html": b"last"}


def test_what_cannot_be_a_site_is_refused(site, tmp_path):
    (file := tmp_path / "file").write_text("mine")
    with pytest.raises(OutputError, match="is a file"):
        write_folder(file, OLD.items())
    write_folder(site, OLD.items())
    with FileLock(site / folders.LOCK), pytest.raises(OutputError, match="Another benchsift"):
        write_folder(site, NEW.items())
    (site / "c").write_bytes(b"mine")
    with pytest.raises(OutputError, match="c is a file where a folder must go"):
        write_folder(site, NEW.items())
    (site / "c").unlink()
    for text in ("{", "[]", '{"../file": []}'):
        (site / folders.LIST).write_text(text)
        with pytest.raises(OutputError, match="damaged"):
            write_folder(site, NEW.items())
    assert (files_in(site), file.read_text()) == (OLD, "mine")
