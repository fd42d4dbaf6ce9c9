"""Discourse: a topic's `.json`, its later pages, and lists of posts."""

import re
from collections.abc import Iterable, Iterator, Set

from benchsift.corpus.fields import Nest, Record, as_name, as_text, make_post, nested, objects_in
from benchsift.corpus.post import Post
from benchsift.corpus.values.date_order import Dates
from benchsift.corpus.values.html import to_markdown

_POST = frozenset(("cooked", "post_number", "topic_id"))
# The JSON names its forum nowhere but in the path of an uploaded avatar.
_HOST_IN_AVATAR = re.compile(r"/user_avatar/([\w.-]+)/")


def recognises(keys: Set[str]) -> bool:
    return "post_stream" in keys or "latest_posts" in keys or keys >= _POST


def read(record: Record, nest: Nest, dates: Dates) -> Iterator[Post | Record]:
    if record.keys() >= _POST:
        yield _post(record, dates)
        return
    posts = objects_in(nested(record, "post_stream", "posts") or record.get("latest_posts"))
    host = _host([*posts, *objects_in(nested(record, "details", "participants"))])
    for post in posts:
        yield {"topic_id": record.get("id"), "topic_title": record.get("title"), "forum_host": host, **post}


def _post(post: Record, dates: Dates) -> Post:
    # The host is no part of the id, as a topic may show it in one scrape and not in the next.
    topic, host = as_name(post["topic_id"], "topic id"), post.get("forum_host") or _host([post])
    number = as_name(post["post_number"], "post number")
    parent = as_name(post.get("reply_to_post_number"), "parent id") or "1"
    return make_post(
        f"{topic}/{number}",
        to_markdown(as_text(post["cooked"], "text")),
        title=post.get("topic_title") if number == "1" else None,
        parent_id=None if number == "1" else f"{topic}/{parent}",
        author=post.get("username"),
        url=f"https://{host}/t/{topic}/{number}" if host else None,
        created=dates.read(post.get("created_at")),
        edited=dates.read(post.get("updated_at")),
    )


def _host(people: Iterable[Record]) -> str | None:
    matches = (_HOST_IN_AVATAR.search(str(person.get("avatar_template"))) for person in people)
    return next((match[1] for match in matches if match), None)
