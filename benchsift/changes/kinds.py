"""The changes, as an ingest's summary holds them."""

from dataclasses import dataclass, field
from typing import Any

KEPT = 1000


@dataclass(frozen=True, slots=True)
class NewReport:
    """With its main speed. `trusted` is about that one."""

    report_id: str
    model: str | None
    hardware: str | None
    quant: str | None
    metric: str
    value: float
    unit: str
    trusted: bool
    link: str | None


@dataclass(frozen=True, slots=True)
class MovedAnswer:
    """`group` has the columns that tell a row of `speed_groups` from the others.

    `before` and `after` are medians: a new answer has no `before`, and one that is gone no `after`.
    """

    group: dict[str, Any]
    before: float | None
    after: float | None
    reporters_before: int
    reporters: int


@dataclass(frozen=True, slots=True)
class NewName:
    kind: str
    name: str
    posts: int


@dataclass(frozen=True, slots=True)
class WorthReviewing:
    """A report's rows in the queue. `why` is about the one that is likely to do most."""

    report_id: str
    row_ids: list[str]
    effect: float
    why: str


@dataclass
class Changes:
    """Each list holds the first 1,000, those that matter most first, and has a count of all beside it."""

    new_report_count: int = 0
    moved_answer_count: int = 0
    new_answer_count: int = 0
    new_name_count: int = 0
    rows_worth_reviewing: int = 0
    new_reports: list[NewReport] = field(default_factory=list)
    moved_answers: list[MovedAnswer] = field(default_factory=list)
    new_answers: list[MovedAnswer] = field(default_factory=list)
    new_names: list[NewName] = field(default_factory=list)
    worth_reviewing: list[WorthReviewing] = field(default_factory=list)
