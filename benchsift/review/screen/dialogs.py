"""The review screen's dialogs: a typed value, a decision on many rows, a merge, and the keys."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from benchsift.review import row_text
from benchsift.review.deciding.merging import OFFERED
from benchsift.review.deciding.typed import Columns, ValueReader
from benchsift.review.screen.session import Proposal
from benchsift.review.showing.excerpts import Mark, around, excerpt
from benchsift.terminal import counted, harmless
from benchsift.warehouse.decisions.cases import Case
from benchsift.warehouse.decisions.decision import Decision
from benchsift.warehouse.decisions.ids import DecisionError

SHOWN_ROWS = 200
QUOTE_MARGIN = 18
STILL_DOUBTED = "Those with a ? have other doubts, and stay to be reviewed."
KEYS = """\
a, Enter   accept the row, and go on
r          reject it, and go on
g          it is a guess, not a result; go on
c          it is right, but cites someone else; go on
s, →       skip the row
R G C S    the same, for the rest of this post
T          accept the whole table, or the whole post
B          it is right, but the run was broken; go on
=          it retells another number of the post: merge them
b, ←       back to the row before
u          undo the last step
1-9        take that runner-up
↑ ↓        select a field: show its words and all its runners-up
e          type the selected field's value, or FIELD=VALUE
m h v      type the model, the hardware, the value
M H E      the same as m h e, for the whole table or post
x          clear the selected field
o          it was partly offloaded to RAM: placement=hybrid
A          make the last correction on all rows alike
t, w       show the whole thread above; wide tables as written
PgUp PgDn  scroll the post; with Shift, the thread
q          quit: every decision is saved already

? in doubt   ↑ from a post above   ✎ corrected   > why it is here"""


class ValueDialog(ModalScreen[Columns | None]):
    """Tab takes the first completion. Enter takes the text as it is, unless a completion was moved to."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("tab", "complete", priority=True),
        Binding("down", "move(1)", priority=True),
        Binding("up", "move(-1)", priority=True),
    ]

    def __init__(self, reader: ValueReader, field: str, value: str) -> None:
        super().__init__()
        self._reader, self._field, self._value = reader, field, harmless(value)
        self._completions: list[str] = []

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Text.assemble((harmless(self._field), "bold"), ("  Tab completes", "dim")))
            yield Input(self._value, compact=True)
            yield Static(id="reading")
            yield OptionList(compact=True)

    def on_input_changed(self, event: Input.Changed) -> None:
        field, text = self._assignment(event.value)
        lead = "" if field == self._field else f"{field}="
        self._completions = [lead + each for each in self._reader.completions(field, text)]
        self.query_one(OptionList).set_options(Text(harmless(each)) for each in self._completions).highlighted = None
        try:
            self._say(f"→ {row_text.typed_text(self._reader.read(field, text))}", "green")
        except DecisionError:
            self._say("", "")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        moved_to = self.query_one(OptionList).highlighted
        try:
            self.dismiss(
                self._reader.read(*self._assignment(event.value if moved_to is None else self._completions[moved_to]))
            )
        except DecisionError as error:
            self._say(str(error), "red")

    def on_option_list_option_selected(self) -> None:
        self.action_complete()

    def action_complete(self) -> None:
        if self._completions:
            box = self.query_one(Input)
            box.value = self._completions[self.query_one(OptionList).highlighted or 0]
            box.focus().cursor_position = len(box.value)

    def action_move(self, step: int) -> None:
        listed = self.query_one(OptionList)
        listed.action_cursor_down() if step > 0 else listed.action_cursor_up()

    def _assignment(self, typed: str) -> tuple[str, str]:
        field, equals, text = typed.partition("=")
        return (field.strip(), text) if equals and " " not in field.strip() else (self._field, typed)

    def _say(self, message: str, style: str) -> None:
        self.query_one("#reading", Static).update(Text(harmless(message), style))


