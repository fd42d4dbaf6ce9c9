"""The words around a number in running text, in lower case. A pattern that starts with `(?r)` ends at the number."""

import regex

from benchsift.normalize.quantities import spellings
from benchsift.normalize.quantities.number_words import LAST_WORDS, NUMBER_IN_WORDS
from benchsift.normalize.quantities.patterns import (
    A_TOKEN,
    NUMBER_TAIL,
    RATE_UNIT,
    TIME,
    TIME_END,
    TOKENS_PER,
    UNIT_START,
    UNSPACED,
    WORD_END,
)
from benchsift.normalize.quantities.spellings import FIRST_TOKEN, PHASE, QUALIFIER, SECOND, TOKEN, TOKEN_TIME, one_of
from benchsift.normalize.sieve import RarePattern

ROUGHLY = r"about|around|roughly|approx\.?|approximately|like|nearly|almost|maybe|ca\.|close to"
HEDGE_WORD = rf"(?:{ROUGHLY}|only|just|over|under|above|below|up to)"
HEDGE = rf"(?:{HEDGE_WORD} |[~≈<>] ?)"
ARROW = r"(?:[-=–—]{1,2}>|[→⇒➔➜➡⟶⇨»])"

# Amounts

# Matched on just the span of one end of what looked like a range.
SINGLE_AMOUNT = regex.compile(r"(?P<low>.+)")
THIRD_OF_A_SERIES = regex.compile(r"[~-]\d")
# Words ("ten tokens a second") and digits glued to a word ("median42.9 tok/s") are amounts only before a unit.
UNUSUAL_END = rf"(?:\b{one_of(LAST_WORDS)} |\p{{L}}\d+\.\d+ ?)"
UNIT_AHEAD = RarePattern(rf"{UNUSUAL_END}\K(?=[tsm])(?:{RATE_UNIT}|{TIME}(?:{A_TOKEN}| (?:\w+ ){{0,2}}first))")
NOT_A_COUNT = r"(?<!\b(?:no|this|that|the|which|each|any|every|few|several) )"
IN_WORDS = rf"{NOT_A_COUNT}\b(?P<low>{NUMBER_IN_WORDS})(?:(?P<mark> to | or )(?P<high>{NUMBER_IN_WORDS}))?"
GLUED = r"(?<=\p{L}{2})(?P<low>\d{1,5}\.\d{1,3})"
# It is long and seldom needed, so it is not compiled here.
UNUSUAL_AMOUNT = rf"(?:{IN_WORDS}(?= $)|{GLUED}(?= ?$))"

# A unit after the number

