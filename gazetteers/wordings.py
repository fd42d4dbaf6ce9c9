"""The cue files of the linker: `cues/clauses.toml` and `cues/headlines.toml`."""

from functools import cache

from pydantic import BaseModel, ConfigDict

from benchsift.gazetteers.loader import read_data


class _Checked(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ClauseWords(_Checked):
    joins: tuple[str, ...]
    contrasts: tuple[str, ...]
    small_words: tuple[str, ...]
    skipped_words: tuple[str, ...]


class Superseded(_Checked):
    name: str
    before: str = ""
    after: str = ""


class HeadlineCues(_Checked):
    superseded: tuple[Superseded, ...]


@cache
def clause_words() -> ClauseWords:
    return ClauseWords.model_validate(read_data("cues/clauses"))


def headline_cues() -> HeadlineCues:
    return HeadlineCues.model_validate(read_data("cues/headlines"))
