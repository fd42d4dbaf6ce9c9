"""The pages' words for figures and setups. All are built from a row's fields, and none is a post's."""

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchsift.answers import figure_text
from benchsift.estimates.setups import Estimate
from benchsift.site.content.cards import Card
from benchsift.site.content.reports import Report
from benchsift.site.content.series import SETUP, Series
from benchsift.warehouse.answers.selection import Record

METRICS = {
    "decode": "generation", "prefill": "prompt processing", "end_to_end": "end to end", "ttft": "first token",
    "vram": "GPU memory", "ram": "host memory", "power": "power", "draft_acceptance": "drafts accepted",
}  # fmt: skip
PLACEMENTS = {
    "gpu": "all on GPU", "hybrid": "offloaded", "cpu": "CPU only", "cloud": "cloud", None: "placement not stated",
}  # fmt: skip
DEEP = min(figure_text.DEPTH_BANDS)
# Of the quartiles. Two reporters are this far apart when one gets twice as much as the other.
DISPUTED_RATIO = 1.4
LONGEST_FLAG, LONGEST_FLAGS = 40, 300
LONGEST_NAME = 80


class Tag(NamedTuple):
    """`style` is a class of the style sheet."""

    text: str
    style: str = "condition"


FITS = {
    "fits": Tag("fits", "gpu"), "tight": Tag("just fits", "gpu"), "offloaded": Tag("offloaded", "hybrid"),
    "no": Tag("does not fit"), "unknown": Tag("if the RAM holds it", "unstated"),
}  # fmt: skip


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def short(text: str, length: int = LONGEST_NAME) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def tokens(count: int) -> str:
    """As people write it: both 128,000 and 131,072 are 128K."""
    thousand = 1024 if count % 1024 == 0 and count % 1000 else 1000
    for size, letter in ((thousand**2, "M"), (thousand, "K")):
        if count >= size:
            return f"{figure_text.number(round(count / size, 1))}{letter}"
    return str(count)


def amount(figure: Record) -> str:
    """The number as its source gives it, with no unit."""
    scale = 100 if figure["unit"] == "ratio" else 1
    ends = (end * scale for end in (figure["value"], figure["value_max"]) if end is not None)
    sign = (figure_text.SIGNS | {"about": "~"}).get(figure["bound"], "")
    return sign + "–".join(f"{end:,.2f}".rstrip("0").rstrip(".") if end >= 1 else f"{end:.3g}" for end in ends)


def amounts(repeats: Sequence[Record]) -> str:
    """The range of a repeated run."""
    speeds = [figure["speed"] for figure in repeats]
    return spread(min(speeds), max(speeds)) or amount(repeats[0])


def spread(low: float, high: float) -> str:
    return figure_text.spread(low, high).replace("-", "–")


def unit(figure: Record) -> str:
    return "%" if figure["unit"] == "ratio" else str(figure["unit"])


def metric(figure: Record) -> str:
    return METRICS[figure["metric"]] + (f" ({figure['statistic']})" if figure.get("statistic") else "")


def rig(figure: Record) -> str:
    return str(figure["hardware"]) + memory(figure["devices"], figure["devices"][0]["memory_gb"])


def memory(devices: Sequence[Record], gigabytes: float | None) -> str:
    """For a rig of one kind of device."""
    each = "" if devices[0]["count"] == 1 else " each"
    return f" ({gigabytes:g}\N{NO-BREAK SPACE}GB{each})" if gigabytes and len(devices) == 1 else ""


def placement(setup: Record) -> Tag:
    part = f"{setup['offloaded']} " if setup["offloaded"] else ""
    return Tag(part + PLACEMENTS[setup["placement"]], setup["placement"] or "unstated")


def tags(figure: Record) -> list[Tag]:
    """What sets a figure apart from one plain request, measured by its author in a shallow context."""
    is_speed = figure["unit"] in ("tok/s", "s")
    conditions = figure_text.conditions(figure | {"depth_from": 0}) if is_speed else []
    found = [Tag(f"batched: {words}" if "requests" in words else words) for words in conditions]
    if figure["depth"] and is_speed:
        found.insert(0, _depth_tag(figure["depth"]))
    if figure["basis"] == "cited":
        found.append(Tag("cited"))
    return found if figure["confirmed"] else [*found, Tag("unconfirmed", "unconfirmed")]


def is_disputed(group: Record) -> bool:
    return bool(group["q3"] > DISPUTED_RATIO * group["q1"])


def group_tags(group: Record) -> list[Tag]:
    """Where all its figures are at one depth, that stands in for the band. A shallow one hardly sets a generation."""
    depth = group["depth"] if group["depth_from"] or group["metric"] != "decode" else None
    settings = [each for each in (group["variant"] or "").split(" ") if not each.startswith("depth=")]
    conditions = figure_text.conditions(group | {"depth_from": 0} if depth else group)
    conditions += [
        words for words, holds in (("cited", group["cited"]), ("reports disagree", is_disputed(group))) if holds
    ]
    rest = " ".join(each.removeprefix("workload=") for each in settings)
    plain = [Tag(short(words), "plain") for words in (group["engine"], rest) if words]
    return [placement(group), *([_depth_tag(depth)] if depth else []), *map(Tag, conditions), *plain]


def _depth_tag(depth: int) -> Tag:
    return Tag(f"at depth {tokens(depth)}", "condition" if depth >= DEEP else "plain")


def fit(estimate: Estimate) -> Tag:
    return FITS[estimate.fit or "unknown"]


