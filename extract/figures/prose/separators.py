"""Reads "6.140" and "48,938" as their post does: beside "104,3 t/s", a dot parts thousands and a comma decimals."""

import regex

from benchsift.extract.figure import Figure

THREE_AFTER_A_MARK = regex.compile(r"[1-9]\d{0,2}([.,])\d{3}")
DECIMALS = regex.compile(r"\d([.,])\d\d?$")
# Where no speed has decimals, sizes and times show the writer's habit.
OTHER_DECIMALS = regex.compile(r"(?<=(?<![\w.,])\d{1,3})([.,])\d\d? ?(?:gi?b|ghz|m?s|sec|%)(?![a-z])")


def settle_separators(figures: list[Figure], lower: str) -> None:
    written = [(figure, lower[figure.start : figure.end]) for figure in figures]
    if not any("," in text for _, text in written):
        return
    marks = {decimals[1] for _, text in written if (decimals := DECIMALS.search(text))}
    if (marks or {decimals[1] for decimals in OTHER_DECIMALS.finditer(lower)}) != {","}:
        return
    for figure, text in written:
        if figure.rule != "time a token" and (unclear := THREE_AFTER_A_MARK.fullmatch(text)):
            factor = 1000 if unclear[1] == "." else 0.001
            figure.value, figure.precision = round(figure.value * factor, 6), figure.precision * factor
