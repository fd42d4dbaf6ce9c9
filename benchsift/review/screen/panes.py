"""What the review screen shows, as Rich text. No string here is ever read as markup."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from benchsift.corpus.post import Post
from benchsift.extract.row import Doubt, Option
from benchsift.review import row_text
from benchsift.review.candidates import Options, fields_to_show, is_taken, relation
from benchsift.review.screen.grids import with_grids
from benchsift.review.showing.excerpts import (
    GAP,
    Mark,
    Piece,
    around,
    colour_of,
    excerpt,
    joined_windows,
    marks_by_post,
    pieces,
)
from benchsift.terminal import harmless
from benchsift.warehouse.decisions.cases import Case

PICK_KEYS = "123456789"
LEAST_LIKELY = 0.05
MOST_FOR_A_FIELD, MOST_FOR_THE_OPENED = 3, 6
LABEL_WIDTH = 16
# A longer post is shown only around its marks, so that a page of any size is drawn at once.
POST_MARGIN = 4000
ANCESTOR_MARGIN = 50
# Shows nothing. It finds the row's own number again, wherever a grid has put it.
OWN_NUMBER = Style(meta={"own_number": True})
LONG_RULE = re.compile(r"([-=_─])\1{3,}")
LINE_ENDS = re.compile(r"\n(?:[ \t]*\n)*")


class Pick(NamedTuple):
    key: str
    field: str
    option: Option


def doubted_fields(case: Case) -> list[str]:
    return list(dict.fromkeys(Doubt.parse(doubt).field for doubt in case.row.doubts))


def listed_fields(case: Case, options: Options) -> list[str]:
    return ["value", *fields_to_show(case, options, least=0.3)]


def picks_for(case: Case, options: Options, fields: Sequence[str], opened: str | None) -> list[Pick]:
    """The likely runners-up, each with a key. An `opened` field lists its unlikely ones too, and gets keys first."""
    chosen: list[tuple[str, Option]] = []
    for field in dict.fromkeys([opened or "", *doubted_fields(case), *row_text.CORE_FIELDS, *fields]):
        others = [option for option in options.get(field, ()) if not is_taken(case, field, option)]
        likely = [option for option in others if option.probability >= LEAST_LIKELY][:MOST_FOR_A_FIELD]
        chosen += [(field, option) for option in (others[:MOST_FOR_THE_OPENED] if field == opened else likely)]
    shown = sorted(
        (each for each in chosen[: len(PICK_KEYS)] if each[0] in fields), key=lambda each: fields.index(each[0])
    )
    return [Pick(key, *each) for key, each in zip(PICK_KEYS, shown, strict=False)]


def row_table(case: Case, fields: Sequence[str], selected: str, picks: Sequence[Pick]) -> Table:
    """A line for each field, and under it one for each of its runners-up."""
    row, doubted = case.row.model_dump(), doubted_fields(case)
    above = {item.field for item in case.row.evidence if item.post_id != case.row.post_id}
    table = Table.grid(Column(max_width=LABEL_WIDTH, no_wrap=True), Column(overflow="fold"), padding=(0, 1))
    for field in fields:
        columns = row_text.columns_of(field)
        value = row_text.amount(row) if field == "value" else row_text.value_text(row, field)
        label = (harmless(field.removeprefix("flags.")), colour_of(field) + " reverse" * (field == selected))
        table.add_row(
            Text.assemble(("?" if field in doubted else " ", "bold yellow"), label),
            Text.assemble(
                (harmless(value), "bold") if value else ("none", "dim"),
                (" ↑" if value and above.intersection(columns) else "", "dim"),
                (" unknown" if field in case.row.unknown_fields else "", "dim"),
                (" ✎" if _is_corrected(case, field) else "", "green"),
            ),
        )
        for key, _, option in (pick for pick in picks if pick.field == field):
            table.add_row(
                Text.assemble((f" {key} ", "bold reverse"), justify="right"),
                Text.assemble(harmless(option.label), (f" {option.probability:.0%}", "dim")),
            )
    return table


def _is_corrected(case: Case, field: str) -> bool:
    """A decision holds all the flags once one is corrected."""
    if field.startswith("flags.") and "flags" in case.changes and case.read:
        name = field.removeprefix("flags.")
        return (case.row.flags or {}).get(name) != (case.read.flags or {}).get(name)
    return not case.changes.keys().isdisjoint(row_text.columns_of(field))


def doubt_lines(case: Case, picks: Sequence[Pick]) -> list[Text]:
    """Without the details that the runners-up show anyway, so that all fit."""
    offered = {pick.option.label for pick in picks}
    doubts = [
        replace(doubt, details="") if offered.intersection(doubt.details.split(" or ")) else doubt
        for doubt in map(Doubt.parse, case.row.doubts)
    ]
    return [Text(f"?\u00a0{harmless(str(doubt))}", "yellow") for doubt in doubts]


class View(NamedTuple):
    """Tables that are over `width` are set as grids; with None, they stay as they were written."""

    selected: str
    coloured: bool
    width: int | None


def thread_text(case: Case, picks: Sequence[Pick], view: View, *, whole: bool) -> Text:
    """The first post's title, and the words in the ancestors that a field or a runner-up came from."""
    marks = _marks(case, picks)
    text = Text()
    for post in reversed(case.posts[1:]):
        found = marks.get(post.id, [])
        windows = [(0, len(post.text[:POST_MARGIN]))] if whole else []
        windows += around((mark for mark in found if whole or not mark.field.startswith("flags")), ANCESTOR_MARGIN)
        windows += [(0, len(post.text[:200].partition("\n")[0]))] if post is case.posts[-1] else []
        if windows:
            if whole:
                body = _in_lines(post, found, windows, view)
            else:
                body = _styled(excerpt(post.text, found, windows), view, on_one_line=True)
            text.append("\n" if text else "").append(f"{_relation(case, post)}\n", "bold dim").append(body)
    return text


