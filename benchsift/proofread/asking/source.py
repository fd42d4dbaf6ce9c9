"""What a live server and a batch's output have in common."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from benchsift.proofread.asking.reply import Answer
from benchsift.proofread.subject import Subject
from benchsift.warehouse.errors import BenchsiftError

LEAST_CONTEXT = 2560
LONGEST_NAME = 300

Answered = tuple[Subject, Answer]


class Source(Protocol):
    """Where a model's answers come from. One that is not live has only those that it was given.

    `build` changes when another model answers to the name, or with other options, so that it sits its own exam.
    """

    name: str
    build: str
    is_live: bool

    def has(self, key: str) -> bool: ...

    def answers(self, subjects: Iterable[Subject]) -> Iterator[Answered | None]: ...


def checked_name(name: str) -> str:
    if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise BenchsiftError(f"A model's name is one line of at most {LONGEST_NAME} characters. Use --proofreader.")
    return name


def checked_context(tokens: int) -> int:
    if tokens < LEAST_CONTEXT:
        raise BenchsiftError(f"A context of {tokens:,} tokens is too small: a request needs {LEAST_CONTEXT:,} or more.")
    return tokens
