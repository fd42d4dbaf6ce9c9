"""The settings of a run. Each flag is a field of its own, since two runs may differ in just one."""

from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

import regex

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.of_numbers.programs import add_programs, kind_of_test
from benchsift.extract.linking.features.of_numbers.subject import BESIDE_IN_A_TABLE
from benchsift.extract.linking.features.sizes import pace
from benchsift.extract.linking.features.words import Steps, gap_between
from benchsift.extract.linking.fields.field import Field, Situation
from benchsift.extract.linking.ranking import Alternative, Choice
from benchsift.extract.linking.relations import IN_ROW
from benchsift.extract.linking.telling import Telling
from benchsift.extract.mention import Mention
from benchsift.extract.reading import Reading
from benchsift.normalize.names import Names

FLAG_PREFIX = "flags."
MOST_FLAGS = 80
SPECULATIVE = "speculative"
ACCEPTANCE = regex.compile(r"draft acceptance(?: rate)? = ")
LOG_LINES = 4
PACE = Steps("speculative, at over {} times the usual speed", 0.1, 1.1, 1.5)
AGAINST = regex.compile(
    r" ?\(?(?:vs\.?|versus|instead of|(?:as )?opposed to|compared to|up from|from|was) (?:about )?~?"
)
RISES = ("to", "up to", "→", "vs")


class Flag(Field):
    def __init__(self, flag: str, names: Names, anchors: Sequence[Field]) -> None:
        super().__init__(FLAG_PREFIX + flag, names, anchors)
        self.flag, self.tables = flag, (*self.shared_tables, "flag")

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        for mention in reading.flags.get(self.flag, ()):
            value = mention.value[1]
            found = self.candidate(reading, value, [mention])
            if "command" not in mention.traits:
                state = f" to {str(value).lower()}" if isinstance(value, bool) else ""
                found.features.append(f"sets {self.flag}{state}")
            yield found

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        add_programs(telling, alternatives, situation.reading)

    def columns(self, value: Any) -> dict[str, Any]:
        return {"flags": None if value is None else {self.flag: value}}


class Speculation(Flag):
    """A post on speculative decoding mostly measures a plain run too, and calls it only "baseline" or "before"."""

    def __init__(self, flag: str, names: Names, anchors: Sequence[Field]) -> None:
        super().__init__(flag, names, anchors)
        self.tables = (*self.tables, flag)

    def candidates(self, reading: Reading) -> Iterator[Candidate]:
        yield from super().candidates(reading)
        if any(mention.value[1] for mention in reading.flags.get(self.flag, ())):
            for cue in reading.mentions.of("plain_run"):
                plain = replace(cue, value=(self.flag, False), rule="a plain run beside a speculative one")
                yield self.candidate(reading, False, [plain], "a word for a plain run")

    def add_features(self, telling: Telling, alternatives: list[Alternative], situation: Situation) -> None:
        super().add_features(telling, alternatives, situation)
        reading, (previous, following) = situation.reading, situation.numbers.neighbours(telling)
        features = [f"speculative, for {telling.metric}", *self._pace(telling)]
        if following and _rises(telling, following, reading):
            features.append("speculative, for the start of a rise")
        if previous and _rises(previous, telling, reading):
            features.append("speculative, for the end of a rise")
        if previous and _is_outdone(telling, previous, reading):
            features.append("speculative, for what a faster speed is set against")
        if kind_of_test(telling, reading) == "llama-bench":
            features.append("speculative, for llama-bench")
        if _is_left_out_in_a_list(telling, alternatives, reading):
            features.append("speculative, where only the next item of its list says so")
        if _has_an_acceptance_in_its_table(telling):
            features.append("speculative, in a table of acceptance rates")
        plain = [each.relation for each in alternatives if each.value is False and each.relation]
        if any(tie in BESIDE_IN_A_TABLE for tie in plain) and all(tie.rank > IN_ROW for tie in plain):
            features.append("speculative, where another row or column is the plain run")
        logged = [each for each in alternatives if "log" in telling.figure.traits and _is_an_acceptance(each.candidate)]
        own = [each for each in logged if each.candidate and _closes_its_log(each.candidate, telling)]
        for alternative in logged:
            whose = "its own" if alternative in own else "another"
            alternative.features.append(f"the draft's acceptance in {whose} log")
        if logged and not own:
            features.append("speculative, for a log that lacks the acceptance of another")
        for alternative in alternatives:
            alternative.features += features if alternative.value else ()

    def circumstances(self, telling: Telling, reading: Reading) -> Hashable:
        is_logged = "log" in telling.figure.traits and not telling.place.cell
        return super().circumstances(telling, reading), is_logged and telling, self._pace(telling)

    def _pace(self, telling: Telling) -> tuple[str, ...]:
        """Drafting is how one request gets more than the memory's bandwidth gives."""
        is_alone = telling.metric == "decode" and (telling.value("concurrency") or 1) == 1
        usual = pace(telling, self.names) if is_alone else None
        return PACE(usual.factor) if usual and usual.fits else ()


