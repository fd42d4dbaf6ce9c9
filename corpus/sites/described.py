"""Reads the records of a site that `sites.toml` describes."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache
from typing import TYPE_CHECKING, Any

from benchsift.corpus.fields import Nest, Record, as_name, make_post, nested, objects_in, says_unedited
from benchsift.corpus.post import InputError, Post
from benchsift.corpus.values.date_order import Dates
from benchsift.corpus.values.markup import MARKUPS

if TYPE_CHECKING:
    from benchsift.corpus.sites.descriptions import Site

_SLOT = re.compile(r"\{([\w.]+)\}")


class Before(dict[str, Any]):
    """A record that is to be read ahead of the post that carries it."""


class DescribedSite:
    def __init__(self, site: "Site") -> None:
        self._site = site
        self._needed = [keys.split("|") for keys in site.has]
        self._seen: set[str] = set()

    def recognises(self, keys: Set[str]) -> bool:
        return not any(map(keys.isdisjoint, self._needed))

    def read(self, record: Record, nest: Nest, dates: Dates) -> Iterator[Post | Record] | None:
        for place, pattern in self._site.where.items():
            value = _getter(place)(record)
            if value is None or not pattern.match(str(value)):
                return None
        return self._read(record, nest, dates)

    def _read(self, record: Record, nest: Nest, dates: Dates) -> Iterator[Post | Record]:
        site = self._site
        values = {**record, "outer": nest.outer}
        for name, part in site.parts.items():
            match = part.pattern.search(str(_getter(part.of)(values) or ""))
            values[name] = match and match[1]
        for carried in _records(values, site.before):
            if (key := str(carried.get("id"))) not in self._seen:
                self._seen.add(key)
                yield Before(carried)
        if site.text:
            yield self._post(values, nest, dates)
        yield from _records(values, site.inner)

    def _post(self, values: Record, nest: Nest, dates: Dates) -> Post:
        site = self._site
        if (post_id := _first(values, site.id)) is None:
            raise InputError(f"the record has no id ({site.name})")
        edited = _first(values, site.edited)
        return make_post(
            post_id,
            "[deleted]" if _first(values, site.deleted) is True else _first(values, site.text),
            title=_first(values, site.title),
            parent_id=_first(values, site.parent_id) or nest.parent_id,
            author=_first(values, site.author),
            url=_first(values, site.url),
            created=dates.read(_first(values, site.created)),
            edited=dates.read(edited),
            unedited=bool(site.edited) and says_unedited(edited),
            nesting=nest.depth,
        )


def _records(values: Record, places: Sequence[str]) -> list[Record]:
    found = (_getter(place)(values) for place in places)
    return [record for value in found for record in objects_in(value if isinstance(value, list) else [value])]


def _first(values: Record, places: Sequence[str]) -> Any:
    for place in places:
        value = _getter(place)(values)
        if value is not None and value != "":
            return value
    return None


@cache
def _getter(place: str) -> Callable[[Record], Any]:
    """`a.b` is a path of keys, `a.b:html` names its markup too, and `x:{a.b}` is a string with the value put in."""
    if "{" in place:
        getters = [_getter(path) for path in _SLOT.findall(place)]
        template = _SLOT.sub("{}", place)

        def filled(values: Record) -> str | None:
            names = [as_name(getter(values), "id") for getter in getters]
            return template.format(*names) if all(names) else None

        return filled
    path, _, markup = place.partition(":")
    keys = path.split(".")
    if not markup:
        return lambda values: nested(values, *keys)
    convert = MARKUPS[markup]
    return lambda values: ((value := nested(values, *keys)) and convert(value)) or None
