"""What the commands that answer questions share: their filters, and a warehouse with its names."""

import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchsift.answers import figure_text
from benchsift.cli.output import Format, counted, print_rows, say
from benchsift.warehouse.answers.selection import Record

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from benchsift.answers.question import NameReader

DATE_FORMS = ["%Y-%m-%d"]
REPORT_COLUMNS = (
    "id", "value", "value_max", "unit", "bound", "statistic", "basis", "engine", "kv_k", "kv_v", "context", "depth",
    "flags", "author", "created", "post_id", "link", "quote",
)  # fmt: skip


class Placement(StrEnum):
    GPU = "gpu"
    HYBRID = "hybrid"
    CPU = "cpu"
    CLOUD = "cloud"
    UNSTATED = "unstated"


class Metric(StrEnum):
    DECODE = "decode"
    PREFILL = "prefill"
    END_TO_END = "end_to_end"
    TTFT = "ttft"


class Pooling(StrEnum):
    QUANT = "quant"
    BITS = "bits"


Model = Annotated[str | None, typer.Option("--model", "-m", metavar="NAME", help='A model or family: "qwen3 30b".')]
Hardware = Annotated[
    str | None, typer.Option("--hardware", metavar="NAME", help='One card (3090), or a rig ("2x 3090 + p40").')
]
PlacementFilter = Annotated[
    Placement | None, typer.Option("--placement", case_sensitive=False, help="Where the model ran.")
]
MetricFilter = Annotated[Metric | None, typer.Option("--metric", case_sensitive=False, help="What was measured.")]
Depth = Annotated[
    str | None,
    typer.Option("--depth", metavar="DEPTH", help="shallow (under 8k), deep, or the band that holds a depth: 32k."),
]
Since = Annotated[
    datetime | None, typer.Option("--since", formats=DATE_FORMS, metavar="YYYY-MM-DD", help="Posts from this day on.")
]
Until = Annotated[
    datetime | None, typer.Option("--until", formats=DATE_FORMS, metavar="YYYY-MM-DD", help="Posts up to this day.")
]
By = Annotated[
    Pooling, typer.Option("--by", case_sensitive=False, help="Keep quants apart, or pool those of one bit width.")
]
Reports = Annotated[
    bool, typer.Option("--reports", help="List the reports behind each figure, with quote, link and flags.")
]
Review = Annotated[
    bool, typer.Option("--review", help="Open the rows behind the answer in `review`, trusted ones too.")
]
Doubtful = Annotated[
    bool | None,
    typer.Option(
        "--doubtful/--no-doubtful", help="Take every doubtful row that is more likely right than not, marked; or none."
    ),
]
AtLeast = Annotated[
    float | None,
    typer.Option(
        "--at-least", min=0, metavar="TOK/S", help="Only what is this fast; in decode, unless told otherwise."
    ),
]
Concurrency = Annotated[int | None, typer.Option("--concurrency", min=1, metavar="N", help="Requests at once.")]
Speculative = Annotated[
    bool | None, typer.Option("--speculative/--no-speculative", help="Only runs with, or without, drafted tokens.")
]
Memory = Annotated[
    str | None, typer.Option("--memory", metavar="GB", help="Rigs with this much memory in all, or less.")
]
Cards = Annotated[int | None, typer.Option("--cards", min=1, metavar="N", help="Rigs of this many devices.")]
Host = Annotated[str | None, typer.Option("--host", metavar="WORDS", help="Hosts whose CPU has this in its name.")]
Ram = Annotated[
    str | None, typer.Option("--ram", "--host-ram", metavar="GB", help="Hosts with this much RAM, or less.")
]


@contextmanager
def usage_errors() -> Iterator[None]:
    from benchsift.answers.filters import QuestionError

    try:
        yield
    except QuestionError as error:
        raise typer.BadParameter(str(error)) from None


@contextmanager
def asking(db: Path, gazetteer: Path | None) -> Iterator[tuple["DuckDBPyConnection", "NameReader"]]:
    """Leave it before printing: a pager must not hold the warehouse locked."""
    from benchsift.answers import filters

    with usage_errors(), filters.asking(db, gazetteer) as (connection, names):
        yield connection, names
    for note in names.notes:
        say(note)


def print_answer(
    lines: Iterable[str],
    columns: Sequence[str],
    answers: Iterable[Record],
    figures: Mapping[str, Record] | None,
    output_format: Format,
) -> None:
    """The lines for people, or a row for each answer. With `figures`, a row for each figure behind each answer."""
    if output_format is Format.TABLE:
        sys.stdout.writelines(f"{line}\n" for line in lines)
    else:
        if figures is not None:
            columns = list(dict.fromkeys((*columns, *REPORT_COLUMNS)))
            answers = (answer | figures[each] for answer in answers for each in answer["measurement_ids"])
        print_rows(columns, ([answer[column] for column in columns] for answer in answers), output_format)
    # What follows on stderr is about what came before it.
    sys.stdout.flush()


def say_left_out(counts: Mapping[str, int], **asked: str | None) -> None:
    """`asked` has the question's model and hardware, which lead a review to the rows that could change its answer."""
    options = [word for name, text in asked.items() if text for word in (f"--{name}", text)]
    if sentence := figure_text.left_out(counts):
        say(sentence)
    if counts.get("doubtful"):
        likely = counts.get("likely")
        adding = f"--doubtful adds the likelier ones, from {counted(likely, 'report')}. " if likely else ""
        say(f"{adding}`{shlex.join(['benchsift', 'review', *options])}` shows the doubtful ones, to decide.")
