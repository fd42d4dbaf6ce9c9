"""How a placement or a host fits the hardware that a number already has."""

from collections.abc import Iterator

from benchsift.extract.linking.candidates import Candidate, candidate
from benchsift.extract.linking.features.words import bucket
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.telling import Telling
from benchsift.extract.reading import Reading

MACHINE_FIELDS = ("placement", "host_cpu", "host_ram_gb")
LIKELY = 0.5
ON_THE_CPU = "on the CPU"
SPEC_LIST_REACH, FAR = 160, 600


def implied_placement(telling: Telling, own: Reading) -> list[Alternative]:
    """A run that a CPU computed ran on the CPU. A GPU's name says nothing of offloading."""
    hardware = _hardware(telling)
    if not hardware or _kind(hardware) != "a CPU":
        return []
    reading, cpu = hardware.sources[0]
    facts = ["implied by the hardware"]
    is_said = cpu.rule == ON_THE_CPU and hardware.place.line is telling.place.line
    if not is_said and _speaks_of_a_gpu(reading):
        facts.append("implied, in a post that speaks of a GPU")
    if telling.choices["hardware"].probability < LIKELY:
        facts.append("implied by hardware that is in doubt")
    is_far = reading is not own or abs(cpu.start - telling.start) > FAR
    if is_far and hardware.place.line.kind != "title":
        facts.append("implied by words far from the number")
    return [Alternative("cpu", facts, candidate(reading, "cpu", [cpu]))]


def add_processor_signs(telling: Telling, reading: Reading, alternatives: list[Alternative]) -> None:
    """A GPU's backend or an offload beside the number says that a GPU worked, even if it does not say which."""
    line = telling.place.line
    start, end = (line.start, line.end) if telling.place.cell else reading.layout.sentence_span(telling.place.sentence)
    start, end = max(start, telling.start - SPEC_LIST_REACH), min(end, telling.start + SPEC_LIST_REACH)
    within = reading.mentions.within
    if any(flag.value == ("gpu_layers", 0) for flag in within("flag", start, end)):
        return
    has_backend = any(backend.value != "CPU" for backend in within("backend", start, end))
    if has_backend or any(cue.value in ("gpu", "hybrid") for cue in within("placement", start, end)):
        for alternative in alternatives:
            if _kind(alternative.candidate) == "a CPU":
                alternative.features.append("a CPU, beside a sign of a GPU")


def machine_features(telling: Telling, field: str, alternative: Alternative) -> Iterator[str]:
    found, hardware = alternative.candidate, _hardware(telling)
    if found is None:
        return
    if field == "placement":
        yield f"{found.value}, when the hardware is {_kind(hardware)}"
        if hardware and "implied by the hardware" not in alternative.features and _is_same_span(found, hardware):
            yield "the words that give the hardware"
        if "many layers on the GPU" in found.facts and (model := telling.value("model")) and model.total_params_b:
            yield f"many layers, for billions of parameters: {bucket(model.total_params_b, 40)}"
        return
    yield f"when the hardware is {_kind(hardware)}"
    yield f"when the placement is {telling.value('placement') or 'not told'}"
    if hardware and hardware.reading is found.reading:
        gap = max(found.start - hardware.end, hardware.start - found.end)
        yield f"{'listed with' if gap <= SPEC_LIST_REACH else 'in the post that gives'} the hardware"
    if field == "host_cpu" and hardware and _kind(hardware) == "a CPU" and hardware.value[0].name != "CPU":
        yield f"{'the' if found.value == hardware.value[0].name else 'not the'} CPU that did the computing"


def _hardware(telling: Telling) -> Candidate | None:
    choice = telling.choices.get("hardware")
    return choice.best.candidate if choice else None


def _kind(hardware: Candidate | None) -> str:
    if hardware is None:
        return "not told"
    traits = hardware.sources[0][1].traits
    if hardware.value and ("cpu" in traits or hardware.value[0].name == "CPU"):
        return "a CPU"
    return "a chip with unified memory" if "unified" in traits else "a GPU"


def _is_same_span(one: Candidate, other: Candidate) -> bool:
    return one.reading is other.reading and one.start == other.start


def _speaks_of_a_gpu(reading: Reading) -> bool:
    if "speaks of a GPU" not in reading.memo:
        mentions = reading.mentions
        reading.memo["speaks of a GPU"] = (
            mentions.of("unnamed_gpu")
            or any("gpu" in device.traits for device in mentions.of("hardware"))
            or any(backend.value != "CPU" for backend in mentions.of("backend"))
        )
    return bool(reading.memo["speaks of a GPU"])