def post_text(case: Case, picks: Sequence[Pick], view: View) -> tuple[Text, Text]:
    """The row's post, and its part that comes before the number."""
    post, marks = case.posts[0], _marks(case, picks)[case.row.post_id]
    windows = [*around(marks[:1], POST_MARGIN), *around(marks, ANCESTOR_MARGIN)]
    text = _in_lines(post, marks, windows, view, number=case.row.start_char)
    return text, text[: min((span.start for span in text.spans if span.style == OWN_NUMBER), default=0)]


def _in_lines(
    post: Post, marks: Sequence[Mark], windows: Iterable[tuple[int, int]], view: View, number: int | None = None
) -> Text:
    def styled(start: int, end: int) -> Text:
        text = _styled(pieces(post.text, marks, start, end), view)
        if number is not None and start <= number < end:
            text.stylize(OWN_NUMBER, min(len(_styled(pieces(post.text, marks, start, number), view)), len(text) - 1))
        return text

    text, end = Text(), 0
    for start, end in joined_windows(post.text, windows):
        text.append(GAP if start else "")
        text += with_grids(post, marks, (start, end), view.width, styled) if view.width else styled(start, end)
    return text.append(GAP if end < len(post.text.rstrip()) else "")


def up_to_selected(text: Text, selected: str) -> Text | None:
    """The text as far as the selected field's first words, if it has any."""
    ends = [span.end for span in text.spans if span.style == _lit(selected)]
    return text[: min(ends)] if ends else None


def _lit(field: str) -> str:
    return f"bold reverse {colour_of(field)}"


def _relation(case: Case, post: Post) -> str:
    return harmless(relation(case, post)).replace("\n", " ")


def _marks(case: Case, picks: Sequence[Pick]) -> dict[str, list[Mark]]:
    """A runner-up's words are marked with its key in place of a field."""
    marks = marks_by_post(case.row.model_dump())
    for key, _, option in picks:
        if option.post_id and option.start_char is not None and option.end_char is not None:
            marks.setdefault(option.post_id, []).append(Mark(option.start_char, option.end_char, key))
    return marks


def _styled(parts: Iterable[Piece], view: View, *, on_one_line: bool = False) -> Text:
    text = Text()
    for piece in parts:
        fields = tuple(field for field in piece.fields if field not in PICK_KEYS)
        words = piece.text if view.coloured else piece._replace(fields=fields).labelled
        words = LINE_ENDS.sub(" ¶ " if on_one_line else "\n", words)
        words = LONG_RULE.sub(r"\1\1\1", words) if view.width else words
        lit = next((field for field in ("value", view.selected.partition(".")[0]) if field in fields), None)
        style = f"bold {colour_of(fields[0])}" if fields else "underline" if piece.fields else ""
        text.append(words, _lit(lit) if lit else style)
        for key in (field for field in piece.fields if field in PICK_KEYS):
            text.append(f"[{key}]", "dim")
    return text
