"""The warehouse keeps the names that it was taught."""

import shutil

import pytest

from benchsift import ingest
from benchsift.user_gazetteers import load_gazetteers
from benchsift.warehouse.connection import writing
from benchsift.warehouse.names.taught import TaughtFile, teach

POST = {"id": 1, "text": "I get 35 t/s with Qwen3-32B Q4_K_M on my mossy brick"}
NAMES = '[[device]]\nname = "RTX 3090"\naliases = ["mossy brick"]\n'
CARD = "SELECT hardware[1].name, status FROM measurements"


@pytest.fixture
def names(db):
    file = db.with_suffix(".names.toml")
    file.write_text(NAMES)
    return file


def test_names_outlast_their_file_and_come_with_a_copy(cli, db, sql, names, write_posts, tmp_path):
    ingest(write_posts(POST), db, gazetteer=names.rename(tmp_path / "mine.toml"))
    copy = shutil.copy(db, tmp_path / "copy.duckdb")
    assert cli("names", "alias", "hardware", "old slab", "P40", "--db", copy).exit_code == 0
    ingest(db=copy)
    assert sql(CARD, db=copy) == [("RTX 3090", "unreviewed")]
    assert "mossy brick" in (tmp_path / "copy.names.toml").read_text()


def test_a_name_with_a_new_meaning_sends_an_accepted_row_back(cli, db, sql, names, write_posts):
    ingest(write_posts(POST), db)
    cli("accept", *sql("SELECT id FROM measurements")[0])
    names.write_text(NAMES.replace("3090", "4090"))
    assert "1 decision went stale" in cli("ingest").stderr
    assert sql(CARD) == [("RTX 4090", "unreviewed")]


def owners(db, alias):
    return [entry.name for entry in load_gazetteers(db, None).devices if alias in entry.aliases]


@pytest.mark.parametrize(
    ("stored_as", "text", "wanted"),
    [
        ("test.names.toml", "", []),
        ("other.toml", "", ["RTX 3090"]),
        ("other.toml", NAMES.replace("3090", "4090"), ["RTX 4090"]),
    ],
)
def test_a_file_replaces_the_one_of_its_name_and_overrules_the_others(db, names, stored_as, text, wanted):
    with writing(db, create=True) as connection:
        teach(connection, TaughtFile(stored_as, NAMES))
    names.write_text(text)
    assert owners(db, "mossy brick") == wanted


def test_a_spelling_that_was_taught_stays_when_a_release_gives_it_another_meaning(db, names):
    names.write_text(NAMES.replace("mossy brick", "4090"))
    with writing(db, create=True) as connection:
        teach(connection, TaughtFile(names.name, names.read_text()))
    assert owners(db, "4090") == ["RTX 3090"]
