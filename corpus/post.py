"""The one shape that every reader gives to a post."""

from dataclasses import dataclass
from datetime import datetime


# Nothing changes a post, but a frozen one takes five times as long to make.
@dataclass(slots=True, unsafe_hash=True)
class Post:
    """A post, comment or page. Its title is the first line of `text`, and line ends are `\\n`.

    A reader gives the ids as the input has them, and they may repeat: the warehouse tells posts apart.
    """

    id: str
    text: str
    parent_id: str | None = None
    author: str | None = None
    url: str | None = None
    created: datetime | None = None
    edited: datetime | None = None
    # The input records edits, and has none for this copy. Without that, a missing `edited` says nothing.
    unedited: bool = False
    # The input's name for the thread. Where ids repeat, `parent_id` means the post of this thread...
    thread: str | None = None
    # ...and in nested input, the nearest earlier one that is nested less deeply.
    nesting: int = 0
    # The id that it had in a warehouse of format 1, from which its rows' ids are still made.
    former_id: str | None = None


@dataclass(frozen=True, slots=True)
class Refusal:
    """A file or record that could not be read."""

    source: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.source}{f':{self.line}' if self.line else ''}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Note:
    """What the user should know about a file whose posts were all read."""

    source: str
    text: str

    def __str__(self) -> str:
        return f"{self.source}: {self.text}"


class InputError(Exception):
    """What a reader raises or yields for bad input. `read_source` turns it into a `Refusal`."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


# What a format's reader yields. A string is the text of a `Note`.
Item = Post | InputError | str
