"""The machine that holds the cards: its CPU and its RAM."""

from collections.abc import Hashable, Iterator

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.fields.field import Field, NameField, Reach, Situation
from benchsift.extract.linking.fields.hardware import Computer, computer_of
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.telling import Telling
from benchsift.extract.reading import Reading
from benchsift.normalize.hardware.names import ANY_CPU

SPEC_LIST_REACH = 160


class HostPart(Field):
    reach = Reach.WRITER
    shared_tables: tuple[str, ...] = ("setup", "host")

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        hardware = telling.chosen("hardware")
        shared = [f"when the hardware is {computer_of(hardware).value}"]
        if telling.value("placement") == "cloud":
            shared.append("when the placement is cloud")
        for alternative in alternatives:
            if found := alternative.candidate:
                alternative.features += shared
                is_in_its_post = hardware and hardware.reading is found.reading
                if hardware and is_in_its_post and hardware.gap_to(found.start, found.end) <= SPEC_LIST_REACH:
                    alternative.features.append("listed with the hardware")

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        return super().circumstances(telling, reading), telling.value("placement")


class HostCpu(HostPart, NameField):
    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        for device in reading.mentions.of("hardware"):
            if "cpu" in device.traits and device.value.name != ANY_CPU:
                yield self.candidate(reading, device.value.name, [device])

    def refines(self, vague: str, exact: str) -> bool:
        return self.names.devices.refines(vague, exact)

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        super().add_features(telling, alternatives, situation)
        hardware = telling.chosen("hardware")
        if hardware and computer_of(hardware) is Computer.CPU and (cpu := hardware.value[0].name) != ANY_CPU:
            for each in alternatives[1:]:
                each.features.append(f"{'the' if each.value == cpu else 'not the'} CPU that did the computing")
