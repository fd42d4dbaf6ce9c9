"""The names of the phases beside a number, in lower case. The group that holds a name is called as its metric is."""

import regex

from benchsift.extract.figures.prose.patterns import ARROW, BENCH_TEST_BEFORE, HEDGE, IS, ITEMS, TOLD_AS
from benchsift.normalize.quantities.numbers import NUMBER
from benchsift.normalize.quantities.patterns import NUMBER_TAIL, RATE_UNIT, UNSPACED
from benchsift.normalize.quantities.spellings import PHASE, QUALIFIER, WORDS, one_of
from benchsift.normalize.sieve import RarePattern

PREFILL = rf"(?P<prefill>{one_of(WORDS.prefill)}|(?P<loose>{one_of(WORDS.prefill_loosely)}))"
DECODE = rf"(?P<decode>{one_of(WORDS.decode)}|(?P<loose>{one_of(WORDS.decode_loosely)}|token(?= speed| rate)))"
NAME = rf"(?:{PREFILL}|{DECODE})(?P<test>(?<=pp|tg)-?\d{{2,6}})?"
SPEED = rf"(?P<speed>[ _]?(?:{one_of(WORDS.speed)}))"
NAME_START = r"(?<![\p{Latin}\d_/-])"

# A number with a unit

UNIT = rf"[ _]?[(\[]?{RATE_UNIT}(?:[)\]]|,[^()\n]{{2,24}}\))?"
OPENS_A_KEY = rf"(?<=^|[\n,;|({{\"•·、。] {{0,8}}|\s[-*] |/s  +|{UNSPACED})(?:{QUALIFIER}[ _]?)?"
UNSPACED_LINK = rf"(?:(?<={UNSPACED})|{UNSPACED}){UNSPACED}{{0,4}} ?"
KEY_BEFORE = regex.compile(
    rf"(?r){OPENS_A_KEY}{NAME}{SPEED}?(?:{UNIT})?(?:(?: ?\([\p{{L}} ]{{2,12}}\))?\"? *[:=] *|{UNSPACED_LINK}){HEDGE}?"
)
# "It read 20,000 tokens in 18 s (1,111 tok/s)".
A_PROMPT = rf"(?:an? |the )?{HEDGE}?{NUMBER}k?[ -]tok(?:en)?s?(?: prompt)?"
TIMED_TOKENS = rf"{A_PROMPT}(?:(?:,| in| /) {HEDGE}?{NUMBER} ?\p{{L}}+)?(?: at | ?\(|, | = | {ARROW} ){HEDGE}?"
READ_BEFORE = regex.compile(rf"(?r)\b(?P<prefill>reads?|(?:prefill|ingest)(?:s|ed)?) {TIMED_TOKENS}")
# "Prompt", and under it lines such as "- Tokens: 22" and "- Speed: 21.9 t/s".
ITEM = r"[\s>]+[-*] "
BLOCK_BEFORE = regex.compile(rf"(?r)\b{NAME}:?(?:{ITEM}(?:tokens|time): [\d.]+(?: ms)?)+{ITEM}speed: ")
# "Prefill: 24 tokens, 5.5 s (4.4 tok/s)".
TIMED_BEFORE = regex.compile(rf"(?r){NAME_START}{NAME}:? {TIMED_TOKENS}")
SURE_NAME = rf"(?:(?P<prefill>{one_of(WORDS.prefill)})|(?P<decode>{one_of(WORDS.decode)}))"
# "My prompt eval rate went from 2,800 t/s".
SUBJECT_BEFORE = regex.compile(
    rf"(?r){NAME_START}(?<!\b(?:and|than|of|after|with) |/ ?){SURE_NAME}{SPEED} {TOLD_AS} {HEDGE}?"
)
KEYS = (BENCH_TEST_BEFORE, KEY_BEFORE, READ_BEFORE, BLOCK_BEFORE, TIMED_BEFORE, SUBJECT_BEFORE)
IN_THE_UNIT = regex.compile(rf"{NUMBER_TAIL} ?{SURE_NAME}[ _/-]")
IN = regex.compile(rf" (?P<prefill>in)(?:,| and| ?/) {HEDGE}?\d")
OUT = regex.compile(r" (?P<decode>out)\b(?! of)")

