"""How the linker's values are spelled in the row's columns, and for people."""

from typing import Any

from benchsift.normalize.hardware.names import rig_label


def columns_of(field: str, value: Any) -> dict[str, Any]:
    if field == "kv":
        return dict(zip(("kv_k", "kv_v"), value or (None, None), strict=True))
    if field.startswith("flags."):
        return {"flags": None if value is None else {field.removeprefix("flags."): value}}
    if value is None:
        return {field: "decode" if field == "metric" else None}
    return {field: value.name if field == "model" else list(value) if field == "hardware" else value}


def label_of(field: str, value: Any) -> str:
    if value is None:
        return "none"
    if field == "hardware":
        return rig_label(value if isinstance(value, tuple | list) else [value])
    if field == "kv":
        return "/".join(dict.fromkeys(side or "?" for side in value))
    if field == "flag":
        return f"{value[0]}={label_of('', value[1])}"
    return str(value).lower() if isinstance(value, bool) else f"{value:g}" if isinstance(value, float) else str(value)
