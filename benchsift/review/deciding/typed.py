"""`FIELD=VALUE` as a person types it in, the row's columns out. Names go through the normalizers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, get_args

import regex
from rapidfuzz import fuzz, process

from benchsift.extract.row import Measurement
from benchsift.gazetteers.cues.phrases import cue_phrases
from benchsift.gazetteers.cues.settings import engine_cues
from benchsift.gazetteers.loader import Gazetteers
from benchsift.normalize.canonical import Device, Normalized
from benchsift.normalize.quantities.numbers import read_number, read_token_count
from benchsift.normalize.spellings import squeezed
from benchsift.user_gazetteers import names_of
from benchsift.warehouse.decisions.decision import EDITABLE, LARGEST_NUMBER
from benchsift.warehouse.decisions.ids import DecisionError, did_you_mean

# A column's value, or under `flags.NAME` one flag's. None clears it.
Columns = dict[str, Normalized[Any]]

FIELDS = (*EDITABLE, "kv")
REQUIRED = ("metric", "value", "basis")
LONGEST_VALUE = 300
RANGE_JOINT = regex.compile(r"(?<=[\dk]) ?(?:\\?[-–—~]|to) ?", regex.IGNORECASE)
UNIT = regex.compile(r"(?i) ?(?:(?:t|tk|tok|tokens?)/s(?:ec)?|tps|s|gi?b|w|tokens?)$")
RIG_LEAD = regex.compile(r"(?i)(?:.*[+,] *)?(?:\d+ ?x *|dual +)?")
SEVERAL = regex.compile(r"(?i)\bseveral (?=([^+,]+))")
SWITCHES = {"true": True, "yes": True, "false": False, "no": False}


class ValueReader:
    def __init__(self, gazetteers: Gazetteers) -> None:
        self.names = names = names_of(gazetteers)
        self._suggest: dict[str, Callable[[str], list[str]]] = {
            "model": names.models.suggest,
            "quant": names.quants.suggest,
            "engine": names.engines.suggest,
            **dict.fromkeys(("hardware", "host_cpu"), names.devices.suggest),
            **dict.fromkeys(("kv", "kv_k", "kv_v"), names.kv_types.suggest),
        }
        measures = cue_phrases()
        self._choices: dict[str, list[str]] = {
            "model": [entry.name for entry in gazetteers.models],
            "hardware": [entry.name for entry in gazetteers.devices],
            "host_cpu": [entry.name for entry in gazetteers.devices if entry.kind != "gpu"],
            "quant": [entry.name for entry in gazetteers.quants],
            "engine": [entry.name for entry in gazetteers.engines],
            **{side: [entry.name for entry in gazetteers.kv_types] for side in ("kv", "kv_k", "kv_v")},
            "flags": [entry.name for entry in gazetteers.flags if entry.sets == "flags"],
            "backend": list(engine_cues().backends),
            "headline": ["true", "false"],
            **{name: [key for key in measures[name] if key != "ignore"] for name in ("statistic", "workload")},
            **{name: words for name in EDITABLE if (words := _literals(Measurement.model_fields[name].annotation))},
        }

    def read_all(self, assignments: Iterable[str]) -> Columns:
        columns: Columns = {}
        for assignment in assignments:
            field, equals, text = assignment.partition("=")
            if not equals:
                raise DecisionError(f'{assignment!r} is not FIELD=VALUE. Quote spaces: hardware="2x 3090".')
            columns |= self.read(field, text)
        return columns

    def read(self, field: str, text: str) -> Columns:
        field, text = field.strip(), " ".join(text.split()).strip("\"'“”‘’ ")
        if len(text) > LONGEST_VALUE or not (field + text).isprintable():
            raise DecisionError(f"A value is one line of at most {LONGEST_VALUE} printable characters.")
        if field.lower().startswith("flags."):
            return self._flag(field[len("flags.") :], text)
        field = field.lower().replace("-", "_")
        if field not in FIELDS:
            # The screen lists a flag by its name alone.
            if field in self._choices["flags"]:
                return self._flag(field, text)
            hint = did_you_mean(_nearest(field, [*FIELDS, *(f"flags.{name}" for name in self._choices["flags"])], 70))
            raise DecisionError(f"{field!r} is no field that can be set.{hint or f' Choose from {_listed(FIELDS)}.'}")
        if not text and field in REQUIRED:
            raise DecisionError(f"{field} cannot be empty. If the number is no result, reject the row.")
        if field == "kv":
            keys, _, values = text.partition("/")
            return self.read("kv_k", keys) | self.read("kv_v", values or keys)
        if not text:
            return {field: Normalized(False if field == "headline" else None)}
        if field == "flags":
            return self.read_all(f"flags.{each}" if "=" in each else f"flags.{each}=true" for each in text.split())
        return self._amount(text) if field == "value" else {field: self._column(field, text)}

    def nearest(self, field: str, text: str) -> list[str]:
        return self._suggest[field](text) if field in self._suggest else _nearest(text, self._choices.get(field, ()))

    def completions(self, field: str, text: str, limit: int = 6) -> list[str]:
        """Known values that hold what was typed, and then those that look like it. A rig's last device is completed."""
        lead = match[0] if field == "hardware" and (match := RIG_LEAD.match(text)) else ""
        typed = text[len(lead) :]
        words = [squeezed(word) for word in typed.split()]
        holding = [name for name in self._choices.get(field, ()) if all(word in squeezed(name) for word in words)]
        if words:
            holding.sort(key=lambda name: (not _has_word_starting(name, words[0]), len(name)))
        return [lead + name for name in (holding or self.nearest(field, typed))[:limit]]

    def _column(self, field: str, text: str) -> Normalized[Any]:
        if field in self._suggest:
            return self._name(field, text)
        if field in self._choices:
            return Normalized(self._choice(field, text))
        if field == "engine_version":
            return Normalized(text)
        is_count = field in ("context", "depth", "concurrency")
        digits = UNIT.sub("", text)
        number = read_token_count(digits, window=field == "context") if is_count else read_number(digits)
        if number is None or not (0 < number < LARGEST_NUMBER or (field, number) == ("depth", 0)):
            raise DecisionError(f"{field} is a number above 0, such as 32 or 16k, not {text!r}.")
        return Normalized(number)

    def _name(self, field: str, text: str) -> Normalized[Any]:
        names = self.names
        readers: dict[str, Callable[[str], Normalized[Any] | None]] = {
            "model": names.models.read,
            "hardware": self._rig,
            "host_cpu": names.devices.read,
            "quant": names.quants.read,
            "engine": names.engines.read,
        }
        found = readers.get(field, names.kv_types.read)(text)
        # Any word could be a new model or engine, but one without a digit is far more often a slip.
        if found is None or not (found.known or regex.search(r"\d|\.cpp$", text)):
            raise DecisionError(
                f"{text!r} is no known {field}.{did_you_mean(self.nearest(field, text))} "
                "`benchsift names add` teaches a new name."
            )
        value = found.value.name if field in ("model", "host_cpu") else found.value
        return Normalized(list(value) if field == "hardware" else value, found.known, found.fuzzy)

    def _rig(self, text: str) -> Normalized[tuple[Device, ...]] | None:
        """A device whose count is not known is shown as "several", so that can be typed too."""
        rig = self.names.devices.read_rig(SEVERAL.sub("", text))
        if rig is None:
            return None
        plural = {read.value.name for part in SEVERAL.findall(text) if (read := self.names.devices.read(part))}
        return replace(
            rig, value=tuple(replace(each, count=None) if each.name in plural else each for each in rig.value)
        )

    def _choice(self, field: str, text: str) -> str | bool:
        if field == "headline" and text.lower() in SWITCHES:
            return SWITCHES[text.lower()]
        if field == "backend" and (backend := self.names.engines.backend(text)):
            return backend
        phrases = cue_phrases().get(field, {})
        for choice in self._choices[field]:
            if squeezed(text) in map(squeezed, (choice, *phrases.get(choice, ()))):
                return choice
        raise DecisionError(f"{text!r} is no {field}. Choose from {_listed(self._choices[field])}.")

    def _amount(self, text: str) -> Columns:
        ends = sorted(read_number(end) or 0 for end in RANGE_JOINT.split(UNIT.sub("", text)))
        if len(ends) > 2 or not all(0 < end < LARGEST_NUMBER for end in ends):
            raise DecisionError(f"value is a number above 0 or a range, such as 35.2 or 35-38, not {text!r}.")
        return {"value": Normalized(ends[0]), "value_max": Normalized(ends[-1] if ends[-1] > ends[0] else None)}

    def _flag(self, name: str, text: str) -> Columns:
        flags = self.names.flags
        options = flags.option(name)
        entry = options[-1].entry if options else flags.entry(flags.column(name) or name)
        if entry and entry.sets != "flags":
            raise DecisionError(f"{name} is not kept among the flags. Set context or kv instead.")
        if not entry and not name.startswith("-"):
            raise DecisionError(
                f"{name!r} is no known flag.{did_you_mean(flags.suggest(name))} Give a new one with its dashes."
            )
        if not text:
            return {f"flags.{entry.name if entry else name}": Normalized(None)}
        found = flags.read(name, text)
        if found is None:
            raise DecisionError(f"{text!r} does not suit {name}, whose type is {entry.type if entry else 'unknown'}.")
        return {f"flags.{found.value[0]}": Normalized(found.value[1], found.known)}


def _has_word_starting(name: str, start: str) -> bool:
    return any(squeezed(name[word.start() :]).startswith(start) for word in regex.finditer(r"[^\s_-]+", name))


def _literals(annotation: Any) -> list[str]:
    return [word for each in get_args(annotation) for word in ([each] if isinstance(each, str) else _literals(each))]


def _nearest(text: str, choices: Sequence[str], least: int = 55) -> list[str]:
    alike = process.extract(text, choices, scorer=fuzz.WRatio, processor=str.lower, score_cutoff=least, limit=3)
    return [choice for choice, _, _ in alike]


def _listed(words: Iterable[str]) -> str:
    return ", ".join(words)