def _rises(first: Telling, second: Telling, reading: Reading) -> bool:
    is_faster = second.metric == first.metric and second.figure.value > first.figure.value
    return is_faster and gap_between(reading, first.figure.stop, second.start) in RISES


def _is_outdone(telling: Telling, faster: Telling, reading: Reading) -> bool:
    is_slower = telling.metric == faster.metric and telling.figure.value < faster.figure.value
    return is_slower and bool(AGAINST.fullmatch(reading.passage.lower, faster.figure.stop, telling.start))


def _is_left_out_in_a_list(telling: Telling, alternatives: list[Alternative], reading: Reading) -> bool:
    """As in "Stock: 40 t/s", and on the next line "Stock + MTP: 70 t/s"."""
    line = telling.place.line
    named = (each.candidate for each in alternatives if each.value)
    in_post = [found for found in named if found and found.reading is reading and found.place.line.kind == line.kind]
    if line.kind not in ("pair", "item") or any(found.place.line is line for found in in_post):
        return False
    return any(
        found.place.line.index == line.index + 1
        and reading.figures_before(found.start) < reading.figures_before(found.place.line.end)
        for found in in_post
    )


def _has_an_acceptance_in_its_table(telling: Telling) -> bool:
    header = telling.place.cell.row.table.header if telling.place.cell else None
    return bool(header and any("accept" in cell.text.lower() for cell in header.cells))


def _is_an_acceptance(found: Candidate | None) -> bool:
    """llama-server prints one under the timings of each request that had a draft."""
    return bool(found and ACCEPTANCE.match(found.reading.passage.lower, found.start))


def _closes_its_log(found: Candidate, telling: Telling) -> bool:
    return found.start > telling.start and found.place.line.index - telling.place.line.index <= LOG_LINES


@dataclass(frozen=True, slots=True)
class Follower:
    """A flag that goes with another. `twins` has its mention for each of the other's."""

    field: Flag
    twins: dict[Mention, Mention]

    def choice_like(self, choice: Choice) -> Choice:
        return replace(
            choice,
            best=self._twin(choice.best),
            runner_up=choice.runner_up and self._twin(choice.runner_up),
            alternatives=[self._twin(each) for each in choice.alternatives],
        )

    def _twin(self, alternative: Alternative) -> Alternative:
        if not alternative.candidate:
            return alternative
        mention = self.twins[alternative.candidate.mention]
        found = self.field.candidate(alternative.candidate.reading, mention.value[1], [mention])
        return Alternative(found.value, alternative.features, found, alternative.relation, alternative.probability)


def flag_groups(
    readings: Sequence[Reading], given: Set[str], field_of: Callable[[str], Flag]
) -> Iterator[tuple[Flag, list[Follower]]]:
    """Each flag of the posts, with the flags that are in just the same commands and change where it does."""
    groups: dict[Hashable, list[tuple[Flag, list[Mention]]]] = {}
    for name in list(dict.fromkeys(name for reading in readings for name in reading.flags))[:MOST_FLAGS]:
        field = field_of(name)
        found = [(reading, mention) for reading in readings for mention in reading.flags.get(name, ())]
        pattern: Hashable = name
        if name != SPECULATIVE and field.name not in given and all("command" in mention.traits for _, mention in found):
            values: dict[Hashable, int] = {}
            pattern = tuple(
                (reading, reading.place(mention.start).sentence, values.setdefault(mention.value[1], len(values)))
                for reading, mention in found
            )
        groups.setdefault(pattern, []).append((field, [mention for _, mention in found]))
    for (leader, mentions), *others in groups.values():
        yield leader, [Follower(field, dict(zip(mentions, its, strict=True))) for field, its in others]
