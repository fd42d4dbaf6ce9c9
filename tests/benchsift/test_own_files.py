"""No command writes over another's file, and none reads benchsift's own output as posts."""

import errno
import gzip
import io
import shutil
from pathlib import Path

import pytest

from benchsift.accuracy.labels import read_labelled
from benchsift.corpus.own_files import OwnKind, find_foreign_sources, own_kind
from benchsift.corpus.post import Post, Refusal
from benchsift.corpus.reading import Skipped, Source, read_source
from benchsift.output.files import OutputError, replacing, write_texts

SAMPLES = Path(__file__).parents[2] / "corpus" / "samples"
EXPORT = "id,report_id,run_id,post_id,start_char,metric,value,quote\n"
REPORT = '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<title>Reported LLM speeds</title>'


def test_every_output_is_known_again(cli, write_posts, sql, tmp_path, monkeypatch):
    text = "Qwen3-32B Q4_K_M on my RTX {} gives me {} t/s"
    scrape = write_posts({"id": "1", "text": text.format(3090, 35)}, {"id": "2", "text": text.format(4090, 44)})
    cli("ingest", scrape)
    cli("accept", *(row_id for (row_id,) in sql("SELECT id FROM measurements")))
    (out := tmp_path / "out").mkdir()
    monkeypatch.chdir(out)
    written = {
        **{f"rows.{suffix}": (OwnKind.EXPORT, "export", "-o") for suffix in ("csv", "json", "jsonl", "parquet")},
        "schema.json": (OwnKind.SCHEMA, "export", "--schema", "-o"),
        "page.html": (OwnKind.REPORT, "report", "-o"),
        "log.jsonl": (OwnKind.DECISIONS, "decisions", "export"),
    }
    printed = {
        "found.txt": (OwnKind.ROWS, "extract", scrape),
        "found.jsonl": (OwnKind.ROWS, "extract", scrape, "-f", "jsonl"),
        "speeds.txt": (OwnKind.ANSWER, "speeds"),
        "speeds.csv": (OwnKind.ANSWER, "speeds", "-f", "csv"),
        "ratio.txt": (OwnKind.ANSWER, "compare", "3090", "4090"),
        "estimated-ratio.txt": (OwnKind.ANSWER, "compare", "3060 12gb", "2x 5090"),
        "estimate.txt": (OwnKind.ANSWER, "estimate", "-m", "qwen3 32b", "--hardware", "3090"),
        "estimates.txt": (OwnKind.ANSWER, "estimate", "--hardware", "3090"),
        "estimates.jsonl": (OwnKind.ANSWER, "estimate", "--hardware", "3090", "-f", "jsonl"),
    }
    for name, (_, *command) in written.items():
        assert cli(*command, name).exit_code == 0
    for name, (_, *command) in printed.items():
        Path(name).write_text(cli(*command).stdout, "utf-8")
    kinds = {name: kind for name, (kind, *_) in (written | printed).items()}
    assert {name: own_kind(Path(name)) for name in kinds} == kinds
    assert cli("export", "-o", "rows.parquet").exit_code == cli("decisions", "export", "log.jsonl").exit_code == 0

    assert cli("decisions", "labels", "mine").exit_code == cli("decisions", "labels", "mine", "--force").exit_code == 0
    Path("old.csv.gz").write_bytes(gzip.compress(Path("rows.csv").read_bytes()))
    assert {type(found) for found in find_foreign_sources(["."], named_labels=True)} == {Skipped}
    assert {type(found) for found in find_foreign_sources([*kinds, "mine/posts.jsonl"])} == {Refusal}
    assert "labelled folder that benchsift wrote" in cli("ingest", "mine").stderr
    assert "44 tok/s" in cli("extract", "mine").stdout
    assert len(read_labelled(Path("mine")).posts) == 2

    before = scrape.read_bytes()
    assert "left as it is" in cli("decisions", "labels", tmp_path, "--force").stderr
    assert (scrape.read_bytes(), (tmp_path / "labels.jsonl").exists()) == (before, False)


def test_a_comparison_with_no_verdict_is_known_again(cli, write_posts, tmp_path):
    text = "Qwen3-32B Q4_K_M on my RTX {} gives me {} t/s"
    cli("ingest", write_posts({"id": "1", "text": text.format(3090, 35)}, {"id": "2", "text": text.format(4090, 15)}))
    answer = cli("compare", "3090", "4090", "--doubtful").stdout
    assert answer.startswith("decode: the few reports are far from")
    (saved := tmp_path / "ratio.txt").write_text(answer, "utf-8")
    assert own_kind(saved) is OwnKind.ANSWER


def test_an_export_on_stdin_is_refused(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(EXPORT.encode())))
    [refusal] = read_source(Source("stdin"))
    assert "an export that benchsift wrote" in refusal.cause


def test_posts_that_only_look_like_output_are_read(tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "labelled")
    (tmp_path / "joined.csv").write_text(EXPORT.replace("quote", "text") + "1,a,b,c,0,decode,35,It does 35 t/s\n")
    (tmp_path / "about.txt").write_text("Reported LLM speeds: by post_id, metric, value, basis, hardware, confidence.")
    sources = [found for found in find_foreign_sources([tmp_path]) if isinstance(found, Source)]
    assert [source.path.name for source in sources] == ["about.txt", "joined.csv", "posts.jsonl"]
    assert all(isinstance(next(read_source(source)), Post) for source in sources)


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1,35 t/s\n",
        '{"id": "a", "decided_at": "2025-01-01", "action": "accept", "changes": {}}\n',
        "\0" * 8 + "DUCK",
        '[[device]]\nname = "RTX 3090"\n',
        EXPORT.replace("quote", "quote,my_notes"),
        REPORT,
    ],
)
def test_a_file_of_another_kind_is_not_replaced(content, link, tmp_path):
    (file := tmp_path / "kept").write_text(content)
    if link:
        link(tmp_path / "link", file)
    with pytest.raises(OutputError, match="left as it is"):
        write_texts({tmp_path / "link" if link else file: EXPORT}, OwnKind.EXPORT)
    assert file.read_text() == content


@pytest.mark.parametrize("name", ["mine.db", "mine.db.wal", "mine.names.toml", "other.duckdb"])
def test_the_names_of_a_warehouse_are_not_taken(name, tmp_path):
    (tmp_path / "link.csv").symlink_to(name)
    for file in (name, "link.csv"):
        with pytest.raises(OutputError, match="warehouse"):
            write_texts({tmp_path / file: EXPORT}, OwnKind.EXPORT, tmp_path / "mine.db")
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("old", ["", "[]\n", EXPORT + "1\n"])
def test_an_earlier_export_is_replaced_and_keeps_its_link_and_mode(old, tmp_path):
    (file := tmp_path / "rows.csv").write_text(old)
    file.chmod(0o600)
    (link := tmp_path / "latest.csv").symlink_to(file)
    write_texts({link: EXPORT}, OwnKind.EXPORT)
    assert (file.read_text(), file.stat().st_mode & 0o777, link.is_symlink()) == (EXPORT, 0o600, True)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (file := tmp_path / "rows.csv").write_text(EXPORT)
    with pytest.raises(OutputError, match=r"rows\.csv: No space"), replacing(file, OwnKind.EXPORT) as draft:
        draft.write_text("id,")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], EXPORT)
