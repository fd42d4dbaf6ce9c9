"""The files of weights: `weights.toml`, `hand_weights.toml` and `result_weights.toml`."""

from typing import Literal

from pydantic import FiniteFloat, TypeAdapter

from benchsift.gazetteers.loader import read_data

SharedTable = Literal["setup", "name", "setting", "count", "wording", "host"]
FieldTable = Literal[
    "metric", "model", "hardware", "engine", "quant", "kv", "depth", "context", "concurrency", "scope", "statistic",
    "prompt_cache", "workload", "placement", "host_cpu", "host_ram_gb", "engine_version", "backend", "flag",
    "speculative",
]  # fmt: skip
RowTable = Literal["bare_number", "basis", "cited", "retelling", "headline", "number_chance", "name_chance"]
WEIGHT_FILE = TypeAdapter(dict[Literal[SharedTable, FieldTable, RowTable], dict[str, FiniteFloat]])


def read_weights(name: str) -> dict[str, dict[str, float]]:
    """By table and feature. A table that no decision draws on is an error."""
    return {str(table): weights for table, weights in WEIGHT_FILE.validate_python(read_data(name)).items()}
