"""Joins the devices that a text names together into rigs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.mentions.index import START
from benchsift.extract.reading import Reading
from benchsift.normalize.canonical import Device

Rig = tuple[Device, ...]

REMARK = r"(?: ?\([^()\n]{0,40}\))?"
FILLER = r"(?: (?:gpus?|cards?|egpu|vram|oc|fe|founders edition|\d+ ?gb))*"
PLUS = r"\+|&|plus|with|alongside|paired with|along with|in addition to|as well as"
JOINT = regex.compile(
    rf"{FILLER}{REMARK} ?(?:(?P<plus>{PLUS})|(?P<and>,? ?and)|(?P<slash>/)|(?P<comma>,?))"
    r" ?(?:(?:an?|my|the|one|1|another|old|used|spare) )*"
)
SPEC_LINES = ("log", "item", "pair")
NOT_IN_THE_RIG = ("removed", "sold", "planned")
LARGEST_RIG = 16
# "Replaced my 3060 with a 4090" is no rig.
ROLE_REACH = 20


class Joint(Enum):
    PLUS = "plus"
    AND = "and"
    COMMA = "comma"
    SLASH = "slash"
    LIST = "list"
    DEVICE_LINES = "device lines"


def rig_of(mentions: Iterable[Mention]) -> Rig:
    """Devices of one name are counted together: a log lists each card on a line of its own."""
    devices: dict[str, Device] = {}
    for mention in mentions:
        device, seen = mention.value, devices.get(mention.value.name)
        devices[device.name] = (
            replace(seen, count=seen.count and device.count and seen.count + device.count) if seen else device
        )
    return tuple(devices.values())


def find_rigs(reading: Reading, cards: Sequence[Mention]) -> Iterator[tuple[list[Mention], Joint]]:
    """Runs of two or more cards, each with the way in which they are joined."""
    run: list[Mention] = []
    joints: list[Joint] = []
    for card in cards:
        joint = _joint(reading, run[-1], card) if 0 < len(run) < LARGEST_RIG else None
        if joint is None:
            if joints:
                yield run, joints[-1]
            run, joints = [], []
        else:
            joints.append(joint)
        run.append(card)
    if joints:
        yield run, joints[-1]


def find_clusters(
    reading: Reading, cards: Sequence[Mention], chips: Sequence[Mention]
) -> Iterator[tuple[list[Mention], Joint]]:
    """A chip with unified memory works with another device only where a plus says so."""
    discrete = [card for card in cards if "igpu" not in card.traits]
    for run, joint in find_rigs(reading, sorted([*discrete, *chips], key=START)) if chips else ():
        has_chip = any("unified" in device.traits for device in run)
        # "A OnePlus 12 with a Snapdragon" is one device.
        is_added = (
            any("gpu" in device.traits for device in run) or " + " in reading.passage.lower[run[0].end : run[1].start]
        )
        if joint is Joint.PLUS and has_chip and is_added and len({device.value.name for device in run}) > 1:
            yield run, joint


def _joint(reading: Reading, first: Mention, second: Mention) -> Joint | None:
    above, below = reading.place(first.start), reading.place(second.start)
    if above.line is below.line:
        # In "the P100 (31 t/s) and the 4070 (77 t/s)", each card ran alone.
        between = reading.figures[reading.figures_before(first.end) : reading.figures_before(second.start)][:1]
        if any(figure.is_speed and figure.rule != "bare number" for figure in between):
            return None
        joint = JOINT.fullmatch(reading.passage.lower, first.end, second.start)
        repeats = first.value.name == second.value.name and not (joint and (joint["plus"] or joint["and"]))
        roles = reading.mentions.within("role", first.start - ROLE_REACH, first.start)
        is_swapped = bool(joint and joint["plus"] == "with" and roles and roles[0].value == "removed")
        return Joint(joint.lastgroup) if joint and not repeats and not is_swapped else None
    has_speed = reading.figures_before(above.line.start) < reading.figures_before(above.line.end)
    are_parts = above.line.kind == below.line.kind in SPEC_LINES or all(
        "counted" in card.traits and card.start == place.line.start for card, place in ((first, above), (second, below))
    )
    roles = reading.mentions.within("role", below.line.start, second.start)
    is_apart = any(cue.value in NOT_IN_THE_RIG for cue in roles) and below.line.kind != "log"
    if below.line.index == above.line.index + 1 and are_parts and not (has_speed or is_apart):
        listed = Joint.DEVICE_LINES if above.line.kind == "log" else Joint.LIST
        return listed if first.value.name != second.value.name else None
    return None
