"""How far a model's row is to be believed: by its exam, by whether the rules agree, and by physics."""

from collections.abc import Sequence

from benchsift.accuracy.matching import found_in
from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.finish.labels import label_of
from benchsift.extract.physics import doubts_about_row
from benchsift.extract.row import Doubt, Measurement
from benchsift.normalize.names import Names

CORE = ("metric", "value", "value_max", "model", "hardware", "quant")
# All are factors on the odds that the row is right. They are set by hand.
REAL_POSTS_ARE_HARDER = 0.6
AGREED = 3.0
UNSEEN_BY_THE_RULES = 0.5
# Against rules that are this likely to be wrong, a disagreement costs nothing. The surer they are, the more it does.
FREE_DOUBT, DEAREST_DISAGREEMENT = 0.6, 0.1
WORDS_NOT_FOUND = 0.3
# What physics forbids is never trusted on a model's word.
FORBIDDEN_AT_MOST = 0.5
HIGHEST = 0.99

OVERRULES = "a model overrules a trusted row"
DIFFERS = "a model and the rules differ"
NO_RESULT = "a model takes it for no result"


def differences(row: Measurement, told: Measurement) -> list[str]:
    """The core fields in which the model's row is not the rules'."""
    fields = [field for field in CORE if _gist(row, field) != _gist(told, field)]
    return fields + ["basis"] * ((row.basis == "estimated") != (told.basis == "estimated"))


def is_trusted(row: Measurement) -> bool:
    return row.basis != "estimated" and row.confidence >= TRUSTED_CONFIDENCE


def judge(row: Measurement, told: Measurement | None, unfound: Sequence[str], precision: float, names: Names) -> None:
    """Sets the row's confidence and doubts. For the `unfound` fields, the model's words were dropped."""
    odds = precision / (1 - precision) * REAL_POSTS_ARE_HARDER
    ceiling, doubts = HIGHEST, list(doubts_about_row(row, names))
    if doubts:
        ceiling = FORBIDDEN_AT_MOST
    if not told:
        odds *= UNSEEN_BY_THE_RULES
        doubts.append(Doubt("value", "only a model finds this number"))
    elif fields := differences(row, told):
        odds *= _disagreement(told)
        reason = OVERRULES if is_trusted(told) else DIFFERS
        doubts += (Doubt(name.removesuffix("_max"), reason, f"the rules read {_shown(told, name)}") for name in fields)
    else:
        odds *= AGREED
    for field in (field for field in unfound if field in CORE):
        odds *= WORDS_NOT_FOUND
        doubts.append(Doubt(field, "a model's words for it were dropped"))
        if told and getattr(row, field):
            ceiling = min(ceiling, told.confidence)
    row.confidence = round(min(odds / (1 + odds), ceiling), 3)
    if not doubts and row.confidence < TRUSTED_CONFIDENCE:
        doubts.append(Doubt("value", "the model's exam leaves doubt"))
    row.doubts = list(dict.fromkeys(map(str, doubts)))


def dismissed(told: Measurement, precision: float) -> Measurement:
    """The rules' row as a guess. As with any guess, its confidence is the chance that it is a right result."""
    odds = precision / (1 - precision) * REAL_POSTS_ARE_HARDER * _disagreement(told)
    doubt = Doubt("basis", OVERRULES, "it takes the number for no result") if is_trusted(told) else None
    changes = {"basis": "estimated", "headline": False, "doubts": [str(doubt or Doubt("basis", NO_RESULT))]}
    return told.model_copy(update=changes | {"confidence": round(min(1 / (1 + odds), told.confidence), 3)})


def _disagreement(told: Measurement) -> float:
    doubt = 1 if told.basis == "estimated" else 1 - told.confidence
    return min(max(doubt / FREE_DOUBT, DEAREST_DISAGREEMENT), 1)


def _gist(row: Measurement, field: str) -> object:
    if field == "hardware":
        return sorted((device.name, device.count or 1) for device in row.hardware or ())
    return getattr(row, field)


def _shown(row: Measurement, field: str) -> str:
    return label_of(found_in(row, field))
