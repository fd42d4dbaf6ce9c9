"""A page saved from the browser: the posts of a site that `pages.toml` describes, or else one post."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from benchsift.corpus.content import Content
from benchsift.corpus.fields import make_post
from benchsift.corpus.limits import MAX_RECORD_CHARS, too_long
from benchsift.corpus.post import InputError, Item, Post
from benchsift.corpus.sites.reddit_ids import PREFIXES, SUBMISSION, full_url, ids_in_permalink
from benchsift.corpus.values.date_order import Dates
from benchsift.corpus.values.html import page_as_post, to_markdown

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

    from benchsift.corpus.sites.descriptions import SavedPage

# The header of MHTML, in which a browser saves a page with its pictures.
SINGLE_FILE = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n){0,20}){0,10}Content-Type: multipart/related")
_LAST_NUMBER = re.compile(r"(?<!\d)(\d+)\D*$")


def read_page(content: Content, post_id: str) -> Iterator[Item]:
    from benchsift.corpus.sites.descriptions import pages

    html, broken = content.whole_text(MAX_RECORD_CHARS, too_long("page"))
    if SINGLE_FILE.match(html):
        html = _page_in_single_file(html)
    # This comes first also for a thread, as it holds the page to the limits.
    whole = page_as_post(html, post_id)
    threads = [thread for site in pages().saved if site.mark in html and (thread := _Thread(html, site)).has_posts]
    if readable := next((thread for thread in threads if thread.has_text), None):
        yield from readable.items()
    elif whole:
        yield whole
        if threads:
            yield f"read as one post, as the text of its posts is not where {threads[0].name} used to put it"
    if broken:
        yield broken


def _page_in_single_file(text: str) -> str:
    import email.policy

    try:
        parts = email.message_from_bytes(text.encode(), policy=email.policy.default).walk()
        page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    except RecursionError:
        page = None
    if page is None or not isinstance(data := page.get_payload(decode=True), bytes):
        raise InputError("the file holds no page")
    return Content(iter([data]), None).whole_text(MAX_RECORD_CHARS, too_long("page"))[0]


class _Thread:
    def __init__(self, html: str, site: "SavedPage") -> None:
        from selectolax.lexbor import LexborHTMLParser

        self._site = site
        self._page = LexborHTMLParser(html)
        self._nodes = {node.mem_id: node for node in self._page.css(site.post)}
        self._dates = Dates(day_first=site.day_first)
        self._matches = cache(self._first_match_in_each_post)
        self._starts_a_thread = site.is_thread and not (site.later_page and self._page.css_matches(site.later_page))
        self.name = site.name
        self.has_posts = bool(self._nodes)

    @property
    def has_text(self) -> bool:
        return any(self._matches(selector).keys() - {None} for selector in self._site.text)

    def items(self) -> Iterator[Item]:
        return self._dates.settled(self._posts())

    def _posts(self) -> Iterator[Item]:
        posts: dict[int | None, Post] = {}
        opening = last = None
        for key, node in self._nodes.items():
            try:
                posts[key] = last = self._post(node, posts.get(self._post_around(node)), opening, last)
            except InputError as error:
                yield error
                continue
            if self._opens_thread(last.id, opening):
                opening = last
            yield last

    def _post(self, node: "LexborNode", around: Post | None, opening: Post | None, last: Post | None) -> Post:
        site = self._site
        post_id, parent = self._id(node, site.id), self._id(node, site.parent_id) or (around and around.id)
        url = self._value(node, site.url)
        title = self._value(node, site.title)
        if self._opens_thread(post_id, opening):
            title = title or self._page_title()
        elif site.is_thread:
            thread_in_url, id_in_url = ids_in_permalink(url)
            post_id, parent = post_id or id_in_url, parent or thread_in_url or (opening and opening.id)
        author = self._value(node, site.author)
        return make_post(
            post_id,
            self._text(node),
            title=title,
            parent_id=parent,
            author=last.author if last and not author and site.author_carries_on else author,
            url=full_url(url),
            created=self._dates.read(self._value(node, site.created)),
            edited=self._dates.read(self._value(node, site.edited)),
            nesting=around.nesting + 1 if around else 0,
        )

    def _opens_thread(self, post_id: str | None, opening: Post | None) -> bool:
        """Reddit's ids tell, and one of its pages may hold many threads. Elsewhere it is the page's first post."""
        if post_id and post_id.startswith(PREFIXES):
            return post_id.startswith(SUBMISSION)
        return self._starts_a_thread and opening is None

    def _page_title(self) -> str | None:
        found = map(self._page.css_first, self._site.page_title)
        return next((node.text().strip() for node in found if node is not None), None)

    def _text(self, node: "LexborNode") -> str:
        found = (self._matches(selector).get(node.mem_id) for selector in self._site.text)
        html = next((match.html or "" for match in found if match is not None), "")
        return to_markdown(html.replace("\n", "<br>") if self._site.keeps_line_breaks else html)

    def _id(self, node: "LexborNode", places: Sequence[str]) -> str | None:
        value = self._value(node, places)
        if not value or not self._site.number_as:
            return value
        number = _LAST_NUMBER.search(value)
        return number and self._site.number_as.format(number[1])

    def _value(self, node: "LexborNode", places: Sequence[str]) -> str | None:
        """A place is a selector, whose text is meant, or `selector@attribute`, or the post's own `@attribute`."""
        for place in places:
            selector, _, attribute = place.partition("@")
            match = self._matches(selector).get(node.mem_id) if selector else node
            if match is not None and (value := match.attributes.get(attribute) if attribute else match.text().strip()):
                return value
        return None

    def _first_match_in_each_post(self, selector: str) -> dict[int | None, "LexborNode"]:
        """A reply lies inside the comment that it answers, and its parts are not that comment's."""
        return {self._post_around(match): match for match in reversed(self._page.css(selector))}

    def _post_around(self, node: "LexborNode") -> int | None:
        parent = node.parent
        while parent is not None and parent.mem_id not in self._nodes:
            parent = parent.parent
        return None if parent is None else parent.mem_id
