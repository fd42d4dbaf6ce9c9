"""Where the model ran: as words and flags say, or as follows from the hardware and the model's size."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator
from dataclasses import replace

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.sizes import fit_features, pace
from benchsift.extract.linking.fields.field import Field, Situation
from benchsift.extract.linking.fields.flags import FLAG_PREFIX
from benchsift.extract.linking.fields.hardware import Computer, computer_of, cpu_backends, has_traces_of_a_gpu
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.relations import Relation
from benchsift.extract.linking.telling import Telling
from benchsift.extract.mention import Mention
from benchsift.extract.mentions.flags.offloading import find_offloading
from benchsift.extract.mentions.flags.placing import NONE_ON_THE_GPU, OFFLOADING, flag_placements, placement_by
from benchsift.extract.reading import Reading
from benchsift.extract.text.spans import Taken
from benchsift.normalize.placing import Fit, Inference, fit_of, inferred

COMMAND_REACH = 400
LIKELY = 0.7

OFFLOADING_FLAGS = tuple(FLAG_PREFIX + flag for flag in sorted(OFFLOADING))
NO_GPU_FLAGS = ("device", "gpu_layers", "gpu_share")
KINDS = {Computer.CPU: "cpu", Computer.UNIFIED: "unified"}

Sign = tuple[str, Mention, str]


class Placement(Field):
    may_be_implied = True

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        signs = [*_in_words(reading), *flag_placements(reading.mentions.of("flag"))]
        signs += (("cpu", cell, "a setting for the CPU alone") for cell in cpu_backends(reading))
        offloads = sorted(mention.start for value, mention, _ in signs if value == "hybrid")
        for value, mention, kind in signs:
            found = self.candidate(reading, value, [mention], kind, f"is {value}")
            # With experts sent to the CPU, a command and its log still count every layer as the GPU's.
            is_count = value == "gpu" and (mention.kind == "flag" or mention.rule == "a share of the layers")
            if is_count and _has_offload_beside(reading, mention, offloads):
                found.features.append("tensors are offloaded beside it")
            yield found

    def implied(self, telling: Telling, situation: Situation) -> list[Alternative]:
        hardware, model = telling.chosen("hardware"), telling.chosen("model")
        if not hardware or not hardware.value:
            return []
        inference = self._inference(telling, hardware)
        if not inference:
            return []
        value, rule, needs_model = inference
        grounds = [hardware, model] if model and needs_model else [hardware]
        features = []
        if any(telling.choices[name].probability < LIKELY for name in ("hardware", "model")[: len(grounds)]):
            features.append("implied by a name that is in doubt")
        if value == "cpu" and "cpu_only" not in hardware.mention.traits and has_traces_of_a_gpu(hardware.reading):
            features.append("implied by a CPU, in a post that speaks of a GPU")
        if value != "cpu" and model and model.value:
            fit = fit_features(telling, model.value, hardware.value, telling.value("quant"), self.names)
            features += (f"implied {value}, when {each}" for each in fit)
        sources = [(each.reading, replace(each.mention, rule=rule, known=True)) for each in grounds]
        found = Candidate(value, value, hardware.reading, hardware.start, hardware.end, hardware.place, sources)
        return [Alternative(value, [rule, *features], found, Relation.IMPLIED)]

    def _inference(self, telling: Telling, hardware: Candidate) -> Inference | None:
        says_cpu = " cpu" in hardware.reading.passage.lower[hardware.start : hardware.end + 4]
        kind, fit = "cpu" if says_cpu else KINDS.get(computer_of(hardware), "gpu"), self._fit(telling)
        found = inferred(kind, hardware.value, fit, self.names)
        return None if found and found.placement == "hybrid" and not self._spills(telling, fit) else found

    def _spills(self, telling: Telling, fit: Fit) -> bool:
        """A speed that is too high for offloading shows rather that the rig was not read whole."""
        if not fit.outgrows:
            return False
        usual = pace(telling, self.names)
        return not (usual and usual.denies_offloading)

    def _fit(self, telling: Telling) -> Fit:
        return fit_of(telling.value("model"), telling.value("hardware"), telling.value("quant"), self.names)

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        hardware, fit = telling.chosen("hardware"), self._fit(telling)
        sizes = "fit" if fit.fits else "outgrow" if fit.outgrows else None
        spills = computer_of(hardware) is Computer.GPU and self._spills(telling, fit)
        is_offloaded = _is_offloaded(telling)
        for alternative in alternatives:
            found = alternative.candidate
            if is_offloaded and alternative.value in ("gpu", None):
                alternative.features.append("denied by the run's own flags")
            if not found or alternative.relation is Relation.IMPLIED:
                continue
            alternative.features.append(f"{found.value}, when the hardware is {computer_of(hardware).value}")
            if spills and found.value == "gpu":
                what = "a count of layers" if found.mention.kind == "flag" else "a word"
                alternative.features.append(f"{what} that the sizes and the speed deny")
            elif sizes:
                alternative.features.append(f"{found.value}, when the weights {sizes} the memory")
            if hardware and found.mention is hardware.mention:
                alternative.features.append("the words that give the hardware")

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        names = telling.chosen("hardware"), telling.chosen("model"), telling.value("quant"), telling.value("engine")
        return *names, _is_offloaded(telling)


def _is_offloaded(telling: Telling) -> bool:
    """Whether its own flags keep some of the weights on the host, or all."""
    chosen = ((name, telling.value(FLAG_PREFIX + name)) for name in NO_GPU_FLAGS)
    has_no_gpu = any(value is not None and placement_by(name, value) is NONE_ON_THE_GPU for name, value in chosen)
    return has_no_gpu or any(telling.value(name) for name in OFFLOADING_FLAGS)


def _in_words(reading: Reading) -> Iterator[Sign]:
    mentions = reading.mentions
    phrases = Taken(len(reading.passage.text), ((cue.start, cue.end) for cue in mentions.of("placement")))
    wordings = (found for found in find_offloading(reading.passage) if not phrases.overlaps(found.start, found.end))
    for cue in mentions.of("placement"):
        is_override = "=" in reading.passage.lower[cue.start : cue.end]
        yield cue.value, cue, "an offloading flag" if is_override else "said in words"
    yield from ((found.value, found, found.rule) for found in wordings)
    yield from (("cpu", cpu, "said in words") for cpu in mentions.of("hardware") if "cpu_only" in cpu.traits)
    yield from (("cloud", engine, "a provider") for engine in mentions.of("engine") if "hosted" in engine.traits)


def _has_offload_beside(reading: Reading, count: Mention, offloads: list[int]) -> bool:
    """In the count's line, or in another line of its command."""
    index, line = bisect_left(offloads, count.start), reading.place(count.start).line
    for start in offloads[max(index - 1, 0) : index + 1]:
        other = reading.place(start).line
        is_continued = "table" not in (line.kind, other.kind) and line.paragraph == other.paragraph
        is_near = abs(start - count.start) <= COMMAND_REACH
        if other is line or (is_near and (is_continued or line.kind == "command" == other.kind)):
            return True
    return False
