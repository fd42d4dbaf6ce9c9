"""Sets the warehouse after an ingest against what it was before, only where the reports differ."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby

from duckdb import DuckDBPyConnection

from benchsift.changes.kinds import KEPT, Changes, MovedAnswer, NewName, NewReport, WorthReviewing
from benchsift.gazetteers.loader import Gazetteers
from benchsift.warehouse.answers.moments import GROUP_COLUMNS, Moment, frozen
from benchsift.warehouse.answers.selection import Record
from benchsift.warehouse.review.estimates import refresh_estimates
from benchsift.warehouse.review.queue import Queue

LEAST_MOVE = 1.01
# A report whose decisions are likely to do less than give half an answer can wait.
LEAST_EFFECT = 0.5


@contextmanager
def watching(connection: DuckDBPyConnection, gazetteers: Gazetteers) -> Iterator[Changes]:
    """The changes are filled in when the block ends."""
    changes = Changes()
    with frozen(connection) as before:
        yield changes
        refresh_estimates(connection, lambda records: _unexpected(records, gazetteers))
        _compare(before, Moment(connection), changes)


def _unexpected(records: Sequence[Record], gazetteers: Gazetteers) -> Mapping[str, float]:
    """By the shipped fit alone, which takes no time and is the same in whatever order the posts come."""
    from benchsift.estimates.estimator import Estimator
    from benchsift.estimates.surprises import surprises

    return {each.id: each.expected for each in surprises(Estimator(gazetteers), records)}


def _compare(before: Moment | None, now: Moment, changes: Changes) -> None:
    known = before.unknown_names() if before else {}
    names = [NewName(*name, posts) for name, posts in now.unknown_names().items() if name not in known]
    changes.new_name_count = len(names)
    changes.new_names = sorted(names, key=lambda each: (-each.posts, each.kind, each.name))[:KEPT]
    if now.digest() == (before.digest() if before else None):
        return

    old, new = before.report_digests() if before else {}, now.report_digests()
    touched = {report_id for report_id, _ in old.items() ^ new.items()}
    changes.new_report_count = len(new.keys() - old)
    changes.new_reports = [NewReport(**record) for record in now.main_speeds(new.keys() - old, KEPT)]

    answers = sorted(_moved_answers(before, now, touched), key=_weightiest_first)
    moved, added = [each for each in answers if each.before], [each for each in answers if not each.before]
    changes.moved_answer_count, changes.moved_answers = len(moved), moved[:KEPT]
    changes.new_answer_count, changes.new_answers = len(added), added[:KEPT]

    reports = list(_worth_reviewing(now.connection, touched))
    changes.rows_worth_reviewing, changes.worth_reviewing = sum(len(each.row_ids) for each in reports), reports[:KEPT]


def _moved_answers(before: Moment | None, now: Moment, touched: Collection[str]) -> Iterator[MovedAnswer]:
    setups = now.setups(touched) | (before.setups(touched) if before else set())
    if not setups:
        return
    old, new = before.medians(setups) if before else {}, now.medians(setups)
    for key in old.keys() | new.keys():
        (was, reporters_before), (median, reporters) = old.get(key, (None, 0)), new.get(key, (None, 0))
        answer = MovedAnswer(dict(zip(GROUP_COLUMNS, key, strict=True)), was, median, reporters_before, reporters)
        if _factor(answer) >= LEAST_MOVE:
            yield answer


def _factor(answer: MovedAnswer) -> float:
    before, after = answer.before, answer.after
    return max(before / after, after / before) if before and after else math.inf


def _weightiest_first(answer: MovedAnswer) -> tuple[object, ...]:
    group = answer.group
    is_plain = (group["metric"], group["concurrency"], group["depth_from"], group["variant"]) == ("decode", 1, 0, None)
    return not is_plain, -_factor(answer), -answer.reporters, str(group)


def _worth_reviewing(connection: DuckDBPyConnection, touched: Collection[str]) -> Iterator[WorthReviewing]:
    for report_id, group in groupby(Queue(reports=list(touched)).entries(connection), lambda entry: entry.report_id):
        entries = list(group)
        if (effect := sum(entry.effect for entry in entries)) >= LEAST_EFFECT:
            why = max(entries, key=lambda entry: entry.effect).why
            yield WorthReviewing(report_id, [entry.id for entry in entries], round(effect, 2), why)
