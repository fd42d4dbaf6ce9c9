"""Options that several commands share: `db: Db = DEFAULT_DB`, `output_format: OutputFormat = Format.TABLE`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchsift.cli.output import Format
from benchsift.warehouse import DEFAULT_DB as DEFAULT_DB

if TYPE_CHECKING:
    from benchsift.corpus.options import ReadOptions

Db = Annotated[Path, typer.Option("--db", envvar="BENCHSIFT_DB", metavar="FILE", help="The warehouse.")]
OutputFormat = Annotated[Format, typer.Option("--format", "-f", case_sensitive=False, help="How to print the rows.")]
GazetteerFile = Annotated[
    Path | None,
    typer.Option(
        "--gazetteer", envvar="BENCHSIFT_GAZETTEER", metavar="FILE", help="Your own names, laid over the shipped ones."
    ),
]

Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=NAME",
        help="The input's name for id, text, title, parent_id, thread, author, url, created or edited. Repeatable.",
    ),
]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="The input's encoding, if it is not found by itself.")
]
InputFormat = Annotated[
    str | None,
    typer.Option(
        "--input-format", metavar="NAME", help="text, html, json, jsonl, csv, tsv, parquet, xlsx, zip or feed."
    ),
]
SourceName = Annotated[
    str | None,
    typer.Option("--source", metavar="NAME", help="Name the files' source, and say that they share one set of ids."),
]
WorkerCount = Annotated[
    int | None, typer.Option("--workers", min=1, metavar="N", help="Processes to extract in.  [default: one a core]")
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Extract on the Dask cluster at this address.")
]


def read_options(columns: list[str] | None, encoding: str | None, input_format: str | None) -> "ReadOptions":
    from benchsift.corpus.options import ReadOptions

    names = {}
    for column in columns or ():
        field, _, name = column.partition("=")
        if not name:
            raise typer.BadParameter(f"write FIELD=NAME, such as text=body, not {column!r}", param_hint="--column")
        names[field.strip().lower()] = name
    try:
        return ReadOptions(names, encoding, input_format)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error
