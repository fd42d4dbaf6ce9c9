"""Read any scrape: `find_sources` names the files, and `read_source` streams the posts of one."""

import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from benchsift.corpus.content import Content, is_unicode
from benchsift.corpus.fields import without_surrogates
from benchsift.corpus.formats import feed, parquet, zip_archive
from benchsift.corpus.formats.delimited import delimited_rows, starts_as_table
from benchsift.corpus.formats.json_document import json_document
from benchsift.corpus.formats.json_lines import has_a_record_a_line, json_lines
from benchsift.corpus.formats.saved_page import read_page
from benchsift.corpus.formats.text import read_text
from benchsift.corpus.formats.zip_archive import Budget
from benchsift.corpus.limits import MAX_REFUSALS_IN_A_ROW
from benchsift.corpus.options import ReadOptions
from benchsift.corpus.own_files import refuse_own
from benchsift.corpus.post import InputError, Item, Note, Post, Refusal
from benchsift.corpus.records.reader import RecordReader
from benchsift.corpus.sources import Skipped, Source, describe_os_error, find_sources
from benchsift.corpus.unpacking import byte_blocks

__all__ = ["ReadOptions", "Skipped", "Source", "find_sources", "read_source"]

# For stdin and for files whose names say nothing. Whatever starts in another way is text.
_FORMAT_OF_START = {
    "json": re.compile(r'(?:\[\s*)*\{\s*"'),
    "html": re.compile(r"<!doctype html|<html", re.IGNORECASE),
}
_ZIP_FORMATS = ("xlsx", "zip")
_BINARY_FORMATS = {
    "parquet": "not a whole, readable Parquet file",
    "xlsx": "not a readable workbook; if it has a password or is an old .xls, save it as a plain .xlsx",
    "zip": "not a zip archive",
}


def read_source(
    source: Source, options: ReadOptions | None = None, on_progress: Callable[[int], None] | None = None
) -> Iterator[Post | Refusal | Note]:
    """Stream a source's posts. Bad input never raises: it is a Refusal, and the rest is still read.

    `on_progress` is called with the number of the file's bytes that were newly consumed.
    """
    refusals_in_a_row = 0
    try:
        for item in _read(source, options or ReadOptions(), on_progress or (lambda _: None)):
            if isinstance(item, Post):
                refusals_in_a_row = 0
                yield item
                continue
            if isinstance(item, str):
                yield Note(source.name, without_surrogates(item))
                continue
            refusals_in_a_row += 1
            if refusals_in_a_row > MAX_REFUSALS_IN_A_ROW:
                cause = f"more than {MAX_REFUSALS_IN_A_ROW:,} bad records in a row; the rest of the file was not read"
                raise InputError(cause, item.line)
            yield Refusal(source.name, item.line, without_surrogates(item.cause))
    except InputError as error:
        yield Refusal(source.name, error.line, without_surrogates(error.cause))
    except UnicodeError as error:
        yield Refusal(source.name, None, f"the text is not in the encoding that was named ({error})")
    except OSError as error:
        yield Refusal(source.name, None, describe_os_error(error))


def _read(source: Source, options: ReadOptions, on_progress: Callable[[int], None]) -> Iterator[Item]:
    if source.path and source.size:
        with source.path.open("rb") as file:
            start = file.read(len(parquet.MAGIC))
        if _is_read_from_its_end(start, options.format or source.format):
            yield from _read_binary(source.path, options, None, on_progress)
            return
    with closing(byte_blocks(source, on_progress)) as blocks:
        yield from _read_stream(source, blocks, options, None)


def _is_read_from_its_end(start: bytes, format_name: str | None) -> bool:
    return start.startswith(zip_archive.MAGIC) or (start.startswith(parquet.MAGIC) and format_name in (None, "parquet"))


def _read_binary(
    path: Path, options: ReadOptions, budget: Budget | None, on_progress: Callable[[int], None]
) -> Iterator[Item]:
    # The format that the user names is that of the files in the archive.
    inner = replace(options, format=None) if options.format in _ZIP_FORMATS else options
    with path.open("rb") as file:
        if file.read(len(parquet.MAGIC)) == parquet.MAGIC:
            yield from RecordReader(options.columns).posts(parquet.parquet_rows(path, on_progress))
            return
        yield from zip_archive.read_zip(
            file, options.columns, budget, lambda member, blocks, left: _read_stream(member, blocks, inner, left)
        )
    on_progress(path.stat().st_size)


def _read_stream(
    source: Source, blocks: Iterator[bytes], options: ReadOptions, budget: Budget | None
) -> Iterator[Item]:
    content = Content(blocks, options.encoding)
    format_name = options.format or source.format
    if _is_read_from_its_end(content.head, format_name):
        # What comes from a pipe or an archive has to go to a file first.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "posts")
            with path.open("wb") as file:
                file.writelines(content.byte_blocks())
            yield from _read_binary(path, options, budget, lambda _: None)
        return
    if format_name in _BINARY_FORMATS:
        raise InputError(_BINARY_FORMATS[format_name])
    refuse_own(content.text_head)
    yield from _read_text(content, options.format or _format_of(content, source, options), source, options)
    if not content.named_encoding and not is_unicode(content.encoding):
        yield f"not UTF-8, and read as {content.encoding}; if letters look wrong, name the encoding"


def _read_text(content: Content, format_name: str, source: Source, options: ReadOptions) -> Iterator[Item]:
    match format_name:
        case "text":
            return read_text(content, source.file_name)
        case "html":
            return read_page(content, source.file_name)
        case "feed":
            return feed.read_feed(content)
        case "xml":
            return iter(["skipped, as this XML is no RSS or Atom feed"])
    if options.is_one_post and not options.columns and options.is_one_post(content.text_head):
        return read_text(content, source.file_name)
    records = RecordReader(options.columns)
    if format_name in ("csv", "tsv"):
        return records.posts(delimited_rows(content, options.columns))
    if has_a_record_a_line(content.text_head, named_so=format_name == "jsonl"):
        return records.posts(json_lines(content))
    return records.posts(json_document(content, records.is_post))


def _format_of(content: Content, source: Source, options: ReadOptions) -> str:
    head, promised = content.text_head, source.format
    if feed.START.match(head):
        return "feed"
    if promised is None:
        if name := next((name for name, start in _FORMAT_OF_START.items() if start.match(head)), None):
            return name
        return "csv" if starts_as_table(content, options.columns, fields=1) else "text"
    # Excel saves a table under this suffix too.
    is_table = source.file_name.lower().endswith(".txt") and starts_as_table(content, options.columns, fields=2)
    return "csv" if is_table else promised
