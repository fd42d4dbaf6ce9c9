"""`columns.toml`, checked."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel

Field = Literal["id", "text", "title", "parent_id", "author", "url", "created", "edited", "kind"]


class UsualNames(BaseModel, extra="forbid", frozen=True):
    last_resort_text: list[str]
    reply_keys: frozenset[str]
    envelope_keys: frozenset[str]
    fields: dict[Field, list[str]]
    owners: dict[Literal["comment", "post", "thread"], list[str]]
    short_for: dict[str, str]
    kinds: dict[Literal["post", "comment", "other"], list[str]]


@cache
def usual_names() -> UsualNames:
    return UsualNames(**tomllib.loads(files("benchsift.corpus.records").joinpath("columns.toml").read_text("utf-8")))
