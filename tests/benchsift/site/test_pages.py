"""What the pages hold, as a reader with no script gets it."""

import json
from datetime import datetime

import duckdb
import feedparser
import pytest
from selectolax.lexbor import LexborHTMLParser

from benchsift.corpus.post import Post
from benchsift.extract.row import Evidence
from benchsift.normalize.canonical import Device
from benchsift.site import words
from benchsift.site.content.reports import web_link
from benchsift.site.content.subjects import slug_of
from benchsift.site.layout.plots import dots_in_a_row

MODEL, DEVICE = "models/qwen3-32b.html", "devices/rtx-3090.html"


def texts(tree, selector):
    return [" ".join(node.text(separator=" ").split()) for node in tree.css(selector)]


def evidence(field, post, text):
    span = {"start_char": post.text.index(text), "end_char": post.text.index(text) + len(text)}
    return Evidence(field=field, post_id=post.id, text=text, rule="by hand", confidence=1, **span)


def test_a_card_has_its_speeds_setup_and_source(store, make_row, cli, build, site):
    title = Post("t3_a", "How fast is qwen3 32b?")
    text = "🙂 It was 20 t/s on a Q5, now 35 t/s and 900 pp on my 3090 in ollama, 18 when deep, 22 GB, maybe 41"
    reply = Post("t1_b", text, "t3_a", "ann", "https://example.com/b", created=datetime(2026, 3, 4))
    named = [evidence("model", title, "qwen3 32b"), evidence("hardware", reply, "3090")]
    setup = {"post": reply, "kv_k": "q8_0", "kv_v": "q4_0", "engine": "Ollama", "context": 32768, "placement": "gpu"}
    setup["flags"] = {"flash_attention": True, "top_k": 20}
    main = make_row(35, headline=True, evidence=[*named, evidence("engine", reply, "ollama")], **setup)
    rows = [
        make_row(20, **setup | {"quant": "Q5_0"}),
        make_row(900, metric="prefill", **setup),
        make_row(18, depth=64000, **setup),
        make_row(22, metric="vram", **setup),
        make_row(41, confidence=0.6, **setup),
    ]
    store([main, *rows], [title, reply])
    cli("correct", main.id, "engine=vllm")
    cli("correct", rows[1].id, "engine=vllm")
    cli("correct", rows[2].id, "engine=vllm")
    [card] = build()(MODEL).css("article")

    assert texts(card, ".headlines > div") == ["generation 35 tok/s all on GPU", "prompt processing 900 tok/s"]
    assert texts(card, ".setup > div") == [
        "Quant Q4_K_M", "KV cache q8_0/q4_0", "Engine vLLM", "Context 32K", "Flags flash_attention=true",
    ]  # fmt: skip
    assert card.css_first("p").text() == (
        "ann reports 35 tok/s generation for Qwen3-32B at Q4_K_M on RTX 3090, in vLLM. "
        "At a depth of 64K tokens it is 18 tok/s."
    )
    assert texts(card, ".others li") == [
        "20 tok/s generation, Q5_0, Ollama",
        "18 tok/s generation at depth 64K",
        "41 tok/s generation, Ollama unconfirmed",
        "22 GiB GPU memory, Ollama",
    ]
    own, above = card.css("blockquote")
    assert own.text() == text
    assert texts(own, "mark") == ["20", "35", "900", "3090", "18", "22", "41"]
    assert texts(above, "mark[title=model]") == ["qwen3 32b"]
    assert (texts(card, "time"), card.css_first("a.source").attrs["href"]) == (["2026-03-04"], reply.url)
    assert texts(card, "code") == ["benchsift review --report t1_b"]

    [record] = [json.loads(file.read_text()) for file in site.glob("data/cards/*.json")]
    assert (record["headlines"], record["link"]) == ([main.id, rows[1].id], reply.url)
    assert [(each["value"], each["confirmed"]) for each in record["figures"]][-2:] == [(22, True), (41, False)]


