"""What the words around a number say of the device that ran, short of naming it."""

from typing import NamedTuple

from benchsift.extract.linking.fields.rigs import Rig
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.telling import Telling
from benchsift.extract.reading import Reading
from benchsift.normalize.names import Names

SIGN_REACH = 160
MAKERS = {"CUDA": "NVIDIA", "ROCm": "AMD", "Metal": "Apple", "SYCL": "Intel"}


class Makers(NamedTuple):
    """That of "the AMD card" in the number's clause, and that of the backend around it."""

    named: str | None
    of_backend: str | None


def makers_of(telling: Telling, reading: Reading) -> Makers:
    within = reading.mentions.within
    named = {cue.value for cue in within("maker", *_near(telling, *reading.layout.clause_span(telling.place.clause)))}
    of_backends = {MAKERS.get(backend.value) for backend in within("backend", *_surroundings(telling, reading))}
    return Makers(*(makers.pop() if len(makers) == 1 else None for makers in (named, of_backends)))


def add_makers(makers: Makers, alternatives: list[Alternative], names: Names) -> None:
    for alternative in alternatives if any(makers) else ():
        vendors = _vendors(alternative.value or (), names)
        if makers.named and not vendors <= {makers.named, None}:
            alternative.features.append("not of the maker that its clause names")
        if makers.of_backend and vendors and vendors.isdisjoint((makers.of_backend, None)):
            alternative.features.append("not of the maker whose backend ran")


def has_sign_of_a_gpu(telling: Telling, reading: Reading) -> bool:
    """A GPU's backend, layers or an offload beside the number says that a GPU worked, even if it does not say which."""
    (start, end), within = _surroundings(telling, reading), reading.mentions.within
    layers = [flag for flag in within("flag", start - SIGN_REACH, end) if flag.value[0] == "gpu_layers"]
    if layers:
        return bool(layers[-1].value[1])
    return any(backend.value != "CPU" for backend in within("backend", start, end)) or any(
        cue.value in ("gpu", "hybrid") for cue in within("placement", start, end)
    )


def _vendors(rig: Rig, names: Names) -> set[str | None]:
    entries = (names.devices.entry(device.name) for device in rig)
    return {entry.vendor if entry and entry.kind != "cpu" else None for entry in entries}


def _surroundings(telling: Telling, reading: Reading) -> tuple[int, int]:
    """The number's row or sentence."""
    line = telling.place.line
    start, end = (line.start, line.end) if telling.place.cell else reading.layout.sentence_span(telling.place.sentence)
    return _near(telling, start, end)


def _near(telling: Telling, start: int, end: int) -> tuple[int, int]:
    return max(start, telling.start - SIGN_REACH), min(end, telling.start + SIGN_REACH)
