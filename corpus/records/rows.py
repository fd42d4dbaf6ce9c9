"""Records of no known site as posts, each with the parent that its columns name or imply."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from benchsift.corpus.fields import NULLS, TOP, Nest, Record, as_name, cell, make_post, says_unedited
from benchsift.corpus.post import InputError, Post
from benchsift.corpus.records.columns import Roles, plain
from benchsift.corpus.records.layout import Columns, find_layout, joined, thread_title, title_of
from benchsift.corpus.sites import reddit_ids
from benchsift.corpus.sites.reddit_ids import PREFIXES, SUBMISSION, RedditIds, ids_in_permalink
from benchsift.corpus.values.date_order import Dates
from benchsift.corpus.values.dates import parse_date

_NO_PARENT = NULLS | {"root", "-1", "-"}
_FLAT_FIELDS = ("id", "text", "parent_id", "author", "url", "created")


class _Head(NamedTuple):
    """The post that a thread's top replies answer, and the id by which they may name it."""

    id: str
    stands_for: str | None


@dataclass
class FileState:
    """What the records of one file share, whatever their keys."""

    dates: Dates = field(default_factory=Dates)
    heads: dict[str, _Head] = field(default_factory=dict)
    reddit_ids: dict[str, str] = field(default_factory=dict)
    # The last rows of the kind "post" that stood together, and whether a comment has followed them.
    last_posts: list[str] = field(default_factory=list)
    is_among_comments: bool = False

    def note_post(self, post_id: str) -> None:
        self.last_posts = [post_id] if self.is_among_comments else [*self.last_posts[-1:], post_id]
        self.is_among_comments = False

    def post_above(self) -> str | None:
        """What a comment answers if only its place says so. Below several posts, that may be any of them."""
        self.is_among_comments = True
        return self.last_posts[0] if len(self.last_posts) == 1 else None


