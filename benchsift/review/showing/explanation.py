"""One row in full: its source with each field marked, and why each field has its value."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from benchsift.extract.row import Option
from benchsift.review import row_text
from benchsift.review.candidates import Options, fields_to_show, is_taken, relation
from benchsift.review.showing.excerpts import around, excerpt, marks_by_post
from benchsift.review.showing.printing import Printer
from benchsift.warehouse.decisions.cases import Case

POST_MARGIN, ANCESTOR_MARGIN = 400, 80
LEAST_SHOWN = 0.02
MOST_CANDIDATES, MOST_FEATURES = 4, 6
SPEAKERS = {"rules": "the rules", "person": "you"}
COLUMNS = ("field", "candidate", "taken", "probability", "post_id", "start_char", "end_char", "text", "features")


def print_explanation(
    printer: Printer, case: Case, options: Options, opinions: Sequence[Mapping[str, Any]], *, in_full: bool
) -> None:
    row = case.row.model_dump()
    printer.line(f"{row['id']}  {row_text.summary(row)}", bold=True)
    printer.line(f"{case.status}, confidence {case.row.confidence:.2f}", "  ")
    for doubt in case.row.doubts:
        printer.line(f"? {doubt}", "  ")
    _print_opinions(printer, opinions)
    _print_source(printer, case, row, in_full=in_full)
    printer.line()
    if options:
        printer.line("Each field's candidates, with the weights of their features (* is taken)", bold=True)
    else:
        printer.line("The rules do not find this number now, so there are no candidates", bold=True)
    for field in fields_to_show(case, options, 0 if in_full else 5 * LEAST_SHOWN):
        printer.line()
        printer.line(f"{field}: {row_text.value_text(row, field) or 'none'}{_remark(case, field)}", bold=True)
        for option in _shown(case, field, options.get(field, ()), in_full=in_full):
            _print_option(printer, case, field, option, None if in_full else MOST_FEATURES)


def candidate_cells(case: Case, options: Options) -> Iterator[tuple[Any, ...]]:
    """The values of `COLUMNS`, for every candidate."""
    for field, ranked in options.items():
        for each in ranked:
            place = (each.post_id, each.start_char, each.end_char, _words(case, each))
            yield (
                field,
                each.label,
                is_taken(case, field, each),
                round(each.probability, 4),
                *place,
                dict(each.features),
            )


def _print_opinions(printer: Printer, opinions: Sequence[Mapping[str, Any]]) -> None:
    if opinions:
        printer.line()
        printer.line("Who said what (* counts)", bold=True)
    for each in opinions:
        who = " ".join(filter(None, (each["proofreader"] or SPEAKERS[each["who"]], each["verdict"])))
        said = f"{row_text.summary(each)} · {each['basis']} (confidence {each['confidence']:.2f})"
        printer.line(f"{who}: {said}", "  * " if each["counts"] else "    ")


def _print_source(printer: Printer, case: Case, row: dict[str, Any], *, in_full: bool) -> None:
    marks = marks_by_post(row)
    for post in reversed(case.posts):
        if post.id in marks:
            margin = len(post.text) if in_full else POST_MARGIN if post is case.posts[0] else ANCESTOR_MARGIN
            printer.line()
            printer.line(f"{relation(case, post)}: {post.url or post.id}", bold=True)
            printer.quotation(
                excerpt(post.text, marks[post.id], around(marks[post.id], margin)), "  | ", keep_lines=True
            )


def _remark(case: Case, field: str) -> str:
    columns = row_text.columns_of(field)
    rules = dict.fromkeys(item.rule for item in case.row.evidence if item.field in columns and columns != ("flags",))
    remarks = (
        ["set in review"] if any(name in case.changes for name in columns) else [f"rule: {each}" for each in rules]
    )
    remarks += ["in no gazetteer"] if field in case.row.unknown_fields else []
    return f"  ({'; '.join(remarks)})" if remarks else ""


def _shown(case: Case, field: str, options: Sequence[Option], *, in_full: bool) -> list[Option]:
    """The runner-up is shown however unlikely, since a choice is only explained by what lost."""
    return [
        option
        for rank, option in enumerate(options)
        if in_full
        or is_taken(case, field, option)
        or rank < (MOST_CANDIDATES if option.probability >= LEAST_SHOWN else 2)
    ]


def _print_option(printer: Printer, case: Case, field: str, option: Option, most_features: int | None) -> None:
    post = next((post for post in case.posts if post.id == option.post_id), None)
    place = "" if post in (None, case.posts[0]) else " higher in the thread"
    words = f'  from "{" ".join(text.split())}"{place}' if (text := _words(case, option)) else ""
    mark = "*" if is_taken(case, field, option) else " "
    printer.line(f"{option.probability:4.0%}  {option.label}{words}", f"  {mark} ", " " * 6)
    for feature, weight in option.features[:most_features]:
        printer.line(f"{weight:+.2f}  {feature}", " " * 12, " " * 7)


def _words(case: Case, option: Option) -> str | None:
    return next(
        (post.text[option.start_char : option.end_char] for post in case.posts if post.id == option.post_id), None
    )
