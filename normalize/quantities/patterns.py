"""The named parts of quantities, for text in lower case."""

import regex

from benchsift.normalize.quantities.number_words import NUMBER_IN_WORDS
from benchsift.normalize.quantities.numbers import NUMBER

SCALED = rf"{NUMBER}(?: ?k\b|k(?=t))?"
RANGE_MARK = r"(?: ?[-–—~] ?~?|\.\.| to ~?| or |(?<=between ~?[\d.,k]+) and ~?)"
SPREAD = rf"(?: ?(?:±|\+/-|\+-) ?{NUMBER})"
# These scripts put no space between a word and a number.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
NUMBER_START = rf"(?:(?<![\w.$€£#]|\d,)|(?<={UNSPACED}))"
AMOUNT_BODY = rf"(?P<low>{SCALED})(?:(?P<mark>{RANGE_MARK})(?P<high>{SCALED}))?{SPREAD}?"
AMOUNT = regex.compile(rf"(?=[\d.]){NUMBER_START}{AMOUNT_BODY}(?![.,]\d)")
SINGLE_AMOUNT = regex.compile(rf"(?P<low>{SCALED}|{NUMBER_IN_WORDS}\b)")
HEDGE = r"(?:(?:about|around|roughly|approx\.?|approximately|only|just|like|over|under|nearly|almost|maybe) |[~≈<>] ?)"

TOKEN = r"(?:tokens?|tokes|toks?|tkns?|tks?|t)"
PER = r"(?:\.? ?[/\\] ?|[ _-]?(?:per|pr|a|p|each|every)[ _/-]?)"
SECOND = r"(?:seconds?|secs?|sek|s)"
# Pages that are saved as text glue the next word to the unit: "tok/sper person".
UNIT_END = rf"(?:(?![\p{{L}}\d]|/[wj$]\b)|(?={UNSPACED})|(?<=/s)(?=per\b|machine\b|each\b))"
RATE_UNIT = rf"(?:(?:{TOKEN}|tg|pp){PER}{SECOND}|tps|tks|tkps|tokps|tok[ _]s|t_s|tokens?[ _]sec(?:ond)?){UNIT_END}"
PHASE = r"(?:prompt processing|prompt|generation|generated|gen|output|input|pp|tg|decode|prefill|eval)"
RATE_KIND = rf"(?:{PHASE}|total|aggregate|concurrent|code|avg)"
NUMBER_TAIL = r"(?:\+|~|\?|[ -]?ish|'s)?"
TIME = r"(?:(?P<ms>ms|msec|milliseconds?)|(?P<minute>minutes?|mins?)|(?P<hour>hours?|hrs?)|(?P<s>seconds?|secs?|s))"
TIME_END = r"(?:(?![\p{L}\d])|(?<=\bs)(?=per\b))"

# A wrapped line may start with the unit. Before a colon or a number, that unit is the next figure's.
WRAP = r"\n(?: +|(?=tokens (?:per|a) second(?! ?[:=(|\d])))"

RATE_AFTER = regex.compile(rf"{NUMBER_TAIL}(?: {{0,3}}|{WRAP})[/-]?(?:{RATE_KIND}[ _]){{0,2}}{RATE_UNIT}")
SLOW_RATE_AFTER = regex.compile(rf"{NUMBER_TAIL} ?{TOKEN}{PER}(?:(?P<minute>minute|min)|(?P<hour>hour|hr))\b")
TOKEN_TIME = r"(?:tpot|itl|inter[ -]token latency|time per (?:output )?token)"
A_TOKEN = rf"(?: ?/ ?| (?:per|a|for each) )(?:output |generated )?{TOKEN}\b"
TIME_A_TOKEN_AFTER = regex.compile(rf" ?{TIME}(?:{A_TOKEN}| {TOKEN_TIME}\b(?! ?[:=(]| ~?\d))")
TIME_AFTER = regex.compile(rf"{NUMBER_TAIL} ?{TIME}{TIME_END}")
TIME_AFTER_LIST = regex.compile(rf"(?: ?/ ?{NUMBER}){{0,4}}{NUMBER_TAIL} ?{TIME}{TIME_END}")
RATE_UNIT_ANYWHERE = regex.compile(rf"(?<![\p{{L}}]){RATE_UNIT}")
TIME_UNIT_ANYWHERE = regex.compile(rf"(?<![\p{{L}}/']){TIME}(?![\p{{L}}\d])")
TIME_A_TOKEN_ANYWHERE = regex.compile(rf"\b{TIME}(?: ?/ ?| per )(?:output )?{TOKEN}\b|\b(?:tpot|itl)\b")

# Words ("ten tokens a second") and digits glued to a word ("median42.9 tok/s") are amounts only before a unit.
UNIT_AHEAD = regex.compile(rf"(?<=\p{{L}} |\d ?)(?:{RATE_UNIT}|{TIME}(?: per {TOKEN}\b| first word))")
NOT_A_COUNT = r"(?<!\b(?:no|this|that|the|which|each|any|every|few|several) )"
IN_WORDS = rf"{NOT_A_COUNT}\b(?P<low>{NUMBER_IN_WORDS})(?:(?P<mark> to | or )(?P<high>{NUMBER_IN_WORDS}))?"
GLUED = r"(?<=\p{L}{2})(?P<low>\d{1,5}\.\d{1,3})"
UNUSUAL_AMOUNT = regex.compile(rf"(?:{IN_WORDS}(?= $)|{GLUED}(?= ?$))")

IS = r"(?:\"?\)?[ ]*(?:[:=]|->|→|-(?= ))\s{0,40}| (?:is|was|of|at|are|to|@|went from|goes from|from|around|about) )"
RATE_BEFORE = regex.compile(rf"(?r)(?<!\p{{L}}|\d\+? ?){RATE_UNIT}(?: \(?[\p{{L}} ]{{2,16}}\)?)?{IS}{HEDGE}{{0,2}}")

