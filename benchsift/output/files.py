"""The one way in which a command writes a file: whole or not at all, and over nothing but its own earlier output."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchsift.corpus.own_files import OwnKind, own_kind
from benchsift.warehouse.errors import BenchsiftError

# These are taken even while no such file exists: a warehouse would read what it found there.
RESERVED_ENDINGS = {".duckdb": "a warehouse", ".wal": "a warehouse's log", ".names.toml": "a warehouse's names"}
# As an export of no rows is.
EMPTY_CONTENTS = (b"", b"[]")


class OutputError(BenchsiftError):
    """A file may not be replaced, or cannot be written."""


def write_texts(texts: Mapping[Path, str], kind: OwnKind, db: Path | None = None) -> None:
    """No file is replaced until all are written."""
    with ExitStack() as stack:
        for file, text in texts.items():
            stack.enter_context(replacing(file, kind, db)).write_text(text, "utf-8", newline="")


@contextmanager
def replacing(file: Path, kind: OwnKind, db: Path | None = None) -> Iterator[Path]:
    """Gives a path to write to, which takes the file's place if all goes well."""
    if file.is_dir():
        raise OutputError(f"{file} is a folder. Name a file.")
    try:
        if file.exists() and not file.is_file():
            yield file  # A pipe or a device cannot be replaced, only written to.
            return
        target = Path(os.path.realpath(file))
        _check_name(file, target, kind, db)
        if target.exists():
            _check_content(file, kind)
        with TemporaryDirectory(prefix=".benchsift-", dir=target.parent) as folder:
            yield (draft := Path(folder, "draft"))
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        kept = " It was left as it is." if file.is_file() else ""
        raise OutputError(f"Cannot write {file}: {error.strerror}.{kept}") from error


def _check_name(file: Path, target: Path, kind: OwnKind, db: Path | None) -> None:
    if db and (target == Path(os.path.realpath(db)) or (file.exists() and db.exists() and file.samefile(db))):
        raise OutputError(f"{file} is the warehouse itself. Name another file.")
    for ending, owner in RESERVED_ENDINGS.items():
        is_reserved = any(path.name.lower().endswith(ending) for path in (file, target))
        if is_reserved and not (kind is OwnKind.NAMES and ending.endswith(".toml")):
            raise OutputError(f"{file} has the name of {owner}. Name another file.")


def _check_content(file: Path, kind: OwnKind) -> None:
    if not os.access(file, os.W_OK):
        raise OutputError(f"{file} is read-only. Name another file.")
    # People write these by hand, and the text that replaces one begins with all of it.
    if kind is OwnKind.NAMES or (file.stat().st_size < 10 and file.read_bytes().strip() in EMPTY_CONTENTS):
        return
    if (found := own_kind(file)) is not kind:
        what = f"{found.value}, not {kind.value}" if found else f"not {kind.value} that benchsift wrote"
        raise OutputError(f"{file} exists and is {what}. It was left as it is: name another file, or delete it first.")
