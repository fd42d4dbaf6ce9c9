"""What a wheel would lack. `.ci/run` also builds one and runs it outside the checkout."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def source_files():
    for package, folder in SETUPTOOLS["package-dir"].items():
        for path in (ROOT / folder).rglob("*.*"):
            inside = path.relative_to(ROOT / folder)
            is_linked = (ROOT / folder / inside.parts[0]).is_symlink()
            if not is_linked and not {"__pycache__", "samples"} & set(inside.parts) and not path.name.startswith("."):
                yield package, inside


def test_every_folder_of_code_is_shipped():
    assert "packages" not in SETUPTOOLS, "a list of packages stops setuptools from finding them"
    assert {file.parent.name for file in ROOT.glob("*/__init__.py")} == set(SETUPTOOLS["package-dir"].values())


def test_every_data_file_is_shipped():
    patterns = [pattern.removeprefix("**/") for patterns in SETUPTOOLS["package-data"].values() for pattern in patterns]
    data = [path for _, path in source_files() if path.suffix not in (".py", ".md")]
    assert data
    assert [path for path in data if not any(map(path.match, patterns))] == []
