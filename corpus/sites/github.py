"""GitHub issues, pull requests and discussions, from the REST API, the GraphQL API or `gh ... --json`."""

import re
from collections.abc import Set

from benchsift.corpus.fields import Nest, Record, as_name, first_of, make_post, replies_in
from benchsift.corpus.post import Post
from benchsift.corpus.values.date_order import Dates

_URL = re.compile(r"(?P<thread>https?://[^/\s]+/[^/\s]+/[^/\s]+/(?:issues|pull|discussions)/\d+)(?P<anchor>#\S+)?")
_KEYS_OF_GH = frozenset(("number", "comments", "replies", "createdAt", "authorAssociation"))


def recognises(keys: Set[str]) -> bool:
    if "body" not in keys:
        return False
    return "html_url" in keys or keys == {"url", "title", "body"} or not keys.isdisjoint(_KEYS_OF_GH)


def read(record: Record, nest: Nest, dates: Dates) -> list[Post | Record] | None:
    address = _address(record)
    url = address[0] if address else _thread_of_comments(record)
    if url is None:
        return None
    edited = first_of(record, "lastEditedAt", "updated_at", "updatedAt")
    post = make_post(
        url,
        record["body"],
        title=record.get("title"),
        parent_id=_parent(record, address, nest) if address else None,
        author=first_of(record, "user", "author"),
        url=url,
        created=dates.read(first_of(record, "created_at", "createdAt", "submitted_at", "submittedAt")),
        edited=dates.read(edited),
        unedited="lastEditedAt" in record and not edited,
    )
    replies = replies_in(record, "comments", "replies", "reviews")
    # `html_url` marks a reply as GitHub's, however few fields the query asked for.
    return [post, *({"html_url": reply.get("url"), **reply} for reply in replies)]


def _address(record: Record) -> re.Match[str] | None:
    return _URL.fullmatch(str(first_of(record, "html_url", "url")))


def _thread_of_comments(record: Record) -> str | None:
    """`gh` prints an issue's own URL only when asked, but always those of its comments."""
    addresses = map(_address, replies_in(record, "comments"))
    return next((address["thread"] for address in addresses if address), None)


def _parent(record: Record, address: re.Match[str], nest: Nest) -> str | None:
    if not address["anchor"]:
        return None
    parent = as_name(first_of(record, "in_reply_to_id", "parent_id"), "parent id") or nest.parent_id
    if parent and parent.isdecimal():  # the number of another comment, whose anchor is of the same kind
        return address[0].rstrip("0123456789") + parent
    return parent if parent and _URL.fullmatch(parent) else address["thread"]
