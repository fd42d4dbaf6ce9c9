"""The interactive review: the thread and the post on the left, the row and its runners-up on the right."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import ClassVar

from rich.console import Group
from rich.terminal_theme import TerminalTheme
from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

from benchsift.extract.row import Option
from benchsift.review import row_text
from benchsift.review.candidates import Candidates, Options
from benchsift.review.deciding.corrections import columns_of_option
from benchsift.review.deciding.typed import Columns
from benchsift.review.screen import panes
from benchsift.review.screen.dialogs import AlikeDialog, KeysDialog, MergeDialog, ReachDialog, ValueDialog
from benchsift.review.screen.session import Session
from benchsift.review.screen.source import Pane, Source
from benchsift.terminal import counted, harmless
from benchsift.warehouse.decisions.cases import Case
from benchsift.warehouse.decisions.decision import Action, Decision
from benchsift.warehouse.errors import BenchsiftError

PATIENCE_SECONDS = 0.3
WIDE = 100
MAIN_KEYS = {
    "a": "accept", "T": "table", "r": "reject", "g": "guess", "c": "cited", "s": "skip", "u": "undo", "1-9": "pick",
    "e": "edit", "?": "keys", "q": "quit",
}  # fmt: skip
# Textual's own palette shows red and magenta, which mark two fields, as one colour.
PALETTE = [
    (26, 26, 26), (255, 140, 90), (152, 224, 36), (240, 215, 90), (130, 160, 255), (255, 120, 220), (88, 209, 235),
    (217, 217, 217),
]  # fmt: skip


class OptionsFound(Message):
    def __init__(self, row_id: str, options: Options) -> None:
        super().__init__()
        self.row_id, self.options = row_id, options


class ReviewScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a,enter", "accept"),
        Binding("r", "reject(False)"),
        Binding("R", "reject(True)"),
        Binding("g", "basis('estimated', False)"),
        Binding("G", "basis('estimated', True)"),
        Binding("c", "basis('cited', False)"),
        Binding("C", "basis('cited', True)"),
        Binding("s,right,space", "skip(False)"),
        Binding("S", "skip(True)"),
        Binding("b,left", "back"),
        Binding("u", "undo"),
        *(Binding(key, f"pick('{key}')") for key in panes.PICK_KEYS),
        Binding("down,j", "select(1)"),
        Binding("up,k", "select(-1)"),
        Binding("e", "edit('')"),
        Binding("m", "edit('model')"),
        Binding("h", "edit('hardware')"),
        Binding("v", "edit('value')"),
        Binding("x", "clear"),
        Binding("o", "offloaded"),
        Binding("A", "alike"),
        Binding("M", "edit_widely('model')"),
        Binding("H", "edit_widely('hardware')"),
        Binding("E", "edit_widely('')"),
        Binding("T", "accept_widely"),
        Binding("equals_sign", "merge"),
        Binding("B", "broken"),
        Binding("t", "thread"),
        Binding("w", "as_written"),
        Binding("pagedown", "scroll('post', 1)"),
        Binding("pageup", "scroll('post', -1)"),
        Binding("shift+pagedown", "scroll('thread', 1)"),
        Binding("shift+pageup", "scroll('thread', -1)"),
        Binding("question_mark", "keys"),
        Binding("q,ctrl+c", "app.quit"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        # One thread builds the rules and then reads with them, so the screen need not wait for either.
        self._reader = ThreadPoolExecutor(1)
        self._candidates = self._reader.submit(Candidates, session.gazetteers)
        self._shown_id: str | None = None
        self.options: Options | None = None
        self.picks: list[panes.Pick] = []
        self.selected = "model"
        self._opened: str | None = None
        self._source = Source()

    def compose(self) -> ComposeResult:
        yield Static(id="status")
        with Horizontal():
            yield self._source
            yield Pane(Static(id="row"), id="row-pane")
        yield Static(id="doubts")
        yield Static(id="why")
        yield Static(id="message")
        yield Static(id="keys")

    def on_resize(self, event: events.Resize) -> None:
        is_wide = event.size.width >= WIDE
        listed = (each for each in MAIN_KEYS.items() if is_wide or each[0] != "T")
        keys = (Text.assemble((key, "bold reverse"), f" {meaning}") for key, meaning in listed)
        self._put("keys", Text("  " if is_wide else " ").join(keys))
        self._draw(to_number=True)
        # Grids are cut to the pane, which has its new width only then.
        self.call_after_refresh(self._draw, to_number=True)

    def on_unmount(self) -> None:
        self._reader.shutdown(wait=False, cancel_futures=True)

    def on_options_found(self, found: OptionsFound) -> None:
        if found.row_id == self._shown_id and self.options is None:
            self.options = found.options
            self._draw(to_number=True)

    def action_accept(self) -> None:
        self._settle("Accepted", "accept")

    def action_reject(self, whole_post: bool) -> None:
        self._settle("Rejected", "reject", whole_post=whole_post)

    def action_basis(self, basis: str, whole_post: bool) -> None:
        self._settle(f"Kept as {basis}", "correct", self.session.reader.read("basis", basis), whole_post=whole_post)

    def action_skip(self, whole_post: bool) -> None:
        with self._step():
            self.session.skip(whole_post=whole_post)

    def action_back(self) -> None:
        with self._step():
            self.session.back()

    def action_undo(self) -> None:
        with self._step():
            undone = self.session.undo()
            self._say(f"Undone: {undone[0].action}" + (f" on {len(undone):,} rows" if len(undone) > 1 else ""))

    def action_pick(self, key: str) -> None:
        if pick := next((pick for pick in self.picks if pick.key == key), None):
            self._correct(columns_of_option(pick.field, pick.option, self.session.reader.names), pick.option)
        else:
            self._say(f"There is no runner-up {key}. Nothing was changed.", "bold red")

    def action_select(self, step: int) -> None:
        if case := self.session.case:
            fields = panes.listed_fields(case, self.options or {})
            self.selected = self._opened = fields[(fields.index(self.selected) + step) % len(fields)]
            self._draw()
            self.call_after_refresh(self._source.scroll_to_field, "post", self.selected)

    def action_edit(self, field: str) -> None:
        self._ask_for(field, self._correct)

    def action_edit_widely(self, field: str) -> None:
        self._ask_for(field, lambda columns: self._propose(columns) if columns else None)

    def action_accept_widely(self) -> None:
        self._propose(None)

    def action_merge(self) -> None:
        with self._step():
            if others := self.session.maybe_retold():
                self.app.push_screen(MergeDialog(self.session.current(), others), self._merge_into)
            else:
                self._say("Its post has no other number of this kind. Nothing was changed.", "bold red")

    def action_broken(self) -> None:
        with self._step():
            self._say(f"Marked as a broken run: {counted(self.session.mark_broken(), 'row')}.", "dim")

    def action_clear(self) -> None:
        with self._step():
            self._save_correction(self.session.reader.read(self.selected, ""))

    def action_offloaded(self) -> None:
        self._correct(self.session.reader.read("placement", "hybrid"))

    def action_alike(self) -> None:
        if self.session.alike:
            self.app.push_screen(AlikeDialog(self.session.alike), self._correct_alike)
        else:
            self._say("Correct a field first; A then repeats that on the rows that took it from the same words.")

    def action_thread(self) -> None:
        self._source.whole_thread = not self._source.whole_thread
        self._draw(to_number=True)

    def action_as_written(self) -> None:
        self._source.as_written = not self._source.as_written
        self._draw(to_number=True)

    def action_scroll(self, pane: str, pages: int) -> None:
        scrolled = self._source.pane(pane)
        scrolled.scroll_relative(y=pages * max(scrolled.size.height - 1, 1), animate=False)

    def action_keys(self) -> None:
        self.app.push_screen(KeysDialog())

    def _settle(self, verb: str, action: Action, columns: Columns | None = None, *, whole_post: bool = False) -> None:
        with self._step():
            amount = row_text.amount(self.session.current().row.model_dump())
            others = self.session.settle(action, columns, whole_post=whole_post) - 1
            self._say(f"{verb}: {amount}" + (f", and {others:,} more in its post." if others else "."), "dim")

    def _ask_for(self, field: str, then: Callable[[Columns | None], None]) -> None:
        if case := self.session.case:
            self.selected = field or self.selected
            value = row_text.value_text(case.row.model_dump(), self.selected)
            self.app.push_screen(ValueDialog(self.session.reader, self.selected, value), then)

    def _propose(self, columns: Columns | None) -> None:
        """A correction of a whole table or post; with no `columns`, its acceptance."""

        def carry_out(decisions: list[Decision] | None) -> None:
            if decisions:
                with self._step():
                    self.session.carry_out(decisions, go_on=columns is None)
                    told = f"Set {row_text.typed_text(columns)} on" if columns else "Accepted"
                    self._say(f"{told} {counted(len(decisions), 'row')}. u undoes that.")

        with self._step():
            self.app.push_screen(ReachDialog(columns, self.session.propose(columns)), carry_out)

    def _merge_into(self, kept: Case | None) -> None:
        if kept:
            with self._step():
                self.session.merge_into(kept)
                self._say(f"Merged into {row_text.summary(kept.row.model_dump())}.", "dim")

    def _correct(self, columns: Columns | None, words: Option | None = None) -> None:
        if columns:
            with self._step():
                self._save_correction(columns, words)

    def _save_correction(self, columns: Columns, words: Option | None = None) -> None:
        self.session.correct(columns, words)
        alike = len(self.session.alike)
        more = f" A does the same for {alike:,} more." if alike else ""
        self._say(f"Set {row_text.typed_text(columns)}. a accepts the row.{more}", "bold" if more else "dim")

    def _correct_alike(self, confirmed: bool | None) -> None:
        if confirmed:
            with self._step():
                count = len(self.session.alike)
                self.session.correct_alike()
                self._say(f"Corrected {count:,} more. u undoes them all.")

    @contextmanager
    def _step(self) -> Iterator[None]:
        """A fault, such as a warehouse that an ingest has locked, is told and leaves the row on the screen."""
        self._say("")
        try:
            yield
        except BenchsiftError as error:
            self._say(str(error), "bold red")
        self._draw()

    def _say(self, message: str, style: str = "") -> None:
        self._put("message", Text(harmless(message), style))

    def _put(self, name: str, content: Text | Group) -> None:
        self.query_one(f"#{name}", Static).update(content)

    def _draw(self, *, to_number: bool = False) -> None:
        session, case = self.session, self.session.case
        if not case:
            self._shown_id, self.picks = None, []
            self._put("status", Text(session.tally()))
            self._source.say("That was the last row. q quits, b goes back and u undoes.")
            self._put("row", Text())
            self._put("doubts", Text())
            self._put("why", Text())
            return
        if case.row.id != self._shown_id:
            self._begin(case)
            to_number = True
        fields = panes.listed_fields(case, self.options or {})
        self.selected = self.selected if self.selected in fields else "model"
        self.picks = panes.picks_for(case, self.options or {}, fields, self._opened)
        place = f"{session.position + 1:,}/{len(session.ids):,}  {case.row.id[:8]} {case.status}"
        later = f", {count:,} more in the post" if (count := len(session.rest_of_post()) - 1) else ""
        tally = f"  ·  {session.tally()}" if self.size.width >= WIDE else ""
        self._put("status", Text(f"{place}{later}{tally}"))
        waiting = Text(" Finding runners-up…" if self.options is None else "", "dim")
        self._put("row", Group(panes.row_table(case, fields, self.selected, self.picks), waiting))
        above = fields[: fields.index(self.selected)]
        line = len(above) + sum(pick.field in above for pick in self.picks)
        pane = self.query_one("#row-pane")
        pane.scroll_to(y=max(line - pane.size.height // 2, 0) if self._opened else 0, animate=False)
        doubts = panes.doubt_lines(case, self.picks)
        has_room = (
            len(Text("\n").join(doubts).wrap(self.app.console, max(self.size.width - 2, 20))) <= self.size.height // 6
        )
        self._put("doubts", Text("\n" if has_room else "  ").join(doubts))
        self._put("why", Text(f"> {why}" if (why := session.why()) else "", "cyan"))
        self._source.show(case, self.picks, self.selected, to_number=to_number)

    def _begin(self, case: Case) -> None:
        self._shown_id, self.options, self._opened = case.row.id, None, None
        self._source.pane("thread").scroll_home(animate=False, immediate=True)
        self.selected = next((field for field in panes.doubted_fields(case) if field in row_text.CORE_FIELDS), "model")
        finding = self._reader.submit(self._find_options, case)
        # Most posts take a few milliseconds, and then the row is drawn once, with its keys ready.
        if self._candidates.done() and wait([finding], PATIENCE_SECONDS).done and not finding.exception():
            self.options = finding.result()

    def _find_options(self, case: Case) -> Options:
        """If the rules fail, the row can still be decided without them."""
        options: Options = {}
        try:
            if case.row.id == self._shown_id:
                options = self._candidates.result().of(case)
        finally:
            self.post_message(OptionsFound(case.row.id, options))
        return options


class ReviewApp(App[None]):
    CSS_PATH = "screen.tcss"
    TITLE = "benchsift review"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.ansi_theme_dark = TerminalTheme(PALETTE[0], PALETTE[-1], PALETTE)

    def get_default_screen(self) -> ReviewScreen:
        return ReviewScreen(self._session)
