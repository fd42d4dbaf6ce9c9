import asyncio
import subprocess
import sys
from contextlib import contextmanager

import pytest
from rich.color import Color
from textual.widgets import Static

from benchsift.corpus.post import Post
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.review.candidates import Candidates
from benchsift.review.screen.app import ReviewApp
from benchsift.review.screen.session import Session
from benchsift.review.showing.excerpts import COLOURS, OTHER_COLOUR
from benchsift.warehouse.review.queue import Queue

STATUSES = "SELECT status FROM all_measurements ORDER BY value DESC"
RIGS = "SELECT hardware[1].count, hardware[1].name, status FROM measurements ORDER BY value DESC"


class Terminal:
    def __init__(self, pilot):
        self.pilot, self.press = pilot, pilot.press

    async def text(self):
        await self.pilot.pause()
        return " ".join(" ".join(strip.text for strip in self.pilot.app.screen._compositor.render_strips()).split())

    async def runners_up(self):
        async with asyncio.timeout(60):
            while self.pilot.app.screen.options is None:
                await self.pilot.pause(0.05)


@pytest.fixture(scope="module")
def candidates():
    return Candidates(shipped_gazetteers())


@pytest.fixture
def review(db, candidates, monkeypatch):
    """`@review` runs an async function with a `Terminal` on the review screen, at 80 by 24."""
    monkeypatch.setattr("benchsift.review.screen.app.Candidates", lambda _: candidates)

    def run(script):
        async def main():
            async with ReviewApp(Session(db, Queue(threshold=1), shipped_gazetteers())).run_test() as pilot:
                await script(Terminal(pilot))

        asyncio.run(main())

    return run


@contextmanager
def held_by_another_process(db):
    code = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", code, db], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline(), "the warehouse was locked"
        yield


@pytest.mark.usefixtures("two_rows")
def test_one_key_decides_and_each_is_saved_at_once(review, sql):
    @review
    async def _(terminal):
        assert "? hardware: two readings are close" in await terminal.text()
        await terminal.press("a")
        assert sql(STATUSES) == [("accepted",), ("unreviewed",)]
        await terminal.press("r")
        assert sql(STATUSES) == [("accepted",), ("rejected",)]
        assert "That was the last row" in await terminal.text()
        await terminal.press("a", "u", "u")
        assert sql(STATUSES) == [("unreviewed",), ("unreviewed",)]
        await terminal.press("u")
        assert "Nothing to undo" in await terminal.text()
        await terminal.press("s", "g", "b", "b")
        assert sql("SELECT value FROM measurements WHERE basis = 'estimated'") == [(12,)]
        assert "1/2" in await terminal.text()
        await terminal.press("question_mark")
        assert "undo the last step" in await terminal.text()


@pytest.mark.usefixtures("two_rows")
def test_a_capital_decides_the_rest_of_the_post_as_one_step(review, sql):
    @review
    async def _(terminal):
        await terminal.press("S", "b", "b", "R")
        assert sql(STATUSES) == [("rejected",), ("rejected",)]
        await terminal.press("u")
        assert sql(STATUSES) == [("unreviewed",), ("unreviewed",)]


@pytest.mark.usefixtures("two_rows")
def test_a_typed_value_completes_and_can_go_to_the_rows_alike(review, sql):
    @review
    async def _(terminal):
        await terminal.press("h", *"nonsense", "enter")
        assert "'nonsense' is no known" in await terminal.text()
        await terminal.press("escape", "h", *"2x p4", "tab", "home", "end", "0", "enter")
        assert sql(RIGS) == [(2, "Tesla P40", "corrected"), (1, "RTX 3090", "unreviewed")]
        assert "1 more" in await terminal.text()
        await terminal.press("A")
        assert "12 tok/s" in await terminal.text()
        await terminal.press("enter")
        assert sql(RIGS) == [(2, "Tesla P40", "corrected")] * 2
        await terminal.press("e", *"context=8k", "enter", "down", "x", "a")
        assert sql("SELECT context, quant FROM measurements WHERE value = 35") == [(8192, None)]
        assert "That was the last row" in await terminal.text()


def test_a_digit_picks_a_runner_up_with_its_words(review, cli, sql, write_posts):
    top = {"id": "1", "author": "made-up", "text": "Is the Tesla P40 any good?"}
    reply = {"id": "2", "parent_id": "1", "text": "Qwen3-32B on my RTX 3090 gets 35 t/s."}
    cli("ingest", write_posts(top, reply))

    @review
    async def _(terminal):
        await terminal.runners_up()
        await terminal.press("down")
        [pick] = [pick for pick in terminal.pilot.app.screen.picks if "P40" in pick.option.label]
        assert f"Tesla P40[{pick.key}] any good?" in await terminal.text()
        await terminal.press(pick.key)

    assert sql(RIGS) == [(1, "Tesla P40", "corrected")]
    assert sql("SELECT text, post_id LIKE '%:1' FROM evidence WHERE field = 'hardware'") == [("Tesla P40", True)]


@pytest.mark.usefixtures("two_rows")
def test_the_warehouse_is_free_while_the_user_thinks_and_a_lock_loses_nothing(review, sql, db):
    @review
    async def _(terminal):
        with held_by_another_process(db):
            await terminal.press("a")
            screen = await terminal.text()
        assert "is locked" in screen
        assert "1/2" in screen
        await terminal.press("a")
        assert sql(STATUSES) == [("accepted",), ("unreviewed",)]


