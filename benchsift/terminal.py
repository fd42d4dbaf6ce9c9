"""Makes users' text safe to show in a terminal."""

import re

# Control codes but for tab and newline, line separators, the marks that reorder text, and lone surrogates.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Puts one visible character in place of each that a terminal would obey, so that spans still fit.

    Give the result to Rich or Textual as a `Text`, never as markup.
    """
    return UNSAFE.sub(_picture, text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _picture(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"
