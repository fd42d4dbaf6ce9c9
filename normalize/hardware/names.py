"""A spelling of a device or a rig in, canonical devices out."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.canonical import Device, Normalized
from benchsift.normalize.hardware.amounts import Counted, join_names, read_amounts
from benchsift.normalize.hardware.cues import CUES
from benchsift.normalize.hardware.index import NameIndex, spelling_key
from benchsift.normalize.words import lowered, words_of

ANY_CPU = "CPU"
LAPTOP = " Laptop"
LONGEST_SPELLING = 300
SHORTEST_MENDED_WORD = 5
LEAST_LIKENESS = 60
NAME_START = regex.compile(r"(?<![a-z\d])[a-z\d]|(?<=\dx)[a-z\d]")
LETTERS = regex.compile(r"[A-Za-z]{3,}")
LEFT_OVER = regex.compile(r"(?:[ ,.()]|\b(?:an?|my|the|only|v?ram|(?:unified )?memory|of)\b)*")
# The plus of "Max+ 395" and "395+" joins nothing, and nor does the comma before a size.
RIG_JOINT = regex.compile(
    r"(?i)(?<!max ?)\+(?! ?(?:$|[+,]|\d+ ?gb$))|[,;&](?! ?\d+ ?gb(?:$| ?[+,;&]))|\b(?:and|plus(?= \d+ ?x))\b"
)


def rig_label(devices: Iterable[Device]) -> str:
    """Such as "2x RTX 3090 + 1x Tesla P40". A device whose count is not known has none."""
    return " + ".join(f"{device.count}x {device.name}" if device.count else device.name for device in devices)


class DeviceNames:
    """Reads devices' names as people type them. Digits and suffixes are never mended."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        self.index = NameIndex(gazetteers.devices)
        self._by_name = {entry.name.lower(): entry for entry in gazetteers.devices}
        self._described = lru_cache(maxsize=4096)(self._describe)
        self._fuller = lru_cache(maxsize=4096)(self._fuller_names)

    def entry(self, name: str) -> DeviceEntry | None:
        """The gazetteer's entry with this canonical name."""
        return self._by_name.get(name.lower())

    def read(self, text: str) -> Normalized[Device] | None:
        """One device with its count and memory, or None if the text is anything else."""
        if len(text) > LONGEST_SPELLING:
            return None
        text = " ".join(text.split())
        if entry := self.entry(text):
            return Normalized(Device(entry.name))
        for spelling in dict.fromkeys((text, LETTERS.sub(self._mended, text))):
            if found := self._whole(spelling):
                return Normalized(found.device, found.name.known, fuzzy=spelling != text)
        return None

    def read_rig(self, text: str) -> Normalized[tuple[Device, ...]] | None:
        """Devices joined by "+", "," or "and", or None if any of them cannot be read."""
        whole = self.read(text)
        parts = [whole] if whole else [self.read(part) for part in RIG_JOINT.split(text) if part.strip()]
        read = [part for part in parts if part]
        if not read or len(read) < len(parts):
            return None
        devices = tuple(part.value for part in read)
        return Normalized(devices, all(part.known for part in read), any(part.fuzzy for part in read))

    def matching(self, text: str) -> list[DeviceEntry]:
        """All that a spelling could mean: one device, the members of a family, or all names with these words."""
        read = self.read(text)
        entry = self.entry(read.value.name) if read else None
        if entry and entry.vague:
            return [entry, *(other for other in self._by_name.values() if self.refines(entry.name, other.name))]
        if read:
            return [entry] if entry else []
        words = set(words_of(text))
        return self.index.meanings(text) or [
            entry for entry in self._by_name.values() if words and words <= {*words_of(f"{entry.vendor} {entry.name}")}
        ]

    def suggest(self, text: str, limit: int = 5) -> list[str]:
        """Known names that look like the text, the likeliest first."""
        names = [entry.name for entry in self._by_name.values()]
        alike = process.extract(
            text[:LONGEST_SPELLING],
            names,
            scorer=fuzz.WRatio,
            processor=spelling_key,
            limit=limit,
            score_cutoff=LEAST_LIKENESS,
        )
        meant = [entry.name for entry in self.matching(text)]
        return list(dict.fromkeys([*meant, *(name for name, _, _ in alike)]))[:limit]

    def refines(self, vague: str, exact: str) -> bool:
        """Whether a writer who says `vague` may mean `exact`. Both are canonical; no name refines itself."""
        family, member = self._described(vague), self._described(exact)
        if not family or not member or family.name == member.name:
            return False
        if family.name == ANY_CPU:
            return member.kind == "cpu"
        return any(fnmatchcase(member.name, cover) for cover in family.covers)

    def joined(self, lower: str, first: Counted, second: Counted) -> Counted | None:
        """One device, where two neighbouring names speak of the same machine: "Mac Studio (M3 Ultra)"."""
        one, other = first.name.entry, second.name.entry
        if self.refines(one.name, other.name) and one.vague:
            return join_names(lower, first, second, second.name)
        if (self.refines(other.name, one.name) and other.vague) or (one.name == other.name and one.kind == "unified"):
            return join_names(lower, first, second, first.name)
        return None

    def is_short_for(self, short: str, full: str) -> bool:
        """Whether a writer who has named `full` may go on with `short`: "the 3090" for an RTX 3090 Ti."""
        return any(entry.name == full for entry in self._fuller(short))

    def settled(self, found: Counted) -> Counted:
        """The device that its memory gives away: only the M4 Max has 128 GB, and only the 5060 Ti has 16."""
        entry, size = found.name.entry, found.device.memory_gb or found.odd_size
        if not size or size in entry.memory_gb or (entry.vague and entry.kind != "gpu"):
            return found
        fits = [other for other in self._fuller(entry.name) if size in other.memory_gb]
        if entry.vague:
            fits = [other for other in fits if not other.name.endswith(LAPTOP)]
        if len(fits) > 1 and all(other.name.endswith(LAPTOP) for other in fits):
            fits = [other for other in fits if other.name == entry.name + LAPTOP]
        return found.renamed(fits[0], float(size)) if len(fits) == 1 else found

    def in_laptop(self, found: Counted) -> Counted:
        """The version for laptops, where the card has one."""
        entry = self.entry(found.name.entry.name + LAPTOP)
        if not entry:
            return found
        size = found.device.memory_gb or found.odd_size
        return found.renamed(entry, float(size) if size and size in entry.memory_gb else None)

    def _fuller_names(self, name: str) -> tuple[DeviceEntry, ...]:
        """The members of a family, or a card's versions with a suffix."""
        entry = self.entry(name)
        if entry and entry.covers:
            return tuple(other for other in self._by_name.values() if self.refines(name, other.name))
        is_card = entry is not None and entry.kind == "gpu"
        return tuple(other for other in self._by_name.values() if is_card and other.name.startswith(f"{name} "))

    def _describe(self, name: str) -> DeviceEntry | None:
        if entry := self.entry(name):
            return entry
        found = self._whole(name) or self._whole(f"Apple {name}")
        return found.name.entry if found else None

    def _whole(self, text: str) -> Counted | None:
        lower = lowered(text)
        found: Counted | None = None
        for start in NAME_START.finditer(lower):
            floor = found.end if found else 0
            name = self.index.name_at(lower, start.start()) if start.start() >= floor else None
            if name:
                counted = read_amounts(lower, self.index.singular(name, text), floor)
                found = self.joined(lower, found, counted) if found else counted
                if not found:
                    return None
        if found and LEFT_OVER.fullmatch(f"{lower[: found.start]} {lower[found.end :]}"):
            return self.settled(found)
        return None

    @cached_property
    def _vocabulary(self) -> list[str]:
        spellings = (spelling for entry in self._by_name.values() for spelling in (entry.name, *entry.aliases))
        return sorted({*CUES.names.brands, *(word for text in spellings for word in LETTERS.findall(text.lower()))})

    def _mended(self, match: regex.Match[str]) -> str:
        word = match[0].lower()
        if word in CUES.names.typos:
            return str(CUES.names.typos[word])
        if len(word) < SHORTEST_MENDED_WORD or word in self._vocabulary:
            return match[0]
        near = process.extract(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1, limit=2)
        return near[0][0] if len(near) == 1 else match[0]
