"""One cheap scan for the posts that may hold a speed. Nothing here imports spaCy."""

import re2

from benchsift.gazetteers.outputs import output_formats
from benchsift.normalize.quantities import spellings
from benchsift.normalize.quantities.spellings import WORDS, one_of

# The gate sees the stored text, where Markdown's escapes and emphasis may stand between a unit's words.
FILLER = r"(?:[\s_.*`\\\-\x{a0}\x{202f}\x{2009}]|&nbsp;)"
GAP, SPACE = f"{FILLER}{{0,3}}", f"{FILLER}{{1,3}}"
START = rf"(?:^|[^a-z]|{spellings.PHASE}|{spellings.QUALIFIER})"
END = r"(?:[^a-z]|$|per|each|machine)"

TOKEN = f"(?:{spellings.TOKEN}|{spellings.PHASE_TOKEN})"
PER = f"(?:{GAP}{spellings.PER_MARK}{GAP}/?|{SPACE}{spellings.PER_WORD}{SPACE})"
TIME = one_of((*WORDS.microsecond, *WORDS.millisecond, *WORDS.second, *WORDS.minute, *WORDS.hour))
PHASE = f"(?:{spellings.PHASE}{SPACE})?"

RATE = f"k?{TOKEN}(?:{SPACE}{spellings.PHASE})?{PER}{TIME}|k?{one_of(WORDS.rate, SPACE)}"
TIME_A_TOKEN = rf"{TIME}(?:{PER}| for each ){PHASE}{spellings.TOKEN}|{one_of(WORDS.token_time, SPACE)}"
TOKEN_A_TIME = rf"token (?:every|each|per) (?:\S+ ){{0,2}}\S*?{TIME}"
UNIT = f"{START}(?:{RATE}|{TIME_A_TOKEN}|{TOKEN_A_TIME}){END}"
AFTER_A_NUMBER = rf"\d[k+]?{GAP}(?:{spellings.RATE_AFTER_A_NUMBER}|{spellings.PHASE_TOKEN}\d*){END}"
BEFORE_A_NUMBER = rf"(?:^|[^a-z]){spellings.PHASE_TOKEN}(?:{GAP}[:=~]{GAP}~?|{SPACE})?\d\d"
PREFILL, DECODE = one_of(WORDS.prefill, SPACE), one_of(WORDS.decode, SPACE)
A_NUMBER = r"[^a-z\n]{0,12}\dk?[^a-z\n]{0,12}"
PHASES = one_of((*WORDS.prefill, *WORDS.decode), SPACE)
BOTH_PHASES = rf"{PREFILL}{A_NUMBER}{DECODE}|{DECODE}{A_NUMBER}{PREFILL}|\d ?/s {PHASES}"
NEXT_CELL = r"[ *]*[|\t·/][ *]*"
TWO_HEADINGS = f"(?:^|[^a-z]){PHASES}{NEXT_CELL}{PHASES}{END}"
ANYWHERE = one_of((*WORDS.first_token, *WORDS.first_output, *WORDS.each_second), SPACE)
KEYS = "|".join(key.replace("_", r"\\?_") for key in output_formats().telling_keys)
SIGN = rf"(?:{one_of((*WORDS.signs, *output_formats().log_signs), SPACE)}|{KEYS})[^.?!]*\d"

# DuckDB runs this over stored posts, and with RE2 as well, so both let the same posts through.
GATE_PATTERN = f"(?i){UNIT}|{AFTER_A_NUMBER}|{BEFORE_A_NUMBER}|{BOTH_PHASES}|{TWO_HEADINGS}|{ANYWHERE}|{SIGN}"
GATE = re2.compile(GATE_PATTERN)


def may_hold_speed(text: str) -> bool:
    # Given a string, RE2 would also count characters to say where the match is.
    return GATE.search(text.encode(errors="replace")) is not None
