"""The page, opened from disk in a real browser."""

import itertools
import os
import shutil

import pytest

from benchsift.corpus.post import Post
from benchsift.extract.row import Evidence
from benchsift.normalize.values import Device

QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 740}
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("BENCHSIFT_BROWSER", ""), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("no browser: put chromium on PATH, or name one in BENCHSIFT_BROWSER")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)


@pytest.fixture
def open_page(browser, cli, tmp_path):
    """Writes the report and opens it offline. An error in the console, a dialog or a request fails the test."""
    context = browser.new_context(offline=True, viewport=DESKTOP)
    file = tmp_path / "report.html"
    faults = []

    def open_it(*options):
        assert cli("report", "-o", file, *options).exit_code == 0
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
        page.goto(file.as_uri(), timeout=120_000)
        return page

    open_it.faults = faults
    yield open_it
    context.close()
    assert faults == []


def choose(page, facet, value):
    page.select_option(f"#{facet}", value)
    page.evaluate(SETTLED)
    return sorted(page.locator("article h3").all_inner_texts())


def plotted(page, section, axis):
    return page.evaluate(f"document.querySelector('#{section} .plot').data.map((trace) => trace.{axis})")


def fits_a_phone(page):
    page.set_viewport_size(PHONE)
    page.evaluate(SETTLED)
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def evidence(field, post, words):
    start = post.text.index(words)
    span = {"start_char": start, "end_char": start + len(words)}
    return Evidence(field=field, post_id=post.id, text=words, rule="by hand", confidence=1, **span)


def test_a_card_has_its_headlines_and_its_source_marked(store, make_row, open_page, cli):
    title = Post("t3_a", "How fast is qwen3 32b?")
    text = "🙂 It was 20 t/s on a Q8, now 35 t/s and 900 pp on my 3090 in ollama"
    reply = Post("t1_b", text, "t3_a", "ann", "https://example.com/b")
    words = [
        evidence("model", title, "qwen3 32b"),
        evidence("hardware", reply, "3090"),
        evidence("engine", reply, "ollama"),
    ]
    setup = {"post": reply, "kv_k": "q8_0", "kv_v": "q4_0", "headline": True}
    old = make_row(20, post=reply, quant="Q8_0", engine="Ollama", evidence=words)
    store(
        [old, make_row(35, **setup), make_row(900, metric="prefill", **setup), make_row(confidence=0.3)], [title, reply]
    )
    cli("correct", old.id, "engine=vllm")
    page = open_page()
    card = page.locator("article")
    assert card.locator("dd").all_inner_texts() == ["35 tok/s", "900 tok/s"]
    assert card.locator(".tags span").all_inner_texts() == ["Q4_K_M", "KV q8_0/q4_0"]
    assert card.locator("blockquote").inner_text() == text
    assert card.locator("mark").all_inner_texts() == ["20", "35", "900", "3090"]
    assert card.locator("a").get_attribute("href") == reply.url
    card.get_by_text("Higher in the thread").click()
    assert card.locator("mark[title=model]").inner_text() == "qwen3 32b"
    card.get_by_text("All 3 figures").click()
    assert "Q8_0, vLLM" in card.locator("li").first.inner_text()
    assert page.inner_text("#left-out") == "Left out: 1 under the confidence threshold."
    assert page.locator("#by-depth").is_hidden()
    assert page.locator("#grid").is_hidden()


def test_browsing_by_family_model_and_card(store, make_row, open_page):
    mixed = [Device("RTX 4090"), Device("RTX 3090")]
    store(
        [
            make_row(35),
            make_row(90, model="Qwen3-8B", hardware=mixed),
            make_row(9, model="Gemma-3-27B", hardware=mixed[:1]),
        ]
    )
    page = open_page()
    assert page.locator("#by-card .point").count() == 3
    assert choose(page, "family", "Qwen") == ["Qwen3-32B", "Qwen3-8B"]
    assert choose(page, "card", "RTX 4090") == ["Qwen3-8B"]
    page.go_back()
    page.evaluate(SETTLED)
    assert choose(page, "model", "Qwen3-32B") == ["Qwen3-32B"]
    assert list(itertools.chain(*plotted(page, "by-card", "x"))) == [35]
    page.click("#clear")
    page.evaluate(SETTLED)
    assert page.inner_text("#summary") == "3 figures from 3 reports"
    assert fits_a_phone(page)


