"""Pairs rows with labels, and works out the figures that docs/accuracy.md defines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from benchsift.accuracy.labels import NOT_SCORED, Label, LabelledSet
from benchsift.accuracy.matching import allows, found_in, stated
from benchsift.extract import TRUSTED_CONFIDENCE
from benchsift.extract.row import SPEED_METRICS, Extraction, Measurement

SPEED = ("metric", "value", "value_max")
CORE = (*SPEED, "model", "hardware", "quant")
FULL = (*CORE, "engine", "kv", "context", "depth", "concurrency", "scope")
NAMES = CORE[len(SPEED) :]
SETUP = (*FULL[len(SPEED) : -1], "placement")
FLAGS = tuple(
    f"flags.{name}"
    for name in (
        "gpu_layers", "cpu_moe_layers", "batch", "ubatch", "threads", "tensor_parallel",
        "flash_attention", "speculative",
    )
)  # fmt: skip
SCORED = (*FULL, "placement", *FLAGS)
CALIBRATION_BINS = 10
# One choice of card decides a whole pasted table, so a post counts for this many rows at most.
ROWS_A_POST = 6


@dataclass(frozen=True, slots=True)
class Pair:
    """A missed label has no row, and a false row no label. `not_on_offer` are wrong with no right candidate."""

    post_id: str
    label: Label | None
    row: Measurement | None
    wrong: tuple[str, ...] = ()
    not_on_offer: tuple[str, ...] = ()
    weight: float = 1.0

    def is_right(self, fields: Iterable[str]) -> bool:
        return self.label is not None and self.row is not None and not set(self.wrong).intersection(fields)


def pair_up(labelled: LabelledSet, extraction: Extraction) -> list[Pair]:
    by_post: dict[str, list[Measurement]] = defaultdict(list)
    for row in extraction.rows:
        if row.metric in SPEED_METRICS and row.basis != "estimated":
            by_post[row.post_id].append(row)
    paired: list[Pair] = []
    for post_id, labels in labelled.labels.items():
        pairs = list(_pairs(post_id, labels, by_post[post_id]))
        weight = ROWS_A_POST / max(len(pairs), ROWS_A_POST)
        paired += (replace(pair, weight=weight, not_on_offer=_not_on_offer(pair, extraction)) for pair in pairs)
    return paired


def _pairs(post_id: str, labels: list[Label], rows: list[Measurement]) -> Iterator[Pair]:
    unpaired = {row.id: row for row in rows}
    for label in sorted(labels, key=lambda label: label.optional):
        pairs = [
            Pair(post_id, label, row, tuple(f for f in SCORED if not allows(label, f, found_in(row, f))))
            for row in unpaired.values()
            if label.covers(row.start_char, row.end_char)
        ]
        pair = min(pairs, key=lambda each: [field in each.wrong for field in FULL], default=Pair(post_id, label, None))
        if pair.row:
            del unpaired[pair.row.id]
        if not label.optional:
            yield pair
    yield from (Pair(post_id, None, row) for row in unpaired.values())


def _not_on_offer(pair: Pair, extraction: Extraction) -> tuple[str, ...]:
    if not (label := pair.label) or not pair.row:
        return ()
    options = extraction.options.get(pair.row.id, {})
    return tuple(
        field
        for field in NAMES
        if field in pair.wrong
        and not any(allows(label, field, option.columns[field]) for option in options.get(field, ()))
    )


def figures_of(pairs: list[Pair], *, with_offer: bool = True) -> dict[str, float | None]:
    """What was on offer is known only for rows that were extracted with their options."""
    labels, rows = [pair for pair in pairs if pair.label], [pair for pair in pairs if pair.row]
    both = [pair for pair in labels if pair.row]
    trusted = [pair for pair in rows if pair.row and pair.row.confidence >= TRUSTED_CONFIDENCE]
    trusted_right = _total(pair for pair in trusted if pair.is_right(CORE))
    return {
        "labels": len(labels),
        "rows": len(rows),
        **{
            name: _share(2 * _total(pair for pair in both if pair.is_right(fields)), _total(labels) + _total(rows))
            for name, fields in (("speed", SPEED), ("core", CORE), ("full", FULL))
        },
        "trusted_precision": _share(trusted_right, _total(trusted)),
        "trusted_coverage": _share(trusted_right, _total(labels)),
        "calibration": _share(_calibration_gap(rows), _total(rows)),
        **{field: _field_f1(both, [field]) for field in SETUP},
        "flags": _field_f1(both, FLAGS),
        **{
            f"{field}_on_offer": _share(_total(pair for pair in both if field not in pair.not_on_offer), _total(both))
            for field in (NAMES if with_offer else ())
        },
    }


def _calibration_gap(pairs: list[Pair]) -> float:
    gaps = [0.0] * CALIBRATION_BINS
    for pair in pairs:
        if pair.row:
            gap = pair.row.confidence - pair.is_right(CORE)
            gaps[min(int(pair.row.confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += gap * pair.weight
    return sum(map(abs, gaps))


def _field_f1(pairs: list[Pair], fields: Iterable[str]) -> float | None:
    """Over the paired rows. A null that is right earns nothing."""
    right = total = 0.0
    for field in fields:
        for pair in pairs:
            if not pair.label or not pair.row or NOT_SCORED in pair.label.answers(field):
                continue
            is_filled = stated(field, found_in(pair.row, field)) is not None
            is_wanted = any(stated(field, answer) is not None for answer in pair.label.answers(field))
            if is_filled or field in pair.wrong:
                right += 2 * pair.weight * (field not in pair.wrong)
                total += pair.weight * (is_filled + is_wanted)
    return _share(right, total)


def _total(pairs: Iterable[Pair]) -> float:
    return sum(pair.weight for pair in pairs)


def _share(part: float, whole: float) -> float | None:
    return round(part / whole, 3) if whole else None
