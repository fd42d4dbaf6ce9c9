"""`benchsift merge`."""

from typing import Annotated

import typer

from benchsift.cli.options import DEFAULT_DB, Db
from benchsift.cli.reviewing.deciding import tell, with_stdin


def merge(
    kept: Annotated[str, typer.Argument(metavar="ID", help="The row to keep, with its number and setup.")],
    retellings: Annotated[
        list[str], typer.Argument(metavar="OTHER...", help="Rows of its post that tell the same measurement again.")
    ],
    db: Db = DEFAULT_DB,
) -> None:
    """Make one row of several tellings of a measurement.

    The other numbers become evidence of the first row, and `undo` parts them again.
    """
    from benchsift.review.deciding.merging import merged
    from benchsift.warehouse.connection import writing
    from benchsift.warehouse.decisions.cases import load_cases
    from benchsift.warehouse.decisions.ids import full_ids
    from benchsift.warehouse.decisions.log import record

    typed = [kept, *with_stdin(retellings)]
    with writing(db) as connection:
        first, *others = load_cases(connection, full_ids(connection, typed))
        decision = merged(first, others)
        record(connection, [decision])
    tell([decision], "Merged into")
