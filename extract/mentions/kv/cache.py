"""Decides which formats are the KV cache's, from an option or the words beside them."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.quants.formats import Span
from benchsift.extract.text.beside import DASHES, REACH, Before, any_of, stands_alone
from benchsift.extract.text.passage import Hit, Passage, Phrase
from benchsift.gazetteers.cues.settings import quant_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.canonical import Normalized
from benchsift.normalize.flags import FlagNames, Spelling
from benchsift.normalize.quants import KvTypeNames
from benchsift.normalize.spellings import squeezed

SIDES = ("kv", "kv_k", "kv_v")
FARTHEST_SIDES = 200
FARTHEST_LETTERS = 60
SETTING = regex.compile(
    r"""["']?(?P<sign> *[=:] *|\s+- | +|", *)["']?(?P<value>[a-z\d][\w.-]{0,30}(?<![.-]))(?P<second>,\d)?(?!\w)"""
)
PAIRING = regex.compile(r" ?/ ?|-")
# Between the types that one cache was tried with: "f16 vs q8_0", "from f16 to q8_0", "q8_0 (was f16)".
COMPARING = regex.compile(r" (?:vs\.?|versus|or|to|instead of) | ?(?:->|→) ?| \((?:was|vs\.?|from) ")
LISTING = regex.compile(r",? and |, (?:or )?| ?/ ?")
LONGEST_SERIES = 8
LETTER_BEFORE = Before(r"(?<![\w/.-]|\b\d+ )(?P<side>[kv])(?: ?[=:] ?| \(| (?:at|to|in|is) | )")
LETTER_AFTER = regex.compile(r"[ -]?(?:\(|for |on )?(?P<side>[kv])(?![\w/])")
WEIGHTS_ONLY = regex.compile(r"(?:ud.*|i?q\d(?:k(?!v)|x|[sml]).*|.*bpw|w\da.*)")
LENGTH_BEFORE = Before(r"\d(?:k|\d{3}) (?:of )?")


@dataclass(frozen=True, slots=True)
class Claim:
    """`formats` belong to a `side` of the cache, and `start` and `end` take in the words that say so."""

    side: str
    types: tuple[Normalized[str], ...]
    formats: tuple[Span, ...]
    start: int
    end: int
    rule: str
    trait: str


