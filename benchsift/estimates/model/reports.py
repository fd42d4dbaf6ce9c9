"""The warehouse's speeds as cases to fit on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from benchsift.estimates.assumptions import assumptions
from benchsift.estimates.memory import need_of, room_for
from benchsift.estimates.model.case import Case
from benchsift.estimates.specs import NoEstimateError, Specs
from benchsift.normalize.canonical import Device
from benchsift.warehouse.answers.selection import Record

# People offload to make room for a context that they do not mention.
LEAST_HOST_SHARE = 0.2
# By how much weights that are said to be on the cards may outgrow them, as their size is only reckoned.
SIZE_MARGIN = 1.2
GUESS_WEIGHT = 0.25
# Hosts and tuning differ so much that such a run says less of its model and card than one on the GPU does.
OFFLOADED_WEIGHT = 0.4
SHIFTING_REMARKS = ("drafting", "trouble", "before")


class Report(NamedTuple):
    """One reporter's speed for each request, in one case. `weight` is at most 1."""

    case: Case
    metric: str
    speed: float
    reporter: str
    weight: float
    record: Record

    @property
    def remark(self) -> str | None:
        """What its author says beside the number that may shift it."""
        remarks = not self.case.speculative and self.record["remarks"]
        return next((remark for remark in SHIFTING_REMARKS if remark in remarks), None) if remarks else None

    def facts(self) -> dict[str, str | None]:
        """By kind of effect, what may shift this report and is no part of an estimate."""
        regime, has_host = self.case.regime, self.case.host_cpu or self.case.host_ram_gb
        return {
            "reporter": self.reporter,
            # Doubtful rows err to one side: one that misses a card, say, looks like a very fast offloaded run.
            "doubt": None if self.record["trusted"] else regime,
            # Who offloads mostly names the host. Where none is named, a card may have gone unread.
            "no_host": "offloaded" if regime == "offloaded" and not has_host else None,
            "remark": self.remark,
            # It may be a few words long, and their prefill is all overhead.
            "unknown_prompt": regime if self.metric == "prefill" and not self.record["depth"] else None,
        }


def reports_of(records: Iterable[Record], specs: Specs) -> Iterator[Report]:
    """Records whose names have no specs, or whose sizes contradict their placement, are passed over."""
    for record in records:
        try:
            if report := _report(record, specs):
                yield report
        except NoEstimateError:
            continue


def _report(record: Record, specs: Specs) -> Report | None:
    assumed = assumptions()
    model, placement, quant = specs.model(record["model"]), record["placement"], record["quant"]
    rig = specs.rig(tuple(Device(**device) for device in record["devices"]), placement == "cpu")
    if placement == "cpu" and rig.kind != "cpu":
        return None
    stated_bits = model.bits_in(specs.bits_per_weight(quant) if quant else None)
    bits = stated_bits or specs.bits_per_weight(assumed.quant) or 0
    depth, kv_share = record["depth"] or assumed.depth, specs.kv_share(record["kv_k"])
    need = need_of(model, bits, kv_share, depth)
    weight = record["confidence"] * (1 if stated_bits else GUESS_WEIGHT)
    share = 0.0
    if placement == "hybrid" and rig.kind != "gpu":
        return None
    if placement != "hybrid" and (placement or rig.kind != "gpu"):
        if stated_bits and rig.sizes and need.weights > SIZE_MARGIN * rig.sizes[-1]:
            return None
    else:
        share = min(room_for(need, rig, None).on_host / need.weights, 1)
        if placement == "hybrid" and share < LEAST_HOST_SHARE / 2:
            share, weight = LEAST_HOST_SHARE, weight * GUESS_WEIGHT
    weight *= OFFLOADED_WEIGHT if share else 1
    case = Case(
        model, rig, quant, bits, kv_share, record["engine"], share, record["host_ram_gb"], depth, record["concurrency"],
        record["host_cpu"], record["speculative"], record["age"] or 0,
    )  # fmt: skip
    return Report(case, record["metric"], record["speed"], record["reporter"], weight, record)
