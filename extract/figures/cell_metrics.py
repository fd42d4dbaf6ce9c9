"""What a table itself settles about a speed: by the order of a pair."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import MentionIndex

PAIR_MARK = regex.compile(r"\d{0,6} ?/ ?")


def paired_metrics(
    lower: str, mentions: MentionIndex, spans: Sequence[tuple[int, int]]
) -> Iterator[tuple[Mention, ...]]:
    """Each "pp/tg" in the spans, which says what the halves of "981/69" are."""
    for start, end in spans:
        for first, second in pairwise(mentions.within("metric", start, end)):
            if first.value != second.value and PAIR_MARK.fullmatch(lower, first.end, second.start):
                yield first, second
