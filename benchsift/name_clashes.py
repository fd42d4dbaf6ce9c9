"""Refuses a user's name or alias that already means something else."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from benchsift.gazetteers.entry import Entry
from benchsift.gazetteers.loader import Gazetteers
from benchsift.gazetteers.overlay import KINDS, Table
from benchsift.normalize.names import Names
from benchsift.normalize.spellings import squeezed
from benchsift.normalize.words import words_of

# These are all looked for in the same prose. A KV type may share a quant's spelling, and a flag anything's.
IN_PROSE = ("model", "device", "quant", "engine")


def check_clashes(
    given: Iterable[tuple[Table, Entry]], taught: Container[Mapping[str, Any]], shipped: Gazetteers, names: Names
) -> None:
    """`taught` are the values of tables that were taken before, and `names` the shipped gazetteers' normalizers."""
    owners: dict[tuple[str, str], set[tuple[str, str]]] = {}
    for kind, (field, _) in KINDS.items():
        for entry in getattr(shipped, field):
            for spelling in (entry.name, *entry.aliases):
                owners.setdefault(_key(kind, spelling), set()).add((kind, entry.name))
    for table, entry in given:
        own = (table.kind, entry.name)
        aliases = table.values.get("aliases", [])
        for spelling in (table.values["name"], *aliases):
            taken = owners.setdefault(_key(table.kind, spelling), set())
            # A new entry may take a name that the rules read more vaguely; an alias may not.
            meanings = taken or set(_readings(table.kind, spelling, names) if spelling in aliases else ())
            if meanings and own not in meanings and table.values not in taught:
                kind, name = min(meanings)
                raise table.fault(
                    f"{spelling!r} cannot name {entry.name}: it already means the {kind} {name}", spelling
                )
            taken.add(own)


def _key(kind: str, spelling: str) -> tuple[str, str]:
    if kind == "flag":
        return kind, spelling.lstrip("-").replace("_", "-")
    return "prose" if kind in IN_PROSE else kind, squeezed(spelling)


def _readings(kind: str, spelling: str, names: Names) -> Iterator[tuple[str, str]]:
    """What the rules make of a spelling that no entry lists: "3090" is the RTX 3090."""
    if kind not in IN_PROSE:
        return
    if (device := names.devices.read(spelling)) and device.known and not device.fuzzy:
        yield "device", device.value.name
    if (quant := names.quants.read(spelling)) and quant.known:
        yield "quant", quant.value
    # A model is found inside a longer text too, so "big Qwen" is free to take although "Qwen" is not.
    model = names.models.read(spelling)
    if model and model.known and not model.fuzzy and set(words_of(spelling)) <= set(words_of(model.value.name)):
        yield "model", model.value.name
