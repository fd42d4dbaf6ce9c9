"""Times a first and a second ingest of any scrape, and how quickly commands start. Prints Markdown tables."""

import argparse
import os
import platform
import shlex
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from measure import BENCHSIFT, Cost, measure

import benchsift


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scrape", help="a file or folder that benchsift reads")
    parser.add_argument("--against", metavar="COMMAND", help="a yardstick to time as well; it gets the scrape's path")
    parser.add_argument("--rounds", type=int, default=3, help="the round with the median wall time is shown")
    parser.add_argument("--workers", help="passed on to ingest")
    arguments = parser.parse_args()

    runs: dict[str, list[Cost]] = defaultdict(list)
    starts: dict[str, list[Cost]] = defaultdict(list)
    for _ in range(arguments.rounds):
        with TemporaryDirectory() as folder:
            db = Path(folder, "benchmark.duckdb")
            workers = ["--workers", arguments.workers] if arguments.workers else []
            if arguments.against:
                runs["yardstick"].append(measure(*shlex.split(arguments.against), arguments.scrape))
            for name in ("first ingest", "second ingest"):
                runs[name].append(measure(*BENCHSIFT, "ingest", arguments.scrape, "--db", db, *workers))
            starts["import spacy, pint, duckdb"].append(measure(sys.executable, "-c", "import spacy, pint, duckdb"))
            starts["benchsift --help"].append(measure(*BENCHSIFT, "--help"))
            starts["benchsift query"].append(measure(*BENCHSIFT, "query", "FROM trusted_speeds LIMIT 5", "--db", db))
            question = ("--model", "qwen3 14b", "--hardware", "4070", "--db", db)
            starts["benchsift estimate"].append(measure(*BENCHSIFT, "estimate", *question))
            starts["benchsift review"].append(measure(*BENCHSIFT, "review", "--db", db))
            [size] = benchsift.query(
                "SELECT count(*) AS posts, (SELECT count(*) FROM extracted) AS rows FROM posts", db
            )

    print(f"{size['posts']:,} posts, {size['rows']:,} rows; {os.cpu_count()} cores, {platform.machine()}, ", end="")
    print(f"Python {platform.python_version()}; median of {arguments.rounds}")
    print_table(runs)
    print(f"\nA first ingest takes {median_low(runs['first ingest']).wall_s / size['posts'] * 1e6:.0f} µs a post.")
    print_table(starts)


def print_table(rounds: dict[str, list[Cost]]) -> None:
    costs = {name: median_low(costs) for name, costs in rounds.items()}
    first = next(iter(costs.values()))
    print("\n| Run | Wall | Ratio | CPU | Largest process |\n| --- | --- | --- | --- | --- |")
    for name, cost in costs.items():
        ratio = cost.wall_s / first.wall_s
        print(f"| {name} | {cost.wall_s:.2f} s | {ratio:.2f} | {cost.cpu_s:.2f} s | {cost.peak_mb:,.0f} MB |")


if __name__ == "__main__":
    main()
