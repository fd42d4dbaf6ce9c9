"""One rig against another by the fit, for where few reports pair them."""

from collections.abc import Sequence

import numpy as np

from benchsift.estimates.estimator import Estimator
from benchsift.estimates.listing import reported_models
from benchsift.estimates.model.case import Case
from benchsift.estimates.model.coefficients import NORMAL_RANGE
from benchsift.estimates.setups import Setup
from benchsift.estimates.specs import NoEstimateError
from benchsift.warehouse.answers.selection import Record

MODELS_COMPARED = 8


def estimated_ratio(estimator: Estimator, setup: Setup, baseline: str, candidate: str, metric: str) -> Record | None:
    """As a row of `speed_ratios`, over the setup's model or else the most reported ones that fit both rigs."""
    pairs = []
    for model in [setup.model] if setup.model else reported_models(estimator):
        cases = [_case(estimator, setup, model, rig) for rig in (baseline, candidate)]
        if cases[0] and cases[1] and (setup.model or not any(case.host_share for case in cases if case)):
            pairs.append((cases[0], cases[1]))
        if len(pairs) == MODELS_COMPARED:
            break
    if not pairs:
        return None
    fitted = estimator.fits[metric]
    before, after = (fitted.predict(side).speed for side in zip(*pairs, strict=True))
    middle = float(np.median(np.log(after / before)))
    # What is unsure of each model's own effects partly evens out, and what is unsure of the rigs does not.
    deviation = min(fitted.ratio_deviation(*pair) for pair in pairs)
    low, high = np.exp(middle + deviation * np.array(NORMAL_RANGE)).tolist()
    return {
        "compared": "hardware", "baseline": baseline, "candidate": candidate, "metric": metric, "scope": "stream",
        "ratio": float(np.exp(middle)), "low": low, "high": high, "pairs": 0, "people": 0, "bound": None,
        "cited": False, "doubtful": False, "basis": "estimated", "models": _names(pairs),
    }  # fmt: skip


def _case(estimator: Estimator, setup: Setup, model: str, rig: str) -> Case | None:
    try:
        read = estimator.read(setup.model_copy(update={"model": model, "hardware": rig}))
    except NoEstimateError:
        return None
    return None if read.room.verdict == "no" else read.case


def _names(pairs: Sequence[tuple[Case, Case]]) -> list[str]:
    return [
        f"{one.model.name} {one.quant}"
        + "".join(f" (offloaded on {case.rig.name})" for case in (one, other) if case.host_share)
        for one, other in pairs
    ]
