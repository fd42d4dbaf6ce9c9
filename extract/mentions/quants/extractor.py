"""Quants and KV types. One extractor decides between the two, so that no format is taken for both."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.kv.cache import KvFinder
from benchsift.extract.mentions.quants.formats import FormatFinder, Span
from benchsift.extract.mentions.quants.lookalikes import Lookalikes
from benchsift.extract.mentions.unspaced import with_names_apart
from benchsift.extract.text.beside import Before, any_of
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.gazetteers.cues.settings import quant_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.flags import FlagNames
from benchsift.normalize.quants import CACHE_ONLY, QuantNames

IN_A_NAME = Before(r"[\w.][-_.:]|/\S*/")
FILE_ENDING = regex.compile(r"[\w.-]{0,60}\.(?:gguf|safetensors|bin)\b")
OPTION_BEFORE = Before(r"""(?<![\w-])(?P<option>--?[a-z][\w-]*)[ =]+["']?\S*""")
# A type that follows the window's size is often the cache's: "128k ctx (q8_0)".
WINDOW_BEFORE = Before(r"(?:\dk|\bctx|\bcontext(?: window| size| length)?)(?: at| @| in| with)? \(?")
CACHE_TYPES = frozenset({"Q8_0", "Q5_1", "Q4_0", "Q8", "FP16", "BF16", "FP8"})
FULL_PRECISIONS = frozenset({"BF16", "FP16", "FP32"})
DRAFT_CACHE_FLAGS = frozenset({"draft_kv_k", "draft_kv_v"})
# `--dtype` is what the engine computes in, which is the weights' format only if they are not quantized.
FLAG_TRAITS = {"speculative": "draft", "dtype": "dtype"}
COMPOUND_JOINT = regex.compile(r"[-_ ]|-mixed-| \(")
VAGUE = regex.compile(r"(?:UD-)?[IT]?Q\d")


class QuantExtractor:
    """Gives `quant` mentions with a name, and `kv` mentions with K's and V's types, of which one may be None."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        self.names = QuantNames(gazetteers)
        self._lookalikes = Lookalikes()
        self._formats = FormatFinder(gazetteers, self._lookalikes)
        self._caches = KvFinder(gazetteers)
        self.kv_names = self._caches.names
        self._flags = FlagNames(gazetteers)
        self._read = lru_cache(maxsize=4096)(self.names.read)
        cues = quant_cues()
        self._formats_of_their_own = frozenset(cues.formats_of_their_own)
        helper = any_of(cues.helpers)
        self._helper_before = Before(rf"\b{helper}(?:[-_]\S*|(?: model)?(?::| is| at| in)? (?:\S+[-_.:/])?)")
        self._helper_after = regex.compile(rf"\S{{0,40}}(?<![,;)])[ _-](?:as (?:a |the )?)?{helper}\b")

    def phrases(self) -> Iterator[Phrase]:
        yield from self._formats.phrases()
        yield from self._caches.phrases()

    def find(self, passage: Passage) -> Iterator[Mention]:
        passage = with_names_apart(passage)
        formats = self._formats.find(passage)
        caches, taken = self._caches.find(passage, formats)
        yield from caches
        cache_types = {side for cache in caches for side in cache.value}
        mentions: list[Mention] = []
        for span in formats:
            if span not in taken and (mention := self._quant(passage.lower, span) or self._other_format(passage, span)):
                if passage.text[span.start : span.end] in cache_types and "path" not in mention.traits:
                    mention.traits |= {"as_the_cache"}
                self._append(mentions, mention, passage.lower)
        yield from mentions

    def _append(self, mentions: list[Mention], mention: Mention, lower: str) -> None:
        """A method and its width are one quant, which goes by the more telling: "INT8-AutoRound" is INT8."""
        last = mentions[-1] if mentions else None
        joint = (
            last and last.kind == mention.kind == "quant" and COMPOUND_JOINT.fullmatch(lower, last.end, mention.start)
        )
        if last and joint and (kept := self._more_telling(last, mention, is_one_word=" " not in joint[0])):
            kept.start, kept.end, kept.traits = last.start, mention.end, kept.traits | {"path"} & last.traits
            mentions[-1] = kept
        else:
            mentions.append(mention)

    def _more_telling(self, first: Mention, second: Mention, *, is_one_word: bool) -> Mention | None:
        if is_one_word and (FULL_PRECISIONS & {first.value, second.value}):  # "AWQ-BF16-INT4", "oQ4-fp16"
            return second if first.value in FULL_PRECISIONS else first
        if is_one_word and first.value in (
            "MXFP4",
            "NVFP4",
        ):  # "MXFP4-Q8": the experts, which are most of it, are MXFP4
            return first
        if is_one_word and {first.value, second.value} in ({"INT4", "W4A16"}, {"INT8", "W8A16"}, {"INT8", "W8A8"}):
            return first
        if is_one_word and second.value.startswith("ROCm"):  # "Q4_0_ROCMFP4"
            return second
        method, width = (first, second) if "method" in first.traits else (second, first)
        if "method" not in method.traits or "method" in width.traits or width.value in FULL_PRECISIONS:
            return None
        is_usual = self.names.bits(method.value) == self.names.bits(width.value)
        return method if is_usual and method.value in self._formats_of_their_own else width

    def _quant(self, lower: str, span: Span) -> Mention | None:
        name = self._read(lower[span.start : span.end])
        if not name or self._lookalikes.is_not_the_weights(lower, *span):
            return None
        option = OPTION_BEFORE.match(lower, span.start)
        flags = {spelling.entry.name for spelling in self._flags.option(option["option"])} if option else set()
        if flags & DRAFT_CACHE_FLAGS:
            return None
        traits = {*self._traits(lower, span, name.value), *(FLAG_TRAITS[flag] for flag in flags & FLAG_TRAITS.keys())}
        traits |= {"command"} if option else set()
        return Mention("quant", span.start, span.end, name.value, "quant name", name.known, traits=frozenset(traits))

    def _other_format(self, passage: Passage, span: Span) -> Mention | None:
        """A type that weights never have, such as "turbo4", needs no cue. Any other is a new quant."""
        written = passage.text[span.start : span.end]
        if self._read(written):
            return None
        is_cache_type = self.kv_names.entry(written) or regex.fullmatch(CACHE_ONLY, written.lower())
        if is_cache_type and (name := self.kv_names.read(written)):
            return Mention("kv", *span, (name.value, name.value), "kv name", name.known, traits=frozenset({"prose"}))
        return Mention("quant", *span, written.upper(), "quant after its key", known=False)

    def _traits(self, lower: str, span: Span, name: str) -> Iterator[str]:
        entry = self.names.entry(name)
        if entry and entry.method:
            yield "method"
        if name.endswith("-bit") or VAGUE.fullmatch(name):
            yield "bits_only"
        if name in CACHE_TYPES and WINDOW_BEFORE.match(lower, span.start):
            yield "after_the_window"
        if IN_A_NAME.match(lower, span.start) or FILE_ENDING.match(lower, span.end):
            yield "path"
        if self._helper_before.match(lower, span.start) or self._helper_after.match(lower, span.end):
            yield "draft"
