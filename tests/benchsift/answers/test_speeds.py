import json
from datetime import datetime

import pytest

import benchsift
from benchsift.corpus.post import Post
from benchsift.normalize.canonical import Device


@pytest.fixture
def ask(cli):
    """`ask("--model", "x", show="model")` gives that column of each group, sorted."""

    def run(*arguments, show="median"):
        result = cli("speeds", "--format", "json", *arguments)
        assert result.exit_code == 0, result.stderr
        return sorted(group[show] for group in json.loads(result.stdout))

    return run


def test_the_table_has_a_line_and_a_bar_for_each_group(store, make_row, cli):
    deep = {"depth": 40000, "flags": {"speculative": True}, "placement": "gpu"}
    store([make_row(20), make_row(30), make_row(60), make_row(10, **deep), make_row(1234.5, metric="prefill")])
    assert cli("speeds", "--model", "qwen3 32b", "--hardware", "3090", "--all").stdout.splitlines() == [
        "== decode (tok/s) ==",
        "  quant   placement  median  spread  reports  reporters",
        "Qwen3-32B on RTX 3090",
        "  Q4_K_M  unstated       30   20-60        3          3  █████▓▓░░░░░░░",
        "Qwen3-32B on RTX 3090, speculative, depth 32k-128k",
        "  Q4_K_M  gpu            10                1          1  ██",
        "",
        "== prefill (tok/s) ==",
        "  quant   placement  median  spread  reports  reporters",
        "Qwen3-32B on RTX 3090",
        "  Q4_K_M  unstated    1,234                1          1  ██████████████",
    ]


def test_a_bound_or_hearsay_does_not_read_as_a_measured_median(store, make_row, cli):
    store([make_row(40, bound="at_least"), make_row(20, quant="Q5_0", basis="cited")])
    assert cli("speeds").stdout.splitlines()[3:] == [
        "  Q4_K_M  unstated      ≥40                1          1  ██████████████",
        "  Q5_0    unstated       20                1          1  ███████ cited",
    ]


def test_a_reddit_comment_is_linked_through_its_thread(cli, write_posts, sql):
    reply = {"id": "t1_b", "parent_id": "t3_a", "text": "I get 35 t/s with Qwen3-32B Q4_K_M on my RTX 3090"}
    cli("ingest", write_posts({"id": "t3_a", "text": "What do you get?"}, reply))
    cli("accept", *sql("SELECT id FROM measurements")[0])
    assert "https://www.reddit.com/comments/a/_/b/" in cli("speeds", "--reports").stdout


def test_the_command_and_the_views_agree(settle, make_row, cli):
    settle([make_row(20), make_row(31), make_row(50, quant="Q4_0"), make_row(900, metric="prefill", depth=9000)])
    for view, by in [("speed_groups", "quant"), ("speed_groups_by_bits", "bits")]:
        printed = json.loads(cli("speeds", "--by", by, "-f", "json").stdout)
        queried = cli("query", f"SELECT {', '.join(printed[0])} FROM {view} ORDER BY median", "-f", "json").stdout
        assert sorted(printed, key=lambda group: group["median"]) == json.loads(queried)


def test_a_short_model_name_takes_in_the_fuller_ones(settle, make_row, ask, cli):
    moe, later = "Qwen3-30B-A3B", "Qwen3-30B-A3B-2507"
    models = [moe, later, "Qwen3-Coder-30B-A3B", "Qwen3", "30B", "GLM-4.5", "GLM-4.5-Air", "Fernleaf-9B"]
    settle([make_row(model=model) for model in models])
    assert ask("--model", "qwen3 30b", show="model") == [moe, later]
    assert ask("--model", "Qwen/Qwen3-30B-A3B-Instruct-2507", show="model") == [later]
    assert ask("--model", "qwen3", show="model") == ["Qwen3", moe, later, "Qwen3-Coder-30B-A3B"]
    assert ask("--model", "glm 4.5", show="model") == ["GLM-4.5"]
    assert ask("--model", "fernleaf 9b", show="model") == ["Fernleaf-9B"]
    assert f"may mean {moe} or {later}" in cli("speeds", "--model", "qwen3 30b").stderr


def test_a_card_means_one_card(settle, make_row, ask, cli):
    rigs = [
        [Device("RTX 3090")],
        [Device("RTX 3090", 2)],
        [Device("RTX 3090", None)],
        [Device("RTX 3090 Ti")],
        [Device("RTX 3090"), Device("Tesla P40")],
        [Device("M3 Max")],
        [Device("Foocard 9")],
        [Device("RTX 4060 Ti", 1, 8)],
        [Device("RTX 4060 Ti", 1, 16)],
    ]
    settle([make_row(number, hardware=rig) for number, rig in enumerate(rigs, 1)])
    asked = {"3090": [1], "2x3090": [2], "3090s": [2, 3], "p40 + 3090": [5], "mac": [6], "foocard 9": [7]}
    asked |= {"4060 ti": [8, 9], "4060ti 16gb": [9]}
    assert {text: ask("--hardware", text) for text in asked} == asked
    assert "Other rigs with this hardware: 2x RTX 3090, " in cli("speeds", "--hardware", "3090").stderr


