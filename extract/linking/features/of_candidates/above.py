"""What the posts above a reply offer it, with the features of each candidate."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchsift.extract.linking.candidate import Candidate
from benchsift.extract.linking.features.words import Steps
from benchsift.extract.linking.fields.field import Field, Reach
from benchsift.extract.linking.relations import Relation
from benchsift.extract.linking.survey import Survey, Thread

MOST_VALUES, MOST_POSTS, MANY_VALUES = 6, 3, 3
LONG_REPLY = 500
WHOSE = {Relation.OWN_POST_ABOVE: "own", Relation.ANOTHERS_POST_ABOVE: "another's"}
STEPS_UP = {whose: Steps(f"{whose} post, over {{}} steps up", 1, 3) for whose in WHOSE.values()}


@dataclass(frozen=True, slots=True)
class Inherited:
    candidate: Candidate
    source: Survey
    relation: Relation
    features: list[str]


def inherited(thread: Thread, field: Field) -> list[Inherited]:
    """The main values of the writer's nearest posts that name any, of others' nearest, and of the first post."""
    offered: list[Inherited] = []
    if field.reach not in (Reach.WRITER, Reach.THREAD):
        return offered
    reply = thread.post.reading
    seen = dict.fromkeys(WHOSE, 0)
    for steps, survey in enumerate(thread.above, 1):
        is_own, is_first = reply.has_writer_of(survey.reading), survey is thread.above[-1]
        relation = Relation.OWN_POST_ABOVE if is_own else Relation.ANOTHERS_POST_ABOVE
        if not (is_own or field.reach is Reach.THREAD) or (seen[relation] >= MOST_POSTS and not is_first):
            continue
        values = [alike for alike in survey.offer(field).main_values if not alike[0].place.line.quoted]
        if not values:
            continue
        whose = WHOSE[relation]
        shared = [relation.label, *STEPS_UP[whose](steps), *(() if is_own else field.borrowing(reply, survey.reading))]
        if len(reply.passage.text) > LONG_REPLY:
            shared.append("a post above, for a long reply")
        if is_own and any(figure.unit == "tok/s" and figure.rule != "bare number" for figure in survey.reading.figures):
            shared.append("own post, with a speed")
        if is_first:
            shared.append(f"{whose} first post")
        if seen[relation] or seen[Relation.OWN_POST_ABOVE]:
            shared.append(f"{whose} post, behind nearer ones")
        if not 1 < len(values) <= MANY_VALUES:
            shared.append(f"{whose} post, with {'one value' if len(values) == 1 else 'many values'}")
        seen[relation] += 1
        for alike in values[:MOST_VALUES]:
            found = next((each for each in alike if each.in_use), alike[0])
            features = [*shared, *found.features, *_standing(alike[:MOST_VALUES], whose)]
            offered.append(Inherited(found, survey, relation, features))
    return offered


def _standing(alike: list[Candidate], whose: str) -> Iterator[str]:
    if not any(each.in_use for each in alike):
        yield f"{whose} post only speaks of it"
    if alike[0].place.line.kind == "title":
        yield f"{whose} title"
    if any(each.is_owned for each in alike):
        yield f"{whose} post owns it"
