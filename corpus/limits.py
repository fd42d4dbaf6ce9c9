"""The limits on input. All lie well above real use, and docs/formats.md states them."""

import re

from benchsift.corpus.post import InputError

MAX_POST_CHARS = 2_000_000
# Each number of a post may become a row, and all of them are in memory at once.
MAX_POST_NUMBERS = 50_000
# A line, a record of a JSON array, a CSV row or a saved page: what has to be in memory at once.
MAX_RECORD_CHARS = 16_000_000
MAX_NESTING = 500
MAX_TAGS = 200_000
# A page's lines times the square of its deepest quotation or list: the memory that converting it takes.
MAX_INDENTING = 100_000_000
MAX_PARQUET_MEMORY = "1GB"
# An archive may unpack to this many times its size, once it is past the allowance.
MAX_EXPANSION = 200
EXPANSION_ALLOWANCE_BYTES = 20_000_000
# The rows of a sheet, as in Excel.
MAX_SHEET_ROWS = 1_048_576
# How far a reader looks ahead, to see how a table lays out its threads.
SAMPLE_RECORDS = 1_000
SAMPLE_CHARS = 4_000_000
MAX_REFUSALS_IN_A_ROW = 1_000

POST_TOO_LONG = f"the post is longer than the limit of {MAX_POST_CHARS:,} characters"
TOO_MANY_NUMBERS = f"the text has more than the limit of {MAX_POST_NUMBERS:,} numbers; split it into several"
TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_NESTING} levels"


def too_long(what: str) -> str:
    return f"the {what} is longer than the limit of {MAX_RECORD_CHARS:,} characters"


def has_too_many_numbers(text: str) -> bool:
    return len(text) > 2 * MAX_POST_NUMBERS and len(re.findall(r"\d+(?:[.,]\d+)?", text)) > MAX_POST_NUMBERS


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION_ALLOWANCE_BYTES, MAX_EXPANSION * packed):
        raise InputError(f"the file unpacks to more than the limit of {MAX_EXPANSION} times its size")
