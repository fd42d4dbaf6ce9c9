"""Reads the names in a question as people type them, and finds the names in the rows that they stand for."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import permutations
from typing import Any

from benchsift.answers.figure_text import listed, rig_name
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.canonical import Device, Normalized
from benchsift.normalize.engines import EngineNames
from benchsift.normalize.hardware.names import DeviceNames
from benchsift.normalize.models.names import ModelName, ModelNames
from benchsift.normalize.quants import QuantNames
from benchsift.warehouse.answers.figures import Side
from benchsift.warehouse.answers.reported import Reported
from benchsift.warehouse.answers.selection import Selection
from benchsift.warehouse.errors import BenchsiftError

MOST_KINDS_IN_A_RIG = 6
# These are slow to build, so a program's questions share them while its gazetteers stay the same.
model_names = lru_cache(maxsize=1)(ModelNames)
device_names = lru_cache(maxsize=1)(DeviceNames)


class UnknownNameError(BenchsiftError):
    """Neither the gazetteers nor any row has the name."""

    def __init__(self, kind: str, text: str, suggestions: Sequence[str]) -> None:
        advice = f" Did you mean {listed(suggestions, 'or')}?" if suggestions else ""
        super().__init__(f"No {kind} is known as {text[:100]!r}.{advice}")


class NameReader:
    """Each method gives a name's canonical form, and the selection of the rows that it may mean."""

    def __init__(self, gazetteers: Gazetteers, reported: Reported) -> None:
        self.gazetteers = gazetteers
        self.reported = reported
        self.notes: list[str] = []

    @cached_property
    def models(self) -> ModelNames:
        return model_names(self.gazetteers)

    @cached_property
    def devices(self) -> DeviceNames:
        return device_names(self.gazetteers)

    def read(self, kind: str, text: str) -> Side:
        return {"model": self.model, "hardware": self.hardware, "quant": self.quant, "engine": self.engine}[kind](text)

    def model(self, text: str) -> Side:
        """A short name takes in the fuller ones, never the reverse: a report on "Qwen3" is none on Qwen3-32B."""
        read = self.models.read(text)
        meant = {entry.name for entry in self.models.matching(text)}
        names = [
            name
            for name in self.reported.models
            if name in meant or _same(name, text) or (read and self._is_meant(name, read.value, meant))
        ]
        if not names and not (read and read.known):
            raise UnknownNameError("model", text, self.models.suggest(text))
        label = read.value.name if read else names[0]
        self._note_typo(text, label, read)
        if len(names) > 1:
            self.notes.append(f"{text!r} may mean {listed(names, 'or')}. They are kept apart.")
        return Side(label, Selection(models=names))

    def _is_meant(self, name: str, asked: ModelName, meant: set[str]) -> bool:
        if not (read := self.models.read(name)):
            return False
        own = read.value
        if own.name in meant or own.name == asked.name:
            return True
        # Any other name must state all that was asked, and add no variant to a whole name: GLM-4.5 is not GLM-4.5-Air.
        if not all(own.parts.states(piece) for piece in asked.pieces):
            return False
        is_whole = asked.name in meant or bool(asked.parts.family and asked.parts.size)
        return own.parts.variants == asked.parts.variants or not is_whole

    def hardware(self, text: str) -> Side:
        """One card, unless a count or a plural says otherwise. A family (Mac) takes in its members."""
        read = self.devices.read_rig(text)
        if not read:
            return self._hardware_by_words(text)
        labels = [label for label, rig in self.reported.rigs.items() if self._is_rig(rig, read.value)]
        if not labels and not read.known:
            raise UnknownNameError("hardware", text, self.devices.suggest(text))
        label = rig_name(read.value)
        self._note_typo(text, label, read)
        if len(labels) > 1:
            self.notes.append(f"{text!r} may mean {listed(labels, 'or')}. They are kept apart.")
        memory = read.value[0].memory_gb if len(read.value) == 1 else None
        return Side(label, Selection(rigs=labels, memory_gb=memory, machine=self._machine(text)))

    def _machine(self, text: str) -> str | None:
        """One chip is in several Macs, so a question about one Mac must leave out reports that name another."""
        words = text.lower().replace(" ", "")
        macs = [entry for entry in self.gazetteers.devices if entry.vendor == "Apple" and entry.name.startswith("Mac")]
        named = [
            mac.name for mac in macs if any(each.lower().replace(" ", "") in words for each in (mac.name, *mac.aliases))
        ]
        return max(named, key=len, default=None)

    def _hardware_by_words(self, text: str) -> Side:
        labels = [label for label in self.reported.rigs if _same(label, text)]
        if labels:
            return Side(labels[0], Selection(rigs=labels))
        meant = [entry.name for entry in self.devices.matching(text)]
        if not meant:
            raise UnknownNameError("hardware", text, self.devices.suggest(text))
        labels = [name for name in meant if name in self.reported.rigs]
        self.notes.append(f"{text!r} may mean {listed(labels or meant, 'or')}. They are kept apart.")
        return Side(text, Selection(rigs=labels))

    def _is_rig(self, rig: Sequence[Device], asked: Sequence[Device]) -> bool:
        if len(rig) != len(asked) or len(rig) > MOST_KINDS_IN_A_RIG:
            return False
        return any(all(map(self._is_device, order, asked)) for order in permutations(rig))

    def _is_device(self, device: Device, asked: Device) -> bool:
        if not (device.count == asked.count or (asked.count is None and device.count != 1)):
            return False
        entry = self.devices.entry(asked.name)
        return device.name == asked.name or bool(
            entry and entry.vague and self.devices.refines(asked.name, device.name)
        )

    def rigs_with_the_cards_of(self, text: str, *, alone: bool = False) -> list[str]:
        """The labels of the rigs that have these cards in any number, and unless `alone` beside any others."""
        read = self.devices.read_rig(text)
        cards = {device.name for device in read.value} if read else set()
        has = cards.__eq__ if alone else cards.issubset
        return [label for label, rig in self.reported.rigs.items() if cards and has({each.name for each in rig})]

    def quant(self, text: str) -> Side:
        """Q4 takes in Q4_K_M, and 4-bit every quant of that width."""
        quants = QuantNames(self.gazetteers)
        read = quants.read(text)
        label = read.value if read else text
        names = [name for name in self.reported.quants if _same(name, label) or quants.refines(label, name)]
        if not names and not (read and read.known):
            raise UnknownNameError("quant", text, quants.suggest(text))
        return Side(label, Selection(quants=names))

    def engine(self, text: str) -> Side:
        engines = EngineNames(self.gazetteers)
        read = engines.read(text)
        label = read.value if read else text
        names = [name for name in self.reported.engines if _same(name, label)]
        if not names and not (read and read.known):
            raise UnknownNameError("engine", text, engines.suggest(text))
        self._note_typo(text, label, read)
        return Side(label, Selection(engines=names))

    def narrowed(self, selection: Selection, **texts: str | None) -> Selection:
        """The selection, less the rows of other names: `narrowed(selection, model="qwen3 30b", quant=None)`."""
        for kind, text in texts.items():
            if text is not None:
                selection |= self.read(kind, text).selection
        return selection

    def _note_typo(self, text: str, label: str, read: Normalized[Any] | None) -> None:
        if read and read.fuzzy:
            self.notes.append(f"{text!r} was read as {label}.")


def _same(name: str, text: str) -> bool:
    return name.casefold() == text.strip().casefold()
