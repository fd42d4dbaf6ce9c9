"""RSS and Atom feeds, with what Reddit's add to each entry taken off."""

import io
import re
from calendar import timegm
from collections.abc import Iterator
from datetime import UTC, datetime
from html import unescape
from typing import Any
from xml.sax import SAXParseException

from benchsift.corpus.content import Content
from benchsift.corpus.fields import make_post
from benchsift.corpus.limits import MAX_RECORD_CHARS, too_long
from benchsift.corpus.post import InputError, Item, Post
from benchsift.corpus.sites.reddit_ids import COMMENT, PREFIXES, ids_in_permalink
from benchsift.corpus.values.html import to_markdown

START = re.compile(r"(?:(?:<!DOCTYPE[^<>\[]*\[[^]]*\]\s*>|<[?!][^<>]*>)\s*)*+<(?:feed|rss|rdf:RDF)\b")
_HEADERS = {"content-type": "application/xml; charset=utf-8"}
_OWN_WORDS_START, _OWN_WORDS_END = "<!-- SC_OFF -->", "<!-- SC_ON -->"


def read_feed(content: Content) -> Iterator[Item]:
    import feedparser

    text, broken = content.whole_text(MAX_RECORD_CHARS, too_long("feed"))
    start = START.match(text.lstrip())
    if "<!ENTITY" in (start[0] if start else text):
        raise InputError("the feed declares entities of its own, which are not read")
    # Given a string, the library would take it for an address or a file's name.
    stream = io.BytesIO(text.lstrip().encode())
    try:
        feed = feedparser.parse(stream, response_headers=_HEADERS, sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, OverflowError, AssertionError) as error:
        raise InputError(f"the feed cannot be read ({error})") from None
    if text.strip() and not feed.get("version") and not feed.entries:
        raise InputError("not an RSS or Atom feed")
    for entry in feed.entries:
        try:
            yield _post(entry)
        except InputError as error:
            yield error
    fault = feed.get("bozo_exception")
    if broken:
        yield broken
    elif isinstance(fault, SAXParseException) and not text.rstrip().endswith(("</feed>", "</rss>", "</rdf:RDF>")):
        yield InputError("the feed is truncated; the entries before the cut were read")


def _post(entry: Any) -> Post:
    body = (entry.get("content") or [entry.get("summary_detail") or {}])[0]
    text, title = body.get("value", ""), entry.get("title_detail") or {}
    thread, comment = ids_in_permalink(entry.get("link"))
    post_id = entry.get("id") or ""
    # A feed may link to Reddit's threads without being Reddit's.
    if _OWN_WORDS_START in text or post_id.startswith(PREFIXES) or (thread and post_id in ("", entry.get("link"))):
        post_id = post_id if post_id.startswith(PREFIXES) else comment or thread or post_id
        text = _own_words(text)
    is_comment = post_id.startswith(COMMENT)
    # Reddit's `updated` is the date of the post, whatever edits it has had.
    published, updated = (_date(dict.get(entry, f"{name}_parsed")) for name in ("published", "updated"))
    return make_post(
        post_id,
        to_markdown(text) if "html" in body.get("type", "") and "<" in text else unescape(text),
        title=None if is_comment else unescape(title.get("value", "")),
        parent_id=thread if is_comment else (entry.get("thr_in-reply-to") or {}).get("ref"),
        author=entry.get("author"),
        url=entry.get("link"),
        created=published or updated,
        edited=updated if published and not post_id.startswith(PREFIXES) else None,
    )


def _own_words(html: str) -> str:
    """Without the thumbnail, and without "submitted by" and the links after it."""
    if _OWN_WORDS_START in html:
        return html.partition(_OWN_WORDS_START)[2].partition(_OWN_WORDS_END)[0]
    words, found, _ = html.rpartition("submitted by")
    return (words if "<p" in words else "") if found else html


def _date(parsed: Any) -> datetime | None:
    try:
        return datetime.fromtimestamp(timegm(parsed), UTC) if parsed else None
    except (ValueError, OverflowError):
        return None