class KvFinder:
    def __init__(self, gazetteers: Gazetteers) -> None:
        self.names = KvTypeNames(gazetteers)
        cues = quant_cues()
        self._cues = cues.cache
        self._options = [spelling for spelling in FlagNames(gazetteers).spellings if spelling.entry.sets in SIDES]
        self._type_to_cache = regex.compile(rf"\)?[ _-]?(?:{any_of(self._cues.type_to_cache)} ){{0,3}}\(?")
        links = rf"(?:[ _-]+\(?{any_of(self._cues.cache_to_type)}\)?){{0,4}}"
        self._cache_to_type = regex.compile(rf"{links}(?:\"? *(?:[:=@]|->|→)\s{{0,4}}|[ _-]*)[(\"']?")
        self._weights_follow = regex.compile(rf"[ .-]{any_of(cues.weights)}\b")

    def phrases(self) -> Iterator[Phrase]:
        for side in (*SIDES, "window", "other"):
            yield from (Phrase("cache", text, side) for text in getattr(self._cues, side))
        yield from (Phrase("cache option", option.text, option) for option in self._options)

    def find(self, passage: Passage, formats: list[Span]) -> tuple[list[Mention], set[Span]]:
        """The cache's mentions, and the formats that they took."""
        claims: list[Claim] = []
        taken: set[Span] = set()
        for rule in (self._options_set, self._beside_cues, self._beside_letters):
            for claim in rule(passage, formats):
                if claim and taken.isdisjoint(claim.formats):
                    claims.append(claim)
                    taken.update(claim.formats)
        for claim in [claim for claim in claims if claim.side == "kv" and claim.trait == "prose"]:
            for step in (-1, 1):
                for other in self._series(passage, formats, claim, step):
                    if taken.isdisjoint(other.formats):
                        claims.append(other)
                        taken.update(other.formats)
        claims.sort(key=lambda claim: claim.start)
        return [_mention(claim) for claim in _with_sides_joined(claims)], taken

    def _options_set(self, passage: Passage, formats: list[Span]) -> Iterator[Claim]:
        """`-ctk q8_0`, `type_k = f16`: whatever follows is a cache type, though no gazetteer may have it."""
        # "-ctk" and "ctk" are the same words, and so give two hits.
        for hit in {hit.start: hit for hit in passage.longest_hits("cache option")}.values():
            option: Spelling = hit.value
            setting = SETTING.match(passage.lower, hit.end)
            if not setting or not stands_alone(passage, hit) or passage.lower[hit.start - 1 : hit.start] == "_":
                continue
            values = [setting["value"], *([setting["second"][1:]] if setting["second"] else [])]
            # TabbyAPI gives K's and V's widths as "8,4".
            spellings = [f"{value}-bit" for value in values] if setting["second"] else values
            types = [self.names.read(option.entry.codes.get(spelling, spelling)) for spelling in spellings]
            if all(types):
                inside = formats[bisect_left(formats, (hit.end, 0)) : bisect_left(formats, (setting.end(), 0))]
                trait = "log" if setting["sign"].endswith(" = ") else "command"
                found = tuple(filter(None, types))
                start = dashes.start() if (dashes := DASHES.match(passage.lower, hit.start)) else hit.start
                yield Claim(option.entry.sets, found, tuple(inside), start, setting.end(), "kv option", trait)

    def _beside_cues(self, passage: Passage, formats: list[Span]) -> Iterator[Claim]:
        """As in "Q8 KV cache" or "cache quantized to q8". A cue takes the formats on one side of it only."""
        used_until = 0
        for cue in passage.longest_hits("cache") if formats else ():
            following = bisect_left(formats, (cue.start, 0))
            if cue.value == "other" or (following and formats[following - 1].end > cue.start):
                continue
            is_free = following > 0 and formats[following - 1].start >= used_until
            leading = self._leading(passage, formats, following - 1, cue) if is_free else None
            trailing = self._trailing(passage, formats, following, cue) if following < len(formats) else None
            # In "32B Q4 KV q8_0" the first format is the model's, but not in "q8_0 K cache q4_0 V cache".
            if leading and trailing and cue.value == "kv" and " with " not in passage.lower[cue.end : trailing.end]:
                leading = None
            if claim := leading or trailing:
                used_until = claim.end
                yield claim

    def _leading(self, passage: Passage, formats: list[Span], index: int, cue: Hit) -> Claim | None:
        run = _run_from(passage, formats, index, -1)
        if cue.value == "window":
            is_between = cue.start - run[-1].end == 1 and LENGTH_BEFORE.match(passage.lower, run[0].start)
            return self._claim(passage, "kv", run, cue) if is_between else None
        is_linked = _fills(self._type_to_cache, passage.lower, run[-1].end, cue.start)
        return self._claim(passage, cue.value, run, cue) if is_linked else None

    def _trailing(self, passage: Passage, formats: list[Span], index: int, cue: Hit) -> Claim | None:
        if cue.value == "window" or not _fills(self._cache_to_type, passage.lower, cue.end, formats[index].start):
            return None
        run = _run_from(passage, formats, index, 1)
        return (
            None
            if self._weights_follow.match(passage.lower, run[-1].end)
            else self._claim(passage, cue.value, run, cue)
        )

    def _series(self, passage: Passage, formats: list[Span], claim: Claim, step: int) -> list[Claim]:
        """The other types of "f16, q8_0 and q4_0 cache". Of only two in a list, one may be the weights'."""
        lower, index = passage.lower, bisect_left(formats, claim.formats[0 if step < 0 else -1])
        found: list[Claim] = []
        seen, is_listed = {each.value for each in claim.types}, False
        while len(found) < LONGEST_SERIES and 0 <= index + step < len(formats):
            first, second = sorted((formats[index], span := formats[index + step]))
            is_compared = _fills(COMPARING, lower, first.end, second.start)
            kind = self._cache_type(lower[span.start : span.end])
            if not (is_compared or _fills(LISTING, lower, first.end, second.start)) or not kind or kind.value in seen:
                break
            if self._weights_follow.match(lower, span.end) or lower[span.start - 1 : span.start] in ("-", "_", "."):
                break
            found.append(Claim("kv", (kind,), (span,), *span, "kv in a series", "prose"))
            seen.add(kind.value)
            index, is_listed = index + step, is_listed or not is_compared
        return [] if is_listed and len(found) < 2 else found

    def _beside_letters(self, passage: Passage, formats: list[Span]) -> Iterator[Claim | None]:
        """As in "K at q8_0 and V at q4_0". A lone letter counts only where the other is near."""
        for first, second in pairwise(formats):
            if second.start - first.end > FARTHEST_LETTERS:
                continue
            for letters in (
                [LETTER_BEFORE.match(passage.lower, span.start) for span in (first, second)],
                [LETTER_AFTER.match(passage.lower, span.end) for span in (first, second)],
            ):
                found = [letter for letter in letters if letter]
                if {letter["side"] for letter in found} == {"k", "v"}:
                    for span, letter in zip((first, second), found, strict=True):
                        cue = Hit(*letter.span("side"), 0, 0, None)
                        yield self._claim(passage, f"kv_{letter['side']}", (span,), cue)

    def _claim(self, passage: Passage, side: str, run: tuple[Span, ...], cue: Hit) -> Claim | None:
        """A claim on those of the formats that a cache can have."""
        types = {span: found for span in run if (found := self._cache_type(passage.lower[span.start : span.end]))}
        if not types:
            return None
        edges = [cue.start, cue.end, *(edge for span in types for edge in span)]
        return Claim(side, tuple(types.values()), tuple(types), min(edges), max(edges), "kv beside a cue", "prose")

    def _cache_type(self, spelling: str) -> Normalized[str] | None:
        found = self.names.read(spelling)
        return (
            None if found and not self.names.entry(spelling) and WEIGHTS_ONLY.fullmatch(squeezed(spelling)) else found
        )


