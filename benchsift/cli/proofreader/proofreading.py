"""What `proofread`, `extract` and `evaluate` share when a model takes part: its options, its bar and its messages."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from benchsift.cli.output import counted, say
from benchsift.warehouse.errors import BenchsiftError

if TYPE_CHECKING:
    from benchsift.gazetteers.loader import Gazetteers
    from benchsift.proofread.asking.source import Source
    from benchsift.proofread.exam import Sitting
    from benchsift.proofread.session import Session
    from benchsift.proofread.subject import Subject

DEFAULT_PARALLEL, DEFAULT_TIMEOUT = 2, 600.0
# Without these, a request would not be the one that the exam and the reading of replies count on.
FIXED_FIELDS = ("model", "messages", "stream")

Server = Annotated[
    str | None,
    typer.Option("--server", metavar="URL", help="Ask the model at this OpenAI-compatible server to proofread."),
]
Requests = Annotated[
    Path | None, typer.Option("--requests", metavar="FILE", help="Only write the requests, as an OpenAI batch file.")
]
Answers = Annotated[
    list[Path] | None, typer.Option("--answers", metavar="FILE", help="Read the output of that batch. Repeatable.")
]
Name = Annotated[
    str | None,
    typer.Option("--proofreader", metavar="NAME", help="The model to ask.  [default: the server's only one]"),
]
Context = Annotated[
    int | None,
    typer.Option(
        "--context",
        metavar="TOKENS",
        min=1,
        help="The model's context, by which long posts are split.  [default: the server's, or 4096; 16384 in a batch]",
    ),
]
Fields = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="KEY=JSON", help="Set a field of each request; null takes it out. Repeatable."),
]
Parallel = Annotated[int, typer.Option("--parallel", min=1, max=64, metavar="N", help="Requests to a server at once.")]
Timeout = Annotated[
    float, typer.Option("--timeout", min=0.01, max=86400, metavar="SECONDS", help="How long to wait for one reply.")
]
EvenIfFailed = Annotated[
    bool, typer.Option("--even-if-failed", help="Use the answers of a model that fails the exam, to measure it.")
]


@dataclass(frozen=True)
class Asking:
    """The options above, as they were given."""

    server: str | None
    requests: Path | None
    answers: list[Path] | None
    name: str | None
    context: int | None
    fields: list[str] | None
    parallel: int
    timeout: float

    def __post_init__(self) -> None:
        ways = [each for each in (self.server, self.requests, self.answers) if each is not None]
        if len(ways) > 1:
            raise typer.BadParameter("give only one of --server, --requests and --answers")
        if not ways and (self.name or self.context or self.fields):
            raise typer.BadParameter("--proofreader, --context and --option need --server, --requests or --answers")
        self._options()

    @property
    def has_answers(self) -> bool:
        return self.server is not None or self.answers is not None

    @contextmanager
    def session(self, gazetteers: "Gazetteers") -> Iterator["Session"]:
        from benchsift.cli.proofreader.proofreading_bar import proofreading_bar
        from benchsift.proofread.session import Session

        with self._source() as source, proofreading_bar() as bar:
            yield Session(source, gazetteers, bar)

    def write_requests(self, subjects: Iterable["Subject"], gazetteers: "Gazetteers", db: Path) -> None:
        """The exam's come first."""
        from benchsift.cli.proofreader.proofreading_bar import say_fault
        from benchsift.corpus.own_files import OwnKind
        from benchsift.extract.pipeline import Pipeline
        from benchsift.output.files import replacing
        from benchsift.proofread.asking import batch
        from benchsift.proofread.asking.request import Terms
        from benchsift.proofread.asking.source import checked_context, checked_name
        from benchsift.proofread.exam import made_up_papers

        context = checked_context(self.context or batch.DEFAULT_CONTEXT)
        terms = Terms(checked_name(self.name or batch.DEFAULT_NAME), context, self._options())
        exam = [paper.subject for paper in made_up_papers(Pipeline(gazetteers))]
        if self.requests is None or str(self.requests) == "-":
            count = batch.write_requests(sys.stdout, chain(exam, subjects), terms, say_fault)
        else:
            with replacing(self.requests, OwnKind.REQUESTS, db) as draft, draft.open("w", newline="") as file:
                count = batch.write_requests(file, chain(exam, subjects), terms, say_fault)
        say(
            f"Wrote {counted(count, 'request')}, the exam's among them, for a model named {terms.model!r}. "
            "Give the batch's output to --answers."
        )

    @contextmanager
    def _source(self) -> Iterator["Source"]:
        if self.server is None:
            from benchsift.proofread.asking.batch import BatchOutput

            output = BatchOutput(self.answers or [], self.name)
            if output.unreadable:
                say(f"Skipped {counted(len(output.unreadable), 'line')} with no answer, from {output.unreadable[0]}.")
            yield output
            return
        try:
            from benchsift.proofread.asking.server import Server
        except ModuleNotFoundError as error:
            raise BenchsiftError("--server needs an extra: pip install '.[proofread]' in a clone") from error
        with closing(
            Server(self.server, self.name, self.context, self._options(), self.parallel, self.timeout)
        ) as live:
            yield live

    def _options(self) -> dict[str, Any]:
        options = {}
        for each in self.fields or ():
            key, _, value = each.partition("=")
            if not key or not value or key in FIXED_FIELDS:
                hint = f"write KEY=JSON, such as max_tokens=2000, for any field but {', '.join(FIXED_FIELDS)}"
                raise typer.BadParameter(hint, param_hint="--option")
            try:
                options[key] = json.loads(value, parse_constant=str)
            except ValueError:
                options[key] = value
        return options


def tell_exam(name: str, sitting: "Sitting") -> None:
    if sitting.is_undecided:
        posts = counted(len(sitting.unreached), "post")
        raise BenchsiftError(
            f"{name} could not finish the exam: no answer came for {posts} of it. Nothing has changed."
        )
    say(f"{name} {'passed' if sitting.is_passed else 'failed'} the exam. {sitting}")


def tell_tally(session: "Session") -> None:
    """A run in which some answers were lost has still done its work. One that got none has not."""
    tally = session.tally
    lost = f" {counted(tally.faults, 'post')} got no usable answer." if tally.faults else ""
    say(f"Proofread {counted(tally.answered, 'post')}.{lost}")
    if tally.has_given_up:
        raise BenchsiftError("The server failed again and again, so the other posts were not asked about.")
    if tally.faults and not tally.answered:
        raise BenchsiftError("No post got an answer.")
