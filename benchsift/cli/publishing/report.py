"""`benchsift report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from benchsift.cli import options
from benchsift.cli.answering import asking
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
    """Write the site's tables, plots and report cards as one web page that works offline."""
    from benchsift.corpus.own_files import OwnKind
    from benchsift.output.files import write_texts
    from benchsift.site.content.loading import load_content
    from benchsift.site.pages import one_file

    with asking.asking(db, gazetteer) as (connection, names):
        selection = names.narrowed(Selection(), model=model, hardware=hardware)
        content = load_content(connection, names, selection, split=False)
    if output == Path("-"):
        sys.stdout.write(one_file(content))
    else:
        write_texts({output: one_file(content)}, OwnKind.REPORT, db)
        say(f"Wrote {counted(content.whole.report_count, 'report')} to {output}.")
    asking.say_left_out(content.whole.left_out_counts, model=model, hardware=hardware)
