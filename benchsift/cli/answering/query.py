"""`benchsift query`."""

import sys
from typing import Annotated

import typer

from benchsift.cli.options import DEFAULT_DB, Db, OutputFormat
from benchsift.cli.output import Format, print_rows


def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="One DuckDB statement, or - to read it from stdin.")],
    db: Db = DEFAULT_DB,
    output_format: OutputFormat = Format.TABLE,
) -> None:
    """Run SQL on the warehouse, read-only.

    SHOW TABLES lists the tables and views; trusted_speeds and runs are good places to start.
    """
    from benchsift.warehouse.query import users_query

    with users_query(db, sys.stdin.read() if sql == "-" else sql) as result:
        print_rows(result.columns, result.rows, output_format)
