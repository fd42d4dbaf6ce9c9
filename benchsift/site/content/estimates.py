"""Estimates for the setups that a page's reader is likely to have, where few people have reported them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from benchsift.estimates.estimator import Estimator
from benchsift.estimates.listing import USUAL_RAM_GB
from benchsift.estimates.setups import Estimate, Setup
from benchsift.gazetteers.hardware import DeviceEntry
from benchsift.site.content.cards import NO_MODEL
from benchsift.site.content.subjects import Kind, Subject
from benchsift.warehouse.answers.selection import Record

ENOUGH_REPORTERS = 3
REPORTED_SETUPS, MOST_SETUPS = 5, 10
# Where a page has many models and many devices, each model is estimated on this many.
DEVICES_FOR_EACH = 2
# The estimator refuses a very long name, which is no model anyway.
LONGEST_NAME = 200


class Pair(NamedTuple):
    model: str
    device: str


def add_estimates(estimator: Estimator, whole: Subject, subjects: Sequence[Subject]) -> None:
    """Each subject gets rows that a page can filter as it does groups, with the `estimate` itself among the columns."""
    families = {card.lead["model"]: card.lead["family"] for card in whole.cards}
    usual = _most_reported(whole)
    wanted = {subject: _pairs(subject, *usual) for subject in subjects}
    pairs = list(dict.fromkeys(pair for each in wanted.values() for pair in each))
    entries = {entry.name: entry for entry in estimator.specs.gazetteers.devices}
    pairs = [pair for pair in pairs if pair.device in entries and len(pair.model) <= LONGEST_NAME]
    ram = {name: USUAL_RAM_GB for name, entry in entries.items() if entry.kind == "gpu"}
    setups = [Setup(model=model, hardware=device, ram_gb=ram.get(device), memory_gb=None) for model, device in pairs]
    rows = {
        pair: _row(pair, estimate, entries[pair.device]) | {"family": families[pair.model]}
        for pair, estimate in zip(pairs, estimator.estimate_all(setups), strict=True)
        # A vague name may be taken for a model that the reports do not mean.
        if estimate.fit and estimate.model == pair.model and estimate.reporters < ENOUGH_REPORTERS
    }
    for subject, own in wanted.items():
        # Someone has run it, in a smaller quant or with more RAM, so "does not fit" would only puzzle.
        ran = {(card.lead["model"], card.lead["hardware"]) for card in subject.cards}
        found = [rows[pair] for pair in own if pair in rows and (rows[pair]["estimate"].decode or pair not in ran)]
        subject.estimates = sorted(found, key=lambda row: row["estimate"].decode is None)


def _pairs(subject: Subject, usual_models: Sequence[str], usual_devices: Sequence[str]) -> list[Pair]:
    """Setups that the page has reports of, for a second opinion; then those that are common on other pages."""
    reported = Counter(
        Pair(card.lead["model"], card.lead["hardware"])
        for card in subject.cards
        if card.lead["cards"] == 1 and card.lead["placement"] != "cloud" and card.lead["model"] != NO_MODEL
    )
    models: Iterable[str] = usual_models if subject.kind is Kind.DEVICE else _most_reported(subject)[0]
    devices = {Kind.DEVICE: [subject.name], Kind.MODEL: usual_devices, None: usual_devices[:DEVICES_FOR_EACH]}
    common = (Pair(*each) for each in product(models, devices.get(subject.kind, devices[None])))
    return list(dict.fromkeys([*(pair for pair, _ in reported.most_common(REPORTED_SETUPS)), *common]))[:MOST_SETUPS]


def _most_reported(subject: Subject) -> tuple[list[str], list[str]]:
    leads = [card.lead for card in subject.cards if card.lead["model"] != NO_MODEL]
    models = Counter(lead["model"] for lead in leads)
    devices = Counter(device["name"] for lead in leads for device in lead["devices"])
    return [name for name, _ in models.most_common(MOST_SETUPS)], [name for name, _ in devices.most_common(MOST_SETUPS)]


def _row(pair: Pair, estimate: Estimate, device: DeviceEntry) -> Record:
    placement = "cpu" if device.kind == "cpu" else "hybrid" if estimate.fit == "offloaded" else "gpu"
    return {
        "estimate": estimate,
        "model": pair.model,
        "devices": [{"name": pair.device, "count": 1}],
        "has_sizes": len(device.memory_gb) > 1,
        "cards": 1,
        "quant": estimate.quant,
        "placement": placement if estimate.decode else None,
    }
