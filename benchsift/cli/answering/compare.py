"""`benchsift compare`."""

from typing import Annotated

import typer

from benchsift.answers.text import comparison_lines
from benchsift.cli import options
from benchsift.cli.answering import asking
from benchsift.cli.output import Format, counted, say

SIDES_OR_FILTER = "Once as a filter, or once for each to compare."


def compare(
    names_given: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Two or more cards, engines, quants or backends; or a setting."),
    ] = None,
    model: asking.Model = None,
    hardware: Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"A rig. {SIDES_OR_FILTER}")] = None,
    quant: Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"A quant. {SIDES_OR_FILTER}")] = None,
    engine: Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"An engine. {SIDES_OR_FILTER}")] = None,
    kv: Annotated[list[str] | None, typer.Option(metavar="TYPE", help="A KV type, once for each to compare.")] = None,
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
    whole: Annotated[bool, typer.Option("--all", help="List every pair, and not only a few.")] = False,
    by: asking.By = asking.Pooling.QUANT,
    any_engine: Annotated[bool, typer.Option("--any-engine", help="Count runs on other engines as alike.")] = False,
    pairs: Annotated[bool, typer.Option("--pairs", help="In CSV and JSON, a row for each pair of setups.")] = False,
    doubtful: asking.Doubtful = None,
    reports: asking.Reports = False,
    output_format: options.OutputFormat = Format.TABLE,
    db: options.Db = options.DEFAULT_DB,
    gazetteer: options.GazetteerFile = None,
) -> None:
    """Compare cards, engines, quants or settings over setups that are otherwise alike.

    `benchsift compare 3090 4090` gives the 4090's speed as a multiple of the 3090's, with the pairs of setups that it
    rests on, and an estimate where those are few. `compare rocm vulkan`, `compare kv=f16 kv=q8_0` and `compare ubatch`
    take their pairs from within single reports. The views speed_ratios and setting_ratios have the same figures.
    """
    from benchsift.answers.comparison import PAIR_COLUMNS, RATIO_COLUMNS, USAGE, find_comparison
    from benchsift.answers.filters import read_filters
    from benchsift.answers.sides import COMPARABLE

    given = {"hardware": hardware or [], "quant": quant or [], "engine": engine or []}
    repeated = [kind for kind, texts in given.items() if len(texts) > 1]
    if len(repeated) + bool(names_given) + bool(kv) != 1:
        raise typer.BadParameter(USAGE)
    kind = repeated[0] if repeated else None
    texts = given.pop(kind) if kind else names_given or [f"kv={each}" for each in kv or ()]
    once = {name: next(iter(given.get(name, ())), None) for name in COMPARABLE}
    with asking.usage_errors():
        filters = read_filters(
            model=model, hardware=once["hardware"], quant=once["quant"], engine=once["engine"], placement=placement,
            metric=metric, depth=depth, concurrency=concurrency, speculative=speculative, memory=memory, cards=cards,
            host=host, ram=ram, since=since, until=until,
        )  # fmt: skip
    by_bits = by is asking.Pooling.BITS
    with asking.asking(db, gazetteer) as (connection, names):
        found = find_comparison(
            connection, names, texts, filters, kind=kind, by_bits=by_bits, any_engine=any_engine, doubtful=doubtful,
            reports=reports,
        )  # fmt: skip

    columns, rows = (PAIR_COLUMNS, found.pairs) if pairs or reports else (RATIO_COLUMNS, found.ratios)
    lines = comparison_lines(found.ratios, found.pairs, found.behind, whole=whole)
    asking.print_answer(lines, columns, rows, found.behind, output_format)
    for label, count in found.unpaired.items():
        reported = f"{counted(count, 'report')}, but none on a setup like another side's" if count else ""
        say(f"{label} has {reported or 'no trusted report'}.")
    looser = {
        "--by bits": found.compared != "quant" and not by_bits,
        "--any-engine": found.compared != "engine" and not any_engine,
    }
    if not found.pairs and found.compared not in COMPARABLE:
        runs = "likely" if doubtful else "trusted"
        say(f"No report has two {runs} runs that differ only in {found.compared}, with such values.")
    elif not found.pairs and sum(map(bool, found.unpaired.values())) > 1 and any(looser.values()):
        say(f"More setups count as alike with {' and '.join(option for option, helps in looser.items() if helps)}.")
    if found.by_bits and not by_bits:
        say("Few reports give these engines one quant, so quants of one width count as alike.")
    if found.doubtful_pairs:
        more = "more " * bool(found.pairs)
        say(f"--doubtful gives {counted(found.doubtful_pairs, more + 'pair')}, from rows that are less sure.")
    # Few of the reports that doubtful rows add would pair.
    asking.say_left_out(found.left_out | {"likely": 0}, model=model)