def test_a_card_says_what_sets_its_figure_apart(store, make_row, build):
    expected = {
        "offloaded": {"placement": "hybrid"},
        "batched: each of 4 requests": {"concurrency": 4},
        "batched: sum over 8 requests": {"concurrency": 8, "scope": "aggregate"},
        "speculative": {"flags": {"speculative": True}},
        "cited": {"basis": "cited"},
        "at depth 128K": {"depth": 131072},
        "a broken run": {"caveat": "broken"},
    }
    store([make_row(10 + 3 * number, **fields) for number, fields in enumerate(expected.values())])
    page = build()(MODEL)
    said = {tuple(texts(card, ".headlines .tag:not(.unstated)")) for card in page.css("article")}
    assert said == {(tag,) for tag in expected}


def test_pages_open_with_the_figures_of_speeds(store, make_row, cli, build):
    rows = [make_row(speed) for speed in (30, 33, 38)] + [make_row(21, quant="Q6_K"), make_row(12, depth=40000)]
    rows += [make_row(44, hardware=[Device("RTX 3090", 2)]), make_row(90, model="Gemma-3-4B")]
    store([*rows, make_row(55, confidence=0.6), make_row(56, confidence=0.2)])
    page = build()
    groups = json.loads(cli("speeds", "--model", "Qwen3-32B", "-f", "json").stdout)
    medians = texts(page(MODEL), "#generation td:nth-child(2) b")
    assert sorted(map(float, medians)) == sorted(group["median"] for group in groups) == [12, 21, 33, 44]
    assert texts(page(MODEL), "#generation tbody tr")[0] == "RTX 3090 Q4_K_M placement not stated 33 tok/s 30–38 3"
    assert [node.id for node in page(MODEL).css("section")] == [
        "generation", "by-device", "reports", "unconfirmed",
    ]  # fmt: skip
    assert texts(page(MODEL), "#unconfirmed .headlines b") == ["55"]
    assert len(page(MODEL).css(".strip a")) == 5
    assert texts(page(MODEL), "#left-out") == ["Speeds left out: 2 under the confidence threshold."]

    paths = ("index.html", MODEL, DEVICE, "families/qwen.html", "families/gemma.html")
    assert len({page(path).css_first("title").text() for path in paths}) == len(paths)
    assert texts(page("index.html"), "#models li") == ["Qwen3-32B 6 reports", "Gemma-3-4B 1 report"]
    assert texts(page(DEVICE), "#generation td:nth-child(2) b")[-2:] == ["44", "12"]


def test_an_estimate_is_labelled_and_stands_only_where_reports_are_few(store, make_row, build):
    rows = [make_row(speed) for speed in (30, 33, 38)]
    store([*rows, make_row(40, model="Qwen3-8B", hardware=[Device("RTX 3060")])])
    page = build()
    assert texts(page(MODEL), "#estimates h2") == ["Estimated generation"]
    [row] = page(MODEL).css("#estimates tbody tr")
    assert texts(row, "a, .tag") == ["RTX 3060", "offloaded"]
    assert 1 < float(row.css_first("td:nth-child(2) b").text()) < 12
    assert texts(page(DEVICE), "#estimates tbody :is(a, .tag)") == ["Qwen3-8B", "fits"]


def test_a_listed_name_has_a_page_before_any_report_is_trusted(store, make_row, build, site):
    store([make_row(confidence=0.6), make_row(model="Block-7B", confidence=0.6)])
    page = build()
    assert [file.name for file in site.glob("models/*")] == ["qwen3-32b.html"]
    assert [node.id for node in page(MODEL).css("section")] == ["estimates", "unconfirmed"]
    assert texts(page(DEVICE), "#matching, #doubtful") == ["0 trusted reports.", "2 unconfirmed readings."]
    assert feedparser.parse((site / "feed.xml").read_bytes()).entries == []


