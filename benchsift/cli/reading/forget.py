"""`benchsift forget`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchsift.cli import options
from benchsift.cli.output import Format, counted, print_rows, say
from benchsift.warehouse.errors import BenchsiftError

if TYPE_CHECKING:
    from benchsift.warehouse.forgetting.targets import Kind, Loss, Target


def forget(
    source: Annotated[
        str | None, typer.Option("--source", metavar="NAME", help="A file's name, path, folder or id, or a --source.")
    ] = None,
    post: Annotated[
        str | None, typer.Option("--post", metavar="ID", help="A post's id or address, or the id of a row in it.")
    ] = None,
    author: Annotated[str | None, typer.Option("--author", metavar="NAME", help="An author's name.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    lift: Annotated[bool, typer.Option("--lift", help="Let ingests bring this post or author in again.")] = False,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Remove a source, a post or an author, with their texts, rows and decisions.

    It shows what will go, and asks. Later ingests leave a forgotten post or author out.
    """
    from benchsift.run.ingest import Run
    from benchsift.user_gazetteers import given_file, load_gazetteers
    from benchsift.warehouse.connection import reading, writing
    from benchsift.warehouse.forgetting.removal import remove, write_anew
    from benchsift.warehouse.forgetting.targets import Target, mark_doomed

    named: dict[Kind, str | None] = {"source": source, "post": post, "author": author}
    targets = [Target(kind, name) for kind, name in named.items() if name is not None]
    if len(targets) != 1:
        raise typer.BadParameter("give one of --source, --post and --author")
    [target] = targets
    if lift:
        _lift(db, target)
        return
    gazetteers = load_gazetteers(db, gazetteer)
    # No lock is held while the user thinks.
    with reading(db) as connection:
        loss = mark_doomed(connection, target)
    _show(loss)
    if not yes and not (sys.stdin.isatty() and typer.confirm("This cannot be undone. Forget them?", err=True)):
        raise BenchsiftError("Nothing was forgotten." + ("" if sys.stdin.isatty() else " Add --yes to go ahead."))
    with writing(db) as connection:
        loss = remove(connection, target)
    Run(gazetteers).ingest((), db, given_file(db, gazetteer))
    write_anew(db)
    say(f"Forgot {_counts(loss)}. Exports, reports and backups that were written before still hold them.")


def _lift(db: Path, target: "Target") -> None:
    from benchsift.warehouse.connection import writing
    from benchsift.warehouse.forgetting.marks import let_in, subject_of

    with writing(db) as connection:
        if not let_in(connection, subject_of(target.kind, target.name)):
            raise BenchsiftError(f"No {target.kind} is kept out as {target.name!r}. Name it as it was forgotten.")
    say(f"Ingests may bring the {target.kind} {target.name!r} in again.")


def _show(loss: "Loss") -> None:
    for records in filter(None, (loss.files, loss.first_posts)):
        print_rows(list(records[0]), (list(record.values()) for record in records), Format.TABLE)
        print(flush=True)
    say(f"These will go: {_counts(loss)}.")
    if len(loss.files) > 1:
        say("To forget only one of these files, give its id as the --source.")
    if loss.kept_posts:
        say(f"Other files brought {counted(loss.kept_posts, 'more post')}, which will stay as those had them.")
    if loss.replies:
        say(f"Replies by others will stay ({loss.replies:,}), and be read again without them.")


def _counts(loss: "Loss") -> str:
    return f"{counted(loss.posts, 'post')}, {counted(loss.rows, 'row')} and {counted(loss.decisions, 'decision')}"
