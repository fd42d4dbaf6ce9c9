"""A post's text with Markdown's escapes and emphasis seen through, and the way back to the stored offsets."""

import html
from bisect import bisect_right

import regex

from benchsift.extract.text.html_tables import TAG, HtmlTable
from benchsift.extract.text.run_together import with_lines_restored
from benchsift.extract.text.stacked_cells import with_cells_in_rows

ESCAPE = r"\\(?=[!-/:-@\[-`{-~])"
UNDERSCORES = r"(?<!\w)__(?=\S)|(?<=\S)__(?!\w)"
EMPHASIS = r"\*{2,}+|(?<![\w*.\]\\])\*(?=\w)|(?<=[\w)])\*(?![\w*])|(?<!`)`(?!`)|[\u200b\u200c\ufeff]"
# The writer has taken it back.
STRUCK_OUT = r"(?<!~)~~(?=[^\s~]|~\d)(?:[^~\n]|~(?!~)){1,300}+(?<=\S)~~(?!\d)"
ENTITY = r"(?P<entity>&(?:amp|lt|gt|nbsp|quot|#x?[0-9a-fA-F]{2,5});)"
LINK_TARGET = r"\]\((?:https?://|/|\.|#)[^\s)]{0,2000}+\)"
# A hub path names a model; any other address only holds digits that look like names.
ADDRESS = r"https?://(?!(?:huggingface\.co|hf\.co|ollama\.com)/)[^\s)\]|\x22]++"
# Copying a web page runs a unit into the caption under it: "tok/sper user".
GLUED = r"(?P<glued>/s)(?=per |each\b)"
STYLE_TAG = r"</?(?:b|i|em|strong|code|sub|sup|span|font)(?: [^<>]{0,300}+)?>"
FOOTNOTE = r"<sup>[^<>]{1,3}</sup>"
HTML = rf"(?P<table>{TAG})|{FOOTNOTE}|{STYLE_TAG}"
TERMINAL_COLOUR = r"\x1b\[[\d;]{0,20}[mK]"
OPENING = r"(?=[~\x1b\\*_`&\]h/<\u200b\u200c\ufeff])"
MARKDOWN = rf"{STRUCK_OUT}|{ESCAPE}|{EMPHASIS}|{UNDERSCORES}|{ENTITY}|{LINK_TARGET}"
MARKUP = regex.compile(rf"{OPENING}(?:{MARKDOWN}|{ADDRESS}|{GLUED}|{HTML}|{TERMINAL_COLOUR})")
LOOKALIKES = dict(zip("\u00a0\u202f\u2009\u2011\u2010\u2212’‘“”│┃║：，（）", "   ---''\"\"|||:,()", strict=True))


class PlainText:
    """`text` is what the rules read; `source_span` turns its offsets into those of `source`."""

    __slots__ = ("_plain_starts", "_source_starts", "bold_marks", "source", "text")

    def __init__(self, source: str) -> None:
        self.source = source
        self._plain_starts, self._source_starts = [0], [0]
        pieces: list[str] = []
        # Where each `**` was, whether it opened or closed.
        self.bold_marks: set[int] = set()
        table = HtmlTable()
        length = position = 0
        for markup in MARKUP.finditer(source):
            piece = source[position : markup.start()]
            if markup["table"]:
                piece = piece.rstrip() + table.stand_in(markup[0])
            elif markup[0].startswith("**"):
                self.bold_marks.add(length + len(piece))
            else:
                piece += _stand_in(markup)
            pieces.append(piece)
            length += len(piece)
            position = markup.end()
            self._plain_starts.append(length)
            self._source_starts.append(position)
        text = "".join(pieces) + source[position:]
        # Beyond ASCII, `translate` takes ten times as long as all these searches.
        for lookalike, plain in () if text.isascii() else LOOKALIKES.items():
            text = text.replace(lookalike, plain)
        self.text = with_cells_in_rows(with_lines_restored(text, self.bold_marks))

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        return self._source_offset(start), self._source_offset(end - 1) + 1

    def _source_offset(self, offset: int) -> int:
        piece = bisect_right(self._plain_starts, offset) - 1
        return min(self._source_starts[piece] + offset - self._plain_starts[piece], len(self.source) - 1)


def _stand_in(markup: regex.Match[str]) -> str:
    if markup["glued"]:
        return "/s "
    if markup["entity"]:
        return html.unescape(markup[0]).replace("\u200b", "")
    return "]" if markup[0].startswith("]") else ""
