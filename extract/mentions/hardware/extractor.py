"""Marks devices: cards, chips and CPUs by name, GPUs without a name, and runs on the CPU alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.hardware.hosts import Hosts
from benchsift.extract.mentions.hardware.lookalikes import Lookalikes
from benchsift.extract.mentions.hardware.unnamed import UnnamedDevices
from benchsift.extract.mentions.unspaced import with_names_apart
from benchsift.extract.text.passage import Passage, Phrase
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.hardware.amounts import Counted, read_amounts
from benchsift.normalize.hardware.cues import CUES, any_of, ending_at
from benchsift.normalize.hardware.index import Name
from benchsift.normalize.hardware.names import DeviceNames

OPENER = "hardware.opener"
TYPO = "hardware.typo"
LONGEST_NAME = 60

# A name starts a word, or follows a count or a maker that is written close: "2x3090", "8h100", "nvidia3090".
CLOSE_WORD = r"(?<=(?<![a-z])x|dual|nvidia|amd|geforce|intel|apple|\p{Han})"
CLOSE_COUNT = r"(?<=(?<![\w.])[2468])(?=[ahv][12]00)"
THOUSANDS = r"(?<![\w.,])\d{1,3},(?=\d{3}\b)"
STARTS_NAME = regex.compile(rf"(?<![^\W_]|\d[.]|\w'|{THOUSANDS})|{CLOSE_WORD}|{CLOSE_COUNT}")


class HardwareExtractor:
    """One mention for each device, whose span covers its count, name and memory size."""

    def __init__(self, gazetteers: Gazetteers) -> None:
        self.names = DeviceNames(gazetteers)
        self._unnamed = UnnamedDevices()
        self._lookalikes = Lookalikes()
        self._hosts = Hosts()
        self._numbering = regex.compile(rf"(?r){any_of(CUES.logs.numbering)} ?")

    def phrases(self) -> Iterable[Phrase]:
        """An opener's value is the number of letters before the name: "8xH100" has the word "xh"."""
        for opener in sorted(self.names.index.openers() - set(CUES.names.unsought)):
            yield Phrase(OPENER, opener, 0)
            if opener[0].isalpha():
                yield Phrase(OPENER, f"x{opener}", 1)
        yield from (Phrase(TYPO, typo, word) for typo, word in CUES.names.typos.items())
        yield from self._lookalikes.phrases()
        yield from self._unnamed.phrases()

    def find(self, passage: Passage) -> Iterable[Mention]:
        passage = with_names_apart(passage)
        typos = {hit.start for hit in passage.hits(TYPO)}
        devices = self._tallied(passage.lower, self._devices(passage)) if typos or passage.has_hits(OPENER) else []
        named = [self._mention(passage.lower, found, fuzzy=found.name.start in typos) for found in devices]
        return sorted([*named, *self._unnamed.find(passage, named)], key=lambda mention: mention.start)

    def _mention(self, lower: str, found: Counted, *, fuzzy: bool) -> Mention:
        kind = found.name.entry.kind
        if kind == "gpu" and self._hosts.is_in_laptop(lower, found):
            found = self.names.in_laptop(found)
        found = self.names.settled(found)
        entry = found.name.entry
        has_coprocessor = kind == "cpu" and self._hosts.has_coprocessor(lower, found)
        # An "M2" with more memory than any plain M2 has is one of the larger chips.
        outgrown = bool(entry.covers and found.device.memory_gb and found.device.memory_gb not in entry.memory_gb)
        marks = {
            "igpu": entry.integrated or has_coprocessor,
            "vague": entry.vague or outgrown,
            "counted": found.counted,
        }
        traits = frozenset(
            {"unified" if has_coprocessor else kind, *(trait for trait, holds in marks.items() if holds)}
        )
        rule = "device name" if found.name.known else "form of a device's name"
        return Mention("hardware", found.start, found.end, found.device, rule, found.name.known, fuzzy, traits)

    def _devices(self, passage: Passage) -> list[Counted]:
        lower = passage.lower
        devices: list[Counted] = []
        seen: set[str] = set()
        has_rival = self._lookalikes.has_rival(passage)
        for name in self._names(passage):
            floor = devices[-1].end if devices else 0
            if name.start < floor:
                continue
            found = read_amounts(lower, self.names.index.singular(name, passage.text), floor)
            if devices and (joined := self.names.joined(lower, devices[-1], found)):
                devices[-1] = joined
            elif self._lookalikes.is_device(passage, found, seen=found.device.name in seen, has_rival=has_rival):
                devices.append(found)
                seen.add(found.device.name)
        return devices

    def _names(self, passage: Passage) -> Iterator[Name]:
        lower = passage.lower
        typos = {hit.start: hit for hit in passage.hits(TYPO)}
        reached = 0
        for start in sorted({hit.start + hit.value for hit in passage.hits(OPENER)} | typos.keys()):
            if start < reached or not STARTS_NAME.match(lower, start):
                continue
            if typo := typos.get(start):
                name = self.names.index.name_at(typo.value + lower[typo.end : typo.end + LONGEST_NAME], 0)
                name = name and name._replace(start=start, end=typo.end + name.end - len(typo.value))
            else:
                name = self.names.index.name_at(lower, start)
            if name:
                reached = name.end
                yield name

    def _tallied(self, lower: str, devices: list[Counted]) -> Iterator[Counted]:
        """A log lists each card on a numbered line; equal cards become one device, at the first of their lines."""
        listing: dict[str, Counted] = {}
        for found in devices:
            numbering = ending_at(self._numbering, lower, found.start)
            if not numbering or found.counted:
                yield found
                continue
            if numbering["index"] in listing:
                yield from _tally(listing.values())
                listing = {}
            listing[numbering["index"]] = found
        yield from _tally(listing.values())


def _tally(listing: Iterable[Counted]) -> Iterator[Counted]:
    alike: dict[str, list[Counted]] = defaultdict(list)
    for found in listing:
        alike[found.device.name].append(found)
    for first, *others in alike.values():
        yield first._replace(device=replace(first.device, count=1 + len(others)), counted=bool(others))
