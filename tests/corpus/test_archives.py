"""Zip archives and workbooks."""

import gzip
import io
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest

from benchsift.corpus.post import Note


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_a_zip_is_read_as_a_folder_is(items):
    files = {"x/b.csv": "id,text\n1,two\n", "x/a.txt": "one", "x/c.jsonl.gz": gzip.compress(b'{"text": "three"}')}
    files |= {"x/d.xlsx": workbook(a=[["text"], ["four"]]), "x/e.png": b"\x89", "__MACOSX/x/._a.txt": b"\0\0"}
    *found, note = items("a.zip", zipped(files))
    assert [post.text for post in found] == ["one", "two", "three", "four"]
    assert note == Note("a.zip", "skipped 1 of its 5 files, as they are of other kinds")


def test_a_bad_member_is_named_and_costs_only_itself(read):
    [post], [refusal] = read("a.zip", zipped({"a.jsonl": "oops", "b.txt": "fine"}))
    assert (post.text, refusal.cause.partition(": ")[0]) == ("fine", "a.jsonl:1")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (lambda: {f"{n}.txt": b" " * 1_000_000 for n in range(25)}, "the limit of"),
        (lambda: {f"{n}.txt.gz": gzip.compress(b" " * 1_900_000, 1) for n in range(40)}, "the limit of"),
        (lambda: {"xl/workbook.xml": b" " * 25_000_000}, "the limit of"),
        (lambda: {"b.zip": zipped({"a.txt": "a"})}, "inside another"),
        (lambda: {"[Content_Types].xml": "", "word/document.xml": ""}, "this kind of document"),
    ],
    ids=["many files", "packed twice", "workbook", "nested", "docx"],
)
def test_archives_that_are_refused(read, files, cause):
    found, refusals = read("a.zip", zipped(files()))
    assert not found
    assert cause in refusals[-1].cause


@pytest.mark.parametrize("name", ["a.zip", "a.xlsx"])
def test_a_cut_file_is_refused(read, name):
    _, [refusal] = read(name, workbook(a=[["text"], ["a"]])[:500])
    assert "not a whole" in refusal.cause


def test_a_workbook_gives_the_posts_of_the_same_table_in_csv(posts):
    rows = [["Saved in June"], [], ["ID", "Parent", "Date", "Text"], [1, None, datetime(2025, 6, 3), "a\nb"], []]
    found = posts("a.xlsx", workbook(a=[*rows, [2, 1.0, 1748908800, "c"]]))
    assert found == posts("a.csv", 'id,parent,date,text\n1,,2025-06-03,"a\nb"\n2,1,2025-06-03,c\n')
    assert found[0].created == datetime(2025, 6, 3, tzinfo=UTC)


def test_every_sheet_is_read_or_named(posts, notes):
    book = workbook(first=[["text"], ["a"]], totals=[["sum"], [3]], second=[["body"], ["b"]])
    assert [post.text for post in posts("a.xlsx", book)] == ["a", "b"]
    assert [note.partition(":")[0] for note in notes("a.xlsx", book)] == ["sheet 'totals'"]


def test_an_id_that_excel_has_rounded_is_refused(read):
    _, [refusal] = read("a.xlsx", workbook(a=[["id", "text"], [1.23456789012345e18, "a"]]))
    assert "rounded" in refusal.cause