class RowReader:
    """Reads the records that have one set of keys. `sample` holds the first of them."""

    def __init__(self, roles: Roles, sample: Sequence[Record], state: FileState) -> None:
        from benchsift.corpus.records.usual_names import usual_names

        self.layout = layout = find_layout(roles, sample)
        self._state = state
        self._own = own = layout.own
        self._opening_columns = joined(layout.opening, own) if "text" in layout.opening else joined(own, layout.opening)
        self._kinds = {word: kind for kind, words in usual_names().kinds.items() for word in words}
        keys, urls = sample[0].keys(), [cell(row, own.get("url")) for row in sample]
        self._reddit = RedditIds(keys, set(map(plain, keys)), urls, state.reddit_ids)
        self._has_permalinks = any(plain(name) == "permalink" for name in own.get("url", ()))
        self._counts_from_zero = any(str(cell(row, own.get("id"))) == "0" for row in sample)
        self._thread_is_a_post = layout.thread_is_a_post
        self._first_rows: dict[str, Record] = {}
        is_flat = not layout.opening and own.keys() <= set(_FLAT_FIELDS) and max(map(len, own.values()), default=0) == 1
        self._flat_columns = [own.get(name, [""])[0] for name in _FLAT_FIELDS] if is_flat and "" not in keys else None
        self._learn_ids(sample)
        self._learn_threads(sample)

    def __call__(self, record: Record, nest: Nest) -> Sequence[Post]:
        """The row's post, after its thread's first post if the row holds that too."""
        if self._flat_columns and nest is TOP and (post := self._as_given(record, self._flat_columns)):
            return (post,)
        kind = self._kind(record)
        if kind == "other":
            return ()
        thread = self._thread_id(record)
        key = thread or self._thread_key(record)
        if self._opens_thread(record, kind, thread, key, nest):
            post = self._opening_row(record, thread, key)
            if key:
                self._state.heads[key] = _Head(post.id, thread)
            if post.id.startswith(SUBMISSION):
                self._state.heads[post.id] = _Head(post.id, post.id)
            if kind == "post":
                self._state.note_post(post.id)
            return (post,)
        return self._reply(record, thread, key, nest, self._state.post_above() if kind == "comment" else None)

    def _as_given(self, record: Record, columns: list[str]) -> Post | None:
        """The short way for the commonest record: no title, no thread, and ids that need no completing."""
        post_id, text, parent_id, author, url, created = map(record.get, columns)
        if not (isinstance(post_id, str) and post_id.startswith(PREFIXES)):
            return None
        if parent_id and not (isinstance(parent_id, str) and parent_id.startswith(PREFIXES)):
            return None
        if self._reddit.is_certain:
            return None
        created = self._state.dates.read(created)
        url = url and reddit_ids.full_url(url)
        return make_post(post_id, text, parent_id=parent_id or None, author=author, url=url, created=created)

    def _learn_ids(self, sample: Sequence[Record]) -> None:
        """A bare id beside a full one shows that the table is Reddit's."""
        for row in sample:
            named = [str(cell(row, names)) for names in (self._own.get("parent_id"), self.layout.opening.get("id"))]
            if any(name.startswith(PREFIXES) for name in named):
                post_id = cell(row, self._own.get("id"))
                self._reddit.shows_prefixes |= post_id is not None and not str(post_id).startswith(PREFIXES)

    def _learn_threads(self, sample: Sequence[Record]) -> None:
        """Find each thread's first row, which need not come first."""
        threads: dict[str, list[Record]] = {}
        for row in sample:
            with suppress(InputError):
                thread, post_id = self._thread_id(row), self._id(row, self._own)
                if thread and (thread.startswith(SUBMISSION) or (thread == post_id and not thread.isdecimal())):
                    self._thread_is_a_post = True
                    self._reddit.has_reddits_threads |= thread.startswith(SUBMISSION)
                key = thread or self._thread_key(row)
                if (
                    post_id
                    and not thread
                    and not self.layout.titles_repeat
                    and self._title(row)
                    and not self._parent(row)
                ):
                    post_id = self._reddit.of_submission(post_id)
                    if post_id.startswith(SUBMISSION):
                        self._state.heads[post_id] = _Head(post_id, post_id)
                if key and key not in self._state.heads and not self._parent(row):
                    threads.setdefault(key, []).append(row)
        for key, rows in threads.items():
            self._first_rows[key] = self._earliest(rows)
            with suppress(InputError):
                thread = self._thread_id(rows[0])
                for row in rows:
                    if self._opens_thread(row, self._kind(row), thread, key, TOP):
                        self._state.heads[key] = _Head(self._opening_row(row, thread, key).id, thread)
                        break

    def _earliest(self, rows: list[Record]) -> Record:
        with suppress(ValueError):
            dates = [parse_date(cell(row, self._own.get("created"))) for row in rows]
            if all(isinstance(date, datetime) for date in dates) and len(set(dates)) == len(dates):
                return rows[dates.index(min(dates, key=str))]
        with suppress(ValueError):
            return min(rows, key=lambda row: int(str(cell(row, self._own.get("id")))))
        return rows[0]

    def _opens_thread(self, record: Record, kind: str | None, thread: str | None, key: str | None, nest: Nest) -> bool:
        layout = self.layout
        if nest.parent_id or kind == "comment":
            return False
        post_id = self._id(record, self._own)
        if (parent := self._parent(record)) and parent != post_id:
            return False
        if kind == "post":
            return True
        if "text" in layout.opening:
            return cell(record, layout.comment_columns or self._own.get("text")) is None
        if key is None:
            thread_in_url, comment_in_url = ids_in_permalink(cell(record, self._own.get("url")))
            is_comment = comment_in_url or (thread_in_url and cell(record, layout.comment_columns))
            return not is_comment or bool(self._title(record))
        is_named = thread is not None and post_id in (thread, thread.removeprefix(SUBMISSION))
        if layout.comment_columns:
            return cell(record, layout.comment_columns) is None or (is_named and not str(thread).isdecimal())
        if self._thread_is_a_post and thread:
            is_titled = bool(self._title(record)) and not layout.titles_repeat
            return is_titled or (is_named and (not thread.isdecimal() or self._first_rows.get(key, record) == record))
        if key in self._first_rows and self._first_rows[key] == record:
            return True
        head = self._state.heads.get(key)
        return post_id == head.id if head else key not in self._first_rows

    def _opening_row(self, record: Record, thread: str | None, key: str | None) -> Post:
        """A row that is no reply."""
        columns = self._opening_columns
        title = self._title(record) or cell(record, self.layout.opening.get("title"))
        post_id = self._id(record, columns if "text" in self.layout.opening else self._own)
        if self._thread_is_a_post and thread and (not post_id or (post_id.isdecimal() and not thread.isdecimal())):
            post_id = thread
        elif post_id and (title or "selftext" in record or thread):
            post_id = self._reddit.of_submission(post_id)
        elif post_id:
            post_id = self._reddit.of_comment(post_id)
        is_submission = title or "selftext" in record
        if self._has_permalinks and is_submission and not key and (not post_id or reddit_ids.is_row_number(post_id)):
            post_id = ids_in_permalink(cell(record, columns.get("url")))[0] or post_id
        return self._post(record, columns, post_id, title, None, key, TOP)

    def _reply(self, record: Record, thread: str | None, key: str | None, nest: Nest, above: str | None) -> list[Post]:
        posts = []
        thread_in_url, id_in_url = ids_in_permalink(cell(record, self._own.get("url")))
        post_id, parent = self._id(record, self._own), self._parent(record)
        if nest.parent_id and post_id and post_id == nest.thread and "post_id" in self._own["id"]:
            post_id = None
        if id_in_url and (not post_id or reddit_ids.is_row_number(post_id)) and not parent:
            post_id = id_in_url
        if parent and post_id and parent.startswith(PREFIXES) and not post_id.startswith(PREFIXES):
            self._reddit.shows_prefixes = True
        parent = parent and self._reddit.of_parent(parent, thread or thread_in_url or nest.thread)
        if key and not nest.parent_id:
            if key not in self._state.heads:
                named = parent if parent and parent.startswith(SUBMISSION) else None
                posts = self._head_beside(record, thread or named or thread_in_url, key)
            head = self._state.heads.get(key)
            if head and (not parent or parent == head.stands_for):
                parent = head.id
        parent = parent or nest.parent_id or thread_in_url or (None if key else above)
        if post_id and post_id == thread and parent == thread:
            # Posts and comments are counted apart, and this comment has the number of its post.
            post_id = f"comment/{post_id}"
        title = None if self.layout.titles_repeat or self._reddit.is_certain else self._title(record)
        post_id = post_id and self._reddit.of_comment(post_id)
        return [*posts, self._post(record, self._own, post_id, title, parent, nest.thread or key, nest)]

    def _head_beside(self, record: Record, thread: str | None, key: str) -> list[Post]:
        """The thread's first post, as far as a reply's row holds it."""
        columns = self.layout.opening
        title = cell(record, columns.get("title")) or (self.layout.titles_repeat and self._title(record)) or None
        if "text" in columns and (title or cell(record, columns["text"])):
            post = self._post(record, columns, thread, title, None, key, TOP)
        elif title:
            # A title alone must not take the place of the whole post, which another file may bring.
            post = self._post(record, {"author": columns.get("author", [])}, None, title, thread, key, TOP)
        else:
            if thread:
                self._state.heads[key] = _Head(thread, thread)
            return []
        self._state.heads[key] = _Head(post.id, thread)
        return [post]

    def _post(
        self,
        record: Record,
        columns: Columns,
        post_id: str | None,
        title: object,
        parent: str | None,
        thread: str | None,
        nest: Nest,
    ) -> Post:
        text, edited = cell(record, columns.get("text")), cell(record, columns.get("edited"))
        if self._reddit.is_certain:
            text, title = reddit_ids.unescape(text), reddit_ids.unescape(title)
        post = make_post(
            post_id,
            text,
            title=title,
            parent_id=parent,
            author=cell(record, columns.get("author")),
            url=reddit_ids.full_url(cell(record, columns.get("url"))),
            created=self._state.dates.read(cell(record, columns.get("created"))),
            edited=self._state.dates.read(edited),
            unedited="edited" in columns and says_unedited(edited),
            thread=thread,
            nesting=nest.depth,
        )
        return replace(post, parent_id=None) if post.parent_id == post.id and nest is TOP else post

    def _kind(self, record: Record) -> str | None:
        return self._kinds.get(str(cell(record, self._own["kind"])).lower()) if "kind" in self._own else None

    def _title(self, record: Record) -> object:
        return title_of(cell(record, self._own.get("title")))

    def _id(self, record: Record, columns: Columns) -> str | None:
        return as_name(cell(record, columns.get("id")), "id")

    def _parent(self, record: Record) -> str | None:
        value = cell(record, self._own.get("parent_id"))
        parent = as_name(value.get("id") if isinstance(value, dict) else value, "parent id")
        return None if parent in _NO_PARENT or (parent == "0" and not self._counts_from_zero) else parent

    def _thread_id(self, record: Record) -> str | None:
        value = cell(record, self.layout.opening.get("id"))
        thread = None if isinstance(value, dict | list) else as_name(value, "thread")
        if thread and thread not in _NO_PARENT:
            return self._reddit.of_submission(thread)
        return ids_in_permalink(cell(record, self.layout.opening.get("url")))[0]

    def _thread_key(self, record: Record) -> str | None:
        """What tells the row's thread where it has no id."""
        opening = self.layout.opening
        if self.layout.titles_repeat:
            return thread_title(self._title(record)) or None
        parts = [cell(record, opening[name]) for name in ("url", "title", "text") if name in opening]
        return make_post(None, str(parts)).id if any(parts) else None
