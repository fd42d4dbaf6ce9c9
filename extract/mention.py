"""What an extractor marks in a text, and what an extractor is."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from benchsift.extract.layout.page import Page
from benchsift.extract.text.passage import Phrase


@dataclass(slots=True, eq=False)
class Mention:
    """A span of a passage with its canonical value. It knows nothing about which speed it belongs to."""

    kind: str
    start: int
    end: int
    value: Any
    rule: str
    known: bool = True
    fuzzy: bool = False
    # What the extractor saw of its form, such as "command" or "path". Each is a feature for the linker.
    traits: frozenset[str] = frozenset()


class Extractor(Protocol):
    """Built once from the gazetteers. All extractors' phrases are matched in one pass, before `find`."""

    def phrases(self) -> Iterable[Phrase]: ...

    def find(self, page: Page, /) -> Iterable[Mention]: ...
