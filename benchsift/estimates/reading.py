"""Reads a setup's names, fills in what it leaves open, and sets the model against the memory."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import regex

from benchsift.answers.figure_text import listed
from benchsift.estimates.assumptions import assumptions
from benchsift.estimates.memory import Need, Room, need_of, room_for
from benchsift.estimates.model.case import Case
from benchsift.estimates.setups import Setup
from benchsift.estimates.specs import ModelSpec, NoEstimateError, RigSpec, Specs
from benchsift.normalize.engines import EngineNames
from benchsift.normalize.quants import QUANT

MOST_CARDS = 256
QUANT_PART = re.compile(r"\d[- ]bit|[^\s/+-]+?(?=_g\d|[\s/+-]|$)")
QUANT_IN_A_NAME = regex.compile(rf"(?<=[-_.: ])(?:{QUANT}|awq|gptq)")


class Reading(NamedTuple):
    case: Case
    need: Need
    room: Room
    notes: list[str]


class SetupReader:
    def __init__(self, specs: Specs) -> None:
        self._specs = specs
        self._engines = EngineNames(specs.gazetteers)
        self.rig = cache(self._rig)

    def read(self, setup: Setup) -> Reading:
        if not setup.model or not setup.hardware:
            raise NoEstimateError("A setup needs a model and hardware.")
        notes = list[str]()
        model, rig = self._specs.model(setup.model), self.rig(setup.hardware, setup.memory_gb)
        if model.base is None and self._is_slip(setup.model):
            raise self._specs.unknown_model(setup.model)
        engine = self._engine(setup.engine, notes)
        quant, bits = self._quant(setup.quant or _quant_in(setup.model, model), model, engine, notes)
        depth, concurrency = setup.depth or assumptions().depth, setup.concurrency or 1
        kv_share = self._specs.kv_share(self._kv_type(setup.kv))
        need = need_of(model, bits, kv_share, depth * concurrency)
        room = room_for(need, rig, setup.ram_gb)
        if room.verdict == "offloaded" and engine in assumptions().serving_engines:
            room = Room("no", room.memory)
            notes.append(f"{engine} keeps the weights and the cache on the cards. llama.cpp can offload.")
        share = min(room.on_host / need.weights, 1)
        case = Case(model, rig, quant, bits, kv_share, engine, share, setup.ram_gb, depth, concurrency)
        return Reading(case, need, room, [*notes, *_assumed(case, need, room)])

    def _is_slip(self, text: str) -> bool:
        """A listed line of models in a size that it lacks, such as Qwen3-33B, is more likely a slip than news."""
        models = self._specs.models
        read = models.read(text)
        if not read or not read.value.parts.version or read.value.parts.variants or read.value.parts.active:
            return False
        line = read.value.pieces_of("family", "version")
        return bool(read.value.parts.family) and models.is_known(models.named(line))

    def _rig(self, text: str, memory_gb: float | None = None) -> RigSpec:
        """`memory_gb` is that of the whole rig."""
        if not (read := self._specs.devices.read_rig(text)):
            raise self._specs.unknown_hardware(text)
        rig = self._specs.rig(read.value)
        if rig.cards > MOST_CARDS:
            raise NoEstimateError(f"An estimate is for {MOST_CARDS} cards at most.")
        if memory_gb:
            return self._specs.rig(tuple(replace(each, memory_gb=memory_gb / rig.cards) for each in rig.devices))
        return rig

    def _quant(self, text: str | None, model: ModelSpec, engine: str | None, notes: list[str]) -> tuple[str, float]:
        quants, usual = self._specs.quants, assumptions().quant
        if not text:
            text = model.native or assumptions().quant_for(engine)
            notes.append(f"No quant was given, so this is for {text}.")
        # Of a compound such as "AWQ 8-bit" or "INT4-AutoRound", the part with a digit gives the width.
        parts = sorted(QUANT_PART.findall(text), key=str.isalpha)
        if not (read := next(filter(None, map(quants.read, [text, *parts])), None)):
            raise NoEstimateError(f"No quant is known as {text[:100]!r}.", partial(quants.suggest, text))
        bits = model.bits_in(self._specs.bits_per_weight(read.value))
        if not bits:
            notes.append(f"{read.value} comes in several widths, and is taken to be as large as {usual}.")
        return read.value, bits or self._specs.bits_per_weight(usual) or 0

    def _engine(self, text: str | None, notes: list[str]) -> str | None:
        if not text:
            return None
        if (read := self._engines.read(text)) and read.known:
            return read.value
        advice = f" Did you mean {listed(near, 'or')}?" if (near := self._engines.suggest(text)) else ""
        notes.append(f"No engine is known as {text[:100]!r}, so this is for the usual ones.{advice}")
        return None

    def _kv_type(self, text: str | None) -> str | None:
        if not text:
            return None
        if (read := self._specs.kv_types.read(text)) and read.known:
            return read.value
        raise NoEstimateError(f"No KV type is known as {text[:100]!r}. Usual ones are f16, q8_0, q4_0 and fp8.")


def _quant_in(text: str, model: ModelSpec) -> str | None:
    """That of a file's or repository's name, such as Qwen3-14B-Q8_0.gguf."""
    found = QUANT_IN_A_NAME.search(text.lower())
    return found[0] if found and found[0] not in (model.base or "").lower() else None


def _assumed(case: Case, need: Need, room: Room) -> Iterator[str]:
    """What the answer takes for granted, and the asker may know better."""
    model, rig = case.model, case.rig
    if model.base is None:
        density = f"{model.active:g}B of them active" if model.is_sparse else "all of them active"
        yield f"{model.name} is no listed model. It is taken to have {model.total:g}B parameters, {density}."
    elif model.base != model.name:
        yield f"{model.name} is taken to be like {model.base}."
    if model.max_context and case.depth > model.max_context:
        yield f"{model.name} is configured for {model.max_context:,} tokens at most."
    if not model.kv_bytes_per_token and need.cache > 1:
        yield "The size of this model's KV cache is not known, so that is a guess."
    if len(rig.sizes) > 1 and room.memory:
        sizes = listed([f"{size:g}" for size in rig.sizes], "or")
        yield f"{rig.name} comes with {sizes} GB; this is for {room.memory:g} GB."
    if room.on_host > assumptions().largest_desktop_gb and not case.host_ram_gb:
        yield "The host is taken to be a server with that much RAM. From a disk, it would be many times slower."
