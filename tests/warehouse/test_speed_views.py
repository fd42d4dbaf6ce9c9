"""What is never pooled, and what counts once."""

from collections import defaultdict
from datetime import datetime

import pytest

from benchsift.corpus.post import Post
from benchsift.normalize.canonical import Device
from benchsift.warehouse.answers.quotes import refresh_quotes
from benchsift.warehouse.connection import writing

MEDIANS = "SELECT median, reports, reporters FROM speed_groups ORDER BY median"
STORY = "Finally set up the new box in the cellar, and it does {} t/s with the usual settings on a quiet day."


NEVER_POOLED = {
    "prefill with decode": ({}, {"metric": "prefill"}),
    "aggregate with single stream": ({}, {"scope": "aggregate"}),
    "one of many streams with a lone one": ({}, {"concurrency": 8}),
    "a stream with what may be a sum": ({"concurrency": 8}, {"concurrency": 8, "scope": None}),
    "offloaded with all on the GPU": ({"placement": "gpu"}, {"placement": "hybrid"}),
    "cloud with all on the GPU": ({"placement": "gpu"}, {"placement": "cloud"}),
    "unstated placement with a stated one": ({"placement": "gpu"}, {}),
    "one card with two": ({}, {"hardware": [Device("RTX 3090", 2)]}),
    "one card with several": ({}, {"hardware": [Device("RTX 3090", None)]}),
    "one card with a mixed rig": ({}, {"hardware": [Device("RTX 3090"), Device("Tesla P40")]}),
    "two sizes": ({"hardware": [Device("RTX 4060 Ti", 1, 8)]}, {"hardware": [Device("RTX 4060 Ti", 1, 16)]}),
    "speculative with plain": ({}, {"flags": {"speculative": True}}),
    "drafted tokens with plain": ({}, {"flags": {"draft_max": 16}}),
    "warm with cold": ({"prompt_cache": "cold"}, {"prompt_cache": "warm"}),
    "deep with shallow": ({}, {"depth": 8000}),
    "very deep with deep": ({"depth": 16384}, {"depth": 131072}),
    "two quants": ({}, {"quant": "Q4_0"}),
    "a partial name with a whole one": ({"model": "Qwen3-32B"}, {"model": "Qwen3"}),
}


def test_never_pools(store, make_row, sql):
    # A model of its own keeps each case from the others.
    store(
        [
            make_row(speed, **{"model": case} | fields)
            for case, (one, other) in NEVER_POOLED.items()
            for speed, fields in ((10, one), (12, one), (15, other))
        ]
    )
    found = defaultdict(list)
    for model, *group in sql("SELECT model, median, reports, reporters FROM speed_groups ORDER BY median"):
        found[model if model in NEVER_POOLED else "a partial name with a whole one"].append(tuple(group))
    assert found == {case: [(11, 2, 2), (15, 1, 1)] for case in NEVER_POOLED}


def test_what_is_unsaid_counts_as_the_plain_case(store, make_row, sql):
    alike = [
        {"scope": None},
        {"depth": 7999, "context": 131072},
        {"flags": {"speculative": False, "draft_max": 16}},
        {"prompt_cache": "cold", "concurrency": 1},
        {"hardware": [Device("RTX 3090", 1, 24)], "engine": "Ollama"},
    ]
    store([make_row(30 + number, **fields) for number, fields in enumerate(alike)])
    assert sql("SELECT median, low, high, q1, q3, reporters FROM speed_groups") == [(32, 30, 34, 31, 33, 5)]


def test_a_rig_is_the_same_in_any_order(store, make_row, sql):
    cards = [Device("Tesla P40"), Device("RTX 3090", 2)]
    store([make_row(10, hardware=cards), make_row(12, hardware=cards[::-1])])
    assert sql("SELECT hardware, median FROM speed_groups") == [("2x RTX 3090 + Tesla P40", 11)]


def test_sizes_part_reports_only_where_they_differ_on_a_card(store, make_row, sql):
    sizes = [("RTX 3060", 12), ("RTX 3060", None), ("M3 Max", 64), ("M3 Max", 128), ("RTX 4060 Ti", 16)]
    store([make_row(10 + number, hardware=[Device(name, 1, size)]) for number, (name, size) in enumerate(sizes)])
    assert sql("SELECT hardware, memory_gb, reports FROM speed_groups ORDER BY ALL") == [
        ("M3 Max", None, 2),
        ("RTX 3060", None, 2),
        ("RTX 4060 Ti", 16, 1),
    ]


