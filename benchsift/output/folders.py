"""Brings a folder of generated files up to date: all of it or none, and touching nothing that another put there.

A list in the folder has the digest of each file that was written. A file is ours only while it matches.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from filelock import FileLock, Timeout

from benchsift.output.files import OutputError

LIST, LOCK, DRAFT = ".benchsift-files.json", ".benchsift-lock", ".benchsift-draft"

# By path, the digests that a file of ours may have: two if a run was killed while it replaced that file.
Digests = dict[str, list[str]]


class Changes(NamedTuple):
    written: int
    kept: int
    deleted: int


def write_folder(folder: Path, files: Iterable[tuple[str, bytes]]) -> Changes:
    """`files` are relative paths and their contents. They take their places in this order, once all are written."""
    if folder.exists() and not folder.is_dir():
        raise OutputError(f"{folder} is a file. Name a folder.")
    draft = folder / DRAFT
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK, timeout=0):
            shutil.rmtree(draft, ignore_errors=True)  # A run that was killed leaves its draft.
            draft.mkdir(mode=0o700)
            try:
                return _update(folder, draft, files)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except Timeout:
        raise OutputError(f"Another benchsift is writing {folder}. Try again when it has ended.") from None
    except OSError as error:
        raise OutputError(f"Cannot write {folder}: {error.strerror}. Its files were left as they were.") from error


def _update(folder: Path, draft: Path, files: Iterable[tuple[str, bytes]]) -> Changes:
    before = _read_list(folder / LIST)
    after: Digests = {}
    changed: dict[str, Path] = {}
    for name, content in files:
        after[name] = [_digest(content)]
        if _own_digest(folder, name, before.get(name, []) + after[name], was_listed=name in before) != after[name][0]:
            changed[name] = draft / str(len(changed))
            changed[name].write_bytes(content)
    stale = [name for name in before if name not in after and _own_digest(folder, name, before[name], was_listed=True)]

    either = {name: sorted({*before.get(name, []), *after.get(name, [])}) for name in before | after}
    with ExitStack() as undo:
        _replace(folder / LIST, _drafted_list(draft, either), undo)
        for name, new in changed.items():
            _replace(folder / name, new, undo)
        for number, name in enumerate(stale):
            undo.callback((folder / name).replace(draft / f"stale-{number}").replace, folder / name)
        _drafted_list(draft, after).replace(folder / LIST)
        undo.pop_all()
    for emptied in sorted({parent for name in stale for parent in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / emptied).rmdir()
    return Changes(len(changed), len(after) - len(changed), len(stale))


def _own_digest(folder: Path, name: str, ours: list[str], *, was_listed: bool) -> str | None:
    """None if there is no such file. Another's file is refused, as is ours once it was edited."""
    file = folder / name
    if file.parent.is_file():
        raise OutputError(f"{file.parent} is a file where a folder must go. Move it, or name another folder.")
    if not (file.exists() or file.is_symlink()):
        return None
    # A power cut may leave a new file empty.
    if file.is_file() and (digest := _digest(file.read_bytes())) in [*ours, *[_digest(b"")] * was_listed]:
        return digest
    whose = "has changed since benchsift wrote it" if was_listed else "is not a file that benchsift wrote here"
    raise OutputError(f"{file} {whose}. Nothing was changed: move or delete it, or name another folder.")


def _replace(file: Path, new: Path, undo: ExitStack) -> None:
    """A reader of the folder never finds the file missing or half written."""
    if file.exists():
        undo.callback(Path(shutil.copy2(file, new.with_suffix(".old"))).replace, file)
        shutil.copymode(file, new)
    else:
        file.parent.mkdir(parents=True, exist_ok=True)
        undo.callback(file.unlink, missing_ok=True)
    new.replace(file)


def _drafted_list(draft: Path, digests: Digests) -> Path:
    with (draft / "list").open("w", encoding="utf-8") as file:
        json.dump(digests, file)
        file.flush()
        os.fsync(file.fileno())
    return draft / "list"


def _read_list(file: Path) -> Digests:
    if not file.exists():
        return {}
    with suppress(ValueError, AttributeError, TypeError):
        listed = {name: list(digests) for name, digests in json.loads(file.read_bytes()).items()}
        if not any(PurePosixPath(name).is_absolute() or ".." in name for name in listed):
            return listed
    raise OutputError(f"{file} is damaged, so it is not known which files are benchsift's. Name an empty folder.")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
