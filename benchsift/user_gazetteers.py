"""The gazetteers that a command works with: the shipped ones, and the user's file of names laid over them."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchsift.gazetteers.loader import Gazetteers, shipped_gazetteers
from benchsift.warehouse.errors import BenchsiftError

if TYPE_CHECKING:
    from benchsift.normalize.names import Names

MAX_FILE_BYTES = 2_000_000
HEADER = "# Your own names, laid over benchsift's. `benchsift names` adds to this file, and you may edit it.\n"


class NamesError(BenchsiftError):
    """The user's file of names cannot be used."""


def names_file(db: Path, file: Path | None) -> Path:
    """`file` is the one given with --gazetteer. Otherwise it lies beside the warehouse, which need not exist."""
    return file or db.parent / f"{db.stem}.names.toml"


def load_gazetteers(db: Path, file: Path | None) -> Gazetteers:
    """A file that was asked for must exist."""
    return _laid_over(_read(file), file) if file else gazetteers_in(names_file(db, None))


def gazetteers_in(path: Path) -> Gazetteers:
    return _laid_over(_read(path), path) if path.exists() else shipped_gazetteers()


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


def add_table(path: Path, kind: str, values: Mapping[str, Any]) -> bool:
    """Appends to the user's file if the whole is still sound. False if the file says all this already."""
    from benchsift.gazetteers.overlay import table_text

    old = _read(path) if path.exists() else ""
    before = _laid_over(old, path)
    opening = "\n" if old.endswith("\n") else "\n\n" if old else f"{HEADER}\n"
    addition = opening + table_text(kind, values)
    if _laid_over(old + addition, None) == before:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(addition)
    return True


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


def _laid_over(text: str, path: Path | None) -> Gazetteers:
    from benchsift.gazetteers.overlay import OverlayError, lay_over, read_tables
    from benchsift.name_clashes import check_clashes

    try:
        tables = read_tables(text)
        gazetteers, entries = lay_over(shipped_gazetteers(), tables)
        if tables:
            check_clashes(zip(tables, entries, strict=True), shipped_gazetteers(), names_of(shipped_gazetteers()))
    except OverlayError as error:
        raise NamesError(f"{path}:{error.line}: {error.cause}" if path else error.cause) from None
    return gazetteers
