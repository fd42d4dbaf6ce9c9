"""Each field's candidates. They are not stored, so the rules read the post again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from benchsift.corpus.post import Post
from benchsift.extract.row import Option
from benchsift.gazetteers.loader import Gazetteers
from benchsift.review import row_text
from benchsift.warehouse.decisions.cases import Case

Options = dict[str, list[Option]]

UNSAID = ("metric", "none")


class Candidates:
    """Takes a second or two to build, and serves one thread at a time."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        from benchsift.extract.pipeline import Pipeline

        self._pipeline = Pipeline(gazetteers)
        self._of_post = lru_cache(maxsize=8)(self._read)

    def of(self, case: Case) -> Options:
        """By field, the likeliest first. Empty if the rules do not find the row's number."""
        by_row = self._of_post(tuple(case.posts))
        options = next((by_row[row_id] for row_id in case.extracted_ids if row_id in by_row), {})
        # A speed with no word on its metric is a decode speed.
        return {
            field: [
                replace(each, label="decode (by default)") if (field, each.label) == UNSAID else each for each in ranked
            ]
            for field, ranked in options.items()
        }

    def _read(self, posts: Sequence[Post]) -> dict[str, Options]:
        return self._pipeline.extract(posts, with_options=True).options


def fields_to_show(case: Case, options: Options, least: float) -> list[str]:
    """The core fields, the filled ones, and those with a candidate of at least this probability."""
    row = case.row.model_dump()
    flags = [*(f"flags.{name}" for name in case.row.flags or ()), *(key for key in options if key.startswith("flags."))]
    return [
        field
        for field in dict.fromkeys((*row_text.FIELDS, *flags))
        if field in row_text.CORE_FIELDS
        or row_text.value_text(row, field)
        or any(option.post_id and option.probability >= least for option in options.get(field, ()))
    ]


def is_taken(case: Case, field: str, option: Option) -> bool:
    """Whether the row has this candidate's value now."""
    if field.startswith("flags."):
        name, flags = field.removeprefix("flags."), option.columns["flags"]
        return (case.row.flags or {}).get(name) == (flags.get(name) if isinstance(flags, dict) else None)
    if field == "basis":
        return (option.label == "estimated") == (case.row.basis == "estimated")
    return all(getattr(case.row, column) == value for column, value in option.columns.items())


def relation(case: Case, post: Post) -> str:
    """Where a post stands, seen from the row's own, and who wrote it."""
    own = case.posts[0]
    if post is own:
        return f"This post, by {post.author}" if post.author else "This post"
    place = "The first post" if not post.parent_id else "The parent" if post.id == own.parent_id else "An earlier reply"
    if not (post.author and own.author):
        return place
    return f"{place}, by {'the same author' if post.author == own.author else f'someone else ({post.author})'}"