@pytest.mark.parametrize(
    ("option", "text", "suggestion"),
    [
        ("--model", "qwen3 33b", "Qwen3-32B"),
        ("--hardware", "rtx 3095", "RTX 3090"),
        ("--quant", "Q4_K_N", "Q4_K_M"),
        ("--engine", "vxyllm", "vLLM"),
    ],
)
def test_an_unknown_name_gets_suggestions(option, text, suggestion, store, make_row, cli):
    store([make_row()])
    result = cli("speeds", option, text)
    assert (result.exit_code, result.stdout) == (1, "")
    assert suggestion in result.stderr.partition("Did you mean")[2]


def test_filters(settle, make_row, ask):
    posts = [Post(f"t1_{day}", f"{day} t/s", created=datetime(2025, 3, day, 23)) for day in (1, 2, 3)]
    settle(
        [
            make_row(1, post=posts[0], engine="llama.cpp", placement="gpu"),
            make_row(2, post=posts[1], quant="IQ4_XS", depth=16000),
            make_row(3, post=posts[2], quant="AWQ", depth=40000, engine="vLLM"),
            make_row(400, metric="prefill", quant="Q8_0", placement="hybrid"),
        ],
        posts,
    )
    asked = {
        "--quant q4km": [1],
        "--quant Q4": [1, 2],
        "--quant 4bit": [1, 2, 3],
        "--engine llamacpp": [1],
        "--placement hybrid": [400],
        "--placement unstated": [2, 3],
        "--metric prefill": [400],
        "--depth shallow": [1, 400],
        "--depth deep": [2, 3],
        "--depth 64k": [3],
        "--since 2025-03-02": [2, 3],
        "--since 2025-03-02 --until 2025-03-02": [2],
        "--at-least 2": [2, 3],
        "--at-least 2 --metric prefill": [400],
    }
    assert {options: ask(*options.split()) for options in asked} == asked


@pytest.mark.parametrize(
    "options",
    ["--depth far", "--at-least 5 --metric ttft", "--at-least nan", "--since 2025-02-02 --until 2025-01-01", "--by x"],
)
def test_wrong_usage(options, cli):
    assert cli("speeds", *options.split()).exit_code == 2


def test_it_says_what_it_left_out_of_this_question(store, make_row, cli):
    elsewhere = make_row(model="Gemma-3-27B", confidence=0.1)
    store([make_row(), make_row(confidence=0.5), make_row(confidence=0.6), make_row(basis="estimated"), elsewhere])
    said = cli("speeds", "-m", "qwen3 32b", "--hardware", "3090").stderr
    assert "Left out: 2 under the confidence threshold, 1 estimated." in said
    assert "--doubtful adds the likelier ones, from 2 reports." in said
    assert "`benchsift review --model 'qwen3 32b' --hardware 3090`" in said


def test_decisions_apply_at_once(store, make_row, cli, ask):
    rows = [make_row(10), make_row(24), make_row(26, confidence=0.5), make_row(50)]
    store(rows)
    for decision in [("reject", rows[0].id), ("accept", rows[2].id), ("correct", rows[3].id, "hardware=4090")]:
        assert cli(*decision).exit_code == 0
    assert (ask("--hardware", "3090"), ask("--hardware", "4090")) == ([25], [50])
    assert "Left out: 1 rejected." in cli("speeds").stderr


