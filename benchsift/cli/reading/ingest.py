"""`benchsift ingest`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from benchsift.cli import options
from benchsift.cli.output import counted, say, say_notes

if TYPE_CHECKING:
    from benchsift.run.progress import Summary

SHOWN_REFUSALS = 20


class SummaryFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def ingest(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH]...", help="Files, folders, or - for stdin.")
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    source: options.SourceName = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
    gazetteer: options.GazetteerFile = None,
    workers: options.WorkerCount = None,
    scheduler: options.Scheduler = None,
    summary_format: Annotated[
        SummaryFormat,
        typer.Option("--format", "-f", case_sensitive=False, help="json also prints the whole summary on stdout."),
    ] = SummaryFormat.TEXT,
) -> None:
    """Load posts into the warehouse and extract their rows.

    It ends with what has changed; the same input again changes nothing. With no PATH, finish a run that was cut
    short, and reread the posts that were read with other rules or names.
    """
    from benchsift.cli.progress_bar import progress_bar
    from benchsift.cli.reading.changes import change_lines
    from benchsift.run.ingest import Run
    from benchsift.user_gazetteers import given_file, load_gazetteers

    read_options = options.read_options(columns, encoding, input_format)
    gazetteers = load_gazetteers(db, gazetteer)
    with progress_bar(SHOWN_REFUSALS) as progress:
        run = Run(gazetteers, read_options, source, workers, scheduler, progress)
        summary = run.ingest(paths or (), db, given_file(db, gazetteer))
    if summary.refusal_count > SHOWN_REFUSALS:
        say(f"...and {summary.refusal_count - SHOWN_REFUSALS:,} more. The table `refusals` has them all.")
    say_notes(summary.notes)
    if paths:
        say(_input_counts(summary))
    say(f"Extracted {counted(summary.extracted_rows, 'row')}.")
    for line in _warnings(summary):
        say(line)
    say(f"{db} holds {_totals(summary)}.")
    for line in change_lines(summary.changes):
        say(line)
    if summary_format is SummaryFormat.JSON:
        print(json.dumps(asdict(summary)))
    if summary.refusal_count:
        raise typer.Exit(1)


def _input_counts(summary: "Summary") -> str:
    skipped = f", {counted(summary.skipped_files, 'other file')} skipped" if summary.skipped_files else ""
    return (
        f"Read {counted(summary.posts, 'post')} from {counted(summary.files, 'file')}: {summary.new_posts:,} new, "
        f"{summary.changed_posts:,} changed, {counted(summary.refusal_count, 'refusal')}{skipped}."
    )


def _warnings(summary: "Summary") -> Iterator[str]:
    if summary.earlier_refusal_count:
        earlier = counted(summary.earlier_refusal_count, "earlier refusal")
        yield f'Not mended yet: {earlier} (see `benchsift query "FROM refusals"`).'
    if summary.forgotten_posts:
        yield f"Left out {counted(summary.forgotten_posts, 'post')} that you asked to forget."
    if summary.total_orphans:
        replies = (
            "1 reply's parent is" if summary.total_orphans == 1 else f"{summary.total_orphans:,} replies' parents are"
        )
        yield f"{replies} missing, so a setup that is told there is unknown until an ingest brings it."
    if summary.newly_stale_decisions:
        yield (
            f"{counted(summary.newly_stale_decisions, 'decision')} went stale, as the number or its setup has changed. "
            "The rows are back in `benchsift review`; see also `benchsift decisions --stale`."
        )


def _totals(summary: "Summary") -> str:
    advice = " (see `benchsift review`)" if summary.total_doubtful_rows else ""
    return (
        f"{counted(summary.total_posts, 'post')} and {counted(summary.total_rows, 'row')}, "
        f"{summary.total_doubtful_rows:,} of them doubtful{advice}"
    )
