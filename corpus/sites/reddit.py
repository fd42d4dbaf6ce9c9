"""Reddit's API: the `.json` of a thread or listing, and the records of Pushshift, Arctic Shift and URS."""

from collections.abc import Set

from benchsift.corpus.fields import Nest, Record, as_name, cell, make_post, nested, objects_in, says_unedited
from benchsift.corpus.post import Post
from benchsift.corpus.sites.reddit_ids import (
    COMMENT,
    SUBMISSION,
    full_url,
    has_reddits_keys,
    is_row_number,
    unescape,
)
from benchsift.corpus.values.date_order import Dates

# A script that picks its own columns seldom keeps these. Its table is read by the columns' names.
_KEYS_OF_THE_API = frozenset(
    ("subreddit_id", "link_id", "crosspost_parent", "crosspost_parent_list", "author_fullname", "kind")
)


def recognises(keys: Set[str]) -> bool:
    if keys == {"kind", "data"}:
        return True
    is_a_thing = has_reddits_keys(keys) or ("kind" in keys and keys >= {"id", "parent_id", "body"})
    return is_a_thing and not keys.isdisjoint(_KEYS_OF_THE_API) and "comment_id" not in keys


def read(record: Record, nest: Nest, dates: Dates) -> list[Post | Record] | None:
    if "id" not in record:
        return [*_unwrapped(record["kind"], record["data"])]
    if is_row_number(str(record["id"])) and "subreddit_id" not in record:
        return None
    # A crosspost has no text of its own. It stands as a reply to the original, which it carries.
    originals = [_post(original, None, dates) for original in objects_in(record.get("crosspost_parent_list"))[:1]]
    post = _post(
        record, originals[0].id if originals else _full_name(SUBMISSION, record.get("crosspost_parent")), dates
    )
    # Among one person's comments, URS puts each one's submission into it.
    originals += [_post(submission, None, dates) for submission in objects_in([record.get("submission")])]
    replies = nested(record, "replies", "data", "children") or record.get("replies")
    return [*originals, post, *objects_in(replies), *objects_in(record.get("comments"))]


def _unwrapped(kind: object, data: object) -> list[Record]:
    if kind == "more":  # holds only the ids of replies that were not loaded
        return []
    if kind == "Listing":
        return objects_in(nested(data, "children"))
    return [{**thing, "kind": kind} for thing in objects_in(data if isinstance(data, list) else [data])]


def _post(data: Record, original: str | None, dates: Dates) -> Post:
    # A table of both kinds has the columns of both, so the values decide.
    parent = _parent(data)
    is_submission = parent is None and ("selftext" in data or "title" in data)
    return make_post(
        _full_name(SUBMISSION if is_submission else COMMENT, data.get("id")),
        unescape(cell(data, [key for key in (("selftext", "body") if is_submission else ("body",)) if key in data])),
        title=unescape(data.get("title")) if is_submission else None,
        parent_id=parent or original,
        author=data.get("author"),
        url=full_url(data.get("permalink")),
        created=dates.read(data.get("created_utc") or data.get("created")),
        edited=dates.read(data.get("edited")),
        unedited="edited" in data and says_unedited(data["edited"]),
    )


def _parent(data: Record) -> str | None:
    submission = _full_name(SUBMISSION, data.get("link_id"))
    if _full_name(SUBMISSION, data.get("parent_id")) != submission:
        return _full_name(COMMENT, data.get("parent_id")) or submission
    return None if submission == _full_name(SUBMISSION, data.get("id")) else submission


def _full_name(prefix: str, value: object) -> str | None:
    name = as_name(value, "id")
    return name if name is None or "_" in name else prefix + name
