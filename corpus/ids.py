"""What the warehouse needs to know to store one post once, whichever files bring it."""

import re

_SITE_WIDE = re.compile(r"t[13]_[0-9a-z]+|https?://\S+|(?:hn|discord):[0-9]+|youtube:[\w.-]{11,}")
_STUBS = ("[deleted]", "[removed]", "[ Removed by Reddit ]")


def is_site_wide(post_id: str) -> bool:
    """Whether the id names the same post in every file, unlike a row number or a file name."""
    return _SITE_WIDE.fullmatch(post_id) is not None


def is_stub(text: str) -> bool:
    """Whether the text, alone or under a title, is only the mark that a site leaves in place of a post."""
    text = text.rstrip()
    if not text.endswith(_STUBS):
        return False
    title, _, body = text.partition("\n")
    return (body or title).strip() in _STUBS