# A wrapped line may start with the unit. Before a colon or a number, that unit is the next figure's.
WRAP = r"\n(?: +|(?=tokens (?:per|a) second(?! ?[:=(|\d])))"
KIND = rf"(?:(?:{PHASE}|{QUALIFIER})[ _-]){{0,2}}"
SLOW_RATE = rf"{TOKENS_PER}(?:(?P<minute>{spellings.MINUTE})|(?P<hour>{spellings.HOUR})){WORD_END}"
# A unit may stand in brackets, unless it is the next number's key.
RATE = rf"(?:(?P<bracket>[(\[])|[/-]?){KIND}(?:{RATE_UNIT}(?(bracket)[)\]](?! ?[:=]))|(?(bracket)(*FAIL)){SLOW_RATE})"
SHORTEST_RATE = rf"{spellings.RATE_AFTER_A_NUMBER}\b(?![:=/]|-\d)"
ASIDE = r"(?: \(\p{L}[^()\n]{1,20}\))"
# "40ish t/s", "low 40s t/s", "40.5. tok/s" and "40 (ROCm) t/s".
BEFORE_THE_UNIT = rf"(?:{NUMBER_TAIL}|(?<=\d0)s(?= )|(?<=\.\d+)\.(?= tok/)|{ASIDE})"
RATE_AFTER = regex.compile(rf"{BEFORE_THE_UNIT}(?: {{0,3}}|{WRAP})(?:{RATE}|{SHORTEST_RATE})")
TIME_A_TOKEN_AFTER = regex.compile(rf" ?{TIME}(?:{A_TOKEN}| {TOKEN_TIME}\b(?! ?[:=(]| ~?\d))")
TOKENS_AFTER = regex.compile(rf"多? ?{TOKEN}{WORD_END}")
# People leave out "a second" where the verb tells of a speed: "it runs at about 12 tokens on my Mac".
AT_A_SPEED = regex.compile(
    rf"(?r)\b(?:(?:runs?|running|ran|generates|generating|hovers?) at|speed (?:is|of|was)|gets?|getting) {HEDGE}{{0,2}}"
)
ONLY_TOKENS_AFTER = regex.compile(r" ?(?:toks?|tokens?)(?= (?:on|with|using|instead|generation speed)\b|[.!]?$)")
# With no word for tokens, the phase says of what: "300/s ingestion", "eval speed 35/s".
A_SECOND_AFTER = regex.compile(r" ?/s(?:ec)?\b")
PHASE_AFTER = regex.compile(rf" (?:for |on )?(?:{PHASE}|ingestion|out)\b")
PHASE_BEFORE = regex.compile(rf"(?r)\b{PHASE}(?: speed| rate)?(?::| is| of| at)? {HEDGE}?")
EACH_SECOND_BEFORE = regex.compile(rf"(?r){spellings.EACH_SECOND}{UNSPACED}{{0,6}} ?")
# In "rate=0.9 tok/s=73.1" and "load 48.7 tokens_per_sec 88.9", the unit is the next number's key.
ASSIGNED_AFTER = regex.compile(r"(?P<tight>= {0,3}\d)| ?[:=] {0,3}~?\d|(?P<spaced> \d)")
ASSIGNED_BEFORE = regex.compile(r"(?r)[:=] {0,3}")

# A unit before the number

CHANGES = r"(?:went|goes|go|dropped|drops|fell|falls|rose|jumped|jumps|increased|improved|climbs|climbed)"
STAYS = (
    r"(?:is|was|are|were|stays|sits|hovers|averages|averaged|remains|reached|reaches|hit|hits|varies|ranges|fluctuates|"
    r"settles|peaks|starts)"
)
TOLD_AS = rf"(?:{CHANGES}(?: up| down)? (?:from|to)|{STAYS}(?: now| still| usually)?(?: at| between)?)"
VERB = rf"(?:{TOLD_AS}|of|at|to|@|from)"
IS = rf"(?:\"?[ ]*(?:[:=]|{ARROW}|[-–—](?= ))\s{{0,40}}| {VERB} |[是为為は] ?)"
REMARK = r"(?:[ _](?!at \w+=)[\p{L} ]{2,16}| ?\([\p{L} ,.]{2,24}\)|,[^()\n]{2,24}\))"
RATE_BEFORE = RarePattern(
    rf"(?r){UNIT_START}(?P<unit>{RATE_UNIT})[)\]]?(?:{REMARK}?(?P<link>{IS})|(?P<link> {{1,40}})){HEDGE}{{0,2}}"
)
TOKEN_TIME_KEY = rf"(?:{TOKEN_TIME}(?: ?\({TIME}\)|_{TIME})?(?:{IS}| )|{TIME}{A_TOKEN}\)? ?[:=] {{0,8}})"
TIME_A_TOKEN_BEFORE = RarePattern(
    rf"(?r)(?<!\p{{L}})(?P<unit>{TOKEN_TIME_KEY}|(?:an?|one|1) token (?:every|each|per) ){HEDGE}?"
)
TEST_SIZE = r"(?:[ -]?\d{2,6}(?:\([\w ,.]{1,16}\))?|\(\d{2,6}(?:, ?[\w.]{1,12})?\))"
TEST_DEPTH = r"(?: ?@ ?(?:d|pp)?\d{1,7}k?)"
TEST_TO_RESULT = r"(?: ?(?P<colon>[:=]) {0,8}|(?<=[\p{L}@ ]\d+k?)(?<!(?:pp|tg) \d+)(?: {1,8}| {0,8}\| {0,16}))"
BENCH_TEST_BEFORE = regex.compile(
    rf"(?r)(?<![\w@])(?:(?P<prefill>pp)|(?P<decode>tg)){TEST_SIZE}{TEST_DEPTH}?{TEST_TO_RESULT}{HEDGE}?"
)
# A part of a token's time is no speed: "stall 0.08 s/token".
TIME_PART = one_of(spellings.WORDS.parts_of_token_time)
PART_BEFORE = regex.compile(rf"(?r)(?<!\p{{L}}){TIME_PART}(?: time)?(?::| =| is| was| of| takes| took| adds)? {HEDGE}?")
PART_AFTER = regex.compile(rf" (?:of |in |for |on )?{TIME_PART}\b")

