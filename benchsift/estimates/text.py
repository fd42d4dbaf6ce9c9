"""Estimates as lines of plain text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from benchsift.answers import figure_text
from benchsift.answers.figure_text import rough
from benchsift.answers.text import one_line, wrapped
from benchsift.estimates.setups import Estimate, NearReport

LINES_OF_A_LIST = 15
RESTS_ON = {
    "like setups": "It rests on like setups, scaled: no trusted report here has this very one.",
    "physics": "It rests on sizes and bandwidths alone: no report has this model or this device.",
}


def estimate_lines(estimate: Estimate) -> Iterator[str]:
    e = estimate
    engine = f" with {e.engine}" if e.engine else ""
    yield from wrapped(f"Estimate for {e.model} {e.quant} on {e.hardware}{engine}", "", "  ")
    if e.decode:
        each = f" for each of {e.concurrency:,} requests" if (e.concurrency or 1) > 1 else ""
        yield f"  {'':12}{'about':>7}        80% get"
        yield _figure("decode", e.decode, e.low, e.high, "tok/s") + each
        if each:
            sums = ((value or 0) * (e.concurrency or 1) for value in (e.decode, e.low, e.high))
            yield _figure("in sum", next(sums), next(sums), next(sums), "tok/s")
        yield _figure("prefill", e.prefill, e.prefill_low, e.prefill_high, "tok/s") + each
        yield _figure("first token", e.ttft, e.ttft_low, e.ttft_high, "s") + f" after a prompt of {e.depth:,} tokens"
    yield from wrapped(_memory(e), f"  {'memory':12}", " " * 14)
    count = e.reporters + e.doubtful_reporters
    people = f"{count:,} {'person' if count == 1 else 'people'}"
    if e.doubtful_reporters:
        people += f" ({e.doubtful_reporters:,} of them doubtful)" if e.reporters else " (not trusted)"
    grounds = RESTS_ON.get(e.rests_on or "", f"It rests on reports of this very setup from {people}, and on like ones.")
    for sentence in (e.reason or grounds, *e.notes):
        yield from wrapped(sentence, "", "")
    if e.nearest:
        yield from ("", "Nearest reports (decode):")
        for report in e.nearest:
            yield from _report_lines(report)


def list_lines(estimates: Sequence[Estimate], column: str, *, whole: bool) -> Iterator[str]:
    """`column` is what the list is of: model or hardware."""
    width = max((len(_name(each, column)) for each in estimates), default=0)
    for index, (offloaded, alike) in enumerate(groupby(estimates, lambda each: each.fit == "offloaded")):
        found = list(alike)
        yield from [""] if index else []
        yield "== estimates: with part in the host's RAM ==" if offloaded else "== estimates: in memory =="
        yield f"  {column:{width}}  {'quant':7} {'GB':>4}  {'fit':9}  decode  {'80% get':9}  rests on"
        for e in found if whole else found[:LINES_OF_A_LIST]:
            size = (e.weights_gb or 0) + (e.kv_gb or 0)
            yield (
                f"  {_name(e, column):{width}}  {e.quant:7} {size:4.0f}  {e.fit:9}  {rough(e.decode):>6}  "
                f"{rough(e.low) + '-' + rough(e.high):9}  {e.rests_on}"
            )
        if not whole and len(found) > LINES_OF_A_LIST:
            yield f"  ...and {len(found) - LINES_OF_A_LIST:,} more (--all)"


def _name(estimate: Estimate, column: str) -> str:
    return one_line(f"{estimate.model}" if column == "model" else f"{estimate.hardware}, {estimate.memory_gb:g} GB")


def _figure(label: str, value: float | None, low: float | None, high: float | None, unit: str) -> str:
    return f"  {label:12}{rough(value):>7} {unit:5}  {rough(low)}-{rough(high)}"


def _memory(e: Estimate) -> str:
    sizes = f"{figure_text.number(e.weights_gb or 0)} GB of weights and {rough(e.kv_gb)} GB of KV cache"
    if e.memory_gb is None:
        return f"{sizes}; give --ram to see whether that fits"
    host = f", so {rough(e.host_gb)} GB go to the host's RAM" if e.fit == "offloaded" else ""
    return f"{e.fit}: {sizes} against {e.memory_gb:g} GB{host}"


def _report_lines(report: NearReport) -> Iterator[str]:
    details = (
        f"{report.model} {report.quant or '(quant unstated)'} on {report.hardware}",
        report.engine,
        report.prefill and f"prefill {figure_text.number(report.prefill)}",
        report.offloaded and "offloaded",
        (report.depth or 0) >= min(figure_text.DEPTH_BANDS) and f"depth {report.depth:,}",
        report.concurrency > 1 and f"each of {report.concurrency:,} requests",
        report.is_range and "the middle of a range",
        report.cited and "cited",
        not report.trusted and "doubtful",
        report.created and f"{report.created:%Y-%m-%d}",
    )
    figure = figure_text.SIGNS.get(report.bound or "", "") + figure_text.number(report.decode)
    yield from wrapped(", ".join(str(each) for each in details if each), f"  {figure:>6} tok/s  ", " " * 16)
    yield " " * 16 + one_line(report.link or f"row {report.id}")
