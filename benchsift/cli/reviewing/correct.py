"""`benchsift correct`."""

from typing import Annotated

import typer

from benchsift.cli import options
from benchsift.cli.reviewing import deciding
from benchsift.cli.reviewing.deciding import RowId, read_values, tell


def correct(
    row_id: RowId,
    assignments: Annotated[
        list[str], typer.Argument(metavar="FIELD=VALUE...", help="New values. Nothing after the = clears a field.")
    ],
    alike: Annotated[
        bool, typer.Option("--alike", help="Also the unreviewed rows that took the field from the same words.")
    ] = False,
    run: deciding.WholeRun = False,
    table: deciding.WholeTable = False,
    post: deciding.WholePost = False,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Set fields of a row, and mark it as right.

    Names are read as in a post: hardware="2x 3090" model="qwen3 30b" quant=q4km kv=q8_0/q4_0 context=32k
    flags.threads=8 value=35-38 basis=estimated. `caveat=broken --run` marks a run as broken. Other rows that an option
    takes in stay to be reviewed if they have other doubts.
    """
    from benchsift.review.deciding.corrections import changes_for, decisions_alike, decisions_on_others
    from benchsift.review.deciding.reach import cases_within
    from benchsift.review.deciding.typed import ValueReader
    from benchsift.user_gazetteers import load_gazetteers
    from benchsift.warehouse.connection import writing
    from benchsift.warehouse.decisions.cases import load_cases
    from benchsift.warehouse.decisions.ids import full_ids
    from benchsift.warehouse.decisions.log import record

    reach = deciding.reach_of(run=run, table=table, post=post)
    if alike and (run or table or post):
        raise typer.BadParameter(f"give --alike or --{reach}, not both")
    reader = ValueReader(load_gazetteers(db, gazetteer))
    columns = read_values(assignments, reader)
    with writing(db) as connection:
        [case] = load_cases(connection, full_ids(connection, [row_id]))
        decisions = [case.decide("correct", changes_for(case, columns, reader.names))]
        if alike:
            decisions += decisions_alike(connection, case, columns, reader.names)
        elif others := cases_within(connection, case, reach)[1:]:
            decisions += decisions_on_others(others, columns, reader.names)
        record(connection, decisions)
    tell(decisions)
