"""Text that a table holds outside its columns of text: replies listed in one cell, and columns of unknown names."""

import ast
import json
import warnings
from collections.abc import Sequence
from contextlib import suppress

from benchsift.corpus.fields import Record
from benchsift.corpus.records.layout import Layout

_LONG_TEXT_CHARS = 40
_LONG_TEXT_WORDS = 6
# Python's parser takes a hundred times the memory of what it parses.
_MAX_LITERAL_CHARS = 1_000_000


def listed_replies(value: object) -> list[Record]:
    """The replies in a list of strings, or in a list that JSON or Python has written into a cell."""
    is_in_a_cell = isinstance(value, str)
    if isinstance(value, str) and value.startswith(("['", '["', "[{")):
        value = _parse(value)
    if not isinstance(value, list):
        return []
    # A string without a space is an id.
    texts = [{"text": item} for item in value if isinstance(item, str)]
    records = [item for item in value if isinstance(item, dict) and is_in_a_cell]
    return records + texts if any(" " in text["text"] for text in texts) else records


def unused_text_columns(layout: Layout, sample: Sequence[Record]) -> list[str]:
    from benchsift.corpus.records.usual_names import usual_names

    used = {name for columns in (layout.own, layout.opening) for names in columns.values() for name in names}
    reply_keys = usual_names().reply_keys
    unused = [name for name in sample[0] if name not in used and "html" not in name.lower()]
    return [
        name
        for name in unused
        if any(
            _is_long_text(row[name])
            and not any(row[name] == row[other] for other in used)
            and not (name in reply_keys and listed_replies(row[name]))
            for row in sample
        )
    ]


def _is_long_text(value: object) -> bool:
    return isinstance(value, str) and len(value) >= _LONG_TEXT_CHARS and value.count(" ") + 1 >= _LONG_TEXT_WORDS


def _parse(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.literal_eval(text) if len(text) <= _MAX_LITERAL_CHARS else None
    return None
