"""Everything that the page shows, as plain data. The page's script only filters and draws it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from urllib.parse import urlsplit

from duckdb import DuckDBPyConnection

from benchsift.answers import wording
from benchsift.normalize.models.names import ModelNames
from benchsift.report.excerpts import Span, excerpt
from benchsift.report.plots import concurrency_grids, depth_curves
from benchsift.warehouse.answers.figures import Figures, posts_by_id
from benchsift.warehouse.answers.selection import Record, Selection

OTHER_FAMILY = "Other"


def page_content(connection: DuckDBPyConnection, models: ModelNames, selection: Selection) -> Record:
    figures = Figures(connection, selection, detailed=True)
    rows, evidence = figures.rows(), figures.evidence()
    posts = posts_by_id(connection, {span["post_id"] for span in evidence})
    rows_of: dict[str, list[Record]] = defaultdict(list)
    spans_of: dict[str, dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        rows_of[row["report_id"]].append(row)
    for span in evidence:
        spans_of[span["report_id"]][span["post_id"]].append(Span(span["start_char"], span["end_char"], span["field"]))
    return {
        "families": [[name, _family(models, name)] for name in sorted({row["model"] for row in rows})],
        "cards": sorted({row["hardware"]: [each["name"] for each in row["devices"]] for row in rows}.items()),
        "reports": [_report(own, spans_of[report_id], posts) for report_id, own in rows_of.items()],
        "groups": [_group(group) for group in figures.groups()],
        "curves": list(depth_curves(rows)),
        "grids": list(concurrency_grids(rows)),
        "leftOut": wording.left_out(figures.left_out()),
    }


def _family(models: ModelNames, name: str) -> str:
    read = models.read(name)
    return (read.value.family if read else None) or OTHER_FAMILY


def _report(rows: Sequence[Record], spans: Mapping[str, list[Span]], posts: Mapping[str, Record]) -> Record:
    first = rows[0]
    post = posts[first["post_id"]]
    return {
        "author": first["author"],
        "date": first["created"] and f"{first['created']:%Y-%m-%d}",
        "link": web_link(first["link"]),
        "source": PurePath(post["source"]).name,
        "rows": [_row(row) for row in rows],
        "excerpts": [
            {"own": post_id == post["id"], "pieces": excerpt(posts[post_id]["text"], spans[post_id])}
            for post_id in sorted(spans, key=lambda post_id: post_id != post["id"])
        ],
    }


def _row(row: Record) -> Record:
    return {
        **{
            column: row[column] for column in ("model", "hardware", "quant", "engine", "placement", "depth", "headline")
        },
        "run": row["run_id"],
        "start": row["start_char"],
        "rig": wording.rig(row),
        "metric": wording.metric(row),
        "figure": wording.as_reported(row),
        "kv": wording.kv_type(row),
        "conditions": wording.conditions(row) + (["cited"] if row["basis"] == "cited" else []),
        "flags": wording.flag_list(row["flags"]),
    }


def _group(group: Record) -> Record:
    copied = ("model", "hardware", "quant", "placement", "metric", "scope", "unit", "median", "reports", "reporters")
    return {
        **{column: group[column] for column in copied},
        "rig": wording.rig(group),
        "shown": wording.median(group),
        "spread": wording.spread(group["low"], group["high"]),
        "conditions": wording.conditions(group) + wording.variant(group),
        "cited": group["cited"],
    }


def web_link(url: str | None) -> str | None:
    """The address, if it is one on the web. Any other scheme could run code or open a local file."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return None
    return parts.geturl() if parts.scheme in ("http", "https") and parts.hostname else None
