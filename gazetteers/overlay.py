"""Lays a user's TOML file over the shipped gazetteers.

The file has the shipped files' tables, such as `[[model]]` and `[[device]]`. A table with a listed name adds its
aliases to that entry and replaces the specs that it gives. Any other table is a new entry.
"""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_args

import regex
import tomli_w
from pydantic import ValidationError
from rapidfuzz import fuzz, process

from benchsift.gazetteers.entry import Entry
from benchsift.gazetteers.loader import Gazetteers

# By a table's name in TOML: the field of `Gazetteers` that holds its entries, and their class.
KINDS: dict[str, tuple[str, type[Entry]]] = {
    str(field.alias): (name, get_args(field.annotation)[0]) for name, field in Gazetteers.model_fields.items()
}
LONGEST_SPELLING = 100
HEADER = regex.compile(r"""\s*\[\[\s*["']?(\w+)["']?\s*\]\]""")
SYNTAX_FAULT = regex.compile(r"(?s)(?P<cause>.*?)(?: \(at (?:line (?P<line>\d+), column \d+|end of document)\))?")


class OverlayError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line, self.cause = line, cause


@dataclass(frozen=True, slots=True)
class Table:
    """One table of the user's file. `lines` are its numbered lines, to tell where a fault is."""

    kind: str
    values: Mapping[str, Any]
    lines: list[tuple[int, str]]

    def fault(self, cause: str, at: str = "") -> OverlayError:
        """`at` is the key or the value that is wrong."""
        written = regex.compile(rf"""^\s*{regex.escape(at)}\s*=|["']{regex.escape(at)}["']""")
        found = (number for number, line in self.lines if at and written.search(line))
        return OverlayError(next(found, self.lines[0][0]), cause)


def read_tables(text: str) -> list[Table]:
    """In the order of the file."""
    lines = list(enumerate(text.split("\n"), 1))
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        fault = SYNTAX_FAULT.fullmatch(str(error))
        assert fault
        line = int(fault["line"] or text.rstrip().count("\n") + 1)
        hint = "; write straight quotes" if regex.search("[“”‘’]", lines[line - 1][1]) else ""
        raise OverlayError(line, f"not valid TOML ({fault['cause']}){hint}") from None
    except RecursionError:
        raise OverlayError(1, "not valid TOML (nested too deeply)") from None
    sections: dict[str, list[list[tuple[int, str]]]] = {}
    section: list[tuple[int, str]] = []
    for number, line_text in lines:
        if header := HEADER.match(line_text):
            sections.setdefault(header[1], []).append(section := [])
        section.append((number, line_text))
    tables = [table for key, value in document.items() for table in _tables(key, value, sections.get(key), lines)]
    return sorted(tables, key=lambda table: table.lines[0][0])


def _tables(
    key: str, value: Any, sections: list[list[tuple[int, str]]] | None, lines: list[tuple[int, str]]
) -> Iterator[Table]:
    opening = regex.compile(rf"""[\s\["']*{regex.escape(key)}\b""")
    rest = lines[next((number - 1 for number, line in lines if opening.match(line)), 0) :]
    if key not in KINDS:
        raise OverlayError(rest[0][0], f"{key!r} is no kind of entry; write [[{']], [['.join(KINDS)}]]")
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise OverlayError(rest[0][0], f"begin each entry with [[{key}]], in double brackets")
    for index, values in enumerate(value):
        yield Table(key, values, sections[index] if sections and index < len(sections) else rest)


def lay_over(shipped: Gazetteers, tables: list[Table]) -> tuple[Gazetteers, list[Entry]]:
    """The gazetteers, and the entry that each table gave."""
    entries = {
        kind: {entry.name.casefold(): entry for entry in getattr(shipped, field)} for kind, (field, _) in KINDS.items()
    }
    given = []
    for table in tables:
        entry = _entry(table, entries[table.kind])
        _take_aliases(table, entries[table.kind])
        entries[table.kind][entry.name.casefold()] = entry
        given.append(entry)
    return Gazetteers.model_validate({kind: tuple(each.values()) for kind, each in entries.items()}), given


def _take_aliases(table: Table, listed: dict[str, Entry]) -> None:
    """A spelling means what the latest table says."""
    if taken := {alias.strip() for alias in table.values.get("aliases", ())}:
        for key, entry in listed.items():
            if not taken.isdisjoint(entry.aliases):
                kept = tuple(alias for alias in entry.aliases if alias not in taken)
                listed[key] = entry.model_copy(update={"aliases": kept})


def _entry(table: Table, listed: Mapping[str, Entry]) -> Entry:
    name, aliases = table.values.get("name"), table.values.get("aliases", [])
    if not isinstance(name, str):
        raise table.fault(f'this {table.kind} needs a name in quotes: name = "..."', "name")
    if not isinstance(aliases, list) or not all(isinstance(alias, str) for alias in aliases):
        raise table.fault('aliases are a list of texts: aliases = ["one", "another"]', "aliases")
    for spelling in (name, *aliases):
        if not (regex.search(r"[\p{L}\d]", spelling) and spelling.isprintable() and len(spelling) <= LONGEST_SPELLING):
            raise table.fault(f"a name is one line of at most {LONGEST_SPELLING} characters, with a letter or digit")
    old = listed.get(name.strip().casefold())
    values = (old.model_dump() if old else {}) | dict(table.values)
    values["name"] = old.name if old else name.strip()
    values["aliases"] = tuple(dict.fromkeys([*(old.aliases if old else ()), *map(str.strip, aliases)]))
    try:
        entry = KINDS[table.kind][1].model_validate(values)
    except ValidationError as error:
        raise _field_fault(table, error, listed) from None
    for field, value in table.values.items():
        amounts = value if isinstance(value, list) else [value]
        if field != "least_in_prose" and any(type(each) in (int, float) and not 0 < each < 1e9 for each in amounts):
            raise table.fault(f"{field} must be above 0, and finite", field)
    return entry


def _field_fault(table: Table, error: ValidationError, listed: Mapping[str, Entry]) -> OverlayError:
    fault = max(error.errors(), key=lambda each: each["type"] != "missing")
    field, name = str(fault["loc"][0]), table.values["name"]
    if fault["type"] == "missing":
        near = process.extractOne(name.casefold(), list(listed), scorer=fuzz.WRatio, score_cutoff=60)
        hint = f" The nearest listed name is {listed[near[0]].name!r}." if near else ""
        return table.fault(f"{name!r} is a new {table.kind}, so it needs a {field}.{hint}", "name")
    if fault["type"] == "extra_forbidden":
        fields = ", ".join(KINDS[table.kind][1].model_fields)
        return table.fault(f"a {table.kind} has no field {field!r}; it has {fields}", field)
    return table.fault(f"{field}: {fault['msg'].replace('tuple', 'list')}", field)


def table_text(kind: str, values: Mapping[str, Any]) -> str:
    """With its own header, so that it can be appended to a file."""
    return f"[[{kind}]]\n{tomli_w.dumps(values)}"
