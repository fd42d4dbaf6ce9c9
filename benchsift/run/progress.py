"""What a run tells its caller, as it goes and at the end."""

from dataclasses import dataclass, field

from benchsift.changes.kinds import Changes
from benchsift.corpus.post import Note, Refusal

KEPT_REFUSALS = 1000


class Progress:
    """Shows nothing; the command line's subclass draws a bar."""

    def begin(self, stage: str, total: int | None) -> None: ...

    def advance(self, amount: int) -> None: ...

    def refused(self, refusal: Refusal) -> None: ...


@dataclass
class Summary:
    """What an ingest did. The totals are the whole warehouse's.

    `refusals` holds the first 1,000 of the `refusal_count`; the table of that name has them all.
    `earlier_refusal_count` has, apart from those, the ones in a folder's files that an earlier ingest has told of.
    `forgotten_posts` were left out because of `forget`, and orphans are replies whose parent has not come.
    """

    files: int = 0
    skipped_files: int = 0
    posts: int = 0
    new_posts: int = 0
    changed_posts: int = 0
    forgotten_posts: int = 0
    extracted_rows: int = 0
    refusal_count: int = 0
    refusals: list[Refusal] = field(default_factory=list)
    earlier_refusal_count: int = 0
    notes: list[Note] = field(default_factory=list)
    total_posts: int = 0
    total_rows: int = 0
    total_doubtful_rows: int = 0
    total_orphans: int = 0
    newly_stale_decisions: int = 0
    changes: Changes = field(default_factory=Changes)

    def add_refusal(self, refusal: Refusal) -> None:
        self.refusal_count += 1
        if len(self.refusals) < KEPT_REFUSALS:
            self.refusals.append(refusal)
