"""`benchsift export`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from benchsift.cli import options
from benchsift.cli.answering import asking
from benchsift.cli.output import say
from benchsift.formats import write_csv, write_json, write_jsonl
from benchsift.warehouse.answers.selection import Selection

if TYPE_CHECKING:
    from benchsift.corpus.own_files import OwnKind


class FileFormat(StrEnum):
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"


WRITERS = {FileFormat.CSV: write_csv, FileFormat.JSON: write_json, FileFormat.JSONL: write_jsonl}
SUFFIXES = {f".{each}": each for each in FileFormat} | {".ndjson": FileFormat.JSONL}


def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The file to write.  [default: stdout]")
    ] = None,
    file_format: Annotated[
        FileFormat | None,
        typer.Option("--format", "-f", case_sensitive=False, help="[default: by the file's suffix; csv on stdout]"),
    ] = None,
    model: asking.Model = None,
    hardware: asking.Hardware = None,
    trusted: Annotated[bool, typer.Option("--trusted", help="Only the rows of trusted_speeds.")] = False,
    schema: Annotated[bool, typer.Option("--schema", help="Write the JSON Schema of a row, and no rows.")] = False,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Write one row for each number, with its setup, quote and link.

    Rejected rows stay out and corrections are applied. Estimates and doubtful rows are in it unless you give --trusted:
    see the columns basis, confidence and status.
    """
    from benchsift.answers.exported import COLUMNS, json_schema
    from benchsift.corpus.own_files import OwnKind
    from benchsift.output.files import replacing
    from benchsift.warehouse.answers.export import exported_rows, write_parquet

    file = None if output == Path("-") else output
    if schema:
        with _text_file(file, OwnKind.SCHEMA, db) as text:
            print(json.dumps(json_schema(), indent=2), file=text)
        return
    file_format = file_format or _format_of(file)
    with asking.asking(db, gazetteer) as (connection, names):
        wanted = names.narrowed(Selection(), model=model, hardware=hardware)
        if file_format is not FileFormat.PARQUET:
            with _text_file(file, OwnKind.EXPORT, db) as text:
                WRITERS[file_format](text, *exported_rows(connection, COLUMNS, wanted, trusted))
        elif file:
            with replacing(file, OwnKind.EXPORT, db) as draft:
                write_parquet(connection, COLUMNS, wanted, trusted, draft)
        else:
            raise typer.BadParameter("Parquet is not text: name a file with -o", param_hint="--format")
    if file:
        say(f"Wrote {file}.")


def _format_of(file: Path | None) -> FileFormat:
    if file and file.suffix.lower() not in SUFFIXES:
        raise typer.BadParameter(f"{file.name} does not say its format: give --format", param_hint="--output")
    return SUFFIXES[file.suffix.lower()] if file else FileFormat.CSV


@contextmanager
def _text_file(file: Path | None, kind: "OwnKind", db: Path) -> Iterator[TextIO]:
    from benchsift.output.files import replacing

    if file is None:
        yield sys.stdout
        return
    with replacing(file, kind, db) as draft, draft.open("w", encoding="utf-8", newline="") as text:
        yield text
