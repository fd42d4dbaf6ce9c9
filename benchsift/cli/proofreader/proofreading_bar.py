"""A proofreading's progress and faults on stderr. The bar is drawn only on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars

from benchsift.cli.output import console, say
from benchsift.proofread.asking.reply import NoAnswerError
from benchsift.proofread.session import Listener
from benchsift.proofread.subject import Subject

# One answer may take minutes, and the time left is judged from several.
ESTIMATE_SECONDS = 3600


def say_fault(subject: Subject, fault: NoAnswerError) -> None:
    say(f"No answer for {subject.post.id}: {fault}")


class ProofreadingBar(Listener):
    def __init__(self, bar: bars.Progress) -> None:
        self._bar = bar
        self._task = bar.add_task("Starting", total=None)

    def begin(self, stage: str, total: int) -> None:
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(stage, total=total)

    def advance(self) -> None:
        self._bar.advance(self._task)

    def fault(self, subject: Subject, fault: NoAnswerError) -> None:
        say_fault(subject, fault)


@contextmanager
def proofreading_bar() -> Iterator[ProofreadingBar]:
    with bars.Progress(
        *bars.Progress.get_default_columns(),
        bars.MofNCompleteColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        speed_estimate_period=ESTIMATE_SECONDS,
        disable=not sys.stderr.isatty(),
    ) as bar:
        yield ProofreadingBar(bar)
