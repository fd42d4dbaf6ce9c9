"""What a cell of a table looks like once the padding is gone that set it apart."""

import regex

from benchsift.normalize.quantities.patterns import RATE_UNIT

NUMBER = r"[-+~≈<>$]?\d[\d.,]*+(?<![.,])"
MEASURE = rf"(?i:{RATE_UNIT}|m?s|secs?|[GM]i?B|tokens|tok|[%x×W]|°C|(?<= )B|(?<=\d)[kG])"
NO_RESULT = r"(?:[-–—]|[nN]/[aA]|OOM)"
REMARK = r"(?: ++\([^()]{1,24}\))"
VALUE = (
    rf"(?<!\S)(?:(?:\d+m(?=\d))?{NUMBER}(?:[-–/]{NUMBER})?(?: *+± *+{NUMBER})?(?: ?{MEASURE}(?!\S))?+{REMARK}?+)(?!\S)"
)
VALUES = regex.compile(rf"{VALUE}|(?<!\S){NO_RESULT}(?!\S)")
RUN = regex.compile(rf"{VALUE}(?: ++(?:{VALUE}|{NO_RESULT}(?!\S)))*+")
PHASE = r"(?:pp|tg)\d*k?|prefill|decode|gen(?:eration)?"
SPEED_WORD = rf"(?<![\p{{L}}\d])(?:{PHASE}|ttft|first token|speed|throughput|eval[ _]rate)(?![\p{{L}}\d])"
# A unit after a number is that number's, and heads nothing.
SPEED_HEAD = regex.compile(rf"(?i)(?<!\p{{L}}|(?<![\p{{L}}\d@]|\p{{L}}-[\d.]*)[\d.]+ ?){RATE_UNIT}|{SPEED_WORD}")

DIGITS = regex.compile(r"[-+~≈<>–\d ]|,(?=\d{3})|(?<=\d)k$")

SPEED = regex.compile(rf"(?i)(?<![\p{{L}}\d@]|\p{{L}}-[\d.]*)\d[\d.,]{{0,12}}(?<![.,])k?\+? ?{RATE_UNIT}")

UNIT = rf"(?:{RATE_UNIT}|m?s|sec|[gm]i?b|%)"
QUALIFIER = r"(?:s_pp|s_tg|s|pp\d*|tg\d*|prompt|prefill|gen\w*|decode|output|input|eval|speed|total|agg\w*)"
STATISTIC = r"(?:avg|average|mean|median|peak|min|max|p\d\d)"
NOUN = r"(?:processing|eval|speed|rate|time|tokens|toks?|size|len|length|used|usage|latency|throughput)"
WITH_ITS_UNIT = r"(?i:time to first token|\S+ (?:in|per) (?=tok|sec|ms)\S++)"
HEAD_WORD = regex.compile(rf"(?:{WITH_ITS_UNIT}|\S++)(?: ++[(\[][^()\[\]]{{1,20}}[)\]]){{0,2}}(?: @ ?\S++)?")
# These head words, so they stand over no value.
TEXT_HEAD = regex.compile(
    r"(?i)notes?|comments?|remarks?|status|verdict|winner|quality|model|backend|type|quant|flags|commit"
)
# Two neighbouring words of one heading, the surest first.
ONE_HEAD = tuple(
    regex.compile(rf"(?i){pair}")
    for pair in (
        rf"(?:{QUALIFIER}|{STATISTIC}|{NOUN})\W? {RATE_UNIT}.*|(?:t(?:_pp|_tg)?|ttft|time|latency) m?s",
        rf"{STATISTIC} (?:ttft|tpot|itl|latency|speed|mem|vram).*|eval rate.*|\S+ (?:duration|throughput \(.*)",
        r"prompt (?:processing|eval).*|(?:token|text) gen.*|(?:pp|tg|prefill|decode|gen\w*) (?:speed|rate).*",
        r"[a-z]{1,4} \d{3,4}\w{0,2}|\S*\d\w? (?:ti|xtx?|super|max|pro|ultra)",
        rf"(?!{UNIT} )\S+ {UNIT}",
        rf"{STATISTIC} (?!{STATISTIC}).+",
        rf"(?!{UNIT} )\S+ {NOUN}\b.*",
        rf"\S+ {STATISTIC}",
    )
)
SURE_PAIRS = 4
LONGEST_CAPTION = 200


def headings(line: str, wanted: int) -> list[tuple[int, int]]:
    """The spans of a header's headings. Words are joined where they plainly belong together, or while too many."""
    words = [word.span() for word in HEAD_WORD.finditer(line)]
    joined: set[int] = set()
    for rank, pair in enumerate(ONE_HEAD):
        for index in range(len(words) - 1, 0, -1):
            is_needed = rank < SURE_PAIRS or len(words) - len(joined) > wanted
            if is_needed and pair.fullmatch(line, words[index - 1][0], words[index][1]):
                joined.add(index)
    heads: list[tuple[int, int]] = []
    for index, (start, end) in enumerate(words):
        heads.append((heads.pop()[0] if index in joined else start, end))
    return heads


def form_of(value: str) -> str:
    """What the values of one column have in common: their unit, a spread, and whether they have decimals."""
    return DIGITS.sub("", value.partition(" (")[0].lower())


def announces_speeds(line: str) -> bool:
    """Whether a line may be the caption of bare speeds."""
    return len(line) <= LONGEST_CAPTION and SPEED_HEAD.search(line) is not None and not SPEED.search(line)