def test_by_bits_pools_the_quants_of_one_width(store, make_row, sql):
    quants = ["Q4_K_M", "UD-Q4_K_XL", "AWQ", "4.25bpw", "4-bit", "Q8_0", None]
    store([make_row(10 + number, quant=quant) for number, quant in enumerate(quants)])
    assert sql("SELECT quant, median, reports FROM speed_groups_by_bits ORDER BY median") == [
        ("4-bit", 12, 5),
        ("8-bit", 15, 1),
        (None, 16, 1),
    ]


def test_a_range_counts_at_its_middle_and_a_peak_only_for_want_of_better(store, make_row, sql):
    peak = {"statistic": "max"}
    store(
        [
            make_row(30, value_max=40),
            make_row(50, quant="Q4_0", post_id="t1_a"),
            make_row(60, quant="Q4_0", post_id="t1_a", start_char=9, **peak),
            make_row(70, quant="Q3_K_M", bound="at_least"),
        ]
    )
    assert sql("SELECT median, low, high FROM speed_groups ORDER BY 1") == [(35, 30, 40), (50, 50, 60), (70, 70, 70)]


@pytest.fixture
def tell(store, make_row):
    """`tell((text, value, author), ...)` stores a post for each, a day apart. A dict after the author sets fields."""

    def store_posts(*told):
        posts, rows = [], []
        for day, (text, value, author, *fields) in enumerate(told, 1):
            posts.append(Post(f"t1_{day}", text.format(value), author=author, created=datetime(2025, 3, day)))
            rows.append(make_row(value, post=posts[-1], **(fields[0] if fields else {})))
        store(rows, posts)

    return store_posts


def test_one_authors_repeats_count_once(tell, sql):
    tell(*[("{} t/s", speed, "ann") for speed in (50, 52, 54)], ("{} t/s", 53, "Ann"), ("{} t/s", 45, "bo"))
    assert sql(MEDIANS) == [((52.5 + 45) / 2, 5, 2)]


def test_an_authors_retold_figure_is_in_one_group_only(tell, sql):
    tell((STORY, 21, "ann", {"placement": "gpu"}), ("As I said, {} t/s", 21, "ann"), ("{} t/s", 21, "bo"))
    assert sql("SELECT placement, report_ids FROM speed_groups ORDER BY 1") == [("gpu", ["t1_1"]), (None, ["t1_3"])]


def test_a_copy_that_lacks_the_placement_is_a_repost(tell, sql):
    tell((STORY, 60, "ann", {"placement": "hybrid"}), (STORY, 60, "bo"))
    assert sql("SELECT placement, reporters FROM speed_groups") == [("hybrid", 1)]


def test_a_dated_post_is_the_original_of_an_undated_one(store, make_row, sql):
    dates = {"t1_a": None, "t1_b": datetime(2025, 3, 1), "t1_c": datetime(1969, 1, 1)}
    posts = [Post(post_id, STORY.format(60), created=created) for post_id, created in dates.items()]
    store([make_row(60, post=post) for post in posts], posts)
    assert sql("SELECT report_ids FROM speed_groups") == [(["t1_c"],)]


def test_a_group_says_when_it_rests_on_bounds_or_hearsay_alone(store, make_row, sql):
    groups = {
        "AWQ": [{"bound": "at_least"}, {"statistic": "min"}],
        "FP8": [{"bound": "at_most"}, {"statistic": "max", "basis": "cited"}],
        "Q4_0": [{"bound": "at_least"}, {"bound": "at_most"}],
        "Q5_0": [{"bound": "at_least"}, {"bound": "about"}],
        "Q8_0": [{"basis": "cited"}],
    }
    rows = [{"quant": quant} | fields for quant, alike in groups.items() for fields in alike]
    store([make_row(2 * number, **fields) for number, fields in enumerate(rows, 1)])
    assert sql("SELECT bound, cited FROM speed_groups ORDER BY quant") == [
        ("at_least", False),
        ("at_most", False),
        (None, False),
        (None, False),
        (None, True),
    ]


