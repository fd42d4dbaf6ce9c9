"""What the text around a number is about. A comparison keeps the setup's other fields, but none that it contradicts."""

from collections.abc import Iterator

from benchsift.extract.linking.candidates import UNREAD, Candidate
from benchsift.extract.linking.features.words import bucket
from benchsift.extract.linking.ranking import Alternative
from benchsift.extract.linking.relations import RANKS, relation
from benchsift.extract.linking.shorthand import Shorthand
from benchsift.extract.linking.telling import Lane, Telling, distance

OWN_LINE = RANKS["column header"]
IN_ITS_ROW = "in its row or column"


def add_focus(
    telling: Telling,
    field: str,
    found: list[Candidate],
    lane: Lane,
    alternatives: list[Alternative],
    shorthand: Shorthand,
) -> None:
    """`found` are the candidates in the number's own post, in the order of the text."""
    in_use = [each for each in found if (each.value is not None and each.in_use) or UNREAD in each.facts]
    if field == "context":
        in_use = [each for each in in_use if _may_be_the_window(telling, each)]
    for anchor, where in _anchors(telling, in_use, lane):
        for alternative in alternatives:
            if alternative.value is None:
                alternative.features += [f"none, with a name {where}"] if anchor.value is not None else []
            elif not shorthand.agree(field, alternative.value, anchor.value):
                alternative.features.append(f"contradicts the name {where}")
                if where == IN_ITS_ROW and RANKS.get(alternative.features[0], OWN_LINE + 1) > OWN_LINE:
                    alternative.features.append(f"comes from elsewhere, against the name {where}")
            elif field == "hardware" and len(alternative.value) != len(anchor.value):
                extent = "more" if len(alternative.value) > len(anchor.value) else "fewer"
                alternative.features.append(f"has {extent} kinds of card than the name {where}")
    # Probabilities are summed by value, so without this a name that is often repeated would win by that alone.
    gists = [alternative.gist for alternative in alternatives]
    for alternative in alternatives:
        if (count := gists.count(alternative.gist)) > 1:
            alternative.features.append(f"alternatives with this value: {bucket(count, 2, 4, 8)}")


def _may_be_the_window(telling: Telling, found: Candidate) -> bool:
    mention = found.sources[0][1]
    return found.value != telling.value("depth") and (mention.kind == "context" or "context" in mention.rule)


def _anchors(telling: Telling, in_use: list[Candidate], lane: Lane) -> Iterator[tuple[Candidate, str]]:
    ties = [(RANKS[relation(telling.place, each.place_seen_from(telling.start))], each) for each in in_use]
    own = [
        (rank, each) for rank, each in ties if rank <= OWN_LINE and (each.place.cell or lane.owner(each)[0] is telling)
    ]
    if own:
        rank, nearest = min(own, key=lambda tie: (tie[0], distance(telling.figure, tie[1])))
        yield nearest, ("in its clause", "in its sentence", IN_ITS_ROW)[rank]
        return
    named = ((rank, each) for rank, each in ties if each.value is not None)
    earlier = [(rank, each) for rank, each in named if each.start < telling.start and rank < RANKS["other row"]]
    if earlier:
        rank, last = earlier[-1]
        yield last, f"last used {'close above' if rank <= RANKS['under the same label'] else 'further up'}"
