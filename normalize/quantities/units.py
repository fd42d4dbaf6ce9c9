"""Converts to the row's units with a small registry of our own: pint's would read `t/s` as tonnes a second."""

from functools import cache
from typing import Any

import pint

DEFINITIONS = (
    "token = [token]",
    "s = [time]",
    "ms = s / 1000",
    "us = ms / 1000",
    "minute = 60 * s",
    "hour = 60 * minute",
    "GiB = [memory]",
    "MiB = GiB / 1024",
    "W = [power]",
    "kW = 1000 * W",
    "ratio = [share]",
    "percent = ratio / 100",
)
ROW_UNITS = {"tok/s": "token / s", "s": "s", "GiB": "GiB", "W": "W", "ratio": "ratio"}


def convert(value: float, unit: str) -> tuple[float, str]:
    """The value in the row's unit of its dimension. A time for each token becomes tokens a second."""
    factor, reciprocal, row_unit = _conversion(unit)
    converted = factor / value if reciprocal else factor * value
    return (value if factor == 1 and not reciprocal else float(f"{converted:.6g}")), row_unit


@cache
def _registry() -> Any:
    registry: Any = pint.UnitRegistry(None)
    for definition in DEFINITIONS:
        registry.define(definition)
    return registry


@cache
def _conversion(unit: str) -> tuple[float, bool, str]:
    one = _registry().Quantity(1.0, unit)
    for row_unit, target in ROW_UNITS.items():
        for reciprocal, quantity in ((False, one), (True, 1 / one)):
            if quantity.is_compatible_with(target):
                return float(quantity.to(target).magnitude), reciprocal, row_unit
    raise ValueError(f"no row unit for {unit}")
