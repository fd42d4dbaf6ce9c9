"""Reddit calls one post `1abcde` in its own record and `t3_1abcde` in its replies. Here both become the second."""

import re
from collections.abc import Iterable, Set

SITE = "https://www.reddit.com"
COMMENT, SUBMISSION = "t1_", "t3_"
PREFIXES = (COMMENT, SUBMISSION)

_PERMALINK = re.compile(
    r"(?:https?://[^/]+)?/(?:r|u|user)/[^/]+/comments/(?P<thread>[0-9a-z]+)(?:/[^/]*/(?P<comment>[0-9a-z]+)/?(?:\?|$))?"
)
# Reddit counts in base 36. Fewer than seven digits with no letter are a row's number.
_ANY_ID = re.compile(r"(?!\d{1,6}$)[0-9a-z]{1,12}")
_LIKELY_ID = re.compile(r"(?=.*\d)(?=.*[a-z])[0-9a-z]{5,7}")
# What a script counts up by itself, and starts again in the next file.
_COUNTER = re.compile(r"(?:post|row|item|id|msg|comment|reply)\d+|[a-z](?:\d{1,4}|00\d+)")
_RECENT_COMMENT_ID = re.compile(r"[g-z][0-9a-z]{6}")
# The ids of submissions have begun with a 1 since 2022.
_SUBMISSION_ID = re.compile(r"(?=.*[a-z])1[0-9a-z]{5,6}")
_REDDITS_COLUMNS = frozenset(("subreddit", "subredditname", "linkid", "parsedid", "parsedpostid", "issubmitter"))
_SCRIPTS_COLUMNS = frozenset(("selftext", "score", "upvoteratio", "numcomments", "createdutc", "submissionid"))


def ids_in_permalink(url: object) -> tuple[str | None, str | None]:
    """The ids of the thread and of the comment that an address names."""
    if not isinstance(url, str) or "/comments/" not in url or not (match := _PERMALINK.match(url)):
        return None, None
    return SUBMISSION + match["thread"], match["comment"] and COMMENT + match["comment"]


def full_url(url: object) -> object:
    return SITE + url if isinstance(url, str) and url.startswith(("/r/", "/u/", "/user/")) else url


def is_row_number(post_id: str) -> bool:
    return post_id.isdecimal() and not _ANY_ID.fullmatch(post_id)


def unescape(text: object) -> object:
    """Reddit escapes only these three. A full unescape would turn the `&copy=1` of a link into a symbol."""
    if not isinstance(text, str):
        return text
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def has_reddits_keys(keys: Set[str]) -> bool:
    """Whether a record has its keys as the API names them."""
    if "id" not in keys or "text" in keys:
        return False
    if "selftext" in keys:
        return not keys.isdisjoint(("subreddit", "permalink", "created_utc"))
    return "body" in keys and ("subreddit" in keys or "link_id" in keys)


class RedditIds:
    """Completes the ids in a table of a script's own making, as far as the table shows them to be Reddit's."""

    def __init__(self, keys: Set[str], plain_keys: Set[str], urls: Iterable[object], known: dict[str, str]) -> None:
        """`known` has the full form of bare ids, for all the records of one file."""
        self.known = known
        self._has_reddits_keys = has_reddits_keys(keys)
        # A row has a bare id beside a full one.
        self.shows_prefixes = False
        self.has_reddits_threads = False
        self._names_reddit = not plain_keys.isdisjoint(_REDDITS_COLUMNS) or any(
            ids_in_permalink(url)[0] for url in urls
        )
        self._is_likely = self._names_reddit or not plain_keys.isdisjoint(_SCRIPTS_COLUMNS)

    @property
    def is_certain(self) -> bool:
        return self._has_reddits_keys or self.shows_prefixes

    def of_submission(self, given: str) -> str:
        if given not in self.known and (
            _SUBMISSION_ID.fullmatch(given)
            or (self._may_be_id(given) and (self.is_certain or (self._is_likely and _LIKELY_ID.fullmatch(given))))
        ):
            self.known[given] = SUBMISSION + given
        return self.known.get(given, given)

    def of_comment(self, given: str) -> str:
        if given in self.known:
            return self.known[given]
        is_likely = (
            self.is_certain
            or (self._names_reddit and len(given) >= len("abcde"))
            or (self.has_reddits_threads and _RECENT_COMMENT_ID.fullmatch(given))
        )
        return COMMENT + given if is_likely and self._may_be_id(given) else given

    def of_parent(self, given: str, thread: str | None) -> str:
        if thread and given == thread.removeprefix(SUBMISSION):
            return thread
        if not thread and (self.is_certain or self._names_reddit) and _SUBMISSION_ID.fullmatch(given):
            return self.of_submission(given)
        return self.of_comment(given)

    def _may_be_id(self, given: str) -> bool:
        return bool(_ANY_ID.fullmatch(given)) and (self.shows_prefixes or not _COUNTER.fullmatch(given))
