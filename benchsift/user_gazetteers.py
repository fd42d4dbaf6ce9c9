"""The gazetteers that a command works with: the shipped ones, and the user's own names laid over them."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchsift.gazetteers.loader import Gazetteers, shipped_gazetteers
from benchsift.warehouse.connection import reading
from benchsift.warehouse.errors import BenchsiftError, NoWarehouseError
from benchsift.warehouse.names.taught import TaughtFile, after_teaching, taught_files

if TYPE_CHECKING:
    from benchsift.normalize.names import Names

MAX_FILE_BYTES = 2_000_000
HEADER = "# Your own names, laid over benchsift's. `benchsift names` adds to this file, and you may edit it.\n"


class NamesError(BenchsiftError):
    """The user's file of names cannot be used."""


def names_file(db: Path, file: Path | None) -> Path:
    """`file` is the one given with --gazetteer. Otherwise it lies beside the warehouse, which need not exist."""
    return file or db.parent / f"{db.stem}.names.toml"


def given_file(db: Path, file: Path | None) -> TaughtFile | None:
    """A file that was asked for must exist."""
    path = names_file(db, file)
    return TaughtFile(path.name, _read(path)) if file or path.exists() else None


def load_gazetteers(db: Path, file: Path | None) -> Gazetteers:
    """With the names that the warehouse was taught, if there is one."""
    return _laid_over(_taught(db), given_file(db, file), names_file(db, file))


def gazetteers_with(taught: list[TaughtFile], db: Path, file: Path | None) -> Gazetteers:
    """The same, for who has the warehouse open and has read its `taught_files`."""
    return _laid_over(taught, given_file(db, file), names_file(db, file))


def file_gazetteers(db: Path, file: Path | None) -> Gazetteers:
    """For a command that opens no warehouse."""
    return _laid_over([], given_file(db, file), names_file(db, file))


def names_of(gazetteers: Gazetteers) -> "Names":
    """The normalizers, without the pipeline and its spaCy."""
    from benchsift.normalize.engines import EngineNames
    from benchsift.normalize.flags import FlagNames
    from benchsift.normalize.hardware.names import DeviceNames
    from benchsift.normalize.models.names import ModelNames
    from benchsift.normalize.names import Names
    from benchsift.normalize.quants import KvTypeNames, QuantNames

    kinds = (ModelNames, DeviceNames, QuantNames, KvTypeNames, EngineNames, FlagNames)
    normalizers: list[Any] = [kind(gazetteers) for kind in kinds]
    return Names(*normalizers)


def gazetteers_to_extend(db: Path, path: Path) -> Gazetteers:
    """What `add_table` adds to. The file need not exist."""
    taught = _taught(db)
    return _laid_over(taught, TaughtFile(path.name, _text_to_extend(taught, path)), path)


def add_table(db: Path, path: Path, kind: str, values: Mapping[str, Any]) -> bool:
    """Appends to the user's file if the whole is still sound. False if all this is known already."""
    from benchsift.gazetteers.overlay import table_text

    taught = _taught(db)
    old = _text_to_extend(taught, path)
    before = _laid_over(taught, TaughtFile(path.name, old), path)
    opening = "\n" if old.endswith("\n") else "\n\n" if old else f"{HEADER}\n"
    addition = opening + table_text(kind, values)
    if _laid_over(taught, TaughtFile(path.name, old + addition), None) == before:
        return False
    written = addition if path.exists() else old + addition
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(written)
    return True


def _text_to_extend(taught: list[TaughtFile], path: Path) -> str:
    """A new file starts with what was taught, since at the next ingest it may take an earlier file's place."""
    return _read(path) if path.exists() else "\n".join(each.text for each in taught)


def _taught(db: Path) -> list[TaughtFile]:
    """A missing or empty database has been taught nothing, and `ingest` will make a warehouse of it."""
    if not db.is_file() or not db.stat().st_size:
        return []
    with suppress(NoWarehouseError), reading(db) as connection:
        return taught_files(connection)
    return []


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise NamesError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes for a file of names.")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise NamesError(f"Cannot read the file of names {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise NamesError(f"{path}:{line}: not UTF-8, as TOML must be. Save the file as UTF-8.") from None


def _laid_over(taught: list[TaughtFile], file: TaughtFile | None, path: Path | None) -> Gazetteers:
    """Only new tables are checked for clashes: a spelling that was taught stays the user's when a release takes it."""
    files = after_teaching(taught, file) if file else taught
    if not files:
        return shipped_gazetteers()
    from benchsift.gazetteers.overlay import OverlayError, lay_over, read_tables
    from benchsift.name_clashes import check_clashes

    try:
        tables = [table for each in files for table in read_tables(each.text)]
        gazetteers, entries = lay_over(shipped_gazetteers(), tables)
        own = len(read_tables(file.text)) if file else 0
        given = list(zip(tables, entries, strict=True))[len(tables) - own :]
        known = [table.values for each in taught for table in read_tables(each.text)]
        if any(table.values not in known for table, _ in given):
            check_clashes(given, known, shipped_gazetteers(), names_of(shipped_gazetteers()))
    except OverlayError as error:
        raise NamesError(f"{path}:{error.line}: {error.cause}" if path else error.cause) from None
    return gazetteers