# First-token times

UNTIL = r"(?:to|until|till|til|before|for|bis zum|hasta el|jusqu'au|до)"
WAIT = r"(?:(?:of )?(?:time|wait|waiting|delay|pause|latency) )"
FIRST_TOKEN_LABEL = RarePattern(rf"{FIRST_TOKEN}|(?P<output>{spellings.FIRST_OUTPUT})")
UNTIL_THE = rf"{WAIT}?(?:just |even )?{UNTIL} (?:(?:the|get|see|i|it|its|you|a|model|even|very) ){{0,4}}|time[ -]to-"
KIND_OF_WAIT = r"(?:avg|average|mean|median|p\d\d|warm|cold|cached|uncached|typical)"
UNTIL_LABEL = regex.compile(rf" ?\(?(?:(?P<until>{UNTIL_THE})|of |{KIND_OF_WAIT} )?")
HAS_ITS_OWN_VALUE = regex.compile(r"\)? ?[:=]| ~?\d[\d.,]* ?m?s")
OPENS_A_BRACKET = r"[^\n\d(\[]{0,12}[(\[](?:in )?"
UNIT_OF_LABEL = regex.compile(rf"(?:{OPENS_A_BRACKET}|(?:[ _](?:latency|time))?(?:[ _]| in )?){TIME}(?!\p{{L}})")
LABEL_TO_VALUE = regex.compile(rf"\)?{IS}{HEDGE}?| {HEDGE}?")
WAIT_AFTER = regex.compile(
    rf"{NUMBER_TAIL}(?: |-(?=second\b))?(?:{TIME}|(?P<minute>m)(?! tok| con| ctx)(?=\d*s?\b)|(?P<hour>h)\b)"
)
WAIT_END = regex.compile(rf"{TIME_END}(?!{A_TOKEN})")
SECONDS_MORE = regex.compile(rf"(?:,? and)? ?(?P<seconds>[1-5]?\d) ?{SECOND}{WORD_END}")
OTHER_TIME = (
    rf"whole|entire|total|e2e|end.to.end|wall|load(?:s|ed|ing| time)|overall|duration|elapsed|finish\w*|complet\w+|"
    rf"think\w*|thought|gen(?:erat\w+)?|decod\w+|answer|{TOKEN_TIME}|"
    rf"(?:2nd|second|next|other|per) token|every|audio|{RATE_UNIT}"
)
ENDS_THE_LABELS_REACH = regex.compile(
    rf"[.!?。] |[|•·]|, (?:as|because|since|so) |(?<!\p{{L}})(?:{OTHER_TIME})(?!\p{{L}})"
)
ANOTHER_KEY = regex.compile(
    r"(?<!\p{L})(?:time|latency|prefill|prompt|eval|pp|tg)(?!\p{L})[^\n\d]{0,16}[:=]|\w=|\b(?:after|over|for) $"
)

# Numbers that belong together

