"""`benchsift evaluate`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchsift.cli import options
from benchsift.cli.output import Format, print_rows
from benchsift.cli.proofreader import proofreading

if TYPE_CHECKING:
    from benchsift.accuracy.labels import LabelledSet
    from benchsift.accuracy.scoring import Pair

ERROR_COLUMNS = ("set", "post_id", "kind", "found", "wanted", "excerpt")
EXCERPT_MARGIN = 60


def evaluate(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Folders with posts.jsonl and labels.jsonl.")],
    errors: Annotated[
        str | None,
        typer.Option(
            "--errors",
            metavar="KIND",
            help="List errors in place of the figures: all, missed, false, not_on_offer, or a field.",
        ),
    ] = None,
    output_format: options.OutputFormat = Format.TABLE,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
    server: proofreading.Server = None,
    answers: proofreading.Answers = None,
    name: proofreading.Name = None,
    context: proofreading.Context = None,
    fields: proofreading.Fields = None,
    parallel: proofreading.Parallel = proofreading.DEFAULT_PARALLEL,
    timeout: proofreading.Timeout = proofreading.DEFAULT_TIMEOUT,
) -> None:
    """Score the extraction on labelled posts, or list its errors.

    The warehouse is not opened, but the names that you added for it are used. With --server or --answers, the rows
    are scored as a model's proofreading leaves them, whether or not it passes its exam.
    """
    from benchsift.accuracy.labels import read_labelled
    from benchsift.accuracy.scoring import FULL, figures_of, pair_up
    from benchsift.extract.pipeline import Pipeline
    from benchsift.user_gazetteers import file_gazetteers

    kinds = ("all", "missed", "false", "not_on_offer", *FULL, "placement", "flags")
    if errors and errors not in kinds:
        raise typer.BadParameter(f"choose from {', '.join(kinds)}", param_hint="--errors")
    asking = proofreading.Asking(server, None, answers, name, context, fields, parallel, timeout)
    sets = [read_labelled(folder) for folder in folders]
    gazetteers = file_gazetteers(db, gazetteer)
    if asking.has_answers:
        with asking.session(gazetteers) as session:
            proofreading.tell_exam(session.source.name, sitting := session.examine(to_the_end=True))
            found = [session.proofread_in_memory(each.posts, each.labels, sitting.precision) for each in sets]
        proofreading.tell_tally(session)
    else:
        pipeline = Pipeline(gazetteers)
        found = [pipeline.extract(each.posts, with_options=True) for each in sets]
    scored = [(each, pair_up(each, extraction)) for each, extraction in zip(sets, found, strict=True)]
    if errors:
        listed = (error for labelled, pairs in scored for error in _errors(labelled, pairs, errors))
        print_rows(ERROR_COLUMNS, listed, output_format)
    else:
        print_figures([(labelled.name, figures_of(pairs)) for labelled, pairs in scored], output_format)


def print_figures(by_set: Sequence[tuple[str, dict[str, float | None]]], output_format: Format) -> None:
    rows = ([name, *(figures[name] for _, figures in by_set)] for name in by_set[0][1])
    print_rows(["figure", *(name for name, _ in by_set)], rows, output_format)


def _errors(labelled: "LabelledSet", pairs: list["Pair"], kind: str) -> Iterator[tuple[str, ...]]:
    from benchsift.accuracy.matching import found_in
    from benchsift.extract.finish.labels import label_of

    texts = {post.id: post.text for post in labelled.posts}
    for pair in pairs:
        label, row, text = pair.label, pair.row, texts[pair.post_id]
        if label and row:
            faults = [(field, label_of(found_in(row, field)), _either(label.answers(field))) for field in pair.wrong]
        else:
            faults = (
                [("missed", "", _either(label.answers("value")))]
                if label
                else [("false", f"{row.value:g}", "")]
                if row
                else []
            )
        start, end = (row.start_char, row.end_char) if row else label.at[0] if label else (0, 0)
        excerpt = f"{text[max(start - EXCERPT_MARGIN, 0) : start]}«{text[start:end]}»{text[end : end + EXCERPT_MARGIN]}"
        for fault in faults:
            if kind in ("all", fault[0].partition(".")[0]) or (
                kind == "not_on_offer" and fault[0] in pair.not_on_offer
            ):
                yield labelled.name, pair.post_id, *fault, " ".join(excerpt.split())


def _either(answers: list[object]) -> str:
    return " or ".join(
        " + ".join(map(str, each)) if isinstance(each, list) else str("none" if each is None else each)
        for each in answers
    )
