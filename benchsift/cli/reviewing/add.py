"""`benchsift add`."""

from typing import Annotated

import typer

from benchsift.cli import options
from benchsift.cli.reviewing.deciding import read_values, tell


def add(
    post: Annotated[str, typer.Argument(metavar="POST", help="The post's id or address, or the id of a row in it.")],
    number: Annotated[str, typer.Argument(metavar="NUMBER", help="The number, as the post writes it.")],
    assignments: Annotated[
        list[str] | None, typer.Argument(metavar="[FIELD=VALUE]...", help="The row's fields, as for `correct`.")
    ] = None,
    nth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Which one, if the post has the number several times.")
    ] = None,
    like: Annotated[str | None, typer.Option(metavar="ID", help="Start from this row's setup.")] = None,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Add a row that was missed, and print its id.

    It is a measured decode speed unless you set metric or basis. Set value if the number is not in the row's unit.
    """
    from benchsift.review.deciding.additions import added_row
    from benchsift.review.deciding.typed import ValueReader
    from benchsift.user_gazetteers import load_gazetteers
    from benchsift.warehouse.connection import writing
    from benchsift.warehouse.decisions.log import record

    reader = ValueReader(load_gazetteers(db, gazetteer))
    columns = read_values(assignments or (), reader)
    if "value" not in columns:
        columns = reader.read("value", number) | columns
    with writing(db) as connection:
        decision = added_row(connection, post, number.strip(), nth, columns, like, reader.names)
        record(connection, [decision])
    tell([decision])
    print(decision.seen.id)
