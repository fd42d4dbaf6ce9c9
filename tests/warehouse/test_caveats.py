"""Which runs are set apart, by their author's words, by physics or by a reviewer."""

from benchsift.corpus.post import Post
from benchsift.normalize.canonical import Device

REMARKS = {
    "Am I doing something wrong? It gives # t/s": ["trouble"],
    "It gives # t/s, which is painfully slow": ["trouble"],
    "I only get # t/s": ["trouble"],
    "It went from about # t/s to twice that": ["before"],
    "Previously it ran at # t/s": ["before"],
    "~~#t/s~~": ["before"],
    "# t/s -> 40 t/s": ["before"],
    "After updating the driver it gives # t/s": ["after"],
    "With MTP it gives # t/s": ["drafting"],
    "|Median ITL (ms)|8.8|#|": ["aside"],
    "|P99 TPOT (ms)|#|": ["aside"],
    "It is fast initially, dropping to # t/s": [],
    "I had tried that before. This gives # t/s": [],
    "The wrong answers aside, it gives a steady # t/s": [],
}


def test_remarks(store, sql):
    store()
    sides = [text.lower().split("#") for text in REMARKS]
    found = sql("SELECT remarks_in(NULL, side[1], side[2]) FROM (SELECT unnest(?) AS side)", [sides])
    assert {text: remarks for text, (remarks,) in zip(REMARKS, found, strict=True)} == REMARKS


def test_words_set_a_run_apart_only_if_it_is_low(store, make_row, sql):
    told = {
        "Why is my card so slow?\n\n" + "It is new. " * 30 + "I see 9 t/s.": {9: "broken"},
        "Is this normal? I see 31 t/s.": {31: None},
        "The update took it from 27 t/s to 33 t/s.": {27: "superseded", 33: None},
        "A full context takes it from 34 t/s to 21 t/s.": {34: None, 21: None},
        "MTP took it from 29 t/s to 55 t/s.": {29: None, 55: None},
        "I see 4 t/s.": {4: "slow"},
    }
    posts = [Post(f"t1_{number}", text) for number, text in enumerate(told)]
    rows = [make_row(speed, post=post, placement="gpu") for post in posts for speed in told[post.text]]
    store(rows, posts)
    assert dict(sql("SELECT value, caveat FROM speed_figures")) == {k: v for c in told.values() for k, v in c.items()}


def test_what_explains_a_low_speed_keeps_it_typical(store, make_row, sql):
    reasons = [{"placement": "hybrid"}, {"depth": 64000}, {"concurrency": 16}, {"hardware": [Device("Foocard 9")]}]
    store([make_row(4, **{"placement": "gpu"} | reason) for reason in reasons])
    assert sql("SELECT caveat FROM speed_figures") == [(None,)] * len(reasons)


def test_a_reviewer_has_the_last_word(store, make_row, cli, sql):
    rows = [make_row(speed, placement="gpu") for speed in (4, 25, 30)]
    store(rows)
    assert cli("correct", rows[0].id, "caveat=typical").exit_code == 0
    assert cli("correct", rows[1].id, "caveat=broken").exit_code == 0
    assert sql("SELECT caveat FROM speed_figures ORDER BY value") == [(None,), ("broken",), (None,)]
    assert sql("SELECT speed FROM fitting_speeds ORDER BY 1") == [(4,), (30,)]
    assert cli("correct", rows[2].id, "caveat=odd").exit_code != 0
    cli("undo")
    assert sql("SELECT caveat FROM speed_figures WHERE value = 25") == [(None,)]


def test_two_figures_far_apart_are_not_averaged(store, make_row, sql):
    store([make_row(20), make_row(40)])
    assert sql("SELECT median, low, high FROM speed_groups") == [(20, 20, 40)]


def test_of_two_waits_far_apart_the_longer_is_the_middle(store, make_row, sql):
    store([make_row(2, metric="ttft"), make_row(9, metric="ttft")])
    assert sql("SELECT median FROM speed_groups") == [(9,)]


def test_all_on_the_gpu_is_not_believed_against_flags_or_sizes(store, make_row, sql):
    said = {"placement": "gpu"}
    experts = make_row(20, model="Qwen3-30B-A3B", flags={"gpu_layers": 99, "cpu_moe_layers": 8}, **said)
    store([experts, make_row(15, model="Llama-3.3-70B", **said)])
    assert sql("SELECT placement, offloaded FROM speed_figures") == [("hybrid", "experts")]
    assert sql("SELECT reason FROM left_out_speeds") == [("too_large",)]


def test_a_model_that_fits_only_in_a_narrow_quant_is_probably_offloaded(store, make_row, sql):
    large = {"model": "Qwen3-30B-A3B", "hardware": [Device("RTX 4080")]}
    runs = [{"quant": None}, {"quant": "Q4"}, {"quant": "Q2_K"}, {"quant": None, "placement": "gpu"}]
    store([make_row(40 + number, **large, **fields) for number, fields in enumerate(runs)])
    assert sql("SELECT placement, offloaded FROM speed_figures ORDER BY value") == [
        ("hybrid", "probably"),
        ("hybrid", "probably"),
        (None, None),
        ("gpu", None),
    ]


def test_a_model_that_was_published_narrow_is_no_larger_in_a_wide_file(store, make_row, sql):
    store([make_row(160, model="gpt-oss-20b", quant="FP16", placement="gpu")])
    assert sql("SELECT placement, caveat FROM speed_figures") == [("gpu", None)]


def test_a_first_token_too_soon_for_its_depth_is_left_out_unless_the_prompt_was_cached(store, make_row, sql):
    deep = {"metric": "ttft", "depth": 128_000}
    store([make_row(0.4, **deep), make_row(0.5, **deep, prompt_cache="warm"), make_row(200, **deep)])
    assert sql("SELECT value, reason FROM left_out_speeds") == [(0.4, "impossible")]
