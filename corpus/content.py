"""A source's content as a stream of bytes, text or lines, in bounded memory."""

import codecs
import io
from collections.abc import Iterator
from functools import cached_property

from benchsift.corpus.limits import MAX_RECORD_CHARS, too_long
from benchsift.corpus.post import InputError

_HEAD_BYTES = 1 << 20
_MAX_NUL_SHARE = 0.1
# Left to choose among all code pages, chardet takes some Western texts for Baltic or Central European.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac-roman", "cp1251", "koi8-r", "gb18030", "cp932", "cp949"),
)
# Stands for bytes that do not decode, so that only their record is refused. Decoded text never holds a surrogate.
_UNDECODABLE = "\udcff"
codecs.register_error("benchsift.mark", lambda error: (_UNDECODABLE, error.end))


def is_unicode(encoding: str) -> bool:
    return encoding.lower().startswith("utf")


class Content:
    """Can be read once. Its start is at hand before that, as `head`, `text_head` and `first_lines`."""

    def __init__(self, blocks: Iterator[bytes], encoding: str | None) -> None:
        self._rest = blocks
        self._error: InputError | None = None
        self.head = self._read_head()
        self.named_encoding = encoding

    def _read_head(self) -> bytes:
        head = bytearray()
        try:
            while len(head) < _HEAD_BYTES and (block := next(self._rest, None)):
                head += block
        except InputError as error:
            self._error = error
        return bytes(head)

    @cached_property
    def encoding(self) -> str:
        if self.named_encoding:
            return self.named_encoding
        if self.head.isascii() and b"\0" not in self.head:
            return "utf-8"
        import chardet

        found = chardet.detect(self.head, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS)["encoding"]
        # A start that reads the same in every code page says nothing of the rest.
        return found if found and (is_unicode(found) or not self.head.isascii()) else "utf-8"

    @cached_property
    def _start(self) -> str:
        return self._decoder().decode(self.head).removeprefix("\ufeff")

    @cached_property
    def text_head(self) -> str:
        return self._start.lstrip()

    def _decoder(self) -> io.IncrementalNewlineDecoder:
        characters = codecs.getincrementaldecoder(self.encoding)("benchsift.mark")
        return io.IncrementalNewlineDecoder(characters, translate=True)

    def first_lines(self, count: int) -> list[str]:
        return self._start.split("\n", count)[:count]

    def byte_blocks(self) -> Iterator[bytes]:
        yield self.head
        if self._error:
            raise self._error
        yield from self._rest

    def text_blocks(self) -> Iterator[str]:
        """The text without a byte order mark, and with `\\n` for every line end."""
        decoder, blocks = self._decoder(), self.byte_blocks()
        yield decoder.decode(next(blocks)).removeprefix("\ufeff")
        yield from map(decoder.decode, blocks)
        yield decoder.decode(b"", final=True)

    def lines(self) -> Iterator[tuple[int, str | InputError]]:
        """Numbered lines without their ends. A line past the limit is an error in its place."""
        number, pieces, length = 1, [], 0
        try:
            for block in self.text_blocks():
                first, *others = block.split("\n")
                if length <= MAX_RECORD_CHARS:
                    pieces.append(first)
                    length += len(first)
                    if length > MAX_RECORD_CHARS:
                        yield number, InputError(too_long("line"), number)
                if others:
                    if length <= MAX_RECORD_CHARS:
                        yield number, "".join(pieces)
                    pieces = [others.pop()]
                    length = len(pieces[0])
                    yield from enumerate(others, number + 1)
                    number += len(others) + 1
        except InputError as error:
            raise InputError(error.cause, number) from None
        if 0 < length <= MAX_RECORD_CHARS:
            yield number, "".join(pieces)

    def whole_text(self, limit: int, cause: str) -> tuple[str, InputError | None]:
        """All the text or, from a broken archive, the whole lines before the break and the error."""
        blocks, length, broken = [], 0, None
        try:
            for block in self.text_blocks():
                blocks.append(block)
                length += len(block)
                if length > limit:
                    break
        except InputError as error:
            broken = error
        text = "".join(blocks)
        if broken:
            text = text[: text.rfind("\n") + 1]
        if fault := self.fault_in(text):
            raise fault
        if length > limit:
            raise InputError(cause)
        return text, broken

    def fault_in(self, text: str, first_line: int = 1) -> InputError | None:
        """The error for a part of this content that is not text."""
        nuls = text.count("\0") if "\0" in text else 0
        undecodable = text.find(_UNDECODABLE)
        # A terminal's log may hold a stray NUL, and is text all the same.
        if nuls > 1 and (undecodable >= 0 or nuls > len(text) * _MAX_NUL_SHARE):
            position, cause = text.find("\0"), "NUL bytes: this is binary data, or UTF-16 that needs its encoding named"
        elif undecodable >= 0:
            position, cause = undecodable, f"bytes that are not {self.encoding}; name the encoding"
        else:
            return None
        return InputError(cause, first_line + text.count("\n", 0, position))
