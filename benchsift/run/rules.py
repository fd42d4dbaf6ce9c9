"""A fingerprint of all that decides a row, which tells what must be reread and whether a worker is like us."""

import hashlib
import pickle
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Self

from benchsift.gazetteers.loader import Gazetteers, shipped_gazetteers

RULE_FILES = {
    "benchsift.corpus": ("threads.py",),
    "benchsift.extract": ("**/*.py", "**/*.toml"),
    "benchsift.gazetteers": ("**/*.py", "**/*.toml"),
    "benchsift.normalize": ("**/*.py", "**/*.toml"),
}


@dataclass(frozen=True)
class Rules:
    """What a worker needs to read as we do. The gazetteers stay pickled, as a worker opens them only once."""

    fingerprint: str
    pickled_gazetteers: bytes = field(compare=False, repr=False)

    @classmethod
    def of(cls, gazetteers: Gazetteers) -> Self:
        names, pickled = _shipped_dumps() if gazetteers is shipped_gazetteers() else _dumps(gazetteers)
        return cls(hashlib.sha256(code_digest().encode() + names).hexdigest()[:16], pickled)


def _dumps(gazetteers: Gazetteers) -> tuple[bytes, bytes]:
    return gazetteers.model_dump_json().encode(), pickle.dumps(gazetteers)


@cache
def _shipped_dumps() -> tuple[bytes, bytes]:
    """They take longer than the reading of a post, and a caller may have many."""
    return _dumps(shipped_gazetteers())


@cache
def code_digest() -> str:
    """The same for any install of the same rules, whatever its folder or line ends."""
    digest = hashlib.sha256()
    for package, patterns in RULE_FILES.items():
        folder = Path(str(files(package)))
        for name in sorted(
            path.relative_to(folder).as_posix() for pattern in patterns for path in folder.glob(pattern)
        ):
            digest.update(name.encode() + (folder / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
