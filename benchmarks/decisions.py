"""Times a repeated ingest before and after many rows are accepted, and again after their posts are edited."""

import argparse
import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import BENCHSIFT, measure

import benchsift


def write_scrape(file: Path, posts: int, rows_a_post: int, label: str) -> None:
    with file.open("w", encoding="utf-8") as out:
        for number in range(posts):
            runs = "\n".join(f"{label}: {20 + run}.{number % 97} t/s" for run in range(rows_a_post))
            post = {"id": number, "author": f"made-up-{number}", "text": f"Qwen3-8B Q4_K_M on my RTX 3090\n{runs}"}
            out.write(json.dumps(post) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=2000)
    parser.add_argument("--rows-a-post", type=int, default=5)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        scrape, db = Path(folder, "scrape.jsonl"), Path(folder, "benchmark.duckdb")

        def ingest(name: str, label: str) -> None:
            write_scrape(scrape, arguments.posts, arguments.rows_a_post, label)
            cost = measure(*BENCHSIFT, "ingest", scrape, "--db", db)
            print(f"| {name} | {cost.wall_s:.1f} s | {cost.cpu_s:.1f} s |", flush=True)

        print("| Ingest | Wall | CPU |\n| --- | --- | --- |")
        ingest("first", "Run")
        ingest("repeated", "Run")
        ids = [row["id"] for row in benchsift.query("SELECT id FROM measurements", db)]
        accept = [*BENCHSIFT, "accept", "-", "--db", str(db)]
        subprocess.run(accept, input="\n".join(ids), text=True, capture_output=True, check=True)
        ingest(f"repeated, with {len(ids):,} decisions", "Run")
        ingest("every post edited", "Test run")
        [held] = benchsift.query("SELECT count(*) AS n FROM decision_log WHERE state = 'holds'", db)
        print(f"\n{held['n']:,} decisions hold.")


if __name__ == "__main__":
    main()
