"""The values of a record, as the fields of a Post."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple

from benchsift.corpus.limits import MAX_POST_CHARS, POST_TOO_LONG
from benchsift.corpus.post import InputError, Post

Record = dict[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")
_AUTHOR_KEYS = ("login", "username", "name", "display_name", "id")
# What sites and scripts write for an account that is gone. These must not be taken for one person.
_GONE = ("[deleted]", "[removed]", "[unknown]", "deleted", "deleted user", "deleted account", "unknown", "anonymous")
# What Python, R and SQL write for a missing value.
NULLS = frozenset(("None", "nan", "NaN", "null", "NULL", "NA", "N/A", "<NA>", "\\N"))
_REDDITOR = re.compile(r"/?u/(\S+)|Redditor\(name='(.+)'\)")
_NOT_EDITED = frozenset(("", "false", "0", "0.0", "none", "null", "nan", "nat"))


class Nest(NamedTuple):
    """Where a record lies among nested replies. `outer` is the record around it."""

    parent_id: str | None = None
    thread: str | None = None
    depth: int = 0
    outer: Record | None = None


TOP = Nest()


def make_post(
    post_id: object,
    text: object,
    *,
    title: object = None,
    parent_id: object = None,
    author: object = None,
    url: object = None,
    created: datetime | None = None,
    edited: datetime | None = None,
    unedited: bool = False,
    thread: str | None = None,
    nesting: int = 0,
) -> Post:
    """Raises InputError for a value that cannot be such a field. A post with no id gets one from its content."""
    body = as_text(text, "text")
    if title is not None:
        body = _under_title(" ".join(as_text(title, "title").splitlines()).strip(), body)
    if len(body) > MAX_POST_CHARS:
        raise InputError(POST_TOO_LONG)
    if edited is not None and edited == created:
        edited, unedited = None, True
    parent, name = as_name(parent_id, "parent id"), _author_name(author)
    return Post(
        as_name(post_id, "id") or _content_id(body, parent, name),
        body,
        parent,
        name,
        as_name(url, "url"),
        created,
        edited,
        unedited,
        thread,
        nesting,
    )


def says_unedited(edited: object) -> bool:
    """Whether the value of a field for the date of an edit says that there was none."""
    return edited is None or str(edited).strip().lower() in _NOT_EDITED


def as_text(value: object, field: str) -> str:
    if isinstance(value, str):
        if "\r" in value:
            value = value.replace("\r\n", "\n").replace("\r", "\n")
        return without_surrogates(value)
    if isinstance(value, list | dict | bytes):
        raise InputError(f"the {field} is {kind_of(value)}, not a string")
    # pandas writes NaN for a missing value, and makes floats of the whole numbers beside it.
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_name(value: object, field: str) -> str | None:
    if isinstance(value, str) and value.isascii() and "\r" not in value:
        return value.strip() or None
    return None if value is None else as_text(value, field).strip() or None


def without_surrogates(text: str) -> str:
    """Half of an emoji can be written in JSON, but neither parsed nor stored."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return _SURROGATE.sub("\ufffd", text)
    return text


def kind_of(value: object) -> str:
    kinds = {list: "a list", dict: "an object", bytes: "binary data", str: "a string", type(None): "null"}
    return kinds.get(type(value), "a single value")


def objects_in(value: object) -> list[Record]:
    """The objects of a list, and none for anything else: sites put null, "" or a count where there are no replies."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def nested(value: Any, *keys: str) -> Any:
    """`value[key][key]...`, or None where the way ends."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def first_of(record: Record, *keys: str) -> Any:
    """The first of these keys' values that is not empty."""
    return next((record[key] for key in keys if record.get(key)), None)


def cell(record: Record, names: Sequence[str] | None) -> object:
    """The first of these columns' values that is not empty."""
    for name in names or ():
        value = record[name]
        if value is not None and value != "" and value == value:
            return value
    return None


def replies_in(record: Record, *keys: str) -> list[Record]:
    """The records listed under these keys, plainly or as GraphQL does."""
    replies = []
    for listed in map(record.get, keys):
        replies += objects_in(nested(listed, "nodes") or listed)
        replies += objects_in([edge.get("node") for edge in objects_in(nested(listed, "edges"))])
    return replies


def _under_title(title: str, body: str) -> str:
    if not title or body.partition("\n")[0].strip() == title:
        return body
    return f"{title}\n\n{body}" if body else title


def _author_name(author: object) -> str | None:
    if isinstance(author, dict):
        author = first_of(author, *_AUTHOR_KEYS)
    name = None if isinstance(author, list) else as_name(author, "author")
    if name and ("/" in name or "(" in name) and (redditor := _REDDITOR.fullmatch(name)):
        name = redditor[1] or redditor[2]
    return None if not name or name in NULLS or name.lower() in _GONE else unicodedata.normalize("NFC", name)


def _content_id(*parts: str | None) -> str:
    return blake2b("\0".join(part or "" for part in parts).encode(), digest_size=8).hexdigest()
