"""`benchsift undo`."""

from typing import Annotated

import typer

from benchsift.cli.options import DEFAULT_DB, Db
from benchsift.cli.reviewing.deciding import tell, with_stdin


def undo(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Ids of rows or of decisions; - reads them from stdin."),
    ] = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Take back the last decision, or the last import of decisions.

    With ids, the last decision on each of those rows. The log keeps a decision, and notes that it was undone.
    """
    from benchsift.warehouse.connection import writing
    from benchsift.warehouse.decisions import log

    typed = with_stdin(ids or ())
    with writing(db) as connection:
        if ids:
            decisions = log.latest_on(connection, typed)
            log.undo(connection, decisions)
        else:
            decisions = log.undo_last_command(connection)
    tell(decisions, "Undid the decision on", undone=True)
