"""The patterns for a table's labels and cells. Their words are in `cues/columns.toml`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, TypeVar

import regex

from benchsift.gazetteers.columns import ColumnWords, Holds
from benchsift.gazetteers.loader import read_data
from benchsift.normalize.quantities.numbers import GROUPED, SPACED
from benchsift.normalize.quantities.patterns import RATE_UNIT
from benchsift.normalize.quantities.spellings import WORDS as UNIT_WORDS
from benchsift.normalize.quantities.spellings import one_of

Value = TypeVar("Value")

WORDS = ColumnWords.model_validate(read_data("cues/columns"))
JOINT = regex.compile(r"[ _-]")
# "GenerationSpeed" is two words. A sign, and a script with no spaces, need no gap.
LETTER = r"[\p{Latin}\p{Cyrillic}]"
EDGE = rf"(?:(?<!{LETTER})|(?!{LETTER})|(?<=\dK)|(?<=\p{{Ll}}{{2}})(?=\p{{Lu}}\p{{Ll}}))"


def any_of(phrases: Iterable[str]) -> str:
    return f"{EDGE}(?i:{one_of(phrases, '[ _-]?')}){EDGE}"


class Cues(Generic[Value]):
    """Finds phrases as they were written, each with its key."""

    def __init__(self, phrases: Mapping[Value, Iterable[str]]) -> None:
        self._values = {JOINT.sub("", phrase): value for value, alike in phrases.items() for phrase in alike}
        self._pattern = regex.compile(any_of(phrase for alike in phrases.values() for phrase in alike))

    def find(self, text: str) -> Iterator[tuple[Value, regex.Match[str]]]:
        for match in self._pattern.finditer(text):
            if (value := self._values.get(JOINT.sub("", match[0].lower()))) is not None:
                yield value, match


HOLDS, SCOPES = Cues(WORDS.holds), Cues(WORDS.scope)
# Each metric's phrase comes with whether it is sure.
METRICS = Cues[tuple[str, bool]](
    {(metric, True): phrases for metric, phrases in WORDS.metric.items()}
    | {(metric, False): phrases for metric, phrases in WORDS.hint.items()}
)
# Within a remark, only its first word counts: "(estimated)", but not "(as expected)".
ESTIMATE = regex.compile(rf"{any_of(WORDS.estimate)}(?<!\([^()]*\s[^()\s]*)")
ASKING = regex.compile(rf"\?$|{any_of(WORDS.asking)}")
VARIANT = regex.compile(rf"{any_of(WORDS.variant)}|(?i:\b(?:run|try|trial|test|pass|round) ?#?\d\b|\bp[59]\d\b)")
# The dollars around a formula are no price.
FORMULA_MARK = r"\$(?=[a-z\\][^$]{0,40}\$)|(?<=\$[a-z\\][^$]{0,40})\$"
# "PP=2" counts a pipeline's stages, and "8k prompt" tokens.
NO_CUE = regex.compile(
    rf"{any_of(WORDS.ignore)}|{FORMULA_MARK}|(?i:\bpp ?= ?\d\b|(?<![a-z])pp ?[1-8]\b(?![.,]\d| ?k)|\bgen ?[1-6]\b)"
)
AFTER_A_LENGTH = regex.compile(r"(?ri)(?:\dk|\d{3})[ -](?:tok\w* )?")
WORD = regex.compile(rf"{LETTER}{{2,}}")
REMARK = regex.compile(r"[(\[][^()\[\]]*+[)\]]")
PAIR_MARK = regex.compile(r"[^/\p{L}]{0,8}(?:(?i:t|tok)/s\W{0,2})?/ ?")
PAIR_IN_A_REMARK = regex.compile(rf"[^()]{{0,12}}\((?:pp|tg|\w+ {RATE_UNIT})\)")
INWARDS = regex.compile(r"(?<=/s |tps[ _]|^)in$")
SUM_MARK = regex.compile(r" ?\d{0,6} ?\+ ?")
OTHER_RATE = regex.compile(r"(?:\p{L}\d?/| per )(?:s|sec|second|min|h)\b")
# A number before a unit makes it a value, as in "baseline (31.5 t/s)" and "after 60 s", but not in "pp512 t/s".
VALUE_BEFORE = regex.compile(r"(?r)(?:(?<![\w.-])\d+\.\d+|[~(]\d{1,3}) ?")
NUMBER_BEFORE = regex.compile(r"(?r)(?<![\p{L}\d])\d[\d.,]*[kK]?[ -]?(?:(?i:gb|w) )?")
# "Min" is more often the least than a minute, and the "s" of "Q4_K_S" no second.
NO_TIME = regex.compile(r"(?<![(\[]|time )\b(?:min|second)\b|(?<=_k_|\d_|-|^)s\b(?!$)|(?<=_k_|\d_|-)s$")
NUMBER_AFTER = regex.compile(r" ?[=:#]? ?\d")
BENCH_TEST = regex.compile(r"(?<![a-z])(?:pp|tg)(?:[ -]?[(@]?\d\d|-?\dk)")

COUNT = rf"(?P<count>(?:{GROUPED}|\d{{1,7}}(?:\.\d\d?(?= ?k))?)(?: ?k(?![a-z]{{1,2}}\b)|m\b)?)(?![\d%]|[.,]\d)"
NO_OTHER_UNIT = r"(?! ?(?:[gm]i?b|[gm]hz|w|b|m?s|x|t/s|tok/s|bits?|bpw)\b)"
ALONE = r"(?<![\w.,-])"
TOKENS = r"(?:[ -]?tok(?:en)?s?\b)?"
OPENS_A_SIZE = r"(?:^|\(|(?:/s|ttft|tg|pp|gen|decode|prefill) )~?"
LONG = r"(?=[\d.]+ ?k|[\d,]{3}|0\b)"


def _counted(holds: Holds) -> tuple[str, str]:
    """The count before its word, and after it."""
    words = any_of(word for word in WORDS.holds[holds] if len(word) > 2)
    return rf"{ALONE}{COUNT}x?{TOKENS}[ -]?{words}", rf"{words} ?[=:(]? ?~?{COUNT}{NO_OTHER_UNIT}"


# How a label in lower case gives a count of its own. The first that fits wins.
SIZES = tuple(
    (holds, regex.compile(pattern))
    for holds, patterns in (
        (Holds.DEPTH, (rf"(?:(?<![a-z\d])d=?|@ ?pp-?){LONG}{COUNT}", *_counted(Holds.DEPTH))),
        (Holds.DEPTH, (rf"(?:@|\bat\b) ?~?{LONG}{COUNT}(?={TOKENS} ?(?:$|[(),]|ctx|context|t/s|tok/s))",)),
        (
            Holds.PROMPT,
            (rf"(?<![a-z\d])(?:pp[ -]?\(?|p=?(?=\d+k?[/,] ?[gn]))(?=\d\d|\dk){COUNT}", *_counted(Holds.PROMPT)),
        ),
        (Holds.PROMPT, (rf"(?:prefill|prompt|pp)[^()]{{0,24}}\({LONG}{COUNT}{TOKENS}\)",)),
        (Holds.CONTEXT, _counted(Holds.CONTEXT)),
        (Holds.TOKENS, _counted(Holds.TOKENS)),
        (
            Holds.TOKENS,
            (rf"{OPENS_A_SIZE}(?=[\d.]+ ?k){COUNT}{TOKENS}(?= *$|\)| t|(?<=k)\p{{L}})",),
        ),
    )
    for pattern in patterns
)
REQUESTS = tuple(
    regex.compile(pattern)
    for pattern in (
        *_counted(Holds.CONCURRENCY),
        rf"{ALONE}{COUNT}[ -](?:user|stream|client|agents?|slots?|sessions?)\b",
        rf"{ALONE}(?=(?:1|2|4|8|16|32|64) ){COUNT} req(?:uest)?s?\b",
        rf"(?<![\w-])(?:c ?=? ?|b ?= ?|(?:bs|np|batch(?:ed| size)?) ?[=:(]? ?)(?=\d\d?\b|1\d\d\b){COUNT}",
    )
)
SINGLE = regex.compile(r"\bsingle[ -](?:stream|user|request)\b")
LEADING_COUNT = regex.compile(rf"(?:[~≈@]|(?:[cdbx]|pp|bs)=?)? ?{COUNT}(?:x\b)?{NO_OTHER_UNIT}")
# Tokens in and out, as benchmarks name a workload.
IN_AND_OUT = regex.compile(r"(?i)(?:\d{3,6}|\d{1,3}k) ?/ ?(?:\d{2,4}|\dk)")
SEVERAL_COUNTS = regex.compile(r"\W?[\d.,]+k? ?(?:[-–→]|->|to) ?~?\d")
CORNER_MARK = regex.compile(r" ?[\\↓×] ?| / ")
NO_TOKENS = regex.compile(r"(?:empty|none|zero|fresh)\b")

CELL_LEAD = regex.compile(r"(?:[^\p{L}\d+(.$€£#−-]|(?:about|up to|approx|ca|avg|max|min|peak)\.?:? ){0,6}")
NOT_BARE = r"(?:x|[kmg]?i?b|ms?|s|w|tok(?:en)?s?|sec\w*|min\w*|req\w*|[gm]hz|bits?)\b"
AFTER_BARE = regex.compile(
    rf"\+?\*?(?:$| ?[(/→,]| ?->| ?<br ?/?>| ?(?!-\p{{L}})[^\p{{L}}\d\s%×÷°]| (?!{NOT_BARE})\p{{L}}|(?:t|tk)/?s\b)"
)
# A number with decimals may have a long remark after it: "18.9 — no reason to go lower".
REMARK_AFTER = regex.compile(r"(?<=\.\d+)(?: [-–—] | \()")
TOKENS_AFTER = regex.compile(r"[ -]?tok(?:en)?s?\b")
IN_THOUSANDS = regex.compile(rf"(?P<low>{SPACED})")
PLAIN_NUMBER = regex.compile(r"\d{1,7}(?:\.\d{1,6})?")
HAS_A_RESULT = regex.compile(r"[:=] ?~?\d+\.\d")
PERPLEXITY = regex.compile(r"(?i)\b(?:ppl|perplexity|kld)\b")
SUM = regex.compile(r"(?i)\bagg")
TRAINING = regex.compile(any_of(WORDS.training))
TIME_PART = regex.compile(any_of(UNIT_WORDS.parts_of_token_time))
OUT_OF = regex.compile(r"\d{1,2}(?:\.\d)? ?/ ?(?:5|10)$")
