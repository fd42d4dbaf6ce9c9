"""Rewrites the tags of a table in HTML as the pipes and line breaks of one in Markdown."""

import regex

TAG = r"(?i:</?(?:table|thead|tbody|tfoot|caption|tr|td|th)(?:\s[^<>]{0,300}+)?>\s*+)"
TAG_NAME = regex.compile(r"</?\w+")
SPAN = regex.compile(r"""(?P<way>col|row)span\s*=\s*["']?(?P<count>\d{1,2})""")


class HtmlTable:
    """Follows a text's tags in order. A cell that spans others is followed, or underlaid, by empty ones."""

    def __init__(self) -> None:
        self._row = self._column = 0
        # For each column, the first row that no cell above reaches into.
        self._free_from: dict[int, int] = {}
        self._closing = ""

    def stand_in(self, tag: str) -> str:
        tag = tag.lower()
        name = TAG_NAME.findall(tag)[0]
        closing, self._closing = self._closing, ""
        if name == "<tr":
            self._row, self._column = self._row + 1, 0
            return f"{closing}\n|"
        if name in ("<td", "<th"):
            return closing + self._open_cell({span["way"]: int(span["count"]) for span in SPAN.finditer(tag)})
        if name in ("<table", "</table"):
            self._free_from.clear()
            return f"{closing}\n\n"
        return closing

    def _open_cell(self, spans: dict[str, int]) -> str:
        first = self._column
        while self._free_from.get(self._column, 0) > self._row:
            self._column += 1
        skipped, width = self._column - first, max(spans.get("col", 1), 1)
        for column in range(self._column, self._column + width) if "row" in spans else ():
            self._free_from[column] = self._row + spans["row"]
        self._column += width
        self._closing = "|" * width
        return "|" * skipped
