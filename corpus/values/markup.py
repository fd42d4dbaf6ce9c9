"""The ways in which sites mark up a post's text, each turned into Markdown."""

import html
import re
from collections.abc import Callable
from textwrap import indent

from benchsift.corpus.fields import as_text
from benchsift.corpus.values.html import to_markdown

# Hacker News has no markup for quotations and lists, so people type Markdown's, which the conversion escapes.
_ESCAPED_MARK = re.compile(r"^(\d*)\\(?=[-+*>.])", re.MULTILINE)


def _from_html(value: object) -> str:
    return to_markdown(as_text(value, "text"))


def _from_telegram(value: object) -> str:
    """A string, or a list of strings and marked pieces."""
    return "".join(map(_telegram_piece, value)) if isinstance(value, list) else as_text(value, "text")


def _telegram_piece(piece: object) -> str:
    if not isinstance(piece, dict):
        return as_text(piece, "text")
    text = as_text(piece.get("text"), "text")
    match piece.get("type"):
        case "pre":
            return f"\n```\n{text}\n```\n"
        case "blockquote":
            return f"{indent(text, '> ')}\n\n"
        case "strikethrough":
            return f"~~{text}~~"
    return text


MARKUPS: dict[str, Callable[[object], str]] = {
    "entities": lambda value: html.unescape(as_text(value, "text")),
    "html": _from_html,
    "hacker_news": lambda value: _ESCAPED_MARK.sub(r"\1", _from_html(value)),
    "telegram": _from_telegram,
}
