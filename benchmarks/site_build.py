"""Times `benchsift site` on a warehouse and on one ten times as large, and checks their links. Prints a table."""

import argparse
import os
import platform
import shutil
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from measure import BENCHSIFT, measure
from site_links import faults

import benchsift
from benchsift.warehouse.answers.quotes import refresh_quotes
from benchsift.warehouse.connection import writing

SIZE = "SELECT count(*) AS posts, (SELECT count(*) FROM measurements) AS rows FROM posts"
IDS = {
    "posts": ("id", "parent_id", "thread_id", "author"),
    "extracted": ("id", "report_id", "run_id", "post_id"),
    "evidence": ("measurement_id", "post_id"),
}


def multiplied(db: Path, times: int, copy: Path) -> Path:
    """Each copy has authors and speeds of its own. Plain copies would be left out as reposts, and cost nothing."""
    shutil.copyfile(db, copy)
    with writing(copy) as connection:
        for table, columns in IDS.items():
            changes = [f"{column} || 'c' || n AS {column}" for column in columns]
            if table == "extracted":
                changes += [f"{column} * (1 - n / 997) AS {column}" for column in ("value", "value_max")]
            connection.execute(
                f"INSERT INTO {table} SELECT own.* REPLACE ({', '.join(changes)}) FROM {table} own, range(1, ?) r(n)",
                [times],
            )
        refresh_quotes(connection)
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warehouse", type=Path)
    parser.add_argument("--times", type=int, default=10, help="how much larger the second warehouse is")
    parser.add_argument("--rounds", type=int, default=3, help="the round with the median wall time is shown")
    arguments = parser.parse_args()

    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}; ", end="")
    print(f"median of {arguments.rounds}\n")
    print("| Posts | Rows | Pages | Largest page | Faults | Wall | CPU | Memory |\n" + "| --- " * 8 + "|")
    costs = []
    with TemporaryDirectory() as folder:
        for db in (arguments.warehouse, multiplied(arguments.warehouse, arguments.times, Path(folder, "large.duckdb"))):
            [size] = benchsift.query(SIZE, db)
            sites = [Path(folder, f"{len(costs)}-{number}") for number in range(arguments.rounds)]
            costs.append(cost := median_low(measure(*BENCHSIFT, "site", "--db", db, "-o", site) for site in sites))
            pages = [page.stat().st_size for page in sites[0].rglob("*.html")]
            found = len(list(faults(sites[0])))
            print(
                f"| {size['posts']:,} | {size['rows']:,} | {len(pages):,} | {max(pages) / 1000:.0f} kB "
                f"| {found} | {cost.wall_s:.1f} s | {cost.cpu_s:.1f} s | {cost.peak_mb:,.0f} MB |",
                flush=True,
            )
    small, large = costs
    print(f"\nGrowth: {large.wall_s / small.wall_s:.1f}x in wall time, {large.cpu_s / small.cpu_s:.1f}x in CPU.")


if __name__ == "__main__":
    main()
