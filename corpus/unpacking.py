"""A source's bytes in blocks, unpacked if they are an archive."""

import io
import lzma
import sys
import zlib
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, nullcontext
from typing import IO, Any, BinaryIO

from benchsift.corpus.limits import MAX_EXPANSION, check_expansion
from benchsift.corpus.post import InputError
from benchsift.corpus.sources import Source

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_BLOCK_BYTES = 1 << 17
_FIRST_READ_BYTES = 1 << 10
# Reddit's dumps are packed with a window of 2 GB, which zstd refuses unless it is asked.
_ZSTD_WINDOW_LOG = 31
# The second is a skippable frame, with which pzstd starts its files.
_ZSTD_MAGIC = (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")


class _CountingReader(io.RawIOBase):
    def __init__(self, file: IO[bytes], on_progress: Callable[[int], None]) -> None:
        self._file = file
        self._on_progress = on_progress
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # Small steps at first, so that the count tells a bomb before much of it is unpacked.
        data = self._file.read(min(len(buffer), max(self.count, _FIRST_READ_BYTES)))
        buffer[: len(data)] = data
        self.count += len(data)
        self._on_progress(len(data))
        return len(data)


def byte_blocks(source: Source, on_progress: Callable[[int], None]) -> Generator[bytes, None, None]:
    return unpacked_blocks(_open(source), on_progress)


def unpacked_blocks(
    opened: AbstractContextManager[IO[bytes]], on_progress: Callable[[int], None]
) -> Generator[bytes, None, None]:
    """Yield all that can be read, and then raise InputError if the archive is cut short, damaged or a bomb."""
    with opened as file:
        counter = _CountingReader(file, on_progress)
        stream = _unpacked(io.BufferedReader(counter, _BLOCK_BYTES))
        held: list[bytes] = []
        size, cause = 0, None
        try:
            while block := stream.read1(_BLOCK_BYTES):
                size += len(block)
                check_expansion(counter.count, size)
                held.append(block)
                # What may yet prove to be a bomb is held back, so that no time goes into parsing it.
                if size <= MAX_EXPANSION * counter.count:
                    yield from held
                    held.clear()
        except EOFError:
            cause = "the archive is truncated; what came before the cut was read"
        except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
            if getattr(error, "errno", None):  # the disk's fault, not the archive's
                raise
            cause = f"the archive is damaged ({error})"
        yield from held
        if cause:
            raise InputError(cause)


def _open(source: Source) -> AbstractContextManager[BinaryIO]:
    return source.path.open("rb") if source.path else nullcontext(sys.stdin.buffer)


def _unpacked(file: io.BufferedReader) -> io.BufferedIOBase:
    magic = file.peek(10)
    if magic.startswith(b"\x1f\x8b"):
        import gzip

        return gzip.GzipFile(fileobj=file)
    if magic.startswith(_ZSTD_MAGIC):
        return zstd.ZstdFile(file, options={zstd.DecompressionParameter.window_log_max: _ZSTD_WINDOW_LOG})
    if magic.startswith(b"BZh") and magic[4:10] == b"1AY&SY":
        import bz2

        return bz2.BZ2File(file)
    if magic.startswith(b"\xfd7zXZ\x00"):
        return lzma.LZMAFile(file)
    return file
