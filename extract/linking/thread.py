"""What the posts above a reply offer it: their candidates, and how widely the thread speaks of each value."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from benchsift.extract.linking.candidates import Candidate, candidates_of
from benchsift.extract.linking.features.words import bucket
from benchsift.extract.linking.fields import BASIS, Field
from benchsift.extract.linking.shorthand import Shorthand
from benchsift.extract.linking.telling import Telling
from benchsift.extract.reading import Reading

VALUES_FROM_AN_ANCESTOR = 6
ANCESTORS_FOR_A_FIELD = 4
NAMED_FIELDS = ("model", "hardware", "engine", "quant")
FIRST_PERSON = ("a word for owned", "with I", "with a result")
TELLING_FACTS = ("the post's only", "in a command", "right after", "in a sentence", "one of many")


@dataclass(frozen=True, slots=True)
class Inherited:
    candidate: Candidate
    # "own" or "another's".
    whose: str
    features: list[str]


class Lineage:
    """`results_of` links an ancestor on its own, to learn what its speeds were tied to."""

    def __init__(
        self, reading: Reading, ancestors: Sequence[Reading], results_of: Callable[[Reading], list[Telling]]
    ) -> None:
        self.reading, self.ancestors, self._results_of = reading, ancestors, results_of
        everyone = list(enumerate(ancestors))
        writers = [(steps, ancestor) for steps, ancestor in everyone if self.whose(ancestor) == "own"]
        self._within = {"thread": everyone, "writer": writers}

    def whose(self, ancestor: Reading) -> str:
        author = self.reading.post.author
        return "own" if author and ancestor.post.author == author else "another's"

    def inherited(self, field: Field) -> list[Inherited]:
        """The values of the writer's nearest posts that name any, of others' nearest, and of the first post."""
        offered: list[Inherited] = []
        seen = {"own": 0, "another's": 0}
        for steps, ancestor in self._within.get(field.reach, ()):
            whose, is_first = self.whose(ancestor), ancestor is self.ancestors[-1]
            found = _distinct(ancestor, field) if is_first or seen[whose] < ANCESTORS_FOR_A_FIELD else ()
            if not found:
                continue
            which = "first post" if is_first else "parent" if steps == 0 else "earlier reply"
            shared = [
                f"{whose} post above",
                f"{whose} {which}",
                f"{whose} post, steps up: {bucket(steps + 1, 1, 2, 4)}",
            ]
            shared.append(f"{whose} post, {'behind nearer ones' if seen[whose] else 'the nearest that names one'}")
            if whose != "own" and seen["own"]:
                shared.append("another's post, behind own")
            seen[whose] += 1
            used = self._used(ancestor, field)
            offered += (Inherited(each, whose, [*shared, *_own_features(each, whose, used)]) for each in found)
        return offered

    def _used(self, ancestor: Reading, field: Field) -> list[Any]:
        if field.name not in NAMED_FIELDS or not ancestor.figures:
            return []
        choices = (telling.choices.get(field.name) for telling in self._results_of(ancestor) if telling.value(BASIS))
        return [choice.best.gist for choice in choices if choice]


def _own_features(found: Candidate, whose: str, used: list[Any]) -> Iterator[str]:
    # Another's "my" is no sign of what the writer uses.
    yield from (fact for fact in found.facts if whose == "own" or not fact.endswith(FIRST_PERSON))
    yield from (f"{whose} post, {fact}" for fact in found.facts if fact.startswith(TELLING_FACTS))
    if not found.in_use:
        yield f"{whose} post only speaks of it"
    if found.place.line.kind == "title":
        yield f"{whose} title"
    if used:
        yield f"{'a' if found.gist in used else 'no'} result of {whose} post above has it"


def _distinct(ancestor: Reading, field: Field) -> list[Candidate]:
    """One candidate for each of a post's main values, with what is true of any of its mentions."""
    key = ("distinct", field.name)
    if key not in ancestor.memo:
        by_gist: dict[Any, list[Candidate]] = defaultdict(list)
        for found in candidates_of(ancestor, field):
            if found.value is not None and not found.place.line.quoted:
                by_gist[found.gist].append(found)
        main = sorted(by_gist.values(), key=lambda alike: (alike[0].place.line.kind != "title", -len(alike)))
        ancestor.memo[key] = [
            replace(alike[0], in_use=any(each.in_use for each in alike), facts=list(dict.fromkeys(_facts_of(alike))))
            for alike in main[:VALUES_FROM_AN_ANCESTOR]
        ]
    distinct: list[Candidate] = ancestor.memo[key]
    return distinct


def _facts_of(alike: list[Candidate]) -> Iterator[str]:
    yield from alike[0].facts
    for other in alike[1:VALUES_FROM_AN_ANCESTOR]:
        yield from (
            fact
            for fact in other.facts
            if fact in ("in a command line", "right after a word for owned", "in a sentence with a result")
        )


class Support:
    """How a value stands with the whole thread, wherever the candidate for it is."""

    def __init__(self, field: str, own: list[Candidate], inherited: list[Inherited], shorthand: Shorthand) -> None:
        self._field, self._shorthand = field, shorthand
        self._above = [each.candidate for each in inherited]
        self._writers = [each.candidate for each in inherited if each.whose == "own"]
        self._own = list({found.gist: found for found in own if found.value is not None}.values())[
            : 2 * VALUES_FROM_AN_ANCESTOR
        ]
        self._titles = [
            found for found in (*own[:VALUES_FROM_AN_ANCESTOR], *self._above) if found.place.line.kind == "title"
        ]
        is_anothers = any(each.whose != "own" and each.candidate.place.line.kind == "title" for each in inherited)
        self._whose_title = "another's" if is_anothers else "own"
        self._known: dict[Any, list[str]] = {}

    def features(self, found: Candidate) -> list[str]:
        if found.value is None:
            return []
        key = (found.gist, found.reading)
        if key not in self._known:
            self._known[key] = list(self._features(found))
        return self._known[key]

    def _features(self, found: Candidate) -> Iterator[str]:
        def agreeing(others: list[Candidate]) -> list[Candidate]:
            return [other for other in others if self._shorthand.agree(self._field, found.value, other.value)]

        if self._titles:
            yield f"{'agrees' if agreeing(self._titles) else 'disagrees'} with {self._whose_title} title"
        if self._above:
            posts = {other.reading for other in agreeing(self._above)}
            yield f"posts above that name it: {bucket(len(posts), 0, 1, 2)}"
        if self._writers:
            yield f"the writer has {'named' if agreeing(self._writers) else 'not named'} it above"
        if self._own and found.reading is not self._own[0].reading:
            yield f"from above, and the post names {'it' if agreeing(self._own) else 'others'}"
