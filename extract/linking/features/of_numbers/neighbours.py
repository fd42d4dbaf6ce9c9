"""What the numbers around one say about its setup."""

from collections.abc import Iterator

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.words import Steps
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.relations import IN_LINE, IN_PARAGRAPH, UNDER_IT, Relation, relation_of
from benchsift.extract.linking.scopes import Lane, Scope, is_parted
from benchsift.extract.linking.telling import BASIS, CITED, Telling

# Two speeds that are no further apart than this factor are often of one setup.
ALIKE = 1.15
TIMES_APART = Steps("its own number is over {} times apart", 1.6)
# In steps of probability, so that a doubtful choice does not grow surer as it is handed on.
AS_BEFORE = {
    (is_near, is_alike): Steps(
        f"over {{}} likely for {'a like' if is_alike else 'another'} number {'just' if is_near else 'far'} before",
        0.3,
        0.6,
    )
    for is_near in (True, False)
    for is_alike in (True, False)
}


def rivalry_features(scope: Scope, lane: Lane, found: Candidate, tie: Relation, side: str) -> Iterator[str]:
    """Those of the other numbers that may have a candidate."""
    owner, its_tie = lane.owner(found)
    if tie.rank > IN_LINE:
        yield f"{'numbers' if lane.has_between(scope.start, found.start) else 'no number'} between, {side}"
    is_before_its_number = its_tie is Relation.SAME_SENTENCE and owner.start > found.start
    if scope.holds(owner) or (found.is_of_the_setup and (is_before_its_number or its_tie.rank >= IN_LINE)):
        return
    if tie is Relation.SAME_CLAUSE and is_parted(found, scope.start, scope.stop):
        yield "parted from a further number"
    if its_tie.rank <= min(UNDER_IT, tie.rank):
        yield f"a rival has it {'as' if its_tie.rank == tie.rank else 'more'} tightly, {side}"
        if owner.value(BASIS) is None:
            yield "a guess has it"
        elif owner.value(CITED) and not scope.lead.value(CITED):
            yield "hearsay has it"
    if its_tie.rank <= IN_LINE:
        factor = times_apart(owner, scope.lead)
        yield from TIMES_APART(factor) if factor > ALIKE else ("its own number is much the same",)


def times_apart(one: Telling, other: Telling) -> float:
    return max(one.figure.value, other.figure.value) / min(one.figure.value, other.figure.value)


def add_as_before(field: str, telling: Telling, numbers: Lane, alternatives: list[Alternative]) -> None:
    previous, _ = numbers.neighbours(telling)
    if not previous or not (choice := previous.choices.get(field)):
        return
    steps = AS_BEFORE[
        relation_of(telling.place, previous.place).rank <= IN_PARAGRAPH, previous.metric == telling.metric
    ]
    features = {choice.best.gist: steps(choice.probability)}
    if choice.runner_up:
        features[choice.runner_up.gist] = steps(choice.runner_up_probability)
    for alternative in alternatives:
        alternative.features += features.get(alternative.gist, ())
