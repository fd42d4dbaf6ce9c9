"""`benchsift accept`."""

from benchsift.cli.options import DEFAULT_DB, Db
from benchsift.cli.reviewing import deciding


def accept(
    ids: deciding.RowIds, table: deciding.WholeTable = False, post: deciding.WholePost = False, db: Db = DEFAULT_DB
) -> None:
    """Mark rows as right, so that answers use them.

    --table and --post take in the speeds that nobody has decided, but no guesses.
    """
    deciding.decide_rows(db, ids, "accept", deciding.reach_of(table=table, post=post))
