"""What the commands that decide rows share."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from benchsift.cli.output import counted, say

if TYPE_CHECKING:
    from benchsift.review.deciding.reach import Reach
    from benchsift.review.deciding.typed import Columns, ValueReader
    from benchsift.warehouse.decisions.decision import Action, Decision

RowId = Annotated[str, typer.Argument(metavar="ID", help="The row's id, or enough of its start.")]
RowIds = Annotated[
    list[str], typer.Argument(metavar="ID...", help="Rows' ids, or enough of their starts; - reads them from stdin.")
]
WholeRun = Annotated[bool, typer.Option("--run", help="Also the numbers that were measured with it.")]
WholeTable = Annotated[bool, typer.Option("--table", help="Also the other rows of its table, list or paragraph.")]
WholePost = Annotated[bool, typer.Option("--post", help="Also the other rows of its post, or of its card.")]
Value = TypeVar("Value", Path, Path | None)

SHOWN_DECISIONS = 20


def with_stdin(ids: Sequence[str]) -> list[str]:
    return [
        word for each in ids for word in (sys.stdin.read().removeprefix("\ufeff").split() if each == "-" else [each])
    ]


def reach_of(**given: bool) -> "Reach":
    """From the options that widen a decision, by their names."""
    from benchsift.review.deciding.reach import Reach

    chosen = [name for name, is_given in given.items() if is_given]
    if len(chosen) > 1:
        raise typer.BadParameter(f"give --{chosen[0]} or --{chosen[1]}, not both")
    return Reach(chosen[0]) if chosen else Reach.ROW


def decide_rows(db: Path, ids: Sequence[str], action: "Action", reach: "Reach") -> None:
    """All of them or, if an id is wrong, none."""
    from benchsift.review.deciding.reach import cases_within, open_speeds
    from benchsift.warehouse.connection import writing
    from benchsift.warehouse.decisions.cases import load_cases
    from benchsift.warehouse.decisions.ids import full_ids
    from benchsift.warehouse.decisions.log import record

    typed = with_stdin(ids)
    with writing(db) as connection:
        cases = {case.row.id: case for case in load_cases(connection, full_ids(connection, typed))}
        for case in list(cases.values()):
            cases |= {each.row.id: each for each in open_speeds(cases_within(connection, case, reach))}
        decisions = [case.decide(action) for case in cases.values()]
        record(connection, decisions)
    tell(decisions)


def read_values(assignments: Sequence[str], reader: "ValueReader") -> "Columns":
    """Says which names are kept although no gazetteer has them, since each may be a slip."""
    from benchsift.normalize.hardware.names import rig_label
    from benchsift.warehouse.decisions.ids import did_you_mean

    columns = reader.read_all(assignments)
    for field, new in columns.items():
        if not new.known:
            text = rig_label(new.value) if field == "hardware" else str(new.value)
            say(
                f"{field}: {text} is in no gazetteer, and is marked unknown.{did_you_mean(reader.nearest(field, text))}"
            )
    return columns


def tell(decisions: Sequence["Decision"], verb: str | None = None, *, undone: bool = False) -> None:
    from benchsift.review.row_text import summary

    verbs = {"accept": "Accepted", "reject": "Rejected", "correct": "Corrected", "add": "Added", "amend": "Amended"}
    for decision in decisions[:SHOWN_DECISIONS]:
        still = " (still to review)" if decision.action == "amend" and not undone else ""
        say(f"{verb or verbs[decision.action]} {decision.seen.id}: {summary(decision.seen.model_dump())}{still}")
    if len(decisions) > SHOWN_DECISIONS:
        say(f"...and {len(decisions) - SHOWN_DECISIONS:,} more.")


def tell_unread(count: int) -> None:
    """A short list must not pass for a clean warehouse."""
    if count:
        say(f"Not read yet: {counted(count, 'post')} that may hold a speed. Run `benchsift ingest`.")


def group_value(context: typer.Context, option: str, own: Value) -> Value:
    """An option may stand before a subcommand too: `names --db FILE alias ...`."""
    group = context.parent
    source = group and group.get_parameter_source(option)
    if group and source and source.name == "COMMANDLINE":
        return Path(group.params[option])
    return own
