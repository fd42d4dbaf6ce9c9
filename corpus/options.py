"""What a user can say about files that are not ordinary."""

import codecs
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

FIELDS = ("id", "text", "title", "parent_id", "author", "url", "created", "edited", "thread")
FORMATS = ("text", "html", "json", "jsonl", "csv", "tsv", "parquet", "xlsx", "zip", "feed")


@dataclass(frozen=True)
class ReadOptions:
    """`columns` maps a post's field to the user's name for it. An unknown field, encoding or format is a ValueError."""

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    format: str | None = None
    # Given the start of a JSON or CSV file: whether it holds no posts, and is itself one, such as a benchmark's result.
    is_one_post: Callable[[str], bool] | None = None

    def __post_init__(self) -> None:
        for name in self.columns:
            if name not in FIELDS:
                raise ValueError(f"a post has no field {name!r}; the fields are {', '.join(FIELDS)}")
        if self.format is not None and self.format not in FORMATS:
            raise ValueError(f"unknown format {self.format!r}; the formats are {', '.join(FORMATS)}")
        if self.encoding is not None:
            try:
                "".encode(codecs.lookup(self.encoding).name)
            except (LookupError, UnicodeError):
                raise ValueError(f"unknown encoding {self.encoding!r}") from None