class AlikeDialog(ModalScreen[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,y,A", "dismiss(True)"),
        Binding("escape,n,q", "dismiss(False)"),
    ]

    def __init__(self, decisions: Sequence[Decision]) -> None:
        super().__init__()
        self._decisions = decisions

    def compose(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(Text(f"Correct these rows too ({len(self._decisions):,})? Enter: yes · Esc: no", "bold"))
            yield Static(Text(STILL_DOUBTED, "dim"))
            yield Static(_listed(self._decisions))


class ReachDialog(ModalScreen[list[Decision] | None]):
    """Lists the rows as they would be, and gives the decisions for the table or for the post."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,t,T", "choose(False)"),
        Binding("p,P", "choose(True)"),
        Binding("escape,n,q", "dismiss"),
    ]

    def __init__(self, columns: Columns | None, proposal: Proposal) -> None:
        super().__init__()
        self._columns, self._proposal = columns or {}, proposal

    def compose(self) -> ComposeResult:
        table, post = self._proposal.table, self._proposal.post
        in_table = {each.id for each in table}
        question = f"Set {row_text.typed_text(self._columns)}?" if self._columns else "Accept these rows?"
        keys = f"Enter: this table ({counted(len(table), 'row')}) · p: the whole post ({len(post):,}) · Esc: no"
        with VerticalScroll():
            yield Static(Text(harmless(f"{question}\n{keys}"), "bold"))
            yield from self._replaced("In the table", table)
            if rest := [each for each in post if each.id not in in_table]:
                yield from self._replaced("Elsewhere in the post", rest)
            if any(each.action == "amend" for each in post):
                yield Static(Text(STILL_DOUBTED, "dim"))
            yield Static(_listed(table))
            if rest:
                yield Static(Text("Elsewhere in the post:", "dim"))
                yield Static(_listed(rest))

    def _replaced(self, place: str, decisions: Sequence[Decision]) -> ComposeResult:
        """A table of several models must not be given one by a slip."""
        rows = [self._proposal.rows[each.seen.id].model_dump() for each in decisions]
        for field in self._columns:
            values = dict.fromkeys(row_text.value_text(row, field) or "none" for row in rows)
            yield Static(Text(harmless(f"{place}, it replaces {', '.join(values)}."), "yellow"))

    def action_choose(self, whole_post: bool) -> None:
        self.dismiss(self._proposal.post if whole_post else self._proposal.table)


class MergeDialog(ModalScreen[Case | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(key), f"choose({key})") for key in range(1, OFFERED + 1)),
        Binding("enter,equals_sign", "choose(1)"),
        Binding("escape,n,q", "dismiss"),
    ]

    def __init__(self, case: Case, others: Sequence[Case]) -> None:
        super().__init__()
        self._case, self._others = case, others

    def compose(self) -> ComposeResult:
        question = f"Which row does {row_text.amount(self._case.row.model_dump())} retell? That one is kept. Esc: none"
        with VerticalScroll():
            yield Static(Text(question, "bold"))
            for key, other in enumerate(self._others, 1):
                row, text = other.row, other.posts[0].text
                marks = [Mark(row.start_char, row.end_char, "value")]
                words = "".join(piece.labelled for piece in excerpt(text, marks, around(marks, QUOTE_MARGIN)))
                summary = f" {harmless(row_text.full_summary(row.model_dump()))}\n    "
                yield Static(Text.assemble((f" {key} ", "bold reverse"), summary, (" ".join(words.split()), "dim")))

    def action_choose(self, key: int) -> None:
        if key <= len(self._others):
            self.dismiss(self._others[key - 1])


def _listed(decisions: Sequence[Decision]) -> Text:
    lines = [
        f"{'?' if each.action == 'amend' else ' '} {row_text.full_summary(each.seen.model_dump())}"
        for each in decisions[:SHOWN_ROWS]
    ]
    return Text(harmless("\n".join(lines)))


class KeysDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q,question_mark", "dismiss")]

    def compose(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(Text(KEYS))
