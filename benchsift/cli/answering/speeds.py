"""`benchsift speeds`."""

from typing import Annotated

import typer

from benchsift.answers.counts import memory_size
from benchsift.answers.figure_text import listed
from benchsift.answers.text import group_lines, wrapped
from benchsift.cli import options
from benchsift.cli.answering import asking
from benchsift.cli.output import Format, counted, say
from benchsift.cli.reviewing.review import review_behind

STAND_INS = (
    "Lines marked doubtful stand in for want of a trusted report: about one in five has a wrong model, rig or quant. "
    "--reports shows their words, and --no-doubtful leaves them out."
)
FEW_REPORTERS = 3


def speeds(
    model: asking.Model = None,
    hardware: asking.Hardware = None,
    quant: Annotated[str | None, typer.Option(metavar="NAME", help="A quant (Q4_K_M), or a kind (Q4, 4-bit).")] = None,
    engine: Annotated[str | None, typer.Option(metavar="NAME", help="The program that ran the model.")] = None,
    placement: asking.PlacementFilter = None,
    metric: asking.MetricFilter = None,
    depth: asking.Depth = None,
    concurrency: asking.Concurrency = None,
    speculative: asking.Speculative = None,
    memory: asking.Memory = None,
    cards: asking.Cards = None,
    host: asking.Host = None,
    ram: asking.Ram = None,
    since: asking.Since = None,
    until: asking.Until = None,
    at_least: asking.AtLeast = None,
    whole: Annotated[bool, typer.Option("--all", help="Show every group, and not only the plain case.")] = False,
    by: asking.By = asking.Pooling.QUANT,
    doubtful: asking.Doubtful = None,
    reports: asking.Reports = False,
    review: asking.Review = False,
    output_format: options.OutputFormat = Format.TABLE,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Show what people get with a model on some hardware.

    It opens with the plain case: one request, a shallow context, all on the GPU. Only like runs are pooled, and each
    reporter counts once. A bar is solid up to the lowest figure, dark up to the median and light up to the highest.
    The view speed_groups has the same figures.
    """
    from benchsift.answers.filters import read_filters
    from benchsift.answers.folding import folded
    from benchsift.answers.speeds import COLUMNS, find_speeds, for_speeds_of
    from benchsift.warehouse.review.queue import rows_behind

    with asking.usage_errors():
        filters = read_filters(
            model=model, hardware=hardware, quant=quant, engine=engine, placement=placement, metric=metric, depth=depth,
            concurrency=concurrency, speculative=speculative, memory=memory, cards=cards, host=host, ram=ram,
            since=since, until=until,
        )  # fmt: skip
        filters = for_speeds_of(filters, at_least)
    with asking.asking(db, gazetteer) as (connection, names):
        by_bits = by is asking.Pooling.BITS
        found = find_speeds(
            connection, names, filters, at_least=at_least, by_bits=by_bits, doubtful=doubtful, reports=reports
        )
        behind = rows_behind(connection, found.groups, filters.selection(names)) if review else None
    if behind is not None:
        review_behind(behind, db, gazetteer, output_format)
        return

    shown, rest = (found.groups, []) if whole else folded(found.groups, filters)
    lines = [
        *group_lines(shown, found.behind),
        *(["", *wrapped(f"Folded: {', '.join(rest)}.", "", "  ")] if rest else []),
    ]
    asking.print_answer(lines, COLUMNS, found.groups, found.behind, output_format)
    if not found.groups:
        say(f"No group reaches {at_least:g} tok/s." if found.too_slow else "No trusted report matches.")
        if found.nearest:
            say("\n".join(["The nearest setups that have reports:", "", *group_lines(found.nearest), ""]))
        if model and hardware and not found.too_slow:
            say("`benchsift estimate` gives a figure with no report.")
    elif found.too_slow:
        say(f"Slower than {at_least:g} tok/s: {counted(found.too_slow, 'more group')}.")
    elif (model or hardware) and len({name for group in shown for name in group["reporter_names"]}) < FEW_REPORTERS:
        say("Few people report on this. `benchsift estimate` draws on like setups too.")
    if doubtful is None and any(group["doubtful"] for group in shown):
        say(STAND_INS)
    if found.other_rigs:
        say(f"Other rigs with this hardware: {listed(found.other_rigs)}.")
    asking.say_left_out(found.left_out, model=model, hardware=None if memory_size(hardware) else hardware)
