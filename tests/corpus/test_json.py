import json
from datetime import UTC, datetime

import pytest

from benchsift.corpus.post import Post

RECORDS = [{"id": 1, "text": "one"}, {"id": 2, "text": "two"}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def test_a_record_with_every_field(posts):
    record = {
        "ID": 7,
        "Title": "My rig",
        "Body": " 30 t/s &amp; up\r\n",
        "parentId": 6.0,
        "user": {"name": "ann"},
        "link": "https://example.org/7",
        "Created At": "2025-03-01T12:00:00+02:00",
    }
    created = datetime(2025, 3, 1, 10, tzinfo=UTC)
    assert posts("a.jsonl", record) == [
        Post("7", "My rig\n\n 30 t/s &amp; up\n", "6", "ann", "https://example.org/7", created)
    ]


def test_a_title_that_is_already_the_first_line_is_not_repeated(posts):
    assert posts("a.jsonl", {"title": "Rig", "text": "Rig\nfast"})[0].text == "Rig\nfast"


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\n" + LINES.replace("\n", "\n \n\ufeff"),
        json.dumps(RECORDS),
        "".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps(RECORDS[:1]) + json.dumps(RECORDS[1:]),
        json.dumps({"count": 2, "posts": RECORDS, "next": None}),
        json.dumps({"response": {"entries": RECORDS}}),
        json.dumps({"content": RECORDS}),
        json.dumps({"a": RECORDS[0], "b": RECORDS[1]}),
    ],
)
def test_every_layout_under_either_suffix(posts, name, content):
    assert posts(name, content) == [Post("1", "one"), Post("2", "two")]


def test_an_envelope_with_a_message_of_its_own_loses_no_post(posts):
    assert [post.text for post in posts("a.json", {"message": "ok", "data": RECORDS})] == ["ok", "one", "two"]


def test_nested_replies_get_their_parent(posts):
    thread = {"id": 1, "comments": [{"id": 2, "text": "b", "replies": [{"id": 3, "text": "c"}]}], "text": "a"}
    assert [(post.id, post.parent_id) for post in posts("a.json", thread)] == [("1", None), ("2", "1"), ("3", "2")]


def test_the_order_of_keys_does_not_count(thread):
    post = {"comments": [{"text": "b"}], "id": 1, "text": "a"}
    assert thread("a.json", post) == [(None, "a", None), (None, "b", 0)]


def test_an_id_from_content_does_not_depend_on_the_place(posts):
    first = posts("a.json", [{"text": "a"}, {"text": "b"}])
    second = posts("a.json", [{"text": "new"}, {"text": "b"}, {"text": "a"}])
    assert set(first) < set(second)
    assert len({post.id for post in second}) == 3


def test_named_columns(read, posts):
    record = {"nr": 4, "said": "fast", "text": "ignored"}
    assert posts("a.jsonl", record, columns={"id": "nr", "text": "Said"}) == [Post("4", "fast")]
    _, [refusal] = read("a.jsonl", record, columns={"text": "sad"})
    assert refusal.cause == "no column named 'sad' (found 'nr', 'said', 'text')"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "not valid JSON: unterminated string at column 10"),
        ("12", "the record is a single value, not an object"),
        ('{"text": ["a"]}', "the text is a list, not a string"),
        ('{"id": {}, "text": "a"}', "the id is an object"),
        ('{"score": 3}', "no column with a usual name for the text"),
        ("\0" * 20, "NUL bytes"),
    ],
)
def test_a_bad_line_costs_only_itself(read, line, cause):
    found, [refusal] = read("a.jsonl", LINES.replace("\n", f"\n{line}\n", 1))
    assert [post.id for post in found] == ["1", "2"]
    assert refusal.line == 2
    assert refusal.cause.startswith(cause)


def test_a_log_line_at_the_top_costs_only_itself(read):
    found, [refusal] = read("a.jsonl", "[INFO] scraping\n" + LINES)
    assert (len(found), refusal.line) == (2, 1)


def test_what_python_writes_beyond_json_is_read(posts):
    assert posts("a.jsonl", '{"id": 1, "text": "a", "parent_id": NaN, "created": NaN}') == [Post("1", "a")]


def test_a_long_array_keeps_its_line_numbers(read):
    records = [{"id": n, "text": "é" * (n % 997)} if n != 2900 else {"id": n} for n in range(3000)]
    found, [refusal] = read("a.json", json.dumps({"posts": records}, indent=1))
    assert [post.text for post in found] == [record["text"] for record in records if "text" in record]
    assert refusal.line == 3 + 4 * 2900


def test_a_document_cut_anywhere_keeps_the_records_before_the_cut(read):
    document = json.dumps(RECORDS)
    for length in range(1, len(document)):
        found, [refusal] = read("a.json", document[:length])
        assert len(found) == document[:length].count("}")
        assert "truncated" in refusal.cause


def test_a_syntax_error_in_a_document_is_named_with_its_line(read):
    found, [refusal] = read("a.json", '[{"text": "a"},\n{"text":\n oops}, {"text": "never reached"}]')
    assert len(found) == 1
    assert str(refusal) == "a.json:3: not valid JSON: expecting value; the rest of the file was not read"


@pytest.mark.parametrize(
    "date",
    [
        *(1741948200, 1741948200000, "1741948200.0"),
        *("2025-03-14 10:30", "2025/03/14 10:30", "14.03.2025 10:30", "3/14/2025 10:30 AM"),
        "Fri, 14 Mar 2025 11:30:00 +0100",
    ],
)
def test_dates(posts, date):
    created = posts("a.jsonl", {"text": "a", "date": date})[0].created
    assert (created, created.tzinfo) == (datetime(2025, 3, 14, 10, 30, tzinfo=UTC), UTC)


@pytest.mark.parametrize("date", ["01/02/2025", "March", "yesterday", 45000, 1e300, {"day": 1}])
def test_a_doubtful_date_is_reported_once_and_costs_no_post(read, date):
    found, [refusal] = read("a.json", [{"text": "a", "date": date}, {"text": "b", "date": date}])
    assert [post.created for post in found] == [None, None]
    assert str(date) in refusal.cause
