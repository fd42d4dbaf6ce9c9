"""Read any scrape: `find_sources` names the files, and `read_source` streams the posts of one."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing

from benchsift.corpus.content import Content
from benchsift.corpus.fields import without_surrogates
from benchsift.corpus.formats import parquet
from benchsift.corpus.formats.delimited import delimited_rows
from benchsift.corpus.formats.html import read_page
from benchsift.corpus.formats.json_document import json_document
from benchsift.corpus.formats.json_lines import has_a_record_a_line, json_lines
from benchsift.corpus.formats.text import read_text
from benchsift.corpus.limits import MAX_REFUSALS_IN_A_ROW
from benchsift.corpus.options import ReadOptions
from benchsift.corpus.own_files import refuse_own
from benchsift.corpus.post import InputError, Note, Post, Refusal
from benchsift.corpus.records import RecordReader
from benchsift.corpus.sources import Skipped, Source, describe_os_error, find_sources
from benchsift.corpus.unpacking import byte_blocks

__all__ = ["ReadOptions", "Skipped", "Source", "find_sources", "read_source"]

# For stdin and for files whose names say nothing. Whatever starts in another way is text.
_FORMAT_OF_START = {
    "json": re.compile(r'(?:\[\s*)*\{\s*"'),
    "html": re.compile(r"<!doctype html|<html", re.IGNORECASE),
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


def _read(source: Source, options: ReadOptions, on_progress: Callable[[int], None]) -> Iterator[Post | InputError]:
    records = RecordReader(options.columns)
    format_name = options.format or source.format
    if format_name == "parquet" and source.path and source.size and parquet.is_parquet_file(source.path):
        yield from records.posts(parquet.parquet_rows(source.path, on_progress))
        return
    with closing(byte_blocks(source, on_progress)) as blocks:
        content = Content(blocks, options.encoding)
        refuse_own(content.text_head)
        match format_name or _format_of(content):
            case "text":
                yield from read_text(content, source.file_name)
            case "html":
                yield from read_page(content, source.file_name)
            case "csv" | "tsv":
                yield from records.posts(delimited_rows(content, options.columns))
            case "parquet":
                yield from records.posts(parquet.parquet_stream_rows(content))
            case name if has_a_record_a_line(content.text_head, named_so=name == "jsonl"):
                yield from records.posts(json_lines(content))
            case _:
                yield from records.posts(json_document(content, records.is_post))


def _format_of(content: Content) -> str:
    if content.head.startswith(parquet.MAGIC):
        return "parquet"
    return next((name for name, start in _FORMAT_OF_START.items() if start.match(content.text_head)), "text")