def test_speeds_of_no_sure_setup_are_quoted_on_a_card_and_count_nowhere(store, make_row, build, site):
    lines = ["Mine does 35 t/s", "A **friend** gets 17 t/s, or 19 t/s", "Once I saw 9000 t/s", "I hope for 50 t/s"]
    post, long = Post("t3_a", "\n".join(lines)), Post("t3_b", "\n".join(f"{n} t/s" for n in range(60, 68)))
    rows = [make_row(35, post=post), make_row(17, post=post, confidence=0.3), make_row(19, post=post, hardware=None)]
    rows += [make_row(9000, post=post), make_row(50, post=post, basis="estimated")]
    rows += [make_row(n, post=long, model="Qwen3-8B", confidence=0.9 if n == 60 else 0.2) for n in range(60, 68)]
    store([*rows, make_row(70, model=None)], [post, long])
    page = build()
    quotes = page(MODEL).css(".unplaced blockquote")
    assert [each.text() for each in quotes] == ["… A friend gets 17 t/s, or 19 t/s …", "… Once I saw 9000 t/s …"]
    assert texts(page(MODEL), ".unplaced mark") == ["17", "19", "9000"]
    assert texts(page(MODEL), "#generation td:nth-child(2) b, .headlines b, .others b") == ["35", "35"]
    assert len(page("models/qwen3-8b.html").css(".unplaced blockquote")) == 6
    assert sum(len(page(file).css("#unplaced mark")) for file in site.glob("reports/*.html")) == 7

    assert texts(page(DEVICE), "#unconfirmed :is(h3, .headlines b)") == ["an unnamed model on RTX 3090", "70"]
    assert sorted(file.stem for file in site.glob("models/*")) == ["qwen3-32b", "qwen3-8b"]
    assert None in [json.loads(file.read_text())["model"] for file in site.glob("data/cards/*.json")]


@pytest.mark.parametrize(("counts", "most"), [([90, 3], 48), ([90, 90, 90, 90], 36), ([90] * 30, 12)])
def test_a_crowded_plot_shows_fewer_dots_in_each_row(counts, most):
    assert dots_in_a_row(counts) == most


def test_a_series_joins_only_runs_of_one_table_that_differ_in_depth_alone(store, make_row, build):
    runs = [(99, 500, 40), (99, 4000, 36), (99, 16000, 30), (20, 500, 9), (20, 4000, 8), (20, 16000, 7)]
    runs += [(99, 500, 50), (99, 4000, 46), (99, 16000, 41), (99, 16000, 43)]
    store(
        [
            make_row(speed, post_id="t3_lab", start_char=place * 9, depth=depth, flags={"gpu_layers": layers})
            for place, (layers, depth, speed) in enumerate(runs)
        ]
    )
    curves = [texts(figure, "text.value") for figure in build()(MODEL).css("#sweeps figure")]
    assert sorted(curves) == [["40", "36", "30"], ["50", "46", "42"], ["9", "8", "7"]]


def test_a_long_page_goes_on_in_others_and_loses_nothing(store, make_row, build, site):
    rows = [make_row(5 + n / 10, quant=f"{2 + n / 100}bpw") for n in range(300)]
    rows += [make_row(5 + n / 100, post_id="t3_long", start_char=n * 8, depth=100 + n) for n in range(300)]
    store(rows)
    page = build()
    pages = [page(file) for file in site.glob("models/qwen3-32b*.html")]
    assert len(pages) > 1
    assert len({card.id for each in pages for card in each.css("article")}) == 301
    assert sum(len(each.css("#generation tbody tr")) for each in pages) == 301
    assert sum(len(page(file).css("#figures tbody tr")) for file in site.glob("reports/*.html")) == 300


def test_a_groups_reports_are_linked_on_the_first_of_its_pages(store, make_row, build):
    store([make_row(30), make_row(33)])
    [link] = build()(MODEL).css('#generation a[href$="#reports"]')
    assert link.attributes["href"].startswith("qwen3-32b.html?")


