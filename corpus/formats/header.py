"""A table's header, and its rows as records, for CSV and workbooks alike."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from benchsift.corpus.post import InputError
from benchsift.corpus.records.columns import Roles, find_columns, given_role, missing_column, text_columns

MAX_HEADER_LINE = 50
_MAX_FIGURE_CHARS = 24
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum", re.IGNORECASE)
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+")
_WHOLE_FLOAT = re.compile(r"(\d+)[.,]0+")


@dataclass(frozen=True)
class Header:
    """A line that may be the header. A workbook's has no `delimiter`."""

    line: int
    names: list[str]
    roles: Roles
    text_columns: list[str]
    id_columns: list[str]
    delimiter: str
    is_padded: bool

    @classmethod
    def of(
        cls, line: int, cells: Iterable[str], given: Mapping[str, str], delimiter: str = "", *, is_padded: bool = False
    ) -> "Header":
        names = _told_apart([cell.strip() for cell in cells])
        roles = find_columns(names, given)
        ids = [name for role, found in roles.items() if role.field in ("id", "parent_id") for name in found]
        return cls(line, names, roles, text_columns(roles, given), ids, delimiter, is_padded)

    @property
    def likeness(self) -> tuple[bool, int, bool]:
        has_text = any(role.field == "text" for role in self.roles)
        is_wide = sum(map(bool, self.names)) > 1
        return has_text, len(self.roles), not self.roles and is_wide

    def check(self, given: Mapping[str, str]) -> None:
        missing = [given[field] for field in given if given_role(field) not in self.roles]
        if missing or not self.text_columns:
            raise InputError(missing_column(filter(None, self.names), next(iter(missing), None)).cause, self.line)

    def is_data(self, cells: list[str]) -> bool:
        """Blank rows, repeated headers, and rows of totals or units are not."""
        if cells and cells[0].lstrip("\ufeff").strip() == self.names[0] and self._is_repeated(cells):
            return False
        return any(map(str.strip, cells)) and not self._has_only_figures(cells)

    def _is_repeated(self, cells: list[str]) -> bool:
        return _told_apart([cell.strip() for cell in cells])[1:] == self.names[1:]

    def _has_only_figures(self, cells: list[str]) -> bool:
        """Whether the row is short cells in columns that no post uses."""
        if len(cells) != len(self.names) or max(map(len, cells)) > _MAX_FIGURE_CHARS:
            return False
        record = dict(zip(self.names, cells, strict=True))
        filled = [name for names in self.roles.values() for name in names if record[name].strip()]
        return all(name not in self.text_columns and _TOTAL.fullmatch(record[name].strip()) for name in filled)

    def record(self, cells: list[str]) -> dict[str, str] | InputError:
        record = dict(zip(self.names, cells, strict=False))
        if len(cells) != len(self.names):
            if record.keys().isdisjoint(self.text_columns) or any(map(str.strip, cells[len(self.names) :])):
                return self.wrong_width(cells)
            record = dict.fromkeys(self.names, "") | record
        for column in self.id_columns:
            if _ROUNDED_ID.fullmatch(record[column]):
                return InputError(f"a spreadsheet has rounded an id to {record[column]}; import that column as text")
            # pandas writes 12 as 12.0 in a column that has gaps.
            if number := _WHOLE_FLOAT.fullmatch(record[column]):
                record[column] = number[1]
        return record

    def wrong_width(self, cells: list[str]) -> InputError:
        advice = f"; put quotes around text that holds {self.delimiter!r}" if len(cells) > len(self.names) else ""
        return InputError(f"the header has {len(self.names)} cells and this row has {len(cells)}{advice}")


def _told_apart(names: list[str]) -> list[str]:
    """A second column of one name must not hide the first."""
    seen: dict[str, int] = {}
    for place, name in enumerate(names):
        seen[name] = seen.get(name, 0) + 1
        if name and seen[name] > 1:
            names[place] = f"{name} ({seen[name]})"
    return names
