import gzip
import hashlib
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchsift.corpus import limits
from benchsift.corpus.unpacking import zstd

TEXTS = [hashlib.sha256(bytes(n)).hexdigest() for n in range(8000)]
FILES = {
    "a.jsonl": "".join(json.dumps({"text": text}) + "\n" for text in TEXTS),
    "a.json": json.dumps([{"text": text} for text in TEXTS]),
    "a.csv": "text\n" + "\n".join(TEXTS),
}
SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("packer", [gzip, zstd])
def test_a_truncated_archive_keeps_the_whole_records_before_the_cut(read, name, packer):
    data = packer.compress(FILES[name].encode())
    found, [refusal] = read(name, data[: len(data) * 3 // 4])
    assert len(found) > len(TEXTS) // 2
    assert [post.text for post in found] == TEXTS[: len(found)]
    assert refusal.cause.startswith("the archive is truncated")


def test_a_truncated_text_keeps_its_whole_lines(read):
    [post], [refusal] = read("a.txt.gz", gzip.compress("\n".join(TEXTS).encode())[:1000])
    assert post.text.splitlines() == TEXTS[: post.text.count("\n")]
    assert "truncated" in refusal.cause


def test_a_damaged_archive_is_reported(read):
    _, [refusal] = read("a.jsonl.gz", gzip.compress(b"")[:10] + b"\xff" * 20)
    assert refusal.cause.startswith("the archive is damaged")


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.json", "a.html"])
def test_a_small_archive_of_gigabytes_is_refused(read, name):
    _, refusals = read(name, zstd.compress(b" " * 10_000_000) * 400)
    assert "the limit of" in refusals[-1].cause


def test_a_small_file_may_pack_very_well(posts):
    assert len(posts("a.txt.gz", gzip.compress(b"a" * 1_500_000))[0].text) == 1_500_000


def test_a_post_past_the_limit(read, posts):
    longest = "a" * limits.MAX_POST_CHARS
    assert posts("a.txt", longest)[0].text == longest
    assert read("a.txt", longest + "a")[1][0].cause == limits.POST_TOO_LONG
    found, [refusal] = read("a.json", [{"text": longest + "a"}, {"text": "b"}])
    assert ([post.text for post in found], refusal.cause) == (["b"], limits.POST_TOO_LONG)


@pytest.mark.parametrize(
    ("name", "template"), [("a.jsonl", '{"text": "a"}\n%s\n{"text": "b"}'), ("a.csv", "text\n%s\na\nb")]
)
def test_a_line_past_the_limit_costs_only_itself(read, name, template):
    found, [refusal] = read(name, template % ("x" * (limits.MAX_RECORD_CHARS + 1)))
    assert [post.text for post in found] == ["a", "b"]
    assert (refusal.line, refusal.cause) == (2, limits.too_long("line"))


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_nesting_up_to_the_limit_and_past_it(read, posts, name):
    def nested(levels):
        return '{"text": "a", "x": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"

    assert len(posts(name, nested(limits.MAX_NESTING))) == 1
    for levels in (limits.MAX_NESTING + 2, 200_000):
        assert [refusal.cause for refusal in read(name, nested(levels))[1]] == [limits.TOO_DEEP]


@pytest.mark.parametrize(
    "html", ["<div>" * 600 + "a", "<p>a" * 200_001, "<blockquote>" * 300 + "<p>a</p>" * 5000], ids=len
)
def test_html_past_a_limit_is_refused_and_not_cut(read, html):
    found, [refusal] = read("a.html", html)
    assert not found
    assert "limit" in refusal.cause


def test_a_file_of_bad_records_is_given_up(read):
    _, refusals = read("a.jsonl", "x\n" * 5000)
    assert len(refusals) == limits.MAX_REFUSALS_IN_A_ROW + 1
    assert "the rest of the file was not read" in refusals[-1].cause


def test_the_docs_state_every_limit():
    docs = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    numbers = [value for name, value in vars(limits).items() if name.isupper() and isinstance(value, int)]
    assert [number for number in numbers if f"{number:,}" not in docs] == []


def assert_storable(found, refusals):
    for post in found:
        assert post.id
        assert "\r" not in post.text
        assert "".join(filter(None, (post.id, post.text, post.parent_id, post.author, post.url))).encode()
    assert all(str(refusal).encode() for refusal in refusals)


PIECES = [
    b"text",
    b"id",
    b"<p>",
    b"\xff\xfe",
    b"\x1f\x8b",
    b"\\ud800",
    *(bytes([byte]) for byte in b'{}[]":,;\t\r\n\0\xe9 1'),
]


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=30).map(b"".join))
def test_any_bytes_are_read_or_refused(read, data):
    for name in ("a.txt", "a.html", "a.json", "a.jsonl", "a.csv", "a"):
        assert_storable(*read(name, data))


SHAPES = [
    "id text title parent_id author url created comments data",
    "kind data",
    "id selftext body subreddit parent_id link_id permalink edited replies",
    "html_url url body comments user in_reply_to_id",
    "id type time by text parent children",
    "post_stream id title details",
    "cooked post_number topic_id reply_to_post_number",
    "guild channel messages",
    "id content timestamp timestampEdited reference",
    "post_id comment_id title selftext comment_body author type permalink",
    "thread_id id title text date replies",
    "comment creator post",
    "id account content uri reblog in_reply_to_id",
    "id type date text from_id messages",
    "id title extractor webpage_url comments",
    "kind id snippet",
    "columns data",
]
WORDS = st.sampled_from(["", "Listing", "t1_a", "\ud800\r", "https://github.com/o/r/issues/1#c-1", "9" * 30, "²"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "posts", "nodes", "name"]), inner)
    ),
    max_leaves=3,
)


@pytest.mark.parametrize("shape", SHAPES)
@settings(SEEDED, max_examples=25)
@given(st.data())
def test_any_values_in_a_known_shape_are_read_or_refused(read, shape, data):
    assert_storable(*read("a.jsonl", {key: data.draw(VALUES) for key in shape.split()}))


@SEEDED
@given(st.text().filter(lambda text: "\r" not in text), st.booleans())
def test_the_text_of_a_json_line_is_unchanged(posts, text, escaped):
    assert posts("a.jsonl", json.dumps({"id": 1, "text": text}, ensure_ascii=escaped))[0].text == text
