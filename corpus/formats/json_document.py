"""JSON documents, streamed: the records of an array come one at a time, each with its line."""

import json
import re
from collections.abc import Callable, Iterator

from benchsift.corpus.content import Content
from benchsift.corpus.fields import Record
from benchsift.corpus.limits import MAX_NESTING, MAX_RECORD_CHARS, SAMPLE_CHARS, TOO_DEEP, too_long
from benchsift.corpus.post import InputError

# Python refuses to convert thousands of digits, and no field needs more than a few.
_MAX_DIGITS = 100
DECODER = json.JSONDecoder(strict=False, parse_int=lambda digits: int(digits) if len(digits) < _MAX_DIGITS else digits)

# The names under which an object may hold a list too long for memory.
_LIST_KEYS = frozenset(("messages", "posts", "data", "items", "results", "records", "rows", "threads", "hits"))
_SPACE = re.compile(r"[\s\ufeff]*")
# A value that ends or fails this near the end of the buffer may go on in the next block.
_LONGEST_TOKEN = len("\\ud83d\\ude00")

# A record of a wrapped list, after the list's key and its own line.
_Listed = tuple[str, int, object]


def json_document(content: Content, is_post: Callable[[Record], bool]) -> Iterator[tuple[int, object]]:
    """Each record's line and value. Documents may follow each other, as the pages of an API do."""
    scanner = _Scanner(content)
    while start := scanner.peek():
        if start == "[":
            yield from _elements(scanner)
        elif start == "{":
            yield from _object(scanner, is_post)
        else:
            raise scanner.syntax_error("expecting '[' or '{'")


def _elements(scanner: "_Scanner") -> Iterator[tuple[int, object]]:
    for _ in scanner.items("]"):
        yield scanner.value()


def _object(scanner: "_Scanner", is_post: Callable[[Record], bool]) -> Iterator[tuple[int, object]]:
    """The object itself or, if it wraps a list, a copy of the wrapper around each of the list's records.

    The records wait for the keys that follow their list, unless it is long.
    """
    line, first, start = scanner.line, scanner.offset, scanner.offset
    members: Record = {}
    held: list[_Listed] = []
    is_wrapper = False
    try:
        for _ in scanner.items("}"):
            key = scanner.key()
            may_be_long = key in _LIST_KEYS or (key == "comments" and not members)
            if may_be_long and scanner.peek() == "[" and not is_post(members):
                list_start, is_wrapper = scanner.offset, True
                for record_line, record in _elements(scanner):
                    held.append((key, record_line, record))
                    if scanner.offset - first > SAMPLE_CHARS:
                        yield from _wrapped(held, members)
                start += scanner.offset - list_start
            else:
                members[key] = value = scanner.value()[1]
                if isinstance(value, InputError):
                    raise value
            if scanner.offset - start > MAX_RECORD_CHARS:
                raise InputError(too_long("record"), line)
    except InputError:
        yield from _wrapped(held, members)
        raise
    if is_wrapper and not is_post(members):
        yield from _wrapped(held, members)
        return
    lists: dict[str, list[object]] = {}
    for key, record_line, record in held:
        if isinstance(record, InputError):
            yield record_line, record
        else:
            lists.setdefault(key, []).append(record)
    yield line, members | lists


def _wrapped(held: list[_Listed], members: Record) -> Iterator[tuple[int, object]]:
    """Empties `held`."""
    for key, line, record in held:
        yield line, record if isinstance(record, InputError) else {**members, key: [record]}
    held.clear()


class _Scanner:
    """A window that moves over the text. The standard library parses each value in it."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._blocks = content.text_blocks()
        self._broken: InputError | None = None
        self._buffer = ""
        self._position = 0
        self.offset = 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not space, or "" at the end."""
        while True:
            self._advance(next(_SPACE.finditer(self._buffer, self._position)).end())
            if self._position < len(self._buffer):
                return self._buffer[self._position]
            if not self._read_more():
                self._raise_if_broken()
                return ""

    def items(self, closer: str) -> Iterator[None]:
        """Step into an array or object, and stop before each of its items."""
        self._advance(self._position + 1)
        while self.peek() != closer:
            yield
            if self.peek() != closer:
                self._expect(",")
        self._advance(self._position + 1)

    def key(self) -> str:
        if self.peek() != '"':
            raise self.syntax_error("expecting a name in double quotes")
        _, key = self.value()
        self._expect(":")
        return str(key)

    def value(self) -> tuple[int, object]:
        self.peek()
        line = self.line
        value, end = self._decode()
        text = self._buffer[self._position : end]
        self._advance(end)
        if len(text) > MAX_RECORD_CHARS:
            return line, InputError(too_long("record"), line)
        if is_too_deep(text, value):
            return line, InputError(TOO_DEEP, line)
        return line, self._content.fault_in(text, line) or value

    def syntax_error(self, problem: str) -> InputError:
        if not self.peek():
            return self._cut_short()
        fault = self._content.fault_in(self._buffer[self._position : self._position + _LONGEST_TOKEN], self.line)
        return fault or InputError(f"not valid JSON: {problem}; the rest of the file was not read", self.line)

    def _decode(self) -> tuple[object, int]:
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._position)
            except RecursionError:
                raise InputError(TOO_DEEP, self.line) from None
            except json.JSONDecodeError as error:
                self._read_more_or_raise(error)
            else:
                if end + _LONGEST_TOKEN < len(self._buffer) or not self._read_more():
                    return value, end

    def _read_more_or_raise(self, error: json.JSONDecodeError) -> None:
        in_string = error.msg.startswith("Unterminated")
        if in_string or error.pos + _LONGEST_TOKEN >= len(self._buffer):
            if len(self._buffer) - self._position > MAX_RECORD_CHARS:
                raise InputError(too_long("record"), self.line)
            if self._read_more():
                return
            self._raise_if_broken()
            if in_string:
                raise self._cut_short()
        self._advance(error.pos)
        raise self.syntax_error(describe_json_error(error).partition(": ")[2])

    def _read_more(self) -> bool:
        """Double what is unread, so that a long record is parsed only a few times over."""
        blocks, wanted = [], max(len(self._buffer) - self._position, 1)
        try:
            while wanted > 0 and (block := next(self._blocks, None)) is not None:
                blocks.append(block)
                wanted -= len(block)
        except InputError as error:
            self._broken = error
        if not any(blocks):
            return False
        self._buffer, self._position = "".join([self._buffer[self._position :], *blocks]), 0
        return True

    def _advance(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._position, position)
        self.offset += position - self._position
        self._position = position

    def _expect(self, character: str) -> None:
        if self.peek() != character:
            raise self.syntax_error(f"expecting {character!r}")
        self._advance(self._position + 1)

    def _raise_if_broken(self) -> None:
        if self._broken:
            raise InputError(self._broken.cause, self.line)

    def _cut_short(self) -> InputError:
        return InputError("the JSON is truncated; the records before the cut were read", self.line)


def describe_json_error(error: json.JSONDecodeError) -> str:
    problem = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"not valid JSON: {problem[0].lower()}{problem[1:]}"


def is_too_deep(text: str, value: object) -> bool:
    """Whether `value`, which was parsed from `text`, passes the limit on nesting."""
    if text.count("[") + text.count("{") <= MAX_NESTING:
        return False
    level = [value]
    for _ in range(MAX_NESTING):
        children = (
            item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list)
        )
        level = [child for group in children for child in group if isinstance(child, dict | list)]
    return bool(level)
