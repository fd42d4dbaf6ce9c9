"""How much error the first decisions of a review remove from the answers, by effect and least confident first.

The labelled folders go into one warehouse, and a reviewer is simulated from their labels. The true answers are those
that it gives once every row is decided and every missed label is added. An answer is a median of `speeds`, with the
runs pooled that only differ in what labels do not hold. Its error is 1 if it is missing, 2 if it is false, and up to 2,
at a factor of two, if it is off. One model on one rig counts for six answers at most.
"""

import argparse
import math
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from duckdb import DuckDBPyConnection

import benchsift
from benchsift.accuracy.labels import Label, read_labelled
from benchsift.accuracy.matching import allows, found_in
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.normalize.canonical import Device, Normalized
from benchsift.review.deciding.additions import blank_case
from benchsift.review.deciding.corrections import changes_for
from benchsift.review.deciding.reach import table_around
from benchsift.review.deciding.typed import Columns, ValueReader
from benchsift.warehouse.connection import reading, writing
from benchsift.warehouse.decisions.cases import Case, Lineages, load_cases
from benchsift.warehouse.decisions.decision import Decision
from benchsift.warehouse.decisions.ids import DecisionError
from benchsift.warehouse.decisions.log import record
from benchsift.warehouse.review.queue import Queue

MISSING, FALSE = 1, 2
ANSWERS_A_SETUP = 6
# What labels hold of an answer and of what tells it from others.
FIELDS = (
    "metric", "value", "value_max", "model", "hardware", "quant", "placement", "scope", "concurrency", "depth",
    "flags.speculative",
)  # fmt: skip
ANSWERS = """
    WITH figures AS (
        SELECT * REPLACE (
            NULL AS memory_gb, NULL AS offloaded, NULL AS caveat, NULL AS variant, false AS engines_differ
        )
        FROM speed_figures
    )
    SELECT model, hardware, quant, placement, metric, scope, concurrency, speculative, prompt_cache, depth_from, median
    FROM pool_speeds('figures')
"""
LEAST_CONFIDENT_FIRST = """
    SELECT id FROM measurements
    WHERE status = 'unreviewed' AND unit IN ('tok/s', 's') AND basis <> 'estimated' AND confidence < 0.8
    ORDER BY {}, post_id, start_char, id
"""

Answers = dict[tuple[Any, ...], float]


@dataclass(frozen=True)
class Verdict:
    """`ruling` is the same for rows that one command can decide."""

    decision: Decision
    table: object
    ruling: object


class Reviewer:
    """Has the right decision on each row, and on each number that the rules missed."""

    def __init__(self, connection: DuckDBPyConnection, labels: dict[str, list[Label]]) -> None:
        self._reader = ValueReader(shipped_gazetteers())
        self.verdicts: dict[str, Verdict] = {}
        self.unlabelled: list[Decision] = []
        self.additions: list[Decision] = []
        post_ids = dict(connection.execute("SELECT given_id, id FROM posts").fetchall())
        unmet = {post_ids[given]: list(own) for given, own in labels.items() if given in post_ids}
        speeds = (
            "SELECT id FROM measurements WHERE unit IN ('tok/s', 's') ORDER BY basis = 'estimated', -confidence, id"
        )
        for case in load_cases(connection, [row_id for (row_id,) in connection.execute(speeds).fetchall()]):
            if case.row.post_id in unmet:
                self._judge(case, unmet[case.row.post_id])
            else:
                self.unlabelled.append(case.decide("reject"))
        lineages = Lineages(connection, list(unmet))
        for post_id, own in unmet.items():
            for label in (label for label in own if not label.optional):
                case = blank_case(*lineages.of(post_id), label.at[0])
                self.additions.append(self._decision(case, "add", self._corrections(case, label)))

    def _judge(self, case: Case, unmet: list[Label]) -> None:
        row = case.row
        label = next((label for label in unmet if label.covers(row.start_char, row.end_char)), None)
        if label:
            unmet.remove(label)
            columns = self._corrections(case, label)
            decision, ruling = self._decision(case, "correct", columns), repr(columns)
        else:
            decision, ruling = case.decide("reject"), "reject"
        table = None if row.basis == "estimated" else (row.report_id, table_around(case.posts[0], row.start_char))
        self.verdicts[row.id] = Verdict(decision, table, ruling)

    def _decision(self, case: Case, action: Any, columns: Columns) -> Decision:
        return case.decide(action, changes_for(case, columns, self._reader.names))

    def _corrections(self, case: Case, label: Label) -> Columns:
        columns: Columns = {"basis": Normalized("measured")} if case.row.basis == "estimated" else {}
        for field in FIELDS:
            if not allows(label, field, found_in(case.row, field)):
                columns[field] = self._typed(field, label.answers(field)[0])
        if "value" in columns and "value_max" not in columns and label.answers("value_max") != [None]:
            columns["value_max"] = Normalized(None)
        return columns

    def _typed(self, field: str, value: Any) -> Normalized[Any]:
        if value is None or field not in ("model", "hardware", "quant"):
            return Normalized(value)
        text = " + ".join(value) if isinstance(value, list) else value
        try:
            return self._reader.read(field, text)[field]
        except DecisionError:
            return Normalized([Device(text)] if field == "hardware" else text, known=False)

    def steps(self, order: Iterable[str], *, by_table: bool) -> Iterator[list[Decision]]:
        """With `by_table`, one decision takes a whole table, if the same is right for all its rows."""
        tables = defaultdict(dict)
        for row_id, verdict in self.verdicts.items():
            tables[verdict.table][row_id] = verdict
        decided = set()
        for row_id in (each for each in order if each not in decided):
            verdict = self.verdicts[row_id]
            table = tables[verdict.table]
            is_alike = by_table and all(each.ruling == verdict.ruling for each in table.values())
            reached = table if is_alike else {row_id: verdict}
            decided.update(reached)
            yield [each.decision for each in reached.values()]


