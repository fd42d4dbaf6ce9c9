import re
from pathlib import Path

import pytest

from benchsift.gazetteers.overlay import KINDS
from benchsift.review.screen.app import ReviewScreen
from benchsift.user_gazetteers import file_gazetteers

DOCS = Path(__file__).parents[3] / "docs"
REVIEW, GAZETTEERS = ((DOCS / name).read_text("utf-8") for name in ("review.md", "gazetteers.md"))


def test_the_page_has_every_letter_key():
    keys = [key for binding in ReviewScreen.BINDINGS for key in binding.key.split(",")]
    assert [key for key in keys if len(key) == 1 and key.isalpha() and f"`{key}`" not in REVIEW] == []


@pytest.mark.usefixtures("two_rows")
def test_the_pages_query_shows_a_correction_beside_the_original(cli, sql):
    cli("correct", "aaaa1111", "hardware=P40")
    [query] = re.findall(r"```sql\n(.*?)```", REVIEW, re.DOTALL)
    [(_, [read], [corrected])] = sql(query)
    assert (read["name"], corrected["name"]) == ("RTX 3090", "Tesla P40")


def test_the_picture_loads_nothing_from_outside():
    assert re.findall(r"https?://[^\"]*", (DOCS / "review.svg").read_text("utf-8")) == ["http://www.w3.org/2000/svg"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_page_has_every_field_of_an_entry(kind):
    [line] = [line for line in GAZETTEERS.splitlines() if f"`[[{kind}]]`" in line]
    assert [name for name in KINDS[kind][1].model_fields if f"`{name}`" not in line] == ["name", "aliases"]


def test_the_pages_file_of_names_loads(tmp_path):
    [text] = re.findall(r"```toml\n(.*?)```", GAZETTEERS, re.DOTALL)
    (file := tmp_path / "names.toml").write_text(text, "utf-8")
    assert "Foobar-2-14B" in [model.name for model in file_gazetteers(file, file).models]
