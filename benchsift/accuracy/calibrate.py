"""Fits the confidence's last step: `python -m benchsift.accuracy.calibrate DIR...`. It needs the extra `fit`."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import numpy as np
import tomli_w
import typer
from scipy import optimize

from benchsift.accuracy.labels import read_labelled
from benchsift.accuracy.outcomes import FOLDS, Outcome, fold_of, score
from benchsift.accuracy.scoring import CORE, figures_of
from benchsift.cli.output import Format, say
from benchsift.cli.teaching.evaluate import print_figures
from benchsift.corpus.own_files import OwnKind
from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.finish.confidence.chances import last_step_terms, part_chances
from benchsift.extract.linking.weights import Weights
from benchsift.extract.pipeline import Pipeline
from benchsift.gazetteers.calibration import Calibration
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.output.files import write_texts
from benchsift.warehouse.errors import BenchsiftError

HEADER = """\
# Fitted numbers, written by `python -m benchsift.accuracy.calibrate` from posts that nothing else was fitted on.
# The first four are in log odds. A row whose chance is under the last keeps a confidence under 0.8.
"""
SHIPPED_FILE = Path(str(files("benchsift.gazetteers").joinpath("calibration.toml")))
# A choice, not a fit: the few rows at the top would move it by luck.
BAR = 0.88
# How hard each number is held to the value that changes nothing.
PULL = 2.0


def calibrate(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Labelled posts that no weight has seen.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Where the numbers go.", show_default="the shipped file")
    ] = SHIPPED_FILE,
    bar: Annotated[float, typer.Option(min=TRUSTED_CONFIDENCE, max=1, help="The least chance that is trusted.")] = BAR,
) -> None:
    """Fit the last step of the confidence, and print the figures of a cross-validation by thread."""
    try:
        sets = [read_labelled(folder) for folder in folders]
        pipeline = Pipeline(shipped_gazetteers())
        weights = pipeline.weights
        scored = [score(pipeline, each, pipeline.read(each.posts), lambda _: weights) for each in sets]
        outcomes = [outcome for each in scored for outcome in each.outcomes]
        calibration = fitted(outcomes, weights, bar)
        write_texts({output: f"{HEADER}\n{tomli_w.dumps(calibration.model_dump())}"}, OwnKind.WEIGHTS)
    except (BenchsiftError, OSError) as error:
        say(f"Error: {error}")
        raise typer.Exit(1) from None
    for fold in range(FOLDS):
        others = fitted([each for each in outcomes if fold_of(each.root) != fold], weights, bar)
        for outcome in (each for each in outcomes if fold_of(each.root) == fold):
            outcome.reassess(weights, others)
    by_set = zip(sets, scored, strict=True)
    print_figures([(labelled.name, figures_of(its.pairs, with_offer=False)) for labelled, its in by_set], Format.TABLE)
    say(f"Wrote {output}.")


def fitted(outcomes: Sequence[Outcome], weights: Weights, bar: float) -> Calibration:
    outcomes = [each for each in outcomes if not each.signs.forbidden]
    if not outcomes:
        return Calibration(least_trusted_chance=bar)
    terms = [last_step_terms(each.signs, part_chances(each.signs, weights)) for each in outcomes]
    sizes = np.array([list(each.values()) for each in terms], float)
    right = np.array([each.pair.is_right(CORE) for each in outcomes], float)
    counts = np.array([each.pair.weight for each in outcomes])
    start = np.array([getattr(Calibration(), name) for name in terms[0]], np.float64)

    def loss(numbers: np.ndarray) -> float:
        scores = sizes @ numbers
        return float(counts @ (np.logaddexp(0, scores) - right * scores) + PULL * np.sum((numbers - start) ** 2) / 2)

    bounds = [(0.1, None) if name == "slope" else (None, None) for name in terms[0]]
    numbers = optimize.minimize(loss, start, bounds=bounds).x.round(2)
    return Calibration(**dict(zip(terms[0], numbers.tolist(), strict=True)), least_trusted_chance=bar)


if __name__ == "__main__":
    typer.run(calibrate)