def test_the_downloads_and_the_feed(store, make_row, cli, build, site):
    posts = [
        Post(f"t3_{day}", f"I get {30 + day} t/s\x0b", author="=a\x01&", created=datetime(2026, 1, day))
        for day in (1, 2)
    ]
    store([make_row(31, post=posts[0]), make_row(32, post=posts[1]), make_row(20, confidence=0.6)], posts)
    build("--url", "https://example.com/speeds", "--title", "Ann's & Bo's")
    assert (site / "data/speeds.csv").read_text() == cli("export", "--trusted").stdout
    assert ",'=a" in (site / "data/speeds.csv").read_text()
    assert duckdb.read_parquet(str(site / "data/speeds.parquet")).project("value").fetchall() == [(31,), (32,)]

    feed = feedparser.parse((site / "feed.xml").read_bytes())
    assert (feed.bozo, feed.feed.title) == (False, "Ann's & Bo's")
    assert [entry.updated for entry in feed.entries] == ["2026-01-02T00:00:00Z", "2026-01-01T00:00:00Z"]
    assert all((site / entry.link.removeprefix("https://example.com/speeds/")).exists() for entry in feed.entries)
    assert f"<loc>https://example.com/speeds/{MODEL}</loc>" in (site / "sitemap.xml").read_text()
    assert cli("site", "-o", site, "--url", "example.com").exit_code == 2


def test_a_report_is_the_same_content_in_one_file(store, make_row, cli, build):
    store([make_row(30 + n, post_id="t3_a", start_char=n * 5, depth=1000 * n) for n in range(1, 11)] + [make_row(9)])
    page, report = build()(MODEL), LexborHTMLParser(cli("report", "-o", "-").stdout)
    for selector in ("#generation td:nth-child(2)", ".headlines", "text.value", "article code"):
        assert texts(report, selector) == texts(page, selector) != []
    assert (len(page.css(".others li")), len(report.css(".others li"))) == (6, 9)
    assert {node.attrs["href"][0] for node in report.css("svg a, td a")} == {"#", "?"}
    assert not report.css("[src], link[rel=stylesheet]")
    assert "No trusted report matches." in cli("report", "-o", "-", "--model", "gemma 3 27b").stdout


def test_an_empty_warehouse_gives_an_index(store, build):
    store([])
    assert "No trusted report" in build()("index.html").text()


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Qwen3.6-35B-A3B", "qwen3.6-35b-a3b"),
        ("Ryzen AI Max+ 395", "ryzen-ai-max-plus-395"),
        ("../../Up_2", "up-2"),
        ("a..b", "a-b"),
    ],
)
def test_an_address_comes_from_the_name_alone(name, slug):
    assert slug_of(name) == slug


def test_names_that_no_address_can_spell_stay_apart():
    slugs = {slug_of(name) for name in ("通义-7B", "文心-7B", "???", "x" * 300, "x" * 301)}
    assert len(slugs) == 5
    assert all(slug.isascii() and 0 < len(slug) < 80 for slug in slugs)


@pytest.mark.parametrize(
    ("count", "text"), [(512, "512"), (4096, "4K"), (1700, "1.7K"), (128000, "128K"), (262144, "256K"), (1048576, "1M")]
)
def test_tokens_are_written_as_people_write_them(count, text):
    assert words.tokens(count) == text


@pytest.mark.parametrize(
    "url",
    [
        None,
        "javascript:alert(1)",
        " JavaScript://a.b/%0Aalert(1)",
        "data:text/html,x",
        "file:///a",
        "//a.b",
        "http://[",
    ],
)
def test_only_web_addresses_become_links(url):
    assert web_link(url) is None
    assert web_link("https://example.com/a?b=1#c") == "https://example.com/a?b=1#c"
