"""One site and its one-file form, opened from disk in a real browser."""

import os
import shutil

import pytest

from benchsift.corpus.post import Post
from benchsift.normalize.canonical import Device

QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 375, "height": 740}
MARKUP = "<a href='x'>y</a></script><!--<script>alert(1)</script><img src=x onerror=alert(2)>{{ 7 * 7 }}\""
LAB = {
    (1, 4000, "cold"): 104, (1, 250000, "cold"): 62, (1, 250000, "warm"): 61.5,
    (2, 4000, "cold"): 86.4, (2, 250000, "cold"): 31, (2, 250000, "warm"): 50,
}  # fmt: skip
# The page of the RTX 3060 in the site, and the same view of the one file.
RTX_3060 = pytest.mark.parametrize("path", ["site/devices/rtx-3060.html", "report.html?device=RTX+3060"])


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("BENCHSIFT_BROWSER", ""), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("no browser: put chromium on PATH, or name one in BENCHSIFT_BROWSER")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)


@pytest.fixture(scope="module")
def tab(browser):
    """A tab that is offline, and the list of its faults: errors, dialogs, and requests for anything but a file."""
    page, faults = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    return page, faults


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.fixture
def visit(tab, folder, store, make_row, cli):
    """`visit("report.html")` gives the tab at that page. The first test to ask writes the pages for all."""
    page, faults = tab
    if not (folder / "report.html").exists():
        store(*made_up_reports(make_row))
        assert (
            cli("site", "-o", folder / "site").exit_code == cli("report", "-o", folder / "report.html").exit_code == 0
        )

    def go(path, size=DESKTOP):
        page.set_viewport_size(size)
        page.goto("about:blank")
        page.goto(path if path.startswith("file:") else f"{folder.as_uri()}/{path}")
        return page

    faults.clear()
    yield go
    assert faults == []


def made_up_reports(make_row):
    one, two = [Device("RTX 3060")], [Device("RTX 3060", 2)]
    rows = [
        make_row(52, model="Qwen3-8B", hardware=one, placement="gpu"),
        make_row(6, hardware=one, placement="hybrid"),
        # Nobody says that this one is offloaded, but it cannot fit.
        make_row(4, hardware=one, quant="Q8_0"),
        make_row(14, hardware=two, placement="gpu"),
        make_row(7, hardware=one, placement="hybrid", confidence=0.3),
        make_row(15, hardware=two, placement="gpu", confidence=0.3),
        make_row(16, hardware=two, placement="gpu", basis="estimated"),
        make_row(20, confidence=0.3),
        make_row(21, model="Gemma-3-12B", confidence=0.6),
        *(make_row(30 + number / 5) for number in range(30)),
    ]
    lab = {"post_id": "t3_lab", "hardware": [Device("DGX Spark")], "quant": "NVFP4"}
    for model, share in (("Qwen3.6-35B-A3B", 1), ("Qwen3-30B-A3B", 0.5)):
        for (requests, depth, cache), speed in LAB.items():
            cell = lab | {"model": model, "concurrency": requests, "depth": depth, "prompt_cache": cache}
            rows.append(make_row(speed * share, start_char=len(rows) * 9, **cell))
            rows.append(make_row(9, metric="ttft", start_char=len(rows) * 9, run_id=rows[-1].run_id, **cell))
    post = Post("t1_markup", f"35 t/s {MARKUP}", author=MARKUP, url="javascript:alert(3)")
    named = dict.fromkeys(["model", "quant", "engine", "kv_k"], MARKUP) | {"hardware": [Device(MARKUP)]}
    return [*rows, make_row(post=post, flags={MARKUP: MARKUP}, **named)], [post]


def shown(page, selector):
    return [" ".join(text.split()) for text in page.locator(f":is({selector}) >> visible=true").all_inner_texts()]


def speeds(page):
    """In the table, the plot and the cards, which must agree."""
    table, cards = (
        sorted(map(int, shown(page, f"{each} b"))) for each in ("#generation td:nth-child(2)", ".headlines")
    )
    assert table == cards
    assert page.locator("#by-model a >> visible=true").count() == len(cards)
    return cards


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@RTX_3060
def test_offloaded_runs_and_several_cards_are_marked_and_filtered(visit, path):
    page = visit(path)
    assert speeds(page) == [4, 6, 14, 52]
    page.select_option("[name=placement]", label="offloaded")
    assert speeds(page) == [4, 6]
    assert shown(page, "#generation .tag") == shown(page, ".headlines .tag") == ["offloaded"] * 2
    page.select_option("[name=placement]", label="all on GPU")
    page.select_option("[name=cards]", "several")
    assert (speeds(page), shown(page, "article h3")) == ([14], ["Qwen3-32B on 2x RTX 3060"])
    page.go_back()
    page.wait_for_function("() => document.querySelector('[name=cards]').value === ''")
    assert speeds(page) == [14, 52]
    assert speeds(visit(page.url)) == [14, 52]


