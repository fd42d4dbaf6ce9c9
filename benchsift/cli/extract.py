"""`benchsift extract`."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from benchsift.cli import options
from benchsift.cli.output import Format, counted, print_rows, say, say_notes

if TYPE_CHECKING:
    from benchsift.extract.row import Measurement

TABLE_COLUMNS = ("post_id", "metric", "value", "basis", "model", "quant", "hardware", "confidence")


def extract(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders, or - for stdin.")],
    output_format: options.OutputFormat = Format.TABLE,
    db: options.Db = options.DEFAULT_DB,
    source: options.SourceName = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    gazetteer: options.GazetteerFile = None,
    workers: options.WorkerCount = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Print the rows in some posts, and keep nothing.

    The table shows the main columns; the other formats have every column and the evidence. The warehouse is not
    opened, but the names that you added for it are used.
    """
    from benchsift.cli.progress_bar import progress_bar
    from benchsift.run.ingest import Run
    from benchsift.user_gazetteers import file_gazetteers

    read_options = options.read_options(columns, encoding, input_format)
    gazetteers = file_gazetteers(db, gazetteer)
    with ExitStack() as stack:
        with progress_bar() as progress:
            run = Run(gazetteers, read_options, source, workers, scheduler, progress)
            rows, summary = stack.enter_context(run.extract(paths))
        _print_measurements(rows, output_format)
    say_notes(summary.notes)
    if summary.skipped_files:
        say(f"Skipped {counted(summary.skipped_files, 'file')} of other kinds.")
    if summary.refusal_count:
        raise typer.Exit(1)


def _print_measurements(rows: Iterable["Measurement"], output_format: Format) -> None:
    from benchsift.extract.row import Measurement

    if output_format is Format.TABLE:
        print_rows(TABLE_COLUMNS, map(_main_cells, rows), output_format)
    else:
        print_rows(list(Measurement.model_fields), (list(row.model_dump().values()) for row in rows), output_format)


def _main_cells(row: "Measurement") -> tuple[object, ...]:
    value = f"{row.value:g}" + (f"-{row.value_max:g}" if row.value_max is not None else "")
    rig = " + ".join(f"{each.count or '?'}x {each.name}".removeprefix("1x ") for each in row.hardware or ())
    return (
        row.post_id,
        row.metric,
        f"{value} {row.unit}",
        row.basis,
        row.model,
        row.quant,
        rig,
        round(row.confidence, 2),
    )
