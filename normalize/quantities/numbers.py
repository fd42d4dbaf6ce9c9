"""Numbers as people write them: `1,200`, `6.140,5`, `11 250`, `0,5`, `.8`, `1.2k`, `128K`, `ten`."""

from functools import lru_cache

import regex

from benchsift.normalize.quantities.number_words import read_number_words

# "1,200,000.5", and in India "12,00,000".
GROUPED = r"[1-9]\d{0,2}(?:(?:,\d\d){1,2},\d{3}|(?:[,']\d{3}){1,3})(?!\d)(?:\.\d{1,16})?"
# "6.140,5" and "1.200.000". One dot alone is a decimal point.
DOTTED = r"[1-9]\d{0,2}\.\d{3}(?:(?:\.\d{3}){1,2}(?:,\d{1,3})?|,\d\d?)(?![.,]?\d)"
# "11 250". It is no part of NUMBER: only what stands around it tells it from two numbers.
SPACED = r"[1-9]\d{0,2}(?: \d{3}){1,2}(?:[.,]\d\d?)?"
DECIMAL_COMMA = r"(?:\d{1,7},\d\d?|0,\d{3}|\d{1,7},\d{4,16})(?![\d,.]?\d)"
PLAIN = r"\d{1,10}(?:\.\d{1,16})?|\.\d{1,4}"
NUMBER = rf"(?:(?=\d+[.,']\d)(?:{GROUPED}|{DOTTED}|{DECIMAL_COMMA})|{PLAIN})(?!\d)"

WHOLE_NUMBER = regex.compile(
    rf"(?:(?P<grouped>{GROUPED})|(?P<dotted>{DOTTED})|(?P<other>{DECIMAL_COMMA}|{PLAIN}|{SPACED})) ?(?P<scale>[km])?"
)
SCALES = {None: 1, "k": 1_000, "m": 1_000_000}


@lru_cache(maxsize=4096)
def _plainly(text: str) -> tuple[str, int] | None:
    """The digits as `float` reads them, and their scale."""
    match = WHOLE_NUMBER.fullmatch(" ".join(text.lower().split()))
    if match is None:
        return None
    if match["grouped"]:
        return match["grouped"].replace(",", "").replace("'", ""), SCALES[match["scale"]]
    digits = match["dotted"].replace(".", "") if match["dotted"] else match["other"].replace(" ", "")
    return digits.replace(",", "."), SCALES[match["scale"]]


@lru_cache(maxsize=4096)
def read_number(text: str) -> float | None:
    if (plain := _plainly(text)) is None:
        return read_number_words(text.strip().lower())
    digits, scale = plain
    return round(float(digits) * scale, 6)


@lru_cache(maxsize=4096)
def read_token_count(text: str, *, window: bool = False) -> int | None:
    """Windows are set in powers of two, so a `window` of "32k" is 32,768 tokens. A prompt of "32k" is 32,000."""
    number = read_number(text)
    if number is None:
        return None
    scale = SCALES.get(text.strip()[-1].lower(), 1)
    written = number / scale
    if window and scale > 1 and written.is_integer() and int(written).bit_count() == 1:
        return int(written) * (1024 if scale == 1_000 else 1024 * 1024)
    return round(number)


def precision_of(text: str) -> float:
    """The size of the last written digit: 0.01 for "9.80", 100 for "1.2k"."""
    digits, scale = _plainly(text) or (str(read_number(text)).removesuffix(".0"), 1)
    return scale / float(10 ** len(digits.partition(".")[2]))


def completed_low_end(low: str, high: str) -> str:
    """A range may write its scale once: "1-2k" starts at "1k", and "4-500" at "400"."""
    least, most = read_number(low) or 0, read_number(high) or 0
    if high.endswith("k") and not low.endswith("k") and least * 1000 < most:
        return f"{low}k"
    is_hundreds = len(low) == 1 and len(high) == 3 and high.endswith("00") and 0 < most / 100 - least <= 2
    return f"{low}00" if is_hundreds else low