# Joins a number to the next one, whose unit it shares: "20 vs 18 tps", "981/692 tok/s".
JOINING_WORD = r"(?:vs\.?|versus|and|or|(?:up |down )?to|&|compared (?:to|with)|against|instead of|then)"
SHARED_UNIT_JOIN = regex.compile(
    rf"{NUMBER_TAIL}{ASIDE}?(?: ?(?:/|{ARROW}|~|(?<=\d)-(?=\d)) ?| > |,? {JOINING_WORD} |, ){HEDGE}?"
)
SHARES_A_UNIT = regex.compile(rf"{SHARED_UNIT_JOIN.pattern}\d")
# "9,700 t/s at 1024, and 130 t/s": what follows a speed and "at" is where it was measured.
AT_A_LENGTH = regex.compile(r"(?r)(?:/s(?:ec)?|tps|second) (?:at|@) ?")
A_SETTING = regex.compile(
    r"(?r)(?:\b(?:batch|size|threads|ngl|layers|depth|context|ctx|version|temp|on)(?: of| to)? |\s--?[\w-]+ )"
)
IS_A_RANGE = r"(?:rang|var|anywhere|anything|somewhere|fluctuat|get|generates|runs|hovers)\w*(?: \w+)?"
FROM = rf"(?<!{IS_A_RANGE} )\bfrom (?:(?:\p{{L}}+ ){{1,3}}(?:of|at) )?"
CHANGED = rf"\b(?:{CHANGES}|boosted|raised|doubled|previously)(?: (?!to |at |between |{HEDGE_WORD} )[\w%]+){{0,3}} \(?"
CHANGE_BEFORE = regex.compile(rf"(?r)(?:{FROM}|{CHANGED}){HEDGE}{{0,2}}")
RANGE_JOIN = regex.compile(r" ?[-–~] ?~?| to ~?")
RANGES_BEFORE = regex.compile(rf"(?r)\b(?:rang\w+|var(?:y|ies|ied|ying)|anywhere) from {HEDGE}?")
BETWEEN_BEFORE = regex.compile(rf"(?r)(?<!(?:difference|gap) )\bbetween {HEDGE}?")

# Differences

COMPARATIVE = (
    r"(?:faster|slower|quicker|more\b(?! or| than enough)|less|fewer|higher|lower|better|worse|extra|ahead|"
    r"apart|behind(?! an? | the | my ))"
)
CHANGE_NOUN = (
    r"(?:increase|decrease|difference|diff\b|delta|gain|boost|improvement|drop\b|loss|bump|uplift|penalty|gap|"
    r"speed-?up|slowdown|reduction|regression|jump\b|variance|swing|hit\b(?! \w)|advantage|lead\b|spread)"
)
FOR_EACH = r"(?:for (?:every|each)|per) (?:extra |additional )?[\d.]+ ?(?:k|gb)\b"
DIFFERENCE_AFTER = regex.compile(rf" (?:{COMPARATIVE}|(?:speed |performance )?{CHANGE_NOUN}(?! from| ?:)|{FOR_EACH})")
CHANGE_VERB = (
    r"(?:costs?(?: me| you)?|buys you|gain(?:ed|s|ing)?|los(?:es?|t|ing)|add(?:s|ed)?|save[sd]?|"
    r"shave[sd]?(?: off)?)"
)
SCATTER = r"(?:std|stddev|stdev|std dev|standard deviations?|σ|noise|jitter|variance|variation|margin of error)"
SPREAD = rf"(?:give or take|plus or minus|{SCATTER}(?::| of| (?:is|was|are|were|stayed)(?: \p{{L}}+ly)?)?)"
MARGIN = rf"(?:by|extra|additional|another|within|{SPREAD}|{CHANGE_NOUN} (?:of|is|was)(?: only| just)?)"
SIGN = r"(?:(?:^|[\n (|~≈])\+|\(-|± ?|\+/?- ?)"
DIFFERENCE_BEFORE = RarePattern(rf"(?r)(?:\b(?:{CHANGE_VERB}|{MARGIN})(?: an?| less than)? {HEDGE}{{0,2}}|{SIGN}~?)")