def setup(figure: Record) -> dict[str, str]:
    """By label, each part of the setup that the report gives."""
    ram = figure["host_ram_gb"] and f"{figure['host_ram_gb']:g} GB RAM"
    parts = {
        "Quant": figure["quant"],
        "KV cache": figure_text.kv_type(figure),
        "Engine": engine(figure),
        "Context": figure["context"] and tokens(figure["context"]),
        "Host": ", ".join(filter(None, (figure["host_cpu"], ram))),
        "Workload": figure["workload"],
        "Flags": figure_text.flag_list(_tuning(figure)),
    }
    return {label: short(text, LONGEST_FLAGS) for label, text in parts.items() if text}


def engine(figure: Record) -> str:
    backend = figure["backend"] and (f"({figure['backend']})" if figure["engine"] else figure["backend"])
    return " ".join(filter(None, (figure["engine"], figure["engine_version"], backend)))


def differences(figure: Record, lead: Record) -> str:
    """How a figure's setup departs from the one that its card shows."""
    own, shown = setup(figure), setup(lead)
    flags = {name: value for name, value in _tuning(figure).items() if _tuning(lead).get(name) != value}
    own["Flags"] = figure_text.flag_list(flags)
    prefixes = {"KV cache": "KV ", "Context": "context "}
    changed = [prefixes.get(label, "") + text for label, text in own.items() if text and text != shown.get(label)]
    return short(", ".join(changed), 2 * LONGEST_NAME)


def series_setup(figure: Record) -> str:
    kv = figure_text.kv_type(figure)
    return ", ".join(filter(None, (figure["quant"], engine(figure), kv and f"KV {kv}")))


def series_tags(series: Series) -> list[Tag]:
    """What holds for all of a plot's figures."""
    plain = {"depth": None, "concurrency": 1, "scope": "stream", "prompt_cache": "cold", "confirmed": series.confirmed}
    return tags(series.lead | plain)


def hover(figure: Record) -> str:
    details = (figure["quant"], figure["engine"], *(tag.text for tag in (placement(figure), *tags(figure))))
    names = short(f"{figure['model']} on {rig(figure)}")
    return ", ".join([f"{amount(figure)} {unit(figure)}: {names}", *filter(None, details)])


def _tuning(figure: Record) -> Mapping[str, object]:
    """The flags that may set a speed. Sampling, logging and the like are only in the card's JSON record."""
    names = {setting.partition("=")[0] for setting in figure["settings"]}
    flags = ((name, value) for name, value in (figure["flags"] or {}).items() if name in names)
    return {name: short(value, LONGEST_FLAG) if isinstance(value, str) else value for name, value in flags}


def report_title(report: Report) -> str:
    names = []
    for column in ("model", "hardware"):
        first, *others = dict.fromkeys(card.lead[column] for card in report.cards if card.confirmed is report.confirmed)
        noun = "other model" if column == "model" else "other rig"
        names.append(short(first) + (f" and {counted(len(others), noun)}" if others else ""))
    return " on ".join(names)


def summary(card: Card, author: str | None) -> str:
    """A sentence on the lead figure, and one on how it changes with depth or load if the report tells."""
    lead = card.lead
    who = short(author) if author else "The source"
    verb = "seems to report" if not card.confirmed else "passes on" if lead["basis"] == "cited" else "reports"
    quant = f" at {lead['quant']}" if lead["quant"] else ""
    manner = {
        f"in {lead['engine']}": lead["engine"],
        "with speculative decoding": lead["speculative"],
        f"{tokens(lead['depth'] or 0)} tokens deep": (lead["depth"] or 0) >= DEEP,
        _load(lead): lead["concurrency"] != 1,
    }
    how = "".join(f", {words}" for words, holds in manner.items() if holds)
    how += "; part of the model is in the host's RAM" if lead["placement"] == "hybrid" else ""
    trend = _trend(card) if lead["unit"] == "tok/s" else ""
    what = f"{_told(lead)} {'to the ' if lead['metric'] == 'ttft' else ''}{metric(lead)}"
    return f"{who} {verb} {what} for {lead['model']}{quant} on {rig(lead)}{how}. {trend}".strip()


def _trend(card: Card) -> str:
    lead = card.lead
    alike = [row for row in card.others if row["confirmed"] and all(row[name] == lead[name] for name in SETUP)]
    alike = [row for row in alike if row["prompt_cache"] == lead["prompt_cache"]]
    depth = max(lead["depth"] or 0, DEEP - 1)
    if deeper := [row for row in alike if (row["depth"] or 0) > depth and row["concurrency"] == lead["concurrency"]]:
        deepest = max(deeper, key=lambda row: row["depth"])
        return f"At a depth of {tokens(deepest['depth'])} tokens it is {_told(deepest)}."
    requests = lead["concurrency"] or 1
    if busier := [row for row in alike if (row["concurrency"] or 0) > requests and row["depth"] == lead["depth"]]:
        busiest = max(busier, key=lambda row: row["concurrency"])
        return f"It is {_told(busiest)} {_load(busiest)}."
    return ""


def _told(figure: Record) -> str:
    return f"{figure_text.HEDGES.get(figure['bound'], '')}{amount(figure | {'bound': None})} {unit(figure)}"


def _load(figure: Record) -> str:
    requests = f"{figure['concurrency']:,} requests at once" if figure["concurrency"] else "several requests at once"
    return {"stream": "for each of ", "aggregate": "summed over ", None: "with "}[figure["scope"]] + requests


def command(*arguments: str) -> str:
    return shlex.join(["benchsift", *arguments])