def test_spans_are_coloured_and_hostile_text_stays_text(review, store, quoted_row, quote, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    top = Post("t3_a", "[link=x]Qwen3\x1b[2J", author="[red]\x1b")
    post = Post("t1_b", "filler\n" * 200 + "[/bold] \x1b[31m 3090 at 35 t/s" + "\nfiller" * 200, top.id, "[/i]")
    row = quoted_row(35, post, {"hardware": "3090"}, model="[/b]\x1b", doubts=["model: odd ([/u]\x1b)"])
    row.evidence.append(quote("model", top, "Qwen3"))
    store([row], [top, post])

    @review
    async def _(terminal):
        screen = await terminal.text()
        for words in ("[link=x]Qwen3␛[2J", "[/bold] ␛[31m 3090", "[/b]␛", "[/u]␛", "[red]␛"):
            assert words in screen
        shown = terminal.pilot.app.screen.query_one("#post", Static).content
        assert {shown.plain[span.start : span.end] for span in shown.spans if "green" in str(span.style)} == {"3090"}
        await terminal.press("m", *"[/bold]", "enter")
        screen += await terminal.text()
        assert "'[/bold]' is no known" in screen
        assert "\x1b" not in screen


def test_a_row_with_other_doubts_is_not_trusted_until_it_is_accepted(review, sql, store, quoted_row, post):
    store([quoted_row(35, post, doubts=["quant: odd", "model: odd"])], [post])
    trusted = "SELECT quant, placement, status FROM trusted_speeds"

    @review
    async def _(terminal):
        await terminal.press("x")
        screen = await terminal.text()
        assert "Set quant=none" in screen
        assert "? model: odd" in screen
        assert "quant: odd" not in screen
        await terminal.press("o", "s")
        assert sql(trusted) == []
        await terminal.press("b", "a")
        assert sql(trusted) == [(None, "hybrid", "corrected")]


@pytest.mark.usefixtures("two_rows")
def test_one_key_marks_rows_as_cited(review, sql):
    @review
    async def _(terminal):
        await terminal.press("C")
        screen = await terminal.text()
        assert "Kept as cited: 35 tok/s, and 1 more in its post." in screen
        assert screen.endswith("q quit")
        assert sql("SELECT basis FROM trusted_speeds") == [("cited",)] * 2


def test_the_selected_fields_words_are_scrolled_into_view(review, store, quoted_row, quote):
    posts = [Post("t3_0", "A title")]
    for number in range(1, 12):
        posts.append(Post(f"t1_{number}", f"Reply {number} has a name{number} in it", posts[-1].id))
    post = Post("t1_own", "Q4_K_M here\n" + "filler\n" * 60 + "35 t/s", posts[-1].id)
    row = quoted_row(35, post, {"quant": "Q4_K_M"}, doubts=["model: odd"])
    row.evidence += [quote("hardware", each, f"name{number}") for number, each in enumerate(posts[1:-1], 1)]
    row.evidence.append(quote("model", posts[-1], "name11"))
    store([row], [*posts, post])

    @review
    async def _(terminal):
        await terminal.runners_up()
        screen = await terminal.text()
        assert "name11" in screen
        assert "Q4_K_M here" not in screen
        await terminal.press("down")
        assert "Reply 1 has" in await terminal.text()
        await terminal.press("down")
        assert "Q4_K_M here" in await terminal.text()


@pytest.mark.usefixtures("two_rows")
def test_the_main_fields_differ_in_colour(review):
    @review
    async def _(terminal):
        theme = terminal.pilot.app.ansi_theme
        shown = [Color.parse(name).get_truecolor(theme) for name in (*COLOURS.values(), OTHER_COLOUR)]
        assert len(set(shown)) == len(shown)


@pytest.mark.usefixtures("two_tables")
def test_keys_decide_a_table_a_run_and_a_retelling(review, sql):
    @review
    async def _(terminal):
        assert "> would make an answer where there is none" in await terminal.text()
        await terminal.press("H", *"4090", "enter")
        assert "Enter: this table (3 rows) · p: the whole post (5)" in await terminal.text()
        assert "In the table, it replaces RTX 3090." in await terminal.text()
        await terminal.press("enter")
        assert sql("SELECT value FROM measurements WHERE hardware[1].name = 'RTX 3090' ORDER BY 1") == [(33,), (34,)]
        await terminal.press("B")
        assert sql("SELECT value FROM measurements WHERE caveat = 'broken' ORDER BY 1") == [(31,), (900,)]
        await terminal.press("T", "escape", "T", "enter", "equals_sign")
        assert "Which row does 33 tok/s retell?" in await terminal.text()
        await terminal.press("9", "2")
        assert sql("SELECT value FROM measurements WHERE status = 'unreviewed'") == [(34,)]
        assert sql("SELECT count(*) FROM evidence WHERE measurement_id = 'row34' AND field = 'value'") == [(2,)]


def test_only_the_corrected_flag_is_marked_and_a_table_is_listed_with_its_conditions(review, store, make_row):
    store([make_row(confidence=0.5, depth=4096, placement="hybrid", flags={"threads": 8})])

    @review
    async def _(terminal):
        terminal.pilot.app.screen.session.correct(terminal.pilot.app.screen.session.reader.read("speculative", "true"))
        await terminal.press("t")
        assert "speculative true ✎" in (text := await terminal.text())
        assert "threads 8 ✎" not in text
        await terminal.press("T")
        assert "offloaded · depth 4096" in await terminal.text()
