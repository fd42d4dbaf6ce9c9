"""Tables as pandas writes them in JSON, where no object is a row."""

from collections.abc import Callable
from typing import Any

from benchsift.corpus.fields import Record


def rows_of_frame(record: Record, is_post: Callable[[object], bool]) -> list[Record] | None:
    """The rows of `to_json()` by columns or split, or of `to_dict("list")`. None for any other object."""
    names, data = record.get("columns"), record.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    columns: list[Any] = list(record.values())
    if not columns or not isinstance(columns[0], dict | list) or not is_post(record) or any(map(is_post, columns)):
        return None
    if all(isinstance(column, dict) and column.keys() == set(columns[0]) for column in columns):
        return [{name: column[index] for name, column in record.items()} for index in columns[0]]
    if len(columns) > 1 and all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        rows = [dict(zip(record, cells, strict=True)) for cells in zip(*columns, strict=True)]
        return None if any(is_post(cell) for row in rows[:1] for cell in row.values()) else rows
    return None
