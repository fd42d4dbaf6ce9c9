"""`benchsift extract`."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from benchsift.cli import options
from benchsift.cli.output import Format, counted, print_rows, say, say_notes
from benchsift.cli.proofreader import proofreading

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from benchsift.extract.row import Measurement
    from benchsift.gazetteers.loader import Gazetteers
    from benchsift.proofread.subject import Subject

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
    server: proofreading.Server = None,
    requests: proofreading.Requests = None,
    answers: proofreading.Answers = None,
    name: proofreading.Name = None,
    context: proofreading.Context = None,
    fields: proofreading.Fields = None,
    parallel: proofreading.Parallel = proofreading.DEFAULT_PARALLEL,
    timeout: proofreading.Timeout = proofreading.DEFAULT_TIMEOUT,
    even_if_failed: proofreading.EvenIfFailed = False,
) -> None:
    """Print the rows in some posts, and keep nothing.

    The table shows the main columns; the other formats have every column and the evidence. The warehouse is not
    opened, but the names that you added for it are used. With --server or --answers, a model proofreads every
    post that may hold a speed.
    """
    from benchsift.cli.progress_bar import progress_bar
    from benchsift.run.ingest import Run
    from benchsift.user_gazetteers import file_gazetteers
    from benchsift.warehouse.rows import read_rows_as_given

    asking = proofreading.Asking(server, requests, answers, name, context, fields, parallel, timeout)
    read_options = options.read_options(columns, encoding, input_format)
    gazetteers = file_gazetteers(db, gazetteer)
    with ExitStack() as stack:
        with progress_bar() as progress:
            run = Run(gazetteers, read_options, source, workers, scheduler, progress)
            connection, summary = stack.enter_context(run.in_scratch(paths))
        if requests:
            asking.write_requests(_subjects(connection), gazetteers, db)
        else:
            if asking.has_answers:
                _proofread(asking, connection, gazetteers, even_if_failed=even_if_failed)
            _print_measurements(read_rows_as_given(connection), output_format)
    say_notes(summary.notes)
    if summary.skipped_files:
        say(f"Skipped {counted(summary.skipped_files, 'file')} of other kinds.")
    if summary.refusal_count:
        raise typer.Exit(1)


def _subjects(connection: "DuckDBPyConnection") -> Iterable["Subject"]:
    from benchsift.proofread.desk import Desk
    from benchsift.warehouse.findings.selection import posts_that_may_hold_speeds

    return Desk.over(connection).subjects(posts_that_may_hold_speeds(connection))


def _proofread(
    asking: proofreading.Asking, connection: "DuckDBPyConnection", gazetteers: "Gazetteers", *, even_if_failed: bool
) -> None:
    from benchsift.proofread.desk import Desk
    from benchsift.warehouse.errors import BenchsiftError
    from benchsift.warehouse.findings.layer import adopt_findings
    from benchsift.warehouse.findings.selection import posts_that_may_hold_speeds

    desk, post_ids = Desk.over(connection), posts_that_may_hold_speeds(connection)
    with asking.session(gazetteers) as session:
        sitting = session.examine(to_the_end=even_if_failed)
        proofreading.tell_exam(session.source.name, sitting)
        if not (sitting.is_passed or even_if_failed):
            raise BenchsiftError("Its answers are refused. To measure it all the same, add --even-if-failed.")
        session.admit(sitting, desk)
        session.proofread(post_ids, desk)
    if unanswered := sum(not session.source.has(subject.key) for subject in _subjects(connection)):
        say(f"The batch has no answer for {counted(unanswered, 'post')}, whose rows are the rules' own.")
    proofreading.tell_tally(session)
    adopt_findings(connection)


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
