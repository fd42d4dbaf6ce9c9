"""How a table of no known site lays out its threads, going by its columns' names and its first rows.

A row may be one post, a comment that names its thread, or a comment with the thread's first post copied beside it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from benchsift.corpus.fields import Record, cell
from benchsift.corpus.ids import is_site_wide
from benchsift.corpus.records.columns import Role, Roles

Columns = dict[str, list[str]]

# Two people may give their posts one title. In this share of the rows, it is the table's habit.
_HABIT = 0.25
_NO_TITLE = frozenset(("comment", "reply", "n/a", "nan", "none", "null"))
_RE = re.compile(r"^re: *", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """`own` has the columns of the row's post, and `opening` those of its thread's first post, by field."""

    own: Columns
    opening: Columns
    # The thread goes by the id of its first post, as under `post_id`, and not by a number of its own.
    thread_is_a_post: bool
    # The title is the thread's, and stands on its replies too.
    titles_repeat: bool
    comment_columns: list[str]


def find_layout(roles: Roles, rows: Sequence[Record]) -> Layout:
    plain, comment, post, thread = (_columns_of(owner, roles, rows) for owner in ("", "comment", "post", "thread"))
    texts = joined(comment, plain).get("text") or post.get("text", [])
    if not _is_under_a_post(plain, comment, post, thread, rows):
        plain, post = joined(plain, post), {}
    if "text" in comment and "text" in plain and "text" not in post:
        post["text"] = plain.pop("text")
    if "title" in plain and "title" not in post and "text" in post:
        post["title"] = plain.pop("title")
    if "text" in post:
        for field in ("id", "author", "url", "created", "edited"):
            if field in plain and field not in post and _is_the_posts(plain[field], field, comment, post, rows):
                post[field] = plain.pop(field)
    elif "id" in plain and "id" not in post | thread and _id_is_the_threads(plain, comment, texts, rows):
        post["id"] = plain.pop("id")
    own, opening = joined(comment, plain), joined(post, thread)
    return Layout(
        own,
        opening,
        thread_is_a_post="id" in post,
        titles_repeat="title" in own and _titles_repeat(own, opening, texts, rows),
        comment_columns=comment.get("id") or comment.get("text", []),
    )


def title_of(value: object) -> object:
    """Scripts that put posts and comments in one table give the comments a word in place of a title."""
    return None if isinstance(value, str) and value.strip().lower() in _NO_TITLE else value


def thread_title(value: object) -> str:
    return _RE.sub("", str(title_of(value) or "").strip())


def _columns_of(owner: str, roles: Roles, rows: Sequence[Record]) -> Columns:
    columns = {role.field: names for role, names in roles.items() if role.owner == owner}
    has_other_text = any(role.field == "text" and role != Role(owner, "text") for role in roles)
    if "text" in columns and has_other_text:
        columns["text"] = [name for name in columns["text"] if not _holds_no_text(name, rows)]
    # One column serves for each field: a `time` beside a `date` is no second try at it.
    return {
        field: names if field in ("text", "id", "parent_id") else names[:1] for field, names in columns.items() if names
    }


def _holds_no_text(name: str, rows: Sequence[Record]) -> bool:
    values = [value for row in rows if (value := cell(row, [name])) is not None]
    return bool(values) and all(
        not isinstance(value, str) or value.isdecimal() or value.lower() in ("true", "false") for value in values
    )


def joined(first: Columns, second: Columns) -> Columns:
    return {field: first.get(field, []) + second.get(field, []) for field in first | second}


def _is_under_a_post(plain: Columns, comment: Columns, post: Columns, thread: Columns, rows: Sequence[Record]) -> bool:
    """Whether the `post_` columns describe the thread's first post, and not the row."""
    if "id" in comment:
        return True
    if "id" in thread:
        return False
    if "text" in comment or ("id" in plain and "id" in post):
        return True
    key = post.get("id") or post.get("text")
    return "text" in plain and any(_differ(*pair, plain["text"]) for pair in _neighbours_with_same(key, rows))


def _is_the_posts(names: list[str], field: str, comment: Columns, post: Columns, rows: Sequence[Record]) -> bool:
    """Whether a column whose name does not say, such as `author`, goes with the first post that a row repeats."""
    if field in comment:
        return True
    if pairs := _neighbours_with_same(post["text"], rows):
        return not any(_differ(*pair, names) for pair in pairs)
    return bool(comment) and all(cell(row, post["text"]) for row in rows)


def _id_is_the_threads(plain: Columns, comment: Columns, texts: list[str], rows: Sequence[Record]) -> bool:
    """Scripts write the submission's `id` and `title` beside each comment."""
    pairs = [pair for pair in _neighbours_with_same(plain["id"], rows) if _differ(*pair, texts)]
    if "id" in comment:
        return bool(pairs)
    if "title" not in plain:
        return False
    return any(
        not _differ(*pair, plain["title"]) and not _may_be_an_edit(*pair, joined(comment, plain)) for pair in pairs
    )


def _may_be_an_edit(one: Record, other: Record, own: Columns) -> bool:
    if _differ(one, other, own.get("id")) or _differ(one, other, own.get("author")):
        return False
    return "id" in own and ("author" in own or is_site_wide(str(cell(one, own["id"]))))


def _titles_repeat(own: Columns, opening: Columns, texts: list[str], rows: Sequence[Record]) -> bool:
    if any(name.lower() == "selftext" for name in own.get("text", [])[:1]):
        return False
    firsts: dict[tuple[str, str], Record] = {}
    titled = repeats = 0
    for row in rows:
        if title := thread_title(cell(row, own["title"])):
            first = firsts.setdefault((title, str(cell(row, opening.get("id")))), row)
            titled += 1
            repeats += _differ(first, row, texts) and not _may_be_an_edit(first, row, own)
    # Within one named thread, a title that comes again is no chance.
    return repeats > 0 and ("id" in opening or repeats >= _HABIT * titled)


def _neighbours_with_same(names: list[str] | None, rows: Sequence[Record]) -> list[tuple[Record, Record]]:
    return [pair for pair in pairwise(rows) if cell(pair[0], names) is not None and not _differ(*pair, names)]


def _differ(one: Record, other: Record, names: list[str] | None) -> bool:
    return cell(one, names) != cell(other, names)
