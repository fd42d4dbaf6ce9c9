"""Rules out, in one quick pass, the patterns that cannot match at a place.

`regex` tries each alternative of each pattern in turn, and most tries fail. RE2 runs any number of patterns as one
automaton, but knows no lookarounds and reads only forwards. So it is given a loose form of each pattern, which matches
whatever the pattern does and a little more, and only what passes is tried in earnest.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import re2
import regex

BACKWARDS = "(?r)"
OPENING = r"\((?:\?(?:<?[=!]|[:>]|P?<\w+>|\(\w+\))|\*[A-Z]+|(?!\?))"
ASSERTION = r"\\[bBAZK]|[$^]"
CHARACTERS = r"\[\^?\]?(?:\\.|[^\]])*\]|\\[pP]\{\w+\}|\\[dDsSwW]|\\u\w{4}|\\x\w\w|[^\x00-\x7f]"
LITERAL = r"\\\W|\\[nrt]|[^\\(\[]"
TIMES = r"[*+?]|\{\d*,?\d*\}"
PIECE = re.compile(
    rf"(?P<opening>{OPENING})|(?P<bar>\|)|(?P<assertion>{ASSERTION})"
    rf"|(?:\)|(?P<characters>{CHARACTERS})|(?P<literal>{LITERAL}))(?P<times>{TIMES})?[?+]?|(?P<other>.)"
)
LOOKS_ONLY = ("(?=", "(?!", "(?<=", "(?<!", "(*")
BEYOND_ASCII = re.compile(r"[^\x00-\x7f]|\\u\w{4}")
# RE2 sees a question mark for each character beyond ASCII, and takes fewer control characters for spaces.
UNSEEN = r"[?\v\x1c-\x1f]"


class Sieve:
    """For patterns that all start at a place or, with `(?r)`, all end at it.

    They have no other flag and no backreference. With `anywhere`, they are for searching.
    """

    def __init__(self, patterns: Sequence[str], *, anywhere: bool = False) -> None:
        self._is_backwards = any(pattern.startswith(BACKWARDS) for pattern in patterns)
        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        self._set = re2.Set.SearchSet(options) if anywhere else re2.Set.MatchSet(options)
        for pattern in patterns:
            self._set.Add(loosened(pattern).encode())
        self._set.Compile()

    def passing(self, text: str, start: int, stop: int) -> Sequence[int]:
        """The indexes, in no order, of the patterns that may match in `text[start:stop]`."""
        seen = text[start:stop].encode("ascii", "replace")
        return self._set.Match(seen[::-1] if self._is_backwards else seen) or ()


class RarePattern:
    """A long pattern that seldom matches where it is tried. It is compiled when a text first passes its sieve."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def match(self, text: str, start: int, stop: int, /) -> regex.Match[str] | None:
        return self.exact.match(text, start, stop) if self._at_a_place.passing(text, start, stop) else None

    def finditer(self, text: str, /) -> Iterator[regex.Match[str]]:
        return self.exact.finditer(text) if self._anywhere.passing(text, 0, len(text)) else iter(())

    @cached_property
    def exact(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern)

    @cached_property
    def _at_a_place(self) -> Sieve:
        return Sieve([self.pattern])

    @cached_property
    def _anywhere(self) -> Sieve:
        return Sieve([self.pattern], anywhere=True)


class RarePatterns:
    """Named patterns that are all tried at the same place, behind one sieve."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._names = list(patterns)
        self._patterns = {name: RarePattern(pattern) for name, pattern in patterns.items()}
        self._sieve = Sieve(list(patterns.values()))

    def __getitem__(self, name: str) -> regex.Pattern[str]:
        return self._patterns[name].exact

    def matching(self, text: str, start: int, stop: int) -> list[str]:
        """Their names, in the order in which they were given."""
        passing = (self._names[index] for index in sorted(self._sieve.passing(text, start, stop)))
        return [name for name in passing if self[name].match(text, start, stop)]


def loosened(pattern: str) -> str:
    """For RE2: with no assertions and no bounds on repeats. A pattern that runs backwards is turned round."""
    step = -1 if pattern.startswith(BACKWARDS) else 1
    # The groups that are open, each with its alternatives so far, and each of those as a list of pieces.
    groups: list[tuple[str, list[list[str]]]] = [("(", [[]])]
    for piece in PIECE.finditer(pattern.removeprefix(BACKWARDS)):
        if piece["other"]:
            raise ValueError(f"a sieve cannot read {piece.string[piece.start() :][:20]!r} in {pattern[:60]!r}")
        if piece["opening"]:
            groups.append((piece[0], [[]]))
        elif piece["bar"]:
            groups[-1][1].append([])
        elif not piece["assertion"]:
            loose = _group(*groups.pop(), step) if piece[0][0] == ")" else piece["literal"] or _with_unseen(piece)
            groups[-1][1][-1].append(loose and loose + _unbounded(piece["times"]))
    [whole] = groups
    return _group(*whole, step)


def _with_unseen(piece: re.Match[str]) -> str:
    return "(?:" + BEYOND_ASCII.sub(r"\\xff", piece["characters"]) + f"|{UNSEEN})"


def _group(opening: str, alternatives: list[list[str]], step: int) -> str:
    if opening.startswith(LOOKS_ONLY):
        return ""
    is_conditional = opening.startswith("(?(")
    return "(?:" + "|".join("".join(pieces[::step]) for pieces in alternatives) + "|" * is_conditional + ")"


def _unbounded(times: str | None) -> str:
    if not times or times[0] != "{":
        return times or ""
    return "*" if times[1] in "0," else "+"
