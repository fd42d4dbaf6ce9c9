"""`benchsift correct`."""

from typing import Annotated

import typer

from benchsift.cli import options
from benchsift.cli.deciding import RowId, read_values, tell


def correct(
    row_id: RowId,
    assignments: Annotated[
        list[str], typer.Argument(metavar="FIELD=VALUE...", help="New values. Nothing after the = clears a field.")
    ],
    alike: Annotated[
        bool, typer.Option("--alike", help="Also the unreviewed rows that took the field from the same words.")
    ] = False,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Set fields of a row, and mark it as right.

    Names are read as in a post: hardware="2x 3090" model="qwen3 30b" quant=q4km kv=q8_0/q4_0 context=32k
    flags.threads=8 value=35-38 basis=estimated.
    """
    from benchsift.review.deciding.corrections import changes_for, decisions_alike
    from benchsift.review.deciding.typed import ValueReader
    from benchsift.user_gazetteers import load_gazetteers
    from benchsift.warehouse.connection import writing
    from benchsift.warehouse.decisions.cases import load_cases
    from benchsift.warehouse.decisions.ids import full_ids
    from benchsift.warehouse.decisions.log import record

    columns = read_values(assignments, ValueReader(load_gazetteers(db, gazetteer)))
    with writing(db) as connection:
        [case] = load_cases(connection, full_ids(connection, [row_id]))
        decisions = [case.decide("correct", changes_for(case, columns))]
        decisions += decisions_alike(connection, case, columns) if alike else []
        record(connection, decisions)
    tell(decisions)
