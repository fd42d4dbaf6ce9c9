"""`benchsift explain`."""

from typing import Annotated

import typer

from benchsift.cli import options
from benchsift.cli.output import Format, print_rows, say
from benchsift.cli.reviewing.deciding import RowId


def explain(
    row_id: RowId,
    in_full: Annotated[bool, typer.Option("--full", help="The whole posts, and every candidate and feature.")] = False,
    db: options.Db = options.DEFAULT_DB,
    output_format: options.OutputFormat = Format.TABLE,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Show a row's source with each field marked, and why each was chosen.

    A candidate's weights are summed, and the sums become the probabilities. Formats other than the table list
    every candidate.
    """
    from benchsift.review.candidates import Candidates
    from benchsift.review.showing import explanation
    from benchsift.review.showing.printing import Printer
    from benchsift.run.rules import Rules
    from benchsift.user_gazetteers import load_gazetteers
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.decisions.cases import load_cases, was_read_with
    from benchsift.warehouse.decisions.ids import full_ids
    from benchsift.warehouse.findings.selection import opinions_of

    gazetteers = load_gazetteers(db, gazetteer)
    with reading(db) as connection:
        [case] = load_cases(connection, full_ids(connection, [row_id]))
        is_outdated = was_read_with(connection, case) not in (None, Rules.of(gazetteers).fingerprint)
        opinions = opinions_of(connection, case.row.id)
    candidates = Candidates(gazetteers).of(case)
    if output_format is Format.TABLE:
        explanation.print_explanation(Printer(), case, candidates, opinions, in_full=in_full)
    else:
        print_rows(explanation.COLUMNS, explanation.candidate_cells(case, candidates), output_format)
    if is_outdated:
        say("The row was read with other rules or names than these candidates. `benchsift ingest` reads it again.")
