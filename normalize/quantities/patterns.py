"""Amounts and their units, for text in lower case. The units' spellings are in `gazetteers/units.toml`."""

import regex

from benchsift.normalize.quantities import spellings
from benchsift.normalize.quantities.numbers import NUMBER, SPACED
from benchsift.normalize.quantities.spellings import FIRST_TOKEN, PHASE, QUALIFIER, SECOND, TOKEN, TOKEN_TIME

# These scripts put no space between a word and a number.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]"
WORD_END = rf"(?:(?![\p{{L}}\d])|(?={UNSPACED}))"

PER = rf"(?:\.?[ _-]?{spellings.PER_MARK}[ _/-]?|[ _-]{spellings.PER_WORD}[ _-])"
PER_SOMETHING_ELSE = r"(?:/| per )(?:[wj$€]|k?watts?|dollar|euro|gb|gib)(?![\p{L}\d])"
# Pages that are saved as text glue the next word to the unit: "tok/sper person".
UNIT_END = rf"(?:{WORD_END}(?!{PER_SOMETHING_ELSE})|(?<=/s)(?=per\b|machine\b|each\b))"
TOKENS_PER = rf"(?:{TOKEN}(?: {PHASE})?|{spellings.PHASE_TOKEN}){PER}"
RATE_UNIT = rf"(?:{TOKENS_PER}{SECOND}|{spellings.SHORT_RATE}){UNIT_END}"
UNIT_START = rf"(?:(?<!\p{{L}})|(?<={UNSPACED}|{PHASE}|{QUALIFIER}))"
# The name of the group that matches is the unit.
TIME = (
    rf"(?:(?P<ms>{spellings.MILLISECOND})|(?P<us>{spellings.MICROSECOND})|(?P<minute>{spellings.MINUTE})"
    rf"|(?P<hour>{spellings.HOUR})|(?P<s>{SECOND}))"
)
TIME_END = rf"(?:{WORD_END}|(?<=\bs)(?=per\b))"
A_TOKEN = rf"(?:{PER}| for each )(?:{PHASE} )?{TOKEN}\b"

SCALED = rf"{NUMBER}(?: ?k\b|k(?=t)|m(?= {RATE_UNIT}))?"
RANGE_MARK = (
    r"(?:(?:ish)? ?[-–—～〜] ?~?| ?~(?! )~?| ~ |\.\.|  ?(?:to|bis|à|до)  ?~?| or |(?<=between ~?[\d.,k]+) and ~?)"
)
SPREAD = rf"(?: {{0,2}}(?:±|\+/-|\+-) {{0,3}}{NUMBER})"
NUMBER_START = rf"(?:(?<![\w.$€£#]|\d,)|(?<={UNSPACED}))"
# "Batch 8 250 t/s" is two numbers. A space parts thousands only where a value is due, and its unit follows.
LEADS_TO_A_VALUE = r"(?:at|to|is|was|are|from|and|vs|about|around|roughly|over|like|gets?|got|getting|does|hits?|me)"
VALUE_IS_DUE = rf"(?:[|:=~≈(>→]|\b(?:{LEADS_TO_A_VALUE}|{PHASE}(?<!tg)|reach\w*|(?<!(?:batch|size) )of)) ?"
IN_THOUSANDS = rf"(?=\d\d? \d{{3}}|\d{{3}} 000){SPACED}"
UNIT_IS_NEXT = rf"(?= ?(?:{RATE_UNIT}|{TIME}\b|[|±]))"
SPACED_AMOUNT = (
    rf"(?=\d+ \d{{3}})(?<={VALUE_IS_DUE})(?P<low>{IN_THOUSANDS})"
    rf"(?:(?P<mark>{RANGE_MARK})(?P<high>{IN_THOUSANDS}))?{UNIT_IS_NEXT}"
)
PLAIN_AMOUNT = rf"(?P<low>{SCALED})(?:(?P<mark>{RANGE_MARK})(?P<high>{SCALED}))?"
AMOUNT = regex.compile(rf"(?=[\d.]){NUMBER_START}(?:{SPACED_AMOUNT}|{PLAIN_AMOUNT}){SPREAD}?(?![.,]\d)")
NUMBER_TAIL = r"(?:\+|~|\?|[ -]?ish|'s| plus| or (?:so|more|less)|[ -]odd|[ -]something|多)?"

TIME_AFTER = regex.compile(rf"{NUMBER_TAIL} ?{TIME}{TIME_END}")
RATE_UNIT_ANYWHERE = regex.compile(rf"(?=[^\W\d]){UNIT_START}{RATE_UNIT}")
TIME_UNIT_ANYWHERE = regex.compile(rf"(?<![\p{{L}}/'])(?!us(?<![(\[_\d] ?us)){TIME}(?![\p{{L}}\d])")
TIME_A_TOKEN_ANYWHERE = regex.compile(rf"\b{TIME}{A_TOKEN}|\b{TOKEN_TIME}\b")
FIRST_TOKEN_ANYWHERE = regex.compile(FIRST_TOKEN)

BOUND_BEFORE = regex.compile(
    r"(?r)(?:(?P<at_least>\b(?:over|above|at ?least|more than|upwards of|north of) |(?<![-=\n]|^)> ?|≥ ?)"
    r"|(?P<at_most>\b(?:under|below|less than|up ?to|at most|sub)[ -]|[<≤] ?)"
    r"|(?P<about>\b(?:about|around|roughly|approx\.?|approximately|nearly|almost|like|close to|circa|ca\.) "
    r"|[~≈约約] ?))"
)
BOUND_AFTER = regex.compile(
    r"(?P<at_least>\+(?! ?\d|/|-)| or more| plus\b)|(?P<at_most> or less)|(?P<about>[ -]?ish\b|~(?!\d)| or so\b|左右)"
)
