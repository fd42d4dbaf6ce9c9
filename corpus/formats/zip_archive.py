"""A zip archive is read as a folder is. A workbook is a zip archive too."""

import lzma
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import PurePosixPath
from typing import IO, TYPE_CHECKING

from benchsift.corpus.fields import without_surrogates
from benchsift.corpus.formats.workbook import read_workbook
from benchsift.corpus.limits import check_expansion
from benchsift.corpus.post import InputError, Item, Post
from benchsift.corpus.sources import Source, may_hold_posts
from benchsift.corpus.unpacking import unpacked_blocks

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

# The second starts an archive that is empty.
MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_ENCRYPTED = 1


class Budget:
    """What a file may unpack to, through all the archives within it."""

    def __init__(self, packed: int) -> None:
        self._packed = packed
        self._spent = 0

    def spend(self, size: int) -> None:
        self._spent += size
        self.check(0)

    def check(self, size: int) -> None:
        check_expansion(self._packed, self._spent + size)


MemberReader = Callable[[Source, Iterator[bytes], Budget], Iterator[Item]]


def read_zip(
    file: IO[bytes], given: Mapping[str, str], outer: Budget | None, read_member: MemberReader
) -> Iterator[Item]:
    """`outer` is the budget of the archive that holds this one."""
    from zipfile import BadZipFile, ZipFile

    budget = outer or Budget(file.seek(0, 2))
    try:
        archive = ZipFile(file)
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"not a whole, readable zip archive or workbook ({error})") from None
    with archive:
        names = set(archive.namelist())
        if "xl/workbook.xml" in names:
            budget.check(sum(member.file_size for member in archive.infolist()))
            yield from read_workbook(file, given, budget.spend)
        elif not names.isdisjoint(("[Content_Types].xml", "mimetype")):
            raise InputError("this kind of document is not read; save it as .xlsx, CSV, HTML or text")
        elif outer:
            raise InputError("a zip archive inside another is not read; unpack it")
        else:
            yield from _read_members(archive, names, budget, read_member)


def _read_members(archive: "ZipFile", names: set[str], budget: Budget, read_member: MemberReader) -> Iterator[Item]:
    files = [member for member in archive.infolist() if not member.filename.endswith("/") and not _is_hidden(member)]
    members = sorted((member for member in files if _holds_posts(member, names)), key=lambda member: member.filename)
    budget.check(sum(member.file_size for member in members))
    for member in members:
        name = without_surrogates(member.filename)
        for item in _read_member(archive, member, budget, read_member):
            if isinstance(item, InputError):
                yield InputError(f"{name}{f':{item.line}' if item.line else ''}: {item.cause}")
            else:
                yield item if isinstance(item, Post) else f"{name}: {item}"
        if member is not members[-1]:
            budget.check(0)
    if len(members) < len(files):
        yield f"skipped {len(files) - len(members):,} of its {len(files):,} files, as they are of other kinds"


def _read_member(archive: "ZipFile", member: "ZipInfo", budget: Budget, read_member: MemberReader) -> Iterator[Item]:
    from zipfile import BadZipFile

    def counted(blocks: Iterator[bytes]) -> Iterator[bytes]:
        for block in blocks:
            budget.spend(len(block))
            yield block

    try:
        if member.flag_bits & _ENCRYPTED:
            raise InputError("the file has a password; unpack it")
        with closing(unpacked_blocks(archive.open(member), lambda _: None)) as blocks:
            yield from read_member(Source(without_surrogates(_path(member).name)), counted(blocks), budget)
    except InputError as error:
        yield error
    except (BadZipFile, NotImplementedError, UnicodeError, EOFError, zlib.error, lzma.LZMAError) as error:
        yield InputError(f"the file cannot be unpacked ({error})")


def _path(member: "ZipInfo") -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _is_hidden(member: "ZipInfo") -> bool:
    return any((part.startswith(".") and part != "..") or part == "__MACOSX" for part in _path(member).parts)


def _holds_posts(member: "ZipInfo", names: set[str]) -> bool:
    path = _path(member)
    if path.name == "labels.jsonl" and str(path.with_name("posts.jsonl")) in names:
        return False
    pages = (str(folder).removesuffix("_files") for folder in path.parents if folder.name.endswith("_files"))
    return may_hold_posts(path.name) and not any(page + end in names for page in pages for end in (".html", ".htm"))
