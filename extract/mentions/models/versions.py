"""Where a text names a family in two versions, it may go on to call them "3.5" and "3.6"."""

from collections import defaultdict
from collections.abc import Iterator

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.text.spans import Taken
from benchsift.normalize.models.names import ModelNames
from benchsift.normalize.models.parts import Piece
from benchsift.normalize.models.spelling import QUANTITY

AMOUNT_LEAD = r"\b(?:to|from|at|of|about|around|only|gets?|got|gives|is|was) "
BARE_VERSION = regex.compile(rf"(?<![^\s|(]|{AMOUNT_LEAD})\d\.\d(?=:|'s| \p{{L}})")
LONGEST_UNIT = 32


def bare_versions(mentions: list[Mention], text: str, names: ModelNames) -> Iterator[Mention]:
    by_family: dict[str, dict[str, tuple[Piece, ...]]] = defaultdict(dict)
    for mention in mentions:
        parts = mention.value.parts
        if parts.family and parts.version and mention.known:
            by_family[parts.family][parts.version] = mention.value.pieces_of("family", "version")
    lines = [each for versions in by_family.values() if len(versions) > 1 for each in versions.items()]
    if not lines:
        return
    taken = Taken(len(text), ((mention.start, mention.end) for mention in mentions))
    for found in BARE_VERSION.finditer(text):
        meant = [line for version, line in lines if version == found[0]]
        is_amount = QUANTITY.match(text, found.end(), found.end() + LONGEST_UNIT)
        if len(meant) == 1 and not is_amount and not taken.overlaps(*found.span()):
            yield Mention("model", *found.span(), names.named(meant[0]), "version alone")
