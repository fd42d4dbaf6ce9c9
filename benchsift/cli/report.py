"""`benchsift report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from benchsift.cli import asking, options
from benchsift.cli.output import counted, say
from benchsift.warehouse.answers.selection import Selection


def report(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write, or - for stdout.")
    ] = Path("benchsift.html"),
    model: asking.Model = None,
    hardware: asking.Hardware = None,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Write the trusted reports as one web page that works offline.

    It can be browsed by family, model and card, with plots, and each report's source with the evidence marked.
    """
    from benchsift.corpus.own_files import OwnKind
    from benchsift.output.files import write_texts
    from benchsift.report.content import page_content
    from benchsift.report.page import render

    with asking.asking(db, gazetteer) as (connection, names):
        content = page_content(connection, names.models, names.narrowed(Selection(), model=model, hardware=hardware))
    if output == Path("-"):
        sys.stdout.write(render(content))
    else:
        write_texts({output: render(content)}, OwnKind.REPORT, db)
        say(f"Wrote {counted(len(content['reports']), 'report')} to {output}.")
    if content["leftOut"]:
        say(content["leftOut"])
