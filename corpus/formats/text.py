"""A text or Markdown file: one post or, if it is a thread copied from a site that `pages.toml` describes, several."""

import re
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from benchsift.corpus.content import Content
from benchsift.corpus.fields import make_post
from benchsift.corpus.limits import MAX_POST_CHARS, POST_TOO_LONG
from benchsift.corpus.post import Item

if TYPE_CHECKING:
    from benchsift.corpus.sites.descriptions import PastedThread

_NAME = r"[\w-]{2,40}|\[deleted\]"
_UNIT = r"s|sec|second|m|min|minute|h|hr|hour|d|day|w|wk|week|mo|month|y|yr|year"
_AGO = rf"(?:(?:\d{{1,3}}|an?) ?(?:{_UNIT})s?\.? ago|just now)"


def read_text(content: Content, post_id: str) -> Iterator[Item]:
    from benchsift.corpus.sites.descriptions import pages

    text, broken = content.whole_text(MAX_POST_CHARS, POST_TOO_LONG)
    if text.strip():
        threads = (list(_pasted_thread(text, site)) for site in pages().pasted if site.mark in text)
        yield from next(filter(None, threads), None) or [make_post(post_id, text)]
    if broken:
        yield broken


def _pasted_thread(text: str, site: "PastedThread") -> Iterator[Item]:
    """Nothing, unless the text has two bylines. What stands above the first one is a post too."""
    text = "\n".join(map(str.rstrip, text.split("\n")))
    bylines = list(_lines(site.byline).finditer(text))
    opening = _lines(site.opening).search(text, 0, bylines[0].start()) if site.opening and bylines else None
    if len(bylines) + bool(opening) < 2:
        return
    above = text[opening.end() if opening else 0 : bylines[0].start()]
    title = opening and opening.groupdict().get("title")
    first = make_post(None, _body(above, site), title=title, author=opening and _author(opening))
    parent = None
    if first.text:
        parent = None if site.is_chat else first.id
        yield first
    for byline, end in zip(bylines, [*(byline.start() for byline in bylines[1:]), len(text)], strict=True):
        post = make_post(None, _body(text[byline.end() : end], site), parent_id=parent, author=_author(byline))
        if not site.is_chat:
            parent = parent or post.id
        yield post
    posts = len(bylines) + bool(first.text)
    yield f"read as {posts} posts copied from {site.name}; a copy has no ids or dates, and hides who answers whom"


def _body(text: str, site: "PastedThread") -> str:
    if site.end and (end := _lines(site.end).search(text)):
        text = text[: end.start()]
    lines = text.split("\n")
    is_furniture = _lines(site.furniture or "").fullmatch
    kept = [number for number, line in enumerate(lines) if line.strip() and not is_furniture(line)]
    return "\n".join(lines[kept[0] : kept[-1] + 1]) if kept else ""


def _author(byline: re.Match[str]) -> str | None:
    return next((name for group, name in byline.groupdict().items() if group.startswith("author") and name), None)


def _lines(pattern: str) -> re.Pattern[str]:
    numbers = count()
    pattern = re.sub("NAME", lambda _: f"(?P<author{next(numbers)}>{_NAME})", pattern.replace("AGO", _AGO))
    return re.compile(rf"^[ \t]*+(?:{pattern})$", re.MULTILINE)
