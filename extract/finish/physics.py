"""Puts a result to the test of physics."""

from collections.abc import Iterator

from benchsift.extract.linking.relations import Relation
from benchsift.extract.physics import Load, doubts_about
from benchsift.extract.results.result import Result
from benchsift.extract.row import Doubt
from benchsift.normalize.names import Names


def physical_doubts(result: Result, names: Names) -> Iterator[Doubt]:
    model, rig = result.value("model"), result.value("hardware")
    if not model or not rig or not result.figure.is_speed:
        return
    is_single = result.value("scope") != "aggregate" and (result.value("concurrency") or 1) == 1
    placement = result.choices.get("placement")
    is_told = placement and placement.relation is not Relation.IMPLIED and placement.value not in (None, "gpu")
    load = Load(
        model,
        rig,
        result.value("quant"),
        single_decode=result.figure.value if result.metric == "decode" and is_single else None,
        is_speculative=bool(result.value("flags.speculative")),
        is_offloaded=bool(is_told),
    )
    yield from doubts_about(load, names)
