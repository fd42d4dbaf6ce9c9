"""Checks a built site: each link and anchor leads somewhere, each page is small, and none fetches from outside."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from selectolax.lexbor import LexborHTMLParser

from benchsift.site.layout.paging import PAGE_BYTES


def faults(site: Path) -> Iterator[str]:
    anchors: dict[Path, set[str]] = {}
    links: set[tuple[Path, str]] = set()
    for page in sorted(site.rglob("*.html")):
        tree = LexborHTMLParser(page.read_text("utf-8"))
        ids = [node.id or "" for node in tree.css("[id]")]
        anchors[page] = set(ids)
        if len(ids) > len(anchors[page]):
            yield f"{page}: an id is used twice"
        if page.stat().st_size > PAGE_BYTES:
            yield f"{page}: {page.stat().st_size:,} bytes"
        for node in tree.css("[href], [src]"):
            address = node.attributes.get("href") or node.attributes.get("src") or ""
            if urlsplit(address).scheme not in ("http", "https", "data"):
                links.add((page, address))
            elif node.tag != "a" and node.attributes.get("rel") not in ("canonical", "icon"):
                yield f"{page}: fetches {address}"
    feed = site / "feed.xml"
    addresses = (node.attrib["href"] for node in ElementTree.parse(feed).iterfind(".//{*}link"))
    links |= {(feed, address) for address in addresses if not urlsplit(address).scheme}

    files, reached = {file for file in site.rglob("*") if file.is_file()}, set()
    for page, address in sorted(links):
        parts = urlsplit(address)
        target = Path(os.path.normpath(page.parent / unquote(parts.path))) if parts.path else page
        reached |= {target} - {page}
        if target not in files or (parts.fragment and parts.fragment not in anchors.get(target, ())):
            yield f"{page}: broken link to {address}"
    yield from (f"{page}: no link leads here" for page in anchors if page not in reached and page.name != "index.html")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    found = list(faults(parser.parse_args().site.resolve()))
    print(*found, f"{len(found):,} faults", sep="\n")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
