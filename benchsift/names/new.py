"""Turns the arguments of `names alias` and `names add` into a table for the user's file of names."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, get_origin

import regex
from pydantic import TypeAdapter, ValidationError

from benchsift.gazetteers.loader import Gazetteers
from benchsift.gazetteers.overlay import KINDS
from benchsift.normalize.spellings import Spellings
from benchsift.user_gazetteers import NamesError, names_of
from benchsift.warehouse.decisions.ids import did_you_mean

FAMILY = regex.compile(r"\p{L}+")


def listed_name(kind: str, text: str, gazetteers: Gazetteers) -> str:
    """The one entry that a person means: "3090" is the RTX 3090."""
    names, spellings = names_of(gazetteers), Spellings(getattr(gazetteers, KINDS[kind][0]))
    if entry := spellings.entry(text):
        return str(entry.name)
    reader = names.models if kind == "model" else names.devices if kind == "device" else None
    meant = [each.name for each in reader.matching(text)] if reader else []
    if len(meant) == 1:
        return meant[0]
    if meant:
        raise NamesError(f"{text!r} may mean several entries, so give one in full.{did_you_mean(meant)}")
    near = (reader or spellings).suggest(text)
    raise NamesError(f"{text!r} is not a known name.{did_you_mean(near)} `benchsift names add` teaches a new one.")


def entry_values(kind: str, name: str, specs: Sequence[str], gazetteers: Gazetteers) -> dict[str, Any]:
    """A value that does not suit its field stays text, and is refused along with the table."""
    attribute, entry_class = KINDS[kind]
    values: dict[str, Any] = {"name": name}
    is_new = all(entry.name.casefold() != name.casefold() for entry in getattr(gazetteers, attribute))
    if kind == "model" and is_new and (family := FAMILY.search(name)):
        values["family"] = family[0]
    for spec in specs:
        field, equals, text = map(str.strip, spec.partition("="))
        if not equals:
            raise NamesError(f"{spec!r} is not FIELD=VALUE. The fields are {', '.join(entry_class.model_fields)}.")
        annotation: Any = entry_class.model_fields[field].annotation if field in entry_class.model_fields else str
        values[field] = [each.strip() for each in text.split(",")] if get_origin(annotation) is tuple else text
        with suppress(ValidationError):
            values[field] = TypeAdapter(annotation).validate_python(values[field])
    return values
