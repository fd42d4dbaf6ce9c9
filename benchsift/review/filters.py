"""Finds the names in the rows that a typed model or card may mean."""

from collections.abc import Sequence

from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.hardware.names import DeviceNames
from benchsift.normalize.models.names import ModelNames
from benchsift.normalize.words import words_of
from benchsift.warehouse.decisions.ids import DecisionError, did_you_mean


def models_meant(text: str, present: Sequence[str], gazetteers: Gazetteers) -> list[str]:
    """A short name takes in the fuller ones: "qwen3" is every Qwen3."""
    models = ModelNames(gazetteers)
    read = models.read(text)
    meant = {entry.name for entry in models.matching(text)}
    words = set(words_of(read.value.name if read else text))
    names = [name for name in present if name in meant or (words and words <= set(words_of(name)))]
    if not names and not (read and read.known):
        raise DecisionError(f"No model is known as {text!r}.{did_you_mean(models.suggest(text))}")
    return names


def devices_meant(text: str, present: Sequence[str], gazetteers: Gazetteers) -> list[str]:
    """Counts are left aside, since a doubtful row's count is in doubt too."""
    devices = DeviceNames(gazetteers)
    rig = devices.read_rig(text)
    typed = [device.name for device in rig.value] if rig else [text]
    meant = {entry.name for name in typed for entry in devices.matching(name)}
    names = [name for name in present if name in meant or name in typed]
    if not names and not meant:
        raise DecisionError(f"No hardware is known as {text!r}.{did_you_mean(devices.suggest(text))}")
    return names