# Numbers that are something else

DURATION = r"(?:ms|secs?|seconds?|mins?|minutes?|hours?|hrs?|days?|weeks?|months?|years?)"
MEASURE = rf"(?:[kmgt]i?b|gigs?|[kmg]hz|mts?|watts?|{DURATION}|bits?|bpw|percent|t?flops?|tops|usd|eur|x|points?|db)"
OTHER_RATE = (
    r"(?:(?!tok|t/|tk|pp|tg)\p{L}{2,12}(?:/(?:s|sec|min|h|hr|hour|day)| (?:per|a) sec(?:ond)?)|[frq]ps|[wr]pm|[gm]bps)"
)
PIECES_OF_TEXT = rf"(?:(?:{PHASE} )?tokens?|toks?|words|lines|sentences|paragraphs|pages|context|ctx|prompts)"
PIECES_OF_A_RIG = r"(?:threads?|cores?|channels?|cards?|gpus?|cpus?|sticks?|slots|lanes|nodes)"
PIECES_OF_A_MODEL = r"(?:layers?|experts?|params|billion|million)"
COUNTED = (
    rf"(?:{PIECES_OF_TEXT}|{PIECES_OF_A_RIG}|{PIECES_OF_A_MODEL}|times|steps|models?|runs?|users|requests|of|[bswmgcv])"
)
GLUED_WORD = rf"(?!ish\b|(?:pp|tg|eval)\d*\b|{UNSPACED})[\p{{L}}%°×$€£_=*]"
OTHER_UNIT = regex.compile(
    rf"{GLUED_WORD}|[-–:/]\d|-(?!ish)\p{{L}}|\+? ?(?:{MEASURE}|{OTHER_RATE}|{COUNTED})\b(?!=)| ?[%×*=$€]|"
    r"[.)] (?<=\n ?\d+[.)] )"
)
VERSIONED = r"(?:version|v|gen|pcie|windows|ubuntu|macos|cuda|rocm|python|ddr\d|build|release|driver|since|kernel)"
NUMBERED = r"(?:step|run|test|note|edit|part|top|temp|temperature|cl|device|gpu|turn|round|day|seed|issue|pr)"
OPTION = r"(?:^|\s)--?[\w-]+[ =]"
OTHER_IN_BRACKETS = rf"\((?:{MEASURE}|s|%|w)\)"
# The earlier items of a list under one key: "Time (s): prefill 72.3, decode 51.0".
ITEMS = r"(?:\p{L}+[ :=]+[\d.]+[,;]? +){0,4}"
OTHER_KEY = rf"(?:(?:{OTHER_IN_BRACKETS}|\b{OTHER_RATE}\)?) ?[:=] *(?:{ITEMS}\p{{L}}+ )?~?|\w{OTHER_IN_BRACKETS} )"
A_VARIABLE, OUT_OF = r"_\p{L}+(?:=| = )", r"(?<![\d.])\d\d? (?:out )?of "
NOT_A_QUANTITY = regex.compile(
    rf"(?r)(?:\p{{L}}[-/]|\d[-/:]|{OPTION}|{A_VARIABLE}|{OUT_OF}|[*×÷^\[] ?|\b(?:{VERSIONED}|{NUMBERED}) |{OTHER_KEY})"
)
# "1.92 - slower" and "4: 35 t/s" number their lines.
LABELS_ITS_LINE = regex.compile(r"(?<=(?:^|\n)[-*• ]{0,4}[\d.]+)(?::| [-–—] \p{L})")
OPENS_ITS_LINE = regex.compile(r"(?r)(?:^|\n)[-*• ]{0,4}")
SETTING_IN_HEADER = regex.compile(r"(?r)\| [^|\n]*[a-z_]=")
