"""Whether a value is one that a label allows. Names are compared by meaning, not by spelling."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import regex

from benchsift.accuracy.labels import NOT_SCORED, Label
from benchsift.extract.row import Measurement

TOLERANCES = {"value": 0.01, "value_max": 0.01, "context": 0.05, "depth": 0.05}
SIZE = regex.compile(r"(?:\d+x)?[\d.]+[bmt]")
# Active size, expert count, release tag and tuning: a name is the same with or without them.
DETAIL = regex.compile(
    r"a[\d.]+b|\d+e|(?:0\d|1[0-2]|2[3-7])\d\d|v0\.\d|instruct|it|chat|thinking|qat|mtp|preview|hf|gguf|mlx"
    r"|meta|nvidia|google|microsoft|openai"
)
# Makers, product lines and editions: a device is the same with or without them.
DEVICE_DETAIL = regex.compile(
    r"\b(?:(?:[rg]tx|rx)(?=\d)|(?:[rg]tx|rx|nvidia|geforce|tesla|quadro|amd|radeon|instinct|ryzen(?: [3579])?|ai|intel"
    r"|arc|core|apple|qualcomm|gpu|graphics|blackwell|workstation|edition|generation|pcie|sxm\d?|\d+ ?gb"
    r"|pro(?= [rbwv]\d)|rome|milan|genoa|turin)\b)"
)
MANY_SIZES = regex.compile(r"(?:qwen|gemma|llama)[\d.]*(?:n|coder|vl)?|gptoss|deepseekr1")
SYNONYMS = {
    "fp16": "f16",
    "fp32": "f32",
    "int4": "4bit",
    "int8": "8bit",
    "fp8e4m3": "fp8",
    "gb10": "dgxspark",
    "strixhalo": "max395",
    "8060s": "max395",
    "mistrallarge2": "mistrallarge",
    "llamaserver": "llamacpp",
    "llamabench": "llamacpp",
    "mlxlm": "mlx",
    "exllamav2": "exllama",
    "exllamav3": "exllama",
}


def found_in(row: Measurement, field: str) -> Any:
    if field == "kv":
        return (row.kv_k, row.kv_v) if row.kv_k or row.kv_v else None
    if field.startswith("flags."):
        return (row.flags or {}).get(field.removeprefix("flags."))
    return getattr(row, field)


def stated(field: str, value: Any) -> Any:
    """None for a value that says no more than silence does."""
    if field.startswith("flags."):
        return value
    return None if not value or (field, value) in (("concurrency", 1), ("scope", "stream")) else value


def allows(label: Label, field: str, value: Any) -> bool:
    found = stated(field, value)
    for answer in label.answers(field):
        wanted = stated(field, answer)
        if wanted == NOT_SCORED or (wanted is found if None in (wanted, found) else _same(field, wanted, found)):
            return True
    return False


def _same(field: str, wanted: Any, found: Any) -> bool:
    if field in TOLERANCES:
        return isinstance(wanted, int | float) and math.isclose(wanted, found, rel_tol=TOLERANCES[field])
    if field == "model":
        return _same_model(str(wanted), str(found))
    if field == "hardware":
        devices = [_counted(str(device)) for device in (wanted if isinstance(wanted, list) else [wanted])]
        return _tally(devices) == _tally([(device.name, device.count) for device in found])
    if field == "kv":
        return _distinct(str(wanted).split("/")) == _distinct([side for side in found if side])
    if field == "quant":
        return _key(str(wanted)).removeprefix("ud") == _key(found).removeprefix("ud")
    return _key(str(wanted)) == _key(str(found))


def _counted(device: str) -> tuple[str, int]:
    count, _, name = device.partition("x ")
    return (name, int(count)) if count.isdecimal() else (device, 1)


@lru_cache(maxsize=8192)
def _key(name: str) -> str:
    key = regex.sub(r"\.0(?!\d)|(?<!\d)\.|[^\w.]|_", "", name.lower())
    return SYNONYMS.get(key, key)


@lru_cache(maxsize=8192)
def _device_key(name: str) -> tuple[str, ...]:
    """Its numbers and words, in any order: "Pro 6000" is "6000 Pro"."""
    key = _key(DEVICE_DETAIL.sub("", name.lower().replace("mobile", "laptop")))
    return tuple(sorted(regex.findall(r"\d+|\D+", key)))


def _distinct(sides: list[str]) -> list[str]:
    return list(dict.fromkeys(map(_key, sides)))


def _tally(devices: Iterable[tuple[str, int | None]]) -> Counter[tuple[str, ...]]:
    return sum((Counter({_device_key(name): count or 1}) for name, count in devices), Counter())


@lru_cache(maxsize=8192)
def _line_and_size(name: str) -> tuple[str, list[str]]:
    words = [word for word in regex.split(r"[-_: ]+", name.rpartition("/")[2].lower()) if not DETAIL.fullmatch(word)]
    sizes = [word for word in words if SIZE.fullmatch(word)]
    return _key("".join(word for word in words if word not in sizes)), [_key(size) for size in sizes]


def _same_model(wanted: str, found: str) -> bool:
    """A label may leave out the size of a model that comes in only one."""
    (line, size), (found_line, found_size) = _line_and_size(wanted), _line_and_size(found)
    return line == found_line and (
        size == found_size or (not size and (found_size == ["671b"] or not MANY_SIZES.fullmatch(line)))
    )
