"""`benchsift site`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from benchsift.cli import options
from benchsift.cli.answering import asking
from benchsift.cli.output import counted, say
from benchsift.warehouse.answers.selection import Selection


def site(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The site's folder.")] = Path("site"),
    title: Annotated[
        str | None, typer.Option("--title", metavar="TEXT", help="The site's name.  [default: Reported LLM speeds]")
    ] = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Where it will be published: for the feed and a sitemap.")
    ] = None,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Write a static site, with a page for each family, model, device and report.

    Run it again to bring the site up to date. It replaces and deletes only files that it wrote itself.
    """
    from benchsift.output.folders import write_folder
    from benchsift.site.content.loading import load_content
    from benchsift.site.pages import DEFAULT_TITLE, Publisher, site_files
    from benchsift.site.records import tables

    if output == Path("-"):
        raise typer.BadParameter("a site is a folder; `benchsift report -o -` prints one page", param_hint="--output")
    publisher = Publisher(title or DEFAULT_TITLE, _folder_url(url) if url else "")
    with asking.asking(db, gazetteer) as (connection, names):
        content, downloads = load_content(connection, names, Selection(), split=True), tables(connection)
    pages = ((path, text.encode(errors="replace")) for path, text in site_files(content, publisher))
    changes = write_folder(output, chain(downloads.items(), pages))
    say(
        f"{output / 'index.html'} leads to {counted(content.whole.report_count, 'report')}. "
        f"Wrote {counted(changes.written, 'file')}, kept {changes.kept:,} and deleted {changes.deleted:,}."
    )
    asking.say_left_out(content.whole.left_out_counts)


def _folder_url(url: str) -> str:
    from benchsift.site.content.reports import web_link

    if not (link := web_link(url.strip())) or "?" in link or "#" in link:
        raise typer.BadParameter(f"write one such as https://example.com/speeds/, not {url!r}", param_hint="--url")
    return link.removesuffix("/index.html").rstrip("/") + "/"
