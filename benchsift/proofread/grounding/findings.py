"""Makes a post's findings from a model's replies and the rules' rows."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchsift.extract.row import Evidence, Measurement
from benchsift.normalize.names import Names
from benchsift.proofread.asking.reply import Part
from benchsift.proofread.grounding.confidence import differences, dismissed, is_trusted, judge
from benchsift.proofread.grounding.setups import Found, SetupReader, is_cpu
from benchsift.proofread.grounding.speeds import Speed, SpeedFinder
from benchsift.proofread.grounding.words import ThreadWords, nearest
from benchsift.proofread.subject import Subject
from benchsift.warehouse.decisions.effects.outcome import quotes_of
from benchsift.warehouse.findings.finding import PROOFREAD_RULE, Finding, Verdict

# The reply's keys that fill columns with their value.
COLUMNS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in ("model", "hardware", "quant", "engine", "context", "depth", "concurrency")},
    "kv": ("kv_k", "kv_v"),
}
# Those whose words only show that a column has a certain value. Of two for one column, the later wins.
SIGNS = {
    "aggregate": ("scope", "aggregate"),
    "offloaded": ("placement", "hybrid"),
    "cloud": ("placement", "cloud"),
    "cited": ("basis", "cited"),
}
# What the model is not asked for stays as the rules read it, as long as they agree on the columns that it goes with.
KEPT = {
    "bound": (), "statistic": (), "workload": (), "prompt_cache": (), "host_cpu": ("hardware",),
    "host_ram_gb": ("hardware",), "backend": ("hardware",), "engine_version": ("engine",), "flags": ("model",),
    "placement": ("model", "hardware"),
}  # fmt: skip
RUN_SETUP = ("report_id", "model", "hardware", "quant", "engine", "kv_k", "kv_v", "context", "concurrency", "backend")
RETOLD_WITHIN = 0.01
MEANING = (*RUN_SETUP, "metric", "depth", "scope")


@dataclass(slots=True)
class _Draft:
    """`unfound` are the keys with words that were dropped, and `line` is where the reply put the number."""

    row: Measurement
    told: Measurement | None
    line: int
    unfound: list[str] = field(default_factory=list)


def findings_of(subject: Subject, parts: Sequence[Part], precision: float, names: Names) -> list[Finding]:
    """`precision` is the model's in its exam. A row of the rules' that has no finding stays as it is."""
    words = ThreadWords(subject)
    finder, writer = SpeedFinder(subject, words), _RowWriter(subject, words, names)
    drafts, is_sound = [], True
    for part in parts:
        for group, result in ((each, result) for each in part.groups for result in each.results):
            for metric, number in result.speeds():
                try:
                    if speed := finder.find(part, result.line, metric, number):
                        drafts.append(writer.draft(speed, result.within(group.setup), result.line))
                except LookupError:
                    is_sound = False
    drafts = _without_retellings(drafts)
    _group_into_runs(drafts)
    for draft in drafts:
        judge(draft.row, draft.told, draft.unfound, precision, names)
        for item in draft.row.evidence:
            item.confidence = draft.row.confidence if item.rule == PROOFREAD_RULE else item.confidence
    findings = [_finding(draft) for draft in drafts]
    # A reply that makes up a number may have meant one of those that it left out.
    if is_sound:
        listed = {draft.row.id for draft in drafts}
        unlisted = (row for row in subject.rows if row.id not in listed and row.basis != "estimated")
        findings += (Finding(dismissed(row, precision), "dismisses", is_trusted(row)) for row in unlisted)
    _mark_headlines(subject, findings)
    return sorted(findings, key=lambda finding: finding.row.start_char)


def with_findings(rows: Sequence[Measurement], findings: Sequence[Finding]) -> list[Measurement]:
    """A finding has the id of the row that it stands in for."""
    return list(({row.id: row for row in rows} | {each.row.id: each.row for each in findings}).values())


class _RowWriter:
    def __init__(self, subject: Subject, words: ThreadWords, names: Names) -> None:
        self._post, self._words, self._names = subject.post, words, names
        self._setups = SetupReader(words, names)

    def draft(self, speed: Speed, setup: Mapping[str, str], line: int) -> _Draft:
        place, told = speed.place, speed.told
        row_id = _own_id(self._post.id, place.start)
        columns: dict[str, Any] = {
            "id": row_id,
            "run_id": row_id,
            "report_id": told.report_id if told else self._post.id,
            "post_id": self._post.id,
            "start_char": place.start,
            "end_char": place.end,
            **{name: getattr(speed, name) for name in ("metric", "value", "value_max", "unit")},
            "basis": "measured",
            "confidence": 0,
            "evidence": list(self._words.quotes("value", [place])),
        }
        draft = _Draft(Measurement.model_validate(columns), told, line)
        found = {key: self._setups.read(key, words) for key, words in setup.items()}
        draft.unfound = [key for key, value in found.items() if not value]
        invented = [key for key in draft.unfound if not self._words.places(setup[key])]
        shared = ["context"] if told and self._is_shared(found.get("context"), told) else []
        for key, names in COLUMNS.items():
            if key not in shared and (value := found.get(key)):
                for name, each in zip(names, value.value if names[1:] else [value.value], strict=True):
                    self._fill(draft.row, name, each, value, speed)
        if told:
            _keep_the_rest(draft.row, told, [*invented, *shared])
        for key, (name, each) in SIGNS.items():
            if value := found.get(key):
                self._fill(draft.row, name, each, value, speed)
        if (value := found.get("speculative")) and not (draft.row.flags or {}).get("speculative"):
            draft.row.flags = (draft.row.flags or {}) | {"speculative": True}
            draft.row.evidence += self._words.quotes("flags", nearest(value.pieces, place))
        if (rig := found.get("hardware")) and is_cpu(rig.value[0], self._names):
            self._fill(draft.row, "placement", "cpu", Found("cpu", rig.pieces[:1]), speed)
        if rig and not all(device.count for device in rig.value):
            draft.unfound.append("hardware")
        return draft

    def _is_shared(self, window: Found | None, told: Measurement) -> bool:
        """Whether the rules read the same words for the context, and divided it among a server's slots."""
        if not (window and told.context and window.value % told.context == 0):
            return False
        quoted = [self._words.place_of(item) for item in quotes_of(told, "context")]
        return any(place.overlaps(other) for place in window.pieces[0] for other in quoted)

    def _fill(self, row: Measurement, name: str, value: Any, found: Found, speed: Speed) -> None:
        setattr(row, name, value)
        row.evidence = [item for item in row.evidence if item.field != name]
        row.evidence += self._words.quotes(name, nearest(found.pieces, speed.place))
        row.unknown_fields = [*row.unknown_fields, *([] if found.known else [name])]