def _fills(pattern: regex.Pattern[str], text: str, start: int, end: int) -> bool:
    return start <= end <= start + REACH and pattern.fullmatch(text, start, end) is not None


def _run_from(passage: Passage, formats: list[Span], index: int, step: int) -> tuple[Span, ...]:
    """A format, with its neighbour where the two are written as K/V."""
    if 0 <= index + step < len(formats):
        first, second = sorted((formats[index], formats[index + step]))
        if _fills(PAIRING, passage.lower, first.end, second.start):
            return first, second
    return (formats[index],)


def _with_sides_joined(claims: list[Claim]) -> list[Claim]:
    joined: list[Claim] = []
    for claim in claims:
        last = joined[-1] if joined else None
        if last and {last.side, claim.side} == {"kv_k", "kv_v"} and claim.end - last.start <= FARTHEST_SIDES:
            k, v = (last, claim) if last.side == "kv_k" else (claim, last)
            joined[-1] = replace(last, side="kv", types=(k.types[0], v.types[0]), end=claim.end)
        else:
            joined.append(claim)
    return joined


def _mention(claim: Claim) -> Mention:
    k = None if claim.side == "kv_v" else claim.types[0].value
    v = None if claim.side == "kv_k" else claim.types[-1].value
    known = all(found.known for found in claim.types)
    return Mention("kv", claim.start, claim.end, (k, v), claim.rule, known, traits=frozenset({claim.trait}))
