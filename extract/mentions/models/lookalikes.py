"""Tells a model that ran from a parser, a program or a board of the same name, and from a helper of the model."""

from collections.abc import Iterator

import regex

from benchsift.extract.text.beside import Before, any_of
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.gazetteers.cues.models import model_cues
from benchsift.normalize.models.finder import Found

HELPER = "model helper"
ENGINE = "llama.cpp named"
REACH = 80
# A release of llama.cpp, or a folder that holds one: "llama-b7000-bin", "/opt/llama/".
PROGRAM_FOLLOWS = r"-b\d{4}|[/\\](?:bin|build|llama)\b"
MODEL_FOLLOWS = regex.compile(r"-\w| (?:models?|family|\d)")
PROGRAM_BEFORE = Before(r"bin[/\\]|\./")


class Lookalikes:
    """Weighs the words around a name."""

    def __init__(self) -> None:
        cues = model_cues()
        self._other_before = Before(rf"(?<![a-z]){any_of(cues.not_model_after)}[ _-]")
        self._program_after = regex.compile(rf"{PROGRAM_FOLLOWS}|[-. ]{any_of(cues.llama_programs)}\b")
        self._product = regex.compile(rf"{any_of(cues.products)}(?![a-z])")
        self._format_before = Before(rf"[-\"_]{any_of(cues.format_options)}[\"']?[ =:]{{1,2}}[\"']?")
        self._helper_words = [*cues.helpers, *cues.helper_options, "assistant"]
        helper, option = any_of(cues.helpers), any_of(cues.helper_options)
        key = rf"{helper}(?:[ _-](?:model|path|hf)){{0,2}}(?::| is| =)?"
        self._helper_before = Before(rf"(?:(?<![a-z]){key}|(?<!\S){option})[ =][\"']?(?:\S*[/\\])?|{helper}-")
        self._helper_after = regex.compile(
            rf"[\w.-]{{0,30}}[-_.](?:{helper}|assistant)\b"
            rf"|\S{{0,30}}(?:(?: at| in)? \S{{2,10}})? as (?:an? |the |my |its )?{helper}"
            rf"| \(?draft(?:er| model|\))"
        )

    def phrases(self) -> Iterator[Phrase]:
        yield from (Phrase(HELPER, word) for word in self._helper_words)
        yield from (Phrase(ENGINE, name) for name in ("llama.cpp", "llama cpp", "llamacpp", "llama-server"))

    def is_no_model(self, passage: Passage, found: Found) -> bool:
        """As in "--reasoning-parser qwen3", "ik_llama" and "Pi 4B"."""
        lower = passage.lower
        if lower[found.end : found.end + 1] != " " and self._product.match(lower, found.start, found.start + REACH):
            return True
        if len(found.pieces) == 1 and found.rule != "architecture":
            is_llama = found.pieces[0].text == "Llama"
            if is_llama and self._is_the_engine(passage, found):
                return True
            is_other = self._other_before.match(lower, found.start)
            if is_other and (is_llama or not is_other[0].startswith("local")):
                return True
        return found.pieces[-1].kind not in ("size", "active") and bool(self._format_before.match(lower, found.start))

    def _is_the_engine(self, passage: Passage, llama: Found) -> bool:
        """Who has spoken of llama.cpp means that by a plain "llama" in lower case."""
        lower = passage.lower
        if self._program_after.match(lower, llama.end) or PROGRAM_BEFORE.match(lower, llama.start):
            return True
        is_plain = passage.text[llama.start] == "l" and not MODEL_FOLLOWS.match(lower, llama.end, llama.end + REACH)
        return is_plain and passage.has_hits(ENGINE)

    def is_helper(self, passage: Passage, found: Found) -> bool:
        """As in "-md Qwen3-0.6B.gguf" and "Qwen3 0.6B as a draft"."""
        if not passage.has_hits(HELPER):
            return False
        lower = passage.lower
        return bool(
            self._helper_before.match(lower, found.start)
            or self._helper_after.match(lower, found.end, found.end + REACH)
        )
