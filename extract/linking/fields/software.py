"""The engine that ran the model, its version, and the formats of the weights and the cache."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import regex

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_candidates.row_labels import parameter_cell
from benchsift.extract.linking.features.of_numbers.programs import add_programs
from benchsift.extract.linking.features.sizes import memory_features
from benchsift.extract.linking.fields.field import Field, NameField, Situation
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.relations import UNDER_IT, Relation
from benchsift.extract.linking.telling import Telling
from benchsift.extract.mention import Mention
from benchsift.extract.reading import Reading
from benchsift.normalize.names import Names

IMPLIED_ENGINE = frozenset({"log", "command", "implied", "format"})
CUT_ROW = "implied by a row of llama-bench"
FOR_APPLE = ("MLX", "oMLX")
FULL_PRECISIONS = ("F16", "FP16", "F32", "FP32")
# As engines' flags spell them. A file's type is mostly written in capitals.
CACHE_TYPES = frozenset({"f16", "fp16", "bf16", "q8_0", "q5_1", "q5_0", "q4_1", "q4_0", "q8", "q4"})
CACHE = regex.compile(r"kv\b|cache type")
CACHE_KEY = regex.compile(r"[^:]{0,20}\bkv\b[^:]{0,20}:[^:]*$")
QUANT_HEADER = regex.compile(r"(?i)(?:model )?quant")
NEVER_MIXED = ("Q4_0", "Q4_1", "Q5_0", "Q5_1")
MODEL_REACH, MOST_LOOKED_AT = 60, 40
GGUF_PREFIXES = ("Q", "IQ", "UD-", "TQ")
OTHER_PREFIXES = ("FP8", "AWQ", "GPTQ", "INT", "W4", "W8", "bitsandbytes")


class Engine(NameField):
    may_be_implied = True

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        """A command that a fork shares with its parent is the fork's only on other evidence, which goes with it."""
        engines = reading.mentions.of("engine")
        proofs = {engine.value: engine for engine in reversed(engines) if "shared" not in engine.traits}
        for engine in engines:
            found = self.candidate(reading, engine.value, [engine], f"is {engine.value}")
            if "shared" in engine.traits:
                found.sources.append((reading, proofs[engine.value]))
            yield found

    def refines(self, vague: str, exact: str) -> bool:
        return self.names.engines.refines(vague, exact)

    def complete(self, short: Candidate, other: Candidate) -> Any:
        """A log, a cell and "MLX in LM Studio" may name a back end. Two engines that prose names apart are two."""
        if "exact" in short.mention.traits:
            return None
        is_implied = short.place.cell or not IMPLIED_ENGINE.isdisjoint(short.mention.traits)
        return super().complete(short, other) if other.in_use and (is_implied or _in_one_clause(short, other)) else None

    def completion_features(self, short: Candidate, other: Candidate, value: str) -> Iterator[str]:
        if _in_one_clause(short, other):
            yield "named with its front end"

    def implied(self, telling: Telling, situation: Situation) -> list[Alternative]:
        """Rows that were cut from llama-bench's table still count the parameters as only it does."""
        reading, cell = situation.reading, telling.place.cell
        count = parameter_cell(cell.row) if cell else None
        if not count or any(
            _reads_gguf(each.value, self.names) for each in reading.mentions.of(self.name)[:MOST_LOOKED_AT]
        ):
            return []
        found = self.candidate(reading, "llama.cpp", [Mention(self.name, count.start, count.end, "llama.cpp", CUT_ROW)])
        return [Alternative(found.value, [CUT_ROW], found, Relation.IMPLIED)]

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        entries = [self.names.devices.entry(device.name) for device in telling.value("hardware") or ()]
        if entries and all(entry and entry.vendor != "Apple" for entry in entries):
            for each in alternatives:
                each.features += ["Apple's engine, on another maker's hardware"] if each.value in FOR_APPLE else ()
        if telling.place.cell and parameter_cell(telling.place.cell.row):
            for each in alternatives:
                if each.value and not _reads_gguf(each.value, self.names):
                    each.features.append("an engine that has no llama-bench, for its table")
        if _says_gguf(telling, situation.reading):
            for each in alternatives:
                each.features += ["Apple's engine, beside the word GGUF"] if each.value in FOR_APPLE else ()
        # Under "mainline llama.cpp", a fork is not meant.
        labels = (each.candidate for each in alternatives if each.relation and each.relation.rank <= UNDER_IT)
        for exact in {found.value for found in labels if found and "exact" in found.mention.traits}:
            for each in alternatives:
                if each.value and each.relation and each.relation.rank > UNDER_IT and self.refines(exact, each.value):
                    each.features.append("a fork, where its parent is insisted on")

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        return super().circumstances(telling, reading), _says_gguf(telling, reading)


class EngineVersion(Field):
    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        ours = [f"of:{telling.value('engine')}"]
        for alternative in alternatives:
            traits = alternative.candidate.mention.traits if alternative.candidate else ()
            if [trait for trait in traits if trait.startswith("of:")] not in ([], ours):
                alternative.features.append("the version of another engine")