def test_a_report_with_no_author_is_its_own_reporter(store, make_row, sql):
    page = {"post_id": "t3_page"}
    cards = [make_row(10 * card, report_id=f"t3_page#{card}", start_char=10 * card, **page) for card in (1, 2, 3)]
    store([*cards, make_row(32, report_id="t3_page#3", start_char=40, **page)])
    assert sql(MEDIANS) == [(20, 3, 3)]


def test_deleted_authors_are_not_one_person(tell, sql):
    tell(("{} t/s", 10, "[deleted]"), ("{} t/s", 12, "[deleted]"))
    assert sql(MEDIANS) == [(11, 2, 2)]


def test_reposts_count_once_and_the_oldest_is_kept(tell, sql):
    tell(
        (STORY, 60, "ann"),
        (STORY, 60, "bo"),
        (STORY, 60, None),
        (f"Seen on another forum:\n\n{STORY}", 60, "cy"),
        (STORY.replace("with the usual", "(edited) with the usual"), 60, "di"),
        ("Mine makes {} t/s.", 50, "ed"),
    )
    assert sql(MEDIANS) == [(55, 2, 2)]
    assert sql("SELECT post_id FROM speed_figures WHERE duplicate IS NULL ORDER BY 1") == [("t1_1",), ("t1_6",)]


def test_the_same_round_figure_in_other_words_is_no_repost(tell, sql):
    tell(
        (STORY, 35, "ann"),
        ("After the driver update my old desktop reaches {} t/s, which is plenty for chatting.", 35, "bo"),
        ("{} t/s here", 35, "cy"),
        ("{} t/s here", 35, "di"),
    )
    assert sql(MEDIANS) == [(35, 4, 4)]


def test_the_same_four_digits_in_other_words_are_a_repost_only_with_no_author(tell, sql):
    tell(
        (STORY, 35.27, "ann"),
        ("It does {} t/s", 35.27, None),
        ("Measured on my own box this morning, with the fans at full: {} t/s", 35.27, "bo"),
        (STORY, 35.27, "cy"),
        ("{} t/s", 1200, "cy"),
        ("{} t/s", 1200, None),
    )
    assert sql("SELECT post_id FROM speed_figures WHERE duplicate = 'repost' ORDER BY 1") == [("t1_2",), ("t1_4",)]


def test_a_cited_figure_counts_unless_it_echoes_another(tell, sql):
    cited = {"basis": "cited"}
    tell(
        ("Someone here got {} t/s", 61, "bo", cited | {"quant": None}),
        (STORY, 60.5, "ann"),
        ("A review site has {} t/s", 50, "cy", cited),
        ("I read {} t/s somewhere", 50, "di", cited),
    )
    assert sql("SELECT duplicate FROM speed_figures ORDER BY post_id") == [("echo",), (None,), (None,), ("repost",)]
    assert sql(MEDIANS) == [(55.25, 2, 2)]


def test_every_speed_is_in_the_figures_or_left_out_with_a_reason(store, make_row, sql):
    store(
        [
            make_row(1),
            make_row(2, basis="estimated", confidence=0.1),
            make_row(3, confidence=0.79),
            make_row(4, model=None),
            make_row(5, hardware=None),
            make_row(6, metric="vram", confidence=0.1),
        ]
    )
    assert sql("SELECT value FROM speed_figures") == [(1,)]
    assert sql("SELECT reason FROM left_out_speeds ORDER BY value") == [
        ("estimated",),
        ("doubtful",),
        ("incomplete",),
        ("incomplete",),
    ]


def test_pairs_differ_in_one_thing_only(store, make_row, sql):
    faster = {"hardware": [Device("RTX 4090")]}
    unlike = [{"quant": "Q8_0"}, {"engine": "vLLM"}, {"placement": "hybrid"}, {"depth": 32000}, {"model": "Qwen3-8B"}]
    store([make_row(40), make_row(50, **faster), *(make_row(7, **faster, **fields) for fields in unlike)])
    assert sql("SELECT baseline, candidate, ratio FROM speed_pairs WHERE compared = 'hardware' ORDER BY 1") == [
        ("RTX 3090", "RTX 4090", 1.25),
        ("RTX 4090", "RTX 3090", 0.8),
    ]


