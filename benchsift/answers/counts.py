"""Counts as people type them in a question."""

import re

TOKEN_COUNT = re.compile(r"(\d{1,9}(?:\.\d{1,3})?) ?([km]?)")
GIGABYTES = re.compile(r"(\d{1,5}(?:\.\d{1,2})?) ?gi?b?(?: (?:of )?(?:vram|memory|card|gpu))?")


def token_count(text: str) -> int | None:
    """Such as 32k or 4,096."""
    count = TOKEN_COUNT.fullmatch(text.strip().lower().replace(",", ""))
    return int(float(count[1]) * {"": 1, "k": 1000, "m": 1000_000}[count[2]]) if count else None


def without_gigabytes(size: object) -> object:
    """For pydantic, which then reads the number."""
    return re.sub(r"(?i) ?gi?b?$", "", size.strip()) if isinstance(size, str) else size


def memory_size(text: str | None) -> float | None:
    """The 16 of "16 GB VRAM", which people give in place of a card."""
    size = GIGABYTES.fullmatch((text or "").strip().lower())
    return (float(size[1]) or None) if size else None
