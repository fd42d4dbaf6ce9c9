"""Answers as lines of plain text, 80 columns wide wherever the names allow."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from benchsift.answers import figure_text
from benchsift.terminal import counted, harmless
from benchsift.warehouse.answers.selection import Record

WIDTH = 80
BAR_WIDTH = 14
GROUP_HEADER = ("quant", "placement", "median", "spread", "reports", "reporters")
PAIRS_SHOWN = 7
UNSTATED = "unstated"
# A few pairs whose ratio is this many times beyond the estimate's range give no verdict.
FAR = 1.5
ODD_PAIRS = "the few reports are far from the estimate below, so a side may be misread or set up badly (--reports)."


def group_lines(groups: Sequence[Record], figures: Mapping[str, Record] | None = None) -> Iterator[str]:
    """A table for each metric, with a heading for each setup. With `figures`, each group lists its reports."""
    widths = [max(map(len, column)) for column in zip(GROUP_HEADER, *map(_group_cells, groups), strict=True)]
    for index, (title, of_title) in enumerate(groupby(groups, _title)):
        alike = list(of_title)
        # In a long table, a few very high figures must not flatten all the other bars.
        scale = sorted(group["high"] for group in alike)[len(alike) * 9 // 10]
        yield from ["", title] if index else [title]
        yield _aligned(GROUP_HEADER, widths)
        for heading, of_setup in groupby(alike, _heading):
            yield heading
            for group in of_setup:
                marks = " cited" * group["cited"] + " doubtful" * group["doubtful"]
                yield f"{_aligned(_group_cells(group), widths)}  {_bar(group, scale)}{marks}"
                yield from wrapped(", ".join(figure_text.variant(group)), " " * 4, " " * 6)
                if expected := group.get("expected"):
                    yield f"    far from the estimate, which is about {figure_text.rough(expected)}"
                if figures:
                    yield from _behind(group, figures)


def _title(group: Record) -> str:
    return f"== {figure_text.metric(group)} ({group['unit']}) =="


def _heading(group: Record) -> str:
    return one_line(", ".join([f"{group['model']} on {figure_text.rig(group)}", *figure_text.conditions(group)]))


def _group_cells(group: Record) -> tuple[str, ...]:
    return (
        one_line(group["quant"] or UNSTATED),
        group["placement"] or UNSTATED,
        figure_text.median(group),
        figure_text.spread(group["low"], group["high"]),
        f"{group['reports']:,}",
        f"{group['reporters']:,}",
    )


def _aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    names = [cell.ljust(width) for cell, width in zip(cells[:2], widths, strict=False)]
    numbers = [cell.rjust(width) for cell, width in zip(cells[2:], widths[2:], strict=True)]
    return "  ".join(["", *names, *numbers])


def _bar(group: Record, scale: float) -> str:
    """Solid up to the lowest figure, dark up to the median, and light up to the highest."""
    low, median, high = (max(1, round(BAR_WIDTH * min(group[mark] / scale, 2))) for mark in ("low", "median", "high"))
    bar = "█" * low + "▓" * (median - low) + "░" * (high - median)
    return bar if high <= BAR_WIDTH else bar[: BAR_WIDTH - 1] + ">"


def _behind(answer: Record, figures: Mapping[str, Record]) -> Iterator[str]:
    for figure in sorted((figures[each] for each in answer["measurement_ids"]), key=lambda figure: figure["speed"]):
        source = [
            f"{'cited ' if figure['basis'] == 'cited' else ''}by {figure['author'] or 'no named author'}",
            figure["created"] and f"{figure['created']:%Y-%m-%d}",
            f"row {figure['id']}",
            None if figure["trusted"] else "doubtful",
        ]
        yield from wrapped(", ".join([figure_text.as_reported(figure), *filter(None, source)]), "    - ")
        yield from wrapped(f'"{figure["quote"]}"')
        yield from wrapped(_details(figure))
        yield from wrapped(figure["flags"] and f"flags: {figure_text.flag_list(figure['flags'])}")
        yield f"      {one_line(figure['link'] or 'post ' + figure['post_id'])}"


def _details(figure: Record) -> str:
    details = {
        "quant": figure["quant"],
        "engine": " ".join(filter(None, (figure["engine"], figure["engine_version"], figure["backend"]))),
        "kv": figure_text.kv_type(figure),
        "context": figure["context"],
        "depth": figure["depth"],
        "host": " with ".join(filter(None, (figure["host_cpu"], (ram := figure["host_ram_gb"]) and f"{ram:g} GB"))),
    }
    return ", ".join(f"{name} {value}" for name, value in details.items() if value)


def comparison_lines(
    ratios: Sequence[Record], pairs: Sequence[Record], figures: Mapping[str, Record] | None = None, *, whole: bool
) -> Iterator[str]:
    """Each ratio, and under it the pairs that it rests on. An estimate stands below the pairs that it makes up for."""
    key = figure_text.ratio_key
    pairs_of = {found: list(alike) for found, alike in groupby(pairs, key)}
    width = max((len(_medians(pair)) for pair in pairs), default=0)
    keys = list(map(key, ratios))
    estimates = {key(ratio): ratio for ratio in ratios if ratio["basis"] == "estimated"}
    for index, ratio in enumerate(sorted(ratios, key=lambda ratio: keys.index(key(ratio)))):
        yield from [""] if index else []
        is_odd = _is_far_from(ratio, estimates.get(key(ratio)))
        yield from wrapped(f"{figure_text.metric(ratio)}: {ODD_PAIRS}" if is_odd else _verdict(ratio), "", "  ")
        if ratio["basis"] == "estimated":
            yield from wrapped(f"from the fit behind `estimate`, {ratio['over']}", "  ", "  ")
            continue
        own = pairs_of[key(ratio)]
        shown = own if whole or figures else _evenly(own)
        for pair in shown:
            lead = f"  {_times(pair):>6}  {_medians(pair):<{width}}  "
            yield from wrapped(_shared_setup(pair), lead, " " * len(lead))
            if figures:
                yield from _behind(pair, figures)
        if len(shown) < len(own):
            yield f"  ...and {len(own) - len(shown):,} more, between these (--all)"
        if key(ratio) in estimates and not is_odd:
            yield "  That is little to go by. The estimate below draws on all reports."


def _is_far_from(ratio: Record, estimate: Record | None) -> bool:
    return bool(estimate and not estimate["low"] / FAR <= ratio["ratio"] <= estimate["high"] * FAR)


def _evenly(pairs: Sequence[Record]) -> Sequence[Record]:
    """A few pairs from the lowest ratio to the highest."""
    if len(pairs) <= PAIRS_SHOWN:
        return pairs
    ranked = sorted(pairs, key=lambda pair: pair["ratio"])
    return [ranked[round(place * (len(ranked) - 1) / (PAIRS_SHOWN - 1))] for place in range(PAIRS_SHOWN)]


def _verdict(ratio: Record) -> str:
    measure = "time" if ratio["metric"] == "ttft" else "speed"
    span = f"{ratio['low']:.2f}-{ratio['high']:.2f}x"
    if ratio["basis"] == "estimated":
        label, hedge, support = f"{ratio['metric']}, estimated", "about ", [f"likely {span}"]
    else:
        label, hedge = figure_text.metric(ratio), figure_text.HEDGES.get(ratio["bound"], "")
        support = [
            counted(ratio["pairs"], "pair"),
            *([span] if ratio["pairs"] > 1 and not ratio["mixed"] else []),
            f"{ratio['people']:,} {'person' if ratio['people'] == 1 else 'people'}",
            *(["only bounds or peaks"] if ratio["bound"] == "unknown" else []),
            *(["partly cited"] if ratio["cited"] else []),
            *(["with doubtful rows"] if ratio["doubtful"] else []),
        ]
    times = span if ratio["mixed"] else f"{ratio['ratio']:.2f}x"
    claim = f"{ratio['candidate']} has {hedge}{times} the {measure} of {ratio['baseline']}"
    dissent = "people disagree on which is faster. " * ratio["mixed"]
    return f"{label}: {dissent}{claim} ({', '.join(support)})"


def _times(pair: Record) -> str:
    return f"{figure_text.SIGNS.get(pair['bound'], '')}{pair['ratio']:.2f}x"


def _medians(pair: Record) -> str:
    sides = (
        figure_text.SIGNS.get(pair[f"{side}_bound"], "")
        + figure_text.number(pair[f"{side}_median"])
        + " (cited)" * pair[f"{side}_cited"]
        for side in ("candidate", "baseline")
    )
    return f"{' / '.join(sides)} {pair['unit']}"


def _shared_setup(pair: Record) -> str:
    names = (
        pair["model"],
        pair["hardware"] and figure_text.rig(pair),
        pair["quant"],
        pair["engine"],
        pair["placement"],
    )
    also = pair["also_differs"] and f"with a change of {pair['also_differs']}"
    doubt = pair["doubtful"] and "doubtful"
    has_depth = (pair["variant"] or "").startswith("depth=")
    conditions = figure_text.conditions(pair | {"depth_from": 0} if has_depth else pair)
    return ", ".join(filter(None, (*names, *conditions, pair["variant"], also, doubt)))


def wrapped(text: str | None, first: str = " " * 6, rest: str = " " * 6) -> list[str]:
    return textwrap.wrap(
        one_line(text or ""), WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def one_line(text: str) -> str:
    return " ".join(harmless(text).split())
