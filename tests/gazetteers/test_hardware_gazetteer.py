from collections import Counter
from fnmatch import fnmatchcase

from benchsift.gazetteers.loader import shipped_gazetteers
from benchsift.normalize.hardware.index import spelling_key
from benchsift.normalize.hardware.names import DeviceNames

DEVICES = shipped_gazetteers().devices


def test_at_least_300_devices_have_specs():
    assert sum(bool(entry.memory_gb and entry.bandwidth_gb_s) for entry in DEVICES) >= 300


def test_no_spelling_belongs_to_two_devices():
    keys = Counter(key for entry in DEVICES for key in set(map(spelling_key, (entry.name, *entry.aliases))))
    assert [key for key, uses in keys.items() if uses > 1] == []


def test_every_name_and_alias_reads_as_its_entry():
    names = DeviceNames(shipped_gazetteers())
    spellings = [(f"2x {text}", entry.name) for entry in DEVICES for text in (entry.name, *entry.aliases)]
    readings = [(text, names.read(text), name) for text, name in spellings]
    assert [text for text, read, name in readings if not (read and read.known and read.value.name == name)] == []


def test_every_family_has_a_member():
    empty = [
        entry.name
        for entry in DEVICES
        if entry.vague and entry.covers
        if not any(fnmatchcase(other.name, cover) for other in DEVICES for cover in entry.covers)
    ]
    assert empty == []