TIME_A_TOKEN_BEFORE = regex.compile(
    rf"(?r)\b(?:{TOKEN_TIME}(?: \({TIME}\))?(?:{IS}| )|(?:an?|one|1) token (?:every|each|per) ){HEDGE}?"
)
BENCH_TEST_BEFORE = regex.compile(rf"(?r)\b(?:pp|tg)\d{{2,6}}(?: ?[:=] ?| ){HEDGE}?")

FIRST_TOKEN = r"(?:ttft|(?:first|1st)[ _-](?:token|word))"
FIRST_TOKEN_ANYWHERE = regex.compile(FIRST_TOKEN)
FIRST_TOKEN_AFTER = regex.compile(
    rf" ?\(?(?:(?:time |wait |delay )?(?:to|until|till|before|for) (?:the |get |see )*)?{FIRST_TOKEN}(?! ?[:=]| ~?\d)"
)
LABEL_WORDS = r"(?:[^\n.;,|\d]|p\d\d|\d+k|[\d.]+ ?/){0,32}?"
LABEL_WITH_COLON = r"[^\n.;,|\d]{0,24}:\s{1,40}"
FIRST_TOKEN_BEFORE = regex.compile(rf"(?r){FIRST_TOKEN}(?P<between>{LABEL_WORDS}|{LABEL_WITH_COLON}){HEDGE}?")

# Joins a number to the next one, whose unit it shares: "20 vs 18 tps", "981/692 tok/s".
SHARED_UNIT_JOIN = regex.compile(
    rf"{NUMBER_TAIL}(?: ?(?:/|->|→|=>|-->|~) ?|,? (?:vs\.?|versus|and|or|to|&) |, ){HEDGE}?"
)
CHANGE_BEFORE = regex.compile(rf"(?r)(?<!(?:rang|var|anywhere|anything|somewhere)\w* )\bfrom {HEDGE}?")
RANGE_JOIN = regex.compile(r" ?[-–~] ?| to ~?")
COMPARATIVE = r"(?:faster|slower|more\b(?! or)|less|higher|lower|better|worse|extra)"
CHANGE_NOUN = r"(?:increase|decrease|difference|gain|boost|improvement|drop\b|loss|bump|uplift|penalty)"
DIFFERENCE_AFTER = regex.compile(rf" (?:{COMPARATIVE}|{CHANGE_NOUN})")
CHANGE_VERB = r"(?:costs?(?: me| you)?(?: less than)?|buys you|gain(?:ed|s)?|los[et]s?|adds?|added)"
MARGIN = r"(?:by|extra|additional|another|within|(?:difference|gain|increase|loss|boost) of)"
SIGN = r"(?:(?:^|[ (])\+|± ?|\+- ?)"
DIFFERENCE_BEFORE = regex.compile(rf"(?r)(?:\b(?:{CHANGE_VERB}|{MARGIN})(?: an?)? {HEDGE}?|{SIGN})")

BOUND_BEFORE = regex.compile(
    r"(?r)(?:(?P<at_least>\b(?:over|above|at ?least|more than|upwards of|north of) |(?<![-=\n]|^)> ?|≥ ?)"
    r"|(?P<at_most>\b(?:under|below|less than|up ?to|at most|sub)[ -]|[<≤] ?)"
    r"|(?P<about>\b(?:about|around|roughly|approx\.?|approximately|nearly|almost|like|close to|circa) |[~≈] ?))"
)
BOUND_AFTER = regex.compile(r"(?P<at_least>\+(?! ?\d|/|-)| or more)|(?P<about>[ -]?ish\b|~(?!\d)| or so\b)")

DURATION = r"(?:ms|secs?|seconds?|mins?|minutes?|hours?|days?|weeks?|months?|years?)"
MEASURE = rf"(?:[kmgt]i?b|gigs?|[kmg]hz|mt|watts?|{DURATION}|bits?|bpw|percent|t?flops?|tops|usd|eur|x)"
PIECES_OF_TEXT = rf"(?:(?:{PHASE} )?tokens?|toks?|words|lines|sentences|paragraphs|pages|context|ctx)"
PIECES_OF_A_RIG = r"(?:threads?|cores?|channels?|cards?|gpus?|cpus?|sticks?|slots|lanes)"
PIECES_OF_A_MODEL = r"(?:layers?|experts?|params|billion|million)"
COUNTED = rf"(?:{PIECES_OF_TEXT}|{PIECES_OF_A_RIG}|{PIECES_OF_A_MODEL}|times|models?|runs?|users|requests|of|[bswmgcv])"
OTHER_UNIT = regex.compile(
    rf"(?!ish\b)[\p{{L}}%°×$€£_=*]|[-:/]\d|-\p{{L}}|\+? ?(?:{MEASURE}|{COUNTED})\b| ?[%×*=]|[.)] (?<=\n ?\d+[.)] )"
)
VERSIONED = r"(?:version|v|gen|pcie|windows|ubuntu|macos|cuda|rocm|python|ddr\d)"
NUMBERED = r"(?:step|run|test|note|edit|part|top|temp|temperature|cl|device|gpu)"
OPTION = r"(?:^|\s)--?[\w-]+[ =]"
NOT_A_QUANTITY = regex.compile(rf"(?r)(?:\p{{L}}[-/]|\d[-/:]|{OPTION}|[*×÷^\[] ?|\b(?:{VERSIONED}|{NUMBERED}) )")
SETTING_IN_HEADER = regex.compile(r"(?r)\| [^|\n]*[a-z_]=")