def _keep_the_rest(row: Measurement, told: Measurement, keys: Sequence[str]) -> None:
    """Also the rules' values for these keys of the reply."""
    for name in (name for key in keys for name in COLUMNS.get(key, ())):
        _keep(row, told, name)
    if "aggregate" in keys or told.scope == "stream":
        _keep(row, told, "scope")
    differing = {*differences(row, told), *(["engine"] if row.engine != told.engine else [])}
    for name, goes_with in KEPT.items():
        if not any(each in differing and getattr(told, each) and getattr(row, each) for each in goes_with):
            _keep(row, told, name)
    if row.placement == "cpu" and "hardware" in differing:
        row.placement = None
        row.evidence = [item for item in row.evidence if item.field != "placement"]


def _keep(row: Measurement, told: Measurement, name: str) -> None:
    setattr(row, name, getattr(told, name))
    row.evidence += quotes_of(told, name)
    row.unknown_fields = [*row.unknown_fields, *([name] if name in told.unknown_fields else [])]


def _without_retellings(drafts: list[_Draft]) -> list[_Draft]:
    """Of the numbers that the rules merged into one row, the first takes its id. The others stay if they differ."""
    kept: list[_Draft] = []
    alike: dict[str, list[_Draft]] = {}
    for draft in sorted(drafts, key=lambda each: each.told is not None and each.told.start_char != each.row.start_char):
        if draft.told:
            earlier = alike.setdefault(draft.told.id, [])
            if any(_retells(draft.row, each.row) for each in earlier):
                continue
            earlier.append(draft)
        kept.append(draft)
    for first, *others in alike.values():
        if told := first.told:
            first.row.id = told.id
            first.row.evidence += _other_tellings(told, [first, *others])
        for other in others:
            other.told = None
    return sorted(kept, key=lambda draft: draft.row.start_char)


def _retells(one: Measurement, other: Measurement) -> bool:
    return math.isclose(one.value, other.value, rel_tol=RETOLD_WITHIN) and _agree(one, other, MEANING)


def _other_tellings(told: Measurement, drafts: Sequence[_Draft]) -> Iterator[Evidence]:
    for item in quotes_of(told, "value"):
        if not any(item.start_char < each.row.end_char and each.row.start_char < item.end_char for each in drafts):
            yield item


def _group_into_runs(drafts: Sequence[_Draft]) -> None:
    """A run keeps the id that the rules gave it, by which their rows of memory and power belong to it."""
    runs: list[list[_Draft]] = []
    for draft in drafts:
        if not (runs and all(_together(draft, other) for other in runs[-1])):
            runs.append([])
        runs[-1].append(draft)
    given: set[str] = set()
    for run in runs:
        known = (each.told.run_id for each in run if each.told and each.told.run_id not in given)
        given.add(run_id := next(known, run[0].row.run_id))
        for each in run:
            each.row.run_id = run_id


def _together(one: _Draft, other: _Draft) -> bool:
    is_near = abs(one.line - other.line) <= 2 or bool(one.told and other.told and one.told.run_id == other.told.run_id)
    is_same_kind = (one.row.metric, one.row.scope == "aggregate") == (other.row.metric, other.row.scope == "aggregate")
    return is_near and not is_same_kind and _agree(one.row, other.row, RUN_SETUP)


def _agree(one: Measurement, other: Measurement, columns: Sequence[str]) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in columns)


def _finding(draft: _Draft) -> Finding:
    row, told = draft.row, draft.told
    verdict: Verdict = "adds" if not told else "corrects" if differences(row, told) else "confirms"
    return Finding(row, verdict, told is not None and verdict == "corrects" and is_trusted(told))


def _mark_headlines(subject: Subject, findings: Sequence[Finding]) -> None:
    """The rules' choice where it is still a result of that metric, and otherwise the first."""
    chosen = {(row.id, row.metric) for row in subject.rows if row.headline}
    found = {each.row.id for each in findings}
    marked = {(row.report_id, row.metric) for row in subject.rows if row.headline and row.id not in found}
    results = (each.row for each in findings if each.row.basis != "estimated")
    for row in sorted(results, key=lambda row: ((row.id, row.metric) not in chosen, row.start_char)):
        row.headline = (row.report_id, row.metric) not in marked
        marked.add((row.report_id, row.metric))


def _own_id(post_id: str, start: int) -> str:
    return hashlib.blake2b(f"{PROOFREAD_RULE} {post_id} {start}".encode(errors="replace"), digest_size=8).hexdigest()
