"""What matching knows of a post, and of a file's copy of it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

# Before the given id of a parent that has not come.
MISSING = "missing:"


class Parent(NamedTuple):
    """`words` are its author and text: empty for a parent that is missing, and None for a stub, which may be any."""

    id: str
    words: str | None


@dataclass(slots=True, eq=False)
class KnownPost:
    """All that the copies so far say of one post."""

    id: str
    author: str | None
    created: datetime | None
    parent: Parent | None
    has_site_id: bool


@dataclass(slots=True, eq=False)
class Copy:
    """`text` is the start of its text, and is loaded only where an edit is possible."""

    file_id: str
    number: int
    given_id: str
    given_parent_id: str | None
    thread: str | None
    nesting: int
    author: str | None
    url: str | None
    created: datetime | None
    digest: str
    is_stub: bool
    text: str = ""
    parent: Parent | None = None

    @property
    def label(self) -> tuple[str | None, str]:
        """How its file tells it from the others."""
        return self.thread, self.given_id


class Sighting(NamedTuple):
    """A copy that has its post."""

    copy: Copy
    post: KnownPost
