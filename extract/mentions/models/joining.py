"""Joins the parts of a name that stand apart, and carries a name's head along a list of sizes or versions."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from benchsift.extract.mention import Mention
from benchsift.extract.text.beside import any_of
from benchsift.gazetteers.cues.models import model_cues
from benchsift.normalize.models.names import ModelNames
from benchsift.normalize.models.parts import ModelName, Piece
from benchsift.normalize.models.spelling import QUANT, QUANTITY

LONGEST_GAP = 32
SHORTHAND_TRAITS = frozenset({"family_only", "variant_only", "size_only", "range"})
LIST_JOINT = regex.compile(r",? (?:and|or|&|vs\.?|to) (?:the )?|, ?| ?/ ?")
# Sizes that share the last one's "B": the "8/14/" of "Qwen3 8/14/32B".
SHARED_UNIT = regex.compile(r"[- :]\(?(?:(?P<number>\d{1,3}(?:\.\d)?)(?:/|, ?|,? (?:and|or) ))+")
NEXT_VERSION = regex.compile(r"(?:,? (?:and|or|&|vs\.?) |, | ?/ ?)(?P<name>[Vv]?(?P<version>\d\.\d))(?!\.?\d|\w)")


class Joiner:
    """Takes a text's mentions in order."""

    def __init__(self, names: ModelNames) -> None:
        self._names = names
        cues = model_cues()
        word = rf"(?:{any_of(cues.between_parts)}|(?:ud-)?(?:{QUANT})\w{{0,6}})"
        self._size_to_name = regex.compile(rf"(?i)[ -](?:{word} ){{0,3}}")
        self._name_to_size = regex.compile(rf"(?i),? \(?(?:{word},? ){{0,3}}")

    def joined(self, mentions: list[Mention], text: str) -> list[Mention]:
        kept: list[Mention] = []
        for mention in mentions:
            last = kept[-1] if kept and mention.start - kept[-1].end < LONGEST_GAP else None
            between = text[last.end : mention.start] if last else ""
            if last and (whole := self._one_name(last, between, mention)):
                kept[-1] = whole
            elif last and (sizes := self._sizes(last, between, mention)):
                kept[-1:] = sizes
            else:
                if last and LIST_JOINT.fullmatch(between):
                    kept[-1], mention = self._sharing(last, mention)
                kept.append(mention)
        ends = [*(mention.start for mention in kept[1:]), len(text)]
        return [each for mention, end in zip(kept, ends, strict=False) for each in self._versions(mention, text, end)]

    def _one_name(self, first: Mention, between: str, second: Mention) -> Mention | None:
        """As in "14B Qwen3", "the 27B version of Gemma 3" and "Qwen3 Q4 32B"."""
        if between == " " and first.rule == "shorthand" and first.value.parts.variants and second.known:
            whole = self._names.complete(first.value, second.value)  # "Flash GLM 4.7"
            return replace(second, start=first.start, value=whole, traits=_full(second)) if whole else None
        if between == "-" and first.value.parts.family and first.value.parts.size and second.value.hosted:
            # The closed model is its teacher: "qwen3-8b-gemini-3-pro-distill".
            return replace(first, end=second.end)
        if "size_only" in first.traits and "size_only" not in second.traits:
            size, name, joint, rule = first, second, self._size_to_name, "size before name"
        elif "size_only" in second.traits and first.value.parts.family and not second.traits & {"plural", "range"}:
            size, name, joint, rule = second, first, self._name_to_size, "size after name"
        elif between in (" ", "-") and first.value.parts.size and "distill" in second.value.parts.variants:
            size, name, joint, rule = first, second, self._size_to_name, "size before name"  # "Qwen 32B R1 distill"
        else:
            return None
        if not size.value.parts.size or not joint.fullmatch(between):
            return None
        sizes = self._names.named(size.value.pieces_of("size", "active"))
        is_tight = len(between) == 1 and size is first
        if not is_tight and (name.value.parts.size or "architecture" in name.traits):
            return None
        whole = self._names.complete(sizes, name.value)
        if not whole or not (is_tight or self._names.is_known(whole) == name.known):
            return None
        return replace(name, start=first.start, end=second.end, value=whole, rule=rule, traits=_full(name))

    def _sizes(self, head: Mention, between: str, last: Mention) -> list[Mention] | None:
        """As in "Gemma 3 4/12/27b"."""
        numbers = SHARED_UNIT.fullmatch(between)
        if not numbers or head.value.parts.size or "size_only" not in last.traits:
            return None
        listed = []
        for start, end in numbers.spans("number"):
            whole = self._with_size(head, self._names.named((Piece("size", f"{between[start:end]}B"),)))
            if not whole or not head.known:
                return None
            listed.append(self._in_list(replace(head, start=head.end + start, end=head.end + end), whole))
        listed[0].start = head.start
        return [*listed, self._in_list(last, self._with_size(head, last.value) or last.value)]

    def _sharing(self, first: Mention, second: Mention) -> tuple[Mention, Mention]:
        """The head of "Qwen3 8B and 14B", or the size of "Qwen 3.5/3.6 27B"."""
        if first.value.parts.size:
            whole = self._with_size(first, second.value)
            return first, self._in_list(second, whole) if whole else second
        if second.rule == "version and size" and first.value.parts.version and first.known:
            size = self._names.named(second.value.pieces_of("size"))
            whole = self._with_size(first, size) if size.parts.size else None
            return replace(first, value=whole) if whole else first, second
        return first, second

    def _versions(self, mention: Mention, text: str, limit: int) -> Iterator[Mention]:
        """The mention, and the listed models that follow it by their versions alone: "GLM 4.5 and 4.6"."""
        yield mention
        if not mention.value.parts.version or mention.value.parts.size or not mention.value.parts.family:
            return
        family, end = mention.value.pieces[0], mention.end
        versions = self._names.words.families.get(family.text.lower())
        while versions and (found := NEXT_VERSION.match(text, end, end + LONGEST_GAP)) and found.end() <= limit:
            version, end = versions.versions.get(found["version"]), found.end()
            if not version or QUANTITY.match(text, end, end + LONGEST_GAP):
                return
            name = self._names.named((family, version))
            yield Mention("model", *found.span("name"), name, "list", traits=frozenset({"list"}))

    def _with_size(self, named: Mention, size: ModelName) -> ModelName | None:
        if not (named.value.parts.family and size.parts.is_bare_size):
            return None
        if named.known:
            return self._names.complete(size, named.value)
        head = named.value.pieces_of("family", "version", "variant")
        return self._names.named(head + size.pieces)

    def _in_list(self, mention: Mention, name: ModelName) -> Mention:
        return replace(
            mention, value=name, rule="list", known=self._names.is_known(name), traits=_full(mention) | {"list"}
        )


def _full(mention: Mention) -> frozenset[str]:
    return mention.traits - SHORTHAND_TRAITS
