"""A run's figures: each result once, from the value that tells it best."""

import math
from collections.abc import Iterator
from decimal import Decimal

from benchsift.extract.engine_output.benchmarks import tested_metric
from benchsift.extract.engine_output.run import RESULTS, Run, Value
from benchsift.extract.engine_output.setup import TRAITS, labelled, stated
from benchsift.extract.figure import Figure
from benchsift.extract.mention import Mention
from benchsift.gazetteers.outputs import Slot

SECONDS = {None: 1.0, "s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
# For each duration: the metric, and the tokens that took so long.
TIMED = {"prefill_time": ("prefill", "prompt"), "decode_time": ("decode", "generated")}
# A time for each token has few digits when it is short.
AGREEMENT = 0.1
OPPOSITES = {"min": "max", "max": "min"}


def figures_of(run: Run, given: dict[str, Mention]) -> Iterator[Figure]:
    requests = given["concurrency"].value if "concurrency" in given else None
    tellings: dict[tuple[str | None, bool, str | None], list[tuple[Value, Figure]]] = {}
    for value in sorted(run.results, key=_directness):
        if figure := _figure(run, value):
            slot = value.slot
            is_sum = (slot.summed and requests != 1) or (slot.batched and (requests or 1) > 1)
            tellings.setdefault((figure.metric, is_sum, _statistic(slot)), []).append((value, figure))
    exact = {key[:2] for key, told in tellings.items() if not told[0][0].slot.rough}
    has_statistics = any(statistic for _, _, statistic in tellings)
    for (metric, is_sum, statistic), ((value, figure), *others) in tellings.items():
        if value.slot.rough and (metric, is_sum) in exact:
            continue
        figure.given = dict(given)
        # A benchmark that starts at no depth times its prompt and its generation apart.
        if metric == "decode" and run.count("depth") == 0:
            figure.given["depth"] = stated(run, "depth", run.setup["depth"], None)
        if is_sum or run.is_listed:
            scope = "aggregate" if is_sum else "stream" if (requests or 1) > 1 and figure.unit == "tok/s" else None
            figure.given["scope"] = labelled(run, "scope", run.setup.get("concurrency", value), scope)
        if has_statistics:
            figure.given["statistic"] = labelled(run, "statistic", value, statistic)
        figure.echoes += [
            (other.start, other.end)
            for source, other in others
            if source.slot.role in RESULTS and math.isclose(other.value, figure.value, rel_tol=AGREEMENT)
        ]
        yield figure


def are_two_runs(figure: Figure, other: Figure) -> bool:
    """One format prints a measurement with the same digits and setup each time, however close another run comes."""
    if figure.rule != other.rule or not (figure.traits & other.traits >= TRAITS):
        return False
    stated_by_both = figure.given.keys() & other.given.keys()
    return figure.value != other.value or any(
        figure.given[name].value != other.given[name].value for name in stated_by_both
    )


def _wrote_one_token(run: Run) -> bool:
    """The first token comes with the prompt, so llama.cpp prints a million a second for it."""
    return run.count("generated") == 1 and not run.setup["generated"].slot.rough


def _statistic(slot: Slot) -> str | None:
    """The longest time for a token is the lowest speed."""
    is_inverse = slot.unit is not None and slot.role != "ttft"
    return OPPOSITES.get(slot.statistic, slot.statistic) if is_inverse and slot.statistic else slot.statistic


def _directness(value: Value) -> tuple[bool, bool, bool]:
    return value.slot.rough, value.slot.role in TIMED, value.slot.unit is not None


def _figure(run: Run, value: Value) -> Figure | None:
    """None for a zero, which is an idle server and no result."""
    slot, number = value.slot, value.number
    if not number:
        return None
    metric: str | None = slot.role
    if slot.role == "draft_acceptance":
        amount, unit = number / 100 if slot.unit else number, "ratio"
    elif slot.role == "ttft":
        amount, unit = number * SECONDS[slot.unit], "s"
    elif slot.role in TIMED:
        metric, tokens = TIMED[slot.role]
        amount, unit = (run.count(tokens) or 0) / (number * SECONDS[slot.unit]), "tok/s"
    else:
        metric = tested_metric(run) if slot.role == "speed" else slot.role
        amount, unit = 1 / (number * SECONDS[slot.unit]) if slot.unit else number, "tok/s"
    if not amount or (metric == "decode" and _wrote_one_token(run)):
        return None
    amount = round(number, 6) if amount == number else float(f"{amount:.6g}")
    last_digit = 10.0 ** int(Decimal(value.digits).as_tuple().exponent)
    precision = max(last_digit * amount / number, 1e-6)
    return Figure(
        value.start, value.end, value.end, amount, None, unit, run.format, precision, metric=metric, traits=TRAITS
    )
