import json
import tomllib

import pytest

from benchsift.extract.row import MentionRecord
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.user_gazetteers import NamesError, load_gazetteers


@pytest.fixture
def file(db):
    return db.with_suffix(".names.toml")


def test_unknown_and_mended_names_are_listed_by_frequency(cli, store, make_row):
    rows = [make_row() for _ in range(3)]
    mentions = [MentionRecord(row.post_id, "hardware", 0, 2, "35", "RTX 3095", "", False, False) for row in rows[:2]]
    mentions += [
        MentionRecord(rows[2].post_id, "model", 3, 6, "Qwne3", "Qwen3", "", True, True),
        MentionRecord(rows[2].post_id, "quant", 3, 6, "Q4", "Q4", "", True, False),
    ]
    store(rows, mentions=mentions)
    card, model = json.loads(cli("names", "-f", "json").stdout)
    assert (card["name"], card["match"], card["posts"], card["rows"]) == ("RTX 3095", "unknown", 2, 2)
    assert (card["nearest"].startswith("RTX 30"), card["example"]) == (True, "35 t/s")
    assert (model["name"], model["match"], model["nearest"]) == ("Qwne3", "fuzzy", "Qwen3")
    assert "RTX 3095" not in cli("names", "--kind", "model").stdout


def test_every_kind_of_alias_and_new_entries_are_read_in_posts(cli, file):
    for arguments in (
        ["alias", "model", "big qwen", "qwen3 32b"],
        ["alias", "quant", "fourkay", "q4km"],
        ["alias", "engine", "zoomer", "vllm"],
        ["add", "hardware", "Blitz 9", "vendor=Acme", "memory_gb=24, 48", "aliases=blitzy"],
        ["add", "model", "Zorbo-2-14B", "total_params_b=14.2"],
    ):
        assert cli("names", *arguments).exit_code == 0
    posts = ["Big Qwen fourkay in zoomer on my blitzy gets 35 t/s.", "Zorbo 2 14B on 2x Blitz 9 gets 20 t/s."]
    lines = "".join(json.dumps({"id": index, "text": text}) + "\n" for index, text in enumerate(posts))
    first, second = json.loads(cli("extract", "-", "-f", "json", stdin=lines).stdout)
    assert [first[field] for field in ("model", "quant", "engine")] == ["Qwen3-32B", "Q4_K_M", "vLLM"]
    assert [row["hardware"][0]["name"] for row in (first, second)] == ["Blitz 9", "Blitz 9"]
    assert (second["model"], second["unknown_fields"]) == ("Zorbo-2-14B", [])
    assert tomllib.loads(file.read_text())["device"][0]["memory_gb"] == [24, 48]


def test_a_table_with_a_listed_name_extends_that_entry(db, file):
    text = '[[device]]\r\nname = "rtx 3090"\r\naliases = ["brick"]\r\nbandwidth_gb_s = 1000\r\n'
    file.write_text(text, "utf-8-sig", newline="")
    devices = load_gazetteers(db, None).devices
    [card] = [entry for entry in devices if "brick" in entry.aliases]
    assert (card.name, card.vendor, card.bandwidth_gb_s) == ("RTX 3090", "NVIDIA", 1000)
    assert len(devices) == len(shipped_gazetteers().devices)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('[[device]]\nname = "RTX 3090"\naliases = [brick]', 3, "not valid TOML"),
        ("[[device]]\nname = “RTX 3090”", 2, "straight quotes"),
        ('# mine\n[device]\nname = "RTX 3090"', 2, "double brackets"),
        ('\n[[hardware]]\nname = "X 1"', 2, "[[device]]"),
        ('[[device]]\nname = "RTX 3090"\naliases = "brick"', 3, "a list"),
        ('[[device]]\nname = "RTX 3090"\nmemory = 24', 3, "no field 'memory'"),
        ('[[device]]\nname = "RTX 3090"\nbandwidth_gb_s = -1', 3, "above 0"),
        ('[[device]]\nname = "RTX 3090"\nkind = "toaster"', 3, "'gpu'"),
        ('[[device]]\nname = "RTX 3090"\naliases = ["--"]', 1, "a letter or digit"),
        ('[[device]]\nname = "RTX 3090 Tii"', 2, "needs a vendor. The nearest listed name is"),
        ('[[device]]\nname = "RTX 3090 Ti"\naliases = [\n"brick",\n"3090",\n]', 5, "already means the device RTX 3090"),
        ('[[model]]\nname = "Qwen3-32B"\naliases = ["vllm"]', 3, "already means the engine vLLM"),
        ('[[model]]\nname = "Qwen3-32B"\naliases = ["qwen3"]', 3, "already means the model Qwen3"),
        ('[[quant]]\nname = "Q4"\naliases = ["wee"]\n[[quant]]\nname = "Q8"\naliases = ["Wee"]', 6, "the quant Q4"),
    ],
)
def test_a_broken_file_is_refused_with_its_line_and_cause(db, file, text, line, cause):
    file.write_text(text, "utf-8")
    with pytest.raises(NamesError) as refusal:
        load_gazetteers(db, None)
    assert str(refusal.value).startswith(f"{file}:{line}: ")
    assert cause in str(refusal.value)


def test_ingest_names_a_file_that_it_cannot_use(cli, file, db, write_posts):
    posts = write_posts({"id": "1", "text": "35 t/s"})
    assert "No such file" in cli("ingest", posts, "--gazetteer", "missing.toml").stderr
    file.write_text("[[device]]", "utf-16")
    assert "Save the file as UTF-8" in cli("ingest", posts).stderr
    assert not db.exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["alias", "hardware", "brick", "3090"], 0, "Nothing to add"),
        (["alias", "hardware", "Brick", "4090"], 1, "already means the device RTX 3090"),
        (["alias", "hardware", "slab", "RTX 3095"], 1, "not a known name. Nearest: RTX"),
        (["alias", "model", "slab", "qwen3"], 1, "may mean several"),
        (["add", "hardware", "Blitz 9"], 1, "needs a vendor"),
        (["add", "model", "Zorbo-1", "total_params_b=many"], 1, "total_params_b"),
        (["add", "model", 'Zorbo"\n[[device]]'], 1, "one line"),
    ],
)
def test_a_command_that_adds_nothing_leaves_the_file_alone(cli, file, arguments, status, message):
    text = '# my own words\n[[device]]\nname = "RTX 3090"\naliases = ["brick"]'
    file.write_text(text)
    result = cli("names", *arguments)
    assert (result.exit_code, file.read_text()) == (status, text)
    assert message in result.stderr


def test_an_example_has_whole_words(cli, write_posts):
    cli(
        "ingest",
        write_posts({"id": "1", "text": f"{'unbroken ' * 9}Foobar-2-14B-Q4_K_M.gguf, 35 t/s{' unbroken' * 9}"}),
    )
    [listed] = json.loads(cli("names", "-f", "json").stdout)
    words = listed["example"].split()
    assert words[0] == words[-1] == "unbroken"
