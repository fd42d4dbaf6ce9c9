"""`benchsift review`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchsift.cli import options
from benchsift.cli.output import Format, counted, print_rows, say
from benchsift.cli.reviewing.deciding import tell_unread, with_stdin
from benchsift.extract import TRUSTED_CONFIDENCE

if TYPE_CHECKING:
    from benchsift.warehouse.review.queue import Queue

PAGE_SIZE = 20
LARGEST_PAGE = 10**9


class DoubtField(StrEnum):
    VALUE = "value"
    METRIC = "metric"
    BASIS = "basis"
    MODEL = "model"
    HARDWARE = "hardware"
    QUANT = "quant"


ModelFilter = Annotated[
    str | None, typer.Option("--model", "-m", metavar="NAME", help="Only rows of this model, or this family.")
]
DeviceFilter = Annotated[str | None, typer.Option(metavar="NAME", help="Only rigs that have this device.")]
FieldFilter = Annotated[
    DoubtField | None, typer.Option(case_sensitive=False, help="Only rows with a doubt about this field.")
]
SourceFilter = Annotated[str | None, typer.Option(metavar="TEXT", help="Only sources whose name or path has this.")]
Guesses = Annotated[
    bool, typer.Option("--estimated", help="The numbers that were read as guesses, in place of the results.")
]


def review(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Only these rows, trusted and decided ones too; - reads stdin."),
    ] = None,
    interactive: Annotated[bool, typer.Option("--interactive", "-i", help="Decide the rows on a full screen.")] = False,
    report: Annotated[
        str | None,
        typer.Option(metavar="ID", help="All speeds of this report or post, trusted and decided ones too."),
    ] = None,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, metavar="P", help="Rows with a confidence under this; 1 for all.")
    ] = TRUSTED_CONFIDENCE,
    model: ModelFilter = None,
    hardware: DeviceFilter = None,
    field: FieldFilter = None,
    source: SourceFilter = None,
    estimated: Guesses = False,
    page: Annotated[int, typer.Option(min=1, max=LARGEST_PAGE, metavar="N", help="The page to show.")] = 1,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=LARGEST_PAGE,
            metavar="N",
            help=f"Rows a page; 0 for all.  [default: {PAGE_SIZE} as a table, else all]",
        ),
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    output_format: options.OutputFormat = Format.TABLE,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Show the rows whose review would do most to the answers, or decide them.

    They are the doubtful rows, and the trusted ones that are at odds with like runs or the estimate. Each has its
    source with the fields marked (^ quotes a post higher in the thread), its doubts (?) and why it is there (>).
    """
    from benchsift.warehouse.review.queue import Queue

    if interactive and not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise typer.BadParameter(
            "needs a terminal; scripts can use accept, reject and correct", param_hint="--interactive"
        )
    queue = Queue(threshold, field=field and field.value, source=source, estimated=estimated)
    if ids or report is not None:
        queue = replace(queue, ids=_named_rows(ids or (), report, db))
    if model is not None or hardware is not None:
        queue = narrowed(queue, model, hardware, db, gazetteer)
    if interactive:
        _run_screen(queue, db, gazetteer)
    else:
        default = PAGE_SIZE if output_format is Format.TABLE or page > 1 else None
        _report(queue, db, page, default if limit is None else limit or None, output_format)


def review_behind(ids: Sequence[str], db: Path, gazetteer: Path | None, output_format: Format) -> None:
    """For `--review` on a question: the screen in a terminal, and else the report."""
    from benchsift.warehouse.review.queue import Queue

    if output_format is Format.TABLE and sys.stdin.isatty() and sys.stdout.isatty():
        _run_screen(Queue(ids=ids), db, gazetteer)
    else:
        _report(Queue(ids=ids), db, 1, None, output_format)


def _named_rows(ids: Sequence[str], report: str | None, db: Path) -> list[str]:
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.decisions.ids import full_ids, speeds_of_report

    typed = with_stdin(ids)
    with reading(db) as connection:
        return full_ids(connection, typed) + ([] if report is None else speeds_of_report(connection, report.strip()))


def narrowed(queue: "Queue", model: str | None, hardware: str | None, db: Path, gazetteer: Path | None) -> "Queue":
    from benchsift.review.filters import devices_meant, models_meant
    from benchsift.user_gazetteers import load_gazetteers
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.review.queue import names_in_rows

    gazetteers = load_gazetteers(db, gazetteer)
    with reading(db) as connection:
        models, devices = names_in_rows(connection, "model"), names_in_rows(connection, "hardware")
    return replace(
        queue,
        models=None if model is None else models_meant(model, models, gazetteers),
        devices=None if hardware is None else devices_meant(hardware, devices, gazetteers),
    )


def _report(queue: "Queue", db: Path, page: int, limit: int | None, output_format: Format) -> None:
    from benchsift.review.showing import report
    from benchsift.review.showing.printing import Printer
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.review.queue import doubts_by_kind, quoted_posts, records_of, state_count, unread_count

    skipped = (page - 1) * (limit or LARGEST_PAGE)
    # All is read before anything is printed, so a pager that waits holds no lock.
    with reading(db) as connection:
        entries = queue.entries(connection)
        rows = records_of(connection, entries[skipped:][:limit])
        posts, stale = quoted_posts(connection, rows), state_count(connection, "stale")
        unread = unread_count(connection)
    total, post_count = len(entries), len({entry.post_id for entry in entries})
    if output_format is Format.TABLE:
        printer = Printer()
        title = f"{counted(total, 'row')} in {counted(post_count, 'post')} to review"
        title += ", those first that do most to the answers" if post_count > 1 else ""
        report.print_summary(printer, title if total else "No rows to review.", doubts_by_kind(entries))
        for row in rows:
            report.print_row(printer, row, posts)
    else:
        print_rows((*report.COLUMNS, *report.LAST_COLUMNS), (report.cells(row, posts) for row in rows), output_format)
    sys.stdout.flush()
    if len(rows) < total:
        more = f" Next: --page {page + 1}." if skipped + len(rows) < total else ""
        say(
            f"\nRows {skipped + 1:,}-{skipped + len(rows):,} of {total:,}.{more}"
            if rows
            else f"There is no page {page}."
        )
    if stale:
        say(f"Edits have left {counted(stale, 'decision')} stale: see `benchsift decisions --stale`.")
    tell_unread(unread)


def _run_screen(queue: "Queue", db: Path, gazetteer: Path | None) -> None:
    from benchsift.review.screen.app import ReviewApp
    from benchsift.review.screen.session import Session
    from benchsift.user_gazetteers import load_gazetteers

    session = Session(db, queue, load_gazetteers(db, gazetteer))
    if not session.case:
        _report(queue, db, 1, PAGE_SIZE, Format.TABLE)
        return
    app = ReviewApp(session)
    app.run()
    say(f"{session.tally()}. Every decision is saved.")
    raise typer.Exit(app.return_code or 0)
