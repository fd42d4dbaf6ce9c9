"""What an ingest has changed, in a few lines for a terminal or for cron's mail."""

import shlex
from collections.abc import Iterator, Sequence

from benchsift.answers import figure_text
from benchsift.changes.kinds import Changes, MovedAnswer, NewReport, WorthReviewing
from benchsift.cli.output import counted

SHOWN = 3


def change_lines(changes: Changes) -> Iterator[str]:
    """No lines if nothing changed."""
    yield from _part(
        changes.new_report_count, "new report", ":", [_report(each) for each in changes.new_reports[:SHOWN]]
    )
    yield from _part(changes.moved_answer_count, "answer", " moved:", list(map(_answer, changes.moved_answers[:SHOWN])))
    yield from _part(changes.new_answer_count, "new answer", ":", list(map(_answer, changes.new_answers[:SHOWN])))
    names = [f"{each.kind} {each.name}, in {counted(each.posts, 'post')}" for each in changes.new_names[:SHOWN]]
    yield from _part(changes.new_name_count, "new unknown name", " (see `benchsift names`):", names)
    reviews = list(map(_review, changes.worth_reviewing[:SHOWN]))
    yield from _part(changes.rows_worth_reviewing, "row", " worth reviewing:", reviews)


def _part(count: int, noun: str, rest: str, examples: Sequence[str]) -> Iterator[str]:
    if count:
        yield counted(count, noun) + rest
        yield from (f"  {' '.join(example.split())}" for example in examples)


def _report(report: NewReport) -> str:
    setup = f"{report.model or 'no model'} on {report.hardware or 'no hardware'}"
    speed = f"{report.value:g} {report.unit} {report.metric}{'' if report.trusted else ' (doubtful)'}"
    return f"{setup}: {speed}, {report.link or report.report_id}"


def _answer(answer: MovedAnswer) -> str:
    group = answer.group
    details = group["quant"], group["placement"], *figure_text.conditions(group), *figure_text.variant(group)
    setup = ", ".join(filter(None, (f"{group['model']} on {figure_text.rig(group)}", *details)))
    before, after = (None if each is None else figure_text.number(each) for each in (answer.before, answer.after))
    figures = f"{before} -> {after}" if before and after else after or f"no longer {before}"
    reporters = f" ({counted(answer.reporters, 'reporter')})" if answer.reporters else ""
    return f"{setup}: {figures} {group['unit']} {group['metric']}{reporters}"


def _review(report: WorthReviewing) -> str:
    command = shlex.join(["benchsift", "review", "--report", report.report_id])
    return f"`{command}`: {counted(len(report.row_ids), 'row')}; {report.why}"
