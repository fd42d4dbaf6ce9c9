"""The words for figures and setups, which the terminal and the web page share."""

from collections.abc import Iterable, Mapping, Sequence

from benchsift.normalize.canonical import Device
from benchsift.warehouse.answers.selection import Record

SUGGESTIONS = 8
DEPTH_BANDS = {8000: "8k-32k", 32000: "32k-128k", 128000: "128k-200k", 200000: "200k or more"}
SCOPES = {"stream": "", "aggregate": "aggregate ", None: "batched "}
HEDGES = {"about": "about ", "at_least": "at least ", "at_most": "at most "}
SIGNS = {"at_least": "≥", "at_most": "≤"}
CAVEATS = {"broken": "a broken run", "superseded": "before a fix", "slow": "far too slow for this hardware"}
LEFT_OUT = {
    "doubtful": "under the confidence threshold",
    "impossible": "faster than the hardware can be",
    "too_large": "on cards that cannot hold the model",
    "short_prompt": "of prefill on under 100 tokens",
    "estimated": "estimated",
    "rejected": "rejected",
    "incomplete": "with no model or no hardware",
    "undated": "with no date",
    "repost": "reposted",
    "echo": "echoing another report",
}


def listed(names: Sequence[str], joint: str = "and") -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    shown = [*names[:SUGGESTIONS], *([f"{len(names) - SUGGESTIONS:,} more"] if len(names) > SUGGESTIONS else [])]
    return f" {joint} ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def rig_name(devices: Iterable[Device]) -> str:
    return " + ".join(map(_device_name, devices))


def _device_name(device: Device) -> str:
    count = "several " if device.count is None else f"{device.count}x " if device.count > 1 else ""
    return count + device.name + (f" ({device.memory_gb:g} GB)" if device.memory_gb else "")


def number(value: float) -> str:
    """Three digits are as many as a forum's figures can bear."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.3g}"


def rough(value: float | None) -> str:
    """Two digits are as many as an estimate can bear."""
    return number(float(f"{value or 0:.2g}"))


def median(group: Record) -> str:
    """A group that rests on "over 100" or "up to 4" alone must not read as a typical speed."""
    return SIGNS.get(group["bound"], "") + number(group["median"])


def spread(low: float, high: float) -> str:
    return "" if number(low) == number(high) else f"{number(low)}-{number(high)}"


def as_reported(figure: Record) -> str:
    """Such as "about 35-38 tok/s" or "61 tok/s (max)"."""
    upper = f"-{figure['value_max']:.8g}" if figure["value_max"] is not None else ""
    statistic = f" ({figure['statistic']})" if figure["statistic"] else ""
    return f"{HEDGES.get(figure['bound'], '')}{figure['value']:.8g}{upper} {figure['unit']}{statistic}"


def metric(setup: Record) -> str:
    return SCOPES[setup["scope"]] + str(setup["metric"])


def rig(setup: Record) -> str:
    return str(setup["hardware"]) + (f" ({setup['memory_gb']:g} GB)" if setup["memory_gb"] else "")


def conditions(setup: Record) -> list[str]:
    """What sets a run apart from one plain request in a shallow context."""
    requests = f"{setup['concurrency']:,} requests" if setup["concurrency"] else "concurrent requests"
    said = {
        f"sum over {requests}": setup["scope"] == "aggregate",
        f"each of {requests}": setup["scope"] == "stream" and setup["concurrency"] != 1,
        f"{requests}, each or summed": setup["scope"] is None,
        "speculative": setup["speculative"],
        "warm cache": setup["prompt_cache"] == "warm",
        f"depth {DEPTH_BANDS.get(setup['depth_from'])}": setup["depth_from"],
        CAVEATS.get(setup.get("caveat") or "", ""): setup.get("caveat"),
    }
    return [words for words, holds in said.items() if holds]


def variant(setup: Record) -> list[str]:
    """What sets a group apart from others under one heading."""
    offloaded = setup["offloaded"] and f"{setup['offloaded']} offloaded"
    return [words for words in (offloaded, setup["engine"], setup["variant"]) if words]


def ratio_key(row: Record) -> tuple[str, ...]:
    """What a ratio has in common with the pairs that it rests on."""
    return row["baseline"], row["candidate"], row["metric"], row["scope"]


def kv_type(figure: Record) -> str | None:
    sides = (figure["kv_k"], figure["kv_v"])
    return "/".join(dict.fromkeys(side or "?" for side in sides)) if any(sides) else None


def flag_list(flags: Mapping[str, object] | None) -> str:
    return " ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}" for name, value in (flags or {}).items()
    )


def left_out(counts: Mapping[str, int]) -> str:
    """One sentence, or nothing if no speed was left out."""
    parts = [f"{counts[reason]:,} {words}" for reason, words in LEFT_OUT.items() if counts.get(reason)]
    return f"Left out: {', '.join(parts)}." if parts else ""
