"""Fits the shipped coefficients to a warehouse: `python -m benchsift.estimates.model.refit WAREHOUSE`."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from benchsift.estimates.model import validation
from benchsift.estimates.model.coefficients import SHIPPED_FILE, Coefficients, priors
from benchsift.estimates.model.fitting import fit
from benchsift.estimates.model.reports import reports_of
from benchsift.estimates.specs import Specs
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.warehouse.answers.fitting import fitting_records
from benchsift.warehouse.connection import reading

# An effect that rests on less is one person's report, which is not ours to ship, or hardly moves an estimate.
FEWEST_REPORTERS = 1.05
IN_PLACE = Path(__file__).with_name(SHIPPED_FILE)
PAIR = re.compile(r"\[\s+(\S+)\s+(\S+)\s+\]")


def refit(
    db: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The warehouse to fit on.")],
    output: Annotated[Path, typer.Option(help="Where to write.")] = IN_PLACE,
) -> None:
    """Fit from the priors, and print how the fit does on reporters whom it has not seen."""
    with reading(db) as connection:
        reports = list(reports_of(fitting_records(connection), Specs(shipped_gazetteers())))
    fitted = {}
    for metric in priors():
        misses = validation.misses(metric, reports)
        ranges = validation.ranges(misses)
        fitted[metric] = _trimmed(fit(metric, reports).coefficients, ranges).model_dump()
        for part, people, error, inside in validation.summary(misses, ranges):
            print(f"{metric:8} {part:11} reporters {people:4}  error {error:.2f}  in_range {inside:.2f}")
    output.write_text(PAIR.sub(r"[\1 \2]", json.dumps(fitted, indent=1, sort_keys=True)) + "\n", "utf-8")


def _trimmed(coefficients: Coefficients, ranges: dict[str, tuple[float, float]]) -> Coefficients:
    return Coefficients(
        parameters={name: round(value, 4) for name, value in coefficients.parameters.items()},
        effects={
            kind: {
                trait: (round(size, 3), round(reporters, 1))
                for trait, (size, reporters) in found.items()
                if reporters >= FEWEST_REPORTERS
            }
            for kind, found in coefficients.effects.items()
        },
        ranges={kind: (round(low, 2), round(high, 2)) for kind, (low, high) in ranges.items()},
    )


if __name__ == "__main__":
    typer.run(refit)
