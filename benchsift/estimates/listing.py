"""What a rig runs, and what runs a model. Only names that people report on are listed."""

from dataclasses import replace

from benchsift.estimates.estimator import Estimator
from benchsift.estimates.setups import Estimate, Setup
from benchsift.warehouse.errors import BenchsiftError

FEWEST_REPORTERS = 1.5
CARD_COUNTS = (1, 2, 3, 4, 6, 8)
# A list must not count on a host with all the RAM that the largest model takes.
USUAL_RAM_GB = 64
USUAL_RAM_NOTE = f"The host is taken to have {USUAL_RAM_GB} GB of RAM."
# More memory than this is more often unified than one card's.
LARGEST_USUAL_CARD_GB = 48


def models_for(estimator: Estimator, setup: Setup) -> list[Estimate]:
    """The largest first: those that fit, then those that need the host's RAM."""
    rig = estimator.reader.rig(setup.hardware or "", setup.memory_gb)
    is_open = not setup.ram_gb and (rig.kind == "gpu" or not rig.sizes)
    fixed = {"ram_gb": USUAL_RAM_GB} if is_open else {}
    names = reported_models(estimator)
    found = _runnable(estimator.estimate_all([setup.model_copy(update=fixed | {"model": name}) for name in names]))
    return sorted(found, key=lambda each: (each.fit == "offloaded", -estimator.specs.model(each.model).total))


def rigs_for(estimator: Estimator, setup: Setup) -> list[Estimate]:
    """The most reported device first: the fewest of each that hold the model, then single cards that offload."""
    fixed = {"ram_gb": setup.ram_gb or USUAL_RAM_GB}
    setups = [
        setup.model_copy(
            update={"hardware": f"{count}x {entry.name}"} | (fixed if entry.kind == "gpu" else {"ram_gb": None})
        )
        for entry in estimator.specs.gazetteers.devices
        if entry.memory_gb and estimator.fits["decode"].reporters("device", entry.name) >= FEWEST_REPORTERS
        for count in (CARD_COUNTS if entry.kind == "gpu" else (1,))
    ]
    best: dict[tuple[bool, float, str], Estimate] = {}
    for each in _runnable(estimator.estimate_all(setups)):
        rig, offloaded = estimator.reader.rig(each.hardware or ""), each.fit == "offloaded"
        if rig.cards == 1 or not offloaded:
            best.setdefault((offloaded, -estimator.fits["decode"].reporters("device", rig.main), rig.main), each)
    return [best[rank] for rank in sorted(best)]


def reported_models(estimator: Estimator) -> list[str]:
    """The most reported first."""
    counts = {
        entry.name: estimator.fits["decode"].reporters("model", entry.name)
        for entry in estimator.specs.gazetteers.models
    }
    return sorted((name for name in counts if counts[name] >= FEWEST_REPORTERS), key=lambda name: -counts[name])


def usual_device(estimator: Estimator, memory_gb: float) -> str:
    """Memory alone has no speed, so the most reported device of that size, or of the nearest, stands for it."""
    counts = {
        entry: estimator.fits["decode"].reporters("device", entry.name)
        for entry in estimator.specs.gazetteers.devices
        if entry.memory_gb and (entry.kind == "gpu") == (memory_gb <= LARGEST_USUAL_CARD_GB)
    }
    return min(
        (entry for entry in counts if counts[entry]),
        key=lambda entry: (min(abs(size - memory_gb) for size in entry.memory_gb), -counts[entry]),
    ).name


def answers_to(estimator: Estimator, setup: Setup, at_least: float | None = None) -> list[Estimate]:
    """One answer for a model on a rig, and a list where either is left open. An unknown name is an error."""
    if setup.memory_gb and not setup.hardware:
        setup = setup.model_copy(update={"hardware": usual_device(estimator, setup.memory_gb)})
    if not setup.model and not setup.hardware:
        raise BenchsiftError("Give a model, hardware or both.")
    # A list would pass over a wrong name in silence, so one whole setup is tried first.
    stand_ins = {"model": setup.model or "7B", "hardware": setup.hardware or "CPU"}
    if (answer := estimator.estimate(setup.model_copy(update=stand_ins))).fit is None:
        raise BenchsiftError(answer.reason)
    if setup.model and setup.hardware:
        return [answer]
    found = rigs_for(estimator, setup) if setup.model else models_for(estimator, setup)
    found = [each for each in found if (each.decode or 0) >= (at_least or 0)]
    return found if setup.ram_gb else [_with_ram_note(estimator, each) for each in found]


def _with_ram_note(estimator: Estimator, answer: Estimate) -> Estimate:
    rests_on_ram = answer.fit == "offloaded" or not estimator.reader.rig(answer.hardware or "").sizes
    return replace(answer, notes=[*answer.notes, USUAL_RAM_NOTE]) if rests_on_ram else answer


def _runnable(estimates: list[Estimate]) -> list[Estimate]:
    return [each for each in estimates if each.decode]
