"""A row's values in words. Rows come as plain records, so that the report needs no pydantic models."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from benchsift.normalize.canonical import Normalized

HEDGES = {"about": "about ", "at_least": "at least ", "at_most": "at most "}
CORE_FIELDS = ("model", "hardware", "quant")
# In the order in which they are shown, after the number itself.
FIELDS = (
    "metric", "basis", *CORE_FIELDS, "engine", "engine_version", "backend", "kv", "context", "depth", "concurrency",
    "scope", "placement", "host_cpu", "host_ram_gb", "statistic", "prompt_cache", "workload", "caveat",
)  # fmt: skip


def amount(row: Mapping[str, Any]) -> str:
    """Such as "about 35-38 tok/s"."""
    upper = "" if row["value_max"] is None else f"-{row['value_max']:g}"
    return f"{HEDGES.get(row['bound'], '')}{row['value']:g}{upper} {row['unit']}"


def value_text(row: Mapping[str, Any], field: str) -> str:
    """A field as it could be typed again; empty for null."""
    if field == "value":
        return amount({**row, "bound": None}).rpartition(" ")[0]
    if field == "kv":
        sides = (row["kv_k"], row["kv_v"])
        return "/".join(dict.fromkeys(side or "" for side in sides)) if any(sides) else ""
    if field == "hardware":
        return " + ".join(map(_device, row["hardware"] or ()))
    if field == "flags":
        return " ".join(f"{name}={_plain(value)}" for name, value in (row["flags"] or {}).items())
    if field.startswith("flags."):
        return _plain((row["flags"] or {}).get(field.removeprefix("flags.")))
    return _plain(row[field])


def setup(row: Mapping[str, Any]) -> str:
    return " · ".join(value_text(row, field) or f"no {field}" for field in CORE_FIELDS)


def summary(row: Mapping[str, Any]) -> str:
    return f"{amount(row)} {row['metric']} · {setup(row)}"


def full_summary(row: Mapping[str, Any]) -> str:
    """With what else sets its answer apart, for a list of rows that one key decides."""
    conditions = {
        "offloaded": row["placement"] == "hybrid",
        f"depth {row['depth']}": row["depth"],
        f"{row['concurrency']} at once": (row["concurrency"] or 1) > 1,
        "summed": row["scope"] == "aggregate",
        "speculative": (row["flags"] or {}).get("speculative"),
        row["basis"]: row["basis"] != "measured",
    }
    return " · ".join([summary(row), *(words for words, holds in conditions.items() if holds)])


def typed_text(columns: Mapping[str, "Normalized[Any]"]) -> str:
    """What the normalizers made of typed values."""
    parts = []
    for name, new in columns.items():
        text = (
            " + ".join(_device(asdict(each)) for each in new.value or ()) if name == "hardware" else _plain(new.value)
        )
        parts.append(f"{name}={text or 'none'}{'' if new.known else ' (in no gazetteer)'}")
    return ", ".join(parts)


def changes_text(changes: Mapping[str, Any]) -> str:
    """The columns that a decision set."""
    texts = {name: _plain(new) if name == "value" else value_text(changes, name) for name, new in changes.items()}
    return ", ".join(f"{name}={text or 'none'}" for name, text in texts.items())


def columns_of(field: str) -> tuple[str, ...]:
    """The row's columns that a field fills."""
    return ("kv_k", "kv_v") if field == "kv" else (field.partition(".")[0],)


def _device(device: Mapping[str, Any]) -> str:
    count = "several " if device["count"] is None else f"{device['count']}x " if device["count"] > 1 else ""
    return f"{count}{device['name']}" + (f" {device['memory_gb']:g}GB" if device["memory_gb"] else "")


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
