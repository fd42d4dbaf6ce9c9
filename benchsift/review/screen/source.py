"""The left of the screen: the thread and the post, scrolled to the words that matter."""

import os
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Static

from benchsift.review.candidates import relation
from benchsift.review.screen import panes
from benchsift.terminal import harmless
from benchsift.warehouse.decisions.cases import Case

LEAST_WIDTH = 20


class Pane(VerticalScroll, can_focus=False):
    """Leaves the arrow keys to the screen."""


class Source(Vertical):
    """Its two parts are named `thread` and `post`."""

    def __init__(self) -> None:
        super().__init__(id="source")
        self.whole_thread = self.as_written = False
        self._texts: dict[str, Text] = {}

    def compose(self) -> ComposeResult:
        for name in ("thread", "post"):
            yield Pane(Static(id=name), id=f"{name}-pane")

    def pane(self, name: str) -> Pane:
        return self.query_one(f"#{name}-pane", Pane)

    def say(self, message: str) -> None:
        self.pane("thread").display = False
        self.query_one("#post", Static).update(Text(message))

    def show(self, case: Case, picks: Sequence[panes.Pick], selected: str, *, to_number: bool) -> None:
        view = panes.View(selected, not os.environ.get("NO_COLOR"), None if self.as_written else self._width())
        post, before = panes.post_text(case, picks, view)
        heading = Text.assemble((harmless(relation(case, case.posts[0])), "bold dim"), "\n")
        self._texts = {"thread": panes.thread_text(case, picks, view, whole=self.whole_thread), "post": heading + post}
        for name, text in self._texts.items():
            self.query_one(f"#{name}", Static).update(text)
        # A short reply leaves its room to the thread, which then holds most of the setup.
        thread, room = self.pane("thread"), self.size.height
        spare = room - self._height_of(heading + post) - 1
        thread.display = bool(case.posts[1:])
        thread.styles.max_height = max(spare, room * (7 if self.whole_thread else 4) // 10)
        if to_number:
            self.call_after_refresh(self._scroll_to_end_of, heading + before)
        self.call_after_refresh(self.scroll_to_field, "thread", selected)

    def scroll_to_field(self, name: str, field: str) -> None:
        """A small pane may hide the words that the field came from."""
        pane = self.pane(name)
        if text := panes.up_to_selected(self._texts[name], field):
            last_line = self._height_of(text) - 1
            if not pane.scroll_y <= last_line < pane.scroll_y + pane.size.height:
                pane.scroll_to(y=max(last_line - pane.size.height // 2, 0), animate=False)

    def _scroll_to_end_of(self, text: Text) -> None:
        """A setup usually stands before its number, so that goes low in the pane."""
        pane = self.pane("post")
        pane.scroll_to(y=max(self._height_of(text) - pane.size.height * 3 // 4, 0), animate=False)

    def _height_of(self, text: Text) -> int:
        return len(text.wrap(self.app.console, self._width()))

    def _width(self) -> int:
        return max(self.query_one("#post").size.width, LEAST_WIDTH)
