"""Adds a row for a number that the rules missed."""

from collections.abc import Sequence

import regex
from duckdb import DuckDBPyConnection

from benchsift.corpus.post import Post
from benchsift.extract.row import Measurement, MentionRecord
from benchsift.normalize.names import Names
from benchsift.normalize.quantities.numbers import NUMBER
from benchsift.review.deciding.corrections import changes_for
from benchsift.review.deciding.typed import Columns
from benchsift.warehouse.decisions.anchors import Span, overlap, places_of
from benchsift.warehouse.decisions.cases import Case, Change, Lineages, load_cases
from benchsift.warehouse.decisions.decision import EDITABLE, Decision, new_id
from benchsift.warehouse.decisions.effects.outcome import quote, quotes_of, tellings_of
from benchsift.warehouse.decisions.ids import DecisionError, full_ids, full_post_id
from benchsift.warehouse.decisions.stored import rows_in

OF_THE_NUMBER = ("metric", "value", "value_max", "bound", "basis", "statistic", "headline")
SHOWN_PLACES = 9


def added_row(
    connection: DuckDBPyConnection,
    post: str,
    number: str,
    nth: int | None,
    columns: Columns,
    like: str | None,
    names: Names,
) -> Decision:
    """`post` and `like` are ids as they were typed."""
    post_id = full_post_id(connection, post)
    posts, mentions = Lineages(connection, [post_id]).of(post_id)
    span = _place_of(number, posts[0], nth)
    case = blank_case(posts, mentions, span)
    for row in rows_in(connection, "all_measurements", "post_id", [post_id]):
        if any(overlap(span, telling) for telling in tellings_of(row)):
            [other] = load_cases(connection, [row.id])
            if other.status != "rejected":
                raise DecisionError(
                    f"That {number} is in the row {row.id} already. Correct that row, or reject it first."
                )
            case.row.id = row.id
    if like:
        [model] = load_cases(connection, full_ids(connection, [like]))
        case = Case(case.decide("add", _setup_of(model.row, posts)).seen, posts, mentions)
    return case.decide("add", changes_for(case, columns, names))


def _place_of(number: str, post: Post, nth: int | None) -> Span:
    """Where a number that was missed stands in its post. `nth` counts from 1."""
    places = list(places_of(number, post.text)) if regex.search(r"\d", number) else []
    if not places:
        numbers = ", ".join(list(dict.fromkeys(regex.findall(NUMBER, post.text)))[:30]) or "none"
        raise DecisionError(f"The post does not have {number!r}. Give the number as it is written. It has: {numbers}.")
    if nth is None and len(places) == 1:
        return places[0]
    if nth and nth <= len(places):
        return places[nth - 1]
    excerpts = (f"{post.text[max(a - 30, 0) : a]}«{number}»{post.text[b : b + 30]}" for a, b in places[:SHOWN_PLACES])
    shown = "".join(f"\n  {count}  {' '.join(words.split())}" for count, words in enumerate(excerpts, 1))
    raise DecisionError(f"Choose with --nth which {number} you mean; the post has {len(places)}:{shown}")


def blank_case(posts: Sequence[Post], mentions: Sequence[MentionRecord], span: Span) -> Case:
    """For a number in the first of the posts. Its value is still to be set."""
    row_id, post = new_id(), posts[0]
    ids = {"id": row_id, "run_id": row_id, "report_id": post.id, "post_id": post.id}
    number = {"start_char": span[0], "end_char": span[1], "evidence": [quote("value", post.id, post.text, span)]}
    defaults = {"metric": "decode", "value": 1, "unit": "tok/s", "basis": "measured", "confidence": 1}
    return Case(Measurement.model_validate({**ids, **number, **defaults}), posts, mentions)


def _setup_of(row: Measurement, posts: Sequence[Post]) -> dict[str, Change]:
    """A row's setup for another row in these posts to start from."""
    lineage = {post.id for post in posts}
    return {
        name: Change(value, name not in row.unknown_fields, [q for q in quotes_of(row, name) if q.post_id in lineage])
        for name in EDITABLE
        if name not in OF_THE_NUMBER and (value := getattr(row, name)) is not None
    }
