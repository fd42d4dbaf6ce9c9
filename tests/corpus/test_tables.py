import gzip
from datetime import UTC, datetime

import duckdb
import pytest

from benchsift.corpus.post import Post

EXPECTED = [Post("12e3", 'Fast, "warm"\n30 t/s'), Post("007", "ok", "12e3")]
CLEAN = 'id,parent_id,text\n12e3,,"Fast, ""warm""\n30 t/s"\n007,12e3,ok\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        'sep=;\nID;Parent ID;Body\n12e3;;"Fast, ""warm""\n30 t/s"\n007;12e3;ok',
        'id\tparent\tCONTENT\n12e3\t\t"Fast, ""warm""\n30 t/s"\n007\t12e3\tok\n',
        'id, parent_id, text\n12e3, , "Fast, ""warm""\n30 t/s"\n007, 12e3, ok\n',
        "Comment,,\nExported in March, by me\n\n" + CLEAN,
        CLEAN.replace("007", "\n,,\nid,parent_id,text\n007") + " \n",
        CLEAN.replace("ok", "ok,,"),
    ],
)
def test_tables_as_spreadsheets_save_them(posts, content):
    assert posts("a.csv", content) == EXPECTED


def test_rows_of_units_and_totals_are_no_posts(posts):
    found = posts("a.csv", "id,score,text\n,points,\n1,2,total\n2,3,\nTotal,5,\n")
    assert [(post.id, post.text) for post in found] == [("1", "total"), ("2", "")]


def test_commas_are_text_in_a_file_of_one_column(posts):
    assert [post.text for post in posts("a.csv", 'text\nfast, very\n"a, b"\n')] == ["fast, very", "a, b"]


def test_quotes_are_text_in_an_unquoted_tsv(posts):
    assert [post.text for post in posts("a.tsv", 'id\ttext\n1\t"Fast" is 30\n2\tok\n')] == ['"Fast" is 30', "ok"]


def test_the_floats_of_pandas_match_their_ids(posts):
    assert posts("a.csv", "id,parent_id,text\n11,10.0,a\n") == [Post("11", "a", "10")]


def test_posts_and_comments_may_each_have_a_column(posts):
    assert [post.text for post in posts("a.csv", "id,selftext,body\n1,a,\n2,,b\n")] == ["a", "b"]


def test_a_cell_may_be_longer_than_the_csv_module_allows(posts):
    assert len(posts("a.csv", f"id,text\n1,{'a' * 200_000}\n")[0].text) == 200_000


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,fast, very", "the header has 2 cells and this row has 3; put quotes"),
        ("Total", "the header has 2 cells and this row has 1"),
        ('2,"never closed', "a quoted cell is not closed"),
        ("1.23457E+18,a", "a spreadsheet has rounded an id"),
    ],
)
def test_a_bad_row_costs_only_itself(read, row, cause):
    found, [refusal] = read("a.csv", f'id,text\n1,"a\nb"\n{row}\n3,c\n4,"d"\n')
    assert [post.id for post in found] == ["1", "3", "4"]
    assert refusal.line == 4
    assert refusal.cause.startswith(cause)


def test_unusual_columns_must_be_named(read, posts):
    content = "My export\nnr;said\n1;fast\n"
    _, [refusal] = read("a.csv", content)
    assert "(found 'nr', 'said')" in refusal.cause
    assert posts("a.csv", content, columns={"id": "nr", "text": "said"}) == [Post("1", "fast")]
    _, [refusal] = read("a.csv", content, columns={"text": "said", "author": "who"})
    assert refusal.cause.startswith("no column named 'who'")


@pytest.fixture
def parquet(tmp_path):
    def parquet(query):
        duckdb.execute(f"COPY ({query}) TO '{tmp_path / 'made.parquet'}'")
        return (tmp_path / "made.parquet").read_bytes()

    return parquet


def test_parquet(posts, parquet):
    data = parquet(
        """SELECT 1234567890123456789 AS "Id", encode('café') AS body, {'name': 'ann'} AS author, NULL AS parent_id,
        TIMESTAMPTZ '2025-03-01 12:00:00+02' AS created, 'nan'::DOUBLE AS "odd "" name", '\\xFF'::BLOB AS picture"""
    )
    expected = [Post("1234567890123456789", "café", author="ann", created=datetime(2025, 3, 1, 10, tzinfo=UTC))]
    assert posts("it's [1].parquet", data) == expected
    assert posts("a.parquet.gz", gzip.compress(data)) == expected
    assert posts("unnamed", data) == expected


def test_parquet_gives_every_row_in_order(posts, parquet):
    data = parquet("SELECT range AS id, 'a' AS text FROM range(5000)")
    assert [post.id for post in posts("a.parquet", data)] == [str(n) for n in range(5000)]


def test_a_truncated_parquet_file_is_refused(read, parquet):
    _, [refusal] = read("a.parquet", parquet("SELECT 'a' AS text")[:-9])
    assert refusal.cause.startswith("not a whole, readable Parquet file")
