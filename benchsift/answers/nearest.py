"""Where a question has no answer: the setups that come nearest to it and have one."""

import math

from duckdb import DuckDBPyConnection

from benchsift.answers import figure_text
from benchsift.answers.question import NameReader
from benchsift.warehouse.answers.figures import Figures, answered_setups
from benchsift.warehouse.answers.selection import Record, Selection

SETUPS_OF_EACH_KIND = 3
GROUPS_OF_EACH_SETUP = 4
# As far apart as two things can be said to lie when a spec is missing: about a factor of seven.
UNKNOWN_DISTANCE = 2.0


def nearest_groups(
    connection: DuckDBPyConnection, names: NameReader, asked: Selection, model: str | None, hardware: str | None
) -> list[Record]:
    """The same model and rig under other conditions; else the model on the nearest rigs, and the reverse."""
    answered = answered_setups(connection, Selection())
    of_model = [setup for setup in answered if asked.models is None or setup["model"] in asked.models]
    of_rig = [setup for setup in answered if asked.rigs is None or setup["hardware"] in asked.rigs]
    setups = [setup for setup in of_model if asked.rigs is None or setup["hardware"] in asked.rigs]
    if not (setups := setups[: 2 * SETUPS_OF_EACH_KIND]):
        kinds = [of_model, of_rig] if model and hardware and (of_model or of_rig) else [answered]
        setups = [setup for kind in kinds for setup in _nearest(kind, names, model, hardware)]
    near = [(setup["model"], setup["hardware"]) for setup in setups]
    around = Selection(models=[model for model, _ in near], rigs=[rig for _, rig in near])
    groups = [group for group in Figures(connection, around).groups() if (group["model"], group["hardware"]) in near]
    groups = [group for group in groups if not group["caveat"]] or groups
    of_metric = [group for group in groups if figure_text.metric(group) == (asked.metric or "decode")]
    groups = of_metric or [group for group in groups if figure_text.metric(group) == figure_text.metric(groups[0])]
    return [
        group
        for setup in near
        for group in [each for each in groups if (each["model"], each["hardware"]) == setup][:GROUPS_OF_EACH_SETUP]
    ]


def _nearest(setups: list[Record], names: NameReader, model: str | None, hardware: str | None) -> list[Record]:
    def distance(setup: Record) -> float:
        return (_model_distance(names, model, setup["model"]) if model else 0) + (
            _rig_distance(names, hardware, setup["hardware"]) if hardware else 0
        )

    return sorted(setups, key=distance)[:SETUPS_OF_EACH_KIND]


def _model_distance(names: NameReader, text: str, name: str) -> float:
    """Speed follows the parameters read for each token, and whether the whole fits follows their total."""
    asked, other = names.models.read(text), names.models.read(name)
    if not asked or not other:
        return 3 * UNKNOWN_DISTANCE
    a, b = asked.value, other.value
    sizes = _apart(a.total_params_b, b.total_params_b) + _apart(a.active_params_b, b.active_params_b)
    return sizes + 0.25 * (a.family != b.family)


def _rig_distance(names: NameReader, text: str, label: str) -> float:
    """By memory bandwidth and total memory, which between them decide most speeds."""
    read = names.devices.read_rig(text)
    specs = []
    for rig in (read.value if read else (), names.reported.rigs[label]):
        cards = [(device, entry) for device in rig if (entry := names.devices.entry(device.name))]
        bandwidth = min((entry.bandwidth_gb_s or 0 for _, entry in cards), default=0)
        memory = sum((each.count or 2) * (each.memory_gb or min(entry.memory_gb, default=0)) for each, entry in cards)
        specs.append((bandwidth, memory))
    return sum(map(_apart, *specs))


def _apart(a: float | None, b: float | None) -> float:
    return abs(math.log(a / b)) if a and b else UNKNOWN_DISTANCE