# A number with none

CHANGES_TO = regex.compile(rf" ?{ARROW} ?{HEDGE}?\d")
TOTAL_BEFORE = regex.compile(r"(?r)\b(?P<end_to_end>total|combined)\b\D{1,24}")
HEDGED = regex.compile(rf"(?r){HEDGE}")
AT_A_DEPTH = r"(?: (?:at|@) [\d.]+k?(?: (?:context|ctx|depth|tokens))?)"
OF_A_TEST = r"(?<!\b(?:at|with|for|using|of|tp[ =]?\d,?) (?=pp[ =]|tg[ =])|@ ?)"
NOT_TO_A_COUNT = r"(?! (?:at|@) |(?<!speed|rate|throughput) (?:of|to) )"
LINK = rf"{AT_A_DEPTH}?{NOT_TO_A_COUNT}{IS}(?:between )?"
LABEL_BEFORE = RarePattern(rf"(?r){OF_A_TEST}{NAME_START}{NAME}{SPEED}?(?:{LINK}| |(?=~)){HEDGE}{{0,2}}")
HAS_NO_VALUE = r"(?! ?[:=~]| \d)"
# In "30 pp 10 tg" the labels follow their numbers, and in "2048 pp 30 tg 10" they lead.
ENDS_IN_A_LABEL = rf"(?= {NUMBER} ?(?:{RATE_UNIT} )?{PHASE}\b{HAS_NO_VALUE})"
NAMES_NO_THING = r"(?= ?[,;.!)/|&+(\n·•]| [-–—] | ?$| (?:and|on|with|at|for|in|but|vs|up|here|now)\b)"
IS_SHORT = r"(?<=pp|tg)(?= \p{L})(?! (?:size|test|tok|batch|rank|stage|run))"
TO_ITS_LABEL = r"(?: (?P<preposition>for|on|in|during)(?: the)? | |(?=pp|tg))"
LABEL_AFTER = regex.compile(
    rf"{NUMBER_TAIL}{TO_ITS_LABEL}{NAME}{SPEED}?\b(?:{NAMES_NO_THING}|{ENDS_IN_A_LABEL}|{IS_SHORT})(?! ?/ ?{PHASE})"
)
LIST_OF_SPEEDS = regex.compile(rf"(?r){RATE_UNIT}[)\]]? ?[:–-] +{ITEMS}")
OTHER_KEY = r"\b(?:times?|latency|duration|seconds|tokens|lengths?|sizes?|power|watts|memory)(?: ?\(\w+\))?"
LIST_OF_SOMETHING_ELSE = regex.compile(rf"(?r){OTHER_KEY}: +{ITEMS}")

SLASH = regex.compile(rf" ?/ ?{HEDGE}?")
OPENS_A_BRACKET = regex.compile(rf"(?: to first token| ttft)? \({HEDGE}?")
SLASH_BEFORE = regex.compile(r"(?r)\p{L} ?/ ?\p{L}[^\n/\d]{0,24}|\d ?/ ?~?")
NAMES_THE_HALVES = regex.compile(r"[^\n.,;]{0,24}(?:/|respectively)")
PLAIN_PREFILL, PLAIN_DECODE = rf"(?P<prefill>{one_of(WORDS.prefill)})\d*", rf"(?P<decode>{one_of(WORDS.decode)})\d*"
PAIR = rf"(?:{PLAIN_PREFILL} ?/ ?{PLAIN_DECODE}|{PLAIN_DECODE} ?/ ?{PLAIN_PREFILL})"
PAIR_BEFORE = regex.compile(rf"(?r){NAME_START}{PAIR}{SPEED}?(?:{IS}| ){HEDGE}?")
PAIR_AFTER = regex.compile(rf" \(?{PAIR}\b")
