"""`benchsift decisions`, with `export`, `import` and `labels`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from benchsift.cli.options import DEFAULT_DB, Db, OutputFormat
from benchsift.cli.output import Format, counted, print_rows, say
from benchsift.cli.reviewing.deciding import group_value

app = typer.Typer(rich_markup_mode=None)

TABLE_COLUMNS = """
    id, date_trunc('second', decided_at) AS decided_at, action, state, measurement_id, changes,
    right(words_before, 30) || '«' || number || '»' || left(words_after, 30) AS words
"""


@app.callback(invoke_without_command=True)
def decisions(
    context: typer.Context,
    stale: Annotated[
        bool, typer.Option("--stale", help="Only those whose number or setup has changed, or whose post is missing.")
    ] = False,
    db: Db = DEFAULT_DB,
    output_format: OutputFormat = Format.TABLE,
) -> None:
    """List the log of review decisions, or export or import it."""
    from benchsift.review.row_text import changes_text
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.query import select

    if context.invoked_subcommand:
        return
    columns = TABLE_COLUMNS if output_format is Format.TABLE else "*"
    where = "state IN ('stale', 'waiting')" if stale else "true"
    with reading(db) as connection:
        log = select(
            connection, f"SELECT {columns} FROM decision_log WHERE {where} ORDER BY decision_log.decided_at, id"
        )
        entries = log.records()
    if output_format is Format.TABLE:
        entries = [entry | {"changes": changes_text(entry["changes"])} for entry in entries]
    print_rows(log.columns, (list(entry.values()) for entry in entries), output_format)


@app.command()
def export(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="[FILE]", help="Where to write; - for stdout.")] = "-",
    db: Db = DEFAULT_DB,
) -> None:
    """Write the whole log as JSON Lines."""
    from benchsift.corpus.own_files import OwnKind
    from benchsift.output.files import replacing
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.decisions.transfer.exchange import check_covers, export_lines

    db = group_value(context, "db", db)
    with reading(db) as connection:
        lines = export_lines(connection)
    if file == "-":
        sys.stdout.writelines(lines)
    else:
        with replacing(Path(file), OwnKind.DECISIONS, db) as draft:
            check_covers(Path(file), lines)
            draft.write_text("".join(lines), "utf-8")
        say(f"Wrote {counted(len(lines), 'decision')} to {file}.")


@app.command("import")
def import_(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="What `decisions export` wrote; - for stdin.")],
    db: Db = DEFAULT_DB,
) -> None:
    """Add exported decisions to the log.

    Those that it has already are skipped. One whose post is missing waits until an ingest brings it.
    """
    from benchsift.warehouse.connection import writing
    from benchsift.warehouse.decisions.transfer.exchange import import_decisions, read_export
    from benchsift.warehouse.review.queue import state_count

    read = read_export(file)
    with writing(group_value(context, "db", db), create=True) as connection:
        new = import_decisions(connection, read)
        stale, waiting = state_count(connection, "stale"), state_count(connection, "waiting")
    say(f"Imported {counted(new, 'decision')}; {len(read) - new:,} were there already.")
    if stale or waiting:
        say(f"{stale:,} are stale and {waiting:,} wait for their posts: see `benchsift decisions --stale`.")


@app.command()
def labels(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write posts.jsonl and labels.jsonl.")],
    force: Annotated[bool, typer.Option("--force", help="Replace those files if this command wrote them.")] = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Write the decided posts as a labelled folder, for `evaluate` and for fitting.

    Rejected rows are left out, and the undecided rows of these posts are marked optional.
    """
    from benchsift.corpus.own_files import OwnKind
    from benchsift.output.files import OutputError, write_texts
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.decisions.transfer.labels import labelled_files, labelled_posts

    db = group_value(context, "db", db)
    with reading(db) as connection:
        posts, lines = labelled_posts(connection)
    texts = {folder / name: text for name, text in labelled_files(posts, lines).items()}
    # Labels are often worked on by hand afterwards.
    if not force and (taken := next((file for file in texts if file.exists()), None)):
        raise OutputError(f"{taken} exists. Name another folder, or replace earlier labels with --force.")
    folder.mkdir(parents=True, exist_ok=True)
    write_texts(texts, OwnKind.LABELLED, db)
    say(f"Wrote labels for {counted(len(lines), 'post')} to {folder}.")
