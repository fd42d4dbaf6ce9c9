"""The gazetteer's models, indexed by the parts of their names."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from benchsift.gazetteers.models import ModelEntry
from benchsift.normalize.models.parts import Parts, Piece, billions, merged, pieces_of

# How far a size that people quote may lie from the count, for a model whose name gives none.
SIZE_TOLERANCE = 0.05
ACTIVE_TOLERANCE = 0.15
# "Gemma 3 27.4B" quotes a count. Smaller sizes with a decimal are names of their own.
LEAST_QUOTED_COUNT = 3


@dataclass(frozen=True, slots=True, eq=False)
class Listed:
    """An entry with its name taken apart."""

    entry: ModelEntry
    pieces: tuple[Piece, ...]
    parts: Parts

    def fits(self, parts: Parts) -> bool:
        """Whether it has every part stated. Release tags are left aside: new ones leave the model much as it was."""
        own = self.parts
        # "Nemotron 70B" is Llama-3.1-Nemotron-70B, and "Llama 3.1 70B" is not.
        family = self.entry.family.lower()
        if family in own.variants and parts.family not in (None, family) and family not in parts.variants:
            return False
        return (
            parts.version in (None, own.version)
            and parts.variants <= own.variants
            and (parts.size is None or self._has_size(parts.size) or self._goes_by_active_size(parts))
            and (parts.active is None or self._has_active(parts.active))
        )

    def _has_size(self, size: str) -> bool:
        total = self.entry.total_params_b
        if self.parts.size:
            is_count = total and total >= LEAST_QUOTED_COUNT and size == f"{total:.1f}b"
            return bool(is_count) or size in (self.parts.size, self.parts.size.removeprefix("e"))
        if total is None or size[0] == "e":
            return False
        return abs(billions(size) - total) <= SIZE_TOLERANCE * total or size == f"{total:.0f}b"

    def _goes_by_active_size(self, parts: Parts) -> bool:
        """As in "Llama 4 Scout 17B"."""
        is_named = parts.variants and not self.parts.size
        return bool(is_named and parts.size and billions(parts.size) == self.entry.active_params_b)

    def _has_active(self, size: str) -> bool:
        if self.parts.active:
            return size == self.parts.active
        active = self.entry.active_params_b
        if active is None or active == self.entry.total_params_b:
            return active is None and not self.entry.hosted
        return abs(billions(size) - active) <= ACTIVE_TOLERANCE * active


class ModelCatalog:
    """Answers which listed models a partial name could mean."""

    def __init__(self, entries: Iterable[ModelEntry]) -> None:
        self.listed: list[Listed] = []
        self.by_family: dict[str, list[Listed]] = defaultdict(list)
        for entry in entries:
            pieces = pieces_of(entry.name, entry.family)
            listed = Listed(entry, pieces, Parts.of(pieces))
            self.listed.append(listed)
            for family in dict.fromkeys((pieces[0].text.lower(), entry.family.lower())):
                self.by_family[family].append(listed)
        self.fitting = lru_cache(maxsize=8192)(self._fitting)
        self.meant = lru_cache(maxsize=8192)(self._meant)

    def _fitting(self, parts: Parts) -> tuple[Listed, ...]:
        """Every model that has the parts stated."""
        among = self.by_family.get(parts.family, ()) if parts.family else self.listed
        return tuple(listed for listed in among if listed.fits(parts))

    def _meant(self, parts: Parts) -> tuple[Listed, ...]:
        """The fitting models, less those that a writer would have told apart: "GLM-4.5" is not GLM-4.5-Air."""
        fitting = self.fitting(parts)
        if not parts.family or (not parts.version and any(listed.parts.version for listed in fitting)):
            return fitting
        plain = tuple(listed for listed in fitting if listed.parts.variants == parts.variants)
        is_whole = parts.size or any(not listed.parts.size for listed in plain)
        return plain if plain and is_whole else fitting

    def likeliest(self, parts: Parts) -> tuple[Listed, ...]:
        """The models by which a name is filled in when nothing else is known."""
        meant = self.meant(parts)
        if parts.tag:
            meant = tuple(listed for listed in meant if listed.parts.tag == parts.tag) or meant
        if parts.size or parts.active:
            meant = tuple(listed for listed in meant if listed.parts.variants == parts.variants) or meant
        return meant

    def released_as(self, parts: Parts) -> Listed | None:
        """The model whose official name has this tag: "Mistral Small 2506" is Mistral-Small-3.2-24B."""
        tagged = [listed for listed in self.fitting(parts) if parts.tag in listed.entry.releases]
        return tagged[0] if parts.family and len(tagged) == 1 else None


def filled_in(pieces: tuple[Piece, ...], models: tuple[Listed, ...]) -> tuple[Piece, ...]:
    """The pieces with all that the models share, in the gazetteer's order and spelling."""
    parts = Parts.of(pieces)
    families = {listed.parts.family for listed in models}
    if len(families) != 1 or parts.family not in (None, *families) or parts == Parts(parts.family):
        return pieces
    shortest = min(models, key=lambda listed: len(listed.pieces))
    shared = [piece for piece in shortest.pieces if all(listed.parts.states(piece) for listed in models)]
    shared = [piece for piece in shared if piece.kind != "tag" or parts.states(piece)]
    # A version alone does not say which variant: the gazetteer may lack the others.
    if parts.family and not (parts.size or parts.active or parts.variants):
        shared = [piece for piece in shared if piece.kind != "variant"]
    # A size that the model's own name leaves out is dropped: "R1 671B" is DeepSeek-R1.
    if len({listed.parts._replace(tag=None) for listed in models}) == 1:
        pieces = tuple(piece for piece in pieces if piece.kind not in ("size", "active"))
    return merged(shared, pieces)
