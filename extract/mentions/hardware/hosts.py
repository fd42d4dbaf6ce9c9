"""What the words around a name say of the machine: that the card is a laptop's, or that a CPU's NPU did the work."""

import regex

from benchsift.normalize.hardware.amounts import SIZE, Counted
from benchsift.normalize.hardware.cues import CUES, any_of, ending_at, starting_at


class Hosts:
    def __init__(self) -> None:
        laptop, coprocessor = any_of(CUES.around.laptops), any_of(CUES.around.coprocessors)
        self._laptop_after = regex.compile(rf"(?: ?\(?{SIZE}(?: vram)?\)?)?[ ,(-]{{1,3}}{laptop}(?! and| [+&]| with|:)")
        line = any_of(CUES.around.laptop_lines)
        link = r"(?:'s|[ -]class| gpu:?| \(| (?:with|has|w/)(?: an?| the)?)?"
        self._laptop_before = regex.compile(rf"(?r)(?<!or |and |vs )(?:{laptop}|{line}){link} ?")
        self._external = regex.compile(r"[^\n.]{0,25}?\b(?:egpu|thunderbolt|oculink|external)")
        self._coprocessor_after = regex.compile(rf"(?:'s)? \(?{coprocessor}")
        self._coprocessor_before = regex.compile(rf"(?r){coprocessor} (?:(?:of|in|on) (?:my|the|an?) |\()")

    def is_in_laptop(self, lower: str, found: Counted) -> bool:
        """As in "4060 8GB (laptop)" and "a laptop with an RTX 4060". Laptops' GTX cards have the desktops' names."""
        if starting_at(self._laptop_after, lower, found.end):
            return True
        is_held = found.name.entry.name.startswith("RTX") and ending_at(self._laptop_before, lower, found.start)
        return bool(is_held and not starting_at(self._external, lower, found.end))

    def has_coprocessor(self, lower: str, found: Counted) -> bool:
        """As in "the NPU of my 258V" and "6800H iGPU"."""
        return bool(
            starting_at(self._coprocessor_after, lower, found.end)
            or ending_at(self._coprocessor_before, lower, found.start)
        )
