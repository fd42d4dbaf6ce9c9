"""Reads a labelled folder: `posts.jsonl`, and `labels.jsonl` with the rows that a careful reader takes from them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from benchsift.corpus.post import Note, Post, Refusal
from benchsift.corpus.reading import find_sources, read_source
from benchsift.corpus.sources import Source
from benchsift.warehouse.errors import BenchsiftError

NOT_SCORED = "?"


class Label(BaseModel):
    """One reported speed. Any other key is a field: a value, `{"any": [...]}` for several right ones, or "?"."""

    model_config = ConfigDict(extra="allow")

    at: list[tuple[int, int]] = Field(min_length=1)
    optional: bool = False

    def answers(self, field: str) -> list[Any]:
        fields = self.model_extra or {}
        name, _, flag = field.partition(".")
        given = fields.get(name, NOT_SCORED if name == "placement" else None)
        if flag and isinstance(given, dict):
            given = given.get(flag)
        return list(given["any"]) if isinstance(given, dict) and "any" in given else [given]

    def flag_names(self) -> list[str]:
        flags = (self.model_extra or {}).get("flags")
        return list(flags) if isinstance(flags, dict) else []

    def covers(self, start: int, end: int) -> bool:
        return any(start < stop and first < end for first, stop in self.at)


class LabelLine(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    post_id: str
    rows: list[Label]


@dataclass(frozen=True, slots=True)
class LabelledSet:
    """A post with no entry in `labels` is context only."""

    name: str
    posts: list[Post]
    labels: dict[str, list[Label]]


def read_labelled(folder: Path) -> LabelledSet:
    posts_file, labels_file = folder / "posts.jsonl", folder / "labels.jsonl"
    if not (posts_file.is_file() and labels_file.is_file()):
        raise BenchsiftError(f"{folder} is not a labelled folder: it needs posts.jsonl and labels.jsonl")
    posts = []
    for source in find_sources([posts_file]):
        for post in read_source(source) if isinstance(source, Source) else [source]:
            if isinstance(post, Note):
                continue
            if not isinstance(post, Post):
                raise BenchsiftError(str(post) if isinstance(post, Refusal) else f"{posts_file} cannot be read")
            posts.append(post)
    ids = {post.id for post in posts}
    labels: dict[str, list[Label]] = {}
    for number, line in enumerate(labels_file.read_text("utf-8-sig", "replace").split("\n"), 1):
        if not line.strip():
            continue
        try:
            labelled = LabelLine.model_validate_json(line)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            raise BenchsiftError(f"{labels_file}:{number}: {place}{': ' if place else ''}{fault['msg']}") from None
        if labelled.post_id not in ids:
            raise BenchsiftError(f"{labels_file}:{number}: posts.jsonl has no post {labelled.post_id}")
        labels.setdefault(labelled.post_id, []).extend(labelled.rows)
    return LabelledSet(folder.resolve().name, posts, labels)
