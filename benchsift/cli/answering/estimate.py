"""`benchsift estimate`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

from benchsift.cli import options
from benchsift.cli.answering import asking
from benchsift.cli.output import Format, counted, print_rows, say
from benchsift.cli.reviewing.review import review_behind
from benchsift.run.collector import rare_collections
from benchsift.warehouse.errors import BenchsiftError

if TYPE_CHECKING:
    from benchsift.estimates.estimator import Estimator
    from benchsift.estimates.setups import Estimate, Setup

LONGEST_LINE = 100_000
BRIEF_COLUMNS = ("model", "hardware", "quant", "fit", "decode", "low", "high", "basis", "rests_on", "reason")


@rare_collections()
def estimate(
    source: Annotated[
        str | None, typer.Argument(metavar="[-]", help="Read setups from stdin, as JSON Lines. Options fill in.")
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", "-m", metavar="NAME", help='A model ("qwen3 32b") or a size (30B-A3B).')
    ] = None,
    hardware: asking.Hardware = None,
    memory: Annotated[
        str | None, typer.Option(metavar="GB", help="The rig's memory, with or without its name.")
    ] = None,
    quant: Annotated[str | None, typer.Option(metavar="NAME", help="The weights' format.  [default: Q4_K_M]")] = None,
    engine: Annotated[str | None, typer.Option(metavar="NAME", help="The program that runs the model.")] = None,
    kv: Annotated[str | None, typer.Option(metavar="TYPE", help="The KV cache's type.  [default: f16]")] = None,
    depth: Annotated[str | None, typer.Option(metavar="TOKENS", help="The prompt's length.  [default: 1k]")] = None,
    concurrency: Annotated[int | None, typer.Option(min=1, metavar="N", help="Requests at once.")] = None,
    ram: Annotated[str | None, typer.Option("--ram", "--host-ram", metavar="GB", help="The host's RAM.")] = None,
    at_least: asking.AtLeast = None,
    whole: Annotated[bool, typer.Option("--all", help="Print all of a long list.")] = False,
    review: asking.Review = False,
    output_format: options.OutputFormat = Format.TABLE,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Estimate what a model gets on a rig, and whether it fits.

    With no --model, list what the rig or that much memory runs. With no --hardware, list the rigs that run the model.
    The estimate is fitted to the warehouse's reports, and needs none.
    """
    from benchsift.estimates.estimator import Estimator
    from benchsift.estimates.listing import answers_to
    from benchsift.estimates.setups import read_setup

    if source not in (None, "-"):
        raise typer.BadParameter('give names like this: --model "qwen3 32b" --hardware 3090; or - to read stdin')
    if source and review:
        raise typer.BadParameter("it is for one question, not for stdin", param_hint="--review")
    if not (source or model or hardware or memory):
        raise typer.BadParameter('give --model, --hardware or both: benchsift estimate -m "qwen3 32b" --hardware 3090')
    if at_least is not None and (source or (model and (hardware or memory))):
        raise typer.BadParameter("it is for lists: leave out --model or --hardware", param_hint="--at-least")
    given = {
        "model": model, "hardware": hardware, "memory": memory, "quant": quant, "engine": engine, "kv": kv,
        "depth": depth, "concurrency": concurrency, "ram": ram,
    }  # fmt: skip
    try:
        setup = read_setup(given)
    except BenchsiftError as error:
        raise typer.BadParameter(f"--{error}") from None
    estimator = Estimator.of(db, gazetteer)
    if not db.exists():
        say(f"There is no warehouse at {db}, so this rests on the shipped coefficients, and lists no reports.")
    if source:
        _answer_stdin(estimator, setup, output_format)
    elif review:
        nearest = [report.id for answer in answers_to(estimator, setup, at_least) for report in answer.nearest]
        review_behind(nearest, db, gazetteer, output_format)
    else:
        _print(answers_to(estimator, setup, at_least), setup, output_format, whole)


def _print(answers: "list[Estimate]", setup: "Setup", output_format: Format, whole: bool) -> None:
    from benchsift.estimates.listing import USUAL_RAM_NOTE
    from benchsift.estimates.text import estimate_lines, list_lines

    is_list = not (setup.model and (setup.hardware or setup.memory_gb))
    if output_format is not Format.TABLE:
        _print_rows(answers, output_format)
    else:
        column = "hardware" if setup.model else "model"
        lines = list_lines(answers, column, whole=whole) if is_list else estimate_lines(answers[0])
        sys.stdout.writelines(f"{line}\n" for line in lines)
    sys.stdout.flush()
    if not answers:
        say("Nothing that people report on runs so.")
    elif setup.memory_gb and not setup.hardware:
        say(f"Memory has no speed of its own: these are for {answers[0].hardware}. Name yours with --hardware.")
    if answers and not (setup.model or setup.quant):
        say("Larger models fit in a narrower quant: try --quant iq3_xxs.")
    if any(USUAL_RAM_NOTE in each.notes for each in answers):
        say(f"{USUAL_RAM_NOTE} Give yours with --ram.")


def _answer_stdin(estimator: "Estimator", defaults: "Setup", output_format: Format) -> None:
    """A line that is no setup gets its line of output too, so that answers and setups stay in step."""
    from benchsift.estimates.setups import Estimate, read_setup

    faults = []

    def answers() -> "Iterator[Estimate]":
        for number, line in enumerate(iter(lambda: sys.stdin.buffer.readline(LONGEST_LINE), b""), 1):
            if len(line) == LONGEST_LINE:
                raise BenchsiftError(f"Line {number} is longer than the limit of {LONGEST_LINE:,} bytes for a setup.")
            if not (line := line.removeprefix(b"\xef\xbb\xbf").strip()):
                continue
            try:
                yield estimator.estimate(defaults.model_copy(update=read_setup(line).model_dump(exclude_none=True)))
            except BenchsiftError as error:
                faults.append(f"Line {number} is no setup: {error}")
                yield Estimate(None, None, reason=faults[-1])

    _print_rows(answers(), output_format)
    if faults:
        raise BenchsiftError(f"{counted(len(faults), 'line')} could not be read. {faults[0]}")


def _print_rows(answers: "Iterable[Estimate]", output_format: Format) -> None:
    from benchsift.estimates.setups import Estimate

    columns = BRIEF_COLUMNS if output_format is Format.TABLE else [field.name for field in fields(Estimate)]
    rows: Iterable[dict[str, Any]] = map(asdict, answers)
    print_rows(columns, ([row[column] for column in columns] for row in rows), output_format)
