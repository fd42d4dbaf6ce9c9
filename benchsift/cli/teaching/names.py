"""`benchsift names`, with `alias` and `add`."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from benchsift.cli import options
from benchsift.cli.output import Format, counted, print_rows, say
from benchsift.cli.reviewing.deciding import group_value, tell_unread

app = typer.Typer(rich_markup_mode=None)

SHOWN_NAMES = 30


class Kind(StrEnum):
    MODEL = "model"
    HARDWARE = "hardware"
    QUANT = "quant"
    KV = "kv"
    ENGINE = "engine"
    FLAG = "flag"


TABLES = {Kind.HARDWARE: "device", Kind.KV: "kv_type"}
KindArgument = Annotated[Kind, typer.Argument(metavar="KIND", case_sensitive=False, help=", ".join(Kind) + ".")]


@app.callback(invoke_without_command=True)
def names(
    context: typer.Context,
    kind: Annotated[
        Kind | None, typer.Option(case_sensitive=False, help="Only this kind.  [default: all but flags]")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help=f"Names to show; 0 for all.  [default: {SHOWN_NAMES} as a table, else all]"
        ),
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    output_format: options.OutputFormat = Format.TABLE,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """List unknown and misspelt names, or teach new ones.

    The most frequent come first, each with an example and the nearest known name.
    """
    from benchsift.names import unknown
    from benchsift.review.deciding.typed import ValueReader
    from benchsift.review.showing.printing import Printer
    from benchsift.user_gazetteers import load_gazetteers
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.review.queue import unread_count

    if context.invoked_subcommand:
        return
    reader = ValueReader(load_gazetteers(db, gazetteer))
    kinds = [kind.value] if kind else [each.value for each in Kind if each is not Kind.FLAG]
    with reading(db) as connection:
        found, unread = unknown.unknown_names(connection, kinds), unread_count(connection)
    most = SHOWN_NAMES if limit is None and output_format is Format.TABLE else limit or len(found)
    shown = unknown.with_nearest(found[:most], reader)
    if output_format is Format.TABLE:
        unknown.print_names(Printer(), shown)
    else:
        print_rows(unknown.COLUMNS, shown, output_format)
    if len(found) > most:
        say(f"...and {counted(len(found) - most, 'more name')}: --limit 0 shows all.")
    elif not found:
        say("Every name in the posts that were read is known.")
    tell_unread(unread)


@app.command()
def alias(
    context: typer.Context,
    kind: KindArgument,
    spelling: Annotated[str, typer.Argument(metavar="ALIAS", help="The spelling in the posts.")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="The known name that it means.")],
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Teach another spelling of a known name.

    For example: benchsift names alias hardware "big green" "RTX 3090"
    """
    from benchsift.names.new import listed_name
    from benchsift.user_gazetteers import gazetteers_to_extend

    (db, file), table = _files(context, db, gazetteer), TABLES.get(kind, kind.value)
    entry = listed_name(table, name, gazetteers_to_extend(db, file))
    _add(db, file, table, {"name": entry, "aliases": [spelling]}, f"{spelling!r} means {entry}")


@app.command()
def add(
    context: typer.Context,
    kind: KindArgument,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The canonical name.")],
    specs: Annotated[
        list[str] | None, typer.Argument(metavar="[FIELD=VALUE]...", help="Its specs. Commas separate a list's items.")
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Teach a new name, or new specs for a known one.

    For example: benchsift names add hardware "RTX 6070" vendor=NVIDIA memory_gb=18,24 bandwidth_gb_s=900
    """
    from benchsift.names.new import entry_values
    from benchsift.user_gazetteers import gazetteers_to_extend

    (db, file), table = _files(context, db, gazetteer), TABLES.get(kind, kind.value)
    values = entry_values(table, name, specs or (), gazetteers_to_extend(db, file))
    _add(db, file, table, values, f"{name} is known")


def _files(context: typer.Context, db: Path, gazetteer: Path | None) -> tuple[Path, Path]:
    from benchsift.user_gazetteers import names_file

    db = group_value(context, "db", db)
    return db, names_file(db, group_value(context, "gazetteer", gazetteer))


def _add(db: Path, file: Path, table: str, values: Mapping[str, Any], meaning: str) -> None:
    from benchsift.user_gazetteers import add_table

    if add_table(db, file, table, values):
        say(f"Saved in {file}: {meaning}.\n`benchsift ingest` will read the stored posts again.")
    else:
        say(f"Nothing to add: {meaning} already.")
