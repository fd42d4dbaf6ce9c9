"""Tells a format that is the weights' from one that is a quarter, a capability or the type of one tensor."""

import regex

from benchsift.extract.text.beside import Before, any_of
from benchsift.gazetteers.cues.settings import quant_cues

REACH = 80
YEAR = r"(?:20[2-3]\d|'[2-3]\d)(?![\d.,]?\d| ?(?:tok|t/s|ctx|context))"
WIDTH_ALONE = regex.compile(r"q[1-8]")
YEAR_FOLLOWS = regex.compile(rf"(?:[/-]q[1-4])?(?: of |[ /-]){YEAR}")
# "Q3.6 27B" is a Qwen, and "Q2: why?" a question.
VERSION_FOLLOWS = regex.compile(r"\.[1-9](?![\d.]| ?(?:b(?:it|pw)|t/|tok))")
QUESTION = regex.compile(r"(?<=^|\n|[-*] )q\d[:.)] \p{L}[^\n?]{0,70}\?")
# A backend's list of what it can do, or an option of a build: "fp16: 1", "GGML_CUDA_F16=ON".
SWITCH_FOLLOWS = regex.compile(r"(?:_[a-z]{2,8}(?= ?=))?(?:: | ?= ?)(?:[01](?![.,]?\d| ?(?:t/|tok|tps))|on|off)\b")
# Lines of a loader's log or of a quantizer's recipe that name the types of single tensors and buffers.
TENSOR_RULE = r"--(?:output-tensor|token-embedding|(?:attn|ffn)-[a-z-]{1,12})-type[ =]|(?:blk|ffn_|attn_|_exps)\S*="
LOGGED_TENSOR = Before(rf"(?:{TENSOR_RULE}|- type +|\bkv +\d+:.*|\bconverting to |\.weight[ =]+)")


class Lookalikes:
    """Weighs the words around a format at `lower[start:end]`."""

    def __init__(self) -> None:
        cues = quant_cues()
        self._other_after = regex.compile(rf"[ -]{any_of(cues.not_before)}\b(?! for \w+[-\d])")
        self._other_before = Before(rf"{any_of(cues.not_after)} (?:of |in |at )?")
        self._date_before = Before(rf"\b(?:20[2-3]\d|{any_of(cues.quarter_after)}) ")
        part = any_of(cues.parts).replace(" ", "[ _-]")
        self._part_before = Before(rf"(?<![a-z]|flash[ _-]?){part}(?:(?: {any_of(cues.part_to_type)}){{0,3}} |[=:] ?)")
        self._part_after = regex.compile(rf"(?: quant(?:s|i[sz]ation)?)?[ _-](?:(?:for|on) (?:the )?)?{part}\b")

    def is_no_format(self, lower: str, start: int, end: int) -> bool:
        """As in "80 FP16 TFLOPS" and "Q4 2025"."""
        if self._other_after.match(lower, end, end + REACH) or self._other_before.match(lower, start):
            return True
        if not WIDTH_ALONE.fullmatch(lower, start, end):
            return False
        is_date = YEAR_FOLLOWS.match(lower, end, end + REACH) or self._date_before.match(lower, start)
        is_label = VERSION_FOLLOWS.match(lower, end, end + REACH) or QUESTION.match(lower, start, start + REACH)
        return bool(is_label or (is_date and lower[end - 1] < "5"))

    def is_not_the_weights(self, lower: str, start: int, end: int) -> bool:
        """As in "lm_head in INT8" and "fp16: 1"."""
        return bool(
            SWITCH_FOLLOWS.match(lower, end, end + REACH)
            or self._part_after.match(lower, end, end + REACH)
            or self._part_before.match(lower, start)
            or LOGGED_TENSOR.match(lower, start)
        )
