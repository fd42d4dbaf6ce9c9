"""The ids that name the same post in every file, unlike a row number or a file name."""

import re

# What a site calls a post for good. Both `re` and RE2 take these patterns.
SITE_ID = r"t[13]_[0-9a-z]+|(?:hn|discord):[0-9]+|youtube:[0-9A-Za-z_.-]{11,}"
# An address may change, and a scrape may give a thread's to all its posts.
ADDRESS = r"https?://\S+"

_SITE_ID, _ADDRESS = re.compile(SITE_ID), re.compile(ADDRESS)


def is_site_id(post_id: str) -> bool:
    return _SITE_ID.fullmatch(post_id) is not None


def is_address(post_id: str) -> bool:
    return _ADDRESS.fullmatch(post_id) is not None


def is_site_wide(post_id: str) -> bool:
    return is_site_id(post_id) or is_address(post_id)