def test_with_no_data_it_shows_the_nearest_setups_and_no_answer(settle, make_row, cli):
    cards = ["Tesla P40", "RTX 3060", "M1", "RTX 3090 Ti", "H100"]
    gemma = [make_row(model="Gemma-3-27B"), make_row(2, model="Gemma-3-27B", caveat="broken")]
    settle([*(make_row(4, hardware=[Device(card)], caveat="typical") for card in cards), *gemma])
    result = cli("speeds", "--model", "qwen3 32b", "--hardware", "3090", "-f", "json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, [])
    assert result.stderr.startswith("No trusted report matches.")
    setups = [line for line in result.stderr.splitlines() if " on " in line]
    assert (setups[0], setups[-1]) == ("Qwen3-32B on RTX 3090 Ti", "Gemma-3-27B on RTX 3090")
    assert "Qwen3-32B on M1" not in setups
    assert "Q4_K_M" in cli("speeds", "--hardware", "3060", "--quant", "q8_0").stderr
    assert "No group reaches 500 tok/s" in cli("speeds", "--at-least", 500).stderr


def test_an_empty_warehouse_has_no_answer(store, cli):
    store()
    result = cli("speeds", "--model", "qwen3 32b", "--hardware", "3090")
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr == "No trusted report matches.\n`benchsift estimate` gives a figure with no report.\n"


def test_reports_come_with_quote_link_and_flags_as_harmless_text(store, make_row, cli):
    post = Post("t1_a", "Hello\n\nWith [/bold]\x1b[2J this I get 35 t/s.", author="a\x07", url="https://example.com/a")
    store([make_row(post=post, flags={"gpu_layers": 99, "flash_attention": True}, quant="Q4\x1b[31m")], [post])
    printed = cli("speeds", "--reports").stdout
    assert '"With [/bold]␛[2J this I get 35 t/s."' in printed
    assert "flags: gpu_layers=99 flash_attention=true\n      https://example.com/a\n" in printed
    assert not {"\x1b", "\x07"} & set(printed)
    [row] = json.loads(cli("speeds", "--reports", "-f", "json").stdout)
    assert (row["median"], row["link"], row["flags"]["gpu_layers"]) == (35, post.url, 99)


def test_names_stay_text_in_sql(store, make_row, ask):
    name = "x'); DROP TABLE posts; --"
    store([make_row(1), make_row(2, model=name, hardware=[Device(name)], engine=name)])
    assert ask("--model", name, "--hardware", name, "--engine", name) == [2]


def test_speeds_that_a_date_filter_drops_for_having_no_date_are_counted(settle, make_row, cli):
    dates = {"t1_new": datetime(2025, 6, 1), "t1_old": datetime(2019, 1, 1), "t1_undated": None}
    posts = [Post(name, f"{30 + n} t/s", created=created) for n, (name, created) in enumerate(dates.items())]
    settle([make_row(30 + n, post=post) for n, post in enumerate(posts)], posts)
    assert "Left out: 1 with no date" in cli("speeds", "--hardware", "3090", "--since", "2020-01-01").stderr
    assert "no date" not in cli("speeds", "--hardware", "4090", "--until", "2020-01-01").stderr
    assert "Left out" not in cli("speeds").stderr


def test_it_opens_with_the_plain_case_and_counts_the_rest(store, make_row, cli):
    others = [{"depth": 9000}, {"depth": 40000}, {"flags": {"speculative": True}}, {"placement": "hybrid"}]
    store([make_row(30), *(make_row(20, **fields) for fields in others)])
    printed = " ".join(cli("speeds").stdout.split())
    assert printed.count("Q4_K_M") == 1
    assert printed.endswith(
        "Folded: 1 offloaded (--placement hybrid), 2 at depth (--depth deep), 1 speculative (--speculative)."
    )
    assert cli("speeds", "--depth", "deep").stdout.count("Q4_K_M") == 2


def test_filters_for_memory_cards_and_host(settle, make_row, ask, db):
    settle(
        [
            make_row(1, host_cpu="EPYC 7702", host_ram_gb=256),
            make_row(2, hardware=[Device("RTX 3090", 2)], host_ram_gb=64),
            make_row(3, hardware=[Device("RTX 4080")]),
        ]
    )
    asked = {"--memory 24": [1, 3], "--hardware 3090 --cards 2": [2], "--host epyc": [1], "--ram 64": [2]}
    assert {options: ask(*options.split()) for options in asked} == asked
    assert [group["median"] for group in benchsift.speeds("qwen3 32b", db=db, cards=2)] == [2]


def test_doubtful_rows_come_only_when_asked_for_and_are_marked(settle, make_row, cli, ask):
    settle([make_row(30), make_row(40, quant="Q4_0", confidence=0.6), make_row(20, quant="Q5_0", confidence=0.4)])
    assert (ask(), ask("--doubtful")) == ([30], [30, 40])
    result = cli("speeds", "--doubtful")
    assert [line.endswith("doubtful") for line in result.stdout.splitlines()[3:]] == [True, False]
    assert "Left out: 1 under the confidence threshold.\n`benchsift review`" in result.stderr
    assert "with doubtful rows" in " ".join(cli("compare", "q4_0", "q4_k_m", "--doubtful").stdout.split())


def test_a_doubtful_figure_still_shows_that_a_trusted_one_is_the_before_of_a_fix(store, make_row, ask):
    post = Post("t1_a", "The update took it from 20 t/s to 33 t/s.")
    store([make_row(20, post=post), make_row(33, post=post, confidence=0.6)], [post])
    assert ask(show="caveat") == ["superseded"]


def test_a_nearly_trusted_figure_stands_in_only_where_no_trusted_one_answers(settle, make_row, cli, ask):
    nearly = {"confidence": 0.78, "model": "Qwen3-8B"}
    settle([make_row(30), make_row(90, **nearly), make_row(5, model="Qwen3-8B", confidence=0.7)])
    assert (ask(), ask("--model", "qwen3 8b", "--no-doubtful")) == ([30], [])
    result = cli("speeds", "--model", "qwen3 8b")
    assert result.stdout.split()[-5:] == ["90", "1", "1", "█" * 14, "doubtful"]
    assert "Lines marked doubtful stand in" in result.stderr
    assert "Few people report on this" in result.stderr


def test_the_outcome_of_a_fix_is_shown_though_only_its_before_is_trusted(store, make_row, cli):
    post = Post("t1_a", "The update took it from 20 t/s to 33 t/s.")
    store([make_row(20, post=post), make_row(33, post=post, confidence=0.78)], [post])
    [line] = [line for line in cli("speeds").stdout.splitlines() if "█" in line]
    assert (line.split()[2], line.split()[-1]) == ("33", "doubtful")
