"""How the linker's values are spelled for people."""

from typing import Any

from benchsift.normalize.canonical import Device
from benchsift.normalize.hardware.names import rig_label


def label_of(value: Any) -> str:
    match value:
        case None:
            return "none"
        case [Device(), *_]:
            return rig_label(value)
        case (keys, values):
            return "/".join(dict.fromkeys((keys or "?", values or "?")))
        case bool():
            return str(value).lower()
        case float():
            return f"{value:g}"
    return str(value)


def flag_label(name: str, value: Any) -> str:
    return f"{name}={label_of(value)}"
