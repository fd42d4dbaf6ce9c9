"""A placement that only follows from the rig and the model's size must follow their corrections too."""

from collections.abc import Sequence

from benchsift.extract.row import Measurement
from benchsift.normalize.canonical import Device, Normalized
from benchsift.normalize.names import Names
from benchsift.normalize.placing import IMPLIED, fit_of, inferred
from benchsift.review.deciding.typed import Columns
from benchsift.warehouse.decisions.decision import REVIEW_RULE
from benchsift.warehouse.decisions.effects.outcome import quotes_of

GROUNDS = ("model", "hardware", "quant")


def _is_told(row: Measurement, names: Names) -> bool:
    """Whether words give the row's placement, or a reviewer or the rules went against the sizes."""
    rules = [item.rule for item in quotes_of(row, "placement")]
    if row.placement is None or REVIEW_RULE in rules:
        return row.placement != _implied(row.model, row.hardware, row.quant, names)
    return not any(rule.startswith(IMPLIED) for rule in rules)


def with_placement(row: Measurement, columns: Columns, names: Names) -> Columns:
    before = [getattr(row, name) for name in GROUNDS]
    model, rig, quant = after = [columns[name].value if name in columns else getattr(row, name) for name in GROUNDS]
    if "placement" in columns or after == before or _is_told(row, names):
        return columns
    placement = _implied(model, rig, quant, names)
    return columns if placement == row.placement else columns | {"placement": Normalized(placement)}


def _implied(model: str | None, rig: Sequence[Device] | None, quant: str | None, names: Names) -> str | None:
    if not (rig and (main := names.devices.entry(rig[0].name))):
        return None
    read = names.models.read(model) if model else None
    found = inferred(main.kind, rig, fit_of(read.value if read else None, rig, quant, names), names)
    return found.placement if found else None
