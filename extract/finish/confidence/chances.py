"""From a row's signs to the chance that its value, metric, model, hardware and quant are all right."""

import math

from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.finish.confidence.signs import NUMBER, RowSigns, Signs
from benchsift.extract.linking.weights import Weights
from benchsift.gazetteers.calibration import Calibration

NUMBER_CHANCE, NAME_CHANCE = "number_chance", "name_chance"
FORBIDDEN_AT_MOST = 0.6
# Rows that are likely, but not enough to be trusted, keep their order in this band.
HELD_FROM, HELD_TO = TRUSTED_CONFIDENCE - 0.03, TRUSTED_CONFIDENCE - 0.005


def table_of(part: str) -> str:
    return NUMBER_CHANCE if part == NUMBER else NAME_CHANCE


def part_chances(signs: RowSigns, weights: Weights) -> dict[str, float]:
    return {part: _chance(its, weights, table_of(part)) for part, its in signs.parts.items()}


def last_step_terms(signs: RowSigns, chances: dict[str, float]) -> dict[str, float]:
    """What each number of the calibration is multiplied by."""
    chance = math.prod(chances.values())
    return {
        "offset": 1,
        "slope": math.log(chance / (1 - chance)),
        "without_model_or_hardware": bool(signs.missing),
        "with_a_vague_name": bool(signs.vague),
    }


def calibrated(terms: dict[str, float], calibration: Calibration) -> float:
    """The parts' weights were fitted on posts that the rules were written for. This is the chance on others."""
    return _logistic(sum(getattr(calibration, name) * size for name, size in terms.items()))


def confidence_of(signs: RowSigns, chances: dict[str, float], calibration: Calibration) -> float:
    chance, bar = calibrated(last_step_terms(signs, chances), calibration), calibration.least_trusted_chance
    if signs.forbidden:
        return round(min(chance, FORBIDDEN_AT_MOST), 3)
    if HELD_FROM < chance < bar:
        chance = HELD_FROM + (HELD_TO - HELD_FROM) * (chance - HELD_FROM) / (bar - HELD_FROM)
    return round(chance, 3)


def _chance(signs: Signs, weights: Weights, table: str) -> float:
    weight = weights.of((table,))
    return _logistic(sum(weight[sign] * size for sign, size in signs.items()))


def _logistic(score: float) -> float:
    return 1 / (1 + math.exp(-min(max(score, -30), 30)))
