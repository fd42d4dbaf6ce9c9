"""The TOML files of this folder, checked."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

# Places to look for a value, best first. One may be written without a list.
Places = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class _Description(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class _PostFields(_Description):
    name: str
    id: Places = ()
    text: Places = ()
    title: Places = ()
    parent_id: Places = ()
    author: Places = ()
    url: Places = ()
    created: Places = ()
    edited: Places = ()


class Part(_Description):
    """The first group of `pattern` in the value `of`."""

    of: str
    pattern: re.Pattern[str]


class Site(_PostFields):
    has: list[str]
    where: dict[str, re.Pattern[str]] = {}
    parts: dict[str, Part] = {}
    deleted: Places = ()
    before: Places = ()
    inner: Places = ()


class SavedPage(_PostFields):
    mark: str
    post: str
    page_title: Places = ()
    number_as: str | None = None
    keeps_line_breaks: bool = False
    author_carries_on: bool = False
    day_first: bool = False
    is_thread: bool = False
    later_page: str | None = None


class PastedThread(_Description):
    name: str
    mark: str
    byline: str
    opening: str | None = None
    end: str | None = None
    furniture: str | None = None
    is_chat: bool = False


class _Sites(_Description):
    site: list[Site]


class Pages(_Description):
    saved: list[SavedPage]
    pasted: list[PastedThread]


@cache
def sites() -> list[Site]:
    return _Sites.model_validate(_load("sites.toml")).site


@cache
def pages() -> Pages:
    return Pages.model_validate(_load("pages.toml"))


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files("benchsift.corpus.sites").joinpath(name).read_text(encoding="utf-8"))
