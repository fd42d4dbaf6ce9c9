"""`benchsift proofread`."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchsift.cli import options
from benchsift.cli.output import Format, counted, print_rows, say
from benchsift.cli.proofreader import proofreading
from benchsift.cli.reviewing.deciding import tell_unread
from benchsift.cli.reviewing.review import DeviceFilter, FieldFilter, Guesses, ModelFilter, SourceFilter, narrowed
from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.warehouse.errors import BenchsiftError

if TYPE_CHECKING:
    from benchsift.gazetteers.loader import Gazetteers
    from benchsift.warehouse.review.queue import Queue


def proofread(
    server: proofreading.Server = None,
    requests: proofreading.Requests = None,
    answers: proofreading.Answers = None,
    take_back: Annotated[
        str | None, typer.Option("--take-back", metavar="NAME", help="Remove this model's findings, replies and exam.")
    ] = None,
    name: proofreading.Name = None,
    everything: Annotated[bool, typer.Option("--all", help="The posts whose rows are all trusted, too.")] = False,
    report: Annotated[str | None, typer.Option(metavar="ID", help="Only this report or post, trusted or not.")] = None,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, metavar="P", help="Posts with a row whose confidence is under this.")
    ] = TRUSTED_CONFIDENCE,
    model: ModelFilter = None,
    hardware: DeviceFilter = None,
    field: FieldFilter = None,
    source: SourceFilter = None,
    estimated: Guesses = False,
    limit: Annotated[int | None, typer.Option(min=0, metavar="N", help="At most this many posts.")] = None,
    context: proofreading.Context = None,
    fields: proofreading.Fields = None,
    parallel: proofreading.Parallel = proofreading.DEFAULT_PARALLEL,
    timeout: proofreading.Timeout = proofreading.DEFAULT_TIMEOUT,
    db: options.Db = options.DEFAULT_DB,
    output_format: options.OutputFormat = Format.TABLE,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Let a language model of yours work through the review queue.

    It first sits a short exam, and is held to the posts' words. Your own decisions always win. Nothing is sent
    anywhere without --server; a key is read from BENCHSIFT_API_KEY. With no option, this lists the models that have
    proofread.
    """
    from benchsift.user_gazetteers import load_gazetteers
    from benchsift.warehouse.review.queue import Queue

    asking = proofreading.Asking(server, requests, answers, name, context, fields, parallel, timeout)
    queue = Queue(1 if everything else threshold, field=field and field.value, source=source, estimated=estimated)
    if take_back is not None and (asking.has_answers or requests):
        raise typer.BadParameter("takes no --server, --requests or --answers", param_hint="--take-back")
    is_filtered = queue != Queue() or (report, model, hardware, limit) != (None, None, None, None)
    if is_filtered and (answers or take_back is not None):
        raise typer.BadParameter("--answers and --take-back take all of a model's answers, so they have no filters")
    if report is not None:
        queue = replace(queue, ids=_speeds_of(report, db))
    if model is not None or hardware is not None:
        queue = narrowed(queue, model, hardware, db, gazetteer)
    if take_back is not None:
        _take_back(take_back, db, load_gazetteers(db, gazetteer))
    elif requests:
        _write_requests(asking, queue, limit, db, load_gazetteers(db, gazetteer))
    elif asking.has_answers:
        _proofread(asking, queue, limit, db, load_gazetteers(db, gazetteer), output_format)
    else:
        _show(queue, None, db, output_format)


def _speeds_of(report: str, db: Path) -> list[str]:
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.decisions.ids import speeds_of_report

    with reading(db) as connection:
        return speeds_of_report(connection, report.strip())


def _write_requests(
    asking: proofreading.Asking, queue: "Queue", limit: int | None, db: Path, gazetteers: "Gazetteers"
) -> None:
    from benchsift.proofread.desk import Desk
    from benchsift.proofread.exam import own_papers
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.findings.selection import posts_to_ask

    with reading(db) as connection:
        own = [paper.subject for paper in own_papers(connection)]
        post_ids = posts_to_ask(connection, queue, asking.name)[:limit]
    asking.write_requests(chain(own, Desk.at(db, say).subjects(post_ids)), gazetteers, db)


def _proofread(
    asking: proofreading.Asking,
    queue: "Queue",
    limit: int | None,
    db: Path,
    gazetteers: "Gazetteers",
    output_format: Format,
) -> None:
    from benchsift.proofread.asking.batch import BatchOutput
    from benchsift.proofread.desk import Desk
    from benchsift.proofread.exam import own_papers
    from benchsift.proofread.subject import text_digest_in
    from benchsift.warehouse.answers.quotes import refresh_quotes
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.findings.selection import posts_to_ask, posts_with_texts

    desk = Desk.at(db, say)
    with reading(db) as connection:
        own = own_papers(connection)
    with asking.session(gazetteers) as session:
        source, sitting = session.source, session.examine(own, desk)
        proofreading.tell_exam(source.name, sitting)
        if not sitting.is_passed:
            raise BenchsiftError("Its answers are refused, and no row was changed.")
        session.admit(sitting, desk)
        with desk.reading() as connection:
            if isinstance(source, BatchOutput):
                keys = source.keys - set(sitting.papers)
                post_ids = posts_with_texts(connection, map(text_digest_in, keys))
            else:
                keys, post_ids = set(), posts_to_ask(connection, queue, source.name)[:limit]
        session.proofread(post_ids, desk)
    with desk.writing() as connection:
        refresh_quotes(connection)
    if (unused := len(keys) - session.tally.answered - session.tally.faults) > 0:
        say(f"Left out {counted(unused, 'answer')} for posts that were edited since, or are not in this warehouse.")
    _show(queue, source.name, db, output_format)
    proofreading.tell_tally(session)


def _take_back(name: str, db: Path, gazetteers: "Gazetteers") -> None:
    from benchsift.proofread.stored import refresh_findings
    from benchsift.user_gazetteers import names_of
    from benchsift.warehouse.answers.quotes import refresh_quotes
    from benchsift.warehouse.connection import transaction, writing
    from benchsift.warehouse.decisions.effects.applying import apply_decisions
    from benchsift.warehouse.findings.replies import take_back
    from benchsift.warehouse.findings.selection import standings

    with writing(db) as connection:
        if name not in (known := [each["proofreader"] for each in standings(connection)]):
            raise BenchsiftError(
                f"No model named {name!r} has proofread here. These have: {', '.join(known) or 'none'}."
            )
        with transaction(connection):
            post_ids = take_back(connection, name)
            apply_decisions(connection, post_ids)
            refresh_findings(connection, names_of(gazetteers))
        refresh_quotes(connection)
    say(f"Took back what {name} found in {counted(len(post_ids), 'post')}. Your decisions stay.")


def _show(queue: "Queue", name: str | None, db: Path, output_format: Format) -> None:
    from benchsift.warehouse.connection import reading
    from benchsift.warehouse.findings.selection import STANDING_COLUMNS, posts_to_ask, standings
    from benchsift.warehouse.review.queue import unread_count

    with reading(db) as connection:
        models, waiting = standings(connection), len(posts_to_ask(connection, queue, name))
        unread = unread_count(connection)
    if models or output_format is not Format.TABLE:
        print_rows(STANDING_COLUMNS, ([each[key] for key in STANDING_COLUMNS] for each in models), output_format)
    if not models:
        say("No model has proofread here.")
    if any(each["overrules"] for each in models):
        say("`benchsift review` shows first where a model overrules a trusted row.")
    if waiting:
        say(f"Still to be proofread, with --server or --requests: {counted(waiting, 'post')}.")
    tell_unread(unread)
