"""The data that a site offers for download."""

import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection

from benchsift.answers.exported import COLUMNS
from benchsift.formats import write_csv
from benchsift.site import words
from benchsift.site.content.cards import NO_MODEL, Card
from benchsift.site.content.reports import Report
from benchsift.site.layout import addresses
from benchsift.warehouse.answers.export import exported_rows, write_parquet
from benchsift.warehouse.answers.selection import Selection

FIGURE_COLUMNS = (
    "id", "run_id", "metric", "value", "value_max", "unit", "bound", "statistic", "scope", "basis", "caveat", "quant",
    "kv_k", "kv_v", "host_cpu", "host_ram_gb", "engine", "engine_version", "backend", "context", "depth", "concurrency",
    "speculative", "prompt_cache", "workload", "flags", "confidence", "status", "confirmed",
)  # fmt: skip


def tables(connection: DuckDBPyConnection) -> dict[str, bytes]:
    """By path, the rows of `export --trusted`."""
    text = io.StringIO(newline="")
    write_csv(text, *exported_rows(connection, COLUMNS, Selection(), trusted=True))
    with TemporaryDirectory(prefix="benchsift-") as folder:
        write_parquet(connection, COLUMNS, Selection(), True, parquet := Path(folder, "speeds.parquet"))
        return {addresses.CSV: text.getvalue().encode(), addresses.PARQUET: parquet.read_bytes()}


def card_json(card: Card, report: Report) -> str:
    record = {
        "benchsift_card": card.key,
        "report_id": report.id,
        "page": addresses.report_path(report),
        "author": report.author,
        "created": report.created and report.created.isoformat(),
        "link": report.link,
        "model": None if card.lead["model"] == NO_MODEL else card.lead["model"],
        "hardware": card.lead["devices"],
        "placement": card.lead["placement"],
        "confirmed": card.confirmed,
        "summary": words.summary(card, report.author),
        "quote": "".join(piece.text for piece in card.quote),
        "headlines": [figure["id"] for figure in card.headlines],
        "figures": [{column: figure[column] for column in FIGURE_COLUMNS} for figure in card.figures],
    }
    return json.dumps(record) + "\n"
