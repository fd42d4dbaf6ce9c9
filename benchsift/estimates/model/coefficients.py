"""The numbers of the formula: where a fit starts (`priors.toml`), and the shipped fit (`coefficients.json`)."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict, TypeAdapter

SHIPPED_FILE = "coefficients.json"
# The 10th and 90th percentiles of a normal distribution.
NORMAL_RANGE = (-1.28, 1.28)


class Priors(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    noise: float
    parameters: dict[str, tuple[float, float]]
    effects: dict[str, float]


class Coefficients(BaseModel):
    """One metric's fit. Parameters are logarithms, and an effect is its size and how many reporters it rests on.

    `ranges` has, for each range class, between which multiples of an estimate's deviation 80% of unseen reports lay.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    parameters: dict[str, float]
    effects: dict[str, dict[str, tuple[float, float]]] = {}
    ranges: dict[str, tuple[float, float]] = {}


@cache
def priors() -> dict[str, Priors]:
    text = files(__package__).joinpath("priors.toml").read_text("utf-8")
    return TypeAdapter(dict[str, Priors]).validate_python(tomllib.loads(text))


@cache
def shipped() -> dict[str, Coefficients]:
    return TypeAdapter(dict[str, Coefficients]).validate_json(files(__package__).joinpath(SHIPPED_FILE).read_bytes())