@pytest.mark.parametrize(
    "vague", [{"model": "70B"}, {"model": "Gemma-3"}, {"quant": None}, {"hardware": [Device("CPU")]}]
)
def test_vague_setups_pair_only_within_one_report(vague, store, make_row, sql):
    store(
        [
            make_row(10, engine="vLLM", post_id="t1_a", **vague),
            make_row(20, engine="SGLang", post_id="t1_a", start_char=9, **vague),
            make_row(90, engine="Ollama", **vague),
            make_row(70, engine="SGLang", **vague),
        ]
    )
    assert sql("SELECT candidate, ratio FROM speed_pairs WHERE baseline = 'vLLM'") == [("SGLang", 2)]


@pytest.mark.parametrize("offloaded", [{"placement": "hybrid"}, {"model": "gpt-oss-120b"}], ids=["said", "too large"])
def test_offloaded_runs_pair_only_on_one_reporters_host(offloaded, tell, sql):
    faster = offloaded | {"hardware": [Device("RTX 4090")]}
    tell(("{} t/s", 10, "ann", offloaded), ("{} t/s", 12, "ann", faster), ("{} t/s", 40, "bo", faster))
    assert sql("SELECT ratio, pairs FROM speed_ratios WHERE baseline = 'RTX 3090'") == [(pytest.approx(1.2), 1)]


def test_reddit_ids_give_a_link_where_the_input_has_none(store, sql):
    store()
    links = {
        ("t3_ab1", "t3_ab1"): "https://www.reddit.com/comments/ab1/",
        ("t1_cd2", "t3_ab1"): "https://www.reddit.com/comments/ab1/_/cd2/",
        ("t1_cd2", "t1_cd2"): None,
        ("notes.md:t3_ab1", None): None,
    }
    assert {ids: sql("SELECT reddit_link(?, ?::VARCHAR)", ids)[0][0] for ids in links} == links


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Title\n\nOn my old desktop I get 35 t/s now.\nThanks!", "On my old desktop I get 35 t/s now."),
        ("Intro\n\ngeneration:\n\n35 tokens/s\n\nquant:", "generation: 35 tokens/s"),
        ("🙂 é 35 t/s", "🙂 é 35 t/s"),
        ("before " * 50 + "35 t/s" + " afterwards" * 50, "before " * 22 + "35 t/s" + " afterwards" * 10),
    ],
)
def test_a_quote_is_the_line_around_the_number(text, quote, sql, store):
    store()
    start = text.index("35")
    assert sql("SELECT quote_around(?, ?, ?)", [text, start, start + 2]) == [(quote,)]


def test_quotes_are_whole_anywhere_in_a_long_post(store, make_row, sql):
    line = "On the café's old desktop it came to 35 t/s today."
    post = Post("t3_long", f"{line}\n" * 300)
    starts = [number * (len(line) + 1) + line.index("35") for number in range(300)]
    store([make_row(post_id=post.id, start_char=start) for start in starts], [post])
    assert sql("SELECT quote, count(*) FROM quoted_measurements GROUP BY ALL") == [(line, 300)]


@pytest.fixture
def refresh(db):
    def run(change=None):
        with writing(db) as connection:
            if change:
                connection.execute(change)
            refresh_quotes(connection)

    return run


def test_stored_quotes_change_no_answer(tell, sql, refresh):
    tell((STORY, 60, "ann"), (STORY, 60, "bo"), ("{} t/s", 30, "cy"))
    views = ("FROM speed_figures ORDER BY id", "FROM quoted_measurements ORDER BY id")
    from_the_posts = list(map(sql, views))
    refresh()
    assert sql("SELECT count(*) FROM measurement_quotes") == [(3,)]
    assert list(map(sql, views)) == from_the_posts


def test_answers_read_the_stored_quotes_and_no_post(tell, sql, refresh, db):
    tell((STORY, 60, "ann"), (STORY, 60, "bo"))
    refresh()
    with writing(db) as connection:
        connection.execute("UPDATE posts SET text = ''")
    assert sql("SELECT quote FROM speed_figures WHERE duplicate IS NULL") == [(STORY.format(60),)]


def test_stored_quotes_follow_edits_and_lost_rows(tell, sql, refresh):
    tell(("{} t/s at first", 60, "ann"), ("{} t/s", 30, "bo"))
    refresh()
    refresh("UPDATE posts SET text = replace(text, 'first', 'last'); DELETE FROM extracted WHERE value = 30")
    assert sql("SELECT quote FROM measurement_quotes") == [("60 t/s at last",)]