@RTX_3060
def test_the_count_of_rows_left_out_follows_the_filters(visit, path):
    page = visit(path)
    assert shown(page, "#left-out") == ["Speeds left out: 2 under the confidence threshold, 1 estimated."]
    page.select_option("[name=placement]", "hybrid")
    assert shown(page, "#left-out") == ["Speeds left out: 1 under the confidence threshold."]
    assert shown(page, "#left-out-count") == ["1 speed left out."]
    page.select_option("[name=quant]", "Q8_0")
    assert page.text_content("#left-out") == ""


@pytest.mark.parametrize("path", ["site/devices/dgx-spark.html", "report.html"])
def test_a_grid_keeps_warm_and_cold_apart_and_has_an_address(visit, path):
    page = visit(path, PHONE)
    page.locator("#grids figure", has_text="Qwen3.6-35B-A3B").get_by_text("Link here").click()
    page = visit(page.url, PHONE)
    assert shown(page, ":target thead th")[1:] == ["4K new", "250K new", "250K already read"]
    assert shown(page, ":target tbody tr") == ["1 104 9 s 62 9 s 61.5 9 s", "2 86.4 9 s 31 9 s 50 9 s"]
    assert "Generation in tok/s for each request" in shown(page, ":target figcaption")[0]
    assert 0 <= page.locator(":target").bounding_box()["y"] < 50
    assert fits(page)


@pytest.mark.parametrize("path", ["site/models/qwen3-32b.html", "report.html?model=Qwen3-32B"])
def test_a_phone_shows_the_spread_and_each_dot_can_be_reached(visit, path):
    page = visit(path, PHONE)
    assert shown(page, "#generation .spread") == ["30–35.8"]
    assert fits(page)
    covered = """(dots) => dots.filter((dot) => {
        dot.scrollIntoView({ block: "center" });
        const { left, top, width } = dot.getBoundingClientRect();
        const spots = [[0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.1], [0.5, 0.9]];
        return spots.some(([x, y]) => document.elementFromPoint(left + x * width, top + y * width) !== dot);
    }).length"""
    dots = page.locator("#by-device circle >> visible=true")
    assert (dots.count(), dots.evaluate_all(covered)) == (33, 0)

    page.locator("#by-device a >> visible=true").first.focus()
    page.keyboard.press("Tab")
    assert shown(page, ".label")[0].startswith("30.2 tok/s: Qwen3-32B on RTX 3090, Q4_K_M")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert shown(page, ":target .headlines b" if "#" in page.url else ".headlines b") == ["30.2"]


def test_the_count_of_unconfirmed_readings_follows_the_filters(visit):
    page = visit("report.html?family=Gemma")
    assert shown(page, "#matching, #doubtful") == ["Matching: 0 trusted readings.", "1 unconfirmed reading."]
    page.select_option("[name=family]", "Qwen")
    assert shown(page, "#doubtful, #unconfirmed") == []


def test_the_search_finds_a_page_by_any_of_its_names(visit):
    page = visit("site/index.html", PHONE)
    for typed, found in {"rtx30": ["RTX 3090", "RTX 3060"], "35b qwen 3.6": ["Qwen3.6-35B-A3B"], "zzz": []}.items():
        page.fill("[type=search]", typed)
        assert shown(page, ".names a") == found
    assert fits(page)
    page.fill("[type=search]", "GB10")
    with page.expect_navigation(url="**/dgx-spark.html"):
        page.keyboard.press("Enter")
    assert page.title() == "LLM speeds on DGX Spark"


def test_without_scripts_all_is_there_and_no_control_is_dead(visit, browser, folder):
    with browser.new_context(offline=True, java_script_enabled=False, viewport=PHONE) as context:
        page = context.new_page()
        page.goto(f"{folder.as_uri()}/site/models/qwen3-32b.html")
        assert (shown(page, "select, button"), len(shown(page, "#reports article"))) == ([], 12)
        page.locator("#reports .more input").press("Space")
        assert len(shown(page, "#reports article")) == 33


def test_posts_cannot_inject_anything(visit, folder, tab):
    [own_page] = folder.glob("site/models/a-href*.html")
    for path in (own_page.as_uri(), "report.html"):
        page = visit(path, PHONE)
        assert f"35 t/s {MARKUP}" in page.locator("blockquote").all_text_contents()
        assert page.locator("img, a[href=x], a[href^=javascript], main script:not(#tallies)").count() == 0
        assert fits(page)
        # Should markup ever get through, the policy still keeps it from running.
        with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
            page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
        assert page.evaluate("window.ran") is None
        tab[1].pop()