def answers_after(db: Path, decisions: Sequence[Decision]) -> Answers:
    with writing(Path(shutil.copy(db, db.with_name("decided.duckdb")))) as connection:
        record(connection, decisions)
        return {tuple(key): median for *key, median in connection.execute(ANSWERS).fetchall()}


def errors(shown: Answers, true: Answers) -> Counter[str]:
    sizes = Counter(key[:2] for key in true), Counter(key[:2] for key in shown)
    found: Counter[str] = Counter()
    for key in shown.keys() | true.keys():
        weight = min(ANSWERS_A_SETUP / (sizes[0][key[:2]] or sizes[1][key[:2]]), 1)
        if key in shown and key in true:
            found["off"] += weight * FALSE * min(abs(math.log2(shown[key] / true[key])), 1)
        else:
            found["missing" if key in true else "false"] += weight * (MISSING if key in true else FALSE)
    return found


def prepared(db: Path, folders: Sequence[Path]) -> Reviewer:
    """Takes the rows of posts that have no labels out of the warehouse."""
    labels = {post_id: own for folder in folders for post_id, own in read_labelled(folder).labels.items()}
    with writing(db) as connection:
        reviewer = Reviewer(connection, labels)
        record(connection, reviewer.unlabelled)
    return reviewer


def compare(db: Path, reviewer: Reviewer, count: int) -> None:
    with reading(db) as connection:
        orders = {"by effect": list(Queue().post_by_post(connection))}
        for name, first in (("row", "confidence"), ("post", "min(confidence) OVER (PARTITION BY post_id)")):
            ids = connection.execute(LEAST_CONFIDENT_FIRST.format(first)).fetchall()
            orders[f"least confident {name} first"] = [row_id for (row_id,) in ids]
    true = answers_after(db, [*(each.decision for each in reviewer.verdicts.values()), *reviewer.additions])
    start = errors(answers_after(db, []), true)
    parts = ", ".join(f"{start[kind]:.1f} {kind}" for kind in ("missing", "false", "off"))
    print(f"{len(true):,} true answers. The error before any decision is {start.total():.1f}: {parts}.\n")
    print(f"| A decision takes | Order | Error that {count} remove | missing | false | off | By effect over this |")
    print("| --- " * 7 + "|")
    for reach in ("one row", "a table, if it can"):
        totals = []
        for name, order in orders.items():
            steps = islice(reviewer.steps(order, by_table=reach != "one row"), count)
            left = errors(answers_after(db, [decision for step in steps for decision in step]), true)
            totals.append(start.total() - left.total())
            parts = " | ".join(f"{start[kind] - left[kind]:.1f}" for kind in ("missing", "false", "off"))
            ratio = f"{totals[0] / totals[-1]:.2f}" if totals[-1] > 0 else "-"
            print(f"| {reach} | {name} | {totals[-1]:.1f} | {parts} | {ratio} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="with posts.jsonl and labels.jsonl")
    parser.add_argument("--decisions", type=int, default=50)
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        db = Path(folder, "benchmark.duckdb")
        benchsift.ingest([each / "posts.jsonl" for each in arguments.folders], db, workers=arguments.workers)
        compare(db, prepared(db, arguments.folders), arguments.decisions)


if __name__ == "__main__":
    main()
