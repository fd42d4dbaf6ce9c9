"""HTML as Markdown: a saved page, which is one post, or the body of a forum's post."""

import re
from functools import cache
from html import unescape
from itertools import accumulate
from typing import TYPE_CHECKING

from benchsift.corpus.fields import make_post
from benchsift.corpus.limits import MAX_INDENTING, MAX_NESTING, MAX_TAGS
from benchsift.corpus.post import InputError, Post

if TYPE_CHECKING:
    from html_to_markdown import ConversionOptions

_PAGE_FURNITURE = (
    *("nav", "footer", "button", "select", "svg"),
    *("[role=navigation]", "[role=banner]", "[role=contentinfo]", "[role=search]"),
)
# What Discourse adds to a post: a quotation's byline, a picture's size, and a link's preview.
_POST_FURNITURE = ("div.title", "div.meta", "aside.onebox", "svg")
# The library gives the title only along with a block of metadata in the text.
_TITLE = re.compile(r"<title\b[^<>]*>([^<]*)</title>", re.IGNORECASE)
_INDENTING_TAG = re.compile(r"<(/?)(?:blockquote|[ou]l)\b", re.IGNORECASE)


def page_as_post(html: str, post_id: str) -> Post | None:
    text = to_markdown(html, _PAGE_FURNITURE)
    title = _TITLE.search(html)
    return make_post(post_id, text, title=title and " ".join(unescape(title[1]).split())) if text or title else None


def to_markdown(html: str, without: tuple[str, ...] = _POST_FURNITURE) -> str:
    import html_to_markdown

    _check_size(html)
    try:
        result = html_to_markdown.convert(html, _options(without))
    except (html_to_markdown.ConversionError, ValueError, RuntimeError) as error:
        raise InputError(f"the HTML cannot be read ({error})") from None
    if any(warning.kind == html_to_markdown.WarningKind.DEPTH_LIMIT_EXCEEDED for warning in result.warnings):
        raise InputError(f"the HTML is nested deeper than the limit of {MAX_NESTING} levels")
    return (result.content or "").replace("  \n", "\n").strip()


def _check_size(html: str) -> None:
    tags = html.count("<") - html.count("</")
    if tags > MAX_TAGS:
        raise InputError(f"the HTML has more than the limit of {MAX_TAGS:,} tags")
    steps = (-1 if is_closing else 1 for is_closing in _INDENTING_TAG.findall(html))
    depth = max(accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0))
    if (tags + html.count("\n")) * depth**2 > MAX_INDENTING:
        raise InputError(f"quotations or lists nested {depth} deep are past the limit for HTML of this length")


@cache
def _options(without: tuple[str, ...]) -> "ConversionOptions":
    from html_to_markdown import ConversionOptions, PreprocessingOptions

    return ConversionOptions(
        bullets="-",
        compact_tables=True,
        exclude_selectors=list(without),
        extract_metadata=False,
        # Results are often in a tab that is not the open one.
        hidden_content="reachable",
        max_depth=MAX_NESTING,
        # Its own cleaning drops every <header> and <form>, and with them headings and whole forums.
        preprocessing=PreprocessingOptions(enabled=False),
        skip_images=True,
    )
