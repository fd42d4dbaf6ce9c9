"""`benchsift reject`."""

from benchsift.cli.options import DEFAULT_DB, Db
from benchsift.cli.reviewing import deciding


def reject(
    ids: deciding.RowIds, table: deciding.WholeTable = False, post: deciding.WholePost = False, db: Db = DEFAULT_DB
) -> None:
    """Mark rows as wrong, and leave them out of `measurements`.

    The table `extracted` keeps them, and `undo` or `accept` brings them back. --table and --post take in the speeds
    that nobody has decided.
    """
    deciding.decide_rows(db, ids, "reject", deciding.reach_of(table=table, post=post))
