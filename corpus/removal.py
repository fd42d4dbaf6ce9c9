"""Tells a text that only says that its post was taken down."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel


class RemovalMarks(BaseModel, extra="forbid"):
    in_brackets: list[str]
    notices: list[str]
    signatures: list[str]


@cache
def stub_pattern() -> str:
    """Finds an empty text, or a mark alone, under a title or as the title. For RE2."""
    marks = RemovalMarks(**tomllib.loads(files("benchsift.corpus").joinpath("removal_marks.toml").read_text("utf-8")))
    reason = r" (?:by|for|as|due|because) [^\n\])]{0,90}"
    bracketed = rf"\\?[\[(] ?(?:[a-z]+ ){{0,2}}{_any_of(marks.in_brackets)}(?:{reason})? ?\\?[\])]"
    notice = rf"{_any_of(marks.notices)}[^\n0-9]{{0,90}}"
    mark = rf"[*_ ]*(?:{bracketed}|{notice})[*_. ]*"
    overwritten = rf"[^0-9]*{_any_of(marks.signatures)}[^\n]*"
    return rf"(?i)^\s*(?:$|(?:[^\n]*\n\s*)?(?:{mark}|{overwritten})\s*$|{mark}\n)"


def _any_of(phrases: list[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, phrases))})"