class Quant(NameField):
    is_local = True

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        named = list(super().candidates(reading))
        quants = named[:1] + [found for before, found in pairwise(named) if not _gives_bits_of(found, before)]
        of_caches = set(_likely_cache_types(reading))
        for found in quants:
            line = found.place.line
            if line.kind == "pair" and CACHE_KEY.match(reading.passage.lower, line.start, found.start):
                found.is_part = True
            if found.mention in of_caches:
                found.features.append("a cache's type, where the model is named with another")
                found.is_part = True
            if found.value.endswith(FULL_PRECISIONS):
                found.features.append("a full precision")
            yield found

    def borrowing(self, reply: Reading, theirs: Reading) -> Sequence[str]:
        has_the_same = any(cue.value == "same_file" for cue in reply.mentions.of("sameness"))
        return ["another's quant, and the reply has the same"] * has_the_same

    def refines(self, vague: str, exact: str) -> bool:
        return self.names.quants.refines(vague, exact)

    def complete(self, short: Candidate, other: Candidate) -> Any:
        """In "AWQ 8-bit, or Q8 to you", the second says no more than the first."""
        if "bits_only" in short.mention.traits & other.mention.traits and short.value.endswith("-bit"):
            return None
        return other.value if _is_logged_as(other, short) else super().complete(short, other)

    def completion_features(self, short: Candidate, other: Candidate, value: str) -> Iterator[str]:
        if _is_logged_as(other, short):
            yield "filled in by the file that a log names loosely"
        elif "_" in short.value:
            yield "a whole type, given a variant"

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        model, rig, engine = telling.value("model"), telling.value("hardware"), telling.value("engine")
        named = telling.chosen("model")
        is_gguf = bool(named and named.reading.passage.lower.startswith("-gguf", named.end))
        says_gguf = _says_gguf(telling, situation.reading)
        features: dict[Hashable, list[str]] = {}
        for quant in dict.fromkeys(each.value for each in alternatives if each.value):
            features[quant] = [*memory_features(model, rig, quant, self.names)] if model and rig else []
            if engine and quant.startswith(GGUF_PREFIXES) and "_" in quant and not _reads_gguf(engine, self.names):
                features[quant].append("a GGUF type, for an engine with other formats")
            if quant.startswith(OTHER_PREFIXES) and (is_gguf or (engine and _reads_gguf(engine, self.names))):
                features[quant].append(f"no GGUF type, for {'a GGUF file' if is_gguf else 'an engine that reads GGUF'}")
            elif says_gguf and not quant.startswith(GGUF_PREFIXES):
                features[quant].append("no GGUF type, beside the word")
            if engine in FOR_APPLE and quant.startswith(GGUF_PREFIXES):
                features[quant].append("a GGUF type, for Apple's engine")
        for alternative in alternatives:
            alternative.features += features.get(alternative.value, ())

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        return super().circumstances(telling, reading), _says_gguf(telling, reading)


class KvCache(Field):
    is_local = True

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        yield from super().candidates(reading)
        for quant in _likely_cache_types(reading):
            if kind := self.names.kv_types.read(reading.passage.text[quant.start : quant.end]):
                yield self.candidate(reading, (kind.value, kind.value), [quant], "a bare type, in a post on the cache")

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        add_programs(telling, alternatives, situation.reading)

    def columns(self, value: tuple[str | None, str | None] | None) -> dict[str, Any]:
        return dict(zip(("kv_k", "kv_v"), value or (None, None), strict=True))


def _reads_gguf(engine: str, names: Names) -> bool:
    return engine == "llama.cpp" or names.engines.refines("llama.cpp", engine)


def _says_gguf(telling: Telling, reading: Reading) -> bool:
    """In the number's clause, or in its row's label or its header."""
    lower, cell = reading.passage.lower, telling.place.cell
    if cell:
        return any("gguf" in label.text.lower() for label in (cell.row.cells[0], *cell.headers))
    start, end = reading.layout.clause_span(telling.place.clause)
    return "gguf" in lower[max(start, telling.start - MODEL_REACH) : min(end, telling.start + MODEL_REACH)]


def _gives_bits_of(found: Candidate, before: Candidate) -> bool:
    """As in "IQ4_XS (4.25 bpw)"."""
    if not ("_" in before.value and found.value.endswith(("bpw", "-bit"))):
        return False
    return found.reading.passage.lower[before.end : found.start].strip() in ("(", "(~", "-", "")


def _likely_cache_types(reading: Reading) -> Iterator[Mention]:
    """The "q8_0" of a post that speaks of the cache, and names its model with another quant."""
    quants = reading.mentions.of("quant")
    spelled = [each for each in quants if reading.passage.text[each.start : each.end] in CACHE_TYPES]
    if not spelled or not (reading.mentions.of("kv") or CACHE.search(reading.passage.lower)):
        return
    of_models = {each.value for each in quants if _follows_a_model(each, reading)}
    for quant in spelled if of_models else ():
        cell = reading.place(quant.start).cell
        if quant.value not in of_models and not (cell and cell.header and QUANT_HEADER.match(cell.header.text)):
            yield quant


def _follows_a_model(quant: Mention, reading: Reading) -> bool:
    models = reading.mentions.within("model", quant.start - MODEL_REACH, quant.start)
    return "path" in quant.traits or any(quant.start - model.end <= 2 for model in models)


def _in_one_clause(one: Candidate, other: Candidate) -> bool:
    return one.reading is other.reading and one.place.clause == other.place.clause


def _is_logged_as(file: Candidate, logged: Candidate) -> bool:
    """llama.cpp prints a file's base type: "Q4_K - Medium" for a UD-Q4_K_XL or a Q4_K_L, "Q8_0" for a UD-Q8_K_XL."""
    if (
        logged.value in NEVER_MIXED
        or not file.in_use
        or file.value.removeprefix("UD-") not in (f"{logged.value[:2]}_K_L", f"{logged.value[:2]}_K_XL")
    ):
        return False
    cell, reading = logged.place.cell, logged.reading
    models = reading.mentions.within("model", cell.start, cell.end) if cell else ()
    return reading.passage.lower.endswith(" - medium", 0, logged.end) or any("architecture" in m.traits for m in models)
