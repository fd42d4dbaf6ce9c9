"""Records in, posts out. A record's keys say which site it is from, whatever kind of file held it."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from typing import Protocol

from benchsift.corpus.fields import TOP, Nest, Record, kind_of, replies_in
from benchsift.corpus.limits import SAMPLE_CHARS, SAMPLE_RECORDS
from benchsift.corpus.post import InputError, Item, Post
from benchsift.corpus.records.columns import (
    Role,
    Roles,
    find_columns,
    given_role,
    is_last_resort,
    missing_column,
    text_columns,
)
from benchsift.corpus.records.frames import rows_of_frame
from benchsift.corpus.records.rows import FileState, RowReader
from benchsift.corpus.records.unused import listed_replies, unused_text_columns
from benchsift.corpus.sites import discourse, github, reddit
from benchsift.corpus.sites.described import Before, DescribedSite
from benchsift.corpus.sites.discord import Discord
from benchsift.corpus.values.date_order import Dates

Numbered = tuple[int, object]


class Site(Protocol):
    """What reads the records of one site."""

    def recognises(self, keys: Set[str]) -> bool: ...

    def read(self, record: Record, nest: Nest, dates: Dates, /) -> Iterable[Post | Record] | None:
        """The record's posts and the records inside it that are still to be read, or None if it is not the site's."""


@dataclass(slots=True)
class _Shape:
    """How to read the records that have one set of keys."""

    sites: list[Site]
    roles: Roles
    text_keys: list[str]
    is_post: bool
    reply_keys: list[str]
    envelope_keys: list[str]
    rows: RowReader | None = None


class RecordReader:
    """Reads the records of one file."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        from benchsift.corpus.records.usual_names import usual_names
        from benchsift.corpus.sites.descriptions import sites

        self._columns = columns
        self._names = usual_names()
        self._sites: list[Site] = [reddit, *map(DescribedSite, sites()), discourse, Discord(), github]
        self._state = FileState()
        self._samples: dict[tuple[str, ...], list[Record]] = {}
        self._unused: dict[str, None] = {}
        self._shape = lru_cache(maxsize=256)(self._find_shape)

    def is_post(self, value: object) -> bool:
        return isinstance(value, dict) and self._shape(tuple(value)).is_post

    def posts(self, records: Iterable[Numbered]) -> Iterator[Item]:
        yield from self._state.dates.settled(self._posts(_with_last_error(records)))
        for name in self._unused:
            yield f"the column {name[:40]!r} holds text that was not read; if the posts are there, name it as the text"

    def _posts(self, records: Iterator[Numbered]) -> Iterator[Item]:
        dates = self._state.dates
        for line, value in chain(self._take_sample(records), records):
            dates.line = line
            pending = [(value, TOP)]
            while pending:
                inner = []
                try:
                    for item in self._open(*pending.pop()):
                        if isinstance(item, Post):
                            yield item
                        else:
                            inner.append(item)
                except InputError as error:
                    yield InputError(error.cause, error.line or line or None)
                if inner:
                    pending += reversed(inner)

    def _take_sample(self, records: Iterator[Numbered]) -> list[Numbered]:
        """Reads ahead, since what a column means may show only in the values that it repeats."""
        taken, size = [], 0
        for numbered in records:
            taken.append(numbered)
            size += len(str(numbered[1]))
            if len(taken) >= SAMPLE_RECORDS or size >= SAMPLE_CHARS:
                break
        for _, value in taken:
            for record in self._rows_in(value):
                if isinstance(record, dict):
                    self._samples.setdefault(tuple(record), []).append(record)
                    self._learn_reddit_ids(record)
        return taken

    def _learn_reddit_ids(self, record: Record) -> None:
        for role, names in self._shape(tuple(record)).roles.items():
            if role.field == "parent_id" and str(parent := record[names[0]]).startswith(("t1_", "t3_")):
                self._state.reddit_ids[parent[3:]] = parent

    def _rows_in(self, value: object) -> list[object]:
        if not isinstance(value, dict):
            return self._posts_within(value)
        shape = self._shape(tuple(value))
        if shape.text_keys and not isinstance(value[shape.text_keys[0]], dict | list):
            return [value]
        return list(rows_of_frame(value, self.is_post) or self._posts_within(list(value.values())))

    def _open(self, value: object, nest: Nest) -> Iterable[Post | tuple[object, Nest]]:
        """The posts that a value is, and the values inside it that are still to be opened."""
        if isinstance(value, dict):
            return self._open_record(value, nest)
        if isinstance(value, list):
            return [(item, nest) for item in value]
        if isinstance(value, InputError):
            raise value
        raise InputError(f"the record is {kind_of(value)}, not an object")

    def _open_record(self, record: Record, nest: Nest) -> Iterable[Post | tuple[object, Nest]]:
        shape = self._shape(tuple(record))
        for site in shape.sites:
            if (found := site.read(record, nest, self._state.dates)) is not None:
                return self._nested(found, record, nest)
        if not shape.text_keys or isinstance(record[shape.text_keys[0]], dict | list):
            if (rows := rows_of_frame(record, self.is_post)) is not None:
                return [(row, nest) for row in rows]
            if wrapped := self._posts_in_envelope(record):
                return [(value, nest) for value in wrapped]
            if not shape.text_keys:
                if _is_an_empty_page(record, shape):
                    return ()
                raise missing_column(record, self._columns.get("text"))
        posts = (shape.rows or self._row_reader(shape, record))(record, nest)
        if not posts or not (shape.reply_keys or shape.envelope_keys):
            return posts
        *others, post = posts
        replies = [*filter(self.is_post, replies_in(record, *shape.reply_keys))]
        replies += [reply for key in shape.reply_keys for reply in listed_replies(record[key])]
        if replies and not post.thread and not nest.parent_id:
            post = replace(post, thread=post.id)
        wrapped = self._posts_within([record[key] for key in shape.envelope_keys])
        return [*others, *self._nested([post, *replies], record, nest), *((value, nest) for value in wrapped)]

    def _nested(
        self, found: Iterable[Post | Record], outer: Record, nest: Nest
    ) -> Iterator[Post | tuple[object, Nest]]:
        """A record that follows a post is a reply to it."""
        inside = nest._replace(outer=outer)
        for item in found:
            if isinstance(item, Post):
                inside = Nest(item.id, item.thread, nest.depth + 1, outer)
                yield item
            elif isinstance(item, Before):
                yield from self._open_record(item, TOP)
            else:
                yield item, inside

    def _row_reader(self, shape: _Shape, record: Record) -> RowReader:
        sample = self._samples.get(tuple(record), [record])
        shape.rows = RowReader(shape.roles, sample, self._state)
        if "text" not in self._columns:
            self._unused |= dict.fromkeys(unused_text_columns(shape.rows.layout, sample))
        return shape.rows

    def _posts_in_envelope(self, record: Record) -> list[object]:
        # As in {"post": {...}, "comments": [...]}.
        lone = [value for value in record.values() if self.is_post(value)]
        replies = {key: record[key] for key in self._names.reply_keys & record.keys() if isinstance(record[key], list)}
        if len(lone) == 1 and any(replies.values()) and not self._shape(tuple(lone[0])).sites:
            others = [value for key, value in record.items() if key not in replies and value is not lone[0]]
            return [lone[0] | replies, *self._posts_within(others)]
        return self._posts_within(list(record.values()))

    def _posts_within(self, envelope: object) -> list[object]:
        """The posts in an API's envelope, at any depth, with the records that share a list with one."""
        records: list[object] = []
        pending: list[object] = [envelope] if not isinstance(envelope, list) else envelope[::-1]
        while pending:
            value = pending.pop()
            if self.is_post(value):
                records.append(value)
            elif isinstance(value, dict):
                pending += reversed(value.values())
            elif isinstance(value, list):
                if any(map(self.is_post, value)):
                    records += value
                else:
                    pending += reversed(value)
        return records

    def _find_shape(self, keys: tuple[str, ...]) -> _Shape:
        roles = find_columns(keys, self._columns)
        is_described_by_user = bool(self._columns) and all(given_role(name) in roles for name in self._columns)
        key_set = frozenset(keys)
        sites = [] if is_described_by_user else [site for site in self._sites if site.recognises(key_set)]
        text_keys = text_columns(roles, self._columns)
        # Channels, users and rules have a description too.
        is_doubtful = all(map(is_last_resort, text_keys)) and not roles.keys() & {Role("", "author"), Role("", "title")}
        return _Shape(
            sites,
            roles,
            text_keys,
            bool(sites or (text_keys and ("text" in self._columns or not is_doubtful))),
            [key for key in keys if key in self._names.reply_keys],
            [key for key in keys if key in self._names.envelope_keys],
        )


def _is_an_empty_page(record: Record, shape: _Shape) -> bool:
    return any(record[key] == [] for key in shape.reply_keys + shape.envelope_keys)


def _with_last_error(records: Iterable[Numbered]) -> Iterator[Numbered]:
    """An error that ends the file comes in its place, after the records that were read ahead."""
    try:
        yield from records
    except InputError as error:
        yield error.line or 0, error