def test_depth_is_plotted_and_a_grid_appears_where_there_is_one(store, make_row, open_page):
    cells = {(1, 1000): 60, (1, 64000): 50, (4, 1000): 40, (4, 64000): 20, (8, 1000): 25}
    lab = [
        make_row(speed, post_id="t3_lab", start_char=speed * 3, concurrency=requests, depth=depth)
        for (requests, depth), speed in cells.items()
    ]
    store([*lab, make_row(30, model="Gemma-3-27B", depth=500)])
    page = open_page()
    assert plotted(page, "by-depth", "y") == [[30], [60, 50]]
    assert plotted(page, "grid", "z") == [[[60, 50], [40, 20], [25, None]]]
    assert page.locator("#grid .heatmap-label").count() == 5
    choose(page, "model", "Gemma-3-27B")
    assert page.locator("#grid").is_hidden()


def test_a_line_joins_only_runs_that_differ_in_depth_alone(store, make_row, open_page):
    runs = [(40, 20, 99), (44, 70, 99), (30, 4000, 20), (9, 16000, 20)]
    store(
        [
            make_row(speed, post_id="t3_lab", start_char=speed * 3, depth=depth, flags={"gpu_layers": layers})
            for speed, depth, layers in runs
        ]
    )
    assert plotted(open_page(), "by-depth", "y") == [[40, 44], [30, 9]]


def test_a_card_has_one_row_unless_its_sizes_differ(store, make_row, open_page):
    cards = [("RTX 3060", 12), ("RTX 3060", None), ("RTX 4060 Ti", 8), ("RTX 4060 Ti", 16)]
    store([make_row(model=f"Qwen3-{n}B", hardware=[Device(name, 1, size)]) for n, (name, size) in enumerate(cards, 1)])
    rows = open_page().locator("#by-card .ytick").all_text_contents()
    assert sorted(rows) == ["RTX 3060", "RTX 4060 Ti (16 GB)", "RTX 4060 Ti (8 GB)"]


def test_posts_cannot_inject_anything(store, make_row, open_page):
    markup = "<a href='x'>y</a></script><!--<script>alert(1)</script><img src=x onerror=alert(2)> $data %{x}"
    post = Post("t1_a", f"{markup} 35 t/s", author=markup, url="javascript:alert(3)")
    named = dict.fromkeys(["model", "quant", "engine", "kv_k"], markup) | {"hardware": [Device(markup)]}
    store([make_row(post=post, flags={markup: markup}, depth=100, **named), make_row(model="__proto__")], [post])
    page = open_page()
    assert choose(page, "model", markup) == [markup]
    assert page.text_content("blockquote") == post.text
    page.click("summary")
    page.locator("#by-card .point").hover(force=True)
    assert "<a href='x'>" in page.text_content("#by-card .hovertext")
    assert page.locator("a, img").count() == 0
    assert page.locator("script").count() == 3
    assert fits_a_phone(page)
    # Should markup ever get through, the policy still keeps it from running.
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }))")
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in open_page.faults.pop()


def test_an_empty_report_says_so(store, make_row, open_page):
    store([make_row()])
    page = open_page("--model", "gemma 3 27b")
    assert page.inner_text("main") == "No trusted report matches."


def test_five_thousand_rows_are_drawn_a_page_at_a_time(store, make_row, open_page):
    rows = [
        make_row(5 + n % 97, model=f"Qwen3-{n % 50 + 1}B", hardware=[Device(f"Card {n % 61}")], depth=n * 20)
        for n in range(5000)
    ]
    store(rows)
    page = open_page()
    assert page.inner_text("#summary") == "5,000 figures from 5,000 reports"
    assert page.locator("article").count() == 24
    assert page.locator("*").count() < 6000
    page.click("#reports .more")
    assert page.locator("article").count() == 48
    choose(page, "model", "Qwen3-8B")
    assert page.inner_text("#summary") == "100 figures from 100 reports"
    assert fits_a_phone(page)
