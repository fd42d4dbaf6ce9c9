"""Tells a file that an engine wrote from a file of posts. Nothing here imports spaCy."""

import regex

from benchsift.extract.engine_output.records.keys import key_of
from benchsift.gazetteers.outputs import output_formats

# Inside a post's text, the quotes around a key are escaped.
JSON_KEY = regex.compile(r'(?<!\\)"(\w{1,60}+)"\s{0,4}:')
NAME = regex.compile(r"\w+")
# A scrape may carry figures beside its posts, and is a scrape all the same.
KEYS_OF_POSTS = frozenset({"author", "username", "title", "body", "selftext", "text", "comment", "parent_id"})
# What llama.cpp prints about its devices, which `2>&1` puts above the results.
LOG_LINES = regex.compile(r"(?i)(?:(?:[a-z]+_\w+|device \d+|warning): [^\n]*+\s++)++")
OPENING = 20_000


def is_engine_output(head: str) -> bool:
    """From the start of a JSON, JSON Lines or CSV file."""
    if logged := LOG_LINES.match(head):
        head = head[logged.end() :]
    if not head.startswith(("{", "[")):
        keys = set(NAME.findall(head[:OPENING].partition("\n")[0]))
        return not _names_posts(keys) and keys.isdisjoint({"content", "message"}) and _has_a_sign(keys)
    # A streamed reply has its timings last.
    return not _names_posts(set(JSON_KEY.findall(head, 0, OPENING))) and _has_a_sign(set(JSON_KEY.findall(head)))


def _names_posts(keys: set[str]) -> bool:
    # An OpenAI-style completion has its text among its choices.
    return "choices" not in keys and not KEYS_OF_POSTS.isdisjoint(map(str.lower, keys))


def _has_a_sign(keys: set[str]) -> bool:
    present = set(map(key_of, keys))
    return any(present.issuperset(map(key_of, sign)) for each in output_formats().record for sign in each.signs)
