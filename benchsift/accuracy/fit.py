"""The fitting script: `python -m benchsift.accuracy.fit DIR...`. It needs the extra `fit`."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import tomli_w
import typer

from benchsift.accuracy.fitting import Fitter
from benchsift.accuracy.labels import read_labelled
from benchsift.accuracy.scoring import figures_of
from benchsift.cli.output import Format, say
from benchsift.cli.teaching.evaluate import print_figures
from benchsift.corpus.own_files import OwnKind
from benchsift.extract.linking.weights import Weights, hand_set_weights, shipped_weights
from benchsift.extract.pipeline import Pipeline
from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.output.files import write_texts
from benchsift.warehouse.errors import BenchsiftError

HEADER = """\
# Fitted weights, written by `python -m benchsift.accuracy.fit`. To set one by hand, see hand_weights.toml.
# A weight is in log odds: +1 makes a candidate about three times as likely.
"""
SHIPPED_FILE = Path(str(files("benchsift.gazetteers").joinpath("weights.toml")))


def fit(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Folders with posts.jsonl and labels.jsonl.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Where the weights go.", show_default="the shipped file")
    ] = SHIPPED_FILE,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start from the hand-set weights, not the shipped ones.")
    ] = False,
) -> None:
    """Fit the weights to labelled posts, and print the figures of a cross-validation by thread."""
    hand_set = hand_set_weights()
    try:
        sets = [read_labelled(folder) for folder in folders]
        fitted = Fitter(Pipeline(shipped_gazetteers()), sets, hand_set if fresh else shipped_weights()).fit()
        write_texts({output: _toml(fitted.weights, hand_set)}, OwnKind.WEIGHTS)
    except (BenchsiftError, OSError) as error:
        say(f"Error: {error}")
        raise typer.Exit(1) from None
    print_figures(
        [(labelled.name, figures_of(pairs, with_offer=False)) for labelled, pairs in fitted.held_out], Format.TABLE
    )
    say(f"Wrote {output}. With the hand-set ones, there are {len(fitted.weights)} weights.")


def _toml(weights: Weights, hand_set: Weights) -> str:
    """Only what differs from the hand-set weights."""
    fitted = {
        name: {feature: weight for feature, weight in sorted(table.items()) if weight != hand_set.of((name,))[feature]}
        for name, table in sorted(weights.tables.items())
    }
    return f"{HEADER}\n{tomli_w.dumps({name: table for name, table in fitted.items() if table})}"


if __name__ == "__main__":
    typer.run(fit)
