"""One rig, engine or quant against another by the fit, for where few reports pair them."""

from collections.abc import Sequence

import numpy as np

from benchsift.answers.figure_text import listed
from benchsift.estimates.estimator import Estimator
from benchsift.estimates.listing import reported_models, usual_device
from benchsift.estimates.model.case import Case
from benchsift.estimates.model.coefficients import NORMAL_RANGE
from benchsift.estimates.setups import Setup
from benchsift.estimates.specs import NoEstimateError
from benchsift.warehouse.answers.selection import Record

MODELS_COMPARED = 8
USUAL_MEMORY_GB = 24
# Physics says nothing of an engine, so only reports can.
FEWEST_REPORTERS_OF_AN_ENGINE = 5


def estimated_ratio(
    estimator: Estimator, setup: Setup, kind: str, baseline: str, candidate: str, metric: str
) -> Record | None:
    """As a row of `speed_ratios`, over the setup's model or else the most reported ones that fit on both sides."""
    fitted = estimator.fits[metric]
    setup = setup.model_copy(update={"hardware": setup.hardware or usual_device(estimator, USUAL_MEMORY_GB)})
    pairs = []
    for model in [setup.model] if setup.model else reported_models(estimator):
        sides = (setup.model_copy(update={"model": model, kind: side}) for side in (baseline, candidate))
        one, other = (_case(estimator, side) for side in sides)
        if not one or not other or (kind == "quant" and one.model.native):
            continue
        if kind == "engine" and not all(_is_reported(estimator, metric, case) for case in (one, other)):
            continue
        if setup.model or not (one.host_share or other.host_share):
            pairs.append((one, other))
        if len(pairs) == MODELS_COMPARED:
            break
    if not pairs:
        return None
    before, after = (fitted.predict(side).speed for side in zip(*pairs, strict=True))
    middle = float(np.median(np.log(after / before)))
    # What is unsure of each model's own effects partly evens out, and what is unsure of the sides does not.
    deviation = min(fitted.ratio_deviation(*pair) for pair in pairs)
    low, high = np.exp(middle + deviation * np.array(NORMAL_RANGE)).tolist()
    return {
        "compared": kind, "baseline": baseline, "candidate": candidate, "metric": metric, "scope": "stream",
        "ratio": float(np.exp(middle)), "low": low, "high": high, "pairs": 0, "people": 0, "bound": None,
        "cited": False, "doubtful": False, "mixed": False, "basis": "estimated", "over": _over(pairs, kind),
    }  # fmt: skip


def _case(estimator: Estimator, setup: Setup) -> Case | None:
    try:
        read = estimator.read(setup)
    except NoEstimateError:
        return None
    return None if read.room.verdict == "no" else read.case


def _is_reported(estimator: Estimator, metric: str, case: Case) -> bool:
    """On this vendor's devices: MLX has many reports, and none on a GeForce. Too few compare engines under load."""
    reporters = estimator.fits[metric].reporters("engine_vendor", case.traits()["engine_vendor"])
    return bool(case.engine) and case.concurrency == 1 and reporters >= FEWEST_REPORTERS_OF_AN_ENGINE


def _over(pairs: Sequence[tuple[Case, Case]], kind: str) -> str:
    """What the ratio is about, in words."""
    first, second = pairs[0]
    models = [
        one.model.name + " (offloaded on one side)" * (bool(one.host_share) != bool(other.host_share))
        for one, other in pairs
    ]
    parts = (
        f"for {first.concurrency:,} requests at once" if first.concurrency > 1 else "for one request",
        kind != "hardware" and f"on {first.rig.name}",
        kind != "quant" and f"at {listed(list(dict.fromkeys(str(case.quant) for case in (first, second))))}",
        f"over {listed(models)}",
    )
    return ", ".join(part for part in parts if part)
