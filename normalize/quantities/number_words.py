"""Numbers in English words, up to the thousands: "half a", "thirty-five", "twelve hundred", "zero point eight"."""

import regex

ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
VALUES = dict(zip((*ONES, *TEENS, *TENS), (*range(1, 20), *range(20, 100, 10)), strict=True)) | {"dozen": 12}
SCALES = {"hundred": 100, "thousand": 1000}

SMALL = rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{'|'.join(ONES)}))?|{'|'.join((*TEENS, *ONES))})"
HUNDREDS = rf"(?:(?:{SMALL}|a) hundred(?: (?:and )?{SMALL})?|{SMALL})"
THOUSANDS = rf"(?:{HUNDREDS}|a) thousand(?: (?:and )?{HUNDREDS})?"
DECIMAL = rf"(?:(?:{HUNDREDS}|zero|nought|oh) )?point(?: (?:zero|oh|{'|'.join(ONES)})){{1,3}}"
NUMBER_IN_WORDS = rf"(?:half an?|a dozen|{DECIMAL}|{THOUSANDS}|{SMALL} and a half|{HUNDREDS})"
# The last word of any number in words.
LAST_WORDS = frozenset({*VALUES, *SCALES, "a", "an", "half", "zero", "oh"})


def read_number_words(lower: str) -> float | None:
    if not regex.fullmatch(NUMBER_IN_WORDS, lower):
        return None
    whole, _, decimals = lower.partition("point")
    digits = "".join(str(VALUES.get(word, 0)) for word in decimals.split())
    return round(_whole(whole) + float(f"0.{digits}"), 3)


def _whole(lower: str) -> float:
    total = 0.5 if "half" in lower else 0.0
    group = 0
    for word in lower.replace("-", " ").split():
        if word == "thousand":
            total, group = total + (group or 1) * SCALES[word], 0
        elif word == "hundred":
            group = (group or 1) * SCALES[word]
        else:
            group += VALUES.get(word, 0)
    return total + group
