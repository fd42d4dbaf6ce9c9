"""Numbers as people write them: `1,200`, `0,5`, `.8`, `1.2k`, `128K`, `ten`."""

import regex

from benchsift.normalize.quantities.number_words import read_number_words

GROUPED = r"[1-9]\d{0,2}(?:[,']\d{3}){1,3}(?!\d)(?:\.\d{1,16})?"
DECIMAL_COMMA = r"(?:\d{1,7},\d\d?|0,\d{3})(?![\d,.]?\d)"
PLAIN = r"\d{1,10}(?:\.\d{1,16})?|\.\d{1,4}"
NUMBER = rf"(?:{GROUPED}|{DECIMAL_COMMA}|{PLAIN})(?!\d)"

WHOLE_NUMBER = regex.compile(rf"(?:(?P<grouped>{GROUPED})|(?P<other>{DECIMAL_COMMA}|{PLAIN})) ?(?P<scale>[km])?")
SCALES = {None: 1, "k": 1_000, "m": 1_000_000}


def read_number(text: str) -> float | None:
    lower = text.strip().lower()
    match = WHOLE_NUMBER.fullmatch(lower)
    if match is None:
        return read_number_words(lower)
    digits = (
        match["grouped"].replace(",", "").replace("'", "") if match["grouped"] else match["other"].replace(",", ".")
    )
    return round(float(digits) * SCALES[match["scale"]], 6)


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
    match = WHOLE_NUMBER.fullmatch(text.strip().lower())
    if match is None:
        return 1.0
    digits = match["grouped"] or match["other"].replace(",", ".")
    return SCALES[match["scale"]] / float(10 ** len(digits.partition(".")[2]))
