"""Decisions as a folder of labelled posts, which `evaluate` and the fitting script read."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from benchsift.corpus.own_files import LABELLED_KEYS
from benchsift.corpus.post import Post
from benchsift.extract.row import SPEED_METRICS, Measurement
from benchsift.normalize.canonical import Device
from benchsift.warehouse.decisions.effects.outcome import tellings_of
from benchsift.warehouse.decisions.ids import DecisionError
from benchsift.warehouse.decisions.stored import rows_in
from benchsift.warehouse.posts import posts_with_ancestors

LABELLED_COLUMNS = ("metric", "value", "value_max", "model", "quant", "engine", "context", "depth", "concurrency")
NOT_SCORED = "?"


def labelled_posts(connection: DuckDBPyConnection) -> tuple[list[Post], list[dict[str, Any]]]:
    """The posts that hold a decision with their ancestors, and a line of labels for each of the former."""
    verdicts = connection.execute("""
        SELECT post_id, measurement.id FROM decision_effects
        WHERE status <> 'unreviewed' AND measurement.unit IN ('tok/s', 's') ORDER BY post_id
    """).fetchall()
    post_ids, decided = list(dict(verdicts)), {row_id for _, row_id in verdicts}
    labels = defaultdict(list)
    for row in rows_in(connection, "measurements", "post_id", post_ids):
        is_decided = row.id in decided
        if row.metric in SPEED_METRICS and not (is_decided and row.basis == "estimated"):
            labels[row.post_id].append(dict(_label(row)) | ({} if is_decided else {"optional": True}))
    posts = sorted(posts_with_ancestors(connection, post_ids), key=lambda post: post.id)
    return posts, [{"post_id": post_id, "rows": labels[post_id]} for post_id in post_ids]


def _label(row: Measurement) -> Iterator[tuple[str, Any]]:
    yield "at", tellings_of(row)
    yield from row.model_dump(include={*LABELLED_COLUMNS, "scope", "flags"}, exclude_none=True).items()
    if row.hardware:
        yield "hardware", _rig(row.hardware)
    if row.kv_k or row.kv_v:
        yield "kv", "/".join(dict.fromkeys((row.kv_k, row.kv_v))) if row.kv_k and row.kv_v else NOT_SCORED


def _rig(devices: Sequence[Device]) -> list[str] | str:
    """Labels have no way to say "some"."""
    return [f"{each.count}x {each.name}" for each in devices] if all(each.count for each in devices) else NOT_SCORED


def labelled_files(posts: Sequence[Post], labels: Sequence[dict[str, Any]]) -> dict[str, str]:
    """The text of each file of the folder, by its name."""
    if not labels:
        raise DecisionError("No speed has been decided yet, so there is nothing to label.")
    files = {
        "posts.jsonl": [{key: getattr(post, key) for key in LABELLED_KEYS} for post in posts],
        "labels.jsonl": labels,
    }
    return {name: "".join(json.dumps(record) + "\n" for record in records) for name, records in files.items()}
