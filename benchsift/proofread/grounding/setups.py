"""Reads a setup's words with the product's own normalizers, once they are found in the thread."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import regex

from benchsift.normalize.canonical import Device, Normalized
from benchsift.normalize.hardware.cues import CUES
from benchsift.normalize.hardware.names import ANY_CPU
from benchsift.normalize.models.parts import ModelName
from benchsift.normalize.names import Names
from benchsift.normalize.quantities.numbers import read_number, read_token_count
from benchsift.proofread.grounding.words import ANY_NUMBER, MOST_PIECES, Pieces, Place, ThreadWords

MOST_TOKENS = 10**9
MOST_DEVICES = 8
LONGEST_UNKNOWN_NAME = 40
# The plus of "Max+ 395" joins nothing.
RIG_JOINT = regex.compile(r"(?i) \+ (?!395)|[+,] ?(?=\d+ ?x)")
COUNTED = regex.compile(r"(?is)(?:(?P<count>[1-9]\d{0,2}) ?[x×] ?)?(?P<name>.*)")
# One word that begins with a letter and has a number in it, such as "Otter-LLM-8B".
COINED_NAME = regex.compile(r"(?=.*\d)\p{L}{2}[\w.-]{2,60}")
# A number that is no memory size, count of cores or generation.
NUMBERED = regex.compile(r"(?i)(?<!\bi)\d(?!\d*[ -]?(?:gb?|cores?|th)\b)")
K_QUANT_WITHOUT_Q = regex.compile(r"(?i)\d[ _]?K[ _]?(?:[SML]|XL)$")
COUNT_KINDS = ("context", "depth", "tokens", "concurrency")

Reader = Callable[[str], Normalized[Any] | None]


@dataclass(frozen=True, slots=True)
class Found:
    """A value, and where its words stand."""

    value: Any
    pieces: Pieces
    known: bool = True


class SetupReader:
    """`read(key, words)` gives None for words that are not in the thread, or that are no value of that key."""

    def __init__(self, words: ThreadWords, names: Names) -> None:
        self._words, self._names = words, names
        self._readers: dict[str, Callable[[str], Found | None]] = {
            "model": self._model,
            "hardware": self._rig,
            "quant": self._quant,
            "engine": partial(self._name, "engine", names.engines.read),
            "kv": self._cache,
            "context": partial(self._count, window=True),
            "depth": self._count,
            "concurrency": self._count,
        }
        self.read = cache(self._read)

    def _read(self, key: str, words: str) -> Found | None:
        if key in self._readers:
            return self._readers[key](words)
        places = self._words.places(words)
        return Found(True, [places]) if places else None

    def _name(self, kind: str, read: Reader, words: str) -> Found | None:
        """By the very words, by another spelling of their value, or by the name that the rules read in them."""
        name, places = read(words), self._words.places(words)
        if name and (same := [at for mention, at in self._words.mentions(kind) if mention.value == name.value]):
            return Found(name.value, [same], name.known)
        if name and name.known and places:
            return Found(name.value, [places])
        if inside := self._words.mentions_at(kind, places):
            mention = max((each for each, _ in inside), key=lambda each: (each.known, len(each.value)))
            return Found(mention.value, [[at for each, at in inside if each.value == mention.value]], mention.known)
        return Found(name.value, [places], known=False) if name and places else None

    def _quant(self, words: str) -> Found | None:
        """The thread may have the parts of "AWQ 4bit" in another order, or only one."""
        tries = dict.fromkeys([words, *sorted(words.split(), key=lambda word: word[0].isdigit())[:MOST_PIECES]])
        return next(filter(None, (self._name("quant", self._read_quant, each) for each in tries)), None)

    def _read_quant(self, words: str) -> Normalized[str] | None:
        """Words that are known to be a quant can do without their Q: "5_K_M"."""
        return self._names.quants.read(f"Q{words}" if K_QUANT_WITHOUT_Q.match(words) else words)

    def _model(self, words: str) -> Found | None:
        read, places = self._names.models.read(words), self._words.places(words)
        if places and COINED_NAME.fullmatch(words) and (not read or read.value.parts.is_bare_size):
            return Found(" ".join(self._words.text_at(places[0]).replace("\\", "").split()), [places], known=False)
        if not read:
            return self._name("model", lambda _: None, words)
        name = read.value
        same = [at for mention, at in self._words.mentions("model") if mention.value == name.name]
        if pieces := [same or places] if same or places else self._words.pieces(words):
            return Found(name.name, pieces, read.known)
        return self._part_of(name)

    def _part_of(self, name: ModelName) -> Found | None:
        """As much of a name as the thread has, in one or two of its names: a model may add a size from memory."""
        models, places = self._names.models, defaultdict(list)
        for mention, at in self._words.mentions("model"):
            places[mention.value].append(at)
        reads = ((spelling, models.read(spelling)) for spelling in places)
        within = [(each, read.value) for each, read in reads if read and _says_no_more(read.value, name)]
        if not within:
            return None
        (spelling, fullest), *others = sorted(within, key=lambda each: -each[1].specificity)
        for other_spelling, other in others:
            if whole := models.complete(fullest, other):
                return Found(whole.name, [places[spelling], places[other_spelling]], models.is_known(whole))
        return Found(spelling, [places[spelling]], models.is_known(fullest))

    def _cache(self, words: str) -> Found | None:
        keys, _, values = words.partition("/")
        sides = [self._cache_type(side.strip()) for side in (keys, values or keys)]
        if not (sides[0] and sides[1]):
            return None
        return Found(tuple(side.value for side in sides if side), sides[0].pieces + sides[1].pieces, sides[0].known)

    def _cache_type(self, words: str) -> Found | None:
        if not (name := self._names.kv_types.read(words)):
            return None
        places = [at for mention, at in self._words.mentions("kv") if name.value in mention.value.split("/")]
        places = places or self._words.places(words)
        return Found(name.value, [places], name.known) if places else None

    def _count(self, words: str, *, window: bool = False) -> Found | None:
        written = [number[0] for number in ANY_NUMBER.finditer(words)]
        count = read_token_count(written[-1], window=window) if written else None
        if count is None or count > MOST_TOKENS or (window and not count):
            return None
        places = [at for mention, at in self._words.mentions(*COUNT_KINDS) if mention.value == str(count)]
        places += (at for number, at in self._words.numbers if count in _counts_meant(number))
        return Found(count, [places]) if places else None

    def _rig(self, words: str) -> Found | None:
        """All its devices or none, since a part of a rig is another rig."""
        parts = RIG_JOINT.split(words)
        devices = [found for part in parts[:MOST_DEVICES] if (found := self._counted(part.strip()))]
        if len(devices) < len(parts):
            return None
        working = [each for each in devices if not is_cpu(each.value, self._names)] or devices
        rig: dict[str, Device] = {}
        for device in (each.value for each in working):
            earlier = rig.get(device.name)
            rig[device.name] = replace(device, count=(earlier.count or 1) + (device.count or 1)) if earlier else device
        pieces = [places for each in working for places in each.pieces]
        return Found(list(rig.values()), pieces, all(each.known for each in working))

    def _counted(self, words: str) -> Found | None:
        counted = COUNTED.fullmatch(words)
        if not counted or not (found := self._device(counted["name"])):
            return None
        count = int(counted["count"] or 0) or found.value.count or 1
        count = max(count, found.value.count or 1) if count == 1 else count
        device, [places] = replace(found.value, count=count), found.pieces
        if count == 1:
            return replace(found, value=device)
        reads = ((at, self._names.devices.read(self._words.text_at(at))) for at in places)
        if whole := [at for at, read in reads if read and read.value.count == count]:
            return Found(device, [whole], found.known)
        if told := self._places_of_count(count):
            anchor = min(places, key=lambda at: at.step)
            return Found(device, [places, [min(told, key=lambda at: at.distance(anchor))]], found.known)
        # A parts list or a log names each card by itself.
        if len(places) >= count:
            return Found(device, [[at] for at in places[: min(count, MOST_DEVICES)]], found.known)
        return replace(found, value=replace(device, count=None))

    def _device(self, words: str) -> Found | None:
        read, places = self._names.devices.read(words), self._words.places(words)
        mentions = self._words.mentions("hardware")
        if read and (same := [at for mention, at in mentions if mention.value == read.value.name]):
            return Found(self._with_memory(read.value, same), [same], read.known)
        inside = self._words.mentions_at("hardware", places)
        # The rules see what stands around a name: a "4090" in a laptop, or a "5060" with 16 GB.
        fuller = [
            each for each in inside if not read or self._names.devices.is_short_for(read.value.name, each[0].value)
        ]
        is_a_name = len(words) <= LONGEST_UNKNOWN_NAME and bool(NUMBERED.search(words))
        if is_a_name and not read:
            # A chip that is in no list is more than the family that the rules see in its name.
            fuller = [each for each in fuller if not self._is_vague(each[0].value)]
        if fuller and (not read or len(fuller) >= len(places)):
            mention = max((each for each, _ in fuller), key=lambda each: len(each.value))
            same = [at for each, at in fuller if each.value == mention.value]
            return Found(self._with_memory(Device(mention.value), same), [same], mention.known)
        if read and places:
            return Found(read.value, [places], read.known)
        if places and is_a_name:
            return Found(Device(" ".join(self._words.text_at(places[0]).split())), [places], known=False)
        return None

    def _is_vague(self, name: str) -> bool:
        entry = self._names.devices.entry(name)
        return bool(entry and entry.vague)

    def _with_memory(self, device: Device, places: list[Place]) -> Device:
        """The size that the thread gives it, if it gives only one. The reply's word for it does not count."""
        reads = (self._names.devices.read(text) for text in {self._words.text_at(at) for at in places})
        sizes = {read.value.memory_gb for read in reads if read} - {None}
        return replace(device, memory_gb=sizes.pop() if len(sizes) == 1 else None)

    def _places_of_count(self, count: int) -> list[Place]:
        spellings = CUES.counts.words | CUES.unnamed.ordinals | CUES.counts.chinese.words
        places = [at for word, meant in spellings.items() if meant == count for at in self._words.places(word)]
        return places + [at for number, at in self._words.numbers if read_number(number) == count]


def is_cpu(device: Device, names: Names) -> bool:
    entry = names.devices.entry(device.name)
    return entry.kind == "cpu" if entry else names.devices.refines(ANY_CPU, device.name)


def _says_no_more(part: ModelName, whole: ModelName) -> bool:
    return all(whole.parts.states(piece) for piece in part.pieces)


def _counts_meant(number: str) -> tuple[int | None, int | None]:
    return read_token_count(number), read_token_count(number, window=True)
