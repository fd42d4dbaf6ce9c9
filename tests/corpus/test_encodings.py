import bz2
import gzip
import lzma

import pytest

from benchsift.corpus.unpacking import zstd

TEXT = "Café rig\n35 t/s ± 1 on 2× 3090 – “warm”\n"
FILES = {
    "a.md": TEXT,
    "a.html": f"<title>Zoë</title>\n<pre>{TEXT}</pre>",
    "a.csv": f'id,text\n1,"{TEXT}"\n2,b\n',
    "a.jsonl": '{"id": 1, "text": "35 t/s ± 1"}\n{"id": 2, "text": "b"}\n',
    "a.json": '[\n{"id": 1, "text": "35 t/s ± 1"},\n{"id": 2, "text": "b"}\n]',
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_saved_in_another_way_gives_the_same_posts(posts, name, encoding, line_end):
    clean = posts(name, FILES[name])
    assert "±" in clean[0].text
    assert posts(name, FILES[name].replace("\n", line_end).encode(encoding)) == clean


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("suffix", "packer"), [(".gz", gzip), (".zst", zstd), (".bz2", bz2), (".xz", lzma)])
def test_an_archive_gives_the_same_posts(posts, name, suffix, packer):
    assert posts(name + suffix, packer.compress(FILES[name].encode())) == posts(name, FILES[name])


def test_a_zstd_window_of_two_gigabytes(posts):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    data = packer.compress(FILES["a.jsonl"].encode()) + packer.flush()
    assert len(posts("RC_2025-01.zst", data)) == 2


@pytest.mark.parametrize(
    "text", ["±", "é", "─┼─│█▓░" * 40, "速度 30 t/s", "\x1b[32m30\x1b[0m µs", "\x1b[1m30\x1b[0m", "# coding: cp1252\né"]
)
def test_utf8_is_never_misread(posts, text):
    assert posts("a.txt", text)[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_the_encoding_is_found_wherever_the_sample_ends(posts, encoding, shift):
    text = "a" * shift + "ok 🙂 fine " * 100_000
    assert posts("a.txt", text.encode(encoding))[0].text == text


def test_a_damaged_byte_costs_only_its_line(read):
    found, [refusal] = read("a.jsonl", b'{"text": "caf\xe9"}\n' + '{"text": "± 1"}\n'.encode(), encoding="utf-8")
    assert [post.text for post in found] == ["± 1"]
    assert (refusal.line, refusal.cause) == (1, "bytes that are not utf-8; name the encoding")


def test_utf8_after_a_long_start_in_ascii(posts):
    text = "plain words " * 100_000 + "30–35 t/s"
    assert posts("a.txt", text)[0].text == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Всем привет. На моей карте выходит 28 t/s, это нормально?"),
        ("koi8-r", "Всем привет. На моей карте выходит 28 t/s, это нормально?"),
        ("mac-roman", "The café’s server does 20–24 t/s, which isn’t bad."),
        ("cp1252", "The café’s server does 20–24 t/s, which isn’t bad."),
        ("gb18030", "我的显卡生成速度是每秒三十个，大家觉得这个速度正常吗？"),
    ],
)
def test_an_older_encoding_is_found_and_named(posts, notes, encoding, text):
    assert posts("a.txt", text.encode(encoding))[0].text == text
    [note] = notes("a.txt", text.encode(encoding))
    assert note.startswith("not UTF-8, and read as")


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_needs_no_note(posts, notes, encoding):
    assert posts("a.txt", "30 t/s here".encode(encoding))[0].text == "30 t/s here"
    assert notes("a.txt", "30 t/s here".encode(encoding)) == []


def test_a_named_encoding_is_used(posts):
    assert posts("a.txt", "скорость".encode("cp1251"), encoding="cp1251")[0].text == "скорость"


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", bytes(100)])
def test_binary_data_is_not_read_as_text(read, data):
    found, [refusal] = read("a.txt", data)
    assert not found
    assert "NUL bytes" in refusal.cause


def test_a_stray_nul_is_kept(posts):
    assert posts("a.log", "30 t/s\0 done")[0].text == "30 t/s\0 done"


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_half_an_emoji_becomes_one_replacement_character(posts, name):
    [post] = posts(name, r'{"id": "\udc00", "text": "a\ud83d b\ud83d\ude00", "author": "\ud800"}')
    assert (post.id, post.text, post.author) == ("\ufffd", "a\ufffd b😀", "\ufffd")


@pytest.mark.parametrize("name", FILES)
def test_an_empty_file_has_no_posts(posts, name):
    assert posts(name, "") == posts(name, "\n \n") == []
