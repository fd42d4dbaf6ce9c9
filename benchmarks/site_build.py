"""Times `benchsift site` on some warehouses, smallest first, and checks each site's links. Prints a Markdown table."""

import argparse
import os
import platform
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from measure import BENCHSIFT, measure
from site_links import faults

import benchsift

SIZE = "SELECT count(*) AS posts, (SELECT count(*) FROM measurements) AS rows FROM posts"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouses", nargs="+", type=Path, help="such as one of a scrape, and one of ten times that")
    parser.add_argument("--rounds", type=int, default=3, help="the round with the median wall time is shown")
    arguments = parser.parse_args()

    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}; ", end="")
    print(f"median of {arguments.rounds}\n")
    print("| Posts | Rows | Pages | Largest page | Faults | Wall | CPU | CPU ratio | Memory |\n" + "| --- " * 9 + "|")
    first = None
    for db in arguments.warehouses:
        [size] = benchsift.query(SIZE, db)
        with TemporaryDirectory() as folder:
            sites = [Path(folder, str(number)) for number in range(arguments.rounds)]
            cost = median_low(measure(*BENCHSIFT, "site", "--db", db, "-o", site) for site in sites)
            pages = [page.stat().st_size for page in sites[0].rglob("*.html")]
            found = sum(1 for _ in faults(sites[0]))
        first = first or cost
        print(
            f"| {size['posts']:,} | {size['rows']:,} | {len(pages):,} | {max(pages) / 1000:.0f} kB | {found} "
            f"| {cost.wall_s:.1f} s | {cost.cpu_s:.1f} s | {cost.cpu_s / first.cpu_s:.1f} | {cost.peak_mb:,.0f} MB |"
        )


if __name__ == "__main__":
    main()
